/** `!command`: the user's own, so it needs no approval and gets their terminal. The model sees it with the next message. */

import { runShown } from '../core/calls.ts';
import { note } from '../core/messages.ts';
import type { Action, Tool } from '../core/tool.ts';
import type { Command } from '../host/command.ts';
import { newId } from '../host/private-files.ts';
import { shellTool } from '../tools/shell.ts';
import type { FeatureContext } from './context.ts';

/** A command that is over this soon wanted no input, and is shown like any other result. */
const SHOW_AFTER_MS = 150;
/** What such a line starts would end with its terminal. Without one it becomes a job. */
const STARTS_A_JOB = /(?<!&)&\s*$/;

/** Copies the command's output to the real terminal. The returned function ends that, and tells whether any was copied. */
function mirror(command: Command, heading: string): () => boolean {
  const { stdout } = process;
  let held: Buffer[] | undefined = [];
  command.onBytes = (chunk) => (held ? held.push(chunk) : stdout.write(chunk));
  const timer = setTimeout(() => {
    stdout.write(Buffer.concat([Buffer.from(`\r\n${heading}\r\n`), ...(held ?? [])]));
    held = undefined;
  }, SHOW_AFTER_MS);
  const resize = (): void => command.signal('SIGWINCH');
  stdout.on('resize', resize);
  return () => {
    clearTimeout(timer);
    stdout.off('resize', resize);
    command.onBytes = undefined;
    if (!held && command.screen?.prompt) stdout.write('\r\n');
    return !held;
  };
}

function toolFor({ shell, terminal }: FeatureContext, line: string): Tool {
  if (!terminal || !shell.hasTerminals || STARTS_A_JOB.test(line)) return shellTool(shell, { releasable: true });
  let endMirror = (): boolean => false;
  const tool = shellTool(shell, {
    onRealTerminal(command) {
      endMirror = mirror(command, `$ ${line.replace(/\p{Cc}+/gu, ' ')}`);
    },
  });
  const withTerminal = (action: Action): Action => ({
    ...action,
    run: (confinement) =>
      terminal.lend(async () => {
        const running = Promise.resolve(action.run(confinement));
        await running.catch(() => {});
        const wasShown = endMirror();
        return { ...(await running), ...(wasShown && { view: { type: 'text', text: '' } }) };
      }),
  });
  return { ...tool, prepare: async (args, call) => withTerminal(await tool.prepare(args, call)) };
}

export function runUserCommand(context: FeatureContext, line: string): Promise<void> {
  const { agent } = context;
  return agent.work(async (turn) => {
    const args = { command: line, timeout: Number.MAX_SAFE_INTEGER };
    const call = { type: 'call', id: `user-${newId()}`, name: 'shell', args } as const;
    const { text } = await runShown({ agent, turn, typedByUser: true }, call, toolFor(context, line));
    agent.inbox.add(note('user-command', `The user ran \`${line}\`:\n${text}`));
  });
}
