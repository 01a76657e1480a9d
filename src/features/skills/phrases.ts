import { phraseMaker } from '../../i18n/index.ts';
import { shared } from '../../i18n/phrases.ts';

export const phrase = phraseMaker(() => ({
  ...shared,
  'skill.noDescription': {
    en: 'Its header needs a description, which tells the model when to use it.',
    zh: '文件头需要 description，用来告诉模型何时使用它。',
    ja: 'ヘッダーに description が必要です。モデルはこれで使いどころを判断します。',
    pt: 'O cabeçalho precisa de description, que diz ao modelo quando usá-la.',
  },
  'skill.status': {
    en: 'Skills',
    zh: '技能',
    ja: 'スキル',
    pt: 'Skills',
  },
}));
