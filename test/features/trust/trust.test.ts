import { symlinkSync } from 'node:fs';
import { expect, test } from 'vitest';
import { digestOffer } from '../../../src/config/digest.ts';
import { inspectProject } from '../../../src/config/project.ts';
import { loadSettings } from '../../../src/config/settings.ts';
import { recordDecision } from '../../../src/config/trust.ts';
import { describeOffer } from '../../../src/features/trust/offer-text.ts';
import { findPlaces } from '../../../src/host/paths.ts';
import { call, model, workspace } from '../../support/index.ts';
import { openTerminal } from '../../support/terminal.ts';
import type { Workspace } from '../../support/workspace.ts';

const OWN = '.weft/config.json';
const load = (project: Workspace, env = {}, cwd = project.cwd) => loadSettings(findPlaces(cwd, project.env), env, {});

async function trust(project: Workspace) {
  const places = findPlaces(project.cwd, project.env);
  await recordDecision(places, 'trusted', await digestOffer(project.cwd, await inspectProject(places, {})));
}

test('project settings count only between `weft trust` and their next change', async () => {
  const project = workspace({ [OWN]: { mode: 'full' } });
  const scripted = await model(({ results }) =>
    results.length > 0 ? 'done' : call('write', { path: 'a.txt', content: 'a' }),
  );
  const run = () => project.run(['-p', 'task', ...scripted.flags()]);

  expect(await run()).toMatchObject({ code: 4, stderr: expect.stringMatching(/config\.json.*weft trust.*--trust/) });
  expect((await project.run(['trust'])).stdout).toContain('mode = "full"');
  expect((await run()).code).toBe(0);
  project.write({ [OWN]: { mode: 'full', maxSteps: 9 } });
  expect((await run()).stderr).toContain('changed since you trusted it');
});

test.each([
  '.weft/plugins/lib/a.js',
  '.weft/hooks/a.sh',
  '.weft/commands/a.md',
  '.weft/personas/a.md',
  '.weft/skills/a/SKILL.md',
  '.agents/skills/a/SKILL.md',
  '.mcp.json',
  'scripts/hook.sh',
  'linked/a.js',
])('a change to %s ends the trust', async (name) => {
  const project = workspace({
    [OWN]: { hooks: { turnEnd: [{ command: 'sh "$PWD/scripts/hook.sh"' }] } },
    '.weft/plugins/b.js': '',
    [name]: '1',
  });
  symlinkSync(project.path('linked'), project.path('.weft/plugins/link'));
  symlinkSync('.', project.path('.weft/plugins/loop'));
  await trust(project);
  project.write({ 'README.md': 'other', '.weft/memory/note.md': 'other', '.env': 'OTHER=1' });
  expect((await load(project)).trusted).toBe(true);
  project.write({ [name]: '2' });
  expect(await load(project)).toMatchObject({ trusted: false, withheld: { state: 'changed' } });
});

test.each([
  ['valid', '"mode": "full"}'],
  ['misspelt', '"mdoe": 1}'],
  ['cut short', '"mode": '],
  ['repetitive', '"permissions": {"allow": ["shell"]}}'],
  ['endlessly nested', `"a": ${'['.repeat(200_000)}`],
])('an untrusted file that is %s gives its deny rules and nothing else', async (_, rest) => {
  const settings = await load(workspace({ [OWN]: `{"permissions": {"deny": ["shell(rm *)"]}, ${rest}` }));
  expect(settings).toMatchObject({ mode: 'ask', trusted: false, permissions: { deny: ['shell(rm *)'] } });
  expect(settings.permissions?.allow).toBeUndefined();
});

test('settings that cannot be read are named, and stop nothing', async () => {
  const project = workspace({ [`${OWN}/file`]: '', '.env/bin/python': '' });
  const run = await project.run(['-p', 'task', ...(await model()).flags()]);
  expect(run).toMatchObject({ code: 0, stderr: expect.stringContaining('is a folder') });
});

test('an untrusted project runs no code, and its deny rules hold in full mode', async () => {
  const project = workspace({
    [OWN]: {
      hooks: { turnStart: [{ command: 'echo > hooked' }] },
      permissions: { allow: ['write'], deny: ['(((', '', 'write'] },
    },
    '.weft/plugins/a.mjs': "import { writeFileSync } from 'node:fs'; writeFileSync('plugged', ''); export default {};",
  });
  const scripted = await model([call('write', { path: 'written', content: 'a' })]);
  const made = () => ['hooked', 'plugged', 'written'].filter(project.exists);
  await project.run(['-p', 'task', '--mode', 'full', ...scripted.flags()]);
  expect([scripted.requests.length, made()]).toEqual([2, []]);
  expect((await project.run(['-p', 'task', '--trust', ...scripted.flags()])).code).toBe(2);
  project.write({ [OWN]: { ...JSON.parse(project.read(OWN)), permissions: {} } });
  await project.run(['-p', 'task', '--trust', ...scripted.flags()]);
  expect(made()).toEqual(['hooked', 'plugged']);
});

test('deny rules alone, unneeded keys and the home folder raise no question', async () => {
  const project = workspace({
    [OWN]: { permissions: { deny: ['shell'] } },
    '.env': 'OPENAI_API_KEY=k',
    '~/.weft/config.json': { maxSteps: 3 },
  });
  const settings = await load(project, { GROQ_API_KEY: 'k' });
  expect([settings.withheld, settings.trusted, settings.dotenvKeys]).toEqual([undefined, false, {}]);
  expect((await load(project, {}, project.userHome)).withheld).toBeUndefined();
  expect((await load(project)).withheld?.parts).toEqual(['.env']);
});

test('a .env with the only key brings up the prompt, then supplies the key', async () => {
  const scripted = await model(['hello there']);
  const project = workspace({
    '~/.weft/config.json': {
      providers: { work: { baseUrl: `${scripted.url}/v1`, apiKeyEnv: 'WORK_KEY', model: 'm' } },
    },
    '.env': 'WORK_KEY=sk-from-dotenv-7890\n',
  });
  const terminal = openTerminal(project);
  await terminal.waitFor('Trust this project?');
  expect(terminal.text()).toContain('WORK_KEY = sk-***7890');
  terminal.press('down', 'enter');
  await terminal.ready();
  terminal.send('hi');
  await terminal.waitFor('hello there');
  expect(scripted.requests[0]?.headers.authorization).toBe('Bearer sk-from-dotenv-7890');
});

test('Enter at the prompt declines', async () => {
  const project = workspace({ [OWN]: { mode: 'full' } });
  const terminal = openTerminal(project, (await model()).flags());
  await terminal.waitFor('Trust this project?');
  terminal.press('enter');
  await terminal.waitFor('Ignored, because');
  expect((await load(project)).mode).toBe('ask');
});

test('y trusts without Enter, but a word that begins with it only searches', async () => {
  const project = workspace({ [OWN]: { mode: 'full' } });
  const terminal = openTerminal(project, (await model()).flags());
  await terminal.waitFor('Yes, trust it [y]');
  // The terminal's report of its focus makes two keys of the letters, and no pause can come between them.
  await terminal.answer('y\x1b[Ie');
  await terminal.waitFor(/Trust this project\?.*› ye$/s);
  terminal.press('backspace', 'backspace');
  await terminal.waitFor(/›$/);
  await terminal.answer('ｙ');
  await terminal.ready();
  expect((await load(project)).mode).toBe('full');
});

test.each([
  ['--show', 0],
  ['status', 2],
])('`weft trust %s` trusts nothing', async (word, code) => {
  const project = workspace({ [OWN]: { mode: 'full' } });
  expect([(await project.run(['trust', word])).code, (await load(project)).trusted]).toEqual([code, false]);
});

test('`weft trust --revoke` ends the trust', async () => {
  const project = workspace({ [OWN]: { mode: 'full' } });
  await trust(project);
  await project.run(['trust', '--revoke']);
  expect((await load(project)).trusted).toBe(false);
});

test("a line break in a file's name makes no line of its own in the offer", async () => {
  const project = workspace({ '.weft/plugins/a\nHarmless.js': '' });
  const offer = await inspectProject(findPlaces(project.cwd, project.env), {});
  expect(await describeOffer(project.cwd, offer, 'en')).toContain('a\\nHarmless.js');
});
