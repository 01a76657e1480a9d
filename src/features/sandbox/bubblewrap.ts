/** The arguments for Linux's bubblewrap. */

import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { dirname, isAbsolute, join, relative, sep } from 'node:path';
import { attempt } from '../../core/errors.ts';
import { isInside, realPath } from '../../host/paths.ts';
import { findNamed } from '../../host/survey.ts';
import { type Area, areasOf, inOrder, neededPaths, type SandboxHost } from './layout.ts';

/** Root would keep its capabilities, and with them the power to undo the mounts. */
export const ISOLATION = '--unshare-all --cap-drop ALL --ro-bind / / --dev /dev --proc /proc'.split(' ');

const TEMP_FOLDERS = ['/tmp', '/var/tmp'];
/** Where services keep their sockets. */
const RUNTIME_FOLDERS = ['/run', '/var/run', '/mnt/wsl', '/mnt/wslg'];
/** Tools need both to find what is in these and to write beside it. */
const TOOL_HOMES = ['.cache', '.cargo', '.gradle', '.m2', '.nuget', '.dotnet', '.bun', '.local/state', 'go/pkg'];

interface Mount {
  path: string;
  access: Area['access'] | 'temp' | 'overlay';
}

export function overlayArguments(path: string): string[] {
  return ['--overlay-src', path, '--tmp-overlay', path];
}

function isSocket(path: string): boolean {
  return attempt(() => statSync(path, { throwIfNoEntry: false })?.isSocket()) ?? false;
}

/** A read-only mount does not stop a connection, so each socket that the kernel lists has to be covered. */
function hostSockets(): string[] {
  const names = new Set(readFileSync('/proc/net/unix', 'utf8').match(/(?<=^\w+: (?:\w+ +){6})[^@\s].*$/gm));
  // A relative name starts from the folder of whichever process bound it.
  const pids = [...names].every(isAbsolute) ? [] : readdirSync('/proc').filter(Number);
  const paths = [...names].flatMap((name) =>
    isAbsolute(name) ? [name] : pids.map((pid) => `/proc/${pid}/cwd/${name}`),
  );
  // Some servers, such as ssh's shared connections, bind one name and then move the socket to another beside it.
  const moved = [...names]
    .filter((name) => isAbsolute(name) && !isSocket(name))
    .map(dirname)
    .filter((folder) => !TEMP_FOLDERS.includes(folder));
  return [...new Set([...paths, ...findNamed(moved, () => true, 0)].filter(isSocket).map((path) => realPath(path)))];
}

/** The sandbox has its own /tmp and /run. The entries of the real ones that lead to something needed are put back. */
function keptInSight(host: SandboxHost, temps: string[]): string[] {
  const needed = neededPaths(host).flatMap((path) => [path, realPath(path)]);
  return needed.flatMap((path) => {
    const temp = temps.find((folder) => folder !== path && isInside(folder, path));
    if (temp) return [join(temp, relative(temp, path).split(sep)[0] ?? '')];
    return RUNTIME_FOLDERS.some((folder) => folder !== path && isInside(folder, path)) ? [path] : [];
  });
}

function mountArguments({ path, access }: Mount, temp: string): string[] {
  if (access === 'overlay') return overlayArguments(path);
  if (access === 'temp') return ['--bind', temp, path];
  if (access !== 'hide') return [access === 'write' ? '--bind' : '--ro-bind', path, path];
  return statSync(path).isDirectory() ? ['--tmpfs', path] : ['--dev-bind', '/dev/null', path];
}

export function bubblewrapArguments(host: SandboxHost, writable: boolean, temp: string, overlays: boolean): string[] {
  const { userHome, cwd } = host.places;
  const mount =
    (access: Mount['access']) =>
    (path: string): Mount => ({ path, access });
  const real = (paths: string[]): string[] => [...new Set(paths.map((path) => realPath(path)))];
  const temps = real(TEMP_FOLDERS);
  const toolHomes = real(overlays ? TOOL_HOMES.map((name) => join(userHome, name)) : []).filter(
    (path) => existsSync(path) && statSync(path).isDirectory() && !host.roots().some((root) => isInside(root, path)),
  );
  const mounts = inOrder([
    ...temps.map(mount('temp')),
    ...real(RUNTIME_FOLDERS).map(mount('hide')),
    ...[...new Set(keptInSight(host, temps))].map(mount('read')),
    ...toolHomes.map(mount('overlay')),
    ...areasOf(host, writable),
  ]);
  const exposed = hostSockets().filter((socket) => {
    const access = mounts.findLast(({ path }) => isInside(path, socket))?.access;
    return access !== 'hide' && access !== 'temp' && !socket.startsWith('/dev/');
  });
  // A hidden folder turns read-only last, once the mount points inside it exist.
  const sealed = mounts.filter(({ path, access }) => access === 'hide' && statSync(path).isDirectory());
  return [
    ...ISOLATION,
    ...[...mounts, ...exposed.map(mount('hide'))].flatMap((one) => mountArguments(one, temp)),
    ...sealed.flatMap(({ path }) => ['--remount-ro', path]),
    ...['--chdir', cwd, '--'],
  ];
}
