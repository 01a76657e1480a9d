import { existsSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { CallError } from '../../core/errors.ts';
import { namesIn } from '../../host/files.ts';
import { locate, type Places, type Target } from '../../host/paths.ts';

function stem(name: string): string {
  return name
    .normalize('NFKC')
    .toLowerCase()
    .replace(/(?<=.)\.[^.]*$/, '');
}

/**
 * Like `locate`, but a name that is absent stands for the one neighbour that looks the same. macOS puts a narrow
 * no-break space in the names of screenshots, which nobody can see or type.
 */
export function locateAsMeant(places: Places, written: string): Target {
  const target = locate(places, written);
  if (existsSync(target.path)) return target;
  const [folder, name] = [dirname(target.named), basename(target.named).normalize('NFKC')];
  const [twin, another] = namesIn(folder).filter((one) => one.normalize('NFKC') === name);
  return twin && !another ? locate(places, join(folder, twin)) : target;
}

/** Spells out the characters that could be taken for others, such as a space that is not the usual one. */
function unmistakable(name: string): string {
  return name.replace(
    /(?! )\p{Zs}|[\u0300-\u036f]/gu,
    (one) => `\\u${one.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
}

/** Names neighbours that differ only in letter case or extension, which is the usual slip. */
export function missingFile(path: string, shown: string): Error {
  const similar = namesIn(dirname(path)).filter((name) => stem(name) === stem(basename(path)));
  const hint =
    similar.length > 0 ? `Its folder has ${similar.slice(0, 3).map(unmistakable).join(', ')}.` : 'Use glob to find it.';
  return new CallError('missing', `${shown} does not exist. ${hint}`);
}
