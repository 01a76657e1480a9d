import { phraseMaker } from '../../i18n/index.ts';
import { shared } from '../../i18n/phrases.ts';

export const phrase = phraseMaker(() => ({
  ...shared,
  'cost.saved': {
    en: 'Clearing old results saved {tokens} input tokens',
    zh: '清除旧结果节省了 {tokens} 个输入 token',
    ja: '古い結果の消去で入力 {tokens} トークンを節約しました',
    pt: 'Limpar resultados antigos poupou {tokens} tokens de entrada',
  },
  'cost.savedMoney': {
    en: 'Clearing old results saved {tokens} input tokens, about {cost} after the lost cache',
    zh: '清除旧结果节省了 {tokens} 个输入 token，扣除缓存损失后约 {cost}',
    ja: '古い結果の消去で入力 {tokens} トークンを節約しました（キャッシュの損失を除いて約 {cost}）',
    pt: 'Limpar resultados antigos poupou {tokens} tokens de entrada, cerca de {cost} descontado o cache perdido',
  },
  'cost.command': {
    en: 'Show tokens and money per turn and session',
    zh: '显示每轮和整个会话的 token 与费用',
    ja: 'ターンごととセッション全体のトークンと料金を表示する',
    pt: 'Mostrar tokens e custo por turno e por sessão',
  },
  'cost.nothing': {
    en: 'This session has made no request yet.',
    zh: '此会话还没有发出请求。',
    ja: 'このセッションはまだリクエストを送っていません。',
    pt: 'Esta sessão ainda não fez nenhuma requisição.',
  },
  'cost.line': {
    en: '{label}: {input} in ({cached} cached, {share}) · {output} out · {cost}',
    zh: '{label}：输入 {input}（缓存命中 {cached}，{share}）· 输出 {output} · {cost}',
    ja: '{label}: 入力 {input}（キャッシュ {cached}、{share}）· 出力 {output} · {cost}',
    pt: '{label}: {input} de entrada ({cached} em cache, {share}) · {output} de saída · {cost}',
  },
  'cost.turn': {
    en: 'Turn {number}',
    zh: '第 {number} 轮',
    ja: 'ターン {number}',
    pt: 'Turno {number}',
  },
  'cost.session': {
    en: 'Session',
    zh: '会话',
    ja: 'セッション',
    pt: 'Sessão',
  },
  'cost.unknown': {
    en: 'cost unknown',
    zh: '费用未知',
    ja: '料金不明',
    pt: 'custo desconhecido',
  },
  'cost.partlyKnown': {
    en: 'cost unknown, at least {cost}',
    zh: '费用未知，至少 {cost}',
    ja: '料金不明（{cost} 以上）',
    pt: 'custo desconhecido, no mínimo {cost}',
  },
}));
