import { parseArgs } from 'node:util';
import type { Overrides } from '../../config/settings.ts';
import { badValue, parseChoice, parseCount } from '../../config/values.ts';
import { WeftError } from '../../core/errors.ts';
import { MODES } from '../../core/gate.ts';
import { THINKING_LEVELS } from '../../core/model.ts';
import type { Language } from '../../i18n/index.ts';
import { LANGUAGES, languageOf } from '../../i18n/index.ts';
import { PROTOCOLS } from '../../providers/services.ts';
import type { CommandLine, FlagSpecs } from '../../runtime/subcommand.ts';
import { phrase } from './phrases.ts';

const value = { type: 'string' } as const;
const values = { type: 'string', multiple: true } as const;
const toggle = { type: 'boolean' } as const;

export const FLAGS = {
  print: { ...toggle, short: 'p' },
  continue: { ...toggle, short: 'c' },
  resume: { ...toggle, short: 'r' },
  /** It may have a name after `=`. */
  worktree: { ...toggle, short: 'w' },
  provider: value,
  model: value,
  fallback: values,
  protocol: value,
  'base-url': value,
  'api-key': value,
  'max-tokens': value,
  context: value,
  thinking: value,
  mode: value,
  allow: values,
  deny: values,
  'add-dir': values,
  trust: toggle,
  'max-steps': value,
  'max-cost': value,
  lang: value,
  'append-system-prompt': values,
  'output-schema': value,
  name: value,
  'no-session': toggle,
  json: toggle,
  'no-stdin': toggle,
  help: { ...toggle, short: 'h' },
  version: { ...toggle, short: 'v' },
} as const satisfies FlagSpecs;

/** Starts with a dash but has no flag's form, as the task `- fix the test` does. */
const DASHED_TEXT = /^(?!--?([a-z][\w-]*(=.*)?)?$)(?=-)/is;
/** Hides that dash from the parser. No argument can hold this character. */
const ESCAPE = '\0';

/**
 * The command line is parsed twice. With `lenient` nothing is refused, which serves to find the subcommand and the
 * language. The second time `extra` holds the subcommand's own flags, and an unknown flag or a missing value is an
 * error.
 */
export function parseCommandLine(args: string[], extra: FlagSpecs | 'lenient'): CommandLine {
  const options: FlagSpecs = { ...FLAGS, ...(extra !== 'lenient' && extra) };
  const {
    values: given,
    positionals,
    tokens,
  } = parseArgs({ args: args.map((arg) => arg.replace(DASHED_TEXT, ESCAPE)), options, strict: false, tokens: true });
  for (const token of extra === 'lenient' ? [] : tokens) {
    if (token.kind !== 'option') continue;
    const flag = token.rawName;
    const type = Object.hasOwn(options, token.name) && options[token.name]?.type;
    if (!type) throw new WeftError(phrase('cli.unknownFlag', { flag }), 'usage');
    if (type === 'boolean' && token.inlineValue && token.name !== 'worktree')
      throw new WeftError(phrase('cli.extraValue', { flag }), 'usage');
    if (type === 'string' && (!token.value || (!token.inlineValue && token.value.startsWith('--'))))
      throw new WeftError(phrase('cli.missingValue', { flag }), 'usage');
  }
  const next = tokens.find((_, index) => {
    const before = tokens[index - 1];
    return before?.kind === 'option' && before.name === 'resume';
  });
  const unescaped = (text: string): string => text.replace(ESCAPE, '');
  const list = (flag: string): string[] =>
    [given[flag] ?? []]
      .flat()
      .filter((item) => typeof item === 'string')
      .map(unescaped);
  return {
    words: positionals.map(unescaped),
    afterResume: next?.kind === 'positional' ? unescaped(next.value) : undefined,
    has: (flag) => flag in given,
    text: (flag) => list(flag).at(-1),
    list,
  };
}

function parseCost(name: string, text: string): number {
  const cost = Number(text.replace(/^\$/, ''));
  if (!(Number.isFinite(cost) && cost > 0)) throw badValue(name, text, '0.50, 5');
  return cost;
}

function parseLanguage(name: string, text: string): Language {
  return languageOf(text) ?? parseChoice(name, text, LANGUAGES);
}

export function overridesOf(line: CommandLine): Overrides {
  const parsed = <T>(flag: string, parse: (name: string, text: string) => T): T | undefined => {
    const text = line.text(flag);
    return text === undefined ? undefined : parse(`--${flag}`, text);
  };
  const choice = <T extends string>(flag: string, choices: readonly T[]): T | undefined =>
    parsed(flag, (name, text) => parseChoice(name, text, choices));
  return {
    provider: line.text('provider'),
    model: line.text('model'),
    fallback: line.list('fallback'),
    protocol: choice('protocol', PROTOCOLS),
    baseUrl: line.text('base-url'),
    apiKey: line.text('api-key'),
    maxTokens: parsed('max-tokens', parseCount),
    context: parsed('context', parseCount),
    thinking: choice('thinking', THINKING_LEVELS),
    mode: choice('mode', MODES),
    allow: line.list('allow'),
    deny: line.list('deny'),
    addDirs: line.list('add-dir'),
    trust: line.has('trust'),
    maxSteps: parsed('max-steps', parseCount),
    maxCost: parsed('max-cost', parseCost),
    appendSystemPrompt: line.list('append-system-prompt').join('\n\n') || undefined,
    name: line.text('name'),
    noSession: line.has('no-session'),
    lang: parsed('lang', parseLanguage),
  };
}
