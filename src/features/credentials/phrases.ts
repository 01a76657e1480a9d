import { phraseMaker } from '../../i18n/index.ts';

export const phrase = phraseMaker(() => ({
  'keyCommand.failed': {
    en: 'The key could not be fetched with {program}: {detail}\nRun the command yourself to see why.',
    zh: '无法通过 {program} 获取密钥：{detail}\n请手动运行该命令查看原因。',
    ja: '{program} でキーを取得できませんでした: {detail}\nコマンドを直接実行して原因を確認してください。',
    pt: 'Não foi possível obter a chave com {program}: {detail}\nExecute o comando você mesmo para ver o motivo.',
  },
  'keyCommand.silent': {
    en: 'it printed no key',
    zh: '它没有输出密钥',
    ja: 'キーが出力されませんでした',
    pt: 'ele não imprimiu nenhuma chave',
  },
  'signIn.open': {
    en: 'Sign in through your browser. If none opens, open this address on any device:\n{address}',
    zh: '请在浏览器中登录。如果浏览器没有打开，请在任意设备上打开此地址：\n{address}',
    ja: 'ブラウザーでサインインしてください。開かない場合は、任意の端末で次のアドレスを開いてください:\n{address}',
    pt: 'Entre pelo navegador. Se nenhum abrir, abra este endereço em qualquer aparelho:\n{address}',
  },
  'signIn.paste': {
    en: 'Waiting for the browser. If it ends on a page that does not load, paste that address here',
    zh: '正在等待浏览器。如果最后的页面无法加载，请把该地址粘贴到这里',
    ja: 'ブラウザーを待っています。最後のページが開けない場合は、そのアドレスをここに貼り付けてください',
    pt: 'Aguardando o navegador. Se ele terminar em uma página que não carrega, cole o endereço aqui',
  },
  'signIn.pasteOrKey': {
    en: 'Waiting for the browser. Or paste a key, or the address of the page that does not load',
    zh: '正在等待浏览器。也可以粘贴密钥，或无法加载的页面的地址',
    ja: 'ブラウザーを待っています。キー、または開けなかったページのアドレスを貼り付けることもできます',
    pt: 'Aguardando o navegador. Ou cole uma chave, ou o endereço da página que não carrega',
  },
  'signIn.wrongAddress': {
    en: 'That is not the address of this sign-in. It starts with http://127.0.0.1.',
    zh: '这不是本次登录的地址。该地址以 http://127.0.0.1 开头。',
    ja: 'このサインインのアドレスではありません。http://127.0.0.1 で始まるアドレスです。',
    pt: 'Esse não é o endereço desta entrada. Ele começa com http://127.0.0.1.',
  },
  'signIn.page': {
    en: 'You can close this page and return to weft.',
    zh: '可以关闭此页面并返回 weft。',
    ja: 'このページを閉じて weft に戻ってください。',
    pt: 'Você pode fechar esta página e voltar ao weft.',
  },
  'signIn.failed': {
    en: 'The sign-in failed: {detail}. Try again.',
    zh: '登录失败：{detail}。请重试。',
    ja: 'サインインに失敗しました: {detail}。もう一度お試しください。',
    pt: 'A entrada falhou: {detail}. Tente de novo.',
  },
  'signIn.usesPlan': {
    en: "Signed in. weft's requests count against your ChatGPT plan: https://chatgpt.com/settings/usage",
    zh: '已登录。weft 的请求将计入你的 ChatGPT 套餐：https://chatgpt.com/settings/usage',
    ja: 'サインインしました。weft のリクエストは ChatGPT プランの利用量に含まれます: https://chatgpt.com/settings/usage',
    pt: 'Você entrou. Os pedidos do weft contam no seu plano do ChatGPT: https://chatgpt.com/settings/usage',
  },
  'signIn.needed': {
    en: 'You are not signed in to ChatGPT, or the sign-in has ended. Run `weft login chatgpt`.',
    zh: '尚未登录 ChatGPT，或登录已失效。请运行 `weft login chatgpt`。',
    ja: 'ChatGPT にサインインしていないか、サインインの期限が切れました。`weft login chatgpt` を実行してください。',
    pt: 'Você não entrou no ChatGPT, ou a sessão terminou. Execute `weft login chatgpt`.',
  },
  'signIn.noPlan': {
    en: 'This ChatGPT account did not grant the use of its plan. Sign in again and allow it; it takes Plus or Pro.',
    zh: '该 ChatGPT 账户未授权使用其套餐。请重新登录并授权；需要 Plus 或 Pro 套餐。',
    ja: 'この ChatGPT アカウントはプランの使用を許可していません。もう一度サインインして許可してください。Plus か Pro が必要です。',
    pt: 'Esta conta do ChatGPT não autorizou o uso do plano. Entre de novo e autorize; é preciso ter Plus ou Pro.',
  },
}));
