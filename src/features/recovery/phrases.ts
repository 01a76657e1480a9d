import { phraseMaker } from '../../i18n/index.ts';

export const phrase = phraseMaker(() => ({
  'recovery.done': {
    en: '{provider} refused the request ({detail}), and accepted it without {what}. The session log keeps everything.',
    zh: '{provider} 拒绝了请求（{detail}），去掉{what}后已接受。会话日志保留了全部内容。',
    ja: '{provider} はリクエストを拒否しましたが（{detail}）、{what}を除くと受け付けました。セッションログにはすべて残っています。',
    pt: '{provider} recusou o pedido ({detail}) e o aceitou sem {what}. O registro da sessão guarda tudo.',
  },
  'recovery.olderImages': {
    en: 'the earlier images',
    zh: '较早的图片',
    ja: '以前の画像',
    pt: 'as imagens anteriores',
  },
  'recovery.newImages': {
    en: 'the latest images',
    zh: '最新的图片',
    ja: '最新の画像',
    pt: 'as últimas imagens',
  },
  'recovery.images': {
    en: 'the images',
    zh: '图片',
    ja: '画像',
    pt: 'as imagens',
  },
  'recovery.tools': {
    en: 'the definitions of {names}',
    zh: ' {names} 的定义',
    ja: '{names} の定義',
    pt: 'as definições de {names}',
  },
  'recovery.both': {
    en: '{first} and {second}',
    zh: '{first}和{second}',
    ja: '{first}と{second}',
    pt: '{first} e {second}',
  },
  'recovery.reasoning': {
    en: "the model's earlier reasoning",
    zh: '模型先前的推理内容',
    ja: 'モデルの以前の推論',
    pt: 'o raciocínio anterior do modelo',
  },
  'recovery.compacted': {
    en: 'what compaction removed',
    zh: '被压缩的内容',
    ja: '圧縮で省いた内容',
    pt: 'o que a compactação removeu',
  },
  'recovery.step': {
    en: "the model's last step",
    zh: '模型的上一步',
    ja: 'モデルの直前のステップ',
    pt: 'o último passo do modelo',
  },
  'recovery.prompts': {
    en: 'your earlier, unanswered messages',
    zh: '你之前未获回复的消息',
    ja: '応答のなかった以前のメッセージ',
    pt: 'as suas mensagens anteriores sem resposta',
  },
  'recovery.conversation': {
    en: 'the earlier conversation',
    zh: '之前的对话',
    ja: 'それまでの会話',
    pt: 'a conversa anterior',
  },
  'recovery.results': {
    en: 'the latest results',
    zh: '最新的结果',
    ja: '最新の結果',
    pt: 'os últimos resultados',
  },
  'recovery.failed': {
    en: '{provider} rejected the request: {detail}\nIt accepted the ones before. Send another message, and weft leaves out what it still refuses; or use /model or /rewind.',
    zh: '{provider} 拒绝了请求：{detail}\n之前的请求均被接受。请再发一条消息，weft 会去掉仍被拒绝的内容；或使用 /model 或 /rewind。',
    ja: '{provider} がリクエストを拒否しました: {detail}\nそれまでのリクエストは受け付けられています。もう一度メッセージを送ると、拒否される部分を weft が除きます。/model や /rewind も使えます。',
    pt: '{provider} rejeitou o pedido: {detail}\nOs anteriores foram aceitos. Envie outra mensagem, e o weft omite o que ainda for recusado; ou use /model ou /rewind.',
  },
}));
