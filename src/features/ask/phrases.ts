import { phraseMaker } from '../../i18n/index.ts';
import { shared } from '../../i18n/phrases.ts';

export const phrase = phraseMaker(() => ({
  ...shared,
  'ask.other': {
    en: 'Something else…',
    zh: '其他回答…',
    ja: 'その他の回答…',
    pt: 'Outra resposta…',
  },
}));
