import { expect, onTestFinished, test } from 'vitest';
import { startApp } from '../support/app.ts';

/** Starts the line on a terminal of the model's, for a user who has this environment. */
async function onTerminal(line: string, env = {}) {
  const { app, project } = await startApp([], {}, { env });
  const command = await app.shell.start(line, 'none', { typist: 'weft' });
  onTestFinished(() => command.stop());
  return { command, project };
}

test.each([
  ['bash --norc', 'exit\n', '~/.bash_history'],
  ['node', '.exit\n', '~/.node_repl_history'],
])("what the model types into `%s` stays out of the user's history", async (program, text, history) => {
  const { command, project } = await onTerminal(program);
  await expect.poll(() => command.screen?.prompt).toMatch(/[>$#] $/);
  command.type(text);
  await command.exited;
  expect(project.exists(history)).toBe(false);
});

test("the model's terminal keeps the user's editor, unless that opens a window", async () => {
  const { command } = await onTerminal('echo "$EDITOR, $VISUAL"', { EDITOR: 'nano', VISUAL: 'code --wait' });
  await command.exited;
  expect(await command.takeOutput()).toBe('nano, vi\n');
});

test("a program on a terminal finds the user's own shell in SHELL", async () => {
  const { command } = await onTerminal('echo "$SHELL"', { SHELL: '/opt/my shell' });
  await command.exited;
  expect(await command.takeOutput()).toBe('/opt/my shell\n');
});

test('a password that is still on the screen is concealed there too', async () => {
  const { command } = await onTerminal('read word; echo "got $word."; read _');
  command.typePassword('sesame');
  await expect.poll(() => command.unfinished()).toMatch(/got .*\./);
  expect(await command.unfinished()).not.toContain('sesame');
});

test('a command that is stopped is asked to end before it is killed', async () => {
  const { app, project } = await startApp();
  const command = await app.shell.start('touch started; exec sleep 60', 'none');
  await expect.poll(() => project.exists('started')).toBe(true);
  await command.stop();
  expect(await command.exited).toBe(128 + 15);
});
