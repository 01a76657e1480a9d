/** Turns a call's effects into a verdict. Deny rules come first, then plan mode, then the mode and the allow rules. */
import type { Question, Verdict } from '../core/gate.ts';
import { type Confinement, type Effect, mayChangeFiles } from '../core/tool.ts';
import { isInside } from '../host/paths.ts';
import type { Finding, Need, PolicyContext, Refusal } from './context.ts';
import { denyingRule, pathNeeds } from './paths.ts';
import { phrase } from './phrases.ts';
import { matchesHost, namesTool, quote, type Rule, type RuleKind } from './rules.ts';
import { hiddenPaths } from './sensitive.ts';

type CommandEffect = Extract<Effect, { kind: 'command' }>;
type TypedInto = NonNullable<CommandEffect['typedInto']>;

const PLAN_MODE: Refusal = { reason: phrase('gate.planMode'), showPreview: true };
const MAX_REASONS = 4;
/** A shell that is started with options at most, such as `bash -i`, and so runs what is typed into it. */
const INTERACTIVE_SHELL = /^\s*(\S*\/)?(ba|da|z|k|a|fi)?sh(\s+-[\w-]+)*\s*$/;

function refusedBy(rule: Rule): Refusal {
  return { reason: phrase('gate.denied', { rule: rule.text }) };
}

function denyingRuleFor(context: PolicyContext, effect: Effect): Rule | undefined {
  const { deny } = context.rules();
  if (effect.kind === 'read' || effect.kind === 'write') return denyingRule(context, effect.kind, effect);
  if (effect.kind === 'host') return deny.find((rule) => matchesHost(rule, effect.host));
  if (effect.kind === 'opaque') return deny.find((rule) => namesTool(rule, effect.name));
  if (effect.kind !== 'command') return undefined;
  const names = ['shell', effect.unsandboxed && 'unsandboxed', effect.typedInto && 'input'];
  return deny.find((rule) => names.some((name) => name && namesTool(rule, name)));
}

async function judgeCommand(
  context: PolicyContext,
  { command, unsandboxed }: CommandEffect,
): Promise<[Finding, Confinement]> {
  const mode = context.mode();
  const { allow, deny } = context.rules();
  const leavesSandbox = mode === 'auto' && unsandboxed;
  const kind: RuleKind = leavesSandbox ? 'unsandboxed' : 'shell';
  const anyCommand = mode === 'full' || allow.some((rule) => namesTool(rule, kind));
  const wanted = mode === 'plan' ? 'read-only' : mode === 'auto' && !unsandboxed ? 'project' : undefined;
  if (mode === 'plan' && unsandboxed) return [PLAN_MODE, 'none'];
  const problem = wanted && (await context.sandboxProblem(wanted));
  if (problem && mode === 'plan')
    return [{ reason: phrase('gate.planNeedsSandbox', { problem }), showPreview: true }, 'none'];
  const confinement = wanted && !problem ? wanted : 'none';
  // Whether any deny rule could apply to a command: one for commands or paths, or the bare `edit`.
  const hasDenials = deny.some(({ kind, tool }) => (kind ? kind !== 'host' && kind !== 'input' : tool === 'edit'));
  if (anyCommand && !hasDenials && mode !== 'plan') return [[], confinement];

  const judge = await (await import('./command-judge.ts')).CommandJudge.of(context, command);
  const doubts = judge.denial(unsandboxed ? ['shell', 'unsandboxed'] : ['shell']);
  if (!Array.isArray(doubts)) return [refusedBy(doubts), confinement];
  // Only an unconfined search can reach a denied path, because the sandbox hides those.
  if (confinement === 'none') doubts.push(...judge.searchDoubts());
  if (mode === 'plan' && judge.writesProject()) return [PLAN_MODE, confinement];
  if (judge.isAllowedWhole(kind)) return [[], confinement];
  // If no pattern can cover the line, the advice is a rule for the whole line, or failing that for the whole tool.
  const whole = judge.wholeRule(kind);
  if (anyCommand || doubts.length > 0) return [doubts.map((need) => ({ ...need, narrowest: whole })), confinement];

  const confined = confinement !== 'none';
  const hidden = confined ? hiddenPaths(context.places).filter((path) => !isInside(path, context.places.project)) : [];
  const secrets = judge.secretNeeds((path) => !hidden.some((folder) => isInside(folder, path)));
  if (confined) return [secrets, confinement];
  const needs = [...judge.needs(kind), ...secrets];
  const why = problem ? phrase('gate.noSandbox', { problem }) : leavesSandbox && phrase('gate.unsandboxed');
  if (why && needs[0]) needs.unshift({ ...needs[0], reason: why });
  const covered = needs.every(({ rule }) => rule);
  return [covered ? needs : needs.map((need) => ({ ...need, narrowest: whole ?? kind })), confinement];
}

/**
 * Judges keys that are typed into a running job. They can make its program do anything, so the rule that let the
 * program start does not cover them. If the program is a shell, the keys are commands, and rules for commands can allow
 * them. Deny rules apply to the keys whatever the program is.
 */
async function judgeInput(context: PolicyContext, keys: string, { line, confinement }: TypedInto): Promise<Finding> {
  const mode = context.mode();
  if (mode === 'plan' && confinement !== 'read-only') return PLAN_MODE;
  const { CommandJudge } = await import('./command-judge.ts');
  const program = await CommandJudge.of(context, line);
  const forbidden = program.denial(['input']);
  if (!Array.isArray(forbidden)) return refusedBy(forbidden);
  // A control key may erase the line or recall another, so it counts as a command that cannot be seen.
  const typed = await CommandJudge.of(context, keys.replace(/[^\P{Cc}\n]/gu, '\n$$KEY\n'));
  const kind: RuleKind = mode === 'auto' && confinement === 'none' ? 'unsandboxed' : 'shell';
  const doubts = typed.denial(['shell', kind]);
  if (!Array.isArray(doubts)) return refusedBy(doubts);
  const intoShell = INTERACTIVE_SHELL.test(line);
  if (intoShell && doubts.length > 0) return doubts;

  const contained = confinement === 'read-only' || (confinement === 'project' && mode === 'auto');
  const anyInput = context.rules().allow.some((rule) => namesTool(rule, kind) || namesTool(rule, 'input'));
  if (mode === 'full' || contained || anyInput || program.isAllowedWhole('input')) return [];
  if (program.needs('input').length === 0) return [];
  const reason = phrase(confinement === 'none' ? 'gate.typedUnconfined' : 'gate.typed', { line });
  if (!intoShell)
    return [{ reason, rule: program.wholeRule('input'), narrowest: program.wholeRule('input') ?? 'input' }];
  const needs = [...typed.needs(kind), ...typed.secretNeeds(() => true)];
  return needs[0] ? [{ ...needs[0], reason }, ...needs] : [];
}

function judgeOther(context: PolicyContext, tool: string, effect: Exclude<Effect, CommandEffect>): Finding {
  const mode = context.mode();
  const { allow } = context.rules();
  if (mode === 'plan' && mayChangeFiles(effect)) return PLAN_MODE;
  if (mode === 'full' && !(effect.kind === 'consent' && effect.always)) return [];
  switch (effect.kind) {
    case 'read':
    case 'write':
      return pathNeeds(context, tool, effect.kind, effect);
    case 'host': {
      const allowed = allow.some(
        (rule) => namesTool(rule, tool) || (rule.tool === tool && matchesHost(rule, effect.host)),
      );
      if (allowed) return [];
      if (tool === 'network') return [{ rule: `network(${effect.host.replace(/(?<=[a-z]):(80|443)$/, '')})` }];
      return [{ rule: tool === 'web_fetch' ? `web_fetch(${effect.host})` : tool }];
    }
    case 'opaque': {
      const { name, access } = effect;
      const free = access === 'read' || (access === 'write' && mode !== 'ask');
      return free || allow.some((rule) => namesTool(rule, name)) ? [] : [{ rule: name }];
    }
    case 'consent':
      return [{ reason: effect.reason }];
    case 'exclusive':
      return [];
  }
}

function questionFor(needs: Need[], confinement: Confinement): Question {
  const flags = needs.map(({ rule, narrowest = rule, mode = 'full' }) =>
    narrowest ? `--allow ${quote(narrowest)}` : `--mode ${mode}`,
  );
  const rules = needs.flatMap(({ rule }) => rule ?? []);
  const reasons = new Map(needs.flatMap(({ reason }) => (reason ? [[JSON.stringify(reason), reason] as const] : [])));

  return {
    decision: 'ask',
    confinement,
    reasons: [...reasons.values()].slice(0, MAX_REASONS),
    // Rules are offered only if they cover every need. Otherwise the same call would ask again.
    rules: rules.length === needs.length ? [...new Set(rules)] : [],
    flag: flags.includes('--mode full') ? '--mode full' : [...new Set(flags)].join(' '),
  };
}

export async function decide(context: PolicyContext, tool: string, effects: Effect[]): Promise<Verdict> {
  const denying =
    context.rules().deny.find((rule) => namesTool(rule, tool)) ??
    effects.flatMap((effect) => denyingRuleFor(context, effect) ?? [])[0];
  if (denying) return { decision: 'deny', ...refusedBy(denying) };

  const needs: Need[] = [];
  let confinement: Confinement = 'none';
  for (const effect of effects) {
    // A rule that allows editing a file also allows reading it.
    if (effect.kind === 'read' && effects.some((other) => other.kind === 'write' && other.path === effect.path))
      continue;
    let finding: Finding;
    if (effect.kind === 'command' && effect.typedInto) {
      finding = await judgeInput(context, effect.command, effect.typedInto);
      confinement = effect.typedInto.confinement;
    } else if (effect.kind === 'command') [finding, confinement] = await judgeCommand(context, effect);
    else finding = judgeOther(context, tool, effect);
    if (!Array.isArray(finding)) return { decision: 'deny', ...finding };
    for (const need of finding) needs.push(need);
  }
  if (needs.length === 0) return { decision: 'allow', confinement };
  const needsPerson = effects.some((effect) => effect.kind === 'consent' && effect.always);
  return { ...questionFor(needs, confinement), ...(needsPerson && { flag: '' }) };
}
