/** What `weft undo` and `weft redo` share. */
import { createInterface } from 'node:readline/promises';
import { WeftError } from '../../core/errors.ts';
import { printError, printLine } from '../../host/stdio.ts';
import type { Invocation } from '../../runtime/subcommand.ts';
import { EXIT } from '../../runtime/subcommand.ts';
import { projectTurns } from './history.ts';
import { phrase } from './phrases.ts';
import { Recorder } from './recorder.ts';
import { type Direction, hasHeadMoved, nextTurns, previewText, reverseTurns } from './reversal.ts';

const MAX_PREVIEWED = 40;

async function confirm(question: string): Promise<boolean> {
  const terminal = createInterface({ input: process.stdin, output: process.stderr });
  const closed = new Promise<string>((resolve) => terminal.once('close', () => resolve('')));
  const answer = await Promise.race([terminal.question(`${question} [y/N] `).catch(() => ''), closed]);
  terminal.close();
  return /^(y|yes|s|sim)$/i.test(answer.trim());
}

export async function runReversal(invocation: Invocation, direction: Direction): Promise<number> {
  if (invocation.words.length > 0) throw new WeftError(phrase('undo.noArguments', { name: direction }), 'usage');
  const context = await invocation.open();
  const recorder = new Recorder(context);
  const code = await recorder.use(async (checkpoints) => {
    const turns = nextTurns(projectTurns(context), direction);
    if (turns.length === 0) {
      printLine(context.t(phrase(`undo.nothing.${direction}`)));
      return EXIT.done;
    }
    if (hasHeadMoved(context, turns) && !invocation.has('yes')) {
      printError(`${context.t(phrase('undo.headMoved'))}\n${previewText(context, turns, MAX_PREVIEWED)}`);
      if (!process.stdin.isTTY) printError(context.t(phrase('undo.needsYes')));
      if (!process.stdin.isTTY || !(await confirm(context.t(phrase('undo.goOn'))))) return EXIT.denied;
    }
    const { text, complete } = await reverseTurns(context, checkpoints, turns, {
      limit: Infinity,
      force: invocation.has('yes'),
    });
    printLine(text);
    return complete ? EXIT.done : EXIT.error;
  });
  await recorder.close();
  return code;
}
