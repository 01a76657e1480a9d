import { setTimeout as sleep } from 'node:timers/promises';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { call } from '../../support/index.ts';
import { gated, session } from './support.ts';

const touch = call('shell', { command: 'touch made' });

test('typing through the opening of a prompt answers nothing and loses nothing', async () => {
  const reply = gated(touch);
  const { terminal, project, model, said } = await session([reply.step, 'Finished.']);
  terminal.send('go');
  await expect.poll(() => model.requests.length).toBe(1);
  terminal.type('y');
  await terminal.waitFor('› y');
  reply.open();
  for (const letter of 'es 1 more thing, and no pause') {
    terminal.type(letter);
    await sleep(15);
  }
  await terminal.waitFor(/Run this command\?.*› yes 1 more thing, and no pause$/s);
  terminal.press('enter');
  await terminal.waitFor(/›$/);
  expect([project.exists('made'), model.requests.length]).toEqual([false, 1]);

  await terminal.answer('\r');
  await terminal.waitFor('Finished.');
  expect(project.exists('made')).toBe(true);
  expect(said()).toEqual(['go', 'yes 1 more thing, and no pause']);
});

test('a letter that goes on into a word after a pause belongs to the draft', async () => {
  const { terminal, project } = await session([touch]);
  terminal.send('go');
  terminal.type('tell ');
  await terminal.waitFor('Run this command?');
  await terminal.answer('y');
  await sleep(30);
  terminal.type('ourself');
  await terminal.waitFor('› tell yourself');
  terminal.press('escape');
  await terminal.waitFor('Interrupted.');
  expect(project.exists('made')).toBe(false);
});

test('prompts are translated and take a full-width key', async () => {
  const questions = { ja_JP: 'このコマンドを実行しますか？', zh_CN: '运行此命令？', pt_BR: 'Executar este comando?' };
  const approve = async ([locale, question]: [string, string]) => {
    const { terminal, project } = await session([touch, 'Finished.'], { cols: 40, env: { LANG: `${locale}.UTF-8` } });
    terminal.send('go');
    await terminal.waitFor(/ \(n\)\n(.*\n)*›$/m);
    const prompt = terminal.screen().slice(terminal.screen().indexOf(question));
    expect(prompt).toMatch(/^.+[?？]\n→ .+ \(y\)\n[^…]+\(a\)\n/);
    expect(prompt).not.toMatch(/yes|context\b/i);
    await terminal.answer('Ｙ\r');
    await terminal.waitFor('Finished.');
    expect(project.exists('made')).toBe(true);
  };
  await Promise.all(Object.entries(questions).map(approve));
});

test('n declines by itself or with a note, and a allows the rule that was shown', async () => {
  const make = (name: string) => call('write', { path: name, content: 'x\n' });
  const { terminal, project, model } = await session([make('a'), make('b'), touch, make('c'), touch, 'Finished.'], {
    flags: ['--allow', 'edit(c)'],
  });
  terminal.send('go');
  await terminal.waitFor('Create a?');
  await terminal.answer('n\r');
  await terminal.waitFor('Create b?');
  await terminal.answer('no, use c\r');
  await terminal.waitFor('allow `touch made` for this session');
  await terminal.answer('a\r');
  await terminal.waitFor('Finished.');
  expect(['a', 'b', 'made'].map(project.exists)).toEqual([false, false, true]);
  expect(model.results()[1]).toContain('said: no, use c');
  expect(terminal.text()).toContain('Declined: no, use c');
});

test('a file that changed while the prompt was open is not overwritten', async () => {
  const edit = call('edit', { path: 'a.txt', old_string: 'old', new_string: 'new' });
  const { terminal, project } = await session([call('read', { path: 'a.txt' }), edit], { files: { 'a.txt': 'old\n' } });
  terminal.send('go');
  await terminal.waitFor(/1 - old\n│ {2}1 \+ new.*Change a.txt\?/s);
  project.write({ 'a.txt': 'mine\n' });
  await terminal.answer('y\r');
  await terminal.waitFor('✗ edit');
  expect(project.read('a.txt')).toBe('mine\n');
});

test('a question from the agent leaves the draft alone, and takes an answer in other words', async () => {
  const { terminal, model } = await session([
    call('ask', { question: 'Which?', options: ['red', 'blue'] }),
    'Finished.',
  ]);
  terminal.send('go');
  terminal.type('my draft');
  await terminal.waitFor(/Which\?.*Press Tab.*› my draft$/s);
  terminal.press('tab');
  terminal.send('green');
  await terminal.waitFor(/Finished.*› my draft$/s);
  expect(model.results()[0]).toContain('green');
});

test('the diff of a secret file shows labels in place of its values', async () => {
  const edit = call('edit', { path: '.env', old_string: 'DEBUG=0', new_string: 'DEBUG=1' });
  const { terminal } = await session([call('read', { path: '.env' }), edit], {
    files: { '.env': 'API_TOKEN=canary-51f0c2aa\nDEBUG=0\n' },
    flags: ['--allow', 'read(.env)'],
  });
  terminal.send('go');
  await terminal.waitFor(/API_TOKEN=\[secret.*Change \.env\?/s);
  expect(terminal.raw()).not.toContain('canary');
});

test('a message that begins with p allows nothing', async () => {
  const { terminal, project } = await session([touch, 'Finished.']);
  terminal.send('go');
  await terminal.waitFor('Run this command?');
  await terminal.answer('p');
  await sleep(50);
  terminal.type('lease wait');
  await terminal.waitFor(/Run this command\?.*› please wait$/s);
  expect(project.exists('made')).toBe(false);
});

test('no typed sentence approves anything, at any speed', async () => {
  let made = 0;
  const { terminal, project, model } = await session(
    Array.from({ length: 40 }, () => () => call('shell', { command: `touch made-${made++}` })),
  );
  const word = fc.constantFrom(
    'y',
    'a',
    'p',
    'n',
    'yes',
    'you',
    'Y',
    'ｙ',
    'always',
    'please',
    'ok',
    '1',
    'はい',
    'sim',
  );
  // The pause is longer than the panel's first moments, and falls anywhere in a sentence.
  const gap = fc.oneof(
    { weight: 40, arbitrary: fc.constantFrom(0, 0, 1, 8, 25) },
    { weight: 2, arbitrary: fc.constant(800) },
  );
  const sentence = fc.tuple(fc.array(word, { minLength: 2, maxLength: 4 }), fc.infiniteStream(gap), fc.boolean());
  terminal.send('go');
  for (const [words, gaps, enterTwice] of fc.sample(sentence, 16)) {
    for (const key of [...words.join(' '), enterTwice ? '\r\r' : '\r']) {
      const ms = gaps.next().value;
      if (ms > 0) await sleep(ms);
      terminal.type(key);
    }
  }
  await terminal.answer('the end\r');
  await expect.poll(() => JSON.stringify(model.requests.at(-1)?.items) + terminal.text()).toContain('the end');
  expect(made).toBeGreaterThan(2);
  expect(Array.from({ length: made }, (_, index) => `made-${index}`).filter(project.exists)).toEqual([]);
});

test('a second quick answer neither answers the next panel nor becomes a message', async () => {
  const { terminal, project, said } = await session([touch, call('shell', { command: 'touch second' }), 'Finished.']);
  terminal.send('go');
  await terminal.waitFor('Run this command?');
  await terminal.answer('y\ry\r');
  await terminal.waitFor(/touch second.*Run this command\?.*›$/s);
  await terminal.answer('n\r');
  await terminal.waitFor(/Finished.*›$/s);
  expect([project.exists('made'), project.exists('second'), said()]).toEqual([true, false, ['go']]);
});

test('a command typed at the panel runs, and the gate decides again', async () => {
  const { terminal, project } = await session([call('shell', { command: 'rm a.txt' }), 'Finished.'], {
    files: { 'a.txt': 'kept\n' },
  });
  terminal.send('go');
  await terminal.waitFor('Run this command?');
  await terminal.answer('/plan on\r');
  await terminal.waitFor('Finished.');
  expect(project.read('a.txt')).toBe('kept\n');
});

test('a sentence that begins with a route, and names no command, is a note', async () => {
  const { terminal, project, model } = await session([touch, 'Finished.']);
  terminal.send('go');
  await terminal.waitFor('Run this command?');
  terminal.send('/health should return 200');
  await terminal.waitFor('Finished.');
  expect([project.exists('made'), model.results()[0]]).toEqual([false, expect.stringContaining('/health should')]);
});

test('Ctrl+C at the panel shows nothing of what the model is told', async () => {
  const { terminal } = await session([touch]);
  terminal.send('go');
  await terminal.waitFor('Run this command?');
  terminal.press('ctrl+c');
  await terminal.waitFor('◆');
  expect(terminal.text()).toContain('touch made  interrupted\n\n! Interrupted.');
});

test('a change of mode settles the panel', async () => {
  const { terminal, project } = await session([call('write', { path: 'a', content: 'x\n' }), 'Finished.']);
  terminal.send('go');
  await terminal.waitFor('Create a?');
  terminal.press('shift+tab');
  await terminal.waitFor('Finished.');
  expect(project.read('a')).toBe('x\n');
});

const LINES = Array.from({ length: 30 }, (_, index) => `line ${index + 1}\n`).join('');
const change = (line: number) =>
  call('edit', { path: 'a.txt', old_string: `line ${line}\n`, new_string: `changed ${line}\n` });

test('a hunk and a file can be left out, and the command is then asked about again', async () => {
  const calls = [change(2), change(28), call('write', { path: 'b.txt', content: 'b\n' }), touch];
  const { terminal, project, model } = await session([{ calls }, 'Finished.'], { files: { 'a.txt': LINES } });
  terminal.send('go');
  await terminal.waitFor(/a\.txt {2}\+2 −2.*changed 2.*changed 28.*b\.txt.*\$ touch made.*Accept these 3 steps\?/s);
  await terminal.answer('\x1b[A\x1b[A\r');
  await terminal.waitFor('[✓] line 28');
  await terminal.answer('\x1b[B\x1b[B \x1b[B \r');
  await terminal.waitFor(/not applied as proposed.*Run this command\?/s);
  expect(project.exists('made')).toBe(false);
  await terminal.answer('\r');
  await terminal.waitFor('Finished.');
  expect(project.read('a.txt')).toBe(LINES.replace('line 2\n', 'changed 2\n'));
  expect([project.exists('b.txt'), project.exists('made')]).toEqual([false, true]);
  expect(model.results()[0]).toMatch(
    /Exactly this was applied:\n@@.*\n line 1\n-line 2\n\+changed 2\n( line \d\n?){3}$/,
  );
});

test('a change amended in the editor is shown, outlasts a change of mode, and is applied with its secrets intact', async () => {
  const edit = call('edit', { path: '.env', old_string: 'DEBUG=0', new_string: 'DEBUG=1' });
  const { terminal, project } = await session([edit, 'Finished.'], {
    files: { '.env': 'API_TOKEN=canary-51f0c2aa\r\nDEBUG=0\r\n' },
    env: { EDITOR: 'sed -i s/DEBUG=1/DEBUG=2/' },
  });
  terminal.send('go');
  await terminal.waitFor('Change .env?');
  terminal.press('ctrl+g');
  await terminal.waitFor(/amended.*DEBUG=2/s);
  terminal.send('/mode full');
  await terminal.waitFor('Mode: full');
  await terminal.answer('\r');
  await terminal.waitFor('Finished.');
  expect(project.read('.env')).toBe('API_TOKEN=canary-51f0c2aa\r\nDEBUG=2\r\n');
  expect(terminal.raw()).not.toContain('canary');
});

test('a command that is taller than the window reaches the scrollback once, also when it is decided again', async () => {
  const command = Array.from({ length: 40 }, (_, index) => `touch made-${index}`).join('\n');
  const { terminal } = await session([call('shell', { command }), 'Finished.']);
  terminal.send('go');
  await terminal.waitFor('Run this command?');
  terminal.press('shift+tab');
  await terminal.waitFor(/── edit/);
  await terminal.answer('n\r');
  await terminal.waitFor('Finished.');
  expect(terminal.text().match(/│ {3}touch made-39/g)).toHaveLength(1);
});

test("a background agent's approval waits, named, and leaves the keyboard alone until Tab", async () => {
  const script = ({ items }: { items: unknown[] }) => {
    const seen = JSON.stringify(items);
    if (!seen.includes('begin')) return seen.includes('result') ? 'Made it.' : touch;
    if (!seen.includes('Sub-agent 1')) return call('agent', { task: 'make it', background: true });
    return seen.includes('meanwhile') ? 'Heard.' : 'Started.';
  };
  const { terminal, project } = await session(Array(8).fill(script), { cols: 60 });
  terminal.send('begin');
  await terminal.waitFor(/Started.*\? \S.* waits for approval: touch made · Tab to review/s);
  await terminal.answer('meanwhile');
  await terminal.answer('\r');
  await terminal.waitFor('Heard.');
  expect(project.exists('made')).toBe(false);
  terminal.press('tab');
  await terminal.waitFor(/\S asks: Run this command\?/);
  await terminal.answer('\r');
  await terminal.waitFor(/Sub-agent 1 .*done\n\nMade it\./);
  expect(project.exists('made')).toBe(true);
});
