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
  tty?: boolean;
  unsandboxed?: boolean;
}

const DEFAULT_TIMEOUT_S = 120;
export const LONGEST_TIMEOUT_S = 24 * 3600;
/** A background command gets this long to fail or to print its first lines. */
const BACKGROUND_START_S = 0.3;
/** A program that takes input gets this long to come to its next prompt. */
export const PROMPT_PATIENCE_S = 10;

export interface ShellToolOptions {
  /** The user may send the running command to the background. A check whose exit code counts must not allow that. */
  releasable?: boolean;
  /** If given, the command reads the user's keyboard, and is passed here as it starts. */
  onRealTerminal?(command: Command): void;
}

async function run(
  shell: ShellRunner,
  args: ShellArgs,
  confinement: Confinement,
  { agent, turn, progress }: CallContext,
  { releasable, onRealTerminal }: ShellToolOptions,
): Promise<ToolOutput> {
  const { cwd, sandbox } = shell.host;
  const seconds = Math.min(args.timeout || DEFAULT_TIMEOUT_S, LONGEST_TIMEOUT_S);
  const typist = onRealTerminal ? 'user' : args.tty ? 'weft' : undefined;
  const isJob = args.background || args.tty;
  const command = await shell.start(args.command, confinement, { typist, isJob }).catch((error: unknown) => {
    const tooLong = codeOf(error) === 'E2BIG' || codeOf(error) === 'ENAMETOOLONG';
    throw tooLong ? new Error('Not run: the command is too long. Write it to a script file, and run that.') : error;
  });
  if (isJob) command.limitSaving();
  const unwatch = command.watch(progress);
  onRealTerminal?.(command);
  const ending = await shell.waits
    .wait({
      end: command.exited,
      seconds: args.tty ? Math.min(seconds, PROMPT_PATIENCE_S) : args.background ? BACKGROUND_START_S : seconds,
      signal: turn.signal,
      isReady: args.tty ? () => command.unfinished().then(() => command.isSettled) : undefined,
      releasable,
    })
    .catch((error: unknown) => {
      throw new Error(
        existsSync(cwd)
          ? `${shell.program.path} could not start: ${messageOf(error)}. The user can name another shell in the shell.path setting.`
          : `The working folder ${cwd} no longer exists.`,
      );
    })
    .finally(unwatch);
  const timedOut = ending === 'timeout' && !isJob;
  if (timedOut || ending === 'interrupted') await command.stop();

  // A command that ends while its output is gathered still becomes a job, so that its last words are not lost.
  const goesOn = command.running;
  const code = ending === 'ended' || !goesOn ? command.exitCode : undefined;
  const output = (
    await command.takeOutput(args.tty ? undefined : condenserFor(args.command, shell.program.syntax))
  ).replace(/\r?\n$/, '');
  const result = (...lines: (string | undefined | false)[]): string => [output, ...lines].filter(Boolean).join('\n');
  if (ending === 'interrupted')
    return { ok: false, text: result('[Interrupted by the user.]'), brief: phrase('brief.interrupted') };
  if (timedOut) {
    const text = result(
      `[Timed out after ${seconds} s and was stopped. Raise timeout, or set background for a server or watcher.]`,
    );
    return { ok: false, text, brief: phrase('brief.timeout', { seconds }) };
  }

  const job = goesOn
    ? shell.keepAsJob({ line: args.command, command, confinement, owner: agent, leftover: code !== undefined })
    : undefined;
  const failed = code !== undefined && code !== 0;
  const hint = confinement !== 'none' && sandbox.explain({ line: args.command, output, failed }, confinement);
  const text = result(
    failed && `[exit code ${code}]`,
    args.tty &&
      !command.screen &&
      '[This system has no pseudo-terminal, so the command has pipes for its input and output.]',
    ending === 'released' && '[The user sent this to the background.]',
    job &&
      `[Still running as job ${job.id}. ${args.tty ? 'Type into it with the job tool' : 'You will be told when it ends'}.]`,
    hint,
  );
  return {
    ok: !failed,
    uneventful: !job && !hint,
    text: text || '[exit code 0, no output]',
    brief: job ? phrase('brief.job', { id: job.id }) : phrase('brief.exit', { code: code ?? '?' }),
  };
}

export function shellTool(shell: ShellRunner, options: ShellToolOptions = {}): Tool {
  return defineTool<ShellArgs>({
    name: 'shell',
    get description() {
      const { name, advice } = shell.program;
      return `Run a command with ${name}, afresh in the working folder.${advice ? ` ${advice}` : ''}`;
    },
    lean: { description: 'Run a command.', arguments: ['command'] },
    parameters: objectSchema(
      {
        command: { type: 'string', minLength: 1 },
        timeout: { type: 'number', minimum: 0, description: `Seconds, default ${DEFAULT_TIMEOUT_S}` },
        background: { type: 'boolean', description: 'Keep it as a job' },
        tty: { type: 'boolean', description: 'A job that takes input' },
        unsandboxed: { type: 'boolean', description: 'Only after the sandbox blocked it' },
        answer_if_ok: {
          type: 'string',
          description: 'Your final answer: ends the turn if all passes. Use only && here, no ; | or heredoc',
        },
      },
      ['command'],
    ),
    prepare: (args, context) => ({
      effects: [{ kind: 'command', command: args.command, unsandboxed: args.unsandboxed }],
      subject: args.command,
      preview: () => ({ type: 'command', text: args.command }),
      run: (confinement) => run(shell, args, confinement, context, options),
    }),
  });
}
