/** Loop mode for every front end: turns a request into a loop, runs it as one piece of work and reports. */

import { parseCount } from '../../config/values.ts';
import type { Scope, Turn } from '../../core/agent.ts';
import { runShown } from '../../core/calls.ts';
import { messageOf, WeftError } from '../../core/errors.ts';
import type { TurnResult } from '../../core/events.ts';
import type { Tool } from '../../core/tool.ts';
import { readText } from '../../host/files.ts';
import { displayPath, locate } from '../../host/paths.ts';
import { newId } from '../../host/private-files.ts';
import type { FeatureContext } from '../../runtime/context.ts';
import { shellTool } from '../../tools/shell.ts';
import { subagents } from '../subagents/index.ts';
import { changedFiles } from '../undo/index.ts';
import { phrase } from './phrases.ts';
import { loopReport } from './report.ts';
import type { Ending } from './rounds.ts';
import { type LoopHost, runRounds } from './rounds.ts';
import { parseSpec } from './spec.ts';
import { DEFAULT_MAX_ROUNDS, type Loop, type Mission, newLoop, unfinishedLoop } from './state.ts';

const MAX_SPEC_BYTES = 200_000;
const CHECK_TIMEOUT_S = 30 * 60;

/** With neither a goal nor a spec, it continues the conversation's unfinished loop. */
export interface LoopRequest {
  goal: string;
  until?: string;
  spec?: string;
  'max-rounds'?: string;
  attempts?: string;
  models?: string;
}

export interface LoopOutcome {
  /** Its text is the model's last reply followed by the report. */
  result: TurnResult;
  report: string;
  cause?: Ending['cause'];
}

async function readSpec(
  context: FeatureContext,
  written: string,
): Promise<Pick<Mission, 'spec' | 'steps' | 'criteria'>> {
  const { path } = locate(context.places, written);
  const text = await readText(path, MAX_SPEC_BYTES).catch((error: unknown) => {
    throw new WeftError(phrase('loop.badSpec', { detail: messageOf(error) }), 'usage');
  });
  if (!text?.trim()) throw new WeftError(phrase('loop.noSpec', { path: written }), 'usage');
  const isProgram = (word: string): boolean => /^[\w.-]+$/.test(word) && Boolean(context.platform.find(word));
  return { spec: { path: displayPath(context.places.cwd, path), text: text.trim() }, ...parseSpec(text, isProgram) };
}

async function loopFor(context: FeatureContext, request: LoopRequest, resumes: boolean): Promise<Loop> {
  const [goal, until] = [request.goal.trim(), request.until?.trim()];
  if (until === '') throw new WeftError(phrase('cli.missingValue', { flag: '--until' }), 'usage');
  const rounds = request['max-rounds'];
  const given = { ...(until && { until }), ...(rounds && { maxRounds: parseCount('--max-rounds', rounds) }) };
  const fromSpec = request.spec === undefined ? undefined : await readSpec(context, request.spec);

  // Repeating the same command with `-c` continues too.
  const stored = resumes ? unfinishedLoop(context.session) : undefined;
  const sameSpec = !fromSpec || context.mask(fromSpec.spec?.text ?? '') === stored?.mission.spec?.text;
  if (stored && sameSpec && (!goal || goal === stored.mission.goal))
    return { ...stored, mission: { ...stored.mission, ...given } };
  if (!goal && !fromSpec && !until) throw new WeftError(phrase('loop.noGoal'), 'usage');
  return newLoop({ goal, steps: [], criteria: [], maxRounds: DEFAULT_MAX_ROUNDS, ...fromSpec, ...given });
}

async function runCheck(
  context: FeatureContext,
  scope: Scope,
  command: string,
  own: boolean,
  confined: boolean,
): ReturnType<LoopHost['check']> {
  const shell = shellTool(context.shell);
  let ran = false;
  const checker: Tool = {
    ...shell,
    async prepare(args, context) {
      const action = await shell.prepare(args, context);
      return {
        ...action,
        run(confinement) {
          ran = true;
          return action.run(confined ? 'project' : confinement);
        },
      };
    },
  };
  const call = {
    type: 'call',
    id: `check-${newId()}`,
    name: 'shell',
    args: { command, timeout: CHECK_TIMEOUT_S },
  } as const;
  const { ok = true, text } = await runShown({ ...scope, ...(own && { typedByUser: true }) }, call, checker);
  return ran ? { ok, text } : undefined;
}

/**
 * `beside` means that other attempts run the same check at the same time. In `auto` mode the check then runs in this
 * copy's sandbox, which has its own loopback, so that their servers do not compete for a port.
 */
function loopHost(context: FeatureContext, turn: Turn, beside = false): LoopHost {
  const scope = { agent: context.agent, turn };
  return {
    ...scope,
    isPlanning: () => context.mode === 'plan',
    async round(prompt) {
      const [since, refusedBefore] = [Date.now(), turn.denied.length];
      const result = await context.runTurn([prompt], turn);
      return {
        ...result,
        denied: turn.denied.slice(refusedBefore),
        changedFiles: changedFiles(context, since).length > 0,
      };
    },
    async check(command, own) {
      const confined = beside && context.mode === 'auto' && !(await context.sandbox.problem('project'));
      return runCheck(context, scope, command, own, confined);
    },
    judge: (task) => context.feature(subagents).consult(scope, task),
  };
}

export function runLoop(context: FeatureContext, request: LoopRequest): Promise<LoopOutcome> {
  return context.agent.work(async (turn) => {
    const sideBySide = request.attempts !== undefined || request.models !== undefined;
    const loop = await loopFor(context, request, !sideBySide);
    if (sideBySide)
      return (await import('./attempts.ts')).runAttempts(context, turn, loop.mission, request, (inCopy, own) =>
        loopHost(inCopy, own, true),
      );
    const { cause, ...ending } = await runRounds(loopHost(context, turn), loop);
    const changed = changedFiles(context, loop.progress.started);
    const report = context.mask(loopReport(loop, changed, cause === 'blocked', context.t));
    const text = `${ending.text.trim()}\n\n${report}`.trim();
    return { report, cause, result: { ...ending, text, steps: turn.steps, denied: turn.denied } };
  });
}

/** `/loop goal --until CMD`, with the other flags of `weft loop`. A value runs up to the next flag, so quotes are optional. */
export async function loopCommand(context: FeatureContext, argument: string): Promise<void> {
  const unquoted = (text = ''): string => text.trim().replace(/^"([^"]*)"$|^'([^']*)'$/, '$1$2');
  const [goal, ...rest] = argument.split(/(?:^|\s)--(until|spec|max-rounds|attempts|models)(?:=|(?=\s|$))/);
  const flags = rest.flatMap((name, index) => (index % 2 === 0 ? [[name, unquoted(rest[index + 1])]] : []));
  const { result, report, cause } = await runLoop(context, { goal: unquoted(goal), ...Object.fromEntries(flags) });
  context.emit({ type: 'view', view: { type: 'markdown', text: report } });
  // A round's own failure was shown when its turn ended.
  if (result.error && cause !== 'round') context.notify(result.error, 'warning');
  else if (unfinishedLoop(context.session)) context.notify(phrase('loop.resumable'));
}
