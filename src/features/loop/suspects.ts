/** Recognises, by their paths, the changes that can make a check pass without the work being done. */

import { existsSync } from 'node:fs';
import { posix, relative, resolve, sep } from 'node:path';
import { findRunFiles } from '../../config/run-files.ts';
import type { Places } from '../../host/paths.ts';
import { checksOf, type Mission } from './state.ts';

const TEST_FILE =
  /(^|\/)(tests?|specs?|__tests__|__snapshots__|e2e|testdata|fixtures)\/|(^|[/._-])(tests?|spec)[._-][^/]*$|[a-z](Tests?|Spec)\.\w+$|(^|\/)conftest\.py$/;
/** Files that define what a runner does, though its command line does not name them. */
const RUNNER_FILES: [runner: RegExp, files: RegExp][] = [
  [/\b(npm|npx|pnpm|yarn|bun|jest|vitest|mocha)\b/, /^(package\.json|\.?(jest|vitest|vite|mocharc|playwright)\..*)$/],
  [/\b(pytest|tox|python3?|uv)\b/, /^(pyproject\.toml|pytest\.ini|tox\.ini|setup\.cfg|conftest\.py)$/],
  [/\b(make|just)\b/, /^(gnumakefile|makefile|justfile)$/i],
  [/\b(cargo|mvnw?|gradlew?)\b/, /^(Cargo\.toml|pom\.xml|build\.gradle(\.kts)?)$/],
  [/\b(tsc|eslint|biome|lint|typecheck)\b/, /^(tsconfig.*\.json|\.?eslint.*|biome\.jsonc?)$/],
];
const EXPECTED_OUTPUT = /expect|golden|baseline|snap/i;

function isNamed(path: string, commands: string[]): boolean {
  const name = posix.basename(path);
  return commands.some(
    (command) => command.split(/[\s"'=;&|<>()/\\]+/).includes(name) || (name.includes(' ') && command.includes(name)),
  );
}

function setsRules(path: string, mission: Mission): boolean {
  const name = posix.basename(path);
  const configures = (command: string): boolean =>
    RUNNER_FILES.some(([runner, files]) => runner.test(command) && files.test(name));
  return path === mission.spec?.path || checksOf(mission).some(configures);
}

/** For a warning, which had better name too much. */
export function doubtfulChanges(mission: Mission, changed: string[]): string[] {
  return changed.filter((path) => TEST_FILE.test(path) || setsRules(path, mission) || isNamed(path, checksOf(mission)));
}

/**
 * For the choice of a winner, so an honest attempt must not count: a new test is none of these, nor is a file that the
 * check only examines. `places` are those of the unchanged project.
 */
export function suspectChanges({ project, cwd }: Places, mission: Mission, changed: string[]): string[] {
  // What is no file among these stands for a script in package.json, and its content is that script's line.
  const tasks = [...findRunFiles(project, cwd, checksOf(mission))].flatMap(([path, line]) =>
    existsSync(path) ? [] : (line ?? []),
  );
  const commands = [...checksOf(mission), ...tasks];
  const run = findRunFiles(project, cwd, commands);
  return changed.filter((path) => {
    const [full, named] = [resolve(cwd, path), isNamed(path, commands)];
    // A script's imports are the code that it tests.
    const isScript = run.has(full) && (named || path.endsWith('.sh'));
    // The folders above the project say nothing about a file, and those above the working folder do.
    const inProject = relative(project, full).replaceAll(sep, '/');
    const judges = TEST_FILE.test(inProject) || isScript || (named && EXPECTED_OUTPUT.test(inProject));
    return setsRules(path, mission) || (judges && existsSync(full));
  });
}
