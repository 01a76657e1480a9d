/** Puts a checkpoint around every call that may change files, and says beforehand what it cannot cover. */

import { createQueue } from '../../core/abort.ts';
import { messageOf, WeftError } from '../../core/errors.ts';
import { formatBytes } from '../../core/printable.ts';
import type { Action, ToolOutput } from '../../core/tool.ts';
import { gitHead } from '../../host/git.ts';
import { newId } from '../../host/private-files.ts';
import type { Phrase } from '../../i18n/index.ts';
import { isSecretFile } from '../../policy/sensitive.ts';
import type { FeatureContext } from '../../runtime/context.ts';
import type { NamedPaths } from '../../shell/footprint.ts';
import { type Checkpoint, Checkpoints } from './checkpoints/checkpoints.ts';
import type { TurnHeader } from './checkpoints/journal.ts';
import type { RawPath } from './checkpoints/state.ts';
import { briefList, shownPath, TURN_KEY, type TurnMark } from './history.ts';
import { phrase } from './phrases.ts';

const MAX_WARNED_PATHS = 8;
/** Matches commands that may touch what a scan leaves out even when nothing is ignored. */
const BEYOND_SCAN = /\.git\b|node_modules|\bmv\b|prune|filter-repo/;

export class Recorder {
  readonly #context: FeatureContext;
  readonly #checkpoints: Checkpoints;
  /** With two calls at once, neither's changes could be told from the other's. */
  readonly #inOrder = createQueue();
  readonly #told = new Set<string>();
  /** The effects of the call whose warnings were shown with its approval, so that they are not shown twice. */
  #warned: string | undefined;
  #turn: TurnHeader | undefined;
  #recovered = false;

  constructor(context: FeatureContext) {
    this.#context = context;
    this.#checkpoints = new Checkpoints(context.places, context.platform, isSecretFile);
  }

  /** Runs the task while no call does, after completing the records that killed runs left unfinished. */
  use<T>(task: (checkpoints: Checkpoints) => Promise<T>): Promise<T> {
    return this.#inOrder(async () => {
      await this.#checkpoints.recover();
      return task(this.#checkpoints).finally(() => this.#checkpoints.tidy());
    });
  }

  warmUp(): Promise<void> {
    return this.#inOrder(async () => this.#checkpoints.warmUp());
  }

  warnings(action: Action, signal: AbortSignal): Promise<Phrase[]> {
    return this.#inOrder(async () => {
      const checkpoint = await this.#checkpoint(action, signal, true);
      const { files, bytes } = checkpoint.removed;
      this.#warned = JSON.stringify(action.effects);
      const count = files > 0 ? [phrase('undo.affects', { count: files, size: formatBytes(bytes) })] : [];
      const outside = checkpoint.outside.length > 0 ? [phrase('undo.outside', this.#list(checkpoint.outside))] : [];
      const warnings = this.#coverageWarnings(checkpoint);
      return [...count, ...outside, ...warnings];
    });
  }

  around(action: Action, signal: AbortSignal, run: () => Promise<ToolOutput>): Promise<ToolOutput> {
    return this.#inOrder(async () => {
      const checkpoint = await this.#checkpoint(action, signal, false);
      const warnings = this.#coverageWarnings(checkpoint);
      if (this.#warned !== JSON.stringify(action.effects))
        for (const warning of warnings) this.#context.notify(warning, 'warning');
      this.#warned = undefined;
      if (checkpoint.unscanned) this.#told.add(checkpoint.unscanned);
      for (const path of checkpoint.unsaved.other) this.#told.add(path);
      let finish: () => Promise<RawPath[]>;
      try {
        finish = checkpoint.begin(this.#currentTurn());
      } catch (error) {
        throw this.#unavailable(error);
      }
      try {
        return await run();
      } finally {
        await finish().then(
          (movedIn) => movedIn.length > 0 && this.#context.notify(phrase('undo.movedIn', this.#list(movedIn))),
          (error: unknown) => this.#context.notify(phrase('undo.unrecorded', { detail: messageOf(error) }), 'warning'),
        );
      }
    });
  }

  tidy(): Promise<void> {
    return this.#inOrder(async () => this.#checkpoints.tidy());
  }

  close(): Promise<void> {
    return this.#inOrder(async () => this.#checkpoints.close());
  }

  async #checkpoint({ effects }: Action, signal: AbortSignal, asking: boolean): Promise<Checkpoint> {
    const written = effects.flatMap((effect) => (effect.kind === 'write' ? [effect.path] : []));
    const line = effects.flatMap((effect) => (effect.kind === 'command' ? [effect.command] : [])).join('\n');
    const named = async (needed: boolean): Promise<NamedPaths> => {
      if (!line || !(needed || asking || BEYOND_SCAN.test(line))) return { all: written, removed: [] };
      return (await import('../../shell/footprint.ts')).namedPaths(
        line,
        this.#context.places,
        this.#context.shell.program.syntax,
      );
    };
    try {
      if (!this.#recovered) await this.#checkpoints.recover();
      this.#recovered = true;
      return await (line || effects.some(({ kind }) => kind === 'opaque')
        ? this.#checkpoints.beforeCommand(named, signal)
        : this.#checkpoints.beforeWrite(written));
    } catch (error) {
      throw signal.aborted ? error : this.#unavailable(error);
    }
  }

  /**
   * Warns of what undo will not cover. A path that the call names is reported every time, and anything else only once.
   */
  #coverageWarnings({ unsaved, repositories, unscanned }: Checkpoint): Phrase[] {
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

  /** A call outside any turn, such as a loop's check, joins the turn before it. */
  #currentTurn(): TurnHeader {
    const { session, places } = this.#context;
    const mark = session.state<TurnMark>(TURN_KEY);
    if (this.#turn?.session !== session.id || (mark && mark.id !== this.#turn.id)) {
      const { id, started } = mark ?? { id: newId(), started: Date.now() };
      this.#turn = { id, started, session: session.id, head: gitHead(places.project) };
    }
    return this.#turn;
  }

  #unavailable(error: unknown): WeftError {
    return new WeftError(phrase('undo.unavailable', { detail: messageOf(error) }));
  }
}
