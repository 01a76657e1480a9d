import { phraseMaker } from '../../i18n/index.ts';
import { shared } from '../../i18n/phrases.ts';

export const phrase = phraseMaker(() => ({
  ...shared,
  'acp.once': {
    en: 'Allow once',
    zh: '允许一次',
    ja: '今回だけ許可',
    pt: 'Permitir uma vez',
  },
  'acp.no': {
    en: 'Reject',
    zh: '拒绝',
    ja: '拒否',
    pt: 'Recusar',
  },
  'acp.cancel': {
    en: 'Cancel',
    zh: '取消',
    ja: 'キャンセル',
    pt: 'Cancelar',
  },
  'acp.mode.plan': {
    en: 'Changes nothing, and proposes a plan',
    zh: '不做更改，只提出计划',
    ja: '何も変更せず、計画を提案',
    pt: 'Não altera nada e propõe um plano',
  },
  'acp.mode.ask': {
    en: 'Asks before edits and commands',
    zh: '编辑和运行命令前先询问',
    ja: '編集とコマンドの前に確認',
    pt: 'Pergunta antes de editar e executar',
  },
  'acp.mode.edit': {
    en: 'Edits freely, and asks before commands',
    zh: '自由编辑，运行命令前先询问',
    ja: '編集は自動、コマンドの前に確認',
    pt: 'Edita livremente e pergunta antes de executar',
  },
  'acp.mode.auto': {
    en: 'Edits freely, and runs commands in a sandbox',
    zh: '自由编辑，并在沙箱中运行命令',
    ja: '編集は自動、コマンドはサンドボックスで実行',
    pt: 'Edita livremente e executa em uma sandbox',
  },
  'acp.mode.full': {
    en: 'Never asks',
    zh: '从不询问',
    ja: '一切確認しない',
    pt: 'Nunca pergunta',
  },
  'acp.noTyping': {
    en: 'An editor cannot take typed text here. Write it in your next message.',
    zh: '编辑器无法在此处输入文字。请写在下一条消息中。',
    ja: 'エディターではここに文字を入力できません。次のメッセージに書いてください。',
    pt: 'O editor não aceita texto digitado aqui. Escreva-o na próxima mensagem.',
  },
  'acp.badImage': {
    en: 'An image must be a PNG, JPEG, GIF or WebP.',
    zh: '图片必须是 PNG、JPEG、GIF 或 WebP 格式。',
    ja: '画像は PNG、JPEG、GIF、WebP のいずれかにしてください。',
    pt: 'A imagem deve ser PNG, JPEG, GIF ou WebP.',
  },
  'acp.all': {
    en: 'Allow all of these',
    zh: '全部允许',
    ja: 'すべて許可',
    pt: 'Permitir tudo',
  },
  'acp.each': {
    en: 'Decide one by one',
    zh: '逐项决定',
    ja: '1件ずつ決める',
    pt: 'Decidir um a um',
  },
  'acp.picker.model': {
    en: 'Model',
    zh: '模型',
    ja: 'モデル',
    pt: 'Modelo',
  },
  'acp.picker.thinking': {
    en: 'Thinking',
    zh: '思考',
    ja: '思考',
    pt: 'Raciocínio',
  },
  'acp.picker.mode': {
    en: 'Mode',
    zh: '模式',
    ja: 'モード',
    pt: 'Modo',
  },
  'acp.login': {
    en: 'Set up a provider',
    zh: '设置提供商',
    ja: 'プロバイダーを設定する',
    pt: 'Configurar um provedor',
  },
  'acp.loginDetail': {
    en: 'Run weft login in a terminal.',
    zh: '请在终端中运行 weft login。',
    ja: 'ターミナルで weft login を実行してください。',
    pt: 'Execute weft login em um terminal.',
  },
}));
