/** The header field `allowed-tools`: rules in Claude Code's syntax that hold for the turn in which the user calls the file. */

import { join } from 'node:path';
import { inspectProject } from '../../config/project.ts';
import { findWithheld } from '../../config/trust.ts';
import { isInside } from '../../host/paths.ts';
import { translateRule } from '../../policy/claude-rules.ts';
import { parseRule, type Rule } from '../../policy/rules.ts';
import type { FeatureContext } from '../../runtime/context.ts';
import { shortPath } from '../../runtime/extensions.ts';
import { phrase } from './phrases.ts';

/**
 * Text in brackets, where commas and spaces do not end a rule. A bracket that is never closed takes the rest of the
 * text.
 */
const BRACKETS = String.raw`\((?:[^()]|\([^()]*\))*(?:\)|.*)`;
const ITEM = new RegExp(String.raw`(?:${BRACKETS}|[^,\n])+`, 'gs');
const WORD = new RegExp(String.raw`(?:\s*${BRACKETS}|\S)+`, 'gs');
/** What is left of a list's notation in a header that is not valid YAML. */
const LIST_MARKS = /^[-["']+|[\]"']+$/g;
const TOOL_NAME = /^([A-Z]\w*|mcp__[\w*-]+)\s*(\(|$)/;

/**
 * Commas, lines or spaces part the rules. An item with a word that is no tool, such as `Bash git status`, stays whole,
 * and so allows nothing: its first word alone would allow far more than was meant.
 */
function rulesIn(text: string, root: string): string[] {
  const isRule = (word: string): boolean => TOOL_NAME.test(word) || translateRule(word, false, root).length > 0;
  return (text.match(ITEM) ?? []).flatMap((item) => {
    const words = (item.trim().match(WORD) ?? []).map((word) => word.replace(LIST_MARKS, '')).filter(Boolean);
    return words.every(isRule) ? words : item.trim();
  });
}

/** Whether the file's folder is no longer what the user trusted. Files are loaded on first need, long after trust was checked. */
export async function hasLostTrust({ places, settings, overrides }: FeatureContext, path: string): Promise<boolean> {
  const part = settings.trustedParts.find((one) => isInside(join(places.project, one), path));
  if (!part || overrides.trust) return false;
  const withheld = await findWithheld(places, await inspectProject(places, settings));
  return withheld?.parts.includes(part) ?? false;
}

/**
 * The rules of an `allowed-tools` field. It tells the user what they allow, and which of them weft cannot translate.
 */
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
  const written = rulesIn(text, places.project);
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
