import { phraseMaker } from '../i18n/index.ts';
import { shared } from '../i18n/phrases.ts';

export const phrase = phraseMaker(() => ({
  ...shared,
  'extension.timeout': {
    en: 'No answer within {seconds} s.',
    zh: '{seconds} 秒内没有响应。',
    ja: '{seconds} 秒以内に応答がありませんでした。',
    pt: 'Sem resposta em {seconds} s.',
  },
  'extension.exited': {
    en: 'It exited with code {code}. {output}',
    zh: '已退出，退出码为 {code}。{output}',
    ja: '終了コード {code} で終了しました。{output}',
    pt: 'Terminou com o código {code}. {output}',
  },
  'network.failed': {
    en: 'Cannot reach {host}: {detail}. Check the address and the connection.',
    zh: '无法连接 {host}：{detail}。请检查地址和网络连接。',
    ja: '{host} に接続できません: {detail}。アドレスと接続を確認してください。',
    pt: 'Não foi possível alcançar {host}: {detail}. Verifique o endereço e a conexão.',
  },
  'network.refused': {
    en: 'Connection refused by {host} ({detail}). Start the server, or check the address and port in the base URL.',
    zh: '{host} 拒绝了连接（{detail}）。请启动服务器，或检查基础地址中的主机和端口。',
    ja: '{host} に接続を拒否されました（{detail}）。サーバーを起動するか、ベース URL のアドレスとポートを確認してください。',
    pt: 'Conexão recusada por {host} ({detail}). Inicie o servidor ou verifique o endereço e a porta da URL base.',
  },
  'network.unknownHost': {
    en: 'DNS cannot resolve {host} ({detail}). Check the spelling and the connection; on a company network, set HTTPS_PROXY.',
    zh: 'DNS 无法解析 {host}（{detail}）。请检查拼写和网络连接；在公司网络中请设置 HTTPS_PROXY。',
    ja: 'DNS で {host} を解決できません（{detail}）。綴りと接続を確認してください。社内ネットワークでは HTTPS_PROXY を設定してください。',
    pt: 'O DNS não resolve {host} ({detail}). Verifique a grafia e a conexão; em uma rede corporativa, defina HTTPS_PROXY.',
  },
  'network.certificate': {
    en: 'The certificate of {host} is not from a trusted authority ({detail}). If your network has its own, run `weft config set caFile /path/to/ca.pem` or set NODE_EXTRA_CA_CERTS.',
    zh: '{host} 的证书不是由受信任的机构签发的（{detail}）。如果你的网络有自己的证书机构，请运行 `weft config set caFile /path/to/ca.pem` 或设置 NODE_EXTRA_CA_CERTS。',
    ja: '{host} の証明書は信頼された認証局のものではありません（{detail}）。独自の認証局がある場合は `weft config set caFile /path/to/ca.pem` を実行するか、NODE_EXTRA_CA_CERTS を設定してください。',
    pt: 'O certificado de {host} não vem de uma autoridade confiável ({detail}). Se a sua rede tem uma própria, execute `weft config set caFile /path/to/ca.pem` ou defina NODE_EXTRA_CA_CERTS.',
  },
  'network.certificateDate': {
    en: "The certificate of {host} is not valid today ({detail}). Check this machine's clock, or have the certificate renewed.",
    zh: '{host} 的证书不在有效期内（{detail}）。请检查本机时间，或更新证书。',
    ja: '{host} の証明書は有効期間外です（{detail}）。このマシンの時計を確認するか、証明書を更新してもらってください。',
    pt: 'O certificado de {host} está fora da validade ({detail}). Confira o relógio desta máquina ou peça a renovação do certificado.',
  },
  'network.certificateName': {
    en: 'The certificate of {host} is for another name ({detail}). Use that name in the address.',
    zh: '{host} 的证书属于另一个名称（{detail}）。请在地址中使用该名称。',
    ja: '{host} の証明書は別の名前のものです（{detail}）。アドレスにはその名前を使ってください。',
    pt: 'O certificado de {host} é de outro nome ({detail}). Use esse nome no endereço.',
  },
  'network.handshake': {
    en: 'No secure connection to {host} could be made ({detail}). If the server speaks plain HTTP, write http:// in its address.',
    zh: '无法与 {host} 建立安全连接（{detail}）。如果服务器只支持普通 HTTP，请在地址中使用 http://。',
    ja: '{host} と安全な接続を確立できません（{detail}）。サーバーが通常の HTTP の場合は、アドレスを http:// にしてください。',
    pt: 'Não foi possível abrir uma conexão segura com {host} ({detail}). Se o servidor usa HTTP simples, escreva http:// no endereço.',
  },
  'network.badCaFile': {
    en: 'No certificate can be read from {path} ({detail}). Point caFile at a PEM or DER file.',
    zh: '无法从 {path} 读取证书（{detail}）。请将 caFile 指向 PEM 或 DER 文件。',
    ja: '{path} から証明書を読み込めません（{detail}）。caFile には PEM か DER のファイルを指定してください。',
    pt: 'Não foi possível ler um certificado de {path} ({detail}). Aponte caFile para um arquivo PEM ou DER.',
  },
  'network.badProxy': {
    en: '{variable} does not name an HTTP proxy. Write it like http://proxy.example:8080; SOCKS is not supported.',
    zh: '{variable} 不是 HTTP 代理地址。格式应如 http://proxy.example:8080；不支持 SOCKS。',
    ja: '{variable} が HTTP プロキシを指していません。http://proxy.example:8080 の形式で指定してください。SOCKS には対応していません。',
    pt: '{variable} não indica um proxy HTTP. Escreva como http://proxy.example:8080; não há suporte a SOCKS.',
  },
  'network.proxyDown': {
    en: 'Cannot reach the proxy {proxy} ({detail}). Check {variable}, or list the host in NO_PROXY.',
    zh: '无法连接代理 {proxy}（{detail}）。请检查 {variable}，或将目标主机加入 NO_PROXY。',
    ja: 'プロキシ {proxy} に接続できません（{detail}）。{variable} を確認するか、接続先を NO_PROXY に追加してください。',
    pt: 'Não foi possível alcançar o proxy {proxy} ({detail}). Verifique {variable} ou inclua o host em NO_PROXY.',
  },
  'network.proxyLogin': {
    en: 'The proxy {proxy} wants a valid login (407). Write {variable} like http://user:password@{proxy}.',
    zh: '代理 {proxy} 需要有效的登录信息（407）。请将 {variable} 写成 http://user:password@{proxy}。',
    ja: 'プロキシ {proxy} には有効な認証情報が必要です（407）。{variable} を http://user:password@{proxy} の形式にしてください。',
    pt: 'O proxy {proxy} exige um login válido (407). Escreva {variable} como http://user:password@{proxy}.',
  },
  'network.proxyRefused': {
    en: 'The proxy {proxy} would not connect to {host} ({status}). Ask its administrator, or list the host in NO_PROXY.',
    zh: '代理 {proxy} 未能连接到 {host}（{status}）。请联系其管理员，或将该主机加入 NO_PROXY。',
    ja: 'プロキシ {proxy} が {host} に接続しませんでした（{status}）。管理者に問い合わせるか、そのホストを NO_PROXY に追加してください。',
    pt: 'O proxy {proxy} não conectou a {host} ({status}). Fale com o administrador ou inclua o host em NO_PROXY.',
  },
  'image.damaged': {
    en: 'The image is damaged or cut short. Save it again.',
    zh: '图片已损坏或不完整。请重新保存。',
    ja: '画像が破損しているか、途中で切れています。保存し直してください。',
    pt: 'A imagem está danificada ou incompleta. Salve-a de novo.',
  },
  'image.tooLarge': {
    en: 'The image is too large ({size}). Crop or scale it to at most {megapixels} megapixels and {bytes}.',
    zh: '图片太大（{size}）。请裁剪或缩小到 {megapixels} 百万像素和 {bytes} 以内。',
    ja: '画像が大きすぎます（{size}）。{megapixels} メガピクセル、{bytes} 以下に切り抜くか縮小してください。',
    pt: 'A imagem é grande demais ({size}). Recorte-a ou reduza-a a no máximo {megapixels} megapixels e {bytes}.',
  },
  'git.missing': {
    en: 'This needs git, which is not on PATH. Install it.',
    zh: '此操作需要 git，但 PATH 中没有。请安装 git。',
    ja: 'この操作には git が必要ですが、PATH にありません。インストールしてください。',
    pt: 'Isto exige o git, que não está no PATH. Instale-o.',
  },
  'git.failed': {
    en: 'git failed: {detail}',
    zh: 'git 失败：{detail}',
    ja: 'git が失敗しました: {detail}',
    pt: 'O git falhou: {detail}',
  },
}));
