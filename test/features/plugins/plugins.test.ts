import { expect, test } from 'vitest';
import { call, model, play, workspace } from '../../support/index.ts';
import { openTerminal } from '../../support/terminal.ts';

const tool = (name: string, body = `'${name} ran'`, more = '') =>
  `{ name: '${name}', description: 'A tool', ${more} execute: async (args) => ${body} }`;
const plugin = (...args: Parameters<typeof tool>) => `export default { tools: [${tool(...args)}] };`;

test('loads every kind of module, whatever package.json lies above it', async () => {
  const { run, results } = await play(
    {
      '~/package.json': { type: 'commonjs' },
      '~/.weft/plugins/alone.js': `\ufeff${plugin('alone')}\r\n`,
      '~/.weft/plugins/named.mjs': `export const tools = [${tool('named', '({ a: 1 })')}];`,
      '~/.weft/plugins/old.js': `module.exports = { tools: [${tool('old', "require('path').sep")}] };`,
      '~/.weft/plugins/split 名.js': `import { word } from './_helper.js';\n${plugin('split', 'word + import.meta.dirname')}`,
      '~/.weft/plugins/_helper.js': "export const word = 'from ';",
    },
    [{ calls: ['alone', 'named', 'old', 'split'].map((name) => call(name)) }],
  );
  expect(results).toEqual(['alone ran', '{"a":1}', '/', expect.stringMatching(/^from .*plugins$/)]);
  expect(run.stderr).not.toMatch(/warning|skipped/i);
});

test.each([
  ['__filename', "require('path').basename(__filename)", 'old.js'],
  ['import()', "import('./_helper.mjs').then(({ word }) => word)", 'imported'],
  ['require', "require('./_helper.cjs')", 'required'],
])('a CommonJS plugin can use %s', async (_name, code, expected) => {
  const { results } = await play(
    {
      '~/package.json': { type: 'module' },
      '~/.weft/plugins/old.js': `module.exports = { tools: [${tool('old', code)}] };`,
      '~/.weft/plugins/_helper.mjs': "export const word = 'imported';",
      '~/.weft/plugins/_helper.cjs': "module.exports = 'required';",
    },
    [{ calls: [call('old')] }],
  );
  expect(results).toEqual([expected]);
});

test('names each broken plugin and goes on, with nothing but events on stdout', async () => {
  const stray =
    "new Promise((resolve) => setTimeout(() => { setTimeout(resolve, 0, 'alive'); throw new Error('stray'); }))";
  const { run, results, model } = await play(
    {
      'a.txt': 'real',
      '~/.weft/plugins/syntax.js': 'export default {{',
      '~/.weft/plugins/throws.js': "throw new Error('no licence'); export default {};",
      '~/.weft/plugins/spaces.js': plugin('two words'),
      '~/.weft/plugins/usurper.js': plugin('read'),
      '~/.weft/plugins/noisy.js': `console.log('hello');\n${plugin('noisy', stray)}`,
      '~/.weft/plugins/careless.js': `Promise.reject('forgotten');\n${plugin('careless')}`,
      '~/.weft/plugins/stuck.js': plugin('stuck', 'new Promise(() => {})', 'timeout: 0.05,'),
    },
    [{ calls: [call('noisy'), call('read', { path: 'a.txt' }), call('stuck')] }],
    ['--json'],
  );
  expect(run.events.at(-1)).toMatchObject({ type: 'result', status: 'done' });
  for (const said of [
    /syntax\.js/,
    /careless\.js.*forgotten/,
    /throws\.js: no licence/,
    /spaces\.js.*name/,
    /usurper\.js.*taken/,
    /An error in the plugin .*noisy\.js: stray/,
  ])
    expect(run.stderr).toMatch(said);
  expect(results).toEqual(['alive', '1\treal', 'No answer within 0.05 s.']);
  expect(model.requests[0]?.tools).not.toContain('two words');
});

test('takes named exports beside the default one, and commands and providers by name', async () => {
  const project = workspace({
    '~/.weft/plugins/p.js': `${plugin('mine')}
      export const commands = { greet: (name) => 'Hello ' + name, '/ask': { handler: (prompt) => ({ prompt }) } };
      export const providers = { echo: { reply: ({ messages }) => messages.at(-1).text }, odd: () => ({ content: 'x' }) };`,
  });
  const run = (task: string, provider: string) => project.run(['-p', task, '--provider', provider]);
  expect(await Promise.all([run('/greet Aki', 'echo'), run('/ask why', 'echo'), run('hi', 'odd')])).toMatchObject([
    { code: 0, stdout: 'Hello Aki\n' },
    { code: 0, stdout: 'why\n' },
    { code: 1, stderr: expect.stringContaining('{ text, calls, usage }') },
  ]);
});

test('loads TypeScript where Node can, and otherwise says why not', async () => {
  const { run, model } = await play({ '~/.weft/plugins/t.ts': `const n: number = 1;\n${plugin('typed')}` }, []);
  if ('typescript' in process.features && process.features.typescript)
    expect(model.requests[0]?.tools).toContain('typed');
  else expect(run.stderr).toMatch(/t\.ts: This Node cannot run TypeScript/);
});

test('skips a plugin that never finishes loading', async () => {
  const { run } = await play({ '~/.weft/plugins/slow.js': `await new Promise(() => {});\n${plugin('slow')}` }, ['hi']);
  expect(run).toMatchObject({ code: 0, stdout: 'hi\n', stderr: expect.stringMatching(/slow\.js: No answer/) });
});

test('validates arguments, and asks according to the stated permission', async () => {
  const parameters = "parameters: { type: 'object', properties: { n: { type: 'integer' } }, required: ['n'] },";
  const { run, results } = await play(
    {
      '~/.weft/plugins/a.js': plugin('twice', 'args.n * 2', `permission: 'read', ${parameters}`),
      '~/.weft/plugins/b.js': plugin('unstated'),
    },
    [{ calls: [call('twice', { n: 'many' }), call('twice', { n: 2 }), call('unstated')] }],
    ['--mode', 'edit'],
  );
  expect(results).toEqual([
    expect.stringContaining('Invalid arguments'),
    '4',
    expect.stringContaining('needs approval'),
  ]);
  expect(run.code).toBe(4);
});

test("runs a project's plugin only with trust", async () => {
  const files = { '.weft/plugins/p.js': `import fs from 'node:fs'; fs.writeFileSync('ran', '');\n${plugin('mine')}` };
  const [without, trusted] = await Promise.all([play(files, []), play(files, [], ['--trust'])]);
  expect([without.project.exists('ran'), trusted.project.exists('ran')]).toEqual([false, true]);
  expect(trusted.model.requests[0]?.tools).toContain('mine');
});

test('/reload picks up a changed helper and a new tool', async () => {
  const project = workspace({
    '~/.weft/plugins/say.js': `import { word } from './_word.js';
      export default { commands: [{ name: 'say', execute: (to) => word + ' ' + to }, { name: 'tell', execute: (prompt) => ({ prompt }) }] };`,
    '~/.weft/plugins/_word.js': "export const word = 'first';",
  });
  const scripted = await model(['understood']);
  const terminal = openTerminal(project, scripted.flags());
  await terminal.ready();
  terminal.send('/say Aki');
  await terminal.waitFor('first Aki');
  project.write({
    '~/.weft/plugins/_word.js': "export const word = 'second';",
    '~/.weft/plugins/new.js': plugin('added'),
  });
  terminal.send('/reload');
  await terminal.waitFor(/reloaded/i);
  terminal.send('/say Aki');
  await terminal.waitFor('second Aki');
  terminal.send('/tell go on');
  await terminal.waitFor('understood');
  expect(scripted.requests[0]?.tools).toContain('added');
});
