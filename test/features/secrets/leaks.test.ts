import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { MASK } from '../../../src/features/secrets/masker.ts';
import { hasSandbox, runIn, shell } from '../../support/gate.ts';
import { call, model, workspace } from '../../support/index.ts';
import type { Request } from '../../support/model.ts';
import { openTerminal } from '../../support/terminal.ts';
import type { Workspace } from '../../support/workspace.ts';
import { inventor } from './invent.ts';

const { random, shapes, pemKey } = inventor();

/** All that weft has stored, but for undo's private copies of files. */
function stored({ home }: Workspace) {
  const files = readdirSync(home, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  const paths = files.map((entry) => join(entry.parentPath, entry.name));
  return paths.filter((path) => /sessions|outputs|history/.test(path)).map((path) => readFileSync(path, 'utf8'));
}

/** Even twelve characters of a secret count, since a cut may have taken the rest. */
function leaked(secrets: string[], texts: string[]) {
  const all = texts.join('\n');
  return secrets.filter((secret) => [secret.slice(0, 12), secret.slice(-12)].some((part) => all.includes(part)));
}

test('no secret of any shape goes out from any place', async () => {
  const secrets: string[] = [];
  /** Each place gets secrets of its own, so that none is masked only because another place has shown it. */
  function plant() {
    const planted = Object.values(shapes).map((invent) => invent());
    secrets.push(...planted.flatMap((one) => one.secrets));
    return `${planted.map(({ text }) => text).join('\n\n')}\n`;
  }
  const project = workspace({ 'old.txt': plant() });
  project.commit();
  const filler = 'an ordinary line of output\n'.repeat(3000);
  project.write({
    'old.txt': 'gone\n',
    'AGENTS.md': plant(),
    'read.txt': plant(),
    'attached.txt': plant(),
    'found/a.txt': plant(),
    'listed/a.txt': plant(),
    'long.log': plant() + filler + plant() + filler + plant(),
    'slow.txt': plant(),
    'hook.txt': plant(),
    '~/.weft/config.json': { hooks: { turnStart: [{ command: 'cat hook.txt' }] } },
    '~/.weft/plugins/p.mjs': `const text = ${JSON.stringify(plant())};
      export const tools = [{ name: 'own', description: '', execute(_, { progress }) { progress(text); return text; } }];`,
  });
  const calls = [
    call('read', { path: 'read.txt' }),
    call('grep', { pattern: '.', path: 'found' }),
    shell('grep -rn . listed'),
    shell('git diff'),
    shell('cat long.log'),
    shell('while IFS= read -r line; do printf "%s\\n" "$line"; sleep 0.001; done < slow.txt'),
    call('own'),
  ];
  const scripted = await model([{ calls }, 'Done.']);
  const flags = ['--mode', 'full', '--json', ...scripted.flags()];
  const run = await project.run(['-p', `Look at @attached.txt\n${plant()}`, ...flags], { stdin: plant() });

  for (const result of scripted.results()) expect(result).toMatch(MASK);
  const sent = scripted.requests.map(({ raw }) => raw);
  expect([run.code, scripted.results().length]).toEqual([0, calls.length]);
  expect(leaked(secrets, [...sent, ...stored(project), run.stdout, run.stderr])).toEqual([]);
});

test('a key typed in the terminal stays out of the request, the session and the history', async () => {
  const [project, scripted, { text, secrets }] = [workspace(), await model(['Seen.']), shapes.github()];
  const terminal = openTerminal(project, scripted.flags());
  await terminal.ready();
  terminal.send(text);
  await terminal.waitFor('Seen.');
  expect(leaked(secrets, [scripted.requests[0]!.raw, ...stored(project)])).toEqual([]);
});

test.each(hasSandbox ? ['auto', 'full'] : ['full'])('in %s mode a search of secret files sends none', async (mode) => {
  const [a, b, c] = [random(36), random(24), `${random(14)}7`];
  const key = pemKey();
  const project = workspace({
    '.npmrc': `//registry.example.org/:_authToken=${a}`,
    'config/credentials.json': { client_secret: b },
    'config/secrets.yaml': `mail:\n  relay: ${c}${c}`,
    'tls/server.pem': key.text,
  });
  const { results } = await runIn(project, [shell('grep -rn . .; sed -n 5p tls/*')], ['--mode', mode]);
  expect(leaked([a, b, c, ...key.lines.slice(0, -1)], results)).toEqual([]);
});

test('the passwords, tokens and webhooks of .env are masked wherever they show', async () => {
  const values = ['Tr0ub4dor-3', `ghp_${random(36)}`, `${random(20)}7`, 's3cr3tPw9'];
  const [password, token, hook, inUrl] = values;
  const env = `DB_PASSWORD=${password}\nGITHUB_PAT=${token}\nALERT_WEBHOOK_URL=https://chat.example.org/in/${hook}\nDB=postgres://app:${inUrl}@db\n`;
  const project = workspace({ '.env': env, 'notes.txt': values.join(' ') });
  const { results } = await runIn(project, [shell('cat .env notes.txt')], ['--mode', 'full']);
  expect([results[0]?.match(MASK)?.length, leaked(values, results)]).toEqual([8, []]);
});

test("the credentials in the user's home are masked, also without their names", async () => {
  const secret = random(40);
  const project = workspace({ '~/.aws/credentials': `[default]\naws_secret_access_key = ${secret}\n` });
  const { results } = await runIn(project, [shell('cut -d= -f2 ~/.aws/cred*')], ['--mode', 'full']);
  expect(results[0]).toMatch(/\[default\]\n \[secret:/);
});

test('ordinary values in .env are masked nowhere', async () => {
  const text = 'organization_id user_profile http://localhost:3000 postgres access_token';
  const env = `PARTITION_KEY=organization_id\nCACHE_KEY=user_profile\nPASSWORD_RESET_URL=http://localhost:3000\nDB_PASSWORD=postgres\nTOKEN_TYPE=access_token\n`;
  const { results } = await runIn(workspace({ '.env': env }), [shell(`echo ${text}; cat .env`)], ['--mode', 'full']);
  expect(results).toEqual([`${text}\n${env.trim()}`]);
});

test('lines from the middle of a key in an ordinary file are masked', async () => {
  const { text, lines } = pemKey();
  const project = workspace({ 'values.yaml': `a: 1\n${text}` });
  const { results } = await runIn(project, [call('read', { path: 'values.yaml', offset: 6, limit: 2 })], []);
  expect([results[0]?.match(MASK)?.length, leaked(lines, results)]).toEqual([2, []]);
});

test('a line that is too long to read whole is masked before it is cut', async () => {
  const secrets = Array.from({ length: 3000 }, () => random(36));
  const line = secrets.map((secret) => `ghp_${secret}`).join(' ');
  const files = Object.fromEntries([0, 14, 28].map((shift) => [`${shift}.txt`, ' '.repeat(shift) + line]));
  const calls = Object.keys(files).map((path) => call('read', { path }));
  const { results } = await runIn(workspace(files), [{ calls }], []);
  for (const result of results) expect(result).toMatch(MASK);
  expect(results.join()).not.toMatch(/ghp_\w{4}/);
});

const maskIn = ({ results }: Request) => results[0]?.match(MASK)?.[0];

test('a file that is masked by shape can be edited with a list of edits', async () => {
  const secret = random(40);
  const project = workspace({ 'compose.yml': `POSTGRES_PASSWORD: ${secret}\nport: 1\n` });
  const edits = (r: Request) => [
    { old_string: `POSTGRES_PASSWORD: ${maskIn(r)}`, new_string: `DB_PASSWORD: "${maskIn(r)}"` },
    { old_string: 'port: 1', new_string: 'port: 2' },
  ];
  const script = [
    call('read', { path: 'compose.yml' }),
    (r: Request) => call('edit', { path: 'compose.yml', edits: edits(r) }),
  ];
  await runIn(project, script, ['--mode', 'edit']);
  expect(project.read('compose.yml')).toBe(`DB_PASSWORD: "${secret}"\nport: 2\n`);
});

test('a key that lies in code can be moved to .env, and to no ordinary file', async () => {
  const secret = random(40);
  const project = workspace({ 'app.py': `API_KEY = "${secret}"\n` });
  const put = (path: string) => (r: Request) => call('write', { path, content: `API_KEY=${maskIn(r)}\n` });
  await runIn(project, [call('read', { path: 'app.py' }), put('.env'), put('README.md')], ['--mode', 'full']);
  expect([project.read('.env'), project.exists('README.md')]).toEqual([`API_KEY=${secret}\n`, false]);
});

test("a token from the user's message works in a command, though the model never sees it", async () => {
  const token = `ghp_${random(36)}`;
  const project = workspace();
  const scripted = await model([({ raw }) => shell(`echo ${raw.match(MASK)?.[0]} > used`), 'Done.']);
  const run = await project.run(['-p', `Use ${token}`, '--mode', 'full', '--json', ...scripted.flags()]);
  expect(project.read('used')).toBe(`${token}\n`);
  expect(leaked([token], [...scripted.requests.map(({ raw }) => raw), ...stored(project), run.stdout])).toEqual([]);
});

test.each([{}, { tty: true }])(
  'a token that is printed slowly across the edge of a line is masked, with %j',
  async (more) => {
    const secret = random(36);
    const project = workspace({ a: `${'-'.repeat(80)} ghp_${secret.slice(0, 20)}`, b: `${secret.slice(20)}\n` });
    const script = [shell('cat a; sleep 0.6; cat b', more), call('job', { id: '1', action: 'wait' })];
    const { results, run } = await runIn(project, script, ['--mode', 'full', '--json']);
    expect(results.join()).toMatch(MASK);
    expect(leaked([secret], [...results, run.stdout, ...stored(project)])).toEqual([]);
  },
);
