import { phraseMaker } from '../../i18n/index.ts';
import { shared } from '../../i18n/phrases.ts';

export const phrase = phraseMaker(() => ({
  ...shared,
  'help.config': {
    en: 'Show or change settings',
    zh: '查看或修改设置',
    ja: '設定の表示と変更',
    pt: 'Mostra ou altera as configurações',
  },
  'config.usage': {
    en: 'Usage: weft config get KEY | set KEY VALUE | unset KEY | list | path. Quote a value that has spaces.',
    zh: '用法：weft config get 键 | set 键 值 | unset 键 | list | path。含空格的值请加引号。',
    ja: '使い方: weft config get キー | set キー 値 | unset キー | list | path。空白を含む値は引用符で囲んでください。',
    pt: 'Uso: weft config get CHAVE | set CHAVE VALOR | unset CHAVE | list | path. Ponha entre aspas um valor com espaços.',
  },
  'config.notSet': {
    en: '{key} is not set.',
    zh: '{key} 未设置。',
    ja: '{key} は設定されていません。',
    pt: '{key} não está definido.',
  },
  'config.removed': {
    en: 'Removed {key}.',
    zh: '已删除 {key}。',
    ja: '{key} を削除しました。',
    pt: '{key} foi removido.',
  },
}));
