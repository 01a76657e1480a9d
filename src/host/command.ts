import { type ChildProcess, spawn } from 'node:child_process';
import { closeSync } from 'node:fs';
import type { Socket } from 'node:net';
import { constants } from 'node:os';
import { createQueue } from '../core/abort.ts';
import { legacyEncoding } from './code-page.ts';
import { OutputDecoder } from './output-decoder.ts';
import { openOutputPipe } from './output-pipe.ts';
import type { Env, Platform } from './platform.ts';
import { adoptTree, isTreeAlive, newTreeTag, signalTree, TREE_VARIABLE, type Tree } from './process-tree.ts';
import type { Launch } from './shell.ts';
import type { Condenser, Spool } from './spool.ts';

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

export interface CommandOptions {
  cwd: string;
  env: Env;
  spool: Spool;
  platform: Platform;
  /** The command as written, which may choose a code page. */
  line: string;
  /** Written to its standard input, which is otherwise empty. */
  input?: string;
}

/** A running program and everything that it starts. It has no terminal, so nothing in it can wait for a person. */
export class Command {
  /** The program's own exit code. Rejects if it could not start. */
  readonly exited: Promise<number>;
  /** Resolves once the program and all that it left behind have ended. */
  readonly ended: Promise<void>;
  exitCode: number | undefined;
  /** It did not end by itself. */
  wasStopped = false;
  /** Gets masked output as it arrives. */
  onOutput: ((text: string) => void) | undefined;
  readonly #child: ChildProcess;
  readonly #outputs: Socket[];
  readonly #tree: Tree | undefined;
  readonly #spool: Spool;
  readonly #decoder: OutputDecoder;
  readonly #inOrder = createQueue();
  #release = (): void => {};
  #open = true;
  #gone = false;
  #allowance = Infinity;

  constructor(
    { file, args, verbatim, env: extra, release }: Launch,
    { cwd, env, spool, platform, line, input }: CommandOptions,
  ) {
    const tag = newTreeTag();
    this.#spool = spool;
    this.#decoder = new OutputDecoder(() => legacyEncoding(platform, line));
    const pipe = openOutputPipe(platform);
    let child: ChildProcess;
    try {
      child = spawn(file, args, {
        cwd,
        env: { ...env, ...extra, [TREE_VARIABLE]: tag },
        stdio: [input === undefined ? 'ignore' : 'pipe', pipe?.writer ?? 'pipe', pipe?.writer ?? 'pipe'],
        detached: process.platform !== 'win32',
        windowsHide: true,
        windowsVerbatimArguments: verbatim,
      });
    } finally {
      if (pipe) closeSync(pipe.writer);
    }
    this.#child = child;
    this.#outputs = pipe ? [pipe.reader] : ([child.stdout, child.stderr].filter(Boolean) as Socket[]);
    this.#tree = child.pid === undefined ? undefined : { pid: child.pid, tag };
    const disown = this.#tree && adoptTree(this.#tree);
    this.ended = new Promise((resolve) => {
      this.#release = () => {
        disown?.();
        release?.();
        resolve();
      };
    });
    child.stdin?.on('error', () => {}).end(input);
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
        const linger = setTimeout(() => setImmediate(resolve, exitCode), LINGER_MS);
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

  /** The output since the last call. */
  takeOutput(condense?: Condenser): Promise<string> {
    return this.#inOrder(async () => {
      this.#spool.write(await this.#decoder.flush(this.#open));
      return condense ? this.#spool.takeCondensed(condense) : this.#spool.take();
    });
  }

  /** Holds all that it puts on disk to a job's share, or to `atLeast` bytes. */
  limitSaving(atLeast = 0): void {
    this.#spool.capacity = Math.min(this.#spool.capacity, Math.max(JOB_BYTES, atLeast));
  }

  /** Lets it run on without keeping weft alive. */
  detach(): void {
    this.onOutput = undefined;
    this.#allowance = JOB_BYTES;
    this.#child.unref();
    for (const stream of this.#outputs) stream.unref();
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

  #end(): void {
    if (!this.#gone) this.#release();
    this.#gone = true;
  }

  /** Resolves when the last writer has gone. */
  #drain(stream: Socket): Promise<unknown> {
    stream.on('data', (chunk: Buffer) => {
      void this.#inOrder(async () => {
        const text = this.#spool.write(await this.#decoder.write(chunk));
        if (text) this.onOutput?.(text);
      });
      // A program that prints without end must not starve the keyboard, the timers or the model's stream.
      this.#allowance -= Math.max(chunk.length, PIECE_BYTES);
      if (chunk.length < 16_384 && this.#allowance > 0) return;
      stream.pause();
      // `read` hands all that has gathered to this listener in one piece.
      if (this.#allowance <= 0) setTimeout(() => stream.read() ?? stream.resume(), REST_MS).unref();
      else void this.#inOrder(async () => setImmediate(() => stream.resume()));
    });
    return new Promise((resolve) => stream.on('end', resolve).on('error', resolve).on('close', resolve));
  }
}
