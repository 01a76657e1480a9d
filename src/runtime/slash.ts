/** What a line typed into any front end can be, besides a message for the model. */

import { runShown } from '../core/calls.ts';
import { BusyError, WeftError } from '../core/errors.ts';
import { note } from '../core/messages.ts';
import { newId } from '../host/private-files.ts';
import { shellTool } from '../tools/shell.ts';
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

/** The prompt that a task such as `/review a.ts` stands for; a task that names no command, as it is. */
export async function expandTask(app: App, task: string): Promise<string | { answer: string }> {
  const parsed = task.startsWith('/') ? await parseLine(app, task) : undefined;
  if (!parsed?.command) return task;
  if (!parsed.command.expand) throw new WeftError(phrase('app.sessionOnly', { name: parsed.name }), 'usage');
  return parsed.command.expand(parsed.argument);
}

/** `!command`: the user's own, so it needs no approval. The model sees it with the next message. */
export function runUserCommand({ agent, shell }: App, command: string): Promise<void> {
  return agent.work(async (turn) => {
    const args = { command, timeout: Number.MAX_SAFE_INTEGER };
    const call = { type: 'call', id: `user-${newId()}`, name: 'shell', args } as const;
    const { text } = await runShown({ agent, turn, typedByUser: true }, call, shellTool(shell));
    agent.inbox.add(note('user-command', `The user ran \`${command}\`:\n${text}`));
  });
}
