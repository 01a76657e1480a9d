/** Puts the rules of Claude Code's settings files into force. */

import { dirname } from 'node:path';
import type { ClaudeSettings } from '../../config/claude-settings.ts';
import { claudeHome } from '../../config/settings.ts';
import type { Prepared } from '../../core/approval.ts';
import type { ToolCall } from '../../core/messages.ts';
import type { Effect } from '../../core/tool.ts';
import { isInside } from '../../host/paths.ts';
import type { Phrase } from '../../i18n/index.ts';
import { namedAgentRule, translateRule } from '../../policy/claude-rules.ts';
import type { PolicyContext } from '../../policy/context.ts';
import { decide } from '../../policy/gate.ts';
import { namesTool, parseRule, type Rule } from '../../policy/rules.ts';
import type { FeatureContext } from '../../runtime/context.ts';
import { shortPath } from '../../runtime/extensions.ts';
import { onBothSides } from '../../runtime/rulebook.ts';
import { withEffect } from '../hooks/index.ts';
import { namesOfSubagent } from '../subagents/index.ts';
import { phrase } from './phrases.ts';

export type ClaudeRules = Record<'allow' | 'ask' | 'deny', Rule[]>;

/** A key that is misspelt or out of place, and was probably meant to forbid something. */
const STRAY_RULES = /^(permissions?\.)?(permissions?|deny|denied|ask|disallowedTools)$/i;

const isUsers = ({ places, platform }: FeatureContext, { path }: ClaudeSettings): boolean =>
  isInside(claudeHome(places, platform.env), path);

/** Each rule keeps the text that its author wrote, so that a refusal names what can be found in the file. */
function rulesOf(context: FeatureContext, file: ClaudeSettings, list: keyof ClaudeRules): Rule[] {
  const { places, unused } = context;
  const written = list === 'allow' ? (file.grants?.allow ?? []) : file[list];
  const folder = dirname(file.path);
  const [root, base] = isUsers(context, file) ? [folder] : [dirname(folder), dirname(folder)];
  const lost: string[] = [];
  const rules = written.flatMap((text) => {
    const translated = translateRule(text, list !== 'allow', root).flatMap((rule) => parseRule(rule, base) ?? []);
    if (translated.length === 0) lost.push(text.slice(0, 80));
    return translated.map((rule) => ({ ...rule, text }));
  });
  if (lost.length > 0) {
    const message = phrase('others.rules', { path: shortPath(places, file.path), list, rules: lost.join(', ') });
    if (list === 'allow') unused.mention(message);
    else unused.warn(message);
  }
  return rules;
}

/** The rules of all of Claude Code's settings files. It also reports whatever in those files weft does not use. */
export function claudeRules(context: FeatureContext): ClaudeRules {
  const { settings, places, unused } = context;
  for (const file of settings.claude) {
    const { path, problem, otherKeys } = file;
    const notUsed = (keys: string[]): Phrase =>
      phrase('others.keys', { path: shortPath(places, path), keys: keys.join(', ') });
    const strays = otherKeys.filter((key) => STRAY_RULES.test(key));
    if (problem) unused.warn(phrase('others.broken', { problem }));
    else if (strays.length > 0) unused.warn(phrase('others.strayRules', { problem: notUsed(strays) }));
    else if (otherKeys.length > 0 && !isUsers(context, file)) unused.mention(notUsed(otherKeys));
  }
  const gather = (list: keyof ClaudeRules): Rule[] => settings.claude.flatMap((file) => rulesOf(context, file, list));
  // In a copy of the project, an ask rule must cover both the copy and the original. The rulebook sees to that for deny
  // rules.
  const ask = gather('ask').flatMap((rule) => onBothSides(places, rule));
  return { deny: gather('deny'), ask, allow: gather('allow') };
}

/** A call that an ask rule covers needs a person's consent. It is covered if the same rule as a deny rule would stop it. */
async function applyAskRules(context: FeatureContext, ask: Rule[], prepared: Prepared): Promise<Prepared> {
  const policy: PolicyContext = {
    ...context.rulebook,
    places: context.places,
    foldsCase: context.platform.foldsCase,
    mode: () => 'full',
    rules: () => ({ allow: [], deny: ask }),
    syntax: () => context.shell.program.syntax,
    sandboxProblem: async () => undefined,
  };
  const effects = [...prepared.action.effects.filter(({ kind }) => kind !== 'consent'), ...agentEffects(prepared.call)];
  const verdict = await decide(policy, prepared.call.name, effects);
  if (verdict.decision === 'allow') return prepared;
  const rule = (verdict.decision === 'deny' ? verdict.reason : verdict.reasons[0])?.params?.rule ?? '';
  return withEffect(prepared, { kind: 'consent', reason: phrase('others.askRule', { rule }), always: true });
}

/**
 * One effect for each name under which a rule may refer to the sub-agent that a call starts: weft's, and Claude Code's.
 */
function agentEffects({ name, args }: ToolCall): (Effect & { kind: 'opaque' })[] {
  if (name !== 'agent' || args.apply) return [];
  return namesOfSubagent(String(args.name ?? '')).map((one) => ({
    kind: 'opaque',
    name: namedAgentRule(one),
    access: 'read',
  }));
}

/** Gives a call the effects that the gate needs to see for these rules to hold. */
export async function applyRules(
  context: FeatureContext,
  { ask, deny }: ClaudeRules,
  prepared: Prepared,
): Promise<Prepared> {
  // The gate refuses a call with this effect. Other calls do not get one, because the user's hooks would take the
  // effect's name for the tool's.
  const denied = agentEffects(prepared.call).find(({ name }) => deny.some((rule) => namesTool(rule, name)));
  if (denied) return withEffect(prepared, denied);
  return ask.length > 0 ? applyAskRules(context, ask, prepared) : prepared;
}
