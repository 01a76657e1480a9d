import { phraseMaker } from '../../i18n/index.ts';
import { shared } from '../../i18n/phrases.ts';

export const phrase = phraseMaker(() => ({
  ...shared,
  'agent.readOnly': {
    en: 'This sub-agent may only read.',
    zh: '此子代理只能读取。',
    ja: 'このサブエージェントは読み取り専用です。',
    pt: 'Este subagente só pode ler.',
  },
  'agent.refused': {
    en: 'Sub-agent ({name}), {tool}: {reason}',
    zh: '子代理（{name}），{tool}：{reason}',
    ja: 'サブエージェント（{name}）、{tool}: {reason}',
    pt: 'Subagente ({name}), {tool}: {reason}',
  },
  'agent.summary': {
    en: 'List the sub-agents; read, steer or stop one',
    zh: '列出子代理；查看、引导或停止其中之一',
    ja: 'サブエージェントの一覧、閲覧、指示、停止',
    pt: 'Listar os subagentes; ler, orientar ou parar um',
  },
  'agent.kind': {
    en: 'Sub-agents',
    zh: '子代理',
    ja: 'サブエージェント',
    pt: 'Subagentes',
  },
  'agent.emptyFile': {
    en: 'The file has neither a description nor a prompt.',
    zh: '文件中既没有描述也没有提示词。',
    ja: 'ファイルに説明もプロンプトもありません。',
    pt: 'O arquivo não tem descrição nem prompt.',
  },
  'agent.toolPatterns': {
    en: "{path}: a pattern in brackets after a tool's name is not used. The sub-agent gets that tool under your mode and rules.",
    zh: '{path}：工具名后括号中的模式不会生效。子代理按你的模式和规则使用该工具。',
    ja: '{path}: ツール名の後の括弧内のパターンは使われません。サブエージェントは現在のモードとルールの下でそのツールを使います。',
    pt: '{path}: o padrão entre parênteses após o nome de uma ferramenta não é usado. O subagente a recebe sob o seu modo e as suas regras.',
  },
  'agent.unknownTools': {
    en: '{path} names tools that weft does not have: {tools}',
    zh: '{path} 列出了 weft 没有的工具：{tools}',
    ja: '{path} に weft にないツールが書かれています: {tools}',
    pt: '{path} cita ferramentas que o weft não tem: {tools}',
  },
  'agent.state.queued': {
    en: 'queued',
    zh: '排队中',
    ja: '待機中',
    pt: 'na fila',
  },
  'agent.state.working': {
    en: 'working',
    zh: '工作中',
    ja: '作業中',
    pt: 'trabalhando',
  },
  'agent.state.done': {
    en: 'done',
    zh: '已完成',
    ja: '完了',
    pt: 'concluído',
  },
  'agent.state.failed': {
    en: 'failed',
    zh: '失败',
    ja: '失敗',
    pt: 'falhou',
  },
  'agent.state.stopped': {
    en: 'stopped',
    zh: '已停止',
    ja: '停止',
    pt: 'parado',
  },
  'agent.step': {
    en: 'step {step}',
    zh: '第 {step} 步',
    ja: 'ステップ {step}',
    pt: 'passo {step}',
  },
  'agent.inBackground': {
    en: 'Sub-agent {number} works in the background. /agents shows it.',
    zh: '子代理 {number} 正在后台工作。可用 /agents 查看。',
    ja: 'サブエージェント {number} がバックグラウンドで作業中です。/agents で確認できます。',
    pt: 'O subagente {number} trabalha em segundo plano. /agents o mostra.',
  },
  'agent.ended': {
    en: 'Sub-agent {number} ({name}): {state}',
    zh: '子代理 {number}（{name}）：{state}',
    ja: 'サブエージェント {number}（{name}）: {state}',
    pt: 'Subagente {number} ({name}): {state}',
  },
  'agent.alreadyEnded': {
    en: 'Sub-agent {number} has ended. /agents {number} shows its conversation.',
    zh: '子代理 {number} 已结束。/agents {number} 可查看其对话。',
    ja: 'サブエージェント {number} は終了しています。/agents {number} で会話を表示できます。',
    pt: 'O subagente {number} já terminou. /agents {number} mostra a conversa dele.',
  },
  'agent.steered': {
    en: 'Sub-agent {number} gets that before its next step.',
    zh: '子代理 {number} 将在下一步之前收到。',
    ja: 'サブエージェント {number} は次のステップの前に受け取ります。',
    pt: 'O subagente {number} recebe isso antes do próximo passo.',
  },
  'agent.hint': {
    en: '/agents N reads one, /agents steer N TEXT sends it a message, and /agents stop N or stop all ends it. N is its number in /agents.',
    zh: '/agents N 查看，/agents steer N 文本 发送消息，/agents stop N 或 stop all 停止。N 是它在 /agents 中的编号。',
    ja: '/agents N で閲覧、/agents steer N テキスト で指示、/agents stop N または stop all で停止します。N は /agents での番号です。',
    pt: '/agents N lê um, /agents steer N TEXTO envia-lhe uma mensagem, e /agents stop N ou stop all o encerra. N é o número dele em /agents.',
  },
  'agent.none': {
    en: 'This conversation has started no sub-agents.',
    zh: '此对话尚未启动子代理。',
    ja: 'この会話ではサブエージェントを起動していません。',
    pt: 'Esta conversa não iniciou subagentes.',
  },
  'agent.named': {
    en: 'Named sub-agents: {names}',
    zh: '具名子代理：{names}',
    ja: '名前付きサブエージェント: {names}',
    pt: 'Subagentes com nome: {names}',
  },
  'agent.worktreeKept': {
    en: 'The work of {name} is in the worktree {worktree} ({work}). See it with weft worktrees diff {worktree}, and merge it with apply.',
    zh: '{name} 的成果位于工作树 {worktree}（{work}）。用 weft worktrees diff {worktree} 查看，用 apply 合并。',
    ja: '{name} の作業はワークツリー {worktree} にあります（{work}）。weft worktrees diff {worktree} で確認し、apply でマージできます。',
    pt: 'O trabalho de {name} está na worktree {worktree} ({work}). Veja-o com weft worktrees diff {worktree} e mescle-o com apply.',
  },
}));
