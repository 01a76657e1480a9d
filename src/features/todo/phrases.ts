import { phraseMaker } from '../../i18n/index.ts';
import { shared } from '../../i18n/phrases.ts';

export const phrase = phraseMaker(() => ({
  ...shared,
  'todo.saved': { en: 'updated', zh: '已更新', ja: '更新しました', pt: 'atualizada' },
}));
