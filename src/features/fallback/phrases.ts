import { phraseMaker } from '../../i18n/index.ts';

export const phrase = phraseMaker(() => ({
  'fallback.heading': {
    en: 'Fallback',
    zh: '备用模型',
    ja: 'フォールバック',
    pt: 'Modelos de reserva',
  },
  'fallback.switched': {
    en: '{from} failed ({detail}). {to} takes over for this turn.',
    zh: '{from} 失败（{detail}）。本轮改由 {to} 接手。',
    ja: '{from} が失敗しました（{detail}）。このターンは {to} が引き継ぎます。',
    pt: '{from} falhou ({detail}). {to} assume neste turno.',
  },
  'fallback.waiting': {
    en: '{from} failed too ({detail}). Waiting for {to}.',
    zh: '{from} 也失败了（{detail}）。正在等待 {to}。',
    ja: '{from} も失敗しました（{detail}）。{to} の復旧を待ちます。',
    pt: '{from} também falhou ({detail}). Aguardando {to}.',
  },
  'fallback.unusable': {
    en: 'The fallback {entry} cannot be used: {cause}',
    zh: '备用模型 {entry} 无法使用：{cause}',
    ja: 'フォールバック {entry} は使用できません: {cause}',
    pt: 'O modelo de reserva {entry} não pode ser usado: {cause}',
  },
}));
