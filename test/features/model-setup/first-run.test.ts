import { execFileSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { extendsRequest, model, workspace } from '../../support/index.ts';
import { openTerminal } from '../../support/terminal.ts';

const CONFIG = '~/.weft/config.json';
const KEY = 'sk-typed-secret-7890';
const env = { WEFT_DISCOVER: 'off' };
const routes = { '/v1/models': { data: [{ id: 'small' }, { id: 'large', context_length: 64_000 }] } };

test('the first run leads from nothing to an answer, and never shows the key', async () => {
  const [project, scripted] = [workspace(), await model(['hello there'], { routes })];
  const terminal = openTerminal(project, [], { env });
  for (const [question, answer] of [
    ['Choose a provider', 'Other'],
    ['A name for it', 'work'],
    ['Base URL', `${scripted.url}/v1`],
    ['Choose its protocol', 'openai-chat'],
    ['API key for', KEY],
    ['Choose a model', 'large'],
    ['Choose a persona', 'kohai'],
    ['Your name', 'Aki'],
  ] as const) {
    await terminal.waitFor(question);
    terminal.send(answer);
  }
  await terminal.ready();
  terminal.send('hi');
  await terminal.waitFor('hello there');

  expect(terminal.raw()).not.toContain('typed-secret');
  expect(scripted.sideRequests[0]?.headers.authorization).toBe(`Bearer ${KEY}`);
  expect(scripted.requests[0]?.raw).toContain('Aki先輩');
  expect(JSON.parse(project.read(CONFIG))).toMatchObject({
    provider: 'work',
    providers: { work: { apiKey: KEY, model: 'large' } },
  });
});

test('weft login takes piped answers, and drops the credentials of the old host', async () => {
  const scripted = await model([], { routes });
  const project = workspace({ [CONFIG]: { providers: { openai: { apiKey: 'old', headers: { secret: 'old' } } } } });
  const baseUrl = `${scripted.url}/v1`;
  const run = await project.run(['login', 'openai', '--base-url', baseUrl], { stdin: `${KEY}\r\n` });
  expect(run.code).toBe(0);
  expect(JSON.parse(project.read(CONFIG)).providers.openai).toEqual({ baseUrl, apiKey: KEY, model: 'small' });
  expect((await project.run(['providers'])).stdout).toMatch(/\* openai .*sk-\*\*\*7890 \(config\)/);
  expect((await project.run(['models'], { env })).stdout).toMatch(/openai +large +64k/);
});

test.each([401, 503])('weft login saves nothing after a %i', async (status) => {
  const scripted = await model([], { routes, side: { raw: { status, body: { error: { message: 'go away' } } } } });
  const project = workspace();
  const run = await project.run(['login', 'openai', '--base-url', `${scripted.url}/v1`], { stdin: `${KEY}\n` });
  expect(run).toMatchObject({ code: 1, stdout: expect.stringMatching(/The test failed: .*go away/) });
  expect([project.exists(CONFIG), scripted.sideRequests.length]).toEqual([false, 1]);
});

test('persona, mode, model and provider switch in mid-conversation', async () => {
  const [first, second] = [
    await model(
      ['one', 'two', 'three'].map((word) => `reply ${word}`),
      { routes },
    ),
    await model(['reply four', 'reply five'], { routes }),
  ];
  const project = workspace({
    [CONFIG]: {
      providers: {
        a: { baseUrl: `${first.url}/v1`, model: 'small' },
        b: { baseUrl: `${second.url}/v1`, model: 'small' },
      },
    },
    '~/.weft/personas/Pirate.MD': '---\r\ndescription: x\r\n---\r\nTalk like a pirate.',
    '.weft/personas/spy.md': 'Untrusted.',
  });
  const terminal = openTerminal(project, [], { env });
  await terminal.waitFor('Trust this project?');
  terminal.press('escape');
  await terminal.ready();
  for (const [line, sign] of [
    ['start', 'reply one'],
    ['/persona spy', 'There is no persona'],
    ['/persona pirate', 'Persona: pirate'],
    ['go', 'reply two'],
    ['/persona off', 'Persona: off'],
    ['/mode edit', 'Mode: edit'],
    ['go', 'reply three'],
    ['/model', 'Choose a model'],
    ['b/large', 'Now using large from b'],
    ['go', 'reply four'],
    ['/clear', 'New conversation'],
    ['/thinking high', 'Thinking: high'],
    ['/reload', /New conversation.*Trust this project\?/s],
    ['Yes', 'Reloaded'],
    ['/persona spy', 'Persona: spy'],
    ['afresh', 'reply five'],
    ['/provider a', 'Now using small from a'],
    ['/help', '/thinking [level]'],
  ] as const) {
    terminal.send(line);
    await terminal.waitFor(sign);
  }
  terminal.send('/quit');
  expect(await terminal.exited).toBe(0);

  const [plain, pirate, off] = first.requests;
  expect(plain?.raw).not.toMatch(/persona/i);
  expect(second.requests[1]?.body.reasoning_effort).toBe('high');
  expect([pirate?.raw, off?.raw]).toEqual([
    expect.stringContaining('Talk like a pirate.'),
    expect.stringContaining('No persona'),
  ]);
  expect(extendsRequest(plain!, pirate!) && extendsRequest(pirate!, off!)).toBe(true);
  expect(second.requests.map(({ body, raw }) => [body.model, raw.includes('reply three')])).toEqual([
    ['large', true],
    ['large', false],
  ]);
});

test('a key given for the run stays with its provider when /reload finds another default', async () => {
  const [first, second] = [await model(), await model(['from b'])];
  const providers = { a: { baseUrl: `${first.url}/v1`, model: 'm' }, b: { baseUrl: `${second.url}/v1`, model: 'm' } };
  const project = workspace({ [CONFIG]: { provider: 'a', providers } });
  const terminal = openTerminal(project, ['--api-key', KEY], { env });
  await terminal.ready();
  project.write({ [CONFIG]: { provider: 'b', providers } });
  for (const [line, sign] of [
    ['/reload', 'Reloaded'],
    ['/provider b', 'Now using'],
    ['hi', 'from b'],
  ] as const) {
    terminal.send(line);
    await terminal.waitFor(sign);
  }
  expect(second.requests[0]?.headers.authorization).toBeUndefined();
});

test('the model is told the language of the locale', async () => {
  const scripted = await model();
  await workspace().run(['-p', 'task', ...scripted.flags()], { env: { LANG: 'pt_BR.UTF-8' } });
  expect(scripted.requests[0]?.system).toContain('Portuguese');
});

test('bash completes subcommands, actions, flags and values', async () => {
  const { stdout } = await workspace().run(['completion', 'bash']);
  const lines = ['weft pro', 'weft config un', 'weft --thi', 'weft --mode fu'].map(
    (line) => `COMP_WORDS=(${line}); COMP_CWORD=${line.split(' ').length - 1}; _weft; echo $COMPREPLY`,
  );
  expect(execFileSync('bash', ['-c', stdout + lines.join('\n')], { encoding: 'utf8' })).toBe(
    'providers\nunset\n--thinking\nfull\n',
  );
});

test('weft -p /status reports before any provider is set up, and says that none is', async () => {
  expect(await workspace().run(['-p', '/status'])).toMatchObject({
    code: 0,
    stdout: expect.stringContaining('Mode: ask'),
    stderr: expect.stringContaining('No provider is set up'),
  });
});
