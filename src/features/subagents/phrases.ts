import { type Catalogue, phraseMaker } from '../../i18n/index.ts';
import { shared } from '../../i18n/phrases.ts';

export const messages = {
  'agent.asks': {
    en: 'A sub-agent is asking.',
    zh: '此请求来自子代理。',
    ja: 'サブエージェントからの要求です。',
    pt: 'O pedido vem de um subagente.',
  },
  'agent.readOnly': {
    en: 'This sub-agent may only read.',
    zh: '此子代理只能读取。',
    ja: 'このサブエージェントは読み取り専用です。',
    pt: 'Este subagente só pode ler.',
  },
  'agent.refused': {
    en: 'Sub-agent, {tool}: {reason}',
    zh: '子代理，{tool}：{reason}',
    ja: 'サブエージェント、{tool}: {reason}',
    pt: 'Subagente, {tool}: {reason}',
  },
} as const satisfies Catalogue;

export const phrase = phraseMaker({ ...shared, ...messages });
