/** Puts a checkpoint around all that may change files, and says beforehand what it cannot cover. */

import { createQueue, untilAborted } from '../../core/abort.ts';
import { uptimeMs } from '../../core/clock.ts';
import { messageOf, WeftError } from '../../core/errors.ts';
import { formatBytes } from '../../core/printable.ts';
import type { JudgedCall } from '../../core/tool.ts';
import { gitHead } from '../../host/git.ts';
import { newId } from '../../host/private-files.ts';
import type { Job } from '../../host/shell-runner.ts';
import type { Phrase } from '../../i18n/index.ts';
import type { FeatureContext } from '../../runtime/context.ts';
import type { NamedPaths } from '../../shell/footprint.ts';
import {
  type Activity,
  type Coverage,
  filesInsteadOfScan,
  pathsInArguments,
  type Write,
} from './checkpoints/activity.ts';
import { Checkpoints } from './checkpoints/checkpoints.ts';
import type { TurnHeader } from './checkpoints/journal.ts';
import { isLargeRepository } from './checkpoints/limits.ts';
import { emptyScan } from './checkpoints/named-scan.ts';
import type { RawPath } from './checkpoints/state.ts';
import { briefList, netFileChanges, shownPath, TURN_KEY, type TurnMark } from './history.ts';
import { phrase } from './phrases.ts';

const MAX_WARNED_PATHS = 8;
const LABEL_CHARS = 2000;
/**
 * The wait before a job's changes are next recorded is a quarter of its age, within these bounds, so that a long job
 * costs little.
 */
const JOB_LOOK_MS = { least: 250, most: 30_000 };

export class Recorder {
  readonly #context: FeatureContext;
  readonly #checkpoints: Checkpoints;
  readonly #isLarge: boolean;
  readonly #inOrder = createQueue();
  /** The uncovered paths, and the reasons for not scanning, of which the user has been warned already. */
  readonly #told = new Set<string>();
  /** The effects of the calls whose warnings were shown with their approval, so that they are not shown twice. */
  readonly #warned = new Set<string>();
  /** Each running job, with the timer of the next look at what it has changed. */
  readonly #jobs = new Map<Job, { work: Activity | Write; timer?: NodeJS.Timeout }>();
  #turn: TurnHeader | undefined;
  /** The turn that `asOwnTurn` has made. */
  #ownTurn: TurnHeader | undefined;
  #isClosed = false;
  #isFailing = false;
  #recovered: Promise<void> | undefined;

  constructor(context: FeatureContext) {
    this.#context = context;
    this.#isLarge = isLargeRepository(context.places);
    this.#checkpoints = new Checkpoints({
      places: context.places,
      platform: context.platform,
      turn: () => this.#ownTurn ?? this.#currentTurn(),
      namedPaths: (line) => this.#namedPaths(line),
      onMovedIn: (paths) => context.notify(phrase('undo.movedIn', this.#list(paths))),
    });
  }

  /** Runs the task on a journal that is up to date, also with what killed runs left unfinished. */
  use<T>(task: (checkpoints: Checkpoints) => Promise<T>): Promise<T> {
    return this.#inOrder(async () => {
      await this.#checkpoints.recover();
      await this.#checkpoints.settle();
      return task(this.#checkpoints).finally(() => this.#checkpoints.tidy());
    });
  }

  warmUp(): Promise<void> {
    return this.#checkpoints.warmUp(false);
  }

  /** Pauses the first scan while a call runs, unless something waits for that scan. */
  withScanPaused<T>(run: () => Promise<T>): Promise<T> {
    return this.#checkpoints.withScanPaused(run);
  }

  async warnings(judged: JudgedCall, signal: AbortSignal): Promise<Phrase[]> {
    const { coverage } = (await this.#prepare(judged, signal, 'asking')) ?? {};
    if (!coverage) return [];
    const { files, bytes } = coverage.removed;
    this.#warned.add(JSON.stringify(judged.action.effects));
    const count = files > 0 ? [phrase('undo.affects', { count: files, size: formatBytes(bytes) })] : [];
    const outside = coverage.outside.length > 0 ? [phrase('undo.outside', this.#list(coverage.outside))] : [];
    return [...count, ...outside, ...this.#coverageWarnings(coverage)];
  }

  /** Records the call, and tells `onChanges` what a command or an opaque tool has changed. */
  async aroundCall<T>(
    judged: JudgedCall,
    signal: AbortSignal,
    run: () => Promise<T>,
    onChanges: (changes: Activity['changes']) => void,
  ): Promise<T> {
    const prepared = await this.#prepare(judged, signal, 'beginning');
    if (!prepared) return run();
    const { work, coverage, line } = prepared;
    if (!this.#warned.delete(JSON.stringify(judged.action.effects)))
      for (const warning of this.#coverageWarnings(coverage)) this.#context.notify(warning, 'warning');
    if (coverage.unscanned) this.#told.add(coverage.unscanned);
    for (const path of coverage.unsaved.other) this.#told.add(path);
    try {
      return await run();
    } finally {
      const goesOn = this.#adoptJob(line, work);
      await this.#recording(() => this.#checkpoints.end(work, goesOn));
      if (line || 'line' in work) onChanges(netFileChanges(work.changes));
    }
  }

  /** A hook may be a guard, so it runs even if no checkpoint can be saved. */
  async aroundHook<T>(line: string, run: () => Promise<T>): Promise<T> {
    if (this.#isClosed) return run();
    const activity = this.#activity('hook', line, line);
    await this.#checkpoints.warmUp();
    await this.#recording(async () => {
      await this.#recoverOnce();
      await this.#checkpoints.prepare(activity);
      await this.#checkpoints.begin(activity);
    });
    return run().finally(() => this.#recording(() => this.#checkpoints.end(activity)));
  }

  /** Records what `change` does to the files as a turn by itself. */
  async asOwnTurn<T>(files: string[], change: (checkpoints: Checkpoints) => Promise<T>): Promise<T> {
    try {
      const work = await this.use(async (checkpoints) => {
        const { work } = await checkpoints.prepareWrite(files);
        this.#ownTurn = this.#header();
        await checkpoints.begin(work);
        return work;
      });
      return await change(this.#checkpoints).finally(() => this.#recording(() => this.#checkpoints.end(work)));
    } finally {
      this.#ownTurn = undefined;
      await this.#inOrder(async () => this.#checkpoints.tidy());
    }
  }

  /** Records what jobs have changed so far. */
  settle(): Promise<void> {
    return this.#recording(() => this.#checkpoints.settle());
  }

  endTurn(): Promise<void> {
    this.#warned.clear();
    return this.#recording(async () => {
      await this.#checkpoints.verify();
      this.#checkpoints.tidy();
    });
  }

  async close(): Promise<void> {
    this.#isClosed = true;
    // A job may change files as it ends.
    await Promise.all([...this.#jobs.keys()].map((job) => job.command.stop().then(() => this.#endJob(job))));
    await this.#recording(() => this.#checkpoints.verify());
    await this.#inOrder(async () => this.#checkpoints.close());
  }

  /**
   * Saves what the call may change, and with `beginning` also starts its record. Resolves with nothing for a command
   * that can only read.
   */
  async #prepare(
    { call, action }: JudgedCall,
    signal: AbortSignal,
    purpose: 'asking' | 'beginning',
  ): Promise<{ work: Activity | Write; coverage: Coverage; line: string } | undefined> {
    const { effects, subject } = action;
    const checkpoints = this.#checkpoints;
    const line = effects.flatMap((effect) => (effect.kind === 'command' ? [effect.command] : [])).join('\n');
    const opaque = effects.find((effect) => effect.kind === 'opaque');
    const activity = line || opaque ? this.#activity('call', line, line || opaque?.name || subject) : undefined;
    if (activity && !line) activity.named = pathsInArguments(call.args, this.#context.places);
    if (activity && line) activity.named = await this.#namedPaths(line);
    if (activity?.named?.readsOnly) return undefined;
    const { places } = this.#context;
    // These files are saved one by one. Without such a list, the whole project is scanned.
    const files = activity
      ? this.#isLarge && activity.named && filesInsteadOfScan(activity.named, places)
      : effects.flatMap((effect) => (effect.kind === 'write' ? [effect.path] : []));
    if (!files) await untilAborted(checkpoints.warmUp(), signal);
    return this.#inOrder(async () => {
      await this.#recoverOnce();
      const prepared =
        activity && !files
          ? { work: activity, coverage: await checkpoints.prepare(activity, signal) }
          : await checkpoints.prepareWrite(files || []);
      if (purpose === 'beginning') await checkpoints.begin(prepared.work);
      return { ...prepared, line };
    }).catch((error: unknown) => {
      throw signal.aborted ? error : new WeftError(phrase('undo.unavailable', { detail: messageOf(error) }));
    });
  }

  #activity(kind: Activity['kind'], line: string, label: string): Activity {
    return { kind, line, label: this.#context.mask(label).slice(0, LABEL_CHARS), ignored: emptyScan(), changes: [] };
  }

  async #namedPaths(line: string): Promise<NamedPaths> {
    const { places, shell } = this.#context;
    return (await import('../../shell/footprint.ts')).namedPaths(line, places, shell.program.syntax);
  }

  async #recoverOnce(): Promise<void> {
    this.#recovered ??= this.#checkpoints.recover();
    await this.#recovered.catch((error: unknown) => {
      this.#recovered = undefined;
      throw error;
    });
  }

  /** Queues the task. Its failure does not stop the work, and is reported unless the task before failed too. */
  async #recording(task: () => Promise<void>): Promise<void> {
    try {
      await this.#inOrder(task);
      this.#isFailing = false;
    } catch (error) {
      if (!this.#isFailing) this.#context.notify(phrase('undo.unrecorded', { detail: messageOf(error) }), 'warning');
      this.#isFailing = true;
    }
  }

  /** If the command has left a job behind, goes on recording until that ends. */
  #adoptJob(line: string, work: Activity | Write): boolean {
    const job = [...this.#context.shell.jobs.values()].find(
      (one) => one.line === line && one.command.running && !this.#jobs.has(one),
    );
    if (!job) return false;
    const [watched, started] = [{ work, timer: undefined as NodeJS.Timeout | undefined }, uptimeMs()];
    const lookLater = (): void => {
      const delay = Math.min(JOB_LOOK_MS.most, Math.max(JOB_LOOK_MS.least, (uptimeMs() - started) / 4));
      if (this.#jobs.has(job)) watched.timer = setTimeout(() => this.settle().then(lookLater), delay).unref();
    };
    this.#jobs.set(job, watched);
    lookLater();
    void job.command.ended.then(() => this.#endJob(job));
    return true;
  }

  async #endJob(job: Job): Promise<void> {
    const watched = this.#jobs.get(job);
    if (!watched) return;
    this.#jobs.delete(job);
    clearTimeout(watched.timer);
    await this.#recording(() => this.#checkpoints.end(watched.work));
  }

  /**
   * Warns of what undo will not cover. A path that the call names is reported every time, and anything else only once.
   */
  #coverageWarnings({ unsaved, repositories, unscanned }: Coverage): Phrase[] {
    const isUntold = (key: string): boolean => !this.#told.has(key);
    const lost = [...unsaved.named, ...unsaved.other.filter(isUntold)];
    return [
      ...(unscanned && isUntold(unscanned) ? [phrase(`undo.narrow.${unscanned}`)] : []),
      ...(lost.length > 0 ? [phrase('undo.tooLarge', this.#list(lost))] : []),
      ...(repositories.length > 0 ? [phrase('undo.gitState', this.#list(repositories))] : []),
    ];
  }

  #list(paths: RawPath[]): { paths: string } {
    return {
      paths: briefList(
        paths.map((path) => shownPath(this.#context, path)),
        MAX_WARNED_PATHS,
      ),
    };
  }

  #header({ id, started } = { id: newId(), started: Date.now() }): TurnHeader {
    return { id, started, session: this.#context.session.id, head: gitHead(this.#context.places.project) };
  }

  /** What runs outside any turn, such as a job or a loop's check, joins the turn before it. */
  #currentTurn(): TurnHeader {
    const { session } = this.#context;
    const mark = session.state<TurnMark>(TURN_KEY);
    if (this.#turn?.session !== session.id || (mark && mark.id !== this.#turn.id)) this.#turn = this.#header(mark);
    return this.#turn;
  }
}
