import { type Catalogue, phraseMaker } from '../../i18n/index.ts';
import { shared } from '../../i18n/phrases.ts';

export const messages = {
  'app.notAttached': {
    en: '{path} was not attached: {detail}',
    zh: '未能附加 {path}：{detail}',
    ja: '{path} は添付されませんでした: {detail}',
    pt: '{path} não foi anexado: {detail}',
  },
} as const satisfies Catalogue;

export const phrase = phraseMaker({ ...shared, ...messages });
