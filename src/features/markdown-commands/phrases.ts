import { type Catalogue, phraseMaker } from '../../i18n/index.ts';
import { shared } from '../../i18n/phrases.ts';

export const messages = {
  'command.noText': {
    en: 'It has no text. Write the prompt in it.',
    zh: '文件没有正文。请在其中写入提示词。',
    ja: '本文がありません。プロンプトを書いてください。',
    pt: 'Não tem texto. Escreva o prompt nele.',
  },
} as const satisfies Catalogue;

export const phrase = phraseMaker({ ...shared, ...messages });
