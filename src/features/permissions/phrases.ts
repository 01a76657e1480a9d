import { phraseMaker } from '../../i18n/index.ts';
import { shared } from '../../i18n/phrases.ts';

export const phrase = phraseMaker(() => ({
  ...shared,
  'permissions.summary': {
    en: 'List, add or remove permission rules',
    zh: '列出、添加或删除权限规则',
    ja: '権限ルールの一覧・追加・削除',
    pt: 'Listar, adicionar ou remover regras de permissão',
  },
  'permissions.usage': {
    en: 'Usage: /permissions {usage}',
    zh: '用法：/permissions {usage}',
    ja: '使い方: /permissions {usage}',
    pt: 'Uso: /permissions {usage}',
  },
  'permissions.heading': {
    en: 'Mode: {mode}. Folders: {folders}',
    zh: '模式：{mode}。文件夹：{folders}',
    ja: 'モード: {mode}。フォルダー: {folders}',
    pt: 'Modo: {mode}. Pastas: {folders}',
  },
  'permissions.none': {
    en: 'No rules.',
    zh: '没有规则。',
    ja: 'ルールはありません。',
    pt: 'Nenhuma regra.',
  },
  'permissions.fromSettings': {
    en: 'From settings and flags:',
    zh: '来自设置和命令行选项：',
    ja: '設定とフラグ:',
    pt: 'Das configurações e opções:',
  },
  'permissions.fromProject': {
    en: 'Kept for this project:',
    zh: '为此项目保存：',
    ja: 'このプロジェクトに保存:',
    pt: 'Guardadas para este projeto:',
  },
  'permissions.fromSession': {
    en: 'For this session:',
    zh: '仅限本次会话：',
    ja: 'このセッションのみ:',
    pt: 'Para esta sessão:',
  },
  'permissions.allowed': {
    en: 'Allowed in this project: {rule}',
    zh: '已在此项目中允许：{rule}',
    ja: 'このプロジェクトで許可しました: {rule}',
    pt: 'Permitido neste projeto: {rule}',
  },
  'permissions.denied': {
    en: 'Denied in this project: {rule}',
    zh: '已在此项目中拒绝：{rule}',
    ja: 'このプロジェクトで拒否しました: {rule}',
    pt: 'Bloqueado neste projeto: {rule}',
  },
  'permissions.removed': {
    en: 'Removed {rule}',
    zh: '已删除 {rule}',
    ja: '{rule} を削除しました',
    pt: 'Regra removida: {rule}',
  },
  'permissions.notGranted': {
    en: '{rule} is not among the rules of this project or session. A rule from settings or flags has to be removed there.',
    zh: '{rule} 不在此项目或会话的规则中。来自设置或命令行选项的规则需要在原处删除。',
    ja: '{rule} はこのプロジェクトやセッションのルールにありません。設定やフラグのルールは、そちらで削除してください。',
    pt: '{rule} não está entre as regras deste projeto ou sessão. Uma regra das configurações ou opções deve ser removida lá.',
  },
  'permissions.addFolder': {
    en: 'Work in another folder too, for this run',
    zh: '本次运行中也在另一个文件夹工作',
    ja: 'この実行中、別のフォルダーでも作業する',
    pt: 'Trabalhar também em outra pasta, nesta execução',
  },
  'permissions.whichFolder': {
    en: 'Name the folder, as in /add-dir ../library.',
    zh: '请指定文件夹，例如 /add-dir ../library。',
    ja: 'フォルダーを指定してください（例：/add-dir ../library）。',
    pt: 'Indique a pasta, como em /add-dir ../library.',
  },
  'permissions.notFolder': {
    en: '{path} is not a folder.',
    zh: '{path} 不是文件夹。',
    ja: '{path} はフォルダーではありません。',
    pt: '{path} não é uma pasta.',
  },
  'permissions.folderAdded': {
    en: '{path} counts as part of the project for this run. The setting permissions.addDirs keeps it.',
    zh: '本次运行中 {path} 视为项目的一部分。可用 permissions.addDirs 设置长期保留。',
    ja: 'この実行中は {path} をプロジェクトの一部として扱います。設定 permissions.addDirs で常用できます。',
    pt: '{path} conta como parte do projeto nesta execução. A configuração permissions.addDirs a mantém.',
  },
  'slash.mode': {
    en: 'Set what needs approval',
    zh: '设置哪些操作需要批准',
    ja: '承認が必要な操作を設定',
    pt: 'Definir o que exige aprovação',
  },
  'slash.modeSet': {
    en: 'Mode: {mode} ({detail})',
    zh: '模式：{mode}（{detail}）',
    ja: 'モード: {mode}（{detail}）',
    pt: 'Modo: {mode} ({detail})',
  },
  'slash.mode.plan': {
    en: 'changes nothing',
    zh: '不做任何更改',
    ja: '何も変更しません',
    pt: 'não altera nada',
  },
  'slash.mode.ask': {
    en: 'asks before edits and commands',
    zh: '编辑和运行命令前询问',
    ja: '編集とコマンドの前に確認します',
    pt: 'pergunta antes de edições e comandos',
  },
  'slash.mode.edit': {
    en: 'edits freely, asks before commands',
    zh: '直接编辑，运行命令前询问',
    ja: '編集は自由に行い、コマンドの前に確認します',
    pt: 'edita livremente, pergunta antes de comandos',
  },
  'slash.mode.auto': {
    en: 'edits freely, runs commands in the sandbox',
    zh: '直接编辑，在沙箱中运行命令',
    ja: '編集は自由に行い、コマンドはサンドボックスで実行します',
    pt: 'edita livremente, executa comandos na sandbox',
  },
  'slash.mode.full': {
    en: 'never asks, and has no sandbox',
    zh: '从不询问，也没有沙箱',
    ja: '確認もサンドボックスもありません',
    pt: 'nunca pergunta e não usa sandbox',
  },
}));
