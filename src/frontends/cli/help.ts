import type { Language, Phrase } from '../../i18n/index.ts';
import { translator } from '../../i18n/index.ts';
import { phrase } from './phrases.ts';
import { SUBCOMMANDS } from './subcommands.ts';

type Row = [syntax: string, summary: Phrase];

const SESSIONS: Row[] = [
  ['[prompt]', phrase('help.interactive')],
  ['-p "task"', phrase('help.print')],
  ['-c, weft -r [id]', phrase('help.continue')],
  ['-w, weft --worktree[=NAME]', phrase('help.worktree')],
];

const OPTIONS: Row[] = [
  ['--provider NAME, --model ID', phrase('help.model')],
  ['--base-url URL, --protocol NAME, --api-key KEY', phrase('help.endpoint')],
  ['--context 256k, --max-tokens N', phrase('help.window')],
  ['--fallback PROVIDER[/MODEL]', phrase('help.fallback')],
  ['--thinking LEVEL', phrase('help.thinking')],
  ['--mode plan|ask|edit|auto|full', phrase('help.mode')],
  ['--allow RULE, --deny RULE', phrase('help.rules')],
  ['--add-dir DIR', phrase('help.addDir')],
  ['--trust', phrase('help.trustOnce')],
  ['--max-steps N, --max-cost USD', phrase('help.limits')],
  ['--lang en|zh|ja|pt', phrase('help.lang')],
  ['--append-system-prompt TEXT', phrase('help.append')],
  ['--output-schema FILE', phrase('help.schema')],
  ['--name NAME, --no-session', phrase('help.session')],
  ['--json', phrase('help.json')],
  ['--no-stdin', phrase('help.noStdin')],
  ['--help, --version', phrase('help.help')],
];

const COLUMN = 38;

export function helpText(language: Language): string {
  const t = translator(language);
  const table = (rows: Row[], prefix: string): string[] =>
    rows.map(([syntax, summary]) => {
      const left = `  ${prefix}${syntax}`;
      return (left.length < COLUMN - 1 ? left.padEnd(COLUMN) : `${left}\n${' '.repeat(COLUMN)}`) + t(summary);
    });
  const subcommands = SUBCOMMANDS.map(({ name, usage = '', summary }): Row => [`${name} ${usage}`.trim(), summary]);
  const commands = table([...SESSIONS, ...subcommands], 'weft ');
  return [
    t(phrase('help.title')),
    '',
    t(phrase('help.usage')),
    ...commands,
    '',
    t(phrase('help.options')),
    ...table(OPTIONS, ''),
    '',
    t(phrase('help.exitCodes')),
  ].join('\n');
}
