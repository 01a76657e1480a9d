/** Checks which folders of `src/` import which, and that no modules import each other in a cycle at run time. */
import { readdirSync, readFileSync } from 'node:fs';
import { posix } from 'node:path';
import { fileURLToPath } from 'node:url';

const BASE = ['core', 'host'];
const BELOW_RUNTIME = [...BASE, 'providers', 'config', 'shell', 'policy', 'session', 'syntax', 'tools'];

/** What each folder may import, besides itself and `i18n`. */
const MAY_IMPORT: Record<string, string[]> = {
  i18n: [],
  core: [],
  host: ['core'],
  providers: BASE,
  config: [...BASE, 'providers'],
  shell: BASE,
  policy: [...BASE, 'shell'],
  session: BASE,
  syntax: BASE,
  tools: [...BASE, 'shell', 'syntax'],
  runtime: BELOW_RUNTIME,
  features: [...BELOW_RUNTIME, 'runtime'],
  frontends: [...BELOW_RUNTIME, 'runtime', 'features'],
};

const IMPORT = /^(?:import|export) (type )?[^;']*? from '(\.[^']+\.ts)'|(typeof )?import\('(\.[^']+\.ts)'\)/gm;

interface Import {
  target: string;
  /** Whether loading the importer loads the target at once. A type or a later `import()` does not. */
  eager: boolean;
}

function importsOf(path: string, source: string): Import[] {
  return [...source.matchAll(IMPORT)].map(([, typeOnly, eager, , lazy]) => ({
    target: posix.join(posix.dirname(path), eager ?? lazy ?? ''),
    eager: Boolean(eager) && !typeOnly,
  }));
}

function featureOf(path: string): string | undefined {
  return /^features\/([^/]+)\//.exec(path)?.[1];
}

function importProblem(path: string, target: string): string | undefined {
  const [from = '', to = ''] = [path, target].map((one) => one.split('/')[0]);
  // The entry points lie directly in `src/`, and may import anything.
  if (from === path) return undefined;
  if (to !== from && to !== 'i18n' && !MAY_IMPORT[from]?.includes(to)) return `${from}/ may not import ${to}/`;
  if (from === 'features' && target === 'runtime/app.ts') return 'a feature gets a FeatureContext, not App';
  if (from === 'features' && target === 'features/list.ts') return 'a feature may not import the list of features';
  const feature = featureOf(target);
  if (feature && feature !== featureOf(path) && target !== `features/${feature}/index.ts`)
    return `others may import only features/${feature}/index.ts`;
  return undefined;
}

function cyclesIn(graph: Map<string, Import[]>): string[] {
  const cycles: string[] = [];
  const finished = new Set<string>();
  function visit(path: string, trail: string[]): void {
    if (trail.includes(path)) cycles.push(`import cycle: ${[...trail.slice(trail.indexOf(path)), path].join(' → ')}`);
    else if (!finished.has(path)) {
      for (const { target, eager } of graph.get(path) ?? []) if (eager) visit(target, [...trail, path]);
      finished.add(path);
    }
  }
  for (const path of graph.keys()) visit(path, []);
  return cycles;
}

/** `sources` has the text of each file by its path from `src/`. */
export function layerProblems(sources: Record<string, string>): string[] {
  const graph = new Map(Object.entries(sources).map(([path, source]) => [path, importsOf(path, source)]));
  const forbidden = [...graph].flatMap(([path, imports]) =>
    imports.flatMap(({ target }) => {
      const problem = importProblem(path, target);
      return problem ? `${path} imports ${target}: ${problem}` : [];
    }),
  );
  return [...forbidden, ...cyclesIn(graph)];
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  const root = fileURLToPath(new URL('../../src/', import.meta.url));
  const paths = readdirSync(root, { recursive: true, encoding: 'utf8' }).filter((path) => path.endsWith('.ts'));
  const problems = layerProblems(
    Object.fromEntries(paths.map((path) => [path.replaceAll('\\', '/'), readFileSync(root + path, 'utf8')])),
  );
  for (const problem of problems) console.error(problem);
  process.exitCode = problems.length > 0 ? 1 : 0;
}
