/** Runs without a person: the answer on stdout and progress on stderr, or one JSON event per line. */

import { WeftError } from '../../core/errors.ts';
import type { TurnResult } from '../../core/events.ts';
import { printable } from '../../core/printable.ts';
import { resumeLoop } from '../../features/loop/index.ts';
import { loadSchema, scriptResult } from '../../features/scripting/index.ts';
import { printError, redirectConsole } from '../../host/stdio.ts';
import { translate } from '../../i18n/index.ts';
import type { App } from '../../runtime/app.ts';
import { connectFor, expandTask } from '../../runtime/slash.ts';
import type { Invocation } from '../../runtime/subcommand.ts';
import { EXIT } from '../../runtime/subcommand.ts';
import { publicEvent, resultEvent, sessionEvent } from '../library/events.ts';
import type { WeftEvent } from '../library/types.ts';
import { openApp } from './invocation.ts';
import { printEvent } from './json-output.ts';
import { phrase } from './phrases.ts';
import { progressReporter } from './progress.ts';
import { applyResumeFlags } from './resume.ts';
import { onTermination } from './signals.ts';
import { pipedText } from './stdin.ts';

/** `perform` gets the task: the remaining words and any piped input, which may be empty. */
export async function runHeadless(
  invocation: Invocation,
  perform: (app: App, task: string) => Promise<TurnResult>,
): Promise<number> {
  const schemaFile = invocation.text('output-schema');
  const outputSchema = schemaFile === undefined ? undefined : await loadSchema(schemaFile);
  const app = await openApp(invocation, { overrides: { ...invocation.overrides(), outputSchema } });
  const { lang } = app.settings;
  const json = invocation.has('json');
  // The `session` event comes first, so whatever start-up reports waits for it.
  let early: WeftEvent[] | undefined = [];
  app.subscribe(progressReporter(lang));
  redirectConsole((text) => app.show(text));
  app.subscribe((event) => {
    const shown = json && publicEvent(event, lang);
    if (shown) early ? early.push(shown) : printEvent(shown);
  });

  let result: TurnResult;
  try {
    await app.start();
    const words = await applyResumeFlags(app, invocation);
    if (!app.connected) await connectFor(app, words.join(' '));
    const task = [words.join(' '), await pipedText(invocation)].filter((part) => part.trim()).join('\n\n');
    if (json) for (const event of [sessionEvent(app), ...early]) printEvent(event);
    early = undefined;
    onTermination(() => app.agent.interrupt());
    result = await scriptResult(app, await perform(app, task));
  } finally {
    await app.close();
  }

  if (json) printEvent(resultEvent(result, app.ledger.total, lang));
  else if (result.text.trim())
    process.stdout.write(`${(process.stdout.isTTY ? printable(result.text) : result.text).replace(/\n$/, '')}\n`);
  const command = app.places.origin ? 'weft -w -c' : 'weft -c';
  const ending = result.status === 'interrupted' ? phrase('cli.interrupted', { command }) : result.error;
  if (ending) printError(translate(ending, lang));
  return EXIT[result.status];
}

export function runTask(invocation: Invocation): Promise<number> {
  return runHeadless(invocation, async (app, task) => {
    const expanded = await expandTask(app, task);
    if (typeof expanded !== 'string') return { status: 'done', text: expanded.answer, steps: 0, denied: [] };
    if (task) return app.send(expanded);
    const resumed = await resumeLoop(app);
    if (!resumed) throw new WeftError(phrase('cli.noTask'), 'usage');
    return resumed;
  });
}
