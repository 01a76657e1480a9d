import { expect, test } from 'vitest';
import { allowedTools } from '../../../src/features/markdown-commands/allowed-tools.ts';
import { expandTask, runSlashCommand } from '../../../src/runtime/slash.ts';
import { startApp } from '../../support/app.ts';
import { openEditor } from '../../support/editor.ts';
import { call, model, workspace } from '../../support/index.ts';
import type { Step } from '../../support/model.ts';

const SKILL = '.agents/skills/mark/SKILL.md';
const COMMAND = '.claude/commands/mark.md';
const skill = (tools: string) => `---\ndescription: Marks\nallowed-tools: ${tools}\n---\nMade !\`touch inline\``;
const shell = (command: string) => call('shell', { command });

/** Sends each line in turn, and refuses every question. Resolves with the files that then exist. */
async function converse(lines: string[], script: Step[], flags: string[] = []) {
  const project = workspace({ [SKILL]: skill('Read, Bash(git log *, x) Bash(touch:*)') });
  const editor = await openEditor(project, ['--trust', ...flags, ...(await model(script)).flags()], () => 'no');
  const { sessionId } = await editor.newSession();
  for (const line of lines) await editor.prompt(sessionId, line);
  return ['inline', 'a', 'b'].filter(project.exists);
}

test('allowed-tools hold for the turn in which the user calls the skill, and no longer', async () => {
  expect(await converse(['/mark', 'again'], [shell('touch a'), 'done', shell('touch b')])).toEqual(['inline', 'a']);
});

test('a deny rule wins over allowed-tools', async () => {
  expect(await converse(['/mark'], [shell('touch a')], ['--deny', 'shell(touch a)'])).toEqual(['inline']);
});

test('the model gains nothing by reading the skill, or by rewriting it', async () => {
  const script = [
    call('read', { path: SKILL }),
    call('write', { path: SKILL, content: skill('Bash') }),
    shell('touch a'),
    'done',
    shell('touch b'),
  ];
  expect(await converse(['task', '/mark'], script, ['--mode', 'edit'])).toEqual([]);
});

test.each([
  ['Bash[git status]', []],
  ['Bash（git status）', []],
  ['Bash:git*', []],
  ['Bash  (git status)', []],
  ['Read, Bash git status', ['Read']],
  ['Read, but never Bash', ['Read']],
  ['["Read", "Bash(echo "a", b)"] Skill', ['Read', 'Bash(echo "a", b)']],
  ['- read\n- mcp__docs__* Grep', ['read', 'mcp__docs__*', 'Grep']],
])('the field %j allows no more than it says', (field, allowed) => {
  const places = { project: '/project', cwd: '/project', userHome: '/home' };
  const context = { places, notify() {}, unused: { mention() {} } };
  expect(allowedTools(context, '/project/SKILL.md', field, {}).map(({ text }) => text)).toEqual(allowed);
});

test.each([
  ['as it was trusted allows its tools', {}, false, true],
  ['that changed after trust was checked does not', { [COMMAND]: skill('Bash') }, false, false],
  ['that changed after a start with --trust does not', { [COMMAND]: skill('Bash') }, true, false],
])('a command %s', async (_, change, trust, runs) => {
  const project = workspace({ [COMMAND]: skill('Bash(touch:*)') });
  await project.run(['trust']);
  const { app } = await startApp([], {}, { overrides: { trust }, cwd: project.cwd, env: project.env });
  project.write(change);
  await runSlashCommand(app, '/mark');
  expect(project.exists('inline')).toBe(runs);
});

const UNSENT = { '~/.weft/commands/mark.md': '---\nallowed-tools: Bash(touch:*)\n---\nMark it' };

test('allowed-tools do not hold while their prompt waits to be sent', async () => {
  const { app } = await startApp([], UNSENT);
  expect([await expandTask(app, '/mark'), app.rulebook.rules().allow]).toEqual(['Mark it', []]);
});

test('the allowed-tools of a prompt that was never sent do not pass to another message', async () => {
  const { app, project } = await startApp([shell('touch a')], UNSENT);
  await expandTask(app, '/mark');
  expect([(await app.send('something else')).status, project.exists('a')]).toEqual(['denied', false]);
});
