import { type Catalogue, phraseMaker } from '../../i18n/index.ts';
import { shared } from '../../i18n/phrases.ts';

export const messages = {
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
} as const satisfies Catalogue;

export const phrase = phraseMaker({ ...shared, ...messages });
