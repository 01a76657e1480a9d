/** Runs one loop several times side by side, each in a copy of the project, and applies the first that passes. */

import { join } from 'node:path';
import { parseCount } from '../../config/values.ts';
import type { Turn } from '../../core/agent.ts';
import { phraseOf, WeftError } from '../../core/errors.ts';
import type { TurnResult } from '../../core/events.ts';
import { addCost } from '../../core/ledger.ts';
import { mapStrings, note } from '../../core/messages.ts';
import { displayPath } from '../../host/paths.ts';
import type { Phrase } from '../../i18n/index.ts';
import type { FeatureContext } from '../../runtime/context.ts';
import { modelChoice } from '../../runtime/model-choice.ts';
import { changedFiles } from '../undo/index.ts';
import { loadWorktrees, type Workplace } from '../worktrees/index.ts';
import { type Attempt, attemptsReport, liveTable, summaryOf } from './comparison.ts';
import { phrase } from './phrases.ts';
import { code } from './report.ts';
import { type LoopHost, runRounds } from './rounds.ts';
import type { LoopOutcome, LoopRequest } from './run.ts';
import { type Mission, newLoop } from './state.ts';
import { suspectChanges } from './suspects.ts';

const MAX_ATTEMPTS = 32;
const REDRAW_MS = 1000;

type Choice = ReturnType<typeof modelChoice> | undefined;

type HostFor = (inCopy: FeatureContext, turn: Turn) => LoopHost;

interface Entrant extends Attempt {
  place: Workplace;
  /** The mission as the user gave it, with the project's own paths. */
  asked: Mission;
  choice: Choice;
  /** Its own count of steps and refusals. */
  turn: Turn;
  status?: TurnResult['status'];
}

/** The model for each attempt. With more attempts than models, the list of models is repeated. */
async function chooseModels(context: FeatureContext, { attempts, models }: LoopRequest): Promise<Choice[]> {
  const choices = (models?.split(/[\s,，、]+/) ?? []).filter(Boolean).map((written) => modelChoice(context, written));
  if (models !== undefined && choices.length === 0)
    throw new WeftError(phrase('cli.missingValue', { flag: '--models' }), 'usage');
  const count = attempts === undefined ? choices.length : parseCount('--attempts', attempts);
  if (count > MAX_ATTEMPTS) throw new WeftError(phrase('attempts.tooMany', { limit: MAX_ATTEMPTS }), 'usage');
  if (count < choices.length) throw new WeftError(phrase('attempts.tooFew', { models: choices.length }), 'usage');
  // A missing key is reported before anything is copied.
  await Promise.all(choices.map((choice) => context.models.open(choice)));
  return Array.from({ length: count }, (_, index) => choices[index % choices.length]);
}

/**
 * Updates the attempt's diff, changed files and suspect files. `recorded` are the changes that undo saw, which include
 * files that git ignores.
 */
async function measure(context: FeatureContext, entrant: Entrant, recorded: string[]): Promise<void> {
  const { cwd, project } = context.places;
  const { paths, ...diff } = await (await loadWorktrees()).countChanges(context, entrant.place.copy);
  entrant.diff = diff;
  entrant.changed = paths.map((path) => displayPath(cwd, join(project, path)));
  const all = [...new Set([...entrant.changed, ...recorded])];
  entrant.suspect = suspectChanges(context.places, entrant.place.copy.files, entrant.asked, all);
}

async function play(context: FeatureContext, entrant: Entrant, hostFor: HostFor): Promise<void> {
  const { number, worktree, loop, choice } = entrant;
  const inCopy = await entrant.place.open({ id: worktree, name: worktree });
  let measured = Promise.resolve();
  try {
    const tell = (news: Phrase, level?: 'info' | 'warning' | 'error'): void =>
      context.notify(phrase('attempts.news', { number, news }), level);
    inCopy.subscribe((event) => {
      if (event.type === 'notice') tell(event.phrase, event.level);
      else if (event.type === 'tool_result' && event.refused && event.brief) tell(event.brief, 'warning');
      else if (event.type === 'activity' && event.phrase && !context.terminal) tell(event.phrase);
      // The live table shows the diff after each round. A failure here is ignored, since the final measurement would
      // report it.
      else if (event.type === 'turn_end' && context.terminal)
        measured = measured.then(() => measure(context, entrant, [])).catch(() => {});
    });
    if (choice) await inCopy.connect(choice);
    const { status, text, error } = await inCopy.agent.work(
      (own) => runRounds(hostFor(inCopy, own), loop),
      entrant.turn,
    );
    Object.assign(entrant, { status, text, error, ended: Date.now() });
  } finally {
    await Promise.all([inCopy.close(), measured]);
  }
  await measure(context, entrant, changedFiles(inCopy, loop.progress.started));
}

/** Resolves once all have ended, with the winner. One that changed the tests or the check wins only if no other passes. */
async function race(
  context: FeatureContext,
  entrants: Entrant[],
  stop: AbortController,
  hostFor: HostFor,
): Promise<Entrant | undefined> {
  const passed: Entrant[] = [];
  const draw = (rows = liveTable(entrants, context.t)): void => context.emit({ type: 'live', key: 'attempts', rows });
  const timer = context.terminal && setInterval(() => draw(), REDRAW_MS);
  const unsubscribe = context.subscribe((event) => {
    if (event.type !== 'usage') return;
    const entrant = entrants.find(({ worktree }) => event.agent.startsWith(`${worktree}/`));
    if (entrant) entrant.cost = addCost(entrant.cost, event.cost);
  });
  draw();
  await Promise.all(
    entrants.map(async (entrant) => {
      await play(context, entrant, hostFor).catch((error: unknown) =>
        Object.assign(entrant, { status: 'error', error: phraseOf(error) }),
      );
      entrant.ended ??= Date.now();
      if (entrant.loop.progress.passed && !entrant.error) {
        entrant.state = entrant.suspect.length > 0 ? 'flagged' : 'passed';
        passed.push(entrant);
      } else entrant.state = entrant.status === 'interrupted' ? 'stopped' : 'failed';
      if (entrant.state === 'passed') stop.abort();
      draw();
    }),
  );
  clearInterval(timer);
  unsubscribe();
  draw([]);
  return passed.find(({ state }) => state === 'passed') ?? passed[0];
}

type Verdict = Pick<TurnResult, 'status' | 'error'> & { outcome: Phrase };

async function applyWinner(context: FeatureContext, { number, place, turn }: Entrant): Promise<Verdict> {
  const { applyMerge, planMerge } = await loadWorktrees();
  try {
    await applyMerge(context, await planMerge(context, place.copy));
    return { status: turn.denied.length > 0 ? 'denied' : 'done', outcome: phrase('attempts.applied', { number }) };
  } catch (error) {
    return { status: 'error', error: phraseOf(error), outcome: phrase('attempts.unapplied', { number }) };
  }
}

function withoutWinner(entrants: Entrant[], interrupted: boolean): Verdict {
  if (interrupted) return { status: 'interrupted', outcome: phrase('attempts.interrupted') };
  const outcome = phrase('attempts.nonePassed');
  const [first] = entrants;
  return {
    status: entrants.every(({ status }) => status === first?.status) ? (first?.status ?? 'limit') : 'limit',
    error: outcome,
    outcome,
  };
}

export async function runAttempts(
  context: FeatureContext,
  turn: Turn,
  mission: Mission,
  request: LoopRequest,
  hostFor: HostFor,
): Promise<LoopOutcome> {
  if (context.mode === 'plan') throw new WeftError(phrase('loop.inPlanMode'), 'usage');
  const choices = await chooseModels(context, request);
  const { makeWorkplaces, movePaths, removeIfEmpty } = await loadWorktrees();
  if (choices.length > 1) context.notify(phrase('attempts.cost', { count: choices.length }));
  context.emit({ type: 'activity', phrase: phrase('attempts.copying') });
  const places = await makeWorkplaces(context, 'attempt', choices.length, turn.signal)
    .catch((error: unknown) => (turn.signal.aborted ? [] : Promise.reject(error)))
    .finally(() => context.emit({ type: 'activity' }));

  const stop = new AbortController();
  const signal = AbortSignal.any([turn.signal, stop.signal]);
  const entrants = places.map((place, index): Entrant => {
    const choice = choices[index];
    // A check or a goal that names the project by its full path must mean the copy.
    const own = mapStrings(mission, (text) => movePaths(text, context.places.project, place.copy.files));
    const model = choice?.model ?? context.agent.model.info.id;
    const fresh = { state: 'running' as const, began: Date.now(), cost: 0, changed: [], suspect: [], text: '' };
    const counts = { signal, maxSteps: turn.maxSteps, steps: 0, denied: [] };
    return {
      ...fresh,
      number: index + 1,
      worktree: place.copy.name,
      model,
      loop: newLoop(own),
      asked: mission,
      place,
      choice,
      turn: counts,
    };
  });
  try {
    const first = await race(context, entrants, stop, hostFor);
    const winner = turn.signal.aborted ? undefined : first;
    const { outcome, ...ending } = winner
      ? await applyWinner(context, winner)
      : withoutWinner(entrants, turn.signal.aborted);
    const kept = await Promise.all(
      places.map(async ({ copy }) => {
        // When none has passed, even a copy without changes holds a loop that can be resumed.
        if (!winner && !turn.signal.aborted) return [code(copy.name)];
        const work = await removeIfEmpty(context, copy);
        return work.length > 0 ? [`${code(copy.name)} (${work.map(context.t).join('; ')})`] : [];
      }),
    );
    const report = context.mask(attemptsReport(entrants, { outcome, winner, kept: kept.flat() }, context.t));
    context.agent.inbox.add(note('loop', `The user ran attempts at this goal: ${mission.goal}\n${report}`));
    const result = {
      ...ending,
      text: `${winner?.text.trim() ?? ''}\n\n${report}`.trim(),
      steps: entrants.reduce((sum, entrant) => sum + entrant.turn.steps, 0),
      denied: (winner ? [winner] : entrants).flatMap((entrant) => entrant.turn.denied),
      attempts: entrants.map(summaryOf),
    };
    return { result, report, cause: winner ? undefined : 'round' };
  } finally {
    for (const { release } of places) release();
  }
}
