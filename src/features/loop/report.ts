/** The account that a loop gives at its end, in Markdown. */

import { posix } from 'node:path';
import type { Translator } from '../../i18n/index.ts';
import { phrase } from './phrases.ts';
import { finalCommands, isCommandVerified, type Loop, type Mission } from './state.ts';

const MAX_LISTED = 50;
const EXCERPT_LINES = 10;
const EXCERPT_WIDTH = 200;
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

function definesCheck(path: string, commands: string[], { spec }: Mission): boolean {
  const name = posix.basename(path);
  const names = (command: string): string[] => command.split(/[\s"'=;&|<>()/\\]+/);
  return (
    path === spec?.path ||
    commands.some(
      (command) =>
        names(command).includes(name) ||
        (name.includes(' ') && command.includes(name)) ||
        RUNNER_FILES.some(([runner, files]) => runner.test(command) && files.test(name)),
    )
  );
}

function checksOf(mission: Mission): string[] {
  return [...new Set([mission.until ?? [], finalCommands(mission)].flat())];
}

/** The changes that can make a check pass without the work being done. A new test cannot, so only one that `existed` counts. */
export function suspectChanges(mission: Mission, changed: string[], existed: (path: string) => boolean): string[] {
  const commands = checksOf(mission);
  return changed.filter((path) => (TEST_FILE.test(path) && existed(path)) || definesCheck(path, commands, mission));
}

export const code = (text: string): string => `\`${text.replaceAll('\n', '; ')}\``;

export function section(title: string, lines: string[]): string | undefined {
  const listed = [
    ...lines.slice(0, MAX_LISTED),
    ...(lines.length > MAX_LISTED ? [`… +${lines.length - MAX_LISTED}`] : []),
  ];
  return lines.length > 0 ? [title, ...listed.map((line) => `- ${line.split('\n', 1)[0]}`)].join('\n') : undefined;
}

/** The first line and the last few, as a code block. */
export function excerpt(text: string): string {
  const [first = '', ...rest] = text.split('\n');
  return [first, ...rest.slice(-EXCERPT_LINES)].map((line) => `    ${line.slice(0, EXCERPT_WIDTH)}`).join('\n');
}

export function loopReport({ mission, progress }: Loop, changed: string[], blocked: boolean, t: Translator): string {
  const { rounds, passed, failure } = progress;
  const commands = checksOf(mission);
  const verified = isCommandVerified(mission);
  const steps = mission.steps.map(
    ({ text }, index) => `${t(phrase(`loop.step.${progress.steps[index] ?? 'open'}`))}: ${text}`,
  );
  const unchecked = mission.criteria.filter((item) => item.commands.length === 0).map(({ text }) => text);
  const suspect = suspectChanges(mission, changed, () => true);
  return [
    t(phrase(`loop.ended.${passed ? 'passed' : blocked ? 'blocked' : 'stopped'}`, { rounds })),
    !passed && failure && `${t(phrase('loop.lastFailure'))}\n\n${excerpt(failure.text)}`,
    passed && section(t(phrase('loop.verifiedBy')), commands.map(code)),
    passed && verified && section(t(phrase('loop.unchecked')), unchecked),
    !verified && t(phrase(passed ? 'loop.judged' : 'loop.noCommand')),
    section(t(phrase('loop.steps')), steps),
    section(t(phrase('loop.changed')), changed.map(code)) ?? t(phrase('loop.unchanged')),
    section(t(phrase('loop.testsChanged')), suspect.map(code)),
  ]
    .filter(Boolean)
    .join('\n\n');
}
