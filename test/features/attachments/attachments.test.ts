import { expect, test } from 'vitest';
import { startApp } from '../../support/app.ts';
import { call } from '../../support/index.ts';
import { userTexts } from '../../support/sessions.ts';

const LINES = Array.from({ length: 3000 }, (_, index) => `line(${index + 1});\n`).join('');
const FILES = { 'a.js': LINES, 'src/log.ts': 'LOGGER', 'Shot 9.41.07\u202fAM.txt': 'SHOT' };

async function attached(prompt: string) {
  const { app, scripted, events } = await startApp([], FILES);
  await app.send(prompt);
  const notes = userTexts(scripted.requests[0]!).filter((text) => text.startsWith('<weft>The user attached'));
  return { text: notes.join(), notices: events.filter(({ type }) => type === 'notice') };
}

test.each(['#L2500-L2502', '#L2500-2502,', ':2500-2502', '#2502-2500'])(
  '@a.js%s attaches those lines',
  async (lines) => {
    const { text } = await attached(`see @a.js${lines} please`);
    expect(text.match(/line\(\d+/g)).toEqual(['line(2500', 'line(2501', 'line(2502']);
  },
);

test.each([`${LINES} see @src/log.ts`, `@src/log.ts fails with\n${LINES}`])(
  'a mention beside a long paste is attached (%#)',
  async (prompt) => expect((await attached(prompt)).text).toContain('LOGGER'),
);

test('a mention inside a long paste is not attached, and the user is told', async () => {
  const { text, notices } = await attached(`${LINES} @src/log.ts @Override ${LINES}`);
  expect(text).toBe('');
  expect(JSON.stringify(notices)).toContain('"src/log.ts"');
});

test('a plain space finds a name that has a narrow no-break one', async () => {
  expect((await attached('see @"Shot 9.41.07 AM.txt"')).text).toContain('SHOT');
});

test("a mention in a sub-agent's task is not taken for the user's", async () => {
  const { app, scripted } = await startApp([call('agent', { task: 'see @src/log.ts' })], FILES);
  await app.send('go');
  expect(scripted.requests[1]?.raw.match(/see @src|LOGGER/g)).toEqual(['see @src']);
});

test('a file that a rule denies is not attached, and the user is told', async () => {
  const { app, scripted, events } = await startApp([], FILES, { overrides: { deny: ['read(src/**)'] } });
  await app.send('see @src/log.ts');
  expect(scripted.requests[0]?.raw).not.toMatch(/LOGGER|The user attached/);
  expect(JSON.stringify(events)).toContain('app.notAttached');
});

test.each(['A', '!'])('a very long word of %s after an @ does not hold up the prompt', async (character) => {
  expect((await attached(`see @src/log.ts and @${character.repeat(300_000)}x`)).text).toContain('LOGGER');
});
