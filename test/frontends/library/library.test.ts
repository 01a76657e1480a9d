import { execFile } from 'node:child_process';
import { readFileSync, rmSync } from 'node:fs';
import { resolve } from 'node:path';
import { promisify } from 'node:util';
import { expect, onTestFinished, test } from 'vitest';
import { call, model, workspace } from '../../support/index.ts';
import { WEFT } from '../../support/workspace.ts';

const run = promisify(execFile);

test('the example type-checks and runs against the installed package', async () => {
  const compilerOptions = {
    strict: true,
    module: 'nodenext',
    types: ['node'],
    typeRoots: [resolve('node_modules/@types')],
  };
  const project = workspace({
    'package.json': { type: 'module' },
    'tsconfig.json': { compilerOptions, files: ['library.ts'] },
    'library.ts': readFileSync('examples/library.ts'),
  });
  // A copy of the manifest without its scripts, so that packing does not rebuild what other tests are running.
  const { scripts: _, ...manifest } = JSON.parse(readFileSync('package.json', 'utf8'));
  project.write({ '../package/package.json': manifest });
  await run('cp', ['-R', 'dist', project.path('../package')]);
  const inProject = { cwd: project.cwd, env: project.env };
  await run('npm', ['install', '--install-links', '--offline', '--no-audit', '../package'], inProject);
  await run(resolve('node_modules/.bin/tsc'), [], inProject);

  const scripted = await model([
    call('release_number'),
    ({ results }) => ({
      calls: [call('write', { path: 'VERSION', content: results[0] }), call('shell', { command: 'touch ran' })],
    }),
  ]);
  const env = { ...project.env, WEFT_BASE_URL: `${scripted.url}/v1`, WEFT_MODEL: 'scripted' };
  const { stdout, stderr } = await run(process.execPath, ['library.js'], { cwd: project.cwd, env });
  expect(stdout).toBe('done\ndone after 3 steps\n');
  expect(stderr).toContain('+2.4.0');
  expect([project.read('VERSION'), project.exists('ran')]).toEqual(['2.4.0', false]);
});

test('a signal interrupts a run, each result counts its own turn, and a session resumes', async () => {
  const { createAgent } = await import('../../../dist/index.js');
  const project = workspace();
  const scripted = await model([
    { text: 'One', outputTokens: 7 },
    { text: 'Half', fault: 'hang' },
    { text: 'Three', outputTokens: 5 },
  ]);
  const options = { cwd: project.cwd, env: project.env, baseUrl: `${scripted.url}/v1`, model: 'scripted' };
  const stop = new AbortController();
  const agent = await createAgent({
    ...options,
    onEvent: (event) => event.type === 'text' && event.delta === 'Half' && stop.abort(),
  });
  await agent.run('first');
  expect(await agent.run('second', { signal: stop.signal })).toMatchObject({
    status: 'interrupted',
    text: 'Half',
    usage: { output: 0 },
  });
  await agent.close();

  const resumed = await createAgent({ ...options, resume: agent.sessionId });
  onTestFinished(resumed.close);
  expect(await resumed.run('third')).toMatchObject({ status: 'done', text: 'Three', usage: { output: 5 } });
  expect(scripted.requests[2]?.items).toHaveLength(5);
});

test('refuses options that would otherwise be ignored or misread, and a run after close', async () => {
  const { createAgent } = await import('../../../dist/index.js');
  const project = workspace();
  const options = { cwd: project.cwd, env: project.env, baseUrl: `${(await model()).url}/v1`, model: 'scripted' };
  const read = { name: 'read', description: 'Mine', execute: () => '' };
  const wrong: object[] = [
    { denny: [] },
    { deny: 'shell' },
    { trust: 'false' },
    { maxCost: Number.NaN },
    { maxSteps: 0 },
  ];
  for (const given of wrong) await expect(createAgent({ ...options, ...given })).rejects.toThrow(Object.keys(given)[0]);
  await expect(createAgent({ ...options, tools: [read] })).rejects.toThrow('already a tool');
  const agent = await createAgent(options);
  await agent.close();
  await expect(agent.run('hi')).rejects.toThrow('closed');
});

test('a prompt that could not be saved is sent once when saving works again', async () => {
  const { createAgent } = await import('../../../dist/index.js');
  const [project, scripted] = [workspace({ '../blocked': '' }), await model()];
  const env = { ...project.env, WEFT_HOME: project.path('../blocked/home') };
  const agent = await createAgent({ cwd: project.cwd, env, baseUrl: `${scripted.url}/v1`, model: 'scripted' });
  onTestFinished(agent.close);
  expect(await agent.run('first words')).toMatchObject({ status: 'error' });
  rmSync(project.path('../blocked'));
  expect(await agent.run('second words')).toMatchObject({ status: 'done' });
  expect(scripted.requests[0]?.raw.match(/(first|second) words/g)).toEqual(['first words', 'second words']);
});

test('the library works in `node -e`, where `module` is a global', async () => {
  const options = { baseUrl: `${(await model(['hello'])).url}/v1`, model: 'scripted' };
  const program = `require(process.argv[1]).createAgent(${JSON.stringify(options)}).then(async (agent) => {
    console.log((await agent.run('task')).text);
    await agent.close();
  })`;
  const library = WEFT.replace(/weft\.cjs$/, 'index.cjs');
  const { stdout } = await workspace().run([library], { command: [process.execPath, '-e', program] });
  expect(stdout).toBe('hello\n');
});
