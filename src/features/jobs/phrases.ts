import { type Catalogue, phraseMaker } from '../../i18n/index.ts';
import { shared } from '../../i18n/phrases.ts';

export const messages = {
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
} as const satisfies Catalogue;

export const phrase = phraseMaker({ ...shared, ...messages });
