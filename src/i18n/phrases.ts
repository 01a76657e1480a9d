/** The messages that several folders use. Every folder's `phrase` makes these too. */
import { type Catalogue, phraseMaker } from './index.ts';

export const shared = {
  'brief.interrupted': {
    en: 'interrupted',
    zh: '已中断',
    ja: '中断',
    pt: 'interrompido',
  },
  'app.noFolder': {
    en: 'The working folder no longer exists. Change to one that does, and start again.',
    zh: '工作目录已不存在。请切换到存在的目录后重新启动。',
    ja: '作業フォルダーが存在しません。存在するフォルダーに移動して起動し直してください。',
    pt: 'A pasta de trabalho não existe mais. Mude para uma que exista e comece de novo.',
  },
  'app.noImages': {
    en: '{model} does not take images, so none was sent. Pick another model with /model.',
    zh: '{model} 不支持图片，因此未发送。请用 /model 选择其他模型。',
    ja: '{model} は画像に対応していないため送信しませんでした。/model で別のモデルを選んでください。',
    pt: '{model} não aceita imagens, por isso nenhuma foi enviada. Escolha outro modelo com /model.',
  },
  'cli.missingValue': {
    en: '{flag} needs a value. See `weft --help`.',
    zh: '{flag} 需要一个值。请参阅 `weft --help`。',
    ja: '{flag} には値が必要です。`weft --help` を参照してください。',
    pt: '{flag} precisa de um valor. Veja `weft --help`.',
  },
  'library.emptyPrompt': {
    en: 'The prompt is empty. Say what to do.',
    zh: '提示为空。请说明要做什么。',
    ja: 'プロンプトが空です。何をするか指示してください。',
    pt: 'O pedido está vazio. Diga o que fazer.',
  },
  'extension.usage': {
    en: 'Usage:\n  {usage}',
    zh: '用法：\n  {usage}',
    ja: '使い方:\n  {usage}',
    pt: 'Uso:\n  {usage}',
  },
  'extension.failed': {
    en: '{name} failed: {cause}',
    zh: '{name} 失败：{cause}',
    ja: '{name} が失敗しました: {cause}',
    pt: '{name} falhou: {cause}',
  },
  'plugin.badResult': {
    en: '{name} must return text or {form}.',
    zh: '{name} 必须返回文本或 {form}。',
    ja: '{name} はテキストまたは {form} を返す必要があります。',
    pt: '{name} deve retornar texto ou {form}.',
  },
  'network.silent': {
    en: '{address} did not answer within {seconds} s. Check the server and the connection; on a company network, set HTTPS_PROXY.',
    zh: '{address} 在 {seconds} 秒内没有响应。请检查服务器和网络连接；在公司网络中请设置 HTTPS_PROXY。',
    ja: '{address} から {seconds} 秒以内に応答がありません。サーバーと接続を確認してください。社内ネットワークでは HTTPS_PROXY を設定してください。',
    pt: '{address} não respondeu em {seconds} s. Verifique o servidor e a conexão; em uma rede corporativa, defina HTTPS_PROXY.',
  },
  'provider.retrying': {
    en: '{error} (retrying in {seconds} s)',
    zh: '{error}（{seconds} 秒后重试）',
    ja: '{error}（{seconds} 秒後に再試行）',
    pt: '{error} (nova tentativa em {seconds} s)',
  },
  'provider.waiting': {
    en: 'Waiting for the model ({seconds} s)',
    zh: '正在等待模型（{seconds} 秒）',
    ja: 'モデルの応答を待っています（{seconds} 秒）',
    pt: 'Aguardando o modelo ({seconds} s)',
  },
  'provider.none': {
    en: 'No provider is set up. Run `weft login`, or set a key such as ANTHROPIC_API_KEY.',
    zh: '尚未配置服务商。请运行 `weft login`，或设置 ANTHROPIC_API_KEY 等密钥。',
    ja: 'プロバイダーが未設定です。`weft login` を実行するか、ANTHROPIC_API_KEY などのキーを設定してください。',
    pt: 'Nenhum provedor configurado. Execute `weft login` ou defina uma chave como ANTHROPIC_API_KEY.',
  },
  'provider.noKey': {
    en: '{provider} needs a key. Set {variable}, or run `weft login {provider}`.',
    zh: '{provider} 需要密钥。请设置 {variable}，或运行 `weft login {provider}`。',
    ja: '{provider} にはキーが必要です。{variable} を設定するか、`weft login {provider}` を実行してください。',
    pt: '{provider} precisa de uma chave. Defina {variable} ou execute `weft login {provider}`.',
  },
  'provider.noModel': {
    en: 'No model is chosen for {provider}. Give --model, or set providers.{provider}.model.',
    zh: '尚未为 {provider} 选择模型。请提供 --model，或设置 providers.{provider}.model。',
    ja: '{provider} のモデルが未選択です。--model を指定するか、providers.{provider}.model を設定してください。',
    pt: 'Nenhum modelo escolhido para {provider}. Informe --model ou defina providers.{provider}.model.',
  },
  'gate.noSandbox': {
    en: 'There is no working sandbox, so a command runs only if you or a rule of yours allows it, and then unconfined. {problem}',
    zh: '没有可用的沙箱，因此命令须经你或你的规则允许才会运行，且不受沙箱限制。{problem}',
    ja: '使えるサンドボックスがないため、コマンドは承認または許可ルールがある場合のみ、制限なしで実行されます。{problem}',
    pt: 'Não há sandbox funcionando, então um comando só roda se você ou uma regra sua permitir, e sem isolamento. {problem}',
  },
  'rule.malformed': {
    en: '"{rule}" is not a rule. Write a tool name, or for example shell(npm test *), edit(src/**), read(~/notes/**) or web_fetch(docs.python.org).',
    zh: '“{rule}”不是有效的规则。请写工具名，或例如 shell(npm test *)、edit(src/**)、read(~/notes/**)、web_fetch(docs.python.org)。',
    ja: '「{rule}」はルールではありません。ツール名か、shell(npm test *)、edit(src/**)、read(~/notes/**)、web_fetch(docs.python.org) のように書いてください。',
    pt: '"{rule}" não é uma regra. Escreva o nome de uma ferramenta ou, por exemplo, shell(npm test *), edit(src/**), read(~/notes/**) ou web_fetch(docs.python.org).',
  },
  'session.none': {
    en: 'This project has no stored session. Start one with weft.',
    zh: '此项目没有已保存的会话。运行 weft 开始一个。',
    ja: 'このプロジェクトに保存済みのセッションはありません。weft で開始してください。',
    pt: 'Este projeto não tem sessões salvas. Inicie uma com weft.',
  },
  'settings.invalid': {
    en: '{file}:{line}: {detail} Correct that line; the file was left as it is.',
    zh: '{file}:{line}：{detail}请修正该行；文件未被改动。',
    ja: '{file}:{line}: {detail}この行を修正してください。ファイルは変更していません。',
    pt: '{file}:{line}: {detail} Corrija essa linha; o arquivo não foi alterado.',
  },
  'settings.unknownKey': {
    en: 'Unknown setting "{key}". Known here: {known}.',
    zh: '未知设置“{key}”。此处可用：{known}。',
    ja: '不明な設定「{key}」です。ここで使えるもの: {known}。',
    pt: 'Configuração desconhecida "{key}". Válidas aqui: {known}.',
  },
  'config.rejected': {
    en: '{detail} Nothing was changed.',
    zh: '{detail}未做任何更改。',
    ja: '{detail}何も変更していません。',
    pt: '{detail} Nada foi alterado.',
  },
  'persona.choose': {
    en: 'Choose a persona (it changes the tone only)',
    zh: '选择角色（只改变语气）',
    ja: 'ペルソナを選んでください（口調だけが変わります）',
    pt: 'Escolha uma persona (muda apenas o tom)',
  },
  'persona.offDetail': {
    en: 'a plain tone',
    zh: '平实的语气',
    ja: 'ふつうの口調',
    pt: 'tom neutro',
  },
  'persona.kohaiDetail': {
    en: 'a cheerful junior colleague',
    zh: '开朗的后辈同事',
    ja: '明るい後輩',
    pt: 'colega júnior de bom humor',
  },
} as const satisfies Catalogue;

export const phrase = phraseMaker(() => shared);
