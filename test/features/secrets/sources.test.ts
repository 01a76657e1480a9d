import { expect, test } from 'vitest';
import { runIn, shell } from '../../support/gate.ts';
import { call, model, play, workspace } from '../../support/index.ts';
import { logs } from '../../support/sessions.ts';
import { inventor } from './invent.ts';

const { random } = inventor();
const PASSWORD = 'Tr0ub4dor-3';

test('a value that is shown without its name is known from the file that it came from', async () => {
  const secrets = [random(40), random(40), random(40)];
  const files = Object.fromEntries(
    secrets.map((value, at) => [`${at}.yml`, `- name: DB_PASSWORD\n  value: ${value}\n`]),
  );
  const { results } = await play(files, [
    call('read', { path: '0.yml', offset: 2 }),
    call('grep', { pattern: 'value', path: '1.yml' }),
    shell("awk 'END { print $2 }' 2.yml"),
  ]);
  expect(results).toEqual(secrets.map(() => expect.stringContaining('[secret:DB_PASSWORD:')));
});

test('values are learned from files whose names only suggest secrets', async () => {
  const forms = {
    'secrets/db.txt': '%',
    '.secrets': 'A=%',
    'config/secrets.prod.yaml': 'stripe: %',
    'credentials.yml': 'mail: %',
    'prod.tfvars': 'datadog = "%"',
    'src/credentials/.env': 'A=%',
  };
  const files = Object.entries(forms).map(([name, form]) => [name, form.replace('%', random(40))]);
  const { results } = await play(Object.fromEntries(files), [shell('find . -type f -exec cat {} +')]);
  expect(results[0]?.match(/\[secret:/g)).toHaveLength(files.length);
});

test.each([`it fails with ${PASSWORD}`, 'see @notes.md'])('%j sends no value of a nested secret file', async (task) => {
  const project = workspace({ 'api/secrets.yaml': `password: ${PASSWORD}`, 'notes.md': `Use ${PASSWORD}` });
  const scripted = await model();
  await project.run(['-p', task, ...scripted.flags()]);
  expect(scripted.requests[0]?.raw).toContain('[secret:password:');
  expect(scripted.requests[0]?.raw).not.toContain(PASSWORD);
});

test.each([
  ['AGENTS.md', { 'AGENTS.md': `Log in with \`${PASSWORD}\`.` }],
  ["a hook's output", { '~/.weft/config.json': { hooks: { turnStart: [{ command: 'cut -c11- api/*' }] } } }],
])('%s sends and logs no value of a nested secret file', async (_place, files) => {
  const { project, model } = await play({ 'api/secrets.yaml': `password: ${PASSWORD}`, ...files }, []);
  expect(model.requests[0]?.raw.match(/\[secret:password:/g)).toHaveLength(1);
  expect(model.requests[0]?.raw + logs(project).map(project.read).join()).not.toContain(PASSWORD);
});

test('secrets that a session has stored unmasked are not sent again', async () => {
  const token = `ghp_${random(36)}`;
  const project = workspace({ 'api/.env': `DB_PASSWORD=${PASSWORD}`, 'a.txt': 'CONTENT' });
  await runIn(project, [call('read', { path: 'a.txt' })], []);
  const [log = ''] = logs(project);
  project.write({ [log]: project.read(log).replaceAll('CONTENT', `${token} and ${PASSWORD}`) });
  const { results } = await runIn(project, [], ['-c']);
  expect(results[0]).toMatch(/\[secret:TOKEN:\w+\] and \[secret:DB_PASSWORD:\w+\]/);
});

test.each(['git log -p', 'git show HEAD~:api/.env'])('%s shows no value that a secret file once held', async (line) => {
  const old = random(40);
  const project = workspace({ 'api/.env': `MAILER=${old}\nDB_PASSWORD=hunter22\nPORT=3000\n` });
  project.commit();
  project.write({ 'api/.env': 'PORT=3000\n' });
  project.commit();
  const { results } = await runIn(project, [shell(line)], ['--mode', 'full']);
  expect(results[0]).toContain('PORT=3000');
  expect(results[0] + logs(project).map(project.read).join()).not.toMatch(new RegExp(`${old}|hunter22`));
});

test('a secret file that the search for them passes over is read when a command prints its name', async () => {
  const { results } = await play({ 'node_modules/a/secrets.yaml': 'password: Hunter22' }, [shell('grep -r : .')]);
  expect(results[0]).toContain('password: [secret:');
});
