import { phraseMaker } from '../../i18n/index.ts';
import { shared } from '../../i18n/phrases.ts';

export const phrase = phraseMaker(() => ({
  ...shared,
  'status.command': {
    en: 'Show what is loaded, and from where',
    zh: '显示已加载的内容及其来源',
    ja: '読み込んだものとその場所を表示する',
    pt: 'Mostrar o que foi carregado, e de onde',
  },
  'status.folder': {
    en: 'Folder: {path}',
    zh: '文件夹：{path}',
    ja: 'フォルダー: {path}',
    pt: 'Pasta: {path}',
  },
  'status.session': {
    en: 'Session: {id}',
    zh: '会话：{id}',
    ja: 'セッション: {id}',
    pt: 'Sessão: {id}',
  },
  'status.model': {
    en: 'Model: {model}',
    zh: '模型：{model}',
    ja: 'モデル: {model}',
    pt: 'Modelo: {model}',
  },
  'status.mode': {
    en: 'Mode: {mode}',
    zh: '模式：{mode}',
    ja: 'モード: {mode}',
    pt: 'Modo: {mode}',
  },
  'status.settings': {
    en: 'Settings',
    zh: '设置',
    ja: '設定',
    pt: 'Configurações',
  },
  'status.unused': {
    en: 'Found and not used',
    zh: '已发现但未使用',
    ja: '見つかったが使っていないもの',
    pt: 'Encontrado e não usado',
  },
  'status.untrusted': {
    en: '{parts}: not trusted. weft trust allows it.',
    zh: '{parts}：未受信任。运行 weft trust 可启用。',
    ja: '{parts}: 信頼されていません。weft trust で有効になります。',
    pt: '{parts}: sem confiança. weft trust libera o uso.',
  },
}));
