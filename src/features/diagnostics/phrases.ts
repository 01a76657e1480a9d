import { phraseMaker } from '../../i18n/index.ts';
import { shared } from '../../i18n/phrases.ts';

export const phrase = phraseMaker(() => ({
  ...shared,
  'diagnostics.found': {
    en: 'New errors after the edits: {count}. The model has been told.',
    zh: '编辑后出现 {count} 个新错误，已告知模型。',
    ja: '編集後に新しいエラーが {count} 件あります。モデルに伝えました。',
    pt: 'Novos erros após as edições: {count}. O modelo foi avisado.',
  },
  'diagnostics.servers': {
    en: 'Language servers',
    zh: '语言服务器',
    ja: '言語サーバー',
    pt: 'Servidores de linguagem',
  },
  'diagnostics.unconfined': {
    en: "The {name} language server can report type errors after edits. It runs this project's code, and there is no sandbox for it.",
    zh: '{name} 语言服务器可以在编辑后报告类型错误。它会运行本项目的代码，且没有可用的沙箱。',
    ja: '{name} の言語サーバーは編集後の型エラーを報告できます。このプロジェクトのコードを実行しますが、サンドボックスは使えません。',
    pt: 'O servidor de linguagem {name} pode apontar erros de tipo após as edições. Ele executa o código deste projeto, e não há sandbox para ele.',
  },
  'diagnostics.failed': {
    en: 'The {name} language server stopped, so types are not checked: {cause} Mend it and /reload, or set languageServers.{name} to false.',
    zh: '{name} 语言服务器已停止，因此不再检查类型：{cause} 请修复后执行 /reload，或将 languageServers.{name} 设为 false。',
    ja: '{name} の言語サーバーが停止したため、型は検査されません: {cause} 直してから /reload するか、languageServers.{name} を false にしてください。',
    pt: 'O servidor de linguagem {name} parou, então os tipos não são verificados: {cause} Corrija-o e use /reload, ou defina languageServers.{name} como false.',
  },
}));
