/** Finds syntax errors, each language with the strictest parser at hand. None of them runs the project's code. */
import { compileFunction } from 'node:vm';
import { countLines } from '../../core/diff.ts';
import { attempt } from '../../core/errors.ts';
import { parseJson } from '../../core/messages.ts';
import { isInside, realPath } from '../../host/paths.ts';
import type { Surroundings } from '../../runtime/context.ts';
import { languageOf } from '../../syntax/languages.ts';
import { type Finding, introduced, type Problem, type Revision } from './problems.ts';

const PYTHON_TIMEOUT_MS = 3000;
const PYTHON_CHECK = `import ast, json, sys
try: ast.parse(sys.stdin.buffer.read().decode())
except SyntaxError as error: print(json.dumps([{"line": error.lineno or 1, "message": error.msg}]))`;
const NAMED_IMPORT = /^import (?:(\w+)|\{([\w\s,]+)\}) from (?:'[^'\n]*'|"[^"\n]*");?$/gm;

/**
 * V8 checks a script in a fraction of the time that loading a parser takes, but it takes no module. So the plainest
 * imports and exports are first made into declarations. Whatever fails here is left to the parser.
 */
function isPlainlyValid(text: string): boolean {
  const script = text
    .replace(NAMED_IMPORT, 'let $1$2;')
    .replace(/^export (?=(const|let|var|class|function|async) )/gm, '');
  return attempt(() => compileFunction(`'use strict';${script}`)) !== undefined;
}

async function pythonErrors({ platform, places }: Surroundings, text: string): Promise<Problem[] | undefined> {
  const found = platform.find('python3') ?? platform.find('python');
  // A virtual environment links to the real Python. One that lies in the project itself is the project's own code.
  const python = found && realPath(found);
  if (!python || isInside(places.project, python)) return undefined;
  const { execFile } = await import('node:child_process');
  return new Promise((resolve) => {
    // With -I and -S it imports nothing from the project or from installed packages.
    const options = { cwd: places.userHome, timeout: PYTHON_TIMEOUT_MS, windowsHide: true };
    execFile(python, ['-I', '-S', '-c', PYTHON_CHECK], options, (error, output) =>
      resolve(error ? undefined : ((parseJson(output) ?? []) as Problem[])),
    )
      .stdin?.on('error', () => {})
      .end(text);
  });
}

async function jsonErrors(path: string, text: string): Promise<Problem[]> {
  if (parseJson(text) !== undefined) return [];
  const { parse, printParseErrorCode } = await import('jsonc-parser');
  const errors: import('jsonc-parser').ParseError[] = [];
  // Many settings files are named .json and yet take comments and trailing commas, but a package's manifest does not.
  const strict = /(package|composer)\.json$/i.test(path);
  parse(text, errors, { allowTrailingComma: !strict, disallowComments: strict, allowEmptyContent: true });
  return errors
    .slice(0, 1)
    .map(({ error, offset }) => ({ line: countLines(text, offset) + 1, message: printParseErrorCode(error) }));
}

async function yamlErrors(text: string): Promise<Problem[]> {
  // A template, such as Helm's, is YAML only once it is filled in. GitHub's `${{ … }}` is plain text.
  if (/(?<!\$)\{[{%]|<%/.test(text)) return [];
  const { parseYamlDocuments } = await import('../../host/yaml.bundle.ts');
  // Comparing the keys takes time with the square of their number.
  const errors = parseYamlDocuments(text, { prettyErrors: false, uniqueKeys: false }).flatMap(({ errors }) => errors);
  return errors.slice(0, 1).map(({ pos, message }) => ({ line: countLines(text, pos[0]) + 1, message }));
}

async function tomlErrors(text: string): Promise<Problem[]> {
  const { parseToml } = await import('../../config/toml.bundle.ts');
  try {
    parseToml(text, { integersAsBigInt: true });
    return [];
  } catch (error) {
    const { line = 1, message } = error as Error & { line?: number };
    return [{ line, message: message.split('\n', 1).join() }];
  }
}

/** The grammars of C and C++ reject too much valid code, so only their brackets are checked. */
async function bracketErrors(text: string): Promise<Problem[]> {
  const { code } = (await import('../../syntax/c-macros.ts')).preprocessed(text);
  const unmatched = (at: number): Problem[] => [{ line: countLines(code, at) + 1, message: `unmatched ${code[at]}` }];
  const open: number[] = [];
  for (const { 0: bracket, index } of code.matchAll(/[()[\]{}]/g)) {
    if ('([{'.includes(bracket)) {
      open.push(index);
      continue;
    }
    const opener = open.pop();
    if (opener === undefined || !'() [] {}'.includes(code[opener] + bracket))
      return unmatched(opener !== undefined && bracket === '}' ? opener : index);
  }
  return open.slice(-1).flatMap(unmatched);
}

async function errorsIn(context: Surroundings, path: string, text: string): Promise<Problem[]> {
  if (/\.[cm]?js$/i.test(path) && isPlainlyValid(text)) return [];
  if (/\.([cm]?[jt]s|[jt]sx)$/i.test(path)) return (await import('./script-syntax.bundle.ts')).scriptErrors(path, text);
  if (/\.jsonc?$/i.test(path)) return jsonErrors(path, text);
  if (/\.ya?ml$/i.test(path)) return yamlErrors(text);
  if (/\.toml$/i.test(path)) return tomlErrors(text);
  const language = languageOf(path);
  if (!language || language === 'markdown') return [];
  if (language === 'c' || language === 'cpp') return bracketErrors(text);
  const fromPython = language === 'python' ? await pythonErrors(context, text) : undefined;
  return fromPython ?? (await (await import('../../syntax/parser.ts')).syntaxErrors(text, language)) ?? [];
}

export async function newSyntaxErrors(context: Surroundings, revision: Revision): Promise<Finding[]> {
  const { path, before, after } = revision;
  const later = await errorsIn(context, path, after);
  const earlier = later.length > 0 && before !== undefined ? await errorsIn(context, path, before) : [];
  // A parser may stop at its first error, so mending one can reveal another that was there all along.
  return later.length > earlier.length ? introduced(revision, earlier, later) : [];
}
