/** What a command line, a script or a task file says about the code that it runs, as far as its words tell. */

/** A shell line, or a program and its arguments. */
export type CommandLine = string | string[];

/** A variable or substitution that starts a path stands for the project's folder or the script's own. */
const FOLDER_VALUE = /(?:\$\([^()\n]*\)|\$\{[^{}\n]*\}|\$[\w:]+|%\w+%)(?="?[\\/])/g;
/** A word with its quoted parts, or one character that separates commands. */
const WORD = /(?:"[^"\n]*"|'[^'\n]*'|[^\s;&|()`<])+|[;&|()`\n]/g;
const SUBSTITUTION = /\$\(([^()]*)\)/g;
const OTHER_LANGUAGE = /\.([cm]?[jt]sx?|py|rb|pl|php|lua)$/i;
const OTHER_INTERPRETER = /^#!.*(node|deno|bun|python|ruby|perl|php|lua|uv)/;
/** The text that a script gives to a call which loads or runs something. */
const LOADED =
  /\b(?:import|from|require\w*|exec\w*|spawn\w*|fork|system|run|call|Popen|check_\w+)\b[ (]*(?:\[sys\.executable)?((?:[[, ]*(?:"[^"\n]*"|'[^'\n]*'))+)/g;
/**
 * A script that is named anywhere in another's text: a shell script, or any that is joined to that one's own folder.
 */
const NAMED_SCRIPT =
  /["']([\w./-]+\.(?:ba|z)?sh)["']|(?:dirname|__file__|__dir__)\b.*["']\/?([\w./-]+\.(?:[cm]?[jt]s|py|rb))["']/g;
/** A variable of a shell, a Makefile or a justfile that is given a plain value, and a use of any variable. */
const ASSIGNMENT = /(?<![\w-])(\w+) *[:?]?= *["']?([\w./-]+)["']?(?=[\s;]|$)/g;
const VARIABLE = /\$(\w+)|\$[({](\w+)[)}]|\{\{ *(\w+) *\}\}/g;
const PYTHON_IMPORT = /^[ \t]*(?:from +\.?([\w.]*) +)?import +(\([^()]*\)|.*)/gm;
/** A rule of a Makefile or a justfile: its names, the rules that it needs, and its indented commands. */
const TASK_RULE = /^@?([\w][\w ./-]*):(?!=)(.*)((?:\r?\n[ \t]+.*)*)/gm;

const withPlainFolders = (text: string): string =>
  text.replace(/\$(?:HOME|\{HOME\})(?="?\/)/g, '~').replace(FOLDER_VALUE, '.');

/**
 * Fills in the variables to which `definitions` gives a plain value. A variable whose name stands there a second time
 * may also get another value, so then the text as it was written follows.
 */
function withVariables(text: string, definitions: string): string {
  const values = new Map(Array.from(definitions.matchAll(ASSIGNMENT), ([, name, value]) => [name, value]));
  const filled = text.replace(VARIABLE, (use, ...names) => values.get(names.find(Boolean)) ?? use);
  if (filled === text) return text;
  const mentions = (definitions.replace(VARIABLE, ' ').match(/\w+/g) ?? []).filter((word) => values.has(word));
  return mentions.length > values.size ? `${filled}\n${text}` : filled;
}

/** The words of each simple command. */
export function commandsIn(line: CommandLine): string[][] {
  if (Array.isArray(line)) return [line.map(withPlainFolders)];
  const commands: string[][] = [[]];
  const code = line.replace(/^[ \t]*#.*|\\\r?\n/gm, ' ');
  for (const word of withPlainFolders(withVariables(code, code)).match(WORD) ?? []) {
    if (/^[;&|()`\n]$/.test(word)) commands.push([]);
    else commands.at(-1)?.push(word.replace(/"([^"]*)"|'([^']*)'/g, '$1$2'));
  }
  // A substitution between double quotes is part of a word, and yet runs.
  const quoted = commands.flat().flatMap((word) => Array.from(word.matchAll(SUBSTITUTION), ([, inner = '']) => inner));
  return [...commands, ...quoted.flatMap(commandsIn)];
}

export function isShellScript(path: string, text: string): boolean {
  return !text.includes('\0') && !OTHER_LANGUAGE.test(path) && !OTHER_INTERPRETER.test(text);
}

/** A name that is imported from a package may be a module of its own. */
function pythonModules(text: string): CommandLine[] {
  return [...text.matchAll(PYTHON_IMPORT)].flatMap(([, from, list = '']) => {
    const names = list.split(',').flatMap((item) => item.match(/[\w.]+/) ?? []);
    const modules = from ? [from, ...names.map((name) => `${from}.${name}`)] : names;
    return modules.map((name) => [`./${name.replaceAll('.', '/')}`]);
  });
}

/** What a script loads or runs, as commands. */
export function commandsOfScript(path: string, text: string): CommandLine[] {
  if (isShellScript(path, text)) return [text];
  if (text.includes('\0')) return [];
  const loaded = [...text.matchAll(LOADED)].map(([, texts = '']) =>
    [...texts.matchAll(/"([^"]*)"|'([^']*)'/g)].map(([, double, single]) => double ?? single ?? ''),
  );
  const named = Array.from(text.matchAll(NAMED_SCRIPT), ([, shell, beside]) => ['sh', shell ?? beside ?? '']);
  return [...loaded, ...named, ...(/\.[cm]?[jt]sx?$/.test(path) ? [] : pythonModules(text))];
}

/** The commands of the tasks that `words` name, or else of the first, and of the tasks that these need. By task. */
export function recipesFor(taskFile: string, words: string[]): Map<string, string> {
  const rules = [...taskFile.matchAll(TASK_RULE)];
  const named = words.filter((word) => /^\w[^=]*$/.test(word));
  const wanted = new Set(named.length > 0 ? named : rules[0]?.[1]?.split(' '));
  const recipes = new Map<string, string>();
  for (const task of wanted) {
    for (const [, names = '', needs = '', recipe = ''] of rules) {
      if (!names.split(' ').includes(task)) continue;
      for (const need of needs.match(/[\w./-]+/g) ?? []) wanted.add(need);
      recipes.set(task, (recipes.get(task) ?? '') + withVariables(recipe, taskFile).replace(/^\s+[@+-]*/gm, '\n'));
    }
  }
  return recipes;
}
