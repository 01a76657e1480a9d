// Photographs a scripted session, with the tools that photograph.ts names.
// Usage: npx tsx scripts/screenshot.ts [file] [columns] [rows] [dark|light] [language]
import { call, serveModel } from '../test/support/model.ts';
import { startTerminal } from '../test/support/pty.ts';
import { createWorkspace } from '../test/support/workspace.ts';
import { answerColourQueries, photograph } from './photograph.ts';

const [file = 'docs/screenshot.png', cols = '92', rows = '46', theme = 'dark', lang = 'en'] = process.argv.slice(2);
const shade = theme === 'light' ? 'light' : 'dark';

const SOURCE = `export async function retry<T>(task: () => Promise<T>, tries = 5) {
  for (let attempt = 0; ; attempt++) {
    try {
      return await task();
    } catch (error) {
      if (attempt === tries) throw error;
      await sleep(100 * 2 ** attempt);
    }
  }
}
`;
const TEST = `import { expect, test, vi } from 'vitest';
import { retry } from './retry';

test('stops after the last try', async () => {
  const task = vi.fn().mockRejectedValue(new Error('down'));
  await expect(retry(task, 3)).rejects.toThrow('down');
  expect(task).toHaveBeenCalledTimes(3);
});
`;
const REPLY = '`retry` counts from zero, so it makes **one attempt too many**. Here is a fix, with a test.';

const project = createWorkspace({
  '~/shop/src/retry.ts': SOURCE,
  '~/.weft/config.json': {
    provider: 'demo',
    providers: { demo: { model: 'scripted', price: { input: 3, output: 15 } } },
  },
});
const fix = { path: 'src/retry.ts', old_string: 'attempt === tries', new_string: 'attempt + 1 >= tries' };
const model = await serveModel([
  { calls: [call('grep', { pattern: 'function retry' }), call('read', { path: 'src/retry.ts' })] },
  {
    text: REPLY,
    calls: [
      call('edit', fix),
      call('write', { path: 'src/retry.test.ts', content: TEST }),
      call('shell', { command: 'npx vitest run src/retry.test.ts' }),
    ],
  },
]);
const terminal = startTerminal(
  { ...project, cwd: project.path('~/shop') },
  ['--base-url', `${model.url}/v1`, '--lang', lang],
  {
    cols: Number(cols),
    rows: Number(rows),
    env: { COLORTERM: 'truecolor' },
  },
);
answerColourQueries(terminal.emulator, shade, terminal.type);
try {
  await terminal.ready();
  terminal.send('Why does the health check hit the server twice?');
  await terminal.waitFor(/\(n\)$.*›$/ms);
  photograph(terminal.emulator, shade, file);
} finally {
  await terminal.close();
  model.close();
  project.remove();
}
