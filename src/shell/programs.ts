/** Which programs start other programs, and which options make an otherwise harmless program write or run something. */
import type { Word } from './analysis.ts';

/** A command that another one starts: its words, a line for a shell, or `undefined` if it cannot be known. */
export type Carried = Word[] | string | undefined;

/** Programs that run the rest of their line: the options that take a value, and how many operands come first. */
const WRAPPERS = new Map<string, [valued?: RegExp, operands?: number]>([
  ['env', [/^-([uCP]|-unset|-chdir)$/]],
  ['sudo', [/^-(\w*[ugCDhpRrTtU]|-user|-group|-chdir|-host|-prompt)$/]],
  ['doas', [/^-[uC]$/]],
  ['nice', [/^-(n|-adjustment)$/]],
  ['ionice', [/^-([cn]|-class|-classdata)$/]],
  ['timeout', [/^-([sk]|-signal|-kill-after)$/, 1]],
  ['stdbuf', [/^-[ioe]$/]],
  ['time', [/^-([fo]|-format|-output)$/]],
  ['exec', [/^-a$/]],
  ['xargs', [/^-([adEILnPs]|-arg-file|-delimiter|-max-args|-max-procs|-max-chars)$/]],
  ['watch', [/^-(n|-interval)$/]],
  ['flock', [/^-([wE]|-timeout)$/, 1]],
  ['strace', [/^-[eopsu]$/]],
  ['taskset', [undefined, 1]],
  ['chrt', [undefined, 1]],
  ...['command', 'builtin', 'nohup', 'setsid', 'busybox', 'caffeinate', 'unbuffer'].map((name): [string, []] => [
    name,
    [],
  ]),
]);
/** The first two words of a line in which a package manager starts a tool. */
const RUNNERS = /^((npm|pnpm|yarn|bundle) (exec|dlx)|(uv|poetry|pipenv|pipx|pdm) run|python[\d.]* -m)$/;
const SHELLS = /^(sh|bash|dash|zsh|ksh|ash|fish|su|pwsh|powershell|cmd)$/;
/** Options that write a file or start a program. Git and GNU tools take any unambiguous start of a long option. */
const ACTING_OPTIONS = new Map([
  ['git', /^(--(ou|ext-d|exec|upl|rece|open-f|config|no-index)|-O)/],
  ['rg', /^--(pre|hostname-bin)(=|$)/],
  ['sort', /^(--(o|co)|-[a-zA-Z]*o)/],
  ['tree', /^-[a-zA-Z]*o/],
  ['find', /^-(delete|fprint|fls)/],
  ['tar', /^(--(to-c|checkpoint-a|use-c|rsh|info-s)|-I)/],
  // A variable's name may hold a subscript, which the shell evaluates.
  ['printf', /^-v/],
  ['test', /^-v/],
  ['[', /^-v/],
]);

/** Without its folder, its letter case and a Windows ending. */
export function programOf(words: Word[]): string {
  return (words[0]?.text ?? '').toLowerCase().replace(/^.*[\\/]|\.(exe|cmd|bat|com)$/gs, '');
}

function asLine(words: Word[]): Carried {
  return words.some(({ kind }) => kind === 'computed') ? undefined : words.map(({ text }) => text).join(' ');
}

/** The script after `-c`. A shell with neither a script nor a file runs its input, which cannot be known. */
function carriedByShell(program: string, args: Word[]): Carried[] {
  const flag = args.findIndex(({ text }) => /^(-[a-z]*c[a-z]*|-+command|\/[ck])$/i.test(text));
  if (flag < 0) {
    const readsInput = args.every(({ text }) => /^-(?!-(version|help)$)/.test(text)) || args[0]?.text === '-s';
    return readsInput ? [undefined] : [];
  }
  const rest = args.slice(flag + 1);
  const script = rest.filter(({ text }) => !text.startsWith('-')).slice(0, 1);
  return script.length > 0 ? [asLine(/^(p|cmd)/.test(program) ? rest : script)] : [];
}

function carriedByFind(args: Word[]): Carried[] {
  const commands: Word[][] = [];
  let open: Word[] | undefined;
  for (const word of args) {
    if (open && /^[;+]$/.test(word.text)) open = undefined;
    else if (open) open.push(word.text.includes('{}') ? { ...word, kind: 'computed' } : word);
    else if (/^-(exec|ok)(dir)?$/.test(word.text)) {
      open = [];
      commands.push(open);
    }
  }
  return commands;
}

/** The commands that this one starts, if it is a shell, `find`, `eval`, `trap` or one of the `WRAPPERS`. */
export function carriedBy(words: Word[]): Carried[] {
  const program = programOf(words);
  const args = words.slice(1);
  if (SHELLS.test(program)) return carriedByShell(program, args);
  if (program === 'find') return carriedByFind(args);
  if (program === 'eval' || program === 'trap') return args[0] ? [asLine(program === 'eval' ? args : [args[0]])] : [];
  const wrapper = WRAPPERS.get(program);
  if (!wrapper || (program === 'command' && /^-[vV]$/.test(args[0]?.text ?? ''))) return [];

  const [valued, operands = 0] = wrapper;
  let at = 0;
  for (; args[at]?.text.startsWith('-'); at++) {
    const option = args[at]?.text ?? '';
    const split = program === 'env' && /^-(?:\w*?S|-split-string=?)(.*)/s.exec(option);
    if (split) return [asLine([{ text: split[1] ?? '', kind: args[at]?.kind ?? 'literal' }, ...args.slice(at + 1)])];
    if (valued?.test(option)) at++;
  }
  const rest = args.slice(at + operands);
  if (rest.length === 0) return [];
  if (program === 'watch' || rest[0]?.text === '-c')
    return [asLine(rest.filter(({ text }, index) => index || text !== '-c'))];
  return [program === 'xargs' ? [...rest, { text: '$input', kind: 'computed' }] : rest];
}

/** The tool that a package manager's runner starts. Only deny rules look here: `shell(uv run *)` means any tool. */
export function launchedBy(words: Word[]): Word[] {
  const program = programOf(words);
  const skipped = /^(npx|pnpx|bunx|uvx)$/.test(program) ? 1 : RUNNERS.test(`${program} ${words[1]?.text}`) ? 2 : 0;
  const start = words.findIndex(({ text }, at) => at >= skipped && !text.startsWith('-'));
  return skipped && start > 0 ? words.slice(start) : [];
}

export function hasActingOption(program: string, args: Word[]): boolean {
  const acting = ACTING_OPTIONS.get(program);
  if (!acting) return false;
  return args.some(({ text, kind }) => {
    if (kind === 'computed') return text.split(/[\s"']|\$\{\w+:?[-+]/).some((piece) => acting.test(piece));
    // Quotes are gone by now, so braces could spell the option.
    return acting.test(text) || (kind === 'pattern' && /^(-.*)?\{/.test(text));
  });
}

/** Before its subcommand, git takes settings that name programs to run. */
export function setsGitConfig(words: Word[]): boolean {
  return (
    programOf(words) === 'git' &&
    words.slice(1, -1).some(({ text }, at) => text === '-c' && /=/.test(words[at + 2]?.text ?? ''))
  );
}
