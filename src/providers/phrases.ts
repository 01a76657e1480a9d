import { phraseMaker } from '../i18n/index.ts';
import { shared } from '../i18n/phrases.ts';

export const phrase = phraseMaker(() => ({
  ...shared,
  'provider.auth': {
    en: '{provider} refused the key: {detail}\nSet a valid one with `weft login {provider}`.',
    zh: '{provider} 拒绝了密钥：{detail}\n请用 `weft login {provider}` 设置有效的密钥。',
    ja: '{provider} がキーを拒否しました: {detail}\n`weft login {provider}` で有効なキーを設定してください。',
    pt: '{provider} recusou a chave: {detail}\nDefina uma válida com `weft login {provider}`.',
  },
  'provider.keyWithheld': {
    en: "{host} wants a key: {detail}\nA provider's usual key never follows a custom base URL. Give this host's key with --api-key or WEFT_API_KEY.",
    zh: '{host} 需要密钥：{detail}\n服务商的常规密钥不会发送到自定义地址。请用 --api-key 或 WEFT_API_KEY 提供该主机的密钥。',
    ja: '{host} にはキーが必要です: {detail}\nプロバイダーの通常のキーは独自のベース URL には送られません。--api-key か WEFT_API_KEY でこのホスト用のキーを指定してください。',
    pt: '{host} exige uma chave: {detail}\nA chave habitual de um provedor nunca segue uma URL base própria. Informe a chave deste host com --api-key ou WEFT_API_KEY.',
  },
  'provider.quota': {
    en: "{provider} has no quota left: {detail}\nCheck the account's billing, or use another provider.",
    zh: '{provider} 的额度已用完：{detail}\n请检查账户账单，或改用其他服务商。',
    ja: '{provider} の利用枠がありません: {detail}\nアカウントの請求設定を確認するか、別のプロバイダーを使ってください。',
    pt: '{provider} está sem cota: {detail}\nVerifique a cobrança da conta ou use outro provedor.',
  },
  'provider.overflow': {
    en: 'The conversation does not fit the model: {detail}\nUse /compact or /clear, or set the real window with --context.',
    zh: '对话超出了模型的容量：{detail}\n请使用 /compact 或 /clear，或用 --context 设置实际窗口大小。',
    ja: '会話がモデルに収まりません: {detail}\n/compact か /clear を使うか、--context で実際のウィンドウを指定してください。',
    pt: 'A conversa não cabe no modelo: {detail}\nUse /compact ou /clear, ou defina a janela real com --context.',
  },
  'provider.request': {
    en: '{provider} rejected the request: {detail}\nCheck the model name, the base URL and the protocol.',
    zh: '{provider} 拒绝了请求：{detail}\n请检查模型名称、基础地址和协议。',
    ja: '{provider} がリクエストを拒否しました: {detail}\nモデル名、ベース URL、プロトコルを確認してください。',
    pt: '{provider} rejeitou o pedido: {detail}\nVerifique o nome do modelo, a URL base e o protocolo.',
  },
  'provider.busy': {
    en: '{provider} is busy or failing: {detail}\nTry again later, or use another provider.',
    zh: '{provider} 繁忙或出现故障：{detail}\n请稍后重试，或改用其他服务商。',
    ja: '{provider} は混雑中か障害中です: {detail}\nしばらくして再試行するか、別のプロバイダーを使ってください。',
    pt: '{provider} está ocupado ou com falhas: {detail}\nTente mais tarde ou use outro provedor.',
  },
  'provider.dropped': {
    en: 'The reply from {provider} broke off: {detail}\nCheck the connection and try again.',
    zh: '来自 {provider} 的回复中断：{detail}\n请检查网络连接后重试。',
    ja: '{provider} からの応答が途切れました: {detail}\n接続を確認して再試行してください。',
    pt: 'A resposta de {provider} foi interrompida: {detail}\nVerifique a conexão e tente de novo.',
  },
  'provider.silent': {
    en: '{provider} sent nothing for {seconds} s. Try again, or raise the idleTimeout setting.',
    zh: '{provider} 在 {seconds} 秒内没有任何响应。请重试，或调高 idleTimeout 设置。',
    ja: '{provider} から {seconds} 秒間応答がありません。再試行するか、idleTimeout 設定を増やしてください。',
    pt: '{provider} não enviou nada por {seconds} s. Tente de novo ou aumente a configuração idleTimeout.',
  },
  'provider.unknown': {
    en: 'Unknown provider "{provider}". Use one of {known}, or give --base-url.',
    zh: '未知的服务商“{provider}”。请使用 {known} 之一，或提供 --base-url。',
    ja: '不明なプロバイダー「{provider}」です。{known} のいずれかを使うか、--base-url を指定してください。',
    pt: 'Provedor desconhecido "{provider}". Use um de {known} ou informe --base-url.',
  },
  'provider.badKey': {
    en: 'The key for {provider} holds a space or another character that no key has. Copy it again.',
    zh: '{provider} 的密钥含有空格或其他不应出现的字符。请重新复制。',
    ja: '{provider} のキーに空白などキーには使われない文字が含まれています。コピーし直してください。',
    pt: 'A chave de {provider} contém um espaço ou outro caractere que nenhuma chave tem. Copie-a de novo.',
  },
  'provider.badUrl': {
    en: '"{url}" is not a base URL. Write it like https://example.com/v1.',
    zh: '“{url}”不是有效的基础地址。格式应如 https://example.com/v1。',
    ja: '「{url}」はベース URL ではありません。https://example.com/v1 の形式で指定してください。',
    pt: '"{url}" não é uma URL base. Escreva-a como https://example.com/v1.',
  },
  'provider.forbidden': {
    en: '{provider} does not allow this request: {detail}\nCheck that the account and its plan include this model, or choose another with --model.',
    zh: '{provider} 不允许此请求：{detail}\n请确认账户及其套餐包含该模型，或用 --model 选择其他模型。',
    ja: '{provider} はこのリクエストを許可していません: {detail}\nアカウントとプランでこのモデルが使えるか確認するか、--model で別のモデルを選んでください。',
    pt: '{provider} não permite este pedido: {detail}\nVerifique se a conta e o plano incluem este modelo, ou escolha outro com --model.',
  },
  'provider.unfinished': {
    en: '{provider} did not finish its reply: {detail}\nAsk again, or try another model.',
    zh: '{provider} 未能完成回复：{detail}\n请再问一次，或换一个模型。',
    ja: '{provider} が応答を完了しませんでした: {detail}\nもう一度尋ねるか、別のモデルを試してください。',
    pt: '{provider} não concluiu a resposta: {detail}\nPergunte de novo ou tente outro modelo.',
  },
  'provider.noAddress': {
    en: '{provider} needs the address of your account. Set {variable}, or run `weft login {provider}`.',
    zh: '{provider} 需要你的账户地址。请设置 {variable}，或运行 `weft login {provider}`。',
    ja: '{provider} にはアカウントのアドレスが必要です。{variable} を設定するか、`weft login {provider}` を実行してください。',
    pt: '{provider} precisa do endereço da sua conta. Defina {variable} ou execute `weft login {provider}`.',
  },
}));
