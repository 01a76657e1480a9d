import type { Agent } from '../core/agent.ts';
import type { Confinement } from '../core/tool.ts';
import type { Phrase } from '../i18n/index.ts';
import type { Command, CommandOptions } from './command.ts';
import { type Env, type Platform, tempFolder } from './platform.ts';
import { findScript, onTerminal, type TerminalSize } from './pseudo-terminal.ts';
import type { Launch, Shell } from './shell.ts';
import { type OutputPolicy, Spool } from './spool.ts';
import { Waits } from './waits.ts';

/** With a pager, the model would get only the pages that were looked at. */
const NO_PAGER: Env = { PAGER: 'cat', GIT_PAGER: 'cat', MANPAGER: 'cat' };

/**
 * Nobody is there to page, edit or type a password. Git keeps its prepared message; any other editor fails at once.
 * `NO_COLOR` is not set: it makes some projects' tests fail, and colour codes are removed from the output anyway.
 */
export const UNATTENDED: Env = {
  TERM: 'dumb',
  ...NO_PAGER,
  GIT_TERMINAL_PROMPT: '0',
  EDITOR: 'false',
  VISUAL: 'false',
  GIT_EDITOR: 'true',
  GIT_SEQUENCE_EDITOR: 'true',
  DEBIAN_FRONTEND: 'noninteractive',
  PYTHONUNBUFFERED: '1',
  npm_config_update_notifier: 'false',
};

const MODEL_TERMINAL: TerminalSize = { rows: 40, columns: 120 };

/** On a terminal the model can answer and edit. An editor that opens a window of its own is out of its reach. */
function modelTerminalVariables(env: Env): Env {
  const editors = ['EDITOR', 'VISUAL', 'GIT_EDITOR', 'GIT_SEQUENCE_EDITOR'].map((name) => [
    name,
    /\s(--wait|-w)\b/.test(env[name] ?? '') ? 'vi' : env[name],
  ]);
  const asking = { GIT_TERMINAL_PROMPT: undefined, DEBIAN_FRONTEND: undefined };
  return {
    ...UNATTENDED,
    ...Object.fromEntries(editors),
    ...asking,
    TERM: 'xterm-256color',
    LINES: undefined,
    COLUMNS: undefined,
    // What the model types is not the user's history, and the sandbox could not save it.
    HISTFILE: '',
    NODE_REPL_HISTORY: '',
  };
}

/** What the sandbox needs to know of a launch. */
export interface Purpose {
  /** Its command, if the gate has judged one. The secret files that it names stay in sight. */
  line?: string;
  /** It is meant to outlive its call. */
  isJob?: boolean;
}

export interface Sandbox {
  /** Why commands cannot be confined, with a remedy. Nothing if they can. */
  problem(confinement: Exclude<Confinement, 'none'>): Promise<Phrase | undefined>;
  /** The same launch, confined. Throws rather than return one that would run bare. */
  wrap(launch: Launch, confinement: Exclude<Confinement, 'none'>, purpose?: Purpose): Promise<Launch>;
  /** For the model, when a confined command's output suggests that the sandbox stopped it. */
  explain(
    result: { line: string; output: string; failed: boolean },
    confinement: Exclude<Confinement, 'none'>,
  ): string | undefined;
}

export interface CommandHost {
  cwd: string;
  platform: Platform;
  shell: Shell;
  outputs: OutputPolicy;
  /** The environment of children, without provider keys. */
  env(): Env;
  sandbox: Sandbox;
}

export interface Job {
  id: string;
  line: string;
  command: Command;
  confinement: Confinement;
  /** The agent that started it. */
  owner: Agent;
  /** The command itself has ended, and the job is what it left running, whose exit code nobody learns. */
  leftover: boolean;
}

/** Starts shell commands, and keeps those that outlive their call as jobs. */
export class ShellRunner {
  readonly jobs = new Map<string, Job>();
  readonly host: CommandHost;
  readonly waits = new Waits();
  readonly #terminalListeners: ((line: string, command: Command) => Promise<void>)[] = [];
  readonly #jobListeners: ((job: Job) => void)[] = [];

  constructor(host: CommandHost) {
    this.host = host;
  }

  /** The shell that runs the commands. */
  get program(): Shell {
    return this.host.shell;
  }

  get runningJobs(): Job[] {
    return [...this.jobs.values()].filter(({ command }) => command.running);
  }

  /** Whether commands can be given a terminal. */
  get hasTerminals(): boolean {
    return findScript(this.host.platform) !== undefined;
  }

  async start(
    line: string,
    confinement: Confinement,
    extra: Pick<CommandOptions, 'input' | 'typist'> & Pick<Purpose, 'isJob'> & { env?: Env } = {},
  ): Promise<Command> {
    const { cwd, platform, shell, outputs, sandbox } = this.host;
    const { Command } = await import('./command.ts');
    const { input, typist, isJob } = extra;
    const script = typist && findScript(platform);
    const ownSize = typist === 'weft' ? MODEL_TERMINAL : undefined;
    const size = ownSize ?? (typist && { rows: process.stdout.rows || 24, columns: process.stdout.columns || 80 });
    const screen = script && size ? new (await import('./terminal-screen.ts')).TerminalScreen(size) : undefined;
    let launch = shell.launch(line);
    if (script) launch = onTerminal(launch, script, platform, ownSize);
    if (confinement !== 'none') launch = await sandbox.wrap(launch, confinement, { line, isJob });
    // Leaves room for the lines that tools add about how the command ended.
    const spool = new Spool({ ...outputs, limit: () => outputs.limit() - Math.min(800, outputs.limit() / 4) });
    const temporary = platform.termux && { TMPDIR: tempFolder(platform) };
    const inherited = this.host.env();
    const manner = typist === 'user' ? NO_PAGER : screen ? modelTerminalVariables(inherited) : UNATTENDED;
    const env = { ...temporary, ...inherited, ...manner, PWD: cwd, ...extra.env };
    const command = new Command(launch, { cwd, env, spool, platform, line, input, typist, screen });
    if (screen && typist === 'weft') for (const listener of this.#terminalListeners) await listener(line, command);
    return command;
  }

  keepAsJob(started: Omit<Job, 'id'>): Job {
    const job = { id: String(this.jobs.size + 1), ...started };
    job.command.detach();
    this.jobs.set(job.id, job);
    for (const listener of this.#jobListeners) listener(job);
    return job;
  }

  /** The listener gets each job as it becomes one. Its `command.ended` tells of its end. */
  onJob(listener: (job: Job) => void): void {
    this.#jobListeners.push(listener);
  }

  /** The listener gets each command that starts on a terminal of the model's. */
  onTerminal(listener: (line: string, command: Command) => Promise<void>): void {
    this.#terminalListeners.push(listener);
  }

  async stopAll(): Promise<void> {
    await Promise.all([...this.jobs.values()].map(({ command }) => command.stop()));
  }
}
