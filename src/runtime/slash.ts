/** What a line typed into any front end can be, besides a message for the model. */

import { BusyError, phraseOf, WeftError } from '../core/errors.ts';
import type { App } from './app.ts';
import type { SlashCommand } from './feature.ts';
import { phrase } from './phrases.ts';

/** Nothing unless the line has the form of a command. A path such as `/etc/hosts` does not. */
async function parseLine(
  app: App,
  line: string,
): Promise<{ name: string; argument: string; command?: SlashCommand } | undefined> {
  const [, name, argument = ''] = /^\/([\p{L}\p{N}_:-]+)(?:\s+(.*))?$/su.exec(line.trim()) ?? [];
  if (!name) return undefined;
  const command = (await app.slashCommands()).find((candidate) => candidate.name.toLowerCase() === name.toLowerCase());
  return { name, argument, command };
}

export async function namesCommand(app: App, line: string): Promise<boolean> {
  return (await parseLine(app, line))?.command !== undefined;
}

/** Runs the line and returns true if it has the form of a command. */
export async function runSlashCommand(app: App, line: string): Promise<boolean> {
  const parsed = await parseLine(app, /^(exit|quit)$/.test(line.trim()) ? '/quit' : line);
  if (!parsed) return false;
  const { name, argument, command } = parsed;
  if (!command) throw new WeftError(phrase('app.unknownCommand', { name }), 'usage');
  if (app.agent.busy && !command.whileBusy) throw new BusyError();
  await command.run(argument);
  return true;
}

/** Opens the model. For a line that needs none, a failure is only a warning. */
export async function connectFor(app: App, line: string): Promise<void> {
  await app.connect().catch(async (error: unknown) => {
    if (!(await parseLine(app, line))?.command?.withoutModel) throw error;
    app.notify(phraseOf(error), 'warning');
  });
}

/** The prompt that a task such as `/review a.ts` stands for; a task that names no command, as it is. */
export async function expandTask(app: App, task: string): Promise<string | { answer: string }> {
  const parsed = task.startsWith('/') ? await parseLine(app, task) : undefined;
  if (!parsed?.command) return task;
  if (!parsed.command.expand) throw new WeftError(phrase('app.sessionOnly', { name: parsed.name }), 'usage');
  return parsed.command.expand(parsed.argument);
}
