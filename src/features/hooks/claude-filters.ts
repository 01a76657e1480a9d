/** Whether a hook's `matcher` and `if` select an event, as in Claude Code. In doubt they do, so that a guard runs. */

import { relative, sep } from 'node:path';
import { attempt } from '../../core/errors.ts';
import { globSource } from '../../host/globs.ts';
import { locate } from '../../host/paths.ts';
import { matchesHost, parseRule } from '../../policy/rules.ts';
import type { FeatureContext } from '../../runtime/context.ts';
import { claudeNames, KNOWN_TOOLS } from './claude-input.ts';
import type { HookInput } from './hook.ts';

const NAME_LIST = /^[\w ,|-]+$/;
/** The inside of what looks like one rule but is several, as in `Bash(a) || Bash(b)`. */
const SEVERAL_RULES = /^[^(]*\)[\s|&,]*(?:or )?\w+\(/;

const namesIn = (list: string): string[] => list.split(/[,|]/).map((name) => name.trim());

/** A list of exact names, which may be weft's own, or else a regular expression that may match anywhere in a name. */
export function matches(matcher: string, { tool, source }: HookInput): boolean {
  const subject = tool ?? source;
  if (typeof subject !== 'string' || matcher === '' || matcher === '*') return true;
  const names = claudeNames(subject);
  if (NAME_LIST.test(matcher)) return namesIn(matcher).some((name) => name === subject || names.includes(name));
  // Older names are left out, or `^(?!Edit)` would select an edit.
  return new RegExp(matcher).test(names[0] ?? '');
}

/** Whether the matcher is broken, is a rule that belongs under `if`, or misses a tool only by its letter case. */
export function isFaulty(matcher: string): boolean {
  // A rule such as `Bash(git *)`, as opposed to a regular expression such as `Edit(A|B)`.
  if (/^(?:Bash|Read|Edit|Write|WebFetch)\([^|?]*[ .:/][^|?]*\)$/.test(matcher)) return true;
  if (!NAME_LIST.test(matcher)) return matcher !== '*' && !attempt(() => new RegExp(matcher));
  const isMiscased = (name: string): boolean =>
    !KNOWN_TOOLS.includes(name) && KNOWN_TOOLS.some((known) => known.toLowerCase() === name.toLowerCase());
  return namesIn(matcher).some(isMiscased);
}

async function runsCommand(pattern: string, command: string, { shell }: FeatureContext): Promise<boolean> {
  const [{ expandLine }, { launchedBy }, { denies, deniesLine }] = await Promise.all([
    import('../../shell/expansion.ts'),
    import('../../shell/programs.ts'),
    import('../../policy/command-patterns.ts'),
  ]);
  const rule = parseRule(`shell(${pattern})`);
  const { all, parsed } = await expandLine(command, shell.program.syntax);
  if (!rule || !parsed || deniesLine(rule, command)) return true;
  // A star may also stand for several words, as in `*--force*`.
  const whole = new RegExp(`^${globSource(pattern.replace(/\*+/g, '***'), 'rule')}$`, 's');
  return all.some(
    ({ words, opaque }) =>
      opaque ||
      denies(rule, words) ||
      denies(rule, launchedBy(words)) ||
      whole.test(words.map(({ text }) => text).join(' ')),
  );
}

/** `//` starts at the root, `/` at the project and `~/` at home. As in .gitignore, a bare name counts at any depth. */
function namesPath(pattern: string, { args, paths = [] }: HookInput, { places }: FeatureContext): boolean {
  const starts: [string, string][] = [
    ['//', sep],
    ['/', places.project],
    ['~/', places.userHome],
    ['./', places.cwd],
  ];
  const [start = '', base = places.cwd] = starts.find(([prefix]) => pattern.startsWith(prefix)) ?? [];
  const glob = pattern.slice(start.length).replace(/\/$/, '');
  const anyDepth = !start && !glob.includes('/');
  const regex = new RegExp(`${anyDepth ? '(?:^|/)' : '^'}${globSource(glob, 'shell')}(?:/|$)`, 's');
  const named = typeof args?.path === 'string' ? [locate(places, args.path).named] : [];
  return [...paths, ...named].some((path) => regex.test(relative(base, path).replaceAll(sep, '/')));
}

type Condition = (input: HookInput) => boolean | Promise<boolean>;

/** The test for an `if`, which holds one permission rule. Nothing if weft cannot judge that rule. */
export function conditionOf(rule: string, context: FeatureContext): Condition | undefined {
  const [, name, pattern = '*'] = /^\s*([\w*-]+)(?:\((.*)\))?\s*$/s.exec(rule) ?? [];
  if (!name || SEVERAL_RULES.test(pattern)) return undefined;
  // A rule for `Edit` covers every tool that changes a file, and one for an MCP server all of its tools.
  const tools = new RegExp(`^(?:${name.replaceAll('*', '.*')}${name === 'Edit' ? '|Write' : ''})(?:__|$)`);
  const forTool =
    (test: Condition): Condition =>
    (input) =>
      [input.tool ?? '', ...claudeNames(input.tool ?? '')].some((one) => tools.test(one)) && test(input);
  if (pattern === '*') return forTool(() => true);
  if (/^(Bash|shell)$/.test(name)) return forTool(({ args }) => runsCommand(pattern, String(args?.command), context));
  if (/^(Read|Edit|MultiEdit|Write|Glob|Grep)$/i.test(name))
    return forTool((input) => namesPath(pattern, input, context));
  const host = name === 'WebFetch' && parseRule(`web_fetch(${pattern.replace(/^domain:/, '')})`);
  if (!host) return undefined;
  return forTool(({ args }) => attempt(() => matchesHost(host, new URL(String(args?.url)).host)) ?? true);
}
