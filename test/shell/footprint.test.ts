import { expect, test } from 'vitest';
import { namesOf } from '../../src/features/undo/checkpoints/names.ts';
import { findPlaces } from '../../src/host/paths.ts';
import { namedPaths } from '../../src/shell/footprint.ts';
import { workspace } from '../support/index.ts';

const CANDIDATES = ['.env', 'a.log', 'dist/x.js', 'sub/out/y'];

test.each([
  ['rm -rf dist', ['dist/x.js']],
  ['rm -rf *', ['a.log', 'dist/x.js', 'sub/out/y']],
  ['rm -r {dist,sub/out} "$PWD/.env"', ['.env', 'dist/x.js', 'sub/out/y']],
  ['cd sub && rm -r out', ['sub/out/y']],
  [`env A=1 bash -lc 'echo x >> .env'`, ['.env']],
  [`node -e "fs.rmSync('dist'); 6 * 7 / 2"`, ['dist/x.js']],
  ['for f in *.log; do gzip "$f"; done', ['a.log']],
  ['cd dist && rm -rf * 2>&1', ['dist/x.js']],
  ['cd dist; rm -rf *', ['a.log', 'dist/x.js', 'sub/out/y']],
  ['cp elsewhere/.env .', ['.env']],
  ['cp -r backup/. .', ['a.log']],
  ['find -name y -delete', CANDIDATES],
  ['shopt -s dotglob; rm -r *', CANDIDATES],
  ['git diff --output=a.log', ['a.log']],
  ['sort -o.env dist', ['.env', 'dist/x.js']],
  ['git clean -fdx', CANDIDATES],
  ['find . -name y | xargs rm', CANDIDATES],
  ['find . -type f -exec grep x {} + | xargs wc -l', []],
  ['cat .env; ls dist; eslint . && rm a.log', ['a.log']],
])('%s names %j', async (line, expected) => {
  const project = workspace({ 'backup/a.log': '' });
  const { all } = await namedPaths(line, findPlaces(project.cwd, project.env));
  const names = namesOf(all, false);
  expect(CANDIDATES.filter((name) => names.covers(project.path(name)))).toEqual(expected);
});

test.each([
  ['cat a', true],
  ['PATH=. cat a', undefined],
  ['./cat a', undefined],
  ['git commit -m x', undefined],
])('that %s can only read is %s', async (line, expected) => {
  const project = workspace();
  expect((await namedPaths(line, findPlaces(project.cwd, project.env))).readsOnly).toBe(expected);
});
