/** Finds the user's own ignore file as git does, without starting git. */
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { attempt } from '../core/errors.ts';
import { readBytes } from './files.ts';
import { commonFolder, gitFolder } from './git.ts';

const MAX_CONFIG_BYTES = 1_000_000;
const SETTING = /^[ \t]*excludesfile[ \t]*=[ \t]*(?:"([^"\n]*)"|([^#;\r\n]*))/gim;

/** Nothing outside a repository. */
export function globalIgnoreFile(project: string): string | undefined {
  const repository = attempt(() => gitFolder(project));
  if (!repository) return undefined;
  const { XDG_CONFIG_HOME, GIT_CONFIG_GLOBAL } = process.env;
  const own = join(XDG_CONFIG_HOME || join(homedir(), '.config'), 'git');
  const usersConfigs = GIT_CONFIG_GLOBAL ? [GIT_CONFIG_GLOBAL] : [join(own, 'config'), join(homedir(), '.gitconfig')];
  const text = [...usersConfigs, join(commonFolder(repository), 'config')]
    .map((path) => attempt(() => readBytes(path, MAX_CONFIG_BYTES)) ?? '')
    .join('\n');
  const [, quoted, bare] = [...text.matchAll(SETTING)].at(-1) ?? [];
  const named = quoted ?? bare?.trim();
  return named === undefined ? join(own, 'ignore') : resolve(project, named.replace(/^~(?=[\\/])/, homedir()));
}
