/** The profile for macOS's sandbox-exec. What it does not allow is denied, and a later rule overrides an earlier one. */
import { dirname, join } from 'node:path';
import { ancestors, isInside } from '../../host/paths.ts';
import { CONTROL_NAMES } from '../../policy/sensitive.ts';
import { type Area, inOrder, type SandboxHost } from './layout.ts';

const SERVICES = [
  'system.opendirectoryd.libinfo',
  'bsd.dirhelper',
  'PowerManagement.control',
  'cfprefsd.daemon',
  'cfprefsd.agent',
];

/** Java asks for the processor's grade by writing it, and for the power state through `RootDomainUserClient`. */
export const BASE_PROFILE = `(version 1)
(deny default)
(allow process-exec process-fork sysctl-read file-read* pseudo-tty ipc-posix-sem ipc-posix-shm user-preference-read)
(allow signal process-info* (target same-sandbox))
(allow sysctl-write (sysctl-name "kern.grade_cputype"))
(allow iokit-open (iokit-registry-entry-class "RootDomainUserClient"))
(allow mach-lookup ${SERVICES.map((name) => `(global-name "com.apple.${name}")`).join(' ')} (local-name "com.apple.cfprefsd.agent"))
(allow file-write* file-ioctl (literal "/dev/null") (literal "/dev/ptmx") (subpath "/dev/fd"))
(allow file-write* file-ioctl (literal "/dev/tty") (require-all (regex #"^/dev/ttys[0-9]+$") (extension "com.apple.sandbox.pty")))`;

/** weft's proxy is on the loopback too. Programs that check certificates through the system need `trustd`. */
const LOOPBACK = `(allow network-bind network-inbound (local ip "localhost:*"))
(allow network-outbound (remote ip "localhost:*"))
(allow mach-lookup (global-name "com.apple.SecurityServer") (global-name "com.apple.trustd.agent"))`;

const filter = (kind: 'subpath' | 'literal', path: string): string => `(${kind} "${path.replace(/["\\]/g, '\\$&')}")`;
const subpath = (path: string): string => filter('subpath', path);

export function seatbeltProfile(host: SandboxHost, areas: Area[], temp: string, withLoopback: boolean): string {
  const roots = host.roots();
  const ordered = inOrder(areas);
  const rules = ordered.flatMap(({ path, access }) => [
    `(${access === 'hide' ? 'deny' : 'allow'} file-read-data ${subpath(path)})`,
    `(${access === 'write' ? 'allow' : 'deny'} file-write* ${subpath(path)})`,
  ]);
  const controls = roots.flatMap((root) => CONTROL_NAMES.map((name) => join(root, name)));
  // The rules go by path, so renaming a folder would carry what is protected in it away from them.
  const parents = [...controls, ...ordered.filter(({ access }) => access !== 'write').map(({ path }) => path)]
    .flatMap((path) => ancestors(dirname(path)))
    .filter((folder) => roots.some((root) => isInside(root, folder)));
  return [
    BASE_PROFILE,
    ...rules,
    `(deny file-write* ${controls.map(subpath).join(' ')})`,
    `(deny file-write-unlink ${[...new Set(parents)].map((path) => filter('literal', path)).join(' ')})`,
    '(allow system-socket (socket-domain AF_UNIX))',
    `(allow network-bind (local unix-socket ${subpath(temp)}))`,
    `(allow network-outbound (remote unix-socket ${subpath(temp)}))`,
    ...(withLoopback ? [LOOPBACK] : []),
  ].join('\n');
}
