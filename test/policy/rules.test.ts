import { statSync, symlinkSync } from 'node:fs';
import { expect, test } from 'vitest';
import { MODES } from '../../src/core/gate.ts';
import type { Effect } from '../../src/core/tool.ts';
import { createApp } from '../../src/frontends/create-app.ts';
import { denyingRule } from '../../src/policy/paths.ts';
import { phrase } from '../../src/policy/phrases.ts';
import { checkRule } from '../../src/policy/rules.ts';
import { runSlashCommand } from '../../src/runtime/slash.ts';
import { except, gateOf, runIn, shell } from '../support/gate.ts';
import { call, model, workspace } from '../support/index.ts';
import { openTerminal } from '../support/terminal.ts';

const opaque = (name: string, access: 'read' | 'write' | 'execute' | 'unknown'): Effect => ({
  kind: 'opaque',
  name,
  access,
});

test('each mode treats each kind of effect as documented', async () => {
  const { app, read, edit, decide } = await gateOf({});
  const row = async (judge: () => Promise<any>) => {
    const decisions = [];
    for (const mode of MODES) {
      app.setMode(mode);
      decisions.push((await judge()).decision);
    }
    return decisions.join(' ');
  };
  expect(await row(() => read('a.txt'))).toBe('allow allow allow allow allow');
  expect(await row(() => read(`${app.session.outputsFolder}/a.txt`))).toBe('allow allow allow allow allow');
  expect(await row(() => edit('a.txt'))).toBe('deny ask allow allow allow');
  for (const path of ['../a', '.env', 'sub/.ENV.local', 'id_rsa', '~/.weft/config.json'])
    expect(await row(() => read(path))).toBe('ask ask ask ask allow');
  for (const path of ['../a', '.env', '.git/config', 'sub/.GIT/config', '.weft/config.json', '.mcp.json'])
    expect(await row(() => edit(path))).toBe('deny ask ask ask allow');
  expect(await row(() => decide('web_fetch', { kind: 'host', host: 'a.test' }))).toBe('ask ask ask ask allow');
  expect(await row(() => decide('x', opaque('x', 'read')))).toBe('allow allow allow allow allow');
  expect(await row(() => decide('x', opaque('x', 'write')))).toBe('deny ask allow allow allow');
  expect(await row(() => decide('x', opaque('x', 'execute')))).toBe('deny ask ask ask allow');
  expect(await row(() => decide('x', { kind: 'consent', reason: phrase('gate.unclear') }))).toBe(
    'ask ask ask ask allow',
  );
  expect(await row(() => decide('todo', { kind: 'exclusive' }))).toBe('allow allow allow allow allow');
});

test('path rules allow by where a path leads, and reach special files only by name', async () => {
  const allow = ['edit(src/**)', 'edit(*.{md,txt})', 'edit(app/[id]/*)', 'read(~/notes/**)', 'read(.env.*)'];
  const { project, read, edit } = await gateOf({ allow }, { 'src/a': '' });
  symlinkSync(project.userHome, project.path('src/out'));
  expect(await except('allow', (path) => edit(path, 'write'), ['src/a/b.ts', 'README.md', 'app/[id]/a'])).toEqual([]);
  expect(
    await except('ask', edit, ['src2/a', 'src/../a', 'src/out/a', 'src/.env', 'src/.git/config', 'doc/a.md']),
  ).toEqual([]);
  expect(await except('allow', read, ['~/notes/a/b', '~/notes', '.env.local', '.env.example'])).toEqual([]);
  expect(await except('ask', read, ['~/notes2', '~/notes/.env', '.env'])).toEqual([]);
});

test('deny rules cover the named and the resolved path, and search', async () => {
  const deny = ['read(private/**)', 'read(*.sqlite)', 'edit(Café)', 'todo'];
  const files = { 'private/a.txt': 'needle', 'open.txt': 'needle', '.env': 'needle' };
  const { app, project, read, edit, decide } = await gateOf({ mode: 'full', deny }, files);
  symlinkSync('private/a.txt', project.path('link'));
  symlinkSync('../open.txt', project.path('private/link'));
  expect(await except('deny', read, ['private', 'private/a.txt', 'link', 'private/link', 'a/b.sqlite'])).toEqual([]);
  expect(await except('deny', edit, ['private/a.txt', 'Café/menu'])).toEqual([]);
  expect((await decide('todo')).decision).toBe('deny');

  const path = project.path('CAFE\u0301/menu');
  const deniedWhere = (foldsCase: boolean) => {
    const rules = { allow: [], deny: [checkRule('edit(Café)')] };
    const context: any = { places: app.places, foldsCase, rules: () => rules, roots: () => [project.cwd] };
    return denyingRule(context, 'write', { path, named: path }) !== undefined;
  };
  expect([deniedWhere(true), deniedWhere(false)]).toEqual([true, false]);

  const { results } = await runIn(project, [call('grep', { pattern: 'needle' })], ['--deny', 'read(private/**)']);
  expect(results[0]).toContain('open.txt');
  expect(results[0]).not.toMatch(/private|\.env/);
});

test('hosts and MCP tools match by name', async () => {
  const allow = [
    'web_fetch(Docs.Python.org)',
    'web_fetch(*.a.test)',
    'web_fetch(b.test:81)',
    'mcp__docs',
    'mcp__db__*',
  ];
  const { decide } = await gateOf({ allow, deny: ['mcp__db__drop', 'web_fetch(bad.a.test)'] });
  const fetch = (host: string) => decide('web_fetch', { kind: 'host', host });
  const mcp = (name: string) => decide('mcp', opaque(name, 'unknown'));
  expect(await except('allow', fetch, ['docs.python.org', 'docs.python.org:8443', 'x.a.test', 'b.test:81'])).toEqual(
    [],
  );
  expect(await except('ask', fetch, ['python.org', 'docs.python.org.x.test', 'xa.test', 'b.test'])).toEqual([]);
  expect(await except('deny', fetch, ['bad.a.test', 'bad.a.test.:81'])).toEqual([]);
  expect(await except('allow', mcp, ['mcp__docs__find', 'mcp__db__query'])).toEqual([]);
  expect(await mcp('mcp__docs2__find')).toMatchObject({
    rules: ['mcp__docs2__find'],
    flag: '--allow mcp__docs2__find',
  });
  expect((await mcp('mcp__db__drop')).decision).toBe('deny');
});

test('an unattended run names the flags that would allow it, and they do', async () => {
  const project = workspace({ '~/lib/a.txt': 'shared' });
  const script = [
    call('write', { path: 'a.txt', content: 'a' }),
    shell('echo b > b.txt'),
    call('read', { path: '~/lib/a.txt' }),
  ];
  const { run } = await runIn(project, script, []);
  expect(run.code).toBe(4);
  expect(run.stderr).toContain("--allow 'edit(a.txt)'");
  expect(run.stderr).toContain("--allow 'shell(echo *)' --allow 'edit(b.txt)'");

  const flags = ['edit(a.txt)', 'shell(echo *)', 'edit(b.txt)'].flatMap((rule) => ['--allow', rule]);
  const again = await runIn(project, script, [...flags, '--add-dir', '../home/lib']);
  expect([again.run.code, project.read('b.txt'), again.results[2]]).toEqual([0, 'b\n', '1\tshared']);
});

test('a malformed rule or a missing folder is a usage error', async () => {
  for (const rule of [
    '',
    'shell(ls',
    'shell()',
    'npm test',
    'todo(x)',
    `read(${'*a'.repeat(7)})`,
    `shell(git ${'*'.repeat(9000)})`,
    'shell(echo ")',
    'web_fetch(https://a.test/)',
  ])
    expect(() => checkRule(rule)).toThrow('is not a rule');
  for (const flags of [
    ['--deny', 'shell(ls'],
    ['--add-dir', 'nowhere'],
  ]) {
    const { run, scripted } = await runIn(workspace(), [], flags);
    expect([run.code, scripted.requests.length]).toEqual([2, 0]);
    expect(run.stderr).toContain(flags[1]);
  }
});

test("a malformed deny rule stops weft in the user's settings, and only warns in a project's", async () => {
  const settings = { permissions: { deny: ['shell(ls', 'shell(date)'] } };
  expect((await runIn(workspace({ '~/.weft/config.json': settings }), [], [])).run.code).toBe(2);
  const { run, results } = await runIn(
    workspace({ '.weft/config.json': settings }),
    [shell('date')],
    ['--mode', 'full'],
  );
  expect(run.stderr).toContain('"shell(ls" is not a rule');
  expect(results[0]).toContain('deny rule shell(date)');
});

test('a refused kill points to the job tool and its ids', async () => {
  const script = [shell('sleep 30', { background: true }), shell('pkill weft-no-such-program')];
  const { results } = await runIn(workspace(), script, ['--mode', 'edit', '--allow', 'shell(sleep *)']);
  expect(results[1]).toMatch(/^Not run.*job tool.*ids: 1 \(sleep 30\)/);
});

test('/permissions lists, adds and removes rules, which last for the project', async () => {
  const { app, project, command } = await gateOf({ allow: ['shell(ls)'] });
  let shown = '';
  app.subscribe((event) => {
    if (event.type === 'view' && event.view.type === 'text') shown = event.view.text;
  });
  await runSlashCommand(app, '/permissions add shell(make *)');
  await runSlashCommand(app, '/permissions deny shell(make clean)');
  await app.agent.gate.grant(['shell(date)'], 'session');
  await runSlashCommand(app, '/permissions');
  expect(shown).toMatch(/shell\(ls\).*deny +shell\(make clean\).*allow +shell\(make \*\).*shell\(date\)/s);
  expect(statSync(`${app.places.projectData}/permissions.json`).mode & 0o777).toBe(0o600);

  const next = await createApp({ cwd: project.cwd, env: project.env, overrides: {} });
  await next.start();
  const later = async (command: string) =>
    (await next.agent.gate.decide('shell', [{ kind: 'command', command }])).decision;
  expect([await later('make all'), await later('make clean'), await later('date')]).toEqual(['allow', 'deny', 'ask']);

  await runSlashCommand(app, '/permissions remove shell(make *)');
  expect((await command('make all')).decision).toBe('ask');
  await expect(runSlashCommand(app, '/permissions remove shell(ls)')).rejects.toThrow('settings or flags');
  await expect(runSlashCommand(app, '/permissions allow make all')).rejects.toThrow('is not a rule');
});

test('in the terminal, a read-only command is offered its rule and the preset, and `a` covers the next call', async () => {
  const scripted = await model([shell('echo one'), shell('echo two'), shell('date'), 'Done.']);
  const terminal = openTerminal(workspace(), scripted.flags());
  await terminal.ready();
  terminal.send('go');
  await terminal.waitFor(/allow `echo \*` for this session.*read-only commands/s);
  await terminal.answer('a\r');
  await terminal.waitFor(/allow `date`.*No \(n\)/s);
  expect(terminal.screen()).not.toContain('read-only commands');
  expect(scripted.results()).toEqual(['one', 'two']);
});
