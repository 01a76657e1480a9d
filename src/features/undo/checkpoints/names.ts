/** Matches a scan's paths against those that a command names. */

import { sep } from 'node:path';
import { shellNameSource } from '../../../host/globs.ts';
import { type RawPath, textPath } from './state.ts';

export interface Names {
  is(path: RawPath): boolean;
  /** Whether the path is named, or lies in a named folder. */
  covers(path: RawPath): boolean;
  /** Whether something below the path may be named. */
  leadsTo(path: RawPath): boolean;
}

const NONE: Names = { is: () => false, covers: () => false, leadsTo: () => false };

/** The paths are absolute, and may hold a shell's wildcards. */
export function namesOf(absolute: string[], foldsCase: boolean): Names {
  if (absolute.length === 0) return NONE;
  const paths = absolute.map((path) =>
    path
      .replace(/[\\/]$/, '')
      .split(sep)
      .map(shellNameSource),
  );
  const test = (patterns: string[], ending: string): ((path: RawPath) => boolean) => {
    const expression = new RegExp(`^(?:${[...new Set(patterns)].join('|')})${ending}`, foldsCase ? 'is' : 's');
    return (path) => expression.test(textPath(path).replaceAll(sep, '/'));
  };
  const above = paths.flatMap((names) => names.map((_, count) => names.slice(0, count).join('/')));
  const whole = paths.map((names) => names.join('/'));
  return { is: test(whole, '$'), covers: test(whole, '(?:/|$)'), leadsTo: test(above, '/?$') };
}
