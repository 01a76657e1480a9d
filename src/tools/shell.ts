import { existsSync } from 'node:fs';
import { codeOf, messageOf } from '../core/errors.ts';
import {
  type CallContext,
  type Confinement,
  defineTool,
  objectSchema,
  type Tool,
  type ToolOutput,
} from '../core/tool.ts';
import type { Command } from '../host/command.ts';
import type { ShellRunner } from '../host/shell-runner.ts';
import { condenserFor } from './output/condense.ts';
import { phrase } from './phrases.ts';

interface ShellArgs {
  command: string;
  timeout?: number;
  background?: boolean;
  unsandboxed?: boolean;
}

const DEFAULT_TIMEOUT_S = 120;
const LONGEST_TIMEOUT_S = 24 * 3600;
/** A background command gets this long to fail or to print its first lines. */
const BACKGROUND_START_S = 0.3;

async function waitFor(
  command: Command,
  seconds: number,
  signal: AbortSignal,
): Promise<number | 'timeout' | 'interrupted'> {
  let cancel = (): void => {};
  const cutShort = new Promise<'timeout' | 'interrupted'>((resolve) => {
    const timer = setTimeout(resolve, seconds * 1000, 'timeout');
    const interrupt = (): void => resolve('interrupted');
    signal.addEventListener('abort', interrupt);
    if (signal.aborted) interrupt();
    cancel = () => {
      clearTimeout(timer);
      signal.removeEventListener('abort', interrupt);
    };
  });
  return Promise.race([command.exited, cutShort]).finally(cancel);
}

async function run(
  shell: ShellRunner,
  args: ShellArgs,
  confinement: Confinement,
  { turn, progress }: CallContext,
): Promise<ToolOutput> {
  const { cwd, sandbox } = shell.host;
  const seconds = Math.min(args.timeout || DEFAULT_TIMEOUT_S, LONGEST_TIMEOUT_S);
  const command = await shell.start(args.command, confinement).catch((error: unknown) => {
    const tooLong = codeOf(error) === 'E2BIG' || codeOf(error) === 'ENAMETOOLONG';
    throw tooLong ? new Error('Not run: the command is too long. Write it to a script file, and run that.') : error;
  });
  command.onOutput = progress;
  if (args.background) command.limitSaving();
  const ending = await waitFor(command, args.background ? BACKGROUND_START_S : seconds, turn.signal).catch(
    (error: unknown) => {
      throw new Error(
        existsSync(cwd)
          ? `${shell.program.path} could not start: ${messageOf(error)}. The user can name another shell in the shell.path setting.`
          : `The working folder ${cwd} no longer exists.`,
      );
    },
  );
  const inBackground = args.background && ending === 'timeout';
  if (typeof ending !== 'number' && !inBackground) await command.stop();

  const output = (await command.takeOutput(condenserFor(args.command, shell.program.syntax))).replace(/\r?\n$/, '');
  const result = (...lines: (string | undefined | false)[]): string => [output, ...lines].filter(Boolean).join('\n');
  if (ending === 'interrupted')
    return { ok: false, text: result('[Interrupted by the user.]'), brief: phrase('brief.interrupted') };
  if (ending === 'timeout' && !inBackground) {
    const text = result(
      `[Timed out after ${seconds} s and was stopped. Raise timeout, or set background for a server or watcher.]`,
    );
    return { ok: false, text, brief: phrase('brief.timeout', { seconds }) };
  }

  const job = command.running ? shell.keepAsJob(args.command, command) : undefined;
  const failed = typeof ending === 'number' && ending !== 0;
  const text = result(
    failed && `[exit code ${ending}]`,
    job && `[Still running as job ${job.id}. Read or stop it with the job tool.]`,
    confinement !== 'none' && sandbox.explain({ line: args.command, output, failed }, confinement),
  );
  return {
    ok: !failed,
    text: text || '[exit code 0, no output]',
    brief: job ? phrase('brief.job', { id: job.id }) : phrase('brief.exit', { code: ending }),
  };
}

export function shellTool(shell: ShellRunner): Tool {
  return defineTool<ShellArgs>({
    name: 'shell',
    get description() {
      const { name, advice } = shell.program;
      return `Run a command with ${name}. Each call starts afresh in the working folder, with no terminal or input.${advice ? ` ${advice}` : ''}`;
    },
    lean: { description: 'Run a command.', arguments: ['command'] },
    parameters: objectSchema(
      {
        command: { type: 'string', minLength: 1 },
        timeout: { type: 'number', minimum: 0, description: `Seconds, default ${DEFAULT_TIMEOUT_S}` },
        background: { type: 'boolean', description: 'Keep it running as a job' },
        unsandboxed: { type: 'boolean', description: 'Ask to run outside the sandbox, after it blocked the command' },
      },
      ['command'],
    ),
    prepare: (args, context) => ({
      effects: [{ kind: 'command', command: args.command, unsandboxed: args.unsandboxed }],
      subject: args.command,
      preview: () => ({ type: 'command', text: args.command }),
      run: (confinement) => run(shell, args, confinement, context),
    }),
  });
}
