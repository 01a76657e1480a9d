import { type Catalogue, phraseMaker } from '../../i18n/index.ts';
import { shared } from '../../i18n/phrases.ts';

export const messages = {
  'help.doctor': {
    en: 'Check this machine and the settings',
    zh: '检查本机和设置',
    ja: 'このマシンと設定を診断',
    pt: 'Verifica a máquina e as configurações',
  },
  'doctor.works': {
    en: 'works',
    zh: '可用',
    ja: '動作します',
    pt: 'funciona',
  },
  'doctor.noProgram': {
    en: 'Not found. weft works without it; to install it: {install}',
    zh: '未找到。没有它 weft 也能工作；安装命令：{install}',
    ja: '見つかりません。なくても weft は動作します。インストールするには: {install}',
    pt: 'Não encontrado. O weft funciona sem ele; para instalar: {install}',
  },
  'doctor.oldNode': {
    en: '{found} is too old. Install Node {needed} or later.',
    zh: '{found} 版本过旧。请安装 Node {needed} 或更高版本。',
    ja: '{found} は古すぎます。Node {needed} 以降をインストールしてください。',
    pt: '{found} é antigo demais. Instale o Node {needed} ou mais recente.',
  },
  'doctor.noShell': {
    en: '{path} does not run commands. Name a shell with `weft config set shell.path PATH`.',
    zh: '{path} 无法运行命令。请用 `weft config set shell.path PATH` 指定 shell。',
    ja: '{path} でコマンドを実行できません。`weft config set shell.path PATH` でシェルを指定してください。',
    pt: '{path} não executa comandos. Indique um shell com `weft config set shell.path PATH`.',
  },
  'doctor.notWritable': {
    en: '{folder} cannot be written. Correct its permissions, or set {variable} to another folder.',
    zh: '无法写入 {folder}。请修正其权限，或将 {variable} 设为其他文件夹。',
    ja: '{folder} に書き込めません。権限を直すか、{variable} に別のフォルダーを設定してください。',
    pt: 'Não é possível gravar em {folder}. Corrija as permissões ou defina {variable} com outra pasta.',
  },
  'doctor.noConfig': {
    en: '{path} does not exist yet; the defaults apply',
    zh: '{path} 尚不存在；使用默认设置',
    ja: '{path} はまだありません。既定値を使います',
    pt: '{path} ainda não existe; valem os padrões',
  },
  'doctor.openConfig': {
    en: 'Other users can read {path}. Run: chmod 600 {path}',
    zh: '其他用户可以读取 {path}。请运行：chmod 600 {path}',
    ja: '{path} は他のユーザーも読めます。次を実行してください: chmod 600 {path}',
    pt: 'Outros usuários podem ler {path}. Execute: chmod 600 {path}',
  },
  'doctor.unverified': {
    en: 'Certificates are not verified. Unset NODE_TLS_REJECT_UNAUTHORIZED, and set caFile instead.',
    zh: '证书未经验证。请取消 NODE_TLS_REJECT_UNAUTHORIZED，改为设置 caFile。',
    ja: '証明書が検証されません。NODE_TLS_REJECT_UNAUTHORIZED を解除し、代わりに caFile を設定してください。',
    pt: 'Os certificados não são verificados. Remova NODE_TLS_REJECT_UNAUTHORIZED e defina caFile.',
  },
  'doctor.model': {
    en: '{provider}, {id}, a window of {window} tokens',
    zh: '{provider}，{id}，窗口 {window} token',
    ja: '{provider}、{id}、ウィンドウ {window} トークン',
    pt: '{provider}, {id}, janela de {window} tokens',
  },
  'doctor.leanModel': {
    en: '{provider}, {id}, a window of {window} tokens, with the lean prompt and tools',
    zh: '{provider}，{id}，窗口 {window} token，使用精简的提示和工具',
    ja: '{provider}、{id}、ウィンドウ {window} トークン、軽量版のプロンプトとツールを使用',
    pt: '{provider}, {id}, janela de {window} tokens, com prompt e ferramentas enxutos',
  },
  'doctor.key': {
    en: 'set, from {source}',
    zh: '已设置，来自 {source}',
    ja: '設定済み（{source}）',
    pt: 'definida, de {source}',
  },
  'doctor.noKey': {
    en: 'none is sent',
    zh: '不发送密钥',
    ja: '送信しません',
    pt: 'nenhuma é enviada',
  },
  'doctor.reached': {
    en: '{address} is reachable',
    zh: '{address} 可以访问',
    ja: '{address} に接続できます',
    pt: '{address} está acessível',
  },
  'doctor.noList': {
    en: '{address} is reachable but lists no models. If requests fail, check that the base URL ends in its version, such as /v1.',
    zh: '{address} 可以访问，但没有模型列表。如果请求失败，请检查基础地址是否以版本号（如 /v1）结尾。',
    ja: '{address} に接続できますが、モデル一覧がありません。リクエストが失敗する場合は、ベース URL の末尾が /v1 などのバージョンか確認してください。',
    pt: '{address} está acessível, mas não lista modelos. Se os pedidos falharem, confira se a URL base termina na versão, como /v1.',
  },
  'doctor.unlisted': {
    en: '{address} is reachable but does not list {model}. If requests fail, choose a name from `weft models`.',
    zh: '{address} 可以访问，但列表中没有 {model}。如果请求失败，请从 `weft models` 中选择一个名称。',
    ja: '{address} に接続できますが、一覧に {model} がありません。リクエストが失敗する場合は、`weft models` から名前を選んでください。',
    pt: '{address} está acessível, mas não lista {model}. Se os pedidos falharem, escolha um nome em `weft models`.',
  },
  'live.called': {
    en: 'A tool call arrived over {protocol} in {seconds} s.',
    zh: '{seconds} 秒内通过 {protocol} 收到了工具调用。',
    ja: '{protocol} でツール呼び出しが {seconds} 秒で届きました。',
    pt: 'Uma chamada de ferramenta chegou por {protocol} em {seconds} s.',
  },
  'live.noCall': {
    en: 'The model made no valid tool call. Choose one that can call tools.',
    zh: '模型没有发出有效的工具调用。请选择支持工具调用的模型。',
    ja: 'モデルは有効なツール呼び出しをしませんでした。ツールを呼び出せるモデルを選んでください。',
    pt: 'O modelo não fez uma chamada de ferramenta válida. Escolha um que saiba chamar ferramentas.',
  },
  'live.followed': {
    en: "The model answered with the call's result.",
    zh: '模型用调用结果作出了回答。',
    ja: 'モデルは呼び出しの結果を使って応答しました。',
    pt: 'O modelo respondeu com o resultado da chamada.',
  },
  'live.ignored': {
    en: "The model answered, but not with the call's result.",
    zh: '模型作出了回答，但没有使用调用结果。',
    ja: 'モデルは応答しましたが、呼び出しの結果を使っていません。',
    pt: 'O modelo respondeu, mas não com o resultado da chamada.',
  },
  'live.noAnswer': {
    en: "The model gave no answer after the call's result. Try another model or protocol.",
    zh: '收到调用结果后，模型没有回答。请换一个模型或协议。',
    ja: '呼び出しの結果の後、モデルは応答しませんでした。別のモデルかプロトコルを試してください。',
    pt: 'O modelo não respondeu após o resultado da chamada. Tente outro modelo ou protocolo.',
  },
  'live.thought': {
    en: 'Reasoning arrived.',
    zh: '已收到推理内容。',
    ja: '推論が届きました。',
    pt: 'O raciocínio chegou.',
  },
  'live.noThought': {
    en: 'No reasoning arrived. The model may not think, or may not show it.',
    zh: '未收到推理内容。该模型可能不进行推理，或不显示推理。',
    ja: '推論は届きませんでした。思考しないモデルか、思考を表示しないモデルかもしれません。',
    pt: 'Nenhum raciocínio chegou. O modelo pode não pensar, ou não mostrar isso.',
  },
  'live.cached': {
    en: '{tokens} tokens were read from the cache.',
    zh: '从缓存读取了 {tokens} 个 token。',
    ja: '{tokens} トークンがキャッシュから読まれました。',
    pt: '{tokens} tokens foram lidos do cache.',
  },
  'live.notCached': {
    en: 'A repeated prompt was not read from the cache, so long sessions may cost more.',
    zh: '重复的提示词没有命中缓存，长会话的费用可能更高。',
    ja: '同じプロンプトがキャッシュから読まれなかったため、長いセッションは高くつく可能性があります。',
    pt: 'Um prompt repetido não foi lido do cache, então sessões longas podem custar mais.',
  },
  'live.cacheUntested': {
    en: 'Not tested: this model has no known price for cached tokens.',
    zh: '未测试：该模型没有已知的缓存价格。',
    ja: '未検査: このモデルのキャッシュ料金は不明です。',
    pt: 'Não testado: este modelo não tem preço conhecido para tokens em cache.',
  },
  'live.spent': {
    en: '{tokens} tokens, {cost} USD',
    zh: '{tokens} 个 token，{cost} 美元',
    ja: '{tokens} トークン、{cost} ドル',
    pt: '{tokens} tokens, US$ {cost}',
  },
} as const satisfies Catalogue;

export const phrase = phraseMaker({ ...shared, ...messages });
