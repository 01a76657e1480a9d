/** A digest of each part of a project that needs trust, so that any change to one is noticed. */
import { createHash, type Hash } from 'node:crypto';
import { readdirSync, readFileSync, realpathSync, statSync } from 'node:fs';
import { join, relative, resolve } from 'node:path';
import { codeOf, WeftError } from '../core/errors.ts';
import { namesIn, readText } from '../host/files.ts';
import { isInside } from '../host/paths.ts';
import { phrase } from './phrases.ts';
import { DOTENV, isProjectSettings, isServerFile, type Offer } from './project.ts';
import { commandsInSettings, findRunFiles } from './run-files.ts';
import type { CommandLine } from './run-words.ts';

const MAX_ENTRIES = 20_000;
/** Past this, a file's size and change time stand for its content. */
const MAX_HASHED_BYTES = 32_000_000;
/** These change when a folder is merely used or viewed, so they are left out of its digest. */
const LITTER = ['.git', '.DS_Store', '__pycache__'];
const SCRIPT = /\.(sh|bash|zsh|[cm]?[jt]s|py|rb|pl|ps1|bat|cmd)$/i;

/** Follows links, since loading does too. */
function hashTrees(hash: Hash, roots: string[]): void {
  const queue = [...roots];
  const folders = new Set<string>();
  let budget = MAX_HASHED_BYTES;
  for (const path of queue) {
    try {
      const stats = statSync(path);
      const real = realpathSync.native(path);
      hash.update(`${path}\0${real}\0`);
      if (stats.isFile()) {
        budget -= stats.size;
        hash.update(`${stats.size}\0`);
        // A file under /proc claims to be empty and may never end.
        if (stats.size > 0) hash.update(budget >= 0 ? readFileSync(path) : String(stats.ctimeMs));
      } else if (stats.isDirectory() && !folders.has(real)) {
        folders.add(real);
        for (const name of readdirSync(path).sort()) if (!LITTER.includes(name)) queue.push(join(path, name));
      }
    } catch (error) {
      hash.update(`${path}\0${codeOf(error)}\0`);
    }
    if (queue.length > MAX_ENTRIES)
      throw new WeftError(phrase('trust.tooLarge', { path: roots[0] ?? '', limit: MAX_ENTRIES }), 'usage');
  }
}

/**
 * The project's scripts that hook and server commands name. `findRunFiles` finds more, but stored digests were made
 * from exactly these.
 */
function namedScripts(project: string, commands: string): string[] {
  return commands
    .split(/[^\p{L}\p{N}_./$@-]+/u)
    .filter((word) => SCRIPT.test(word))
    .map((word) => word.replace(/^\$\w+/, ''))
    .map((word) => (isInside(project, resolve(project, word)) ? resolve(project, word) : join(project, word)));
}

async function digestPart(project: string, offer: Offer, part: string): Promise<string> {
  const hash = createHash('sha256');
  const path = join(project, part);
  const { settings, keys, problem } = offer;
  // Settings and keys are hashed as they were read, so what was checked is what takes effect.
  if (part === DOTENV) hash.update(JSON.stringify(keys));
  else if (isProjectSettings(part)) {
    hash.update(problem?.message ?? JSON.stringify(settings));
    hashTrees(hash, namedScripts(project, JSON.stringify([settings.hooks, settings.mcpServers])));
  } else {
    const commands = isServerFile(part) ? await readText(path).catch(() => '') : '';
    hashTrees(hash, [path, ...namedScripts(project, commands ?? '')]);
  }
  return hash.digest('hex');
}

/** The commands that a part starts, or for plugins the files that it loads. */
async function commandsOf(project: string, offer: Offer, part: string): Promise<CommandLine[]> {
  const path = join(project, part);
  if (isProjectSettings(part)) return commandsInSettings(offer.settings);
  if (/plugins$/i.test(part)) return namesIn(path).map((name) => [join(path, name)]);
  if (/\.toml$/i.test(part))
    return (await import('./server-files.ts')).readServerFile(path).then(commandsInSettings, () => []);
  if (!/\.json$/i.test(part)) return [];
  const { parse } = await import('jsonc-parser');
  return commandsInSettings(parse((await readText(path).catch(() => '')) ?? ''));
}

/** The name of the digest of what a part runs from elsewhere in the project. Records of 0.1.0 have none. */
export const runsOf = (part: string): string => `${part} runs`;

export async function digestOffer(project: string, offer: Offer): Promise<Record<string, string>> {
  const digests: Record<string, string> = {};
  for (const part of offer.parts) {
    digests[part] = await digestPart(project, offer, part);
    const commands = await commandsOf(project, offer, part);
    if (commands.length === 0) continue;
    const hash = createHash('sha256');
    for (const [path, content] of findRunFiles(project, project, commands))
      if (content !== undefined) hash.update(JSON.stringify([relative(project, path), content]));
    digests[runsOf(part)] = hash.digest('hex');
  }
  return digests;
}
