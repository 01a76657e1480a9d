import type { Confinement } from '../core/tool.ts';
import type { Phrase } from '../i18n/index.ts';
import type { Command } from './command.ts';
import { type Env, type Platform, tempFolder } from './platform.ts';
import type { Launch, Shell } from './shell.ts';
import { type OutputPolicy, Spool } from './spool.ts';

/** Nobody is there to page, edit or type a password. Git keeps its prepared message; any other editor fails at once. */
export const UNATTENDED: Env = {
  TERM: 'dumb',
  NO_COLOR: '1',
  PAGER: 'cat',
  GIT_PAGER: 'cat',
  MANPAGER: 'cat',
  GIT_TERMINAL_PROMPT: '0',
  EDITOR: 'false',
  VISUAL: 'false',
  GIT_EDITOR: 'true',
  GIT_SEQUENCE_EDITOR: 'true',
  DEBIAN_FRONTEND: 'noninteractive',
  PYTHONUNBUFFERED: '1',
  npm_config_update_notifier: 'false',
};

export interface Sandbox {
  /** Why commands cannot be confined, with a remedy. Nothing if they can. */
  problem(confinement: Exclude<Confinement, 'none'>): Promise<Phrase | undefined>;
  /** The same launch, confined. Throws rather than return one that would run bare. */
  wrap(launch: Launch, confinement: Exclude<Confinement, 'none'>): Promise<Launch>;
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
}

/** Starts shell commands, and keeps those that outlive their call as jobs. */
export class ShellRunner {
  readonly jobs = new Map<string, Job>();
  readonly host: CommandHost;
  readonly #jobListeners: ((job: Job) => void)[] = [];

  constructor(host: CommandHost) {
    this.host = host;
  }

  /** The shell that runs the commands. */
  get program(): Shell {
    return this.host.shell;
  }

  async start(line: string, confinement: Confinement, extra: { input?: string; env?: Env } = {}): Promise<Command> {
    const { cwd, platform, shell, outputs, sandbox } = this.host;
    const { Command } = await import('./command.ts');
    let launch = shell.launch(line);
    if (confinement !== 'none') launch = await sandbox.wrap(launch, confinement);
    // Leaves room for the lines that tools add about how the command ended.
    const spool = new Spool({ ...outputs, limit: () => outputs.limit() - Math.min(800, outputs.limit() / 4) });
    const temporary = platform.termux && { TMPDIR: tempFolder(platform) };
    const env = { ...temporary, ...this.host.env(), ...UNATTENDED, PWD: cwd, ...extra.env };
    return new Command(launch, { cwd, env, spool, platform, line, input: extra.input });
  }

  keepAsJob(line: string, command: Command): Job {
    const job = { id: String(this.jobs.size + 1), line, command };
    command.detach();
    this.jobs.set(job.id, job);
    for (const listener of this.#jobListeners) listener(job);
    return job;
  }

  /** The listener gets each job as it becomes one. Its `command.ended` tells of its end. */
  onJob(listener: (job: Job) => void): void {
    this.#jobListeners.push(listener);
  }

  async stopAll(): Promise<void> {
    await Promise.all([...this.jobs.values()].map(({ command }) => command.stop()));
  }
}
