import type { Scope } from '../../core/agent.ts';
import type { JudgedCall } from '../../core/tool.ts';
import { mayChangeFiles } from '../../core/tool.ts';
import { gitIndexBytes } from '../../host/git.ts';
import { newId } from '../../host/private-files.ts';
import type { FeatureContext } from '../../runtime/context.ts';
import type { Feature, FeatureModule, SlashCommand } from '../../runtime/feature.ts';
import type { Checkpoints } from './checkpoints/checkpoints.ts';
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

type Commands = typeof import('./commands.ts');

const REQUEST_CHARS = 60;
/** From about 3,000 files, the first scan is worth starting while the model answers. */
const LARGE_INDEX_BYTES = 250_000;
/** That scan waits this long, so that the first request is sent before it. */
const WARM_UP_DELAY_MS = 50;

/** The files that this conversation's turns have changed since a time, as shown to people. Undone turns do not count. */
export function changedFiles(context: FeatureContext, since = 0): string[] {
  return fileChanges(conversationTurns(context, since)).map(({ path }) => shownPath(context, path));
}

/** A command in a read-only sandbox can change nothing, so it needs no checkpoint and need not wait for other calls. */
function isRecorded({ typedByUser }: Scope, { action, confinement }: JudgedCall): boolean {
  const changing = action.effects.filter(mayChangeFiles);
  return !typedByUser && changing.some(({ kind }) => kind !== 'command' || confinement !== 'read-only');
}

function createUndo(context: FeatureContext): Feature {
  let toldOfJobs = false;
  let warmUp: NodeJS.Timeout | undefined;
  let recorder: Promise<Recorder> | undefined;
  const open = (): Promise<Recorder> => {
    recorder ??= import('./recorder.ts').then(({ Recorder }) => new Recorder(context));
    return recorder;
  };

  const command = (
    name: 'undo' | 'redo' | 'diff' | 'rewind',
    usage: string | undefined,
    run: (commands: Commands, checkpoints: Checkpoints, argument: string) => Promise<void>,
  ): SlashCommand => ({
    name,
    usage,
    summary: phrase(`undo.summary.${name}`),
    run: (argument) =>
      context.agent.work(async () => {
        const commands = await import('./commands.ts');
        await (await open()).use((checkpoints) => run(commands, checkpoints, argument.trim()));
      }),
  });

  return {
    turnStart({ agent }, prompts) {
      if (agent.parent) return;
      const { session } = context;
      const last = session.state<TurnMark>(TURN_KEY);
      if (!recorder && context.mode !== 'plan' && gitIndexBytes(context.places.project) > LARGE_INDEX_BYTES)
        warmUp = setTimeout(() => void open().then((opened) => opened.warmUp()), WARM_UP_DELAY_MS);
      for (const message of last ? reversalNotes(context, last) : []) agent.inbox.add(message);
      // A later round of a loop has only a note, whose first line names it.
      const own = prompts.find(({ note }) => !note)?.text;
      const text = context.mask(own ?? prompts[0]?.text.match(/^<weft>([^<\n]*)/)?.[1] ?? '');
      const request = text.trim().slice(0, REQUEST_CHARS).replace(/\s+/g, ' ').toWellFormed();
      session.setState(TURN_KEY, { id: newId(), started: Date.now(), entry: session.head, request } satisfies TurnMark);
    },
    async warnings(scope, judged) {
      return isRecorded(scope, judged) ? (await open()).warnings(judged.action, scope.turn.signal) : [];
    },
    async aroundRun(scope, judged, run) {
      const { call, action } = judged;
      if (call.name === 'shell' && call.args.background && !toldOfJobs) {
        toldOfJobs = true;
        context.notify(phrase('undo.background'));
      }
      return isRecorded(scope, judged) ? (await open()).around(action, scope.turn.signal, run) : run();
    },
    carryOver(agent) {
      const paths = agent.parent ? [] : changedFiles(context);
      return paths.length > 0 ? `Files changed so far: ${briefList(paths)}` : undefined;
    },
    async turnEnd({ agent }) {
      if (agent.parent) return;
      clearTimeout(warmUp);
      await (await recorder)?.tidy();
    },
    commands: () => [
      command('undo', undefined, ({ step }, checkpoints, argument) => step(context, checkpoints, 'undo', argument)),
      command('redo', undefined, ({ step }, checkpoints, argument) => step(context, checkpoints, 'redo', argument)),
      command('diff', '[last]', ({ diff }, checkpoints, argument) => diff(context, checkpoints, argument)),
      command('rewind', '[n] [both|files|conversation]', ({ rewind }, checkpoints, argument) =>
        rewind(context, checkpoints, argument),
      ),
    ],
    close: async () => (await recorder)?.close(),
  };
}

export const undo: FeatureModule = {
  create: createUndo,
  subcommands: (['undo', 'redo'] as const).map((direction) => ({
    name: direction,
    usage: '[--yes]',
    summary: phrase(direction === 'undo' ? 'help.undo' : 'help.redo'),
    flags: { yes: { type: 'boolean', short: 'y' } },
    run: async (invocation) => (await import('./subcommand.ts')).runReversal(invocation, direction),
  })),
};
