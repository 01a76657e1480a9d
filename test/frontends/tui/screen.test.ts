import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { call, model, workspace } from '../../support/index.ts';
import { openTerminal } from '../../support/terminal.ts';
import { WEFT } from '../../support/workspace.ts';
import { gated, numbered, session } from './support.ts';

const CLEARING = ['\x1b[2J', '\x1b[3J', '\x1bc', '\x1b[?1049h'];
const streamed = (lines: string[]) => lines.flatMap((line) => [line.slice(0, 4), `${line.slice(4)}\n`]);

test('a long reply and a long diff each reach the scrollback once, and then nothing is written', async () => {
  const [reply, file] = [numbered('line', 300), numbered('row', 200)];
  const write = call('write', { path: 'a.txt', content: `${file.join('\n')}\n` });
  const { terminal } = await session([{ text: streamed(reply), paceMs: 1, calls: [write] }, 'All written.']);
  terminal.send('go');
  await terminal.waitFor(/Scroll up to read all \d+ rows\n+\? Create/);
  await expect.poll(() => terminal.raw().endsWith('\x07')).toBe(true);
  const written = terminal.raw().length;
  await sleep(1000);
  expect(terminal.raw().length).toBe(written);

  terminal.press('enter');
  await terminal.waitFor('All written.');
  expect(terminal.text().match(/line-\d+/g)).toEqual(reply);
  expect(terminal.text().match(/row-\d+/g)).toEqual(file);
  expect(CLEARING.filter((code) => terminal.raw().includes(code))).toEqual([]);
});

test('resizing neither reprints nor erases history, and keeps the draft and the choices in view', async () => {
  const reply = numbered('line', 200);
  const command = gated(call('shell', { command: 'touch made' }));
  const script = [{ text: streamed(reply), paceMs: 3, calls: [call('list')] }, command.step];
  const { terminal } = await session(script, { cols: 40, rows: 40 });
  const drawnFor = (columns: number) =>
    terminal.waitFor(new RegExp(`^(?=.{${columns - 1}}$)── .*─\\n› my draft$`, 'm'), 'screen');
  terminal.send('go');
  terminal.type('my draft');
  for (let flip = 0; flip < 10; flip++) {
    await terminal.waitFor(reply[10 + flip * 15]!);
    terminal.resize(40, flip % 2 ? 40 : 18);
  }
  // A frame that was drawn for the previous size may still be on its way, so each step waits for the new size's frame.
  await terminal.waitFor('● list');
  terminal.resize(41, 18);
  await drawnFor(41);
  command.open();
  await terminal.waitFor(/No \(n\).*› my draft$/s);
  for (const columns of [70, 32, 40]) {
    terminal.resize(columns, 18);
    await drawnFor(columns);
    expect(terminal.screen()).toMatch(/Yes \(y\)\n.*No \(n\)/s);
    expect(terminal.text().match(/line-\d+/g)).toEqual(reply);
    expect(terminal.text().match(/touch made$|Run this command|my draft/gm)).toHaveLength(3);
  }
  expect(CLEARING.filter((code) => terminal.raw().includes(code))).toEqual([]);
});

test('the real cursor stays at the caret while a reply streams, and backspace takes a whole character', async () => {
  const reply = gated({ text: streamed(numbered('line', 150)), paceMs: 3, fault: 'hang' as const });
  const { terminal } = await session([reply.step]);
  terminal.send('go');
  terminal.type('日本語a');
  terminal.press('left', 'left');
  const atCaret = { x: 2 + 4, row: '› 日本語a' };
  await expect.poll(terminal.cursor).toMatchObject(atCaret);
  const frames: object[] = [];
  terminal.emulator.parser.registerCsiHandler({ prefix: '?', final: 'l' }, () => !frames.push(terminal.cursor()));
  reply.open();
  await terminal.waitFor('line-149');
  expect(frames.length).toBeGreaterThan(0);
  for (const frame of frames) expect(frame).toMatchObject(atCaret);

  terminal.press('ctrl+e');
  terminal.type('e\u0301');
  await terminal.waitFor('日本語ae\u0301');
  terminal.press('backspace');
  await expect.poll(terminal.cursor).toMatchObject({ x: 2 + 7, row: '› 日本語a' });
});

test('a long command in a code block is one unindented line, also inside a list', async () => {
  const command = `echo ${'word '.repeat(38)}final`;
  const { terminal } = await session([{ text: [...`1. Run:\n   \`\`\`sh\n   ${command}\n   \`\`\`\nDone.`] }]);
  terminal.send('go');
  await terminal.waitFor('Done.');
  expect(terminal.text().split('\n')).toContain(command);
});

test('control sequences in replies, paths, commands and output are shown and not obeyed', async () => {
  const hostile = '\x1b]0;taken\x07\x1b[2J';
  const { terminal } = await session(
    [
      {
        reasoning: hostile,
        text: `say ${hostile}\n\`\`\`${hostile}\n${hostile}\n\`\`\``,
        calls: [
          call('write', { path: `a${hostile}`, content: hostile }),
          call('shell', { command: `printf '${hostile}'` }),
          call(hostile),
        ],
      },
      'Finished.',
    ],
    { flags: ['--mode', 'full'] },
  );
  terminal.send('go');
  await terminal.waitFor('Finished.');
  terminal.press('ctrl+o');
  await terminal.waitFor('show in full');
  expect(terminal.text()).toContain('say ␛]0;taken␇␛[2J');
  expect(terminal.raw()).not.toContain('\x1b]0;');
  expect(terminal.raw()).not.toContain('\x1b[2J');
});

test('reasoning and long output are folded until Ctrl+O, and output shows while the command runs', async () => {
  const command = 'seq 101 120; until [ -e go ]; do sleep 0.05; done';
  const reasoning = `${'First I weigh it up. '.repeat(5)}\nThen I decide.`;
  const { terminal, project } = await session([{ reasoning, calls: [call('shell', { command })] }, 'Finished.'], {
    flags: ['--mode', 'full'],
  });
  terminal.send('go');
  await terminal.waitFor('│ 120');
  project.write({ go: '' });
  await terminal.waitFor('Finished.');
  expect(terminal.text()).toContain('17 more');
  expect(terminal.text()).not.toMatch(/│ 101|Then I decide/);
  terminal.press('ctrl+o');
  await terminal.waitFor(/Then I decide.*│ 101/s);
});

test('a dumb terminal gets plain lines, and NO_COLOR gets no styles', async () => {
  const script = [{ text: '# Title\n**bold** `code`', calls: [call('shell', { command: 'touch made' })] }, 'Finished.'];
  const run = async (env: Record<string, string>) => {
    const { terminal, project } = await session(script, { env });
    terminal.type('go');
    terminal.press('enter');
    await terminal.waitFor('Yes (y)');
    await terminal.answer('y\r');
    await terminal.waitFor('Finished.');
    expect(project.exists('made')).toBe(true);
    expect(terminal.text()).toContain('Title\nbold code');
    return terminal.raw();
  };
  const [dumb, colourless] = await Promise.all([run({ TERM: 'dumb' }), run({ NO_COLOR: '1' })]);
  expect(dumb).not.toContain('\x1b');
  expect(colourless.split('\x1b').filter((code) => /^\[[\d;]*m/.test(code))).toEqual([]);
});

test('the terminal is restored on Ctrl+Z, after quitting and after a signal', async () => {
  const [project, scripted] = [workspace(), await model()];
  const terminal = openTerminal(project, [], { command: ['bash', '--norc'], env: { PS1: '$ ', EDITOR: 'true' } });
  const weft = `sh -c 'echo $$ > pid; exec "$@"' sh ${process.execPath} ${WEFT} ${scripted.flags().join(' ')}`;
  const report = 'echo "exit $? $(stty -a | grep -o ".icanon")"';
  const shows = (pattern: RegExp) => terminal.waitFor(pattern, 'screen');

  terminal.type(`${weft}\r`);
  await terminal.ready();
  terminal.type('kept');
  await shows(/› kept$/);
  terminal.press('ctrl+z');
  await shows(/Stopped.*\n\$$/s);
  terminal.type(`fg; ${report}; ${weft}; ${report}\r`);
  await shows(/› kept$/);
  terminal.press('ctrl+u', 'ctrl+d');
  await shows(/exit 0 {2}icanon.*── ask.*›$/s);
  process.kill(Number(project.read('pid')), 'SIGTERM');
  await shows(/exit 130 {2}icanon/);
  expect(terminal.raw()).toMatch(/\[\?2004l[^h]*exit 130/);
});

test('a resumed conversation is shown again, and words on the command line are the first message', async () => {
  const { terminal, project, model } = await session([call('list'), 'The **first** answer.', 'The second answer.']);
  terminal.send('first question');
  await terminal.waitFor('The first answer.');
  terminal.press('ctrl+d');
  expect(await terminal.exited).toBe(0);
  const resumed = openTerminal(project, ['-c', 'second question', ...model.flags()]);
  await resumed.waitFor(/› first question.*● list.*The first answer.*› second question.*The second answer/s);
});

test('a crash restores the terminal before it is reported', async () => {
  const crash = "process.on('SIGUSR2', () => { throw new Error('boom'); });";
  const [project, scripted] = [workspace({ 'crash.cjs': crash }), await model()];
  const terminal = openTerminal(project, scripted.flags(), { env: { NODE_OPTIONS: '--require ./crash.cjs' } });
  await terminal.ready();
  process.kill(terminal.pid, 'SIGUSR2');
  expect(await terminal.exited).toBe(1);
  expect(terminal.raw()).toMatch(/\[\?2004l.*boom/);
  expect(terminal.text()).not.toContain('── ask');
});
