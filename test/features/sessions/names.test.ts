import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { namedSessions } from '../../../src/features/sessions/names.ts';
import { runSlashCommand } from '../../../src/runtime/slash.ts';
import { startApp } from '../../support/app.ts';
import { call, model, workspace } from '../../support/index.ts';
import { asker, userTexts } from '../../support/sessions.ts';

function storedWith(home: string, text: string) {
  const paths = (readdirSync(home, { recursive: true }) as string[]).map((name) => join(home, name));
  return paths.filter((path) => statSync(path).isFile() && readFileSync(path).includes(text));
}

test('a named session is listed, resumed and deleted by its name', async () => {
  const [project, scripted] = [workspace(), await model()];
  const ask = asker(project, scripted);
  await ask('one', '--name', 'Login work');
  await ask('other');
  await ask('two', '-r', 'login work');
  expect(userTexts(scripted.requests.at(-1))).toEqual(['one', 'two']);
  expect((await project.run(['sessions', 'list'])).stdout).toContain('[Login work] one');
  await project.run(['sessions', 'delete', 'Login work']);
  expect(storedWith(project.home, 'Login work')).toEqual([]);
});

test('/rename names this session, and not the next one', async () => {
  const { app, project } = await startApp();
  await app.send('one');
  await runSlashCommand(app, '/rename 認証');
  await runSlashCommand(app, '/clear');
  await app.send('two');
  const { events } = await project.run(['sessions', 'list', '--json']);
  expect(Object.fromEntries(events.map(({ title, name }) => [title, name]))).toEqual({ one: '認証', two: undefined });
});

test('--no-session leaves neither the conversation nor its long outputs', async () => {
  const [project, scripted] = [
    workspace(),
    await model([call('shell', { command: 'seq -f "quokka %g x" 30000 | rev | rev' })]),
  ];
  const run = await asker(project, scripted)('about a quokka', '--no-session', '--mode', 'full');
  expect([run.code, storedWith(project.home, 'quokka')]).toEqual([0, []]);
});

test('--no-session continues a stored session without adding to it', async () => {
  const [project, scripted] = [workspace(), await model()];
  const ask = asker(project, scripted);
  await ask('one');
  await ask('quokka', '-c', '--no-session');
  await ask('two', '-c');
  expect(scripted.requests.map(userTexts)).toEqual([['one'], ['one', 'quokka'], ['one', 'two']]);
  expect(storedWith(project.home, 'quokka')).toEqual([]);
});

test('a session that is not saved can still be forked and exported', async () => {
  const { app, project } = await startApp(['The reply.'], {}, { overrides: { noSession: true } });
  await app.send('quokka');
  await runSlashCommand(app, '/fork');
  await runSlashCommand(app, '/export out.md');
  await app.close();
  expect(project.read('out.md')).toMatch(/quokka.*The reply\./s);
  expect(storedWith(project.home, 'quokka')).toEqual([]);
});

test('--name names the first session only', async () => {
  const { app } = await startApp([], {}, { overrides: { name: 'first' } });
  await app.send('one');
  await runSlashCommand(app, '/clear');
  await app.send('two');
  expect(namedSessions(app.places.projectData).flatMap(({ name, title }) => (name ? title : []))).toEqual(['one']);
});

test('a secret in a name is not stored', async () => {
  const token = 'h4Tz8Wq1Nc6Xv3Bm9Ld2';
  const { app, project } = await startApp([], {}, { env: { DEPLOY_TOKEN: token } });
  await runSlashCommand(app, `/rename rotate ${token}`);
  expect([storedWith(project.home, 'rotate').length, storedWith(project.home, token)]).toEqual([1, []]);
});
