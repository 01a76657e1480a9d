/** The answers that outlast a question, each as a plain sentence with the rules that it keeps. */

import type { ApprovalItem, Offer } from './gate.ts';
import { phrase } from './phrases.ts';

const distinct = (rules: string[]): string[] => [...new Set(rules)];

/** A rule for a command reads best as the command itself. */
const spelled = (rules: string[]): string => rules.map((rule) => rule.replace(/^shell\((.*)\)$/s, '`$1`')).join(', ');

export function offersFor(items: ApprovalItem[]): Offer[] {
  const edits = distinct(items.flatMap(({ allEdits }) => allEdits ?? []));
  const all = distinct(items.flatMap(({ rules }) => rules));
  const others = distinct(items.flatMap(({ rules, allEdits }) => (allEdits ? [] : rules)));
  const preset = distinct(items.flatMap((item) => item.preset ?? []));
  const withEdits = edits.length > 0;
  const offers: Offer[] = [];

  if (withEdits)
    offers.push({ choice: others.length > 0 ? 'edits' : 'session', label: phrase('offer.edits'), session: edits });
  if (others.length > 0) {
    const label = phrase(withEdits ? 'offer.editsAndSession' : 'offer.session', { rules: spelled(others) });
    offers.push({ choice: 'session', label, session: [...edits, ...others] });
  }
  if (all.length > 0) {
    // With commands at hand, it is their rules that are worth keeping.
    const kept = others.length > 0 ? others : all;
    const label = phrase(withEdits ? 'offer.editsAndProject' : 'offer.project', { rules: spelled(kept) });
    offers.push({ choice: 'project', label, session: edits, project: kept });
  }
  if (preset.length > 0) offers.push({ choice: 'preset', label: phrase('offer.preset'), project: preset });
  return offers;
}
