/** The profile for macOS's sandbox-exec. What it does not allow is denied, and a later rule overrides an earlier one. */
import { join } from 'node:path';
import { CONTROL_NAMES } from '../../policy/sensitive.ts';
import type { SandboxHost } from './layout.ts';
import { areasOf, inOrder } from './layout.ts';

export const BASE_PROFILE = `(version 1)
(deny default)
(allow process-exec process-fork sysctl-read file-read* pseudo-tty ipc-posix-sem ipc-posix-shm user-preference-read)
(allow signal process-info* (target same-sandbox))
(allow mach-lookup (global-name "com.apple.system.opendirectoryd.libinfo") (global-name "com.apple.bsd.dirhelper"))
(allow file-write* file-ioctl (literal "/dev/null") (literal "/dev/ptmx") (subpath "/dev/fd"))`;

const subpath = (path: string): string => `(subpath "${path.replace(/["\\]/g, '\\$&')}")`;

export function seatbeltProfile(host: SandboxHost, writable: boolean, temp: string): string {
  const areas = inOrder([{ path: temp, access: 'write' }, ...areasOf(host, writable)]).flatMap(({ path, access }) => [
    access === 'hide' ? `(deny file-read-data ${subpath(path)})` : `(allow file-read-data ${subpath(path)})`,
    `(${access === 'write' ? 'allow' : 'deny'} file-write* ${subpath(path)})`,
  ]);
  const controls = host.roots().flatMap((root) => CONTROL_NAMES.map((name) => subpath(join(root, name))));
  return [
    BASE_PROFILE,
    ...areas,
    `(deny file-write* ${controls.join(' ')})`,
    '(allow system-socket (socket-domain AF_UNIX))',
    `(allow network-bind (local unix-socket ${subpath(temp)}))`,
    `(allow network-outbound (remote unix-socket ${subpath(temp)}))`,
  ].join('\n');
}
