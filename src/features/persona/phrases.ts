import { phraseMaker } from '../../i18n/index.ts';
import { shared } from '../../i18n/phrases.ts';

export const phrase = phraseMaker(() => ({
  ...shared,
  'persona.unknown': {
    en: 'There is no persona "{name}". Use one of: {known}.',
    zh: '没有名为“{name}”的角色。可用：{known}。',
    ja: 'ペルソナ「{name}」はありません。使えるもの: {known}。',
    pt: 'Não existe a persona "{name}". Use uma destas: {known}.',
  },
  'persona.switched': {
    en: 'Persona: {name}. To keep it: weft config set persona {name}',
    zh: '角色：{name}。如需保留：weft config set persona {name}',
    ja: 'ペルソナ: {name}。今後も使うには: weft config set persona {name}',
    pt: 'Persona: {name}. Para mantê-la: weft config set persona {name}',
  },
  'slash.persona': {
    en: 'Switch the tone of replies',
    zh: '切换回复的语气',
    ja: '返答の口調を切り替える',
    pt: 'Trocar o tom das respostas',
  },
  'persona.heading': {
    en: 'Persona',
    zh: '角色',
    ja: 'ペルソナ',
    pt: 'Persona',
  },
}));
