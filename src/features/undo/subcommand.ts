/** `weft undo`, `weft redo` and `weft recover`. */
import { WeftError } from '../../core/errors.ts';
import { printError, printLine } from '../../host/stdio.ts';
import { EXIT, type Invocation } from '../../runtime/subcommand.ts';
import type { Direction } from './checkpoints/journal.ts';
import { projectTurns } from './history.ts';
import { phrase } from './phrases.ts';
import { Recorder } from './recorder.ts';
import { recover } from './recover.ts';
import { askAndReverse, nextTurns, type Result, uncoveredLines } from './reversal.ts';

export async function runReversal(invocation: Invocation, direction: Direction): Promise<number> {
  if (invocation.words.length > 0) throw new WeftError(phrase('undo.noArguments', { name: direction }), 'usage');
  const context = await invocation.open();
  const recorder = new Recorder(context);
  const reversing = recorder.use(async (checkpoints): Promise<Result> => {
    const next = nextTurns(projectTurns(context), direction);
    if (next.turns.length === 0) {
      const uncovered = direction === 'undo' ? uncoveredLines(context, checkpoints) : [];
      return { status: 'done', text: [context.t(phrase(`undo.nothing.${direction}`)), ...uncovered].join('\n') };
    }
    return askAndReverse(context, checkpoints, {
      ...next,
      direction,
      yes: invocation.has('yes'),
      limit: Infinity,
      withDialogs: process.stdin.isTTY ? (task) => invocation.withDialogs(context.t, task) : undefined,
    });
  });
  const { status, text } = await reversing.finally(() => recorder.close());
  (status === 'denied' ? printError : printLine)(text);
  return EXIT[status];
}

export async function runRecover(invocation: Invocation): Promise<number> {
  const context = await invocation.open();
  const recorder = new Recorder(context);
  printLine(await recover(context, recorder, invocation.words.join(' '), Infinity).finally(() => recorder.close()));
  return EXIT.done;
}
