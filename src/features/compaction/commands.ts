/** `/context` and `/compact`. */

import { parseCount } from '../../config/values.ts';
import { WeftError } from '../../core/errors.ts';
import { prefixTokens } from '../../core/tokens.ts';
import type { FeatureContext } from '../../runtime/context.ts';
import type { SlashCommand } from '../../runtime/feature.ts';
import { compactNow, type Summariser } from './guard.ts';
import { KEPT_MESSAGES } from './layout.ts';
import { phrase } from './phrases.ts';
import { contextReport } from './report.ts';

const SMALLEST_WINDOW = 2000;

async function showContext(context: FeatureContext, argument: string): Promise<void> {
  const { provider, id: model } = context.agent.model.info;
  if (argument) {
    const window = parseCount('/context', argument.normalize('NFKC'));
    const tokens = Math.max(SMALLEST_WINDOW, prefixTokens(context.session.prefix));
    if (window < tokens) throw new WeftError(phrase('context.tinyWindow', { tokens, window }), 'usage');
    await context.connect({ provider, model, window });
    context.override({ context: window });
    context.session.setState('window', window);
  }
  await context.prepareAgent();
  context.show(contextReport(context));
}

async function compactByHand(context: FeatureContext, argument: string, summariser: Summariser): Promise<void> {
  // The argument is a number of messages to keep, a focus for the summary, or both in that order.
  const [, count, focus] = /^(?:(\d+)(?:\s+|$))?(.*)$/s.exec(argument) ?? [];
  const keep = count ? Number(count) : KEPT_MESSAGES;
  await context.agent.work(async (turn) => {
    try {
      if (!(await compactNow({ agent: context.agent, turn }, summariser, { byHand: { keep, focus } })))
        context.notify(phrase('context.nothing', { keep }));
    } catch (error) {
      if (!turn.signal.aborted) throw error;
      context.notify(phrase('context.cancelled'));
    }
  });
}

export function compactionCommands(context: FeatureContext, summariser: Summariser): SlashCommand[] {
  return [
    {
      name: 'context',
      usage: '[256k]',
      summary: phrase('context.command'),
      whileBusy: true,
      complete: () => ['128k', '256k', '1m'],
      run: (argument) => showContext(context, argument),
    },
    {
      name: 'compact',
      usage: '[n] [focus]',
      summary: phrase('context.compactCommand'),
      run: (argument) => compactByHand(context, argument, summariser),
    },
  ];
}
