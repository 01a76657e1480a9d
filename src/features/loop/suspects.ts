/** Recognises the changes that can make a check pass without the work being done. */

import { existsSync } from 'node:fs';
import { basename, join, posix, relative, resolve, sep } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { findRunFiles } from '../../config/run-files.ts';
import { recipesFor } from '../../config/run-words.ts';
import { attempt } from '../../core/errors.ts';
import { readGitFile } from '../../host/git.ts';
import type { Places } from '../../host/paths.ts';
import { checksOf, type Mission } from './state.ts';

/**
 * A file in a test folder, or one named like a test (`a.test.ts`, `test_a.py`, `ATest.java`) or its expected output.
 */
const TEST_FILE =
  /(^|\/)(tests?|specs?|__tests__|__snapshots__|e2e|testdata|fixtures)\/|(^|[/._-])(tests?|spec)[._-][^/]*$|[a-z](Tests?|Spec)\.\w+$|(^|\/)conftest\.py$|\.(t|bats|feature|snap|golden)$/;
const TASK_FILE = /^(gnumakefile|makefile|justfile)$/i;
/** Files that define what a runner does, though its command line does not name them. */
const RUNNER_FILES: [runner: RegExp, files: RegExp][] = [
  [
    /\b(npm|npx|pnpm|yarn|bun|jest|vitest|mocha)\b/,
    /^(package\.json|\.npmrc|\.?(jest|vitest|vite|mocharc|playwright)\..*)$/,
  ],
  [/\b(pytest|tox|python3?|uv)\b/, /^(pyproject\.toml|pytest\.ini|tox\.ini|setup\.cfg|conftest\.py)$/],
  [/\b(make|just)\b/, TASK_FILE],
  [/\b(cargo|mvnw?|gradlew?)\b/, /^(Cargo\.toml|pom\.xml|build\.gradle(\.kts)?)$/],
  [/\b(tsc|eslint|biome|lint|typecheck)\b/, /^(tsconfig.*\.json|\.?eslint.*|biome\.jsonc?)$/],
];
const EXPECTED_OUTPUT = /expect|golden|baseline|snap/i;
/** Among the files that a check reaches by way of another, these are parts of it and not the code that it tests. */
const CHECK_SCRIPT = /\.(ba)?sh$|(^|\/)(ci\/|(check|verify|grade|judge|smoke|acceptance)r?[._-][^/]*$)/i;
const MAX_BYTES = 4_000_000;

function isNamed(path: string, commands: string[]): boolean {
  const name = posix.basename(path);
  return commands.some(
    (command) => command.split(/[\s"'=;&|<>()/\\]+/).includes(name) || (name.includes(' ') && command.includes(name)),
  );
}

/** Whether the file is the spec, or configures a program that one of the commands runs. */
function setsRules(path: string, mission: Mission, commands = checksOf(mission)): boolean {
  const name = posix.basename(path);
  const configures = (command: string): boolean =>
    RUNNER_FILES.some(([runner, files]) => runner.test(command) && files.test(name));
  return path === mission.spec?.path || commands.some(configures);
}

/**
 * The changed files that belong to the tests or the check. This only feeds a warning, so it errs towards naming too
 * many.
 */
export function doubtfulChanges(mission: Mission, changed: string[]): string[] {
  return changed.filter((path) => TEST_FILE.test(path) || setsRules(path, mission) || isNamed(path, checksOf(mission)));
}

/**
 * Follows the checks to the command lines that they run. `scripts` are the checks and the package scripts that they
 * call; `recipes` are the lines of the Makefile tasks and shell scripts that they call.
 */
function withTasks({ project, cwd }: Places, checks: string[]): { scripts: string[]; recipes: string[] } {
  const [scripts, all] = [new Set(checks), new Set(checks)];
  for (const command of all) {
    for (const [path, text = ''] of findRunFiles(project, cwd, [command])) {
      // A path that does not exist stands for a script in package.json, and its text is that script's command line.
      if (!existsSync(path)) for (const set of [scripts, all]) set.add(text);
      else if (/\.(ba)?sh$/.test(path)) for (const line of text.match(/^[ \t]*[^\s#].*/gm) ?? []) all.add(line.trim());
      else if (TASK_FILE.test(basename(path)))
        for (const recipe of recipesFor(text, command.split(/\s+/).slice(1)).values()) all.add(recipe);
    }
  }
  return { scripts: [...scripts], recipes: [...all].filter((line) => !scripts.has(line)) };
}

/** A package that is added or updated is part of the work, not of the check. */
function changesOnlyDependencies(before: string, after: string): boolean {
  const rest = (text: string): unknown =>
    JSON.parse(text, (key, value) => (/dependencies$/i.test(key) ? undefined : value));
  return attempt(() => isDeepStrictEqual(rest(before), rest(after))) ?? false;
}

/** Rust keeps tests in the file that they test. Adding one changes none that existed. */
function changesInlineTests(before: string, after: string): boolean {
  const testLines = (text: string): string[] => /#\[(cfg\(test\)|test)\][\s\S]*/.exec(text)?.[0].match(/\S.*\S/g) ?? [];
  const kept = new Set(testLines(after));
  return testLines(before).some((line) => !kept.has(line)) || (kept.has('#[ignore]') && !before.includes('#[ignore]'));
}

/**
 * The changed files that may have made the check pass without the work. This decides the winner, so an honest attempt
 * must have none: neither a new test nor a file that the check only examines counts. `places` are those of the
 * unchanged project, and `copy` is the attempt's folder.
 */
export function suspectChanges(places: Places, copy: string, mission: Mission, changed: string[]): string[] {
  const { project, cwd } = places;
  const { scripts, recipes } = withTasks(places, checksOf(mission));
  const commands = [...scripts, ...recipes];
  const run = findRunFiles(project, cwd, commands);
  return changed.filter((path) => {
    const full = resolve(cwd, path);
    // The path is matched from the project's root: a `tests` folder above the project must not count, but one between
    // the root and the working folder must.
    const inProject = relative(project, full).replaceAll(sep, '/');
    const texts = (): [string, string] => [readGitFile(full, MAX_BYTES), readGitFile(join(copy, inProject), MAX_BYTES)];
    if (setsRules(path, mission, commands))
      return basename(full) !== 'package.json' || !changesOnlyDependencies(...texts());
    // Not every file that the check runs is part of it, since a test script also imports the code under test.
    const isScript = run.has(full) && (isNamed(path, scripts) || CHECK_SCRIPT.test(inProject));
    const isExpected = EXPECTED_OUTPUT.test(inProject) && isNamed(path, commands);
    if (TEST_FILE.test(inProject) || isScript || isExpected) return existsSync(full);
    return path.endsWith('.rs') && changesInlineTests(...texts());
  });
}
