import { phraseMaker } from '../../i18n/index.ts';
import { shared } from '../../i18n/phrases.ts';

export const phrase = phraseMaker(() => ({
  ...shared,
  'sandbox.unsupported': {
    en: 'weft has a sandbox only on Linux and macOS. On Windows, use WSL 2.',
    zh: 'weft 的沙箱仅支持 Linux 和 macOS。在 Windows 上请使用 WSL 2。',
    ja: 'サンドボックスは Linux と macOS でのみ使えます。Windows では WSL 2 を使ってください。',
    pt: 'O weft só tem sandbox no Linux e no macOS. No Windows, use o WSL 2.',
  },
  'sandbox.missing': {
    en: 'bwrap was not found. Install the bubblewrap package.',
    zh: '未找到 bwrap。请安装 bubblewrap 软件包。',
    ja: 'bwrap が見つかりません。bubblewrap パッケージをインストールしてください。',
    pt: 'O bwrap não foi encontrado. Instale o pacote bubblewrap.',
  },
  'sandbox.broken': {
    en: '{program} failed ({detail}). Run weft outside other sandboxes; on Linux, allow unprivileged user namespaces.',
    zh: '{program} 运行失败（{detail}）。请在其他沙箱之外运行 weft；在 Linux 上请允许非特权用户命名空间。',
    ja: '{program} が失敗しました（{detail}）。他のサンドボックスの外で weft を実行し、Linux では非特権ユーザー名前空間を許可してください。',
    pt: '{program} falhou ({detail}). Rode o weft fora de outras sandboxes; no Linux, permita namespaces de usuário sem privilégios.',
  },
  'sandbox.link': {
    en: '{name} is a symbolic link, which the sandbox cannot protect. Replace it with what it points to.',
    zh: '{name} 是符号链接，沙箱无法保护它。请用它指向的内容替换它。',
    ja: '{name} はシンボリックリンクのため、サンドボックスで保護できません。リンク先の実体に置き換えてください。',
    pt: '{name} é um link simbólico, que a sandbox não consegue proteger. Troque-o por aquilo a que ele aponta.',
  },
  'sandbox.connects': {
    en: 'A sandboxed command wants to connect to {host}.',
    zh: '沙箱中的命令想要连接 {host}。',
    ja: 'サンドボックス内のコマンドが {host} に接続しようとしています。',
    pt: 'Um comando na sandbox quer se conectar a {host}.',
  },
  'sandbox.portMoved': {
    en: "Port {port} is not free on this machine. The sandbox's server is at http://localhost:{outerPort}.",
    zh: '本机的端口 {port} 不可用。沙箱中的服务器位于 http://localhost:{outerPort}。',
    ja: 'このマシンのポート {port} は空いていません。サンドボックス内のサーバーは http://localhost:{outerPort} で開けます。',
    pt: 'A porta {port} não está livre nesta máquina. O servidor da sandbox está em http://localhost:{outerPort}.',
  },
  'sandbox.setAside': {
    en: '{name} appeared while a sandboxed command was running, and was moved to {path}. If it is yours, stop the jobs (/jobs) and move it back.',
    zh: '沙箱命令运行期间出现了 {name}，已将其移至 {path}。如果是你创建的，请先停止后台任务（/jobs），再把它移回来。',
    ja: 'サンドボックス内のコマンドの実行中に {name} が作られたため、{path} に移しました。自分で作ったものなら、ジョブを止めて（/jobs）元に戻してください。',
    pt: '{name} apareceu enquanto um comando rodava na sandbox e foi movido para {path}. Se for seu, encerre as tarefas (/jobs) e mova-o de volta.',
  },
  'sandbox.stoppedFor': {
    en: 'The sandboxed jobs were stopped, because they could have changed the new {name}.',
    zh: '沙箱中的后台任务已停止，因为它们可能改动新建的 {name}。',
    ja: '新しい {name} を書き換えられてしまうため、サンドボックス内のジョブを停止しました。',
    pt: 'As tarefas da sandbox foram encerradas, pois poderiam alterar o novo {name}.',
  },
  'sandbox.offline': {
    en: 'Sandboxed commands have no network here. That needs nsenter (package util-linux) and nested user namespaces.',
    zh: '此处沙箱命令无法联网。联网需要 nsenter（util-linux 软件包）和嵌套用户命名空间。',
    ja: 'この環境ではサンドボックス内のコマンドはネットワークを使えません。nsenter（util-linux パッケージ）と入れ子のユーザー名前空間が必要です。',
    pt: 'Aqui os comandos da sandbox não têm rede. Isso exige o nsenter (pacote util-linux) e namespaces de usuário aninhados.',
  },
  'sandbox.needsRule': {
    en: 'A connection to {host} was refused. To allow it, use {flag}',
    zh: '已拒绝连接 {host}。要允许它，请使用 {flag}',
    ja: '{host} への接続を拒否しました。許可するには {flag} を使ってください',
    pt: 'Uma conexão com {host} foi recusada. Para permiti-la, use {flag}',
  },
}));
