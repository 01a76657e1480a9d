/** The sandbox of one running weft: what its confined commands share, from the first of them until weft ends. */

import { existsSync, mkdirSync, mkdtempSync, rmSync, statSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createQueue } from '../../core/abort.ts';
import { attempt } from '../../core/errors.ts';
import type { Effect } from '../../core/tool.ts';
import { displayPath, realPath } from '../../host/paths.ts';
import { quoted } from '../../host/pseudo-terminal.ts';
import type { Launch } from '../../host/shell.ts';
import type { Job, Purpose } from '../../host/shell-runner.ts';
import type { FeatureContext } from '../../runtime/context.ts';
import { bubblewrapMounts, ISOLATION, JOINED_ISOLATION } from './bubblewrap.ts';
import { cacheVariables, seedCaches, toolHomes } from './caches.ts';
import { cleanUpIfKilled } from './cleaner.ts';
import { Covers } from './covers.ts';
import { hintFor } from './hints.ts';
import { type Area, createLayout, namedSecrets, type SandboxHost, trustedProgram } from './layout.ts';
import { Network } from './network.ts';
import { phrase } from './phrases.ts';
import { PlantGuard } from './planted.ts';
import type { Confiner } from './probe.ts';
import type { Reporter } from './reporter.ts';
import { seatbeltProfile } from './seatbelt.ts';
import { SharedSpace } from './shared-space.ts';

/** How often new listeners are looked for while anything runs. */
const LOOK_MS = 100;

/** Commands can write only in `temp`, and see nothing else of `root`. */
interface Folders {
  root: string;
  temp: string;
  covers: Covers;
  dismissCleaner(): void;
}

export class SandboxSession {
  readonly #context: FeatureContext;
  readonly #host: SandboxHost;
  readonly #confiner: Confiner;
  readonly #reporter: Reporter;
  readonly #layout: ReturnType<typeof createLayout>;
  readonly #guard: PlantGuard;
  readonly #inOrder = createQueue();
  /** When each call ran whose command could write, by the clock. */
  readonly #spans: [from: number, to: number][] = [];
  #lastStart = 0;
  #folders: Folders | undefined;
  #space: SharedSpace | undefined;
  #network: Network | undefined;
  /** This system cannot let commands share a network, so each has an empty one of its own. */
  #offline = false;
  #running = 0;
  #ticker: NodeJS.Timeout | undefined;
  #hiddenSecrets: string[] = [];

  constructor(context: FeatureContext, host: SandboxHost, confiner: Confiner, reporter: Reporter) {
    this.#context = context;
    this.#host = host;
    this.#confiner = confiner;
    this.#reporter = reporter;
    this.#layout = createLayout(host);
    this.#guard = new PlantGuard(host.places, reporter, {
      activity: () =>
        this.#space?.activity(
          this.#running - this.#jobs.filter(({ command }) => command.exitCode !== undefined).length,
        ),
      stop: () => this.#stopCommands(),
    });
    process.on('exit', this.close);
  }

  wrap(launch: Launch, writable: boolean, { line, isJob = false }: Purpose = {}): Promise<Launch> {
    return this.#inOrder(async () => {
      if (!writable) return this.#confine(launch, false, line);
      // The guard goes first, so that each name is either watched or there to be mounted.
      const untrack = this.#track(isJob);
      try {
        const confined = await this.#confine(launch, true, line);
        const admitted = await this.#network?.admit(line ?? '');
        this.#lastStart = Date.now();
        const release = (): void => untrack(admitted?.release);
        return { ...confined, env: { ...confined.env, ...admitted?.env }, release };
      } catch (error) {
        untrack();
        throw error;
      }
    });
  }

  hint(result: Parameters<typeof hintFor>[0], writable: boolean): string | undefined {
    // A guess would only muddle the known cause.
    if (this.#reporter.hasTold) return undefined;
    const hidden = this.#hiddenSecrets.map((path) => displayPath(this.#host.places.project, path));
    return hintFor(result, writable ? (this.#offline ? 'offline' : 'connected') : 'read-only', hidden);
  }

  /** Call when a call that started a command at or after `began` returns. */
  callEnded(began: number): void {
    if (this.#lastStart >= began) this.#spans.push([this.#lastStart, Date.now()]);
  }

  /** Brings the forwarded ports up to date, so that a server which the model has seen start can be reached. */
  async settle(exactly: boolean): Promise<void> {
    if (!this.#ticker) return;
    this.#guard.sweep();
    const isIdle = this.#running === 0 && !this.#space?.hasProcesses;
    if (isIdle) this.#rest();
    await this.#network?.forward(exactly || isIdle);
  }

  /** Call before a call that runs outside the sandbox. */
  async makeWayFor(effects: Effect[]): Promise<void> {
    const name = this.#guard.createdBy(effects);
    if (!name) return;
    // Until the jobs have gone, what appears is still theirs.
    await this.#stopCommands();
    this.#guard.sweep();
    await this.#guard.admit(name);
  }

  readonly close = async (): Promise<void> => {
    process.off('exit', this.close);
    this.#space?.close();
    this.#rest();
    this.#layout.close();
    // A command may have left a folder that cannot be entered; the system clears its temporary files in time.
    attempt(() => this.#folders && rmSync(this.#folders.root, { recursive: true, force: true }));
    this.#folders?.dismissCleaner();
    await this.#network?.close();
  };

  async #confine(launch: Launch, writable: boolean, line: string | undefined): Promise<Launch> {
    const folders = this.#ownFolders();
    const areas = await this.#areas(folders, writable, line);
    if (writable) await this.#openNetwork(folders);
    return this.#host.platform.os === 'darwin'
      ? this.#inSeatbelt(launch, areas, folders, writable)
      : this.#inBubblewrap(launch, areas, folders, writable);
  }

  async #areas({ root, covers }: Folders, writable: boolean, line: string | undefined): Promise<Area[]> {
    // What a job has just planted must not be taken for something to protect.
    this.#guard.sweep();
    const { areas, denied, secrets } = await this.#layout.now(writable);
    const named = await namedSecrets(this.#host, secrets, line);
    const covered = covers.areasFor(
      secrets.filter((path) => !named.includes(path) && !this.#isOwnWork(path)),
      denied,
    );
    this.#hiddenSecrets = secrets.filter((path) => covered.some((area) => area.path === path));
    const uncovered = areas.filter(({ path }) => !covered.some((area) => area.path === path));
    return [...uncovered, ...covered, { path: root, access: 'hide' }];
  }

  /** A key that a sandboxed command has made, as for a dev server, holds nothing that was hidden from it. */
  #isOwnWork(path: string): boolean {
    const { birthtimeMs = 0, mtimeMs = 0 } = statSync(path, { throwIfNoEntry: false }) ?? {};
    return [birthtimeMs, mtimeMs].every((time) => this.#spans.some(([from, to]) => from <= time && time <= to));
  }

  #inSeatbelt(launch: Launch, areas: Area[], { temp }: Folders, writable: boolean): Launch {
    const profile = seatbeltProfile(this.#host, [...areas, { path: temp, access: 'write' }], temp, writable);
    const env = { ...launch.env, ...cacheVariables(this.#host, temp, []) };
    return { ...launch, file: this.#confiner.program, args: ['-p', profile, launch.file, ...launch.args], env };
  }

  #inBubblewrap(launch: Launch, areas: Area[], { temp }: Folders, writable: boolean): Launch {
    const host = this.#host;
    const { program, overlays } = this.#confiner;
    const space = writable ? this.#space : undefined;
    const layers =
      space?.layers ?? (overlays ? toolHomes(host) : []).map((path) => ({ path, access: 'overlay' as const }));
    const mounts = bubblewrapMounts(host, [...layers, ...areas], temp);
    // Where /tmp is itself part of the project, the private folder is still at the other place.
    const inside = host.roots().includes('/tmp') ? '/var/tmp' : '/tmp';
    const env = {
      ...launch.env,
      ...cacheVariables(
        host,
        inside,
        layers.map(({ path }) => path),
      ),
    };
    const command = [launch.file, ...launch.args];
    if (!space) return { ...launch, file: program, args: [...ISOLATION, ...mounts, '--', ...command], env };
    // Bubblewrap is in the shared process list. With the command in its arguments, `pkill -f` would end it too.
    const start = `unset WEFT_START; exec ${command.map(quoted).join(' ')}`;
    return {
      file: space.nsenter,
      args: [...space.entrance('all'), program, '--args', '3', '/bin/sh', '-c', 'eval "$WEFT_START"'],
      extraInput: [...JOINED_ISOLATION, ...mounts].map((word) => `${word}\0`).join(''),
      env: { ...env, WEFT_START: start },
    };
  }

  async #openNetwork({ root }: Folders): Promise<void> {
    const host = this.#host;
    if (host.platform.os === 'linux' && !this.#offline && !this.#space?.isOpen) {
      await this.#network?.close();
      this.#network = undefined;
      const { program, overlays } = this.#confiner;
      const nsenter = trustedProgram(host, 'nsenter');
      const open = async (homes: string[]): Promise<SharedSpace | undefined> =>
        nsenter ? SharedSpace.open(program, nsenter, homes, join(root, 'layers')) : undefined;
      this.#space = (overlays ? await open(toolHomes(host)) : undefined) ?? (await open([]));
      this.#offline = !this.#space;
      if (this.#offline) this.#context.notify(phrase('sandbox.offline'), 'warning');
    }
    if (!this.#offline) this.#network ??= new Network(this.#context, host, this.#reporter, this.#space);
  }

  /** Returns the function to call when the command has ended. */
  #track(isJob: boolean): (onEnd?: () => void) => void {
    // The macOS profile forbids creating these paths in the first place.
    if (this.#host.platform.os === 'linux') this.#guard.watch(isJob);
    this.#ticker ??= setInterval(() => {
      this.#guard.noteActivity();
      void this.settle(false);
    }, LOOK_MS).unref();
    this.#running++;
    let released = false;
    return (onEnd) => {
      if (released) return;
      released = true;
      this.#running--;
      onEnd?.();
      void this.settle(false);
    };
  }

  #rest(): void {
    clearInterval(this.#ticker);
    this.#ticker = undefined;
    this.#guard.rest();
  }

  get #jobs(): Job[] {
    return this.#context.shell.runningJobs.filter(({ confinement }) => confinement === 'project');
  }

  async #stopCommands(): Promise<void> {
    const stopped = this.#jobs.map(({ command }) => command.stop());
    this.#space?.close();
    await Promise.all(stopped);
    await this.#network?.forward(true);
  }

  /** Made again if something that cleans temporary files has removed them. */
  #ownFolders(): Folders {
    if (this.#folders && existsSync(this.#folders.temp)) return this.#folders;
    this.#space?.close();
    const root = realPath(mkdtempSync(join(tmpdir(), 'weft-sandbox-')));
    const temp = join(root, 'tmp');
    mkdirSync(temp);
    seedCaches(this.#host, temp);
    const covers = new Covers(this.#host, join(root, 'covers'));
    this.#folders = { root, temp, covers, dismissCleaner: cleanUpIfKilled('rm -rf', root) };
    return this.#folders;
  }
}
