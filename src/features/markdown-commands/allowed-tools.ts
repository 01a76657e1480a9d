/** The header field `allowed-tools`: rules in Claude Code's syntax that hold for the turn in which the user calls the file. */

import { translateRule } from '../../policy/claude-rules.ts';
import { parseRule, type Rule } from '../../policy/rules.ts';
import type { FeatureContext } from '../../runtime/context.ts';
import { shortPath } from '../../runtime/extensions.ts';
import { phrase } from './phrases.ts';

/**
 * One rule of a list, or of a text in which commas or spaces part them. Either may stand within a rule's brackets. A
 * bracket that is never closed takes the rest, so that no word of a pattern passes for a tool.
 */
const RULE = /[\w*-]+(?: ?\((?:[^()]|\([^()]*\))*(?:\)|.*))?/gs;

/** Says what the field allows, and what of it weft cannot express. */
export function allowedTools(
  context: FeatureContext,
  path: string,
  field: unknown,
  variables: Record<string, string>,
): Rule[] {
  const { places } = context;
  const text = [field]
    .flat()
    .join(',')
    .replace(/\$\{(\w+)\}/g, (all, name: string) => variables[name] ?? all);
  const written = text.match(RULE) ?? [];
  const rules = written.flatMap((one) =>
    translateRule(one, false, places.project)
      .flatMap((rule) => parseRule(rule, places.project) ?? [])
      .map((rule) => ({ ...rule, text: one })),
  );
  const used = [...new Set(rules.map((rule) => rule.text))];
  const lost = written.filter((one) => !used.includes(one));
  const shown = shortPath(places, path);
  if (used.length > 0) context.notify(phrase('command.allows', { path: shown, rules: used.join(', ') }));
  if (lost.length > 0) context.unused.mention(phrase('command.lostRules', { path: shown, rules: lost.join(', ') }));
  return rules;
}
