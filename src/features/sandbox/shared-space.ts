/**
 * The network, the process list and the scratch layers that a session's commands share on Linux. One idle bubblewrap
 * holds them, and each command joins it before it is confined. When the holder ends, which it does with weft however
 * weft ends, the kernel ends every process in it.
 *
 * Each command has a user namespace of its own, so it can signal the others but not look into them or into the holder.
 */

import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, readdirSync, readFileSync } from 'node:fs';
import type { Socket } from 'node:net';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { attempt } from '../../core/errors.ts';
import { JOINED_ISOLATION, overlayArguments } from './bubblewrap.ts';
import type { Area } from './layout.ts';
import { failureOf } from './probe.ts';

const HOLDER = '--unshare-all --unshare-user --die-with-parent --dev-bind / / --proc /proc --info-fd 3'.split(' ');
/** Bubblewrap's own first process, and the shell that waits. */
const OWN_PROCESSES = 2;
const MAX_THREADS_READ = 200;

/**
 * The state of the holder's first process or of a command's, which have their parents outside. Nothing for any other. An
 * ended one stays listed, as `Z`, until it is reaped, which in a container may be never.
 */
function rootState(folder: string): string | undefined {
  return attempt(() => /^State:\s+(\w).*^PPid:\s+0$/ms.exec(readFileSync(`${folder}/status`, 'latin1'))?.[1]);
}

export class SharedSpace {
  readonly nsenter: string;
  /** The holder's first process, as the host numbers it. */
  readonly pid: number;
  readonly layers: Area[];
  readonly ended: Promise<unknown>;
  readonly #holder: ChildProcess;

  private constructor(nsenter: string, holder: ChildProcess, pid: number, layers: Area[]) {
    this.nsenter = nsenter;
    this.pid = pid;
    this.layers = layers;
    this.#holder = holder;
    this.ended = new Promise((resolve) => holder.on('exit', resolve));
  }

  /** Lays a scratch layer over each of `toolHomes`, mounted under `folder`. Nothing if the system forbids any of this. */
  static async open(
    bwrap: string,
    nsenter: string,
    toolHomes: string[],
    folder: string,
  ): Promise<SharedSpace | undefined> {
    const layers = toolHomes.map((path, at) => ({ path, access: 'write' as const, source: join(folder, String(at)) }));
    for (const { source } of layers) mkdirSync(source, { recursive: true });
    const mounts = layers.flatMap(({ path, source }) => overlayArguments(path, source));
    const holder = spawn(bwrap, [...HOLDER, ...mounts, '/bin/sh', '-c', 'echo; read _'], {
      stdio: ['pipe', 'pipe', 'ignore', 'pipe'],
      cwd: '/',
      env: { SHLVL: '1' },
      detached: true,
    });
    const [stdin, stdout, , info] = holder.stdio as unknown as Socket[];
    holder.on('error', () => {});
    const [report] = await Promise.all([text(info as Socket), once(stdout as Socket, 'readable')]);
    const pid = stdout?.read() && attempt(() => JSON.parse(report)['child-pid']);
    const space = new SharedSpace(nsenter, holder, pid, layers);
    for (const part of [holder, stdin, stdout]) part?.unref();
    if (pid && !(await failureOf(nsenter, [...space.entrance('all'), bwrap, ...JOINED_ISOLATION]))) return space;
    space.close();
    return undefined;
  }

  get isOpen(): boolean {
    return !this.#holder.killed && this.#holder.exitCode === null && this.#holder.signalCode === null;
  }

  /** Also counts a daemon that has left its command's process group. */
  get hasProcesses(): boolean {
    return this.#processFolders().filter((folder) => rootState(folder) !== 'Z').length > OWN_PROCESSES;
  }

  /**
   * A text that stays the same only while no thread in it runs at all. Nothing if that cannot be told, or not cheaply.
   * A command that has yet to enter could come and go between two looks, so all the `commands` must be inside.
   */
  activity(commands: number): string | undefined {
    return attempt(() => {
      const processes = this.#processFolders();
      if (processes.length > MAX_THREADS_READ) return undefined;
      const roots = processes.map(rootState).filter((state) => state && state !== 'Z');
      if (roots.length <= commands) return undefined;
      const threads = processes.flatMap((folder) => readdirSync(`${folder}/task`).map((id) => `${folder}/task/${id}`));
      if (threads.length > MAX_THREADS_READ) return undefined;
      const counts = threads.map((thread) => readFileSync(`${thread}/schedstat`, 'latin1')).join('');
      // A kernel that keeps no such counts shows zeros.
      return /[1-9]/.test(counts) ? counts : undefined;
    });
  }

  /** The arguments with which `nsenter` runs a program inside. */
  entrance(what: 'all' | 'network'): string[] {
    return [
      '-t',
      String(this.pid),
      '-U',
      '-n',
      ...(what === 'all' ? ['-m', '-p', '-i', '-u'] : []),
      '--preserve-credentials',
      '--',
    ];
  }

  /** Ends every process in it. */
  close(): void {
    if (this.isOpen && this.pid) attempt(() => process.kill(this.pid, 'SIGKILL'));
    this.#holder.kill('SIGKILL');
  }

  #processFolders(): string[] {
    const list = `/proc/${this.pid}/root/proc`;
    const names = this.isOpen ? attempt(() => readdirSync(list)) : undefined;
    return (names ?? []).filter(Number).map((name) => `${list}/${name}`);
  }
}
