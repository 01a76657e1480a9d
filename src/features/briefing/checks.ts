/** Finds the project's own commands for tests, lint and type checks by reading its files. */
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { isJsonObject, parseJson } from '../../core/messages.ts';
import { namesIn, readText } from '../../host/files.ts';
import { ancestors, displayPath, isInside, realPath } from '../../host/paths.ts';
import type { FeatureContext } from '../../runtime/context.ts';

type Surroundings = Pick<FeatureContext, 'places' | 'platform' | 'isHidden'>;

interface Check {
  command: string;
  /** What the command runs in turn, if it is a script. */
  script?: string;
}

interface Folder {
  names: string[];
  /** The texts of those of the files that are there and may be read. */
  read(...names: string[]): Promise<string>;
  /** The path of a program in the project's own environment, such as `.venv/bin/pytest`, or else its bare name. */
  program(name: string): string;
}

const MAX_CHECKS = 8;
const MAX_SCRIPT_CHARS = 70;
const CHECK_NAME = /^(tests?|test[:-]unit|lint|check|type-?check|check[:-]types|test[:-]types|types|tsc|vet)$/;
const LOCK_FILES = { 'pnpm-lock.yaml': 'pnpm', 'yarn.lock': 'yarn', 'bun.lock': 'bun', 'bun.lockb': 'bun' };
const PYTHON_FILES = ['pyproject.toml', 'setup.cfg', 'tox.ini', 'requirements.txt', 'requirements-dev.txt'];
const PYTHON_TOOLS = { pytest: '', ruff: ' check', flake8: '', mypy: '', pyright: '' };
const OWN_PROGRAM_FOLDERS = ['.venv/bin', 'venv/bin', '.venv/Scripts', 'vendor/bin'];
/** The commands that a file implies by being there, by how its name ends. */
const IMPLIED: [endings: string[], commands: string[]][] = [
  [['go.mod'], ['go test ./...', 'go vet ./...']],
  [['Cargo.toml'], ['cargo test', 'cargo check']],
  [['pom.xml'], ['mvn test']],
  [['build.gradle', 'build.gradle.kts'], ['gradle test']],
  [['.sln', '.slnx', '.csproj'], ['dotnet test']],
  [['.rspec'], ['bundle exec rspec']],
  [['.rubocop.yml'], ['bundle exec rubocop']],
  [['phpunit.xml', 'phpunit.xml.dist'], ['phpunit']],
  [['phpstan.neon', 'phpstan.neon.dist'], ['phpstan analyse']],
  [
    ['deno.json', 'deno.jsonc'],
    ['deno test', 'deno lint'],
  ],
];
const WRAPPERS: Record<string, string> = { mvn: 'mvnw', gradle: 'gradlew' };
const SHELL_WORDS = /^(cd|echo|exit|export|set|test|true|if|then|else|fi|for|do|done)$/;

async function scriptChecks(folder: Folder, manifest: string, runner: string): Promise<Check[]> {
  if (!folder.names.includes(manifest)) return [];
  const parsed = parseJson(await folder.read(manifest));
  const scripts = isJsonObject(parsed) && isJsonObject(parsed.scripts) ? Object.entries(parsed.scripts) : [];
  return scripts
    .filter(([name, script]) => CHECK_NAME.test(name) && !String(script).includes('no test specified'))
    .map(([name, script]) => ({
      command: `${runner} ${name}`.replace(/^(npm|pnpm|yarn) run test$/, '$1 test'),
      script: typeof script === 'string' ? script : undefined,
    }));
}

async function targetChecks(folder: Folder, runner: string, files: string[], target: RegExp): Promise<Check[]> {
  const text = await folder.read(...files);
  const names = text ? [...text.matchAll(target)].map(([, name = '']) => name) : [];
  return [...new Set(names)].filter((name) => CHECK_NAME.test(name)).map((name) => ({ command: `${runner} ${name}` }));
}

async function pythonChecks(folder: Folder): Promise<Check[]> {
  const mentions = `${await folder.read(...PYTHON_FILES)} ${folder.names.join(' ').replace('conftest.py', 'pytest')}`;
  return Object.entries(PYTHON_TOOLS)
    .filter(([name]) => mentions.includes(name) && new RegExp(`\\b${name}\\b(?!-)`).test(mentions))
    .map(([name, args]) => ({ command: folder.program(name) + args }));
}

function impliedChecks({ names, program }: Folder): Check[] {
  const commands = IMPLIED.flatMap(([endings, implied]) =>
    names.some((name) => endings.some((end) => name.endsWith(end))) ? implied : [],
  );
  const located = (name: string): string =>
    names.includes(WRAPPERS[name] ?? '') ? `./${WRAPPERS[name]}` : program(name);
  return commands.map((command) => ({ command: command.replace(/^\w+/, located) }));
}

async function checksIn(path: string, { isHidden }: Surroundings, above: string[]): Promise<Check[]> {
  const names = namesIn(path);
  const readable = (name: string): boolean =>
    names.includes(name) && !isHidden(join(path, name)) && !isHidden(realPath(join(path, name)));
  const folder: Folder = {
    names,
    async read(...files) {
      const texts = files.filter(readable).map((name) => readText(join(path, name)).catch(() => ''));
      return (await Promise.all(texts)).join('\n');
    },
    program: (name) =>
      OWN_PROGRAM_FOLDERS.map((own) => `${own}/${name}`).find((own) => existsSync(join(path, own))) ?? name,
  };
  const hasLock = (lock: string): boolean => above.some((one) => existsSync(join(one, lock)));
  const locked = names.includes('package.json')
    ? Object.entries(LOCK_FILES).find(([lock]) => hasLock(lock))
    : undefined;
  const found = await Promise.all([
    scriptChecks(folder, 'package.json', `${locked?.[1] ?? 'npm'} run`),
    scriptChecks(folder, 'composer.json', 'composer'),
    targetChecks(folder, 'make', ['Makefile', 'makefile', 'GNUmakefile'], /^([\w-]+) *:(?!=)/gm),
    targetChecks(folder, 'just', ['justfile', 'Justfile'], /^@?([\w-]+)[^:\n]*:(?!=)/gm),
    targetChecks(folder, 'rake', ['Rakefile'], /(?:task|TestTask\.new)[ (]+:(\w+)/g),
    pythonChecks(folder),
  ]);
  return [...found.flat(), ...impliedChecks(folder)].slice(0, MAX_CHECKS);
}

/** The first word of each simple command in it. */
function programsOf({ command, script = '' }: Check): string[] {
  return [command, ...script.replace(/"[^"]*"|'[^']*'/g, '').split(/&&|\|\|?|;/)]
    .flatMap((part) => /^\s*(?:\w+=\S*\s+)*([\w-]+)(?:\s|$)/.exec(part)?.[1] ?? [])
    .filter((name) => !SHELL_WORDS.test(name));
}

function described({ command, script }: Check): string {
  const line = script?.replace(/\s+/g, ' ');
  return line && line.length <= MAX_SCRIPT_CHARS ? `${command} (${line})` : command;
}

/** Those of the working folder, or else of the nearest folder above it in the project that has any. */
export async function projectChecks(surroundings: Surroundings): Promise<string | undefined> {
  const { places, platform } = surroundings;
  const folders = ancestors(places.cwd).filter((folder) => isInside(places.project, folder));
  for (const folder of folders) {
    const checks = await checksIn(folder, surroundings, folders);
    if (checks.length === 0) continue;
    const own = [...folders.map((one) => join(one, 'node_modules', '.bin')), join(folder, 'vendor', 'bin')];
    const missing = [...new Set(checks.flatMap(programsOf))].filter(
      (name) => !own.some((bin) => existsSync(join(bin, name))) && !platform.find(name),
    );
    const where = folder === places.cwd ? '' : ` (in ${displayPath(places.cwd, folder)})`;
    const absent = missing.length > 0 ? `\nNot installed: ${missing.join(', ')}` : '';
    return `Project checks${where}: ${checks.map(described).join('; ')}${absent}`;
  }
  return undefined;
}
