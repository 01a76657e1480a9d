/** Installs a peer into a directory of its own and reports what that put on disk. */
import { execFileSync } from 'node:child_process';
import { readFileSync, realpathSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import type { Contestant } from './contestants.ts';
import type { Wire } from './dialects.ts';
import { writeFiles } from './stage.ts';
import type { Figures } from './table.ts';

/** Where the peers are installed, unless another folder is named. */
export const PEERS = join(homedir(), '.cache', 'weft-race');

const readJson = (...path: string[]): Wire => JSON.parse(readFileSync(join(...path), 'utf8'));
const run = (file: string, ...args: string[]): string => execFileSync(file, args, { encoding: 'utf8' });

export const commandOf = (dir: string, bin: string): string => join(dir, 'node_modules/.bin', bin);
export const versionOf = ({ dir, npm = '' }: Contestant): string =>
  readJson(dir, 'node_modules', npm, 'package.json').version;

/** Downloads only. Install scripts wait for `finishInstall`, which runs with no network. */
export function download({ dir, npm = '' }: Contestant): void {
  writeFiles(dir, { 'package.json': { private: true, allowScripts: { [npm]: true } } });
  execFileSync('npm', ['install', '--ignore-scripts', '--no-audit', '--no-fund', `${npm}@latest`], {
    cwd: dir,
    stdio: ['ignore', 2, 2],
  });
}

export function finishInstall({ dir, npm = '', scratch }: Contestant): void {
  execFileSync('npm', ['rebuild', npm], {
    cwd: dir,
    env: { PATH: process.env.PATH, HOME: scratch },
    stdio: ['ignore', 2, 2],
  });
}

export function footprint(peer: Contestant): Figures {
  const modules = join(peer.dir, 'node_modules');
  const isElf = (path: string): boolean => run('head', '-c4', path) === '\x7fELF';
  const large = run('find', realpathSync(modules), '-type', 'f', '-size', '+5M', '-perm', '-u+x')
    .split('\n')
    .filter(Boolean);
  return {
    'disk MB': parseInt(run('du', '-sk', modules), 10) / 1024,
    packages: Object.keys(readJson(modules, '.package-lock.json').packages).length,
    'native program': large.some(isElf) ? 'yes' : 'no',
  };
}
