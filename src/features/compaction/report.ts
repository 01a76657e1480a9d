/** What `/context` shows. Numbers come first and labels last, so that columns line up in any script. */

import type { Message } from '../../core/messages.ts';
import { grouped, percent } from '../../core/printable.ts';
import { estimateTokens, prefixTokens, sumTokens } from '../../core/tokens.ts';
import type { FeatureContext } from '../../runtime/context.ts';
import { thresholdOf, windowOf } from './guard.ts';
import { phrase } from './phrases.ts';
import { tally } from './tally.ts';

const BAR_CELLS = 36;

export function contextReport({ agent, t }: FeatureContext): string {
  const { prefix, messages } = agent.transcript;
  const { info } = agent.model;
  const window = windowOf(info);
  const { used } = tally(agent.transcript);
  const tokensOf = (wanted: (message: Message) => boolean): number => sumTokens(messages.filter(wanted));
  const system = estimateTokens(prefix?.system ?? '');
  // The provider reports only a total, which the parts share in proportion to their estimates.
  const scale = used / (prefixTokens(prefix) + sumTokens(messages) || 1);
  const parts: [mark: string, label: string, tokens: number][] = [
    ['█', t(phrase('context.system')), system * scale],
    ['▓', t(phrase('context.tools')), (prefixTokens(prefix) - system) * scale],
    ['▒', t(phrase('context.messages')), tokensOf(({ role }) => role !== 'tool') * scale],
    ['░', t(phrase('context.results')), tokensOf(({ role }) => role === 'tool') * scale],
    ['·', t(phrase('context.free')), Math.max(0, window - used)],
  ];
  const bar = parts.map(([mark, , tokens]) => mark.repeat(Math.ceil((tokens / Math.max(window, used)) * BAR_CELLS)));
  return [
    t(
      phrase('context.used', {
        model: info.id,
        used: grouped(used),
        window: grouped(window),
        share: percent(used, window),
      }),
    ),
    bar.join('').slice(0, BAR_CELLS),
    ...parts.map(
      ([mark, label, tokens]) =>
        `${mark} ${grouped(tokens).padStart(9)} ${percent(tokens, window).padStart(4)}  ${label}`,
    ),
    t(phrase('context.threshold', { tokens: grouped(thresholdOf(info)) })),
  ].join('\n');
}
