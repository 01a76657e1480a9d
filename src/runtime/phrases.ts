import { phraseMaker } from '../i18n/index.ts';
import { shared } from '../i18n/phrases.ts';

export const phrase = phraseMaker(() => ({
  ...shared,
  'app.unknownCommand': {
    en: 'There is no /{name} command. /help lists them.',
    zh: '没有 /{name} 命令。输入 /help 查看列表。',
    ja: '/{name} というコマンドはありません。/help で一覧を表示できます。',
    pt: 'O comando /{name} não existe. /help mostra a lista.',
  },
  'app.sessionOnly': {
    en: '/{name} works only in a session. Start weft without -p, or see weft --help for a flag or command.',
    zh: '/{name} 只能在会话中使用。请不带 -p 启动 weft，或在 weft --help 中查找对应的选项或命令。',
    ja: '/{name} はセッション内でのみ使えます。-p なしで weft を起動するか、weft --help で対応するフラグやコマンドを探してください。',
    pt: '/{name} só funciona em uma sessão. Inicie o weft sem -p ou procure uma opção ou comando em weft --help.',
  },
  'extension.skipped': {
    en: 'Skipped {name}: {cause}',
    zh: '已跳过 {name}：{cause}',
    ja: '{name} をスキップしました: {cause}',
    pt: '{name} foi ignorado: {cause}',
  },
  'local.noModels': {
    en: '{provider} is running but has no chat model. Download or load one there, then try again.',
    zh: '{provider} 正在运行，但没有对话模型。请先在其中下载或加载一个模型，然后重试。',
    ja: '{provider} は動作中ですが、チャット用のモデルがありません。モデルをダウンロードするか読み込んでから再試行してください。',
    pt: '{provider} está em execução, mas sem modelo de conversa. Baixe ou carregue um e tente de novo.',
  },
  'permissions.noFolder': {
    en: '--add-dir needs a folder that exists, and "{path}" is none.',
    zh: '--add-dir 需要一个已存在的文件夹，而“{path}”不是。',
    ja: '--add-dir には存在するフォルダーが必要ですが、「{path}」は違います。',
    pt: '--add-dir exige uma pasta existente, e "{path}" não é uma.',
  },
  'extension.shadowed': {
    en: '{path} is not used, because /{name} is taken. Rename it to use it.',
    zh: '/{name} 已被占用，未使用 {path}。如需使用请重命名。',
    ja: '/{name} は使用済みのため、{path} は使われません。使うには名前を変えてください。',
    pt: '{path} não é usado, pois /{name} já existe. Renomeie-o para usá-lo.',
  },
  'extension.misnamed': {
    en: '{path} is not read because of its name. Rename it to {wanted}.',
    zh: '{path} 因名称不符而未被读取。请将其重命名为 {wanted}。',
    ja: '{path} は名前が違うため読み込まれません。{wanted} に名前を変更してください。',
    pt: '{path} não é lido por causa do nome. Renomeie-o para {wanted}.',
  },
  'extension.spare': {
    en: '{path} is not read; {wanted} is.',
    zh: '未读取 {path}；读取的是 {wanted}。',
    ja: '{path} は読み込まず、{wanted} を読み込みます。',
    pt: '{path} não é lido; {wanted} é.',
  },
}));
