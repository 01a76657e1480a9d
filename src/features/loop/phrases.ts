import { type Catalogue, phraseMaker } from '../../i18n/index.ts';
import { shared } from '../../i18n/phrases.ts';

export const messages = {
  'loop.noGoal': {
    en: 'There is no goal, and no loop to resume. Give a goal with --until CMD, or --spec FILE.',
    zh: '没有目标，也没有可恢复的循环。请提供目标和 --until 命令，或使用 --spec 文件。',
    ja: '目標がなく、再開できるループもありません。目標と --until コマンド、または --spec ファイルを指定してください。',
    pt: 'Não há objetivo nem loop para retomar. Informe um objetivo com --until CMD, ou --spec ARQUIVO.',
  },
  'loop.noSpec': {
    en: 'The spec {path} is missing or empty. Give --spec a Markdown file.',
    zh: '规格文件 {path} 不存在或为空。请为 --spec 指定 Markdown 文件。',
    ja: '仕様 {path} がないか、空です。--spec には Markdown ファイルを指定してください。',
    pt: 'A especificação {path} não existe ou está vazia. Passe um arquivo Markdown a --spec.',
  },
  'loop.badSpec': {
    en: 'The spec cannot be read: {detail}. Give --spec a Markdown file.',
    zh: '无法读取规格文件：{detail}。请为 --spec 指定 Markdown 文件。',
    ja: '仕様を読めません: {detail}。--spec には Markdown ファイルを指定してください。',
    pt: 'Não foi possível ler a especificação: {detail}. Passe um arquivo Markdown a --spec.',
  },
  'loop.inPlanMode': {
    en: 'A loop cannot run in plan mode. Choose another mode first, such as edit.',
    zh: '循环不能在计划模式下运行。请先选择其他模式，例如 edit。',
    ja: 'プランモードではループを実行できません。先に edit などのモードを選んでください。',
    pt: 'Um loop não roda no modo de plano. Escolha antes outro modo, como edit.',
  },
  'loop.resumable': {
    en: 'This conversation has an unfinished loop. /loop resumes it.',
    zh: '此对话中有未完成的循环。用 /loop 可继续。',
    ja: 'この会話には未完了のループがあります。/loop で再開できます。',
    pt: 'Esta conversa tem um loop inacabado. /loop o retoma.',
  },
  'loop.round': {
    en: 'Round {round} of {max}',
    zh: '第 {round}/{max} 轮',
    ja: 'ラウンド {round}/{max}',
    pt: 'Rodada {round} de {max}',
  },
  'loop.roundOnStep': {
    en: 'Round {round} of {max}: {title}',
    zh: '第 {round}/{max} 轮：{title}',
    ja: 'ラウンド {round}/{max}: {title}',
    pt: 'Rodada {round} de {max}: {title}',
  },
  'loop.judging': {
    en: 'A read-only sub-agent is judging the work',
    zh: '只读子代理正在评审成果',
    ja: '読み取り専用のサブエージェントが成果を判定しています',
    pt: 'Um subagente somente leitura está avaliando o trabalho',
  },
  'loop.stepDone': {
    en: 'Step {step} is done.',
    zh: '第 {step} 步已完成。',
    ja: 'ステップ {step} が完了しました。',
    pt: 'O passo {step} foi concluído.',
  },
  'loop.stepBlocked': {
    en: 'Step {step} is blocked.',
    zh: '第 {step} 步受阻。',
    ja: 'ステップ {step} は行き詰まりました。',
    pt: 'O passo {step} está bloqueado.',
  },
  'loop.checkRefused': {
    en: "The spec's check was not allowed to run: {command}. Allow it, or give it as --until, then resume with weft loop -c or /loop.",
    zh: '规格中的检查未获准运行：{command}。请允许它或通过 --until 提供，然后用 weft loop -c 或 /loop 继续。',
    ja: '仕様のチェックは実行を許可されませんでした: {command}。許可するか --until で指定し、weft loop -c または /loop で再開してください。',
    pt: 'A verificação da especificação não teve permissão para rodar: {command}. Permita-a ou passe-a em --until e retome com weft loop -c ou /loop.',
  },
  'loop.outOfRounds': {
    en: 'Stopped at the limit of {max} rounds. To go on, give weft loop -c or /loop a higher --max-rounds.',
    zh: '已达到 {max} 轮的上限。如需继续，请为 weft loop -c 或 /loop 指定更大的 --max-rounds。',
    ja: '上限の {max} ラウンドで停止しました。続けるには weft loop -c または /loop に大きい --max-rounds を指定してください。',
    pt: 'Parou no limite de {max} rodadas. Para continuar, passe um --max-rounds maior a weft loop -c ou /loop.',
  },
  'loop.blocked': {
    en: 'The loop is blocked: further rounds brought no progress. Remove the cause, then resume with weft loop -c or /loop.',
    zh: '循环受阻：继续尝试也没有进展。请排除原因后用 weft loop -c 或 /loop 继续。',
    ja: 'ラウンドを重ねても進展がなく、ループは行き詰まりました。原因を取り除き、weft loop -c または /loop で再開してください。',
    pt: 'O loop está bloqueado: novas rodadas não trouxeram progresso. Remova a causa e retome com weft loop -c ou /loop.',
  },
  'loop.ended.passed': {
    en: 'The goal was reached. Rounds: {rounds}.',
    zh: '目标已达成。轮数：{rounds}。',
    ja: '目標を達成しました。ラウンド数: {rounds}。',
    pt: 'O objetivo foi alcançado. Rodadas: {rounds}.',
  },
  'loop.ended.blocked': {
    en: 'The loop ended blocked. Rounds: {rounds}.',
    zh: '循环因受阻而结束。轮数：{rounds}。',
    ja: 'ループは行き詰まって終了しました。ラウンド数: {rounds}。',
    pt: 'O loop terminou bloqueado. Rodadas: {rounds}.',
  },
  'loop.ended.stopped': {
    en: 'The loop stopped short of its goal. Rounds: {rounds}.',
    zh: '循环在达成目标前停止。轮数：{rounds}。',
    ja: 'ループは目標に届く前に停止しました。ラウンド数: {rounds}。',
    pt: 'O loop parou antes do objetivo. Rodadas: {rounds}.',
  },
  'loop.verifiedBy': {
    en: 'Checks that passed:',
    zh: '已通过的检查：',
    ja: '通過したチェック:',
    pt: 'Verificações aprovadas:',
  },
  'loop.unchecked': {
    en: 'Criteria with no command of their own:',
    zh: '没有专属检查命令的标准：',
    ja: '専用のコマンドがない条件:',
    pt: 'Critérios sem comando próprio:',
  },
  'loop.judged': {
    en: 'No command verified the criteria; a read-only sub-agent judged them met.',
    zh: '没有命令验证这些标准；由只读子代理判定为已满足。',
    ja: '条件を検証したコマンドはありません。読み取り専用のサブエージェントが達成と判定しました。',
    pt: 'Nenhum comando verificou os critérios; um subagente somente leitura os julgou cumpridos.',
  },
  'loop.noCommand': {
    en: 'No command verified the criteria. Give one with --until.',
    zh: '没有命令验证这些标准。可用 --until 指定。',
    ja: '条件を検証したコマンドはありません。--until で指定できます。',
    pt: 'Nenhum comando verificou os critérios. Informe um com --until.',
  },
  'loop.lastFailure': {
    en: 'The last failure:',
    zh: '最近一次失败：',
    ja: '最後の失敗:',
    pt: 'A última falha:',
  },
  'loop.steps': {
    en: 'Steps:',
    zh: '步骤：',
    ja: 'ステップ:',
    pt: 'Passos:',
  },
  'loop.step.open': {
    en: 'open',
    zh: '未完成',
    ja: '未完了',
    pt: 'pendente',
  },
  'loop.step.done': {
    en: 'done',
    zh: '已完成',
    ja: '完了',
    pt: 'concluído',
  },
  'loop.step.blocked': {
    en: 'blocked',
    zh: '受阻',
    ja: '行き詰まり',
    pt: 'bloqueado',
  },
  'loop.changed': {
    en: 'Changed files:',
    zh: '更改的文件：',
    ja: '変更されたファイル:',
    pt: 'Arquivos alterados:',
  },
  'loop.unchanged': {
    en: 'No file was changed.',
    zh: '没有文件被更改。',
    ja: '変更されたファイルはありません。',
    pt: 'Nenhum arquivo foi alterado.',
  },
  'loop.testsChanged': {
    en: 'Warning: these changes touch the tests or the check itself. Review them before trusting the result:',
    zh: '警告：以下更改涉及测试或检查本身。请先审阅再相信结果：',
    ja: '警告: 次の変更はテストまたはチェック自体に及んでいます。結果を信頼する前に確認してください:',
    pt: 'Atenção: estas alterações atingem os testes ou a própria verificação. Revise-as antes de confiar no resultado:',
  },
  'help.loop': {
    en: 'Work in rounds until the check passes',
    zh: '分轮工作，直到检查通过',
    ja: 'チェックが通るまで繰り返し作業',
    pt: 'Trabalha até a verificação passar',
  },
} as const satisfies Catalogue;

export const phrase = phraseMaker({ ...shared, ...messages });
