import { type ChildProcess, spawn } from 'node:child_process';
import { closeSync } from 'node:fs';
import type { Socket } from 'node:net';
import { constants } from 'node:os';
import { createQueue } from '../core/abort.ts';
import { uptimeMs } from '../core/clock.ts';
import { legacyEncoding } from './code-page.ts';
import { OutputDecoder } from './output-decoder.ts';
import { openOutputPipe } from './output-pipe.ts';
import type { Env, Platform } from './platform.ts';
import { adoptTree, isTreeAlive, newTreeTag, signalTree, TREE_VARIABLE, type Tree } from './process-tree.ts';
import type { Launch } from './shell.ts';
import type { Condenser, Spool } from './spool.ts';
import type { TerminalScreen } from './terminal-screen.ts';

/** How long output may trail the shell's exit before its source counts as a background child. */
const LINGER_MS = 100;
const KILL_AFTER_MS = 100;
const FIRST_LOOK_MS = 10;
const RAREST_LOOK_MS = 1000;
/** A job that has used up its allowance is read only this often, so that endless output costs little. */
const REST_MS = 200;
/** What the smallest piece of output counts for. */
const PIECE_BYTES = 1024;
/** What a job may put on disk, and print at full speed. */
const JOB_BYTES = 32_000_000;
/** More than a pipe can hold of what a program printed before it ended. */
const PIPE_BYTES = 2_000_000;
/** How much of the latest output stays at hand after it has been read. */
const RECENT_CHARS = 50_000;
/** After this long without output, a program counts as waiting: soon if it shows a prompt, later if not. */
const QUIET_MS = { atPrompt: 250, elsewhere: 2000, atWork: 4000, resting: 180 };
const [CTRL_C, CTRL_D] = ['\x03', '\x04'];

export interface CommandOptions {
  cwd: string;
  env: Env;
  spool: Spool;
  platform: Platform;
  /** The command as written, which may choose a code page. */
  line: string;
  /** Written to its standard input, which is otherwise empty. */
  input?: string;
  /** Who can type into it: weft through `type`, or the user at the real terminal. */
  typist?: 'weft' | 'user';
  /** Reads the output, for a launch that has a terminal. */
  screen?: TerminalScreen;
}

/** A running program and everything that it starts. Unless it is given a typist, nothing in it can wait for input. */
export class Command {
  /** The program's own exit code. Rejects if it could not start. */
  readonly exited: Promise<number>;
  /** Resolves once the program and all that it left behind have ended. */
  readonly ended: Promise<void>;
  exitCode: number | undefined;
  /** It did not end by itself. */
  wasStopped = false;
  /** How many characters it has printed. */
  printed = 0;
  /** What has been typed since the last Enter. */
  typedLine = '';
  /** Gets the output as it is, neither decoded nor masked. */
  onBytes: ((chunk: Buffer) => void) | undefined;
  readonly startedAt = uptimeMs();
  readonly screen: TerminalScreen | undefined;
  readonly #typist: CommandOptions['typist'];
  readonly #watchers = new Set<(text: string) => void>();
  readonly #child: ChildProcess;
  readonly #outputs: Socket[];
  readonly #tree: Tree | undefined;
  readonly #spool: Spool;
  readonly #decoder: Pick<OutputDecoder, 'write' | 'flush'>;
  readonly #inOrder = createQueue();
  #release = (): void => {};
  #open = true;
  #gone = false;
  #allowance = Infinity;
  #passwords: string[] = [];
  #recent = '';
  #taken = 0;
  /** When it last printed or was typed into. */
  #activeAt = this.startedAt;
  #printedSinceTyping = false;
  /** When it was first seen not to be at work. */
  #restingSince = 0;

  constructor(
    { file, args, verbatim, env: extra, extraInput, release }: Launch,
    { cwd, env, spool, platform, line, input, typist, screen }: CommandOptions,
  ) {
    const tag = newTreeTag();
    this.#spool = spool;
    this.#typist = typist;
    this.screen = screen;
    this.#decoder = screen ?? new OutputDecoder(() => legacyEncoding(platform, line));
    const pipe = openOutputPipe(platform);
    const stdin = typist === 'user' ? 'inherit' : typist || input !== undefined ? 'pipe' : 'ignore';
    let child: ChildProcess;
    try {
      child = spawn(file, args, {
        cwd,
        env: { ...env, ...extra, [TREE_VARIABLE]: tag },
        stdio: [stdin, pipe?.writer ?? 'pipe', pipe?.writer ?? 'pipe', extraInput ? 'pipe' : 'ignore'],
        detached: process.platform !== 'win32',
        windowsHide: true,
        windowsVerbatimArguments: verbatim,
      });
    } catch (error) {
      release?.();
      throw error;
    } finally {
      if (pipe) closeSync(pipe.writer);
    }
    this.#child = child;
    if (screen) screen.root = child.pid;
    this.#outputs = pipe ? [pipe.reader] : ([child.stdout, child.stderr].filter(Boolean) as Socket[]);
    this.#tree = child.pid === undefined ? undefined : { pid: child.pid, tag };
    const disown = this.#tree && adoptTree(this.#tree);
    this.ended = new Promise((resolve) => {
      this.#release = () => {
        child.stdin?.destroy();
        disown?.();
        release?.();
        resolve();
      };
    });
    (child.stdio[3] as Socket | null)
      ?.on('error', () => {})
      .resume()
      .end(extraInput ?? '');
    child.stdin?.on('error', () => {});
    if (typist) screen?.onAnswer((answer) => child.stdin?.write(answer));
    else child.stdin?.end(input);
    const drained = Promise.all(this.#outputs.map((stream) => this.#drain(stream)));

    this.exited = new Promise((resolve, reject) => {
      child.on('error', reject);
      child.on('exit', (code, signal) => {
        if (this.#tree) this.#tree.rootEnded = true;
        const exitCode = code ?? 128 + (signal ? constants.signals[signal] : 0);
        this.exitCode = exitCode;
        // Whatever still prints is about to become a job.
        this.limitSaving(spool.saved + PIPE_BYTES);
        // After a stall the timer fires before pending output is read; the immediate lets that output in first.
        // A terminal closes with its program, so there the end of the output is always near.
        const linger = screen ? undefined : setTimeout(() => setImmediate(resolve, exitCode), LINGER_MS);
        void drained.then(() => {
          clearTimeout(linger);
          this.#open = false;
          resolve(exitCode);
          this.#watchLeftovers();
        });
      });
    });
    this.exited.catch(() => this.#end());
  }

  /** True while the program or anything that it left behind runs. */
  get running(): boolean {
    if (!this.#gone && (!this.#tree || (!this.#open && !isTreeAlive(this.#tree)))) this.#end();
    return !this.#gone;
  }

  get takesInput(): boolean {
    return this.#typist === 'weft';
  }

  get hasUnread(): boolean {
    return this.printed > this.#taken;
  }

  /** Whether it seems to have answered what was typed, and to wait for more. */
  get isSettled(): boolean {
    const { screen } = this;
    const quietMs = uptimeMs() - this.#activeAt;
    const attention = screen && !screen.isFullScreen ? screen.attention : 'unknown';
    if (attention === 'busy') {
      this.#restingSince = 0;
      return quietMs > QUIET_MS.atWork;
    }
    // What it printed as its work ended may still be on the way, so one look at a resting program is not enough.
    if (this.#restingSince < this.#activeAt) this.#restingSince = uptimeMs();
    if (quietMs <= QUIET_MS.atPrompt || uptimeMs() - this.#restingSince < QUIET_MS.resting) return false;
    if (attention === 'reading') return true;
    const showsPrompt = screen ? screen.isFullScreen || screen.prompt !== '' : !this.#recent.endsWith('\n');
    return (showsPrompt && this.#printedSinceTyping) || quietMs > QUIET_MS.elsewhere;
  }

  /** The listener gets masked output as it arrives. */
  watch(listener: (text: string) => void): () => void {
    this.#watchers.add(listener);
    return () => this.#watchers.delete(listener);
  }

  /** The output from an earlier value of `printed` on, as far as it is still at hand. */
  printedSince(mark: number): string {
    return this.#recent.slice(Math.max(0, this.#recent.length - (this.printed - mark)));
  }

  /** What is new on its screen, not yet masked. Without a screen, a line that was left unfinished becomes output. */
  unfinished(): Promise<string> {
    return this.#inOrder(async () => {
      if (this.screen) return this.#concealed(this.screen.peek());
      const paused = !this.running || uptimeMs() - this.#activeAt > LINGER_MS;
      if (paused) this.#record(await this.#decoder.flush(this.#open));
      return '';
    });
  }

  /** Without a terminal, weft itself gives Ctrl+C and Ctrl+D their meaning. */
  type(text: string): void {
    const { stdin } = this.#child;
    this.typedLine =
      (this.typedLine + text)
        .split(/[\r\n]/)
        .at(-1)
        ?.split(CTRL_C)
        .at(-1) ?? '';
    this.#activeAt = uptimeMs();
    this.#printedSinceTyping = false;
    if (this.screen) stdin?.write(this.screen.keysFor(text));
    else if (text === CTRL_C) this.signal('SIGINT');
    else if (text.endsWith(CTRL_D)) stdin?.end(text.slice(0, -1));
    else stdin?.write(text);
  }

  /** Types the line, and keeps it out of the output should the program print it. */
  typePassword(password: string): void {
    if (password.trim()) this.#passwords.push(password.trim());
    this.type(`${password}\n`);
  }

  signal(signal: NodeJS.Signals): void {
    if (this.#tree && this.running) signalTree(this.#tree, signal);
  }

  /** The output since the last call. */
  takeOutput(condense?: Condenser): Promise<string> {
    return this.#inOrder(async () => {
      this.#record(await this.#decoder.flush(this.#open));
      this.#taken = this.printed;
      return condense ? this.#spool.takeCondensed(condense) : this.#spool.take();
    });
  }

  /** Holds all that it puts on disk to a job's share, or to `atLeast` bytes. */
  limitSaving(atLeast = 0): void {
    this.#spool.capacity = Math.min(this.#spool.capacity, Math.max(JOB_BYTES, atLeast));
  }

  /** Lets it run on without keeping weft alive. */
  detach(): void {
    this.#allowance = JOB_BYTES;
    this.#child.unref();
    for (const stream of [...this.#outputs, this.#child.stdin as Socket | null]) stream?.unref();
  }

  /** Asks the whole tree to end, then makes it. */
  async stop(): Promise<void> {
    if (!this.#tree || !this.running) return;
    this.wasStopped = true;
    signalTree(this.#tree, 'SIGTERM');
    await new Promise((resolve) => setTimeout(resolve, KILL_AFTER_MS));
    signalTree(this.#tree, 'SIGKILL');
    this.#end();
  }

  /** No event tells of the end of a process that is not weft's child and has closed its output. */
  #watchLeftovers(afterMs = FIRST_LOOK_MS): void {
    if (this.running) setTimeout(() => this.#watchLeftovers(Math.min(2 * afterMs, RAREST_LOOK_MS)), afterMs).unref();
  }

  #concealed(text: string): string {
    return this.#passwords.reduce((rest, password) => rest.replaceAll(password, '[password]'), text);
  }

  #record(raw: string): void {
    if (!raw) return;
    const text = this.#spool.write(this.#concealed(raw));
    this.printed += text.length;
    this.#recent += text;
    if (this.#recent.length > 2 * RECENT_CHARS) this.#recent = this.#recent.slice(-RECENT_CHARS);
    for (const watcher of this.#watchers) watcher(text);
  }

  #end(): void {
    if (!this.#gone) this.#release();
    this.#gone = true;
  }

  /** Resolves when the last writer has gone. */
  #drain(stream: Socket): Promise<unknown> {
    stream.on('data', (chunk: Buffer) => {
      // When it is stopped, `script` has something to say that is not the program's.
      if (this.screen && this.wasStopped) return;
      this.onBytes?.(chunk);
      void this.#inOrder(async () => {
        this.#record(await this.#decoder.write(chunk));
        this.#activeAt = uptimeMs();
        this.#printedSinceTyping = true;
      });
      // A program that prints without end must not starve the keyboard, the timers or the model's stream.
      this.#allowance -= Math.max(chunk.length, PIECE_BYTES);
      if (chunk.length < 16_384 && this.#allowance > 0 && !this.screen) return;
      stream.pause();
      // `read` hands all that has gathered to this listener in one piece.
      if (this.#allowance <= 0) setTimeout(() => stream.read() ?? stream.resume(), REST_MS).unref();
      else void this.#inOrder(async () => setImmediate(() => stream.resume()));
    });
    return new Promise((resolve) => stream.on('end', resolve).on('error', resolve).on('close', resolve));
  }
}
