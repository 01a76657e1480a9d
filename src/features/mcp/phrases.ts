import { type Catalogue, phraseMaker } from '../../i18n/index.ts';
import { shared } from '../../i18n/phrases.ts';

export const messages = {
  'mcp.none': {
    en: "No MCP server is in use. Add one with `weft mcp add`; a project's own need `weft trust`.",
    zh: '没有正在使用的 MCP 服务器。可用 `weft mcp add` 添加；项目自带的服务器需要先运行 `weft trust`。',
    ja: '使用中の MCP サーバーはありません。`weft mcp add` で追加できます。プロジェクトのサーバーには `weft trust` が必要です。',
    pt: 'Nenhum servidor MCP em uso. Adicione um com `weft mcp add`; os de um projeto exigem `weft trust`.',
  },
  'mcp.slow': {
    en: 'MCP server {name} has not answered yet. Going on without it; its tools can be used once it does.',
    zh: 'MCP 服务器 {name} 尚未响应。先继续进行；它响应后即可使用其工具。',
    ja: 'MCP サーバー {name} はまだ応答していません。先に進みます。応答すればツールを使えます。',
    pt: 'O servidor MCP {name} ainda não respondeu. Seguindo sem ele; as ferramentas ficam disponíveis quando responder.',
  },
  'mcp.status': {
    en: '{name} ({target}): {state}',
    zh: '{name}（{target}）：{state}',
    ja: '{name} ({target}): {state}',
    pt: '{name} ({target}): {state}',
  },
  'mcp.ready': {
    en: 'connected; tools: {tools}, prompts: {prompts}',
    zh: '已连接；工具：{tools}，提示词：{prompts}',
    ja: '接続済み。ツール: {tools}、プロンプト: {prompts}',
    pt: 'conectado; ferramentas: {tools}, prompts: {prompts}',
  },
  'mcp.starting': {
    en: 'no answer yet',
    zh: '尚未响应',
    ja: '応答待ち',
    pt: 'ainda sem resposta',
  },
  'mcp.failed': {
    en: 'not connected. {cause}',
    zh: '未连接。{cause}',
    ja: '未接続。{cause}',
    pt: 'não conectado. {cause}',
  },
  'mcp.disabled': {
    en: 'disabled',
    zh: '已停用',
    ja: '無効',
    pt: 'desativado',
  },
  'mcp.untrusted': {
    en: 'not started until you run `weft trust`',
    zh: '运行 `weft trust` 之前不会启动',
    ja: '`weft trust` を実行するまで起動しません',
    pt: 'só inicia depois de `weft trust`',
  },
  'mcp.unknown': {
    en: 'No MCP server is named {name}. See `weft mcp list`.',
    zh: '没有名为 {name} 的 MCP 服务器。请查看 `weft mcp list`。',
    ja: '{name} という MCP サーバーはありません。`weft mcp list` で確認してください。',
    pt: 'Nenhum servidor MCP se chama {name}. Veja `weft mcp list`.',
  },
  'mcp.exists': {
    en: '{file} already has a server named {name}. Run `weft mcp remove {name}` first.',
    zh: '{file} 中已有名为 {name} 的服务器。请先运行 `weft mcp remove {name}`。',
    ja: '{file} には既に {name} というサーバーがあります。先に `weft mcp remove {name}` を実行してください。',
    pt: '{file} já tem um servidor chamado {name}. Execute `weft mcp remove {name}` antes.',
  },
  'mcp.added': {
    en: 'Added {name} to {file}.',
    zh: '已将 {name} 添加到 {file}。',
    ja: '{name} を {file} に追加しました。',
    pt: '{name} adicionado a {file}.',
  },
  'mcp.removed': {
    en: 'Removed {name} from {file}.',
    zh: '已从 {file} 中移除 {name}。',
    ja: '{name} を {file} から削除しました。',
    pt: '{name} removido de {file}.',
  },
  'mcp.badEntry': {
    en: 'Correct its entry. {detail}',
    zh: '请修正它的配置项。{detail}',
    ja: '設定を修正してください。{detail}',
    pt: 'Corrija a entrada dele. {detail}',
  },
  'mcp.noTarget': {
    en: 'It needs either a command or an http(s) url.',
    zh: '它需要 command 或 http(s) 的 url，二者取其一。',
    ja: 'command か http(s) の url のどちらか一方が必要です。',
    pt: 'É preciso ter command ou uma url http(s), mas não ambos.',
  },
  'mcp.noVariable': {
    en: 'Set the environment variable {variable}, which its entry uses.',
    zh: '它的配置用到了环境变量 {variable}，请设置该变量。',
    ja: '設定で使われている環境変数 {variable} を設定してください。',
    pt: 'Defina a variável de ambiente {variable}, usada na entrada dele.',
  },
  'mcp.notFound': {
    en: '{name} was not found. Install it, or give its full path.',
    zh: '找不到 {name}。请安装它，或给出完整路径。',
    ja: '{name} が見つかりません。インストールするか、フルパスを指定してください。',
    pt: '{name} não foi encontrado. Instale-o ou informe o caminho completo.',
  },
  'mcp.keyRefused': {
    en: 'The server refused the credentials. Check the headers in its entry.',
    zh: '服务器拒绝了凭据。请检查其配置中的 headers。',
    ja: 'サーバーが認証情報を拒否しました。設定の headers を確認してください。',
    pt: 'O servidor recusou as credenciais. Verifique os headers da entrada dele.',
  },
  'mcp.needsLogin': {
    en: 'It asks for a login. Run `weft mcp login {name}` or /mcp login {name}.',
    zh: '它要求登录。请运行 `weft mcp login {name}` 或 /mcp login {name}。',
    ja: 'ログインが必要です。`weft mcp login {name}` か /mcp login {name} を実行してください。',
    pt: 'Ele pede login. Execute `weft mcp login {name}` ou /mcp login {name}.',
  },
  'mcp.noLogin': {
    en: '{name} uses no browser login.',
    zh: '{name} 不使用浏览器登录。',
    ja: '{name} はブラウザーでのログインを使いません。',
    pt: '{name} não usa login pelo navegador.',
  },
  'mcp.openAddress': {
    en: 'Open this address in a browser to log in:\n{address}',
    zh: '请在浏览器中打开此地址以登录：\n{address}',
    ja: 'ブラウザーで次のアドレスを開いてログインしてください:\n{address}',
    pt: 'Abra este endereço no navegador para entrar:\n{address}',
  },
  'mcp.backToTerminal': {
    en: 'You can close this page and return to weft.',
    zh: '可以关闭此页面并返回 weft。',
    ja: 'このページを閉じて weft に戻ってください。',
    pt: 'Você pode fechar esta página e voltar ao weft.',
  },
  'mcp.loggedIn': {
    en: 'Logged in to {name}.',
    zh: '已登录 {name}。',
    ja: '{name} にログインしました。',
    pt: 'Login feito em {name}.',
  },
  'mcp.loggedOut': {
    en: 'The stored login for {name} is deleted.',
    zh: '已删除 {name} 的登录信息。',
    ja: '{name} のログイン情報を削除しました。',
    pt: 'O login salvo de {name} foi apagado.',
  },
  'help.mcp': {
    en: 'Manage MCP servers',
    zh: '管理 MCP 服务器',
    ja: 'MCP サーバーを管理',
    pt: 'Gerencia os servidores MCP',
  },
  'mcp.heading': {
    en: 'MCP servers',
    zh: 'MCP 服务器',
    ja: 'MCP サーバー',
    pt: 'Servidores MCP',
  },
} as const satisfies Catalogue;

export const phrase = phraseMaker({ ...shared, ...messages });
