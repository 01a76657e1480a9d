/** The arguments for Linux's bubblewrap. */

import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { dirname, isAbsolute, join, relative, sep } from 'node:path';
import { attempt } from '../../core/errors.ts';
import { isInside, realPath } from '../../host/paths.ts';
import { findNamed } from '../../host/survey.ts';
import { type Area, inOrder, neededPaths, type SandboxHost } from './layout.ts';

/** Root would keep its capabilities, and with them the power to undo the mounts. It can change kernel settings without any. */
const BARE_SYSTEM = `--cap-drop ALL --ro-bind / / --dev /dev --proc /proc${process.getuid?.() === 0 ? ' --ro-bind /proc/sys /proc/sys' : ''}`;
export const ISOLATION = `--unshare-all ${BARE_SYSTEM}`.split(' ');
/** For a command that has joined the session's namespaces. */
export const JOINED_ISOLATION = `--unshare-user ${BARE_SYSTEM}`.split(' ');

const TEMP_FOLDERS = ['/tmp', '/var/tmp'];
/** Where services keep their sockets. */
const RUNTIME_FOLDERS = ['/run', '/var/run', '/mnt/wsl', '/mnt/wslg'];

export interface Mount extends Omit<Area, 'access'> {
  /** `overlay` takes writes that vanish with the command. */
  access: Area['access'] | 'temp' | 'overlay';
}

export function overlayArguments(path: string, mountPoint = path): string[] {
  return ['--overlay-src', path, '--tmp-overlay', mountPoint];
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
  const needed = neededPaths(host)
    .filter(existsSync)
    .flatMap((path) => [path, realPath(path)]);
  const hidden = [...temps, ...RUNTIME_FOLDERS];
  return [...new Set(needed)]
    .filter((path) => hidden.some((folder) => path.startsWith(folder)))
    .flatMap((path) => {
      const temp = temps.find((folder) => folder !== path && isInside(folder, path));
      if (temp) return [join(temp, relative(temp, path).split(sep)[0] ?? '')];
      return RUNTIME_FOLDERS.some((folder) => folder !== path && isInside(folder, path)) ? [path] : [];
    });
}

function mountArguments({ path, access, source = path }: Mount, temp: string): string[] {
  if (access === 'overlay') return overlayArguments(path);
  if (access === 'temp') return ['--bind', temp, path];
  if (access !== 'hide') return [access === 'write' ? '--bind' : '--ro-bind', source, path];
  return statSync(path).isDirectory() ? ['--tmpfs', path] : ['--dev-bind', '/dev/null', path];
}

function isInSight(mounts: Mount[], inner: string): boolean {
  const access = mounts.findLast(({ path }) => isInside(path, inner))?.access;
  return access !== 'hide' && access !== 'temp';
}

export function bubblewrapMounts(host: SandboxHost, areas: Mount[], temp: string): string[] {
  const mount =
    (access: Mount['access']) =>
    (path: string): Mount => ({ path, access });
  const real = (paths: string[]): string[] => [...new Set(paths.filter(existsSync).map((path) => realPath(path)))];
  const temps = real(TEMP_FOLDERS);
  const mounts = inOrder([
    ...temps.map(mount('temp')),
    ...real(RUNTIME_FOLDERS).map(mount('hide')),
    ...[...new Set(keptInSight(host, temps))].map(mount('read')),
    ...areas,
  ]).filter(({ path, access }, at, all) => access !== 'hide' || isInSight(all.slice(0, at), path));
  const exposed = hostSockets().filter((socket) => isInSight(mounts, socket) && !socket.startsWith('/dev/'));
  // A hidden folder turns read-only last, once the mount points inside it exist.
  const sealed = mounts.filter(({ path, access }) => access === 'hide' && statSync(path).isDirectory());
  return [
    ...[...mounts, ...exposed.map(mount('hide'))].flatMap((one) => mountArguments(one, temp)),
    ...sealed.flatMap(({ path }) => ['--remount-ro', path]),
    ...['--chdir', host.places.cwd],
  ];
}
