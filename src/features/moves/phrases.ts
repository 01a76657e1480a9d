import { phraseMaker } from '../../i18n/index.ts';

export const phrase = phraseMaker(() => ({
  'moves.followed': {
    en: 'The project has moved to {path}. Work goes on there.',
    zh: '项目已移动到 {path}，工作将在那里继续。',
    ja: 'プロジェクトが {path} に移動しました。そこで作業を続けます。',
    pt: 'O projeto foi movido para {path}. O trabalho continua lá.',
  },
}));
