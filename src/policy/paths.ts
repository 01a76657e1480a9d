/**
 * Judges reading and writing a path. An allow rule must match where the path leads after links are resolved. A deny
 * rule may also match the path as it was written.
 */

import { join, posix, relative, sep } from 'node:path';
import { escapeRegExp, globSource, WILDCARD } from '../host/globs.ts';
import { displayPath, isInside, locate, realPath, type Target } from '../host/paths.ts';
import type { Phrase } from '../i18n/index.ts';
import type { Need, PolicyContext } from './context.ts';
import { phrase } from './phrases.ts';
import { namesTool, type Rule } from './rules.ts';
import { CONTROL_NAMES, isControlFile, isSecretFile } from './sensitive.ts';

export type Access = 'read' | 'write';

const compiled = new WeakMap<Rule, RegExp>();

/** With forward slashes, and in one letter case and Unicode form where the file system ignores those. */
function comparable({ foldsCase }: PolicyContext, path: string): string {
  const slashed = path.replaceAll(sep, '/');
  return foldsCase ? slashed.normalize('NFC').toLowerCase() : slashed;
}

function holds(context: PolicyContext, folder: string, path: string): boolean {
  return isInside(comparable(context, folder), comparable(context, path));
}

/** The part of a pattern before its first wildcard, as absolute paths, and the rest. */
function anchor(context: PolicyContext, rule: Rule, denies: boolean): { starts: string[]; rest: string } {
  const { places } = context;
  const names = rule.pattern.replaceAll(sep, '/').split('/');
  const wild = names.findIndex((name) => WILDCARD.test(name));
  const fixed = wild < 0 ? names.join('/') : names.slice(0, wild).concat('').join('/');
  const folders = denies ? [places.cwd, ...context.roots()] : [rule.base ?? places.project];
  const starts = folders.flatMap((cwd) => {
    const { path, named } = locate({ ...places, cwd }, fixed);
    // An allow rule for a link in the project does not cover what the link points to.
    return denies || !isInside(places.project, named) ? [named, path] : [named];
  });
  return { starts: [...new Set(starts)], rest: wild < 0 ? '' : names.slice(wild).join('/').replace(/\/$/, '') };
}

function matcher(context: PolicyContext, rule: Rule, denies: boolean): RegExp {
  const known = compiled.get(rule);
  if (known) return known;
  const { starts, rest } = anchor(context, rule, denies);
  const tail = rest && globSource(`/${comparable(context, rest)}`, 'rule');
  const sources = starts.map((start) => escapeRegExp(comparable(context, start).replace(/\/$/, '')) + tail);
  const name = comparable(context, rule.pattern).replace(/^\*\*\/|\/$/g, '');
  // As in .gitignore, a denied name without a folder is denied at any depth.
  if (denies && !/\/|^~$|^\.+$/.test(name))
    sources.push(`${escapeRegExp(comparable(context, context.places.project))}/.*/${globSource(name, 'rule')}`);
  const regex = new RegExp(`^(?:${sources.join('|')})${denies || !rest ? '(?:/|$)' : '$'}`, 's');
  compiled.set(rule, regex);
  return regex;
}

function rulesFor(rules: Rule[], access: Access): Rule[] {
  return rules.filter(({ kind }) => kind === (access === 'read' ? 'read' : 'edit'));
}

/**
 * Finds the deny rule that forbids the access. With `whole`, the target is a folder that is deleted with its contents,
 * so a rule for something inside it counts too.
 */
export function denyingRule(context: PolicyContext, access: Access, target: Target, whole = false): Rule | undefined {
  const paths = [...new Set([target.path, target.named])].map((path) => comparable(context, path));
  return rulesFor(context.rules().deny, access).find(
    (rule) =>
      paths.some((path) => matcher(context, rule, true).test(path)) ||
      (whole && anchor(context, rule, true).starts.some((start) => holds(context, target.path, start))),
  );
}

/** Where each deny rule for paths starts. One with a wildcard covers only some of what lies there. */
export function deniedPlaces(context: PolicyContext): { path: string; hasWildcard: boolean }[] {
  const { deny } = context.rules();
  return [...rulesFor(deny, 'read'), ...rulesFor(deny, 'write')].flatMap((rule) => {
    const { starts, rest } = anchor(context, rule, true);
    return starts.map((path) => ({ path, hasWildcard: !['', '*', '**'].includes(rest) }));
  });
}

/** The path from the root that holds it; nothing for a path outside them all. */
export function fromRoot(context: PolicyContext, path: string): string | undefined {
  const root = context.roots().find((folder) => holds(context, folder, path));
  return root && relative(comparable(context, root), comparable(context, path));
}

function isReadable(context: PolicyContext, path: string): boolean {
  return context.readable().some((folder) => holds(context, folder, path));
}

/**
 * Whether the path lies in weft's own folder, which holds keys and every project's sessions. That folder is special
 * even inside the project, but a project that lies inside that folder keeps its own files.
 */
function isInWeftHome(context: PolicyContext, path: string): boolean {
  const { home, project } = context.places;
  return (
    holds(context, home, path) && !(home !== project && holds(context, home, project) && holds(context, project, path))
  );
}

export function isSecret(context: PolicyContext, { path, named }: Target): boolean {
  return isSecretFile(path) || isSecretFile(named) || (isInWeftHome(context, path) && !isReadable(context, path));
}

export function isProtected(context: PolicyContext, { path, named }: Target): boolean {
  const { project } = context.places;
  const linked = CONTROL_NAMES.some((name) => holds(context, realPath(join(project, name)), path));
  return (
    linked || isInWeftHome(context, path) || [path, named].some((one) => isControlFile(fromRoot(context, one) ?? one))
  );
}

/**
 * Whether the pattern itself names a secret or protected file, as `.env*` does. A wildcard such as `**` never allows
 * those.
 */
function spellsOut(context: PolicyContext, rule: Rule, isSpecial: (path: string) => boolean): boolean {
  const { starts } = anchor(context, rule, false);
  const samples = ['', 'x'].map((filler) => rule.pattern.replace(/\*+/g, filler));
  return samples.some(isSpecial) || starts.some((start) => isInWeftHome(context, start));
}

/** The rule to offer for a path, written from `folder`. With `widen` it covers the folder that holds the path. */
function suggest(
  context: PolicyContext,
  access: Access,
  path: string,
  folder: string,
  widen: boolean,
): string | undefined {
  const shown = displayPath(folder, path).replaceAll(sep, '/');
  if (WILDCARD.test(shown)) return undefined;
  const parent = posix.dirname(shown);
  const pattern = widen && parent !== '.' && holds(context, folder, path) ? `${parent}/**` : shown;
  return `${access === 'read' ? 'read' : 'edit'}(${pattern.replace(/^~/, './~')})`;
}

/** The permissions that the access still needs outside `full` mode. Deny rules are checked elsewhere. */
export function pathNeeds(context: PolicyContext, tool: string, access: Access, target: Target): Need[] {
  const { path } = target;
  const { places } = context;
  const inside = fromRoot(context, path) !== undefined;
  const secret = isSecret(context, target);
  const guarded = access === 'write' && isProtected(context, target);
  const ordinary = inside && !secret && !guarded;
  const editsFreely = context.mode() === 'edit' || context.mode() === 'auto';
  if (access === 'read' ? !secret && (inside || isReadable(context, path)) : ordinary && editsFreely) return [];

  const { allow } = context.rules();
  const byName = (rule: Rule): boolean => namesTool(rule, tool) || namesTool(rule, access === 'read' ? 'read' : 'edit');
  if ((access === 'read' ? !secret : ordinary) && allow.some(byName)) return [];
  const isExactly = ({ base = places.project, pattern }: Rule): boolean =>
    comparable(context, locate({ ...places, cwd: base }, pattern).named) === comparable(context, path);
  const namesWhatIsSpecial = (rule: Rule): boolean =>
    (!secret || spellsOut(context, rule, isSecretFile)) && (!guarded || spellsOut(context, rule, isControlFile));
  const byPattern = (rule: Rule): boolean =>
    matcher(context, rule, false).test(comparable(context, path)) && (isExactly(rule) || namesWhatIsSpecial(rule));
  if (rulesFor(allow, access).some(byPattern)) return [];

  const shown = { path: displayPath(places.cwd, path) };
  let reason: Phrase | undefined;
  if (guarded) reason = phrase('gate.protected', shown);
  else if (secret) reason = phrase('gate.secret', shown);
  else if (!inside) reason = phrase('gate.outside', shown);
  const rule = suggest(context, access, path, places.project, ordinary);
  return [
    { reason, rule, narrowest: suggest(context, access, path, places.cwd, false), ...(ordinary && { mode: 'edit' }) },
  ];
}
