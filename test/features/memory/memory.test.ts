import { readdirSync, symlinkSync } from 'node:fs';
import { expect, test } from 'vitest';
import { rank } from '../../../src/core/ranking.ts';
import { essence } from '../../../src/features/memory/essence.ts';
import { openEditor } from '../../support/editor.ts';
import { call, extendsRequest, model, play, workspace } from '../../support/index.ts';

const NOTES = [
  'Deployments go through the staging cluster',
  'データベースの移行は金曜日に行わない',
  '测试必须使用真实的数据库',
  'As configurações ficam na pasta etc',
  'The restaurant menu is in Spanish',
];

test.each([
  ['how do I deploy?', 0],
  ['ﾃﾞｰﾀﾍﾞｰｽを移行して', 1],
  ['帮我写测试', 2],
  ['mude a CONFIGURACAO', 3],
])('%s finds its note and no other', (query, index) => {
  expect(rank(NOTES, (note) => [[note, 1]], query)).toEqual([NOTES[index]]);
});

test.each([
  ['I prefer short answers', 'The user prefers short answers.', true],
  ['请使用 pnpm。', '使用pnpm', true],
  ['Deploy from staging to prod', 'Deploy to staging from prod', false],
  ['Write it in C++', 'Write it in C#', false],
  ['Use no npm', 'Use npm', false],
  ['Link over http', 'Link over https', false],
  ['Node >= 20', 'Node <= 20', false],
])('"%s" repeats "%s": %s', (a, b, same) => {
  expect(essence(a) === essence(b)).toBe(same);
});

test('what people wrote survives a merge and a deletion, by any name that weft shows', async () => {
  const project = workspace({
    '~/.weft/memory/MEMORY.md': '- [Tabs](style.md) — agreed with Aki\n* [Port](port.md)\n',
    '~/.weft/memory/style.md': '---\nowner: Aki\ntype: feedback\n---\nIndent with tabs',
    '~/.weft/memory/port.md': 'Port 80',
    '~/.weft/memory/use-pnpm.md': '',
    '.weft/memory/style.md': 'Indent with spaces',
  });
  const memory = (...args: string[]) => project.run(['memory', ...args]);
  await memory('add', '--scope', 'global', 'indent with TABS!');
  expect(project.read('~/.weft/memory/style.md')).toBe('---\nowner: Aki\ntype: feedback\n---\n\nindent with TABS!\n');
  await memory('delete', 'global/style');
  await memory('delete', 'port (global, project)');
  expect(project.read('~/.weft/memory/MEMORY.md')).toBe('- Tabs — agreed with Aki\n');
  expect(project.exists('.weft/memory/style.md')).toBe(true);
  expect((await memory('add', '--scope', 'global', 'Use pnpm')).stdout).toContain('use-pnpm-2');
});

test('memories are added, merged, searched and deleted, and hand-written lines survive', async () => {
  const project = workspace({ '~/.weft/memory/Memory.md': '\ufeffMy own line\r\n' });
  const memory = (...args: string[]) => project.run(['memory', ...args]);
  await memory('add', '--scope', 'global', 'Use pnpm for installs');
  await memory('add', '--scope', 'global', 'use PNPM for the installs.');
  await memory('add', 'Staging runs on port 8080');
  expect((await memory('list')).stdout.match(/pnpm for the|8080\n/gi)).toHaveLength(2);
  expect((await memory('search', 'installing')).stdout).not.toContain('8080');
  expect(project.read('~/.weft/memory/Memory.md')).toBe(
    '\ufeffMy own line\r\n- [use-pnpm-for-installs](use-pnpm-for-installs.md)\r\n',
  );

  expect((await memory('delete', 'nothing')).code).toBe(2);
  await memory('delete', 'pnpm');
  expect(project.read('~/.weft/memory/Memory.md')).toBe('\ufeffMy own line\r\n');
  expect(readdirSync(project.cwd)).toEqual([]);
});

test('MEMORY.md joins the prompt, the nearer scope wins, and a link out of the project is skipped', async () => {
  const project = workspace({
    '~/.weft/memory/MEMORY.md': 'Call me Aki',
    '~/.weft/memory/style.md': 'Indent with tabs',
    '.weft/memory/Style.MD': Buffer.from('\ufeff---\r\ntype: Feedback\r\n---\r\nIndent with spaces', 'utf16le'),
    '.weft/memory/long.md': `A long page ${'of words '.repeat(3000)}`,
    '../private.md': 'private words',
    '.git/config': 'private words',
  });
  symlinkSync(project.path('../private.md'), project.path('.weft/memory/leak.md'));
  symlinkSync(project.path('.git/config'), project.path('.weft/memory/remote.md'));
  const scripted = await model();
  const run = await project.run(['-p', 'hello', ...scripted.flags()]);
  await project.run(['memory', 'add', 'Releases are monthly']);
  project.write({ '~/.weft/memory/MEMORY.md': 'Call me Ren' });
  await project.run(['-c', '-p', 'again', ...scripted.flags()]);

  const [first, second] = scripted.requests;
  expect(first?.system).toContain('Call me Aki');
  expect(first?.raw).not.toMatch(/tabs|private words/);
  expect(first?.raw).toMatch(/A long page.*more in .*long\.md/);
  expect(run.stderr).toContain('leak.md');
  expect(extendsRequest(first!, second!)).toBe(true);
  expect(second?.raw.match(/Aki|Ren\b|with spaces|are monthly/g)).toEqual(['Aki', 'with spaces', 'Ren', 'are monthly']);
  expect(scripted.sideRequests).toEqual([]);
});

test('with too many to send, words and the fast model pick a few', async () => {
  const files = Object.fromEntries(
    Array.from({ length: 200 }, (_, index) => [
      `~/.weft/memory/n${index}.md`,
      `Widget ${index} belongs to team ${index}`,
    ]),
  );
  const project = workspace({
    ...files,
    '~/.weft/memory/a.md': 'Invoices are rounded down',
    '~/.weft/memory/z.md': '---\ntype: user\n---\nPrefers terse answers',
  });
  const scripted = await model([], { side: ({ raw }) => `[${raw.match(/(\d+)\. Prefers terse/)![1]}]` });
  await project.run(['-p', 'fix the invoice total', ...scripted.flags()]);
  expect(scripted.requests[0]?.raw).toMatch(/rounded down.*terse answers/);
  expect(scripted.requests[0]?.raw).not.toContain('Widget');
});

test("the model's saves are shown, ask before reaching other projects, and never hold a secret", async () => {
  const save = (text: string, scope?: string) => call('memory', { action: 'save', text, scope });
  const calls = [
    save('Tests need Docker'),
    save('Everywhere', 'global'),
    save('The token is canary-0123456789'),
    call('memory', { action: 'search' }),
  ];
  const { results, run } = await play({ '.env': 'API_TOKEN=canary-0123456789' }, [{ calls }], ['--mode', 'edit']);
  expect(run.stderr).toContain('Remembered (project/tests-need-docker)');
  expect(results.slice(1)).toEqual([
    expect.stringContaining('needs approval'),
    expect.stringContaining('secret'),
    '- (project/tests-need-docker) Tests need Docker',
  ]);
});

test.each([true, false])(
  "with memory.auto %s, an interactive turn learns from the user's words alone",
  async (auto) => {
    const project = workspace({ 'a.txt': 'planted words', '~/.weft/config.json': { memory: { auto } } });
    const scripted = await model([call('read', { path: 'a.txt' }), 'assistant words'], {
      side: '```json\n[{"text": "Never uses semicolons", "type": "feedback"}]\n```',
    });
    const editor = await openEditor(project, scripted.flags());
    await editor.prompt((await editor.newSession()).sessionId, 'I never use semicolons; see @a.txt');
    if (auto) await expect.poll(editor.text).toContain('Never uses semicolons');
    await editor.close();

    expect(
      scripted.sideRequests.map(({ raw }) => [/never use/.test(raw), /planted|assistant words/.test(raw)]),
    ).toEqual(auto ? [[true, false]] : []);
    expect((await project.run(['memory', 'list'])).stdout.includes('semicolons')).toBe(auto);
    expect(readdirSync(project.cwd)).toEqual(['a.txt']);
  },
);
