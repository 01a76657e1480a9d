import type { Scope, Turn } from '../../core/agent.ts';
import { type JudgedCall, mayChangeFiles } from '../../core/tool.ts';
import { followProject } from '../../host/paths.ts';
import { newId } from '../../host/private-files.ts';
import type { FeatureContext } from '../../runtime/context.ts';
import type { Feature, FeatureModule, SlashCommand } from '../../runtime/feature.ts';
import type { Subcommand } from '../../runtime/subcommand.ts';
import { Journal } from './checkpoints/journal.ts';
import { isLargeRepository } from './checkpoints/limits.ts';
import { kindOfChange } from './checkpoints/state.ts';
import type { CountedFile } from './diff.ts';
import {
  briefList,
  conversationTurns,
  fileChanges,
  reversalNotes,
  shownPath,
  TURN_KEY,
  type TurnMark,
} from './history.ts';
import { phrase } from './phrases.ts';
import type { Recorder } from './recorder.ts';

declare module '../../core/events.ts' {
  interface FeatureEvents {
    /** What changed while a command, or a tool that weft cannot see into, ran. It precedes the call's result. */
    files_changed: { id: string; files: { path: string; kind: 'created' | 'changed' | 'deleted' }[] };
    /** What the turn has changed, if anything. It precedes `turn_end`, and is sent only in the terminal. */
    turn_changes: { files: CountedFile[] };
    /** The conversation is back to before this prompt, which the user may want to edit and send again. */
    rewound: { prompt: string };
  }
}

interface Undo extends Feature {
  recorder(): Promise<Recorder>;
}

const REQUEST_CHARS = 60;
/** The first scan of a large repository waits this long, so that the first request is sent before it. */
const WARM_UP_DELAY_MS = 50;

/** The files that this conversation's turns have changed since a time, as shown to people. Undone turns do not count. */
export function changedFiles(context: FeatureContext, since = 0): string[] {
  const turns = conversationTurns(context).filter(({ started }) => started >= since);
  return fileChanges(context, turns).map(({ path }) => shownPath(context, path));
}

/** Runs a hook, so that what it changes is undone with the turn. `line` is its command, or else its name. */
export async function coverChanges<T>(context: FeatureContext, line: string, run: () => Promise<T>): Promise<T> {
  return (await context.feature(undo).recorder()).aroundHook(line, run);
}

/** Records what `change` does to these absolute paths as one turn of its own. It needs no conversation. */
export async function recordAsTurn<T>(context: FeatureContext, paths: string[], change: () => Promise<T>): Promise<T> {
  return (await context.feature(undo).recorder()).asOwnTurn(paths, change);
}

function createUndo(context: FeatureContext): Undo {
  const { places } = context;
  const journal = new Journal(places);
  const modelTurns = new WeakSet<Turn>();
  let warmUp: NodeJS.Timeout | undefined;
  let recorder: Promise<Recorder> | undefined;
  const open = (): Promise<Recorder> => {
    recorder ??= import('./recorder.ts').then(({ Recorder }) => new Recorder(context));
    return recorder;
  };

  /**
   * Whether the call needs a checkpoint. A command in a read-only sandbox needs none, because it can change nothing.
   * Nor does a command that the user typed, unless it runs within a turn of the model, as a loop's check does.
   */
  function isRecorded({ typedByUser, turn }: Scope, { action, confinement }: JudgedCall): boolean {
    const changing = action.effects.filter(mayChangeFiles);
    return (
      (!typedByUser || modelTurns.has(turn)) &&
      changing.some(({ kind }) => kind !== 'command' || confinement !== 'read-only')
    );
  }

  async function record<T>({ agent, turn }: Scope, judged: JudgedCall, run: () => Promise<T>): Promise<T> {
    return (await open()).aroundCall(judged, turn.signal, run, (changes) => {
      const files = changes.map((change) => ({ path: shownPath(context, change.path), kind: kindOfChange(change) }));
      if (files.length > 0) agent.emit({ type: 'files_changed', id: judged.call.id, files });
    });
  }

  const command = (name: 'undo' | 'redo' | 'rewind' | 'recover' | 'diff', usage?: string): SlashCommand => {
    const run = async (argument: string): Promise<void> => {
      followProject(places);
      await (await import('./commands.ts')).COMMANDS[name](context, await open(), argument.trim());
    };
    const summary = phrase(`undo.summary.${name}`);
    if (name === 'diff') return { name, usage, summary, run, whileBusy: true };
    return { name, usage, summary, run: (argument) => context.agent.work(() => run(argument)) };
  };

  return {
    recorder: open,
    async turnStart({ agent, turn }, prompts) {
      if (agent.parent) return;
      modelTurns.add(turn);
      await (await recorder)?.settle();
      const { session } = context;
      const last = session.state<TurnMark>(TURN_KEY);
      if (!recorder && context.mode !== 'plan' && isLargeRepository(places))
        warmUp = setTimeout(() => void open().then((opened) => opened.warmUp()), WARM_UP_DELAY_MS);
      for (const message of last ? reversalNotes(context, last) : []) agent.inbox.add(message);
      // A turn that no user message started, such as a loop's later round, is named by the first line of its note.
      const own = prompts.find(({ note }) => !note)?.text;
      const text = context.mask(
        own ?? (prompts[0] ?? agent.inbox.notes.at(-1))?.text.match(/^<weft>([^<\n]*)/)?.[1] ?? '',
      );
      const request = text.trim().slice(0, REQUEST_CHARS).replace(/\s+/g, ' ').toWellFormed();
      const mark: TurnMark = { id: newId(), started: Date.now(), after: journal.latest, entry: session.head, request };
      session.setState(TURN_KEY, mark);
    },
    async warnings(scope, judged) {
      return isRecorded(scope, judged) ? (await open()).warnings(judged, scope.turn.signal) : [];
    },
    async aroundRun(scope, judged, run) {
      const work = isRecorded(scope, judged) ? () => record(scope, judged, run) : run;
      return warmUp && recorder && judged.action.effects.length > 0 ? (await recorder).withScanPaused(work) : work();
    },
    carryOver(agent) {
      const paths = agent.parent ? [] : changedFiles(context);
      return paths.length > 0 ? `Files changed so far: ${briefList(paths)}` : undefined;
    },
    async turnEnd({ agent }) {
      if (agent.parent) return;
      clearTimeout(warmUp);
      const opened = await recorder;
      await opened?.endTurn();
      if (!opened || !context.terminal) return;
      const mark = context.session.state<TurnMark>(TURN_KEY);
      const changes = fileChanges(
        context,
        journal.turns(({ id }) => id === mark?.id),
      );
      if (changes.length === 0) return;
      const { countLines } = await import('./diff.ts');
      agent.emit({ type: 'turn_changes', files: await opened.use(({ store }) => countLines(context, store, changes)) });
    },
    commands: () => [
      command('undo'),
      command('redo'),
      command('diff', '[last]'),
      command('rewind', '[n] [both|files|conversation]'),
      command('recover', '[path]'),
    ],
    close: async () => (await recorder)?.close(),
  };
}

export const undo: FeatureModule<Undo> = {
  create: createUndo,
  subcommands: [
    ...(['undo', 'redo'] as const).map(
      (direction): Subcommand => ({
        name: direction,
        usage: '[--yes]',
        summary: phrase(direction === 'undo' ? 'help.undo' : 'help.redo'),
        flags: { yes: { type: 'boolean', short: 'y' } },
        run: async (invocation) => (await import('./subcommand.ts')).runReversal(invocation, direction),
      }),
    ),
    {
      name: 'recover',
      usage: '[PATH]',
      summary: phrase('undo.summary.recover'),
      run: async (invocation) => (await import('./subcommand.ts')).runRecover(invocation),
    },
  ],
};
