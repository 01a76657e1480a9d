/** Gives the agent its gate, tells the model the mode, and widens a question's rules to all edits or all reading. */

import { resolve } from 'node:path';
import type { Mode, Verdict } from '../../core/gate.ts';
import type { Effect, ToolOutput } from '../../core/tool.ts';
import type { PolicyContext } from '../../policy/context.ts';
import { decide } from '../../policy/gate.ts';
import { denyingRule, isSecret } from '../../policy/paths.ts';
import type { FeatureContext } from '../../runtime/context.ts';
import type { Feature, FeatureModule } from '../../runtime/feature.ts';
import { policyOf } from '../../runtime/rulebook.ts';
import { phrase } from './phrases.ts';

/** Programs that only read. A rule never covers the options with which some of them write or start something. */
const READERS = 'ls pwd echo cat head tail wc grep rg find which stat du diff'.split(' ');
const GIT_READERS = 'status diff log show blame ls-files rev-parse'.split(' ').map((command) => `git ${command}`);
const PRESET = [
  ...[...READERS, ...GIT_READERS].map((command) => `shell(${command} *)`),
  'shell(git branch)',
  'shell(git branch --show-current)',
];
const MEANINGS: Record<Mode, string> = {
  plan: 'nothing can be changed; commands run read-only',
  ask: 'the user approves edits and commands',
  edit: 'edits in the project are free; the user approves commands',
  auto: 'edits in the project are free; commands run in a sandbox with read-only .git, which asks the user about each new network host',
  full: 'calls run unasked',
};

const KILLS = /\b(pkill|killall|taskkill|kill|Stop-Process)\b/;
function runs(effects: Effect[], pattern: RegExp): boolean {
  return effects.some((effect) => effect.kind === 'command' && pattern.test(effect.command));
}

function onlyEdits(effects: Effect[]): boolean {
  return (
    effects.some(({ kind }) => kind === 'write') && effects.every(({ kind }) => kind === 'read' || kind === 'write')
  );
}

function jobAdvice(context: FeatureContext): string {
  const running = context.shell.runningJobs;
  const ids = running.map(({ id, line }) => `${id} (${line.slice(0, 60)})`).join(', ');
  return `To stop something that you started, use the job tool with its id; killing by name can hit weft or the user's programs. Running job ids: ${ids || 'none'}.`;
}

function createPermissions(context: FeatureContext): Feature {
  const { rulebook } = context;
  let warned = false;
  const policy: PolicyContext = {
    ...policyOf(context),
    async sandboxProblem(confinement) {
      const problem = await context.sandbox.problem(confinement);
      if (problem && !warned && context.mode === 'auto') {
        warned = true;
        context.notify(phrase('gate.noSandbox', { problem }), 'warning');
      }
      return problem;
    },
  };

  async function decideWithAdvice(tool: string, effects: Effect[]): Promise<Verdict> {
    const verdict = await decide(policy, tool, effects);
    if (verdict.decision === 'allow') return verdict;
    const advice = runs(effects, KILLS) ? jobAdvice(context) : undefined;
    if (verdict.decision === 'deny') return { ...verdict, advice };
    const missing = PRESET.filter((rule) => !rulebook.rules().allow.some(({ text }) => text === rule));
    const offers = context.mode !== 'full' && verdict.rules.some((rule) => missing.includes(rule));
    const allEdits = verdict.reasons.length === 0 && onlyEdits(effects) ? 'edit' : undefined;
    return { ...verdict, advice, allEdits, preset: offers ? missing : undefined };
  }

  const isDenied = (path: string): boolean => denyingRule(policy, 'read', { path, named: path }) !== undefined;

  async function withoutDenied(effects: Effect[], output: ToolOutput): Promise<ToolOutput> {
    const command = effects.find((effect) => effect.kind === 'command')?.command ?? '';
    if (!command.includes('git') || !rulebook.rules().deny.some(({ kind }) => kind === 'read')) return output;
    const { withoutDeniedFiles } = await import('./denied-output.ts');
    const { project, cwd } = context.places;
    const isDeniedName = (name: string): boolean => [project, cwd].some((folder) => isDenied(resolve(folder, name)));
    return { ...output, text: withoutDeniedFiles(output.text, command, isDeniedName) };
  }

  return {
    provides: {
      gate: {
        decide: decideWithAdvice,
        // A rule that holds a secret is kept for the session only, so that the secret stays off the disk.
        grant: (rules, scope) =>
          rulebook.grants.add(rules.some((rule) => context.mask(rule) !== rule) ? 'session' : scope, 'allow', rules),
      },
      isHidden: (path) => isSecret(policy, { path, named: path }) || isDenied(path),
    },
    facts: () => ({ mode: `Permission mode: ${context.mode} (${MEANINGS[context.mode]}).` }),
    commands: async () => (await import('./commands.ts')).permissionCommands(context),
    async aroundRun(_scope, { action, confinement }, run) {
      const output = await withoutDenied(action.effects, await run());
      // A sandboxed command sees only the sandbox's processes, which may be why it failed to kill one.
      if (confinement === 'none' || output.ok || !runs(action.effects, KILLS)) return output;
      return { ...output, text: `${output.text}\n[${jobAdvice(context)}]` };
    },
  };
}

export const permissions: FeatureModule = { create: createPermissions };
