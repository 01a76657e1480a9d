import manifest from '../../../package.json' with { type: 'json' };
import { phraseOf, WeftError } from '../../core/errors.ts';
import type { TurnResult } from '../../core/events.ts';
import { NOTHING_SPENT } from '../../core/ledger.ts';
import { printError, printLine } from '../../host/stdio.ts';
import { translate } from '../../i18n/index.ts';
import type { Invocation, Subcommand } from '../../runtime/subcommand.ts';
import { EXIT } from '../../runtime/subcommand.ts';
import { resultEvent } from '../library/events.ts';
import { parseCommandLine } from './flags.ts';
import { createInvocation } from './invocation.ts';
import { printEvent } from './json-output.ts';
import { phrase } from './phrases.ts';
import { handleClosedOutput, handleSignals } from './signals.ts';

async function findSubcommand(args: string[], { words: [first], has }: Invocation): Promise<Subcommand | undefined> {
  // `weft -p "undo"` is a task, and `weft loop -p` is a loop.
  if (!first || (args[0] !== first && has('print'))) return undefined;
  return (await import('./subcommands.ts')).SUBCOMMANDS.find(({ name }) => name === first);
}

async function dispatch(args: string[], invocation: Invocation): Promise<number> {
  // A task such as `-hover` holds the letters of `-h` and `-v`, and must fail rather than print the help.
  if (invocation.has('print') && invocation.words.length === 0) parseCommandLine(args, {});

  if (invocation.has('version')) {
    printLine(manifest.version);
    return EXIT.done;
  }

  if (invocation.has('help')) {
    printLine((await import('./help.ts')).helpText(invocation.lang));
    return EXIT.done;
  }

  const subcommand = await findSubcommand(args, invocation);
  const line = parseCommandLine(args, subcommand?.flags ?? {});
  Object.assign(invocation, line, { words: line.words.slice(subcommand ? 1 : 0) });
  if (!line.has('worktree')) return run(invocation, subcommand);
  const { loadWorktrees } = await import('../../features/worktrees/index.ts');
  return (await loadWorktrees()).inWorktree(invocation, () => run(invocation, subcommand));
}

async function run(invocation: Invocation, subcommand: Subcommand | undefined): Promise<number> {
  if (subcommand) return subcommand.run(invocation);
  if (['print', 'json', 'output-schema'].some(invocation.has))
    return (await import('./headless.ts')).runTask(invocation);
  if (!process.stdin.isTTY || !process.stdout.isTTY) throw new WeftError(phrase('cli.noTerminal'), 'usage');
  return (await import('../tui/index.ts')).runTerminal(invocation);
}

/** The `result` of a run that ends outside a turn. */
function printEnding({ has, lang }: Invocation, ending: Pick<TurnResult, 'status' | 'error'>): void {
  if (has('json')) printEvent(resultEvent({ text: '', steps: 0, denied: [], ...ending }, NOTHING_SPENT, lang));
}

function report(error: unknown, invocation: Invocation): number {
  const cause = phraseOf(error);
  const kind = error instanceof WeftError ? error.kind : 'runtime';
  printError(translate(cause, invocation.lang));
  if (process.env.WEFT_DEBUG && error instanceof Error) printError(error.stack ?? '');
  const status = kind === 'limit' ? 'limit' : 'error';
  printEnding(invocation, { status, error: cause });
  return kind === 'usage' ? EXIT.usage : EXIT[status];
}

/** Pipes take their data asynchronously on some systems, and a failed write is reported late; `process.exit` would drop both. */
function drained(stream: NodeJS.WriteStream): Promise<unknown> {
  return new Promise((resolve) => (stream.writableLength > 0 ? stream.write('', resolve) : setImmediate(resolve)));
}

export async function main(args: string[]): Promise<never> {
  const invocation = createInvocation(parseCommandLine(args, 'lenient'));
  handleSignals(() => printEnding(invocation, { status: 'interrupted' }));
  handleClosedOutput();
  process.on('uncaughtException', (error) => process.exit(report(error, invocation)));

  const code = await dispatch(args, invocation).catch((error: unknown) => report(error, invocation));
  await Promise.all([drained(process.stdout), drained(process.stderr)]);
  process.exit(code);
}
