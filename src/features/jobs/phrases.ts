import { phraseMaker } from '../../i18n/index.ts';
import { shared } from '../../i18n/phrases.ts';

export const phrase = phraseMaker(() => ({
  ...shared,
  'jobs.summary': {
    en: 'List, read or stop background jobs',
    zh: '列出、查看或停止后台任务',
    ja: 'バックグラウンドジョブの一覧・出力・停止',
    pt: 'Lista, lê ou encerra tarefas em segundo plano',
  },
  'jobs.none': {
    en: 'There are no background jobs.',
    zh: '没有后台任务。',
    ja: 'バックグラウンドジョブはありません。',
    pt: 'Não há tarefas em segundo plano.',
  },
  'jobs.running': {
    en: 'running',
    zh: '运行中',
    ja: '実行中',
    pt: 'em execução',
  },
  'jobs.ended': {
    en: 'ended',
    zh: '已结束',
    ja: '終了',
    pt: 'encerrada',
  },
  'jobs.hint': {
    en: '/jobs ID shows the output; /jobs stop ID stops the job.',
    zh: '/jobs ID 查看输出；/jobs stop ID 停止任务。',
    ja: '/jobs ID で出力を表示、/jobs stop ID で停止します。',
    pt: '/jobs ID mostra a saída; /jobs stop ID encerra a tarefa.',
  },
  'jobs.exit': {
    en: 'exit {code}',
    zh: '退出码 {code}',
    ja: '終了コード {code}',
    pt: 'saída {code}',
  },
  'jobs.count': {
    en: 'jobs: {count}',
    zh: '后台任务：{count}',
    ja: 'ジョブ: {count}',
    pt: 'tarefas: {count}',
  },
  'jobs.finished': {
    en: 'Job {id} has finished, exit code 0: {line}',
    zh: '后台任务 {id} 已完成，退出码 0：{line}',
    ja: 'ジョブ {id} が完了しました（終了コード 0）: {line}',
    pt: 'A tarefa {id} terminou com o código 0: {line}',
  },
  'jobs.gone': {
    en: 'Job {id} has ended: {line}',
    zh: '后台任务 {id} 已结束：{line}',
    ja: 'ジョブ {id} が終了しました: {line}',
    pt: 'A tarefa {id} terminou: {line}',
  },
  'jobs.failed': {
    en: 'Job {id} has failed, exit code {code}: {line}',
    zh: '后台任务 {id} 失败，退出码 {code}：{line}',
    ja: 'ジョブ {id} が失敗しました（終了コード {code}）: {line}',
    pt: 'A tarefa {id} falhou com o código {code}: {line}',
  },
  'jobs.password': {
    en: '`{line}` asks "{prompt}" Your answer goes to that program, not to the model.',
    zh: '`{line}` 询问“{prompt}”。你的回答只发给该程序，不会发给模型。',
    ja: '`{line}` が「{prompt}」と尋ねています。入力はそのプログラムにだけ渡され、モデルには送られません。',
    pt: '`{line}` pergunta "{prompt}" Sua resposta vai para esse programa, não para o modelo.',
  },
}));
