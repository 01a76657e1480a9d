/** Finds the system's sandbox program, and wraps commands in it. */

import { existsSync, lstatSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { WeftError } from '../../core/errors.ts';
import type { Confinement } from '../../core/tool.ts';
import { isInside, realPath } from '../../host/paths.ts';
import type { Launch } from '../../host/shell.ts';
import type { Sandbox } from '../../host/shell-runner.ts';
import type { Phrase } from '../../i18n/index.ts';
import { CONTROL_NAMES } from '../../policy/sensitive.ts';
import { bubblewrapArguments, ISOLATION, overlayArguments } from './bubblewrap.ts';
import type { SandboxHost } from './layout.ts';
import { cacheVariables } from './layout.ts';
import { holdMountPoints, standIns, watchMountPoints } from './mount-points.ts';
import { phrase } from './phrases.ts';
import { BASE_PROFILE, seatbeltProfile } from './seatbelt.ts';

type Confined = Exclude<Confinement, 'none'>;
type Probe = { program: string; overlays: boolean } | { problem: Phrase };

/** For the model. */
const LIMITS: Record<Confined, string> = {
  'read-only':
    '[This ran in a read-only sandbox without network (plan mode or a read-only sub-agent), which may have blocked it.]',
  project:
    '[The sandbox may have blocked this: it has no network or host sockets, hides credentials, has its own /tmp, and allows writes only there and in the project, except .git, .weft and .mcp.json. If the command needs more, call it again with unsandboxed: true, which asks the user.]',
};

const PROBE_TIMEOUT_MS = 10_000;
const BLOCKED =
  /read-only file system|EROFS|operation not permitted|EPERM|permission denied|EACCES|resource busy|EBUSY|network is unreachable|ENETUNREACH|EAI_AGAIN|ENOTFOUND|ECONNREFUSED|connection refused|(not|n't|failed to) (resolve|connect)|name resolution|service not known|fetch failed|^bwrap: |只读文件系统|読み(込み|取り)専用ファイル|sistema de \w+ (somente|só)/im;
/** Commands that may fail in the sandbox without printing why. */
const FAILS_SILENTLY = /\b(curl|wget|nc|ssh|ping|git stash)\b|:\/\//;
const OUT_OF_SIGHT = /^(?=.*(no such file|ENOENT|nonexistent)).*(\/tmp\/|\/run\/|\/\.[a-z]+\/)/im;

/** Resolves with the program's complaint, or with nothing if it ran. */
async function failureOf(program: string, args: string[]): Promise<string | undefined> {
  const { execFile } = await import('node:child_process');
  return new Promise((resolve) => {
    execFile(
      program,
      [...args, process.execPath, '--version'],
      { env: {}, cwd: '/', timeout: PROBE_TIMEOUT_MS },
      (error, stdout, stderr) =>
        resolve(
          !error && stdout.trim() === process.version
            ? undefined
            : stderr.trim().split('\n')[0] || `exit ${error?.code ?? 0}`,
        ),
    );
  });
}

export class SystemSandbox implements Sandbox {
  readonly #host: SandboxHost;
  readonly #held = new Set<() => void>();
  #probe: Promise<Probe> | undefined;
  #temp: string | undefined;
  #dismissWatcher: (() => void) | undefined;
  #standIns: string[] = [];

  constructor(host: SandboxHost) {
    this.#host = host;
  }

  async problem(confinement: Confined): Promise<Phrase | undefined> {
    const { platform, places } = this.#host;
    const probe = await this.#probed();
    if ('problem' in probe) return probe.problem;
    if (confinement === 'read-only' || platform.os !== 'linux') return undefined;
    // Nothing can be mounted on a link, so a command could put something else in its place.
    const name = CONTROL_NAMES.find((one) =>
      lstatSync(join(places.project, one), { throwIfNoEntry: false })?.isSymbolicLink(),
    );
    return name ? phrase('sandbox.link', { name }) : undefined;
  }

  async wrap(launch: Launch, confinement: Confined): Promise<Launch> {
    const [probe, problem] = [await this.#probed(), await this.problem(confinement)];
    if ('problem' in probe || problem) throw new WeftError(problem as Phrase);
    const host = this.#host;
    const writable = confinement === 'project';
    const temp = this.#tempFolder();
    const command = [launch.file, ...launch.args];
    const cacheHome = (folder: string): Record<string, string> => ({ XDG_CACHE_HOME: join(folder, '.cache') });
    if (host.platform.os === 'darwin') {
      const args = ['-p', seatbeltProfile(host, writable, temp), ...command];
      return {
        ...launch,
        file: probe.program,
        args,
        env: { ...launch.env, ...cacheVariables(temp), ...cacheHome(temp) },
      };
    }

    if (writable) this.#dismissWatcher ??= await watchMountPoints(host);
    const release = writable ? this.#hold() : undefined;
    this.#standIns = writable ? standIns(host) : [];
    const overlaid =
      probe.overlays && !host.platform.env.XDG_CACHE_HOME && existsSync(join(host.places.userHome, '.cache'));
    // Where /tmp is itself part of the project, the private folder is still at the other place.
    const inside = host.roots().includes('/tmp') ? '/var/tmp' : '/tmp';
    // Go takes any `.git` folder for a repository, and fails the build when git disagrees.
    const go = this.#standIns.includes('.git') && {
      GOFLAGS: `${host.platform.env.GOFLAGS ?? ''} -buildvcs=false`.trim(),
    };
    const env = { ...launch.env, ...cacheVariables(inside), ...(!overlaid && cacheHome(inside)), ...go };
    const args = [...bubblewrapArguments(host, writable, temp, probe.overlays), ...command];
    return { ...launch, file: probe.program, args, env, release };
  }

  explain(
    { line, output, failed }: { line: string; output: string; failed: boolean },
    confinement: Confined,
  ): string | undefined {
    if (BLOCKED.test(output) || OUT_OF_SIGHT.test(output) || (failed && FAILS_SILENTLY.test(line)))
      return LIMITS[confinement];
    const names = this.#standIns;
    const met =
      /not empty|non-empty/i.test(output) ||
      output.match(/\.(git|weft|mcp\.json)\b/g)?.some((name) => names.includes(name));
    return met && names.length > 0
      ? `[${names.join(', ')}: absent from the project; the sandbox puts empty folders there. If they are in the way, call again with unsandboxed: true.]`
      : undefined;
  }

  readonly close = (): void => {
    process.off('exit', this.close);
    for (const release of this.#held) release();
    this.#dismissWatcher?.();
    try {
      if (this.#temp) rmSync(this.#temp, { recursive: true, force: true });
    } catch {
      // A command left a folder that cannot be entered; the system clears its temporary files in time.
    }
  };

  #hold(): () => void {
    const letGo = holdMountPoints(this.#host);
    const release = (): void => {
      if (this.#held.delete(release)) letGo();
    };
    this.#held.add(release);
    return release;
  }

  #tempFolder(): string {
    if (!this.#temp) process.on('exit', this.close);
    if (!this.#temp || !existsSync(this.#temp)) this.#temp = realPath(mkdtempSync(join(tmpdir(), 'weft-sandbox-')));
    return this.#temp;
  }

  #probed(): Promise<Probe> {
    this.#probe ??= this.#runProbe();
    return this.#probe;
  }

  async #runProbe(): Promise<Probe> {
    const { platform, places } = this.#host;
    const mac = platform.os === 'darwin';
    if (!mac && platform.os !== 'linux') return { problem: phrase('sandbox.unsupported') };
    const program = mac ? '/usr/bin/sandbox-exec' : platform.find('bwrap');
    // One that the project supplies could be anything.
    const planted = program && isInside(places.project, program) && !isInside(places.project, places.userHome);
    if (!program || planted) return { problem: phrase('sandbox.missing') };
    if (!mac && !(await failureOf(program, [...ISOLATION, ...overlayArguments('/var/tmp')])))
      return { program, overlays: true };
    const detail = await failureOf(program, mac ? ['-p', BASE_PROFILE] : ISOLATION);
    return detail ? { problem: phrase('sandbox.broken', { program, detail }) } : { program, overlays: false };
  }
}
