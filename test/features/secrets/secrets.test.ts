import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { runUnlogged } from '../../../src/core/calls.ts';
import { MASK, Masker } from '../../../src/features/secrets/masker.ts';
import { secretsInDotenv } from '../../../src/features/secrets/values.ts';
import { startApp } from '../../support/app.ts';
import { gateOf, runIn, shell } from '../../support/gate.ts';
import { call, workspace } from '../../support/index.ts';
import type { Request } from '../../support/model.ts';
import type { Workspace } from '../../support/workspace.ts';

const CANARY = 'canary-51f0c2aa';
const KEY = 'sk-fake-0123456789abcdef';
const maskIn = (request: Request) => request.results[0]?.match(MASK)?.[0];

function stored(folder: string) {
  const files = readdirSync(folder, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  const logs = files.map((entry) => join(entry.parentPath, entry.name)).filter((path) => /sessions|outputs/.test(path));
  return logs.map((path) => readFileSync(path, 'utf8')).join('\n');
}

test.each(['ask', 'auto', 'full'])('in %s mode no secret reaches a request, a log or the output', async (mode) => {
  const project = workspace({ '.env': `API_TOKEN=${CANARY}\n`, 'copy.txt': `token ${CANARY}\n` });
  const calls = [
    call('read', { path: '.env' }),
    call('grep', { pattern: 'canary' }),
    shell('cat .env'),
    shell('env'),
    shell('for i in $(seq 3000); do echo "$i $DEPLOY_SECRET"; done'),
  ];
  const env = { DEEPSEEK_API_KEY: KEY, DEPLOY_SECRET: 'deploy-0a1b2c3d4e' };
  const { run, scripted, results } = await runIn(project, [{ calls }], ['--mode', mode, '--json'], { env });

  const everything = [...scripted.requests.map(({ raw }) => raw), stored(project.home), run.stdout, run.stderr].join();
  expect(everything).not.toMatch(new RegExp([CANARY, ...Object.values(env)].join('|')));
  expect(results[0]).toMatch(mode === 'full' ? /API_TOKEN=\[secret:API_TOKEN:/ : /may hold secrets/);
  expect(results[1]).toContain('token [secret:');
  expect(results[3]).not.toContain('DEEPSEEK_API_KEY');
});

test('nested, foreign and newly made .env files are known', async () => {
  const project = workspace({
    'a/b/.env.local': 'export DB_PASSWORD="hidden-one two" # note\r\nURL=postgres://me:hidden-in-a-url@db/x\r\n',
    'c/.env': Buffer.from('\ufeffauthToken=hidden-in-utf16\n', 'utf16le'),
    'c/copy.txt': 'hidden-in-utf16\n',
    'd/.env':
      'PRIVATE_KEY="-----BEGIN KEY-----\nhidden-first-line\nhidden-second-line\n-----END KEY-----"\nNAME=an-ordinary-value\n',
  });
  const script = [
    shell('cat a/b/.e* c/copy.txt c/.env d/.e*'),
    shell('mkdir e; echo NEW_TOKEN=hid""den-$$-0123456 | tee e/.e""nv'),
  ];
  const { results } = await runIn(project, script, ['--mode', 'full']);
  expect(results.join().replaceAll('\0', '')).not.toContain('hidden-');
  expect(results[0]).toContain('NAME=an-ordinary-value');
  expect(results[1]).toMatch(/^NEW_TOKEN=\[secret:/);
});

test.each([
  'A=1\rAPI_TOKEN=%\rB=2',
  'set API_TOKEN=%',
  '$env:API_TOKEN="%"',
  'export A=1 API_TOKEN=%;',
  'A="unclosed\nAPI_TOKEN=%\nB="b"',
  'DIR="C:\\dir\\"\nAPI_TOKEN=%\nB="b"',
  'API_TOKEN=“%”',
  'API_TOKEN: %',
  '# API_TOKEN = % # old',
  'URL=http://localhost/?api_key=%&a=1',
  'DATABASE=postgres://application:%@localhost/application',
])('the value in %j is known', (form) => {
  expect(secretsInDotenv(form.replace('%', CANARY)).map(([, value]) => value)).toContain(CANARY);
});

test('grep shows no piece of a secret where it cuts a long line', async () => {
  const lines = Array.from({ length: 30 }, (_, at) => `match${'x'.repeat(270 + at)}${CANARY}${'y'.repeat(300)}`);
  const project = workspace({ '.env': `API_TOKEN=${CANARY}`, 'long.txt': lines.join('\n') });
  const { results } = await runIn(project, [call('grep', { pattern: 'match' })], []);
  expect(results[0]).toMatch(MASK);
  expect(results[0]).not.toContain('canary');
});

test('a file that holds a secret can be edited and rewritten, and a mask never lands on disk', async () => {
  const project = workspace({ '.env': `API_TOKEN=${CANARY}\nPORT=1\n` });
  const { results, run } = await runIn(
    project,
    [
      call('read', { path: '.env' }),
      (r) => call('edit', { path: '.env', old_string: `${maskIn(r)}\nPORT=1`, new_string: `${maskIn(r)}\nPORT=2` }),
      (r) => call('write', { path: '.env', content: `PORT=3\nAPI_TOKEN=${maskIn(r)}\n` }),
      (r) => call('write', { path: 'README.md', content: `Use ${maskIn(r)}` }),
      (r) => shell(`echo 'API_TOKEN=${maskIn(r)}' > .env`),
      call('write', { path: '.env', content: 'API_TOKEN=[secret:API_TOKEN]' }),
    ],
    ['--mode', 'full', '--json'],
  );
  expect(results.slice(1).map((result) => result.split(' ')[0])).toEqual(['Edited', 'Replaced', 'Not', 'Not', 'Not']);
  expect(project.read('.env')).toBe(`PORT=3\nAPI_TOKEN=${CANARY}\n`);
  expect(project.exists('README.md')).toBe(false);
  expect(run.stdout + stored(project.home)).not.toContain(CANARY);
});

test('secrets in MCP files, and a stored key that a flag overrides, are known', async () => {
  const project = workspace({
    '.mcp.json': { mcpServers: { a: { command: 'an-ordinary-program', env: { A_TOKEN: 'hidden-in-mcp-json' } } } },
    '~/.weft/mcp-auth/a.json': { tokens: { access_token: 'hidden-access-token' } },
    '~/.weft/config.json': { providers: { openai: { apiKey: 'hidden-stored-key' } } },
  });
  const script = [shell('cat .mcp.json ~/.weft/mcp-auth/* ~/.weft/config.json')];
  const { results } = await runIn(project, script, ['--mode', 'full', '--api-key', KEY]);
  expect(results[0]?.match(MASK)).toHaveLength(3);
  expect(results[0]).not.toContain('hidden-');
});

test('keys stay out of children unless passed', async () => {
  const providers = { work: { baseUrl: 'http://127.0.0.1:1/v1', apiKeyEnv: 'WORK' } };
  const project = workspace({
    '~/.weft/config.json': { providers, search: { apiKeyEnv: 'FIND' }, shell: { passEnv: ['XAI_API_KEY'] } },
  });
  const env = { WORK: KEY, ALIAS: KEY, FIND: 'f', BRAVE_API_KEY: 'b', XAI_API_KEY: 'x', OTHER: 'o' };
  const { results } = await runIn(
    project,
    [shell('echo "$WORK$ALIAS$FIND$BRAVE_API_KEY$XAI_API_KEY$OTHER"')],
    ['--mode', 'full'],
    { env },
  );
  expect(results).toEqual(['xo']);
});

test('keys and headers set in mid-session are masked, and dummy keys are not', async () => {
  const { app, project } = await gateOf({});
  expect(app.mask(KEY)).toBe(KEY);
  const providers = {
    openai: { apiKey: KEY, headers: { Authorization: `Bearer ${CANARY}` } },
    ollama: { apiKey: 'ollama' },
  };
  project.write({ '~/.weft/config.json': { providers } });
  await app.reloadSettings();
  expect(app.mask(`ollama ${KEY} ${CANARY}`).replace(MASK, '#')).toBe('ollama # #');
});

test('masking hides any value, changes nothing twice, and can be reversed', () => {
  fc.assert(
    fc.property(
      fc.string({ minLength: 12, maxLength: 3000, size: 'max' }),
      fc.stringMatching(/^[α-ω]*$/),
      (value, around) => {
        const masker = new Masker();
        masker.learn([['A_TOKEN', value]]);
        const text = around + value + around;
        const masked = masker.mask(text);
        expect(masked.replace(MASK, '')).toBe(around + around);
        expect(masker.mask(masked)).toBe(masked);
        expect(masked.replace(MASK, (mask) => masker.valuesIn(text)(mask) ?? '')).toBe(text);
      },
    ),
  );
});

test.each([
  ["a provider's address", { providers: { work: { baseUrl: `http://me:${CANARY}@127.0.0.1:1/v1` } } }],
  ["an MCP server's variables", { mcpServers: { a: { command: 'true', env: { A_TOKEN: CANARY } } } }],
  ["an MCP server's client secret", { mcpServers: { a: { command: 'true', oauth: { clientSecret: CANARY } } } }],
])('a secret in %s is masked from the start', async (_place, settings) => {
  const { app } = await gateOf({}, { '~/.weft/config.json': settings });
  expect(app.mask(CANARY)).toMatch(MASK);
});

test("a sign-in's token is masked", async () => {
  const files = { '~/.weft/sign-ins.json': { a: { refresh_token: CANARY } }, a: CANARY };
  const { app, scripted } = await startApp([call('read', { path: 'a' }), 'Done.'], files);
  await app.send('task');
  expect(scripted.results()[0]).toMatch(MASK);
});

test('a value that is put into a secret file in mid-turn is masked at the next call', async () => {
  const rotate = () => {
    project.write({ '.env': `API_TOKEN=${CANARY}`, a: CANARY });
    return call('read', { path: 'a' });
  };
  const { app, project, scripted } = await startApp([call('list'), rotate, 'Done.'], { '.env': '' });
  await app.send('task');
  expect(scripted.results()[1]).toMatch(MASK);
});

test.each([
  ['web_fetch', (url: string) => ({ url: `${url}/?key=[secret:KEY:0a1b]` })],
  ['job', () => ({ action: 'input', id: '1', text: '[secret:KEY:0a1b]' })],
])('a mask is not sent through %s', async (tool, argsFor) => {
  const script = [() => call(tool, argsFor(scripted.url)), 'Done.'];
  const { app, scripted } = await startApp(script, {}, { overrides: { mode: 'full' } });
  await app.send('task');
  expect(scripted.results()[0]).toContain('is a mask for a secret');
});

test('a value is masked also as JSON escapes it', () => {
  const masker = new Masker();
  masker.learn([['A_TOKEN', 'one"two\\three']]);
  expect(masker.mask(JSON.stringify('one"two\\three')).replace(MASK, '#')).toBe('"#"');
});

test("a secret in the user's message is not put into a command if the shell would read its signs", () => {
  const [masker, text] = [new Masker(), 'DB_PASSWORD="Xq7$vT2k*Lm9"'];
  masker.noteGiven(text);
  expect(masker.withGiven(masker.mask(text))).toMatch(MASK);
});

test("a secret file's value is not put into a command, even if the user has quoted it", () => {
  const masker = new Masker();
  masker.learn([['API_TOKEN', CANARY]]);
  masker.noteGiven(CANARY);
  expect(masker.withGiven(masker.mask(CANARY))).toMatch(MASK);
});

test("a secret file's value cannot be written into another secret file", async () => {
  const copy = () => call('write', { path: 'sub/.env', content: app.mask(CANARY) });
  const { app, project } = await startApp(
    [copy, 'Done.'],
    { '.env': `API_TOKEN=${CANARY}` },
    { overrides: { mode: 'full' } },
  );
  await app.send('task');
  expect(project.exists('sub/.env')).toBe(false);
});

test('a secret file in an added folder is known', async () => {
  const files = { '../lib/.env': `API_TOKEN=${CANARY}`, a: CANARY };
  const { app, scripted } = await startApp([call('read', { path: 'a' }), 'Done.'], files, {
    overrides: { addDirs: ['../lib'] },
  });
  await app.send('task');
  expect(scripted.results()[0]).toMatch(MASK);
});

test('the password in an address is known also as it reads decoded', () => {
  expect(secretsInDotenv('URL=postgres://me:one%40two3@db')).toContainEqual(['URL', 'one@two3']);
});

/** The result of a tool that weft cannot see into, such as an MCP server's. */
async function callOpaque(args: object, run: (project: Workspace) => string) {
  const { app, project } = await gateOf({ mode: 'full' });
  const effects = [{ kind: 'opaque', name: 't', access: 'unknown' }];
  const tool: any = { name: 't', parameters: {}, prepare: () => ({ effects, run: () => ({ text: run(project) }) }) };
  const made = { type: 'call', id: '1', name: 't', args: { ...args } } as const;
  return (await app.agent.work((turn) => runUnlogged({ agent: app.agent, turn }, made, tool))).text;
}

test("a mask is not sent to another program's tool", async () => {
  expect(await callOpaque({ key: '[secret:KEY:0a1b]' }, () => 'sent')).toContain('is a mask for a secret');
});

test("a token that is fetched during a server's call is masked in its result", async () => {
  const fetchToken = (project: Workspace) => {
    project.write({ '~/.weft/mcp-auth/a.json': { access_token: CANARY } });
    return CANARY;
  };
  expect(await callOpaque({}, fetchToken)).toMatch(MASK);
});
