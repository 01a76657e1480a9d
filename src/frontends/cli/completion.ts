// biome-ignore-all lint/suspicious/noTemplateCurlyInString: the shells expand these

import { parseChoice } from '../../config/values.ts';
import { MODES } from '../../core/gate.ts';
import { THINKING_LEVELS } from '../../core/model.ts';
import { printLine } from '../../host/stdio.ts';
import { LANGUAGES } from '../../i18n/index.ts';
import { PROTOCOLS, SERVICES } from '../../providers/services.ts';
import type { Invocation, Subcommand } from '../../runtime/subcommand.ts';
import { EXIT } from '../../runtime/subcommand.ts';
import { FLAGS } from './flags.ts';

const SHELLS = ['bash', 'zsh', 'fish', 'powershell'] as const;
type Table = [previous: string, words: string][];

const OPTIONS = Object.keys(FLAGS)
  .map((name) => `--${name}`)
  .join(' ');

/** What may follow each word. A subcommand's actions come from its line in the help. */
function followers(subcommands: Subcommand[]): Table {
  const providers = Object.keys(SERVICES);
  const actions = subcommands.map(({ name, usage = '' }) => [
    name,
    /^(\w+(?:\|\w+)+)/.exec(usage)?.[1]?.split('|') ?? [],
  ]);
  const table: Record<string, readonly string[]> = {
    ...Object.fromEntries(actions),
    weft: subcommands.map(({ name }) => name),
    login: providers,
    models: providers,
    completion: SHELLS,
    '--provider': providers,
    '--protocol': PROTOCOLS,
    '--mode': MODES,
    '--thinking': THINKING_LEVELS,
    '--lang': LANGUAGES,
  };
  return Object.entries(table).flatMap(
    ([previous, words]): Table => (words.length > 0 ? [[previous, words.join(' ')]] : []),
  );
}

const SCRIPTS: Record<(typeof SHELLS)[number], (table: Table) => string[]> = {
  bash: (table) => [
    '_weft() {',
    '  local current=${COMP_WORDS[COMP_CWORD]} words=',
    '  case ${COMP_WORDS[COMP_CWORD-1]##*/} in',
    ...table.map(([previous, words]) => `    ${previous}) words='${words}' ;;`),
    '  esac',
    `  [[ $current == -* ]] && words='${OPTIONS}'`,
    '  COMPREPLY=($(compgen -W "$words" -- "$current"))',
    '}',
    'complete -o default -F _weft weft',
  ],
  zsh: (table) => [
    '#compdef weft',
    '_weft() {',
    `  if [[ $PREFIX == -* ]]; then compadd -- ${OPTIONS}; return; fi`,
    '  case ${words[CURRENT-1]:t} in',
    ...table.map(([previous, words]) => `    ${previous}) compadd -- ${words} ;;`),
    '    *) _files ;;',
    '  esac',
    '}',
    '(( $+functions[compdef] )) || { autoload -Uz compinit && compinit -i }',
    'if [[ $funcstack[1] == _weft ]]; then _weft; else compdef _weft weft; fi',
  ],
  fish: (table) => [
    ...table.map(
      ([previous, words]) =>
        `complete -c weft -f -n 'string match -q -- ${previous} (commandline -opc)[-1]' -a '${words}'`,
    ),
    ...Object.keys(FLAGS).map((name) => `complete -c weft -l ${name}`),
  ],
  powershell: (table) => [
    'Register-ArgumentCompleter -Native -CommandName weft -ScriptBlock {',
    '  param($current, $ast, $cursor)',
    '  $previous = "$(@($ast.CommandElements | Where-Object { $_.Extent.EndOffset -lt $cursor })[-1])"',
    `  $table = @{ ${table.map(([previous, words]) => `'${previous}' = '${words}'`).join('; ')} }`,
    `  $words = if ($current -like '-*') { '${OPTIONS}' } else { $table[$previous] }`,
    `  "$words" -split ' ' | Where-Object { $_ -and $_.StartsWith($current) }`,
    '}',
  ],
};

export async function printCompletion({ words: [shell = ''] }: Invocation, subcommands: Subcommand[]): Promise<number> {
  printLine(
    SCRIPTS[parseChoice('SHELL', shell.replace(/^pwsh$/, 'powershell'), SHELLS)](followers(subcommands)).join('\n'),
  );
  return EXIT.done;
}
