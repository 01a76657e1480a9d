import { expect, test } from 'vitest';
import { layerProblems } from '../../scripts/check/layers.ts';

const importing = (path: string) => `import { x } from '${path}';`;

test.each([
  ['core/a.ts', '../host/b.ts', 'core/ may not import host/'],
  ['runtime/a.ts', '../features/b/index.ts', 'runtime/ may not import features/'],
  ['features/a/index.ts', '../../runtime/app.ts', 'FeatureContext, not App'],
  ['features/a/index.ts', '../b/inner.ts', 'only features/b/index.ts'],
  ['frontends/cli/a.ts', '../../features/b/inner.ts', 'only features/b/index.ts'],
])('%s may not import %s', (path, target, problem) => {
  expect(layerProblems({ [path]: importing(target) })).toEqual([expect.stringContaining(problem)]);
});

test('modules that load each other are a cycle', () => {
  expect(layerProblems({ 'core/a.ts': importing('./b.ts'), 'core/b.ts': importing('./a.ts') })).toEqual([
    'import cycle: core/a.ts → core/b.ts → core/a.ts',
  ]);
});

test.each(["import type { X } from './a.ts';", "const load = () => import('./a.ts');"])(
  '%s closes no cycle',
  (source) => {
    expect(layerProblems({ 'core/a.ts': importing('./b.ts'), 'core/b.ts': source })).toEqual([]);
  },
);
