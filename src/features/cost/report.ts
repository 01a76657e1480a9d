/** What `/cost` shows. */

import { addSpending, NOTHING_SPENT } from '../../core/ledger.ts';
import { promptTokens } from '../../core/messages.ts';
import { formatCost, grouped, percent } from '../../core/printable.ts';
import type { Translator } from '../../i18n/index.ts';
import type { FeatureContext } from '../../runtime/context.ts';
import type { Charge } from '../../session/entries.ts';
import { savingsOf } from '../compaction/index.ts';
import { phrase } from './phrases.ts';

const TURNS_SHOWN = 20;

function bill(label: string, charges: Charge[], t: Translator): string {
  const { usage, cost } = charges.reduce(addSpending, NOTHING_SPENT);
  const priced = charges.reduce((sum, charge) => sum + (charge.cost ?? 0), 0);
  const unknown = priced > 0 ? t(phrase('cost.partlyKnown', { cost: formatCost(priced) })) : t(phrase('cost.unknown'));
  return t(
    phrase('cost.line', {
      label,
      input: grouped(promptTokens(usage)),
      cached: grouped(usage.cacheRead),
      share: percent(usage.cacheRead, promptTokens(usage)),
      output: grouped(usage.output),
      cost: cost === undefined ? unknown : formatCost(cost),
    }),
  );
}

function groupBy<Key>(charges: Charge[], keyOf: (charge: Charge) => Key): Map<Key, Charge[]> {
  const groups = new Map<Key, Charge[]>();
  for (const charge of charges) {
    const group = groups.get(keyOf(charge)) ?? [];
    groups.set(keyOf(charge), group);
    group.push(charge);
  }
  return groups;
}

export function costReport({ session, t }: FeatureContext): string {
  const charges = session.started ? session.read((log) => log.charges()) : [];
  if (charges.length === 0) return t(phrase('cost.nothing'));
  const turns = [...groupBy(charges, ({ turn }) => turn).values()].map((group, index) =>
    bill(t(phrase('cost.turn', { number: index + 1 })), group, t),
  );
  const uses = [...groupBy(charges, ({ model, purpose }) => `  ${model} (${purpose})`)];
  const saved = savingsOf(session);
  const saving =
    saved.cost > 0
      ? phrase('cost.savedMoney', { tokens: grouped(saved.tokens), cost: formatCost(saved.cost) })
      : phrase('cost.saved', { tokens: grouped(saved.tokens) });
  return [
    ...(turns.length > TURNS_SHOWN ? ['…'] : []),
    ...turns.slice(-TURNS_SHOWN),
    bill(t(phrase('cost.session')), charges, t),
    ...(uses.length > 1 ? uses.map(([label, group]) => bill(label, group, t)) : []),
    ...(saved.tokens > 0 ? [t(saving)] : []),
  ].join('\n');
}
