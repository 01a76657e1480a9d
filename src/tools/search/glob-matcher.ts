import { sep } from 'node:path';
import { globSource } from '../../host/globs.ts';

/** The globs that a pattern may mean. Models also write a list, such as `*.js,*.ts`, and a folder with a final slash. */
function readings(pattern: string): string[] {
  const listed = pattern.includes('{') ? [] : pattern.split(/, ?(?=\*)/);
  return [pattern, ...listed].map((glob) => (glob.includes('/') ? glob.replace(/\/$/, '/**') : `**/${glob}`));
}

/**
 * A pattern without a slash matches a file's name at any depth. A leading `!` leaves out what it matches, whole folders
 * too. The matcher takes all the ways of writing one path.
 */
export function globMatcher(written: string, nocase: boolean): (...paths: string[]) => boolean {
  // macOS may store an accented letter as a letter and an accent.
  const pattern = written.replaceAll(sep, '/').normalize();
  const inverted = /^!(?!\().+/.test(pattern);
  const globs = inverted ? readings(pattern.slice(1)).flatMap((glob) => [glob, `${glob}/**`]) : readings(pattern);
  const sources = [...new Set(globs)].map((glob) => globSource(glob.replace(/^\.\//, ''), 'shell'));
  const expression = new RegExp(`^(?:${sources.join('|')})$`, nocase ? 'is' : 's');
  return (...paths) => paths.some((path) => expression.test(path.normalize())) !== inverted;
}
