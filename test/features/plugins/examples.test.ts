import { execFile } from 'node:child_process';
import { chmodSync, readFileSync, symlinkSync } from 'node:fs';
import { json } from 'node:stream/consumers';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { call, model, play, workspace } from '../../support/index.ts';
import { WEFT } from '../../support/workspace.ts';
import { fromRoot, serve } from '../mcp/support.ts';

const example = (path: string) => readFileSync(fromRoot(`examples/${path}`));
const installed = (...paths: string[]) => Object.fromEntries(paths.map((path) => [`~/.weft/${path}`, example(path)]));

test('the word count and lock file plugins', async () => {
  const { results, project } = await play(installed('plugins/word-count.js', 'plugins/protect-lockfiles.js'), [
    call('word_count', { text: ' one two ' }),
    call('write', { path: 'web/yarn.lock', content: 'x' }),
  ]);
  expect(results).toEqual(['2', expect.stringContaining('package manager')]);
  expect(project.exists('web/yarn.lock')).toBe(false);
});

test('the provider plugin drives a task, and its failure is named', async () => {
  const GATEWAY_URL = await serve(async (request, response) => {
    const { model, history }: any = await json(request);
    const { role, output } = history.at(-1);
    const reply =
      role === 'tool' ? { answer: `It says ${output}` } : { actions: [{ run: 'read', input: { path: 'a' } }] };
    response.writeHead(model === 'standard' ? 200 : 404).end(JSON.stringify(reply));
  });
  const project = workspace({ ...installed('plugins/gateway-provider.js'), a: 'hello' });
  const run = (...flags: string[]) =>
    project.run(['-p', 'task', '--provider', 'gateway', ...flags], { env: { GATEWAY_URL } });
  expect(await run()).toMatchObject({ code: 0, stdout: 'It says 1\thello\n' });
  expect(await run('--model', 'other')).toMatchObject({ code: 1, stderr: expect.stringContaining('answered 404') });
});

test('the skill and the command', async () => {
  const project = workspace({
    ...installed('skills/release-notes/SKILL.md', 'commands/review.md'),
    'a.py': 'pass # body',
  });
  const scripted = await model();
  await project.run(['-p', '/review a.py', ...scripted.flags()]);
  expect(scripted.requests[0]?.system).toContain('- release-notes: Write release notes');
  expect(scripted.requests[0]?.raw).toMatch(/pass # body.*Review @a\.py with a focus on correctness/);
});

test('the hook formats and type-checks after an edit', async () => {
  const project = workspace({
    '.weft/config.json': example('hooks/config.json'),
    '.weft/hooks/check-edit.mjs': example('hooks/check-edit.mjs'),
    'tsconfig.json': { files: ['a b.ts'], compilerOptions: { types: [], lib: ['es5'] } },
  });
  symlinkSync(fromRoot('node_modules'), project.path('node_modules'));
  const scripted = await model([call('write', { path: 'a b.ts', content: 'export const n:number="x"' })]);
  await project.run(['-p', 'task', '--mode', 'edit', '--trust', ...scripted.flags()]);
  expect(project.read('a b.ts')).toBe('export const n: number = "x";\n');
  expect(scripted.results()[0]).toMatch(/reformatted.*a b\.ts.*TS2322/s);
  expect((await project.run(['undo'])).code).toBe(0);
  expect(project.exists('a b.ts')).toBe(false);
});

test('tasks fan out over worktrees and leave the main tree alone', async () => {
  const project = workspace({
    'tasks/one.md': 'first',
    'tasks/two.md': 'second',
    '~/bin/weft': `#!/bin/sh\nexec node "${WEFT}" "$@"\n`,
    '~/.gitconfig': '[user]\nname = test\nemail = test@example.invalid\n',
  });
  chmodSync(project.path('~/bin/weft'), 0o755);
  project.commit();
  const scripted = await model(({ results, raw }) =>
    results.length > 0 ? 'done' : call('write', { path: 'out.txt', content: raw.includes('"second') ? '2' : '1' }),
  );
  const script = fromRoot('examples/many-tasks/run-task.sh');
  await promisify(execFile)(
    'sh',
    ['-c', `printf '%s\\0' tasks/*.md | xargs -0 -P 2 -I {} "$0" {} "$@"`, script, ...scripted.flags()],
    {
      cwd: project.cwd,
      env: { ...project.env, PATH: `${project.path('~/bin')}:${project.env.PATH}` },
    },
  );
  expect(['one', 'two'].map((name) => project.git('show', `task/${name}:out.txt`))).toEqual(['1', '2']);
  expect(project.git('status', '--porcelain')).toBe('');
});
