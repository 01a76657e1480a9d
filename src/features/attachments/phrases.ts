import { phraseMaker } from '../../i18n/index.ts';
import { shared } from '../../i18n/phrases.ts';

export const phrase = phraseMaker(() => ({
  ...shared,
  'app.notAttached': {
    en: '{path} was not attached: {detail}',
    zh: '未能附加 {path}：{detail}',
    ja: '{path} は添付されませんでした: {detail}',
    pt: '{path} não foi anexado: {detail}',
  },
  'app.mentionInPaste': {
    en: 'Not attached, because the mention lies inside long text: {paths}. Put it at the start or the end.',
    zh: '提及位于长文本中间，因此未附加：{paths}。请把它放在开头或结尾。',
    ja: '長いテキストの途中にあるため添付されませんでした: {paths}。先頭か末尾に書いてください。',
    pt: 'Não anexado, pois a menção está no meio de um texto longo: {paths}. Coloque-a no início ou no fim.',
  },
}));
