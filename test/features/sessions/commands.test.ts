import { readFileSync, statSync } from 'node:fs';
import { expect, test } from 'vitest';
import { runSlashCommand } from '../../../src/runtime/slash.ts';
import { startApp } from '../../support/app.ts';
import { call, model, workspace } from '../../support/index.ts';
import { asker, filler, logs, userTexts } from '../../support/sessions.ts';
import { openTerminal } from '../../support/terminal.ts';
import type { Workspace } from '../../support/workspace.ts';

async function open(project: Workspace, flags: string[]) {
  const terminal = openTerminal(project, flags, { cols: 120 });
  await terminal.ready();
  const enter = async (line: string, shown: string | RegExp) => {
    terminal.send(line);
    await terminal.waitFor(shown);
  };
  return { terminal, enter };
}

test('/compact keeps the last messages, and /cost counts every request across a resume', async () => {
  const tokens = { inputTokens: 1000, outputTokens: 100 };
  const replies = ['alpha', 'beta', 'gamma'].map((text) => ({ text, ...tokens }));
  const scripted = await model(replies, { side: { text: 'THE SUMMARY', ...tokens } });
  const providers = { openai: { baseUrl: `${scripted.url}/v1`, price: { input: 10, output: 100 } } };
  const project = workspace({ '~/.weft/config.json': { providers, memory: { auto: false } } });
  await asker(project, scripted)('one');
  await asker(project, scripted)('two', '-c');
  const { enter } = await open(project, ['-c', ...scripted.flags()]);

  await enter('/compact', 'Nothing to compact');
  await enter('/compact 2 the parser', 'Context compacted');
  await enter('three', 'gamma');
  await enter('/cost', /Turn 1: 1,000 in .* \$0\.0200.*Turn 3.*Session: 4,000 in .* 400 out · \$0\.0800.*compaction/s);

  expect(scripted.sideRequests[0]?.raw).toMatch(/alpha.*Focus on: the parser/s);
  expect(scripted.requests[2]?.raw).toMatch(/^(?!.*alpha).*THE SUMMARY.*two.*beta.*three/s);
});

test('/context draws and sets the window, /init asks for a draft, and an unknown price is not zero', async () => {
  const scripted = await model([{ text: 'drafted', inputTokens: 63_990 }]);
  const { enter } = await open(workspace(), scripted.flags());
  await enter('/context lots', '256k');
  await enter('/init in Portuguese', 'drafted');
  await enter('/context 256k', /64,000 of 256,000 tokens \(25%\).*Tool definitions.*192,000 +75% +Free/s);
  await enter('/cost', /Session: .* cost unknown/);
  expect(userTexts(scripted.requests[0]).at(-1)).toMatch(/AGENTS\.md.*in Portuguese/s);
});

test("a picked session is forked and exported, and the fork reads its parent's outputs", async () => {
  const project = workspace({ 'big.txt': filler('big', 3000) });
  const scripted = await model([
    call('shell', { command: 'cat big.txt' }),
    'about apples',
    'about pears',
    ({ results }) => call('read', { path: results[0]!.match(/is in (\S+)/)![1], offset: 1500, limit: 1 }),
    'in the fork',
  ]);
  for (const task of ['apple task', 'pear task']) await asker(project, scripted)(task);
  const { terminal, enter } = await open(project, scripted.flags());

  await enter('/resume', 'pear task');
  await enter('apple', 'about apples');
  await enter('/fork', 'Now in the fork');
  await enter('look again', /^.{0,3}in the fork/m);
  await enter('/export my notes.md', 'Exported');
  await terminal.close();

  expect(scripted.results().at(-1)).toContain('big line 1499');
  expect(project.read('my notes.md')).toMatch(/apple task.*about apples.*look again/s);
  expect(logs(project).map((path) => readFileSync(path, 'utf8').includes('look again'))).toEqual([false, false, true]);
});

test('only its owner can read an export', async () => {
  const { app, project } = await startApp();
  await app.send('one');
  await runSlashCommand(app, '/export out.md');
  expect(statSync(project.path('out.md')).mode & 0o777).toBe(0o600);
});

test('an export to stdout shows control sequences as text', async () => {
  const { app, project } = await startApp(['\x1b[2Jreply']);
  await app.send('one');
  expect((await project.run(['sessions', 'export'])).stdout).toContain('␛[2Jreply');
});

test('a session that is picked later keeps its stricter mode, whatever flag weft was started with', async () => {
  const { app } = await startApp([], {}, { overrides: { mode: 'full' } });
  app.setMode('plan');
  await app.send('one');
  const { id } = app.session;
  await runSlashCommand(app, '/clear');
  app.setMode('full');
  await app.send('two');
  await runSlashCommand(app, `/resume ${id}`);
  expect(app.mode).toBe('plan');
});
