/** The headers with which Claude Code, Cursor and Copilot say when a rule applies. */
import { globSource } from '../../host/globs.ts';
import { fieldList, fieldSwitch, fieldText, parseMarkdown } from '../../host/markdown-files.ts';

/**
 * Each wildcard multiplies the worst time that a match can take, so a rule with more is not matched and always applies.
 */
const MAX_WILDCARDS = 6;

export interface PathScope {
  patterns: string[];
  /** Takes a path from the folder that the rule belongs to, with forward slashes. */
  matches(path: string): boolean;
}

type Rule =
  | { when: 'always'; body: string }
  | { when: 'touched'; body: string; scope: PathScope }
  /** The model decides by the description. */
  | { when: 'described'; description: string }
  /** Only when the user attaches it. */
  | { when: 'named' };

/** A pattern without a folder matches at any depth, and one for a folder matches all that is in it. */
function anyOf(patterns: string[]): RegExp {
  const sources = patterns.map((pattern) => {
    const glob = pattern.replace(/^\.?\/|\/$/g, '');
    return globSource(/\/./.test(pattern) ? glob : `**/${glob}`, 'shell');
  });
  return new RegExp(`^(?:${sources.join('|') || '(?!)'})(?:/|$)`, 's');
}

function scopeOf(patterns: string[]): PathScope {
  const wanted = anyOf(patterns.filter((pattern) => !pattern.startsWith('!')));
  const excepted = anyOf(patterns.flatMap((pattern) => (pattern.startsWith('!') ? pattern.slice(1) : [])));
  return { patterns, matches: (path) => wanted.test(path) && !excepted.test(path) };
}

/**
 * Drops a YAML comment. A field that starts with `*` is not valid YAML, so it arrives as plain text with its comment
 * still in it.
 */
const withoutComments = (field: unknown): unknown => (typeof field === 'string' ? field.replace(/ # .*/g, '') : field);

export async function readRule(text: string): Promise<Rule> {
  const { fields, body } = await parseMarkdown(text);
  const patterns = fieldList(withoutComments(fields.paths ?? fields.globs ?? fields.applyTo));
  const always = fieldSwitch(fields.alwaysApply);
  const tooIntricate = patterns.some((pattern) => (pattern.match(/\*+/g)?.length ?? 0) > MAX_WILDCARDS);
  if (always || tooIntricate || patterns.some((pattern) => /^\*\*(\/\*)?$/.test(pattern)))
    return { when: 'always', body };
  if (patterns.length > 0) return { when: 'touched', body, scope: scopeOf(patterns) };
  if (always === undefined) return { when: 'always', body };
  const description = fieldText(fields.description);
  return description ? { when: 'described', description } : { when: 'named' };
}
