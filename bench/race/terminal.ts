/** A 120x40 tmux pane, driven over one control-mode connection so that polling spawns nothing. */
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Stage } from './stage.ts';

export interface Terminal {
  /** Holds the program until Enter. With the terminal's own echo off, text shows only once the program draws it. */
  load(argv: string[]): Promise<void>;
  type(text: string): Promise<unknown>;
  press(key: string): Promise<unknown>;
  screen(): Promise<string>;
  /** How much the program has written so far. */
  bytes(): number;
  close(): Promise<void>;
}

const quote = (word: string): string => `'${word.replaceAll("'", `'\\''`)}'`;

export async function openTerminal({ cwd, env }: Stage): Promise<Terminal> {
  const server = ['-u', '-f', '/dev/null', '-S', `${env.TMPDIR}/tmux-${Date.now()}`];
  const client = spawn('tmux', [...server, '-C', 'new-session', '-x', '120', '-y', '40', 'cat'], {
    cwd,
    env,
    stdio: ['pipe', 'pipe', 'ignore'],
  });
  await once(client, 'spawn');
  const closed = once(client, 'close');
  const waiting: ((answer: string) => void)[] = [];
  let block: string[] | undefined;
  let bytes = 0;

  const lines = createInterface({ input: client.stdout.setEncoding('latin1') });
  lines.on('line', (line) => {
    if (block && /^%(end|error) \d+ \d+ 1$/.test(line)) {
      waiting.shift()?.(Buffer.from(block.join('\n'), 'latin1').toString());
      block = undefined;
    } else if (block) block.push(line);
    else if (/^%begin \d+ \d+ 1$/.test(line)) block = [];
    else if (line.startsWith('%output ')) bytes += line.replace(/^%output %\d+ /, '').replace(/\\\d{3}/g, '.').length;
  });
  client.stdin.on('error', () => {}); // reported by `tmux` below

  const tmux = (...words: string[]): Promise<string> =>
    Promise.race([
      new Promise<string>((resolve) => {
        waiting.push(resolve);
        client.stdin.write(`${words.map(quote).join(' ')}\n`);
      }),
      closed.then(() => Promise.reject(new Error('tmux exited'))),
    ]);

  await tmux('set', '-g', 'status', 'off');
  await tmux('set', '-g', 'remain-on-exit', 'on');
  await tmux('refresh-client', '-C', '120x40');
  return {
    async load(argv) {
      await tmux(
        'respawn-pane',
        '-k',
        'sh',
        '-c',
        'stty -echo; printf held; read -r _; printf "\\r    \\r"; exec "$@"',
        'sh',
        ...argv,
      );
      while (!(await tmux('capture-pane', '-p')).includes('held')) await sleep(5);
    },
    type: (text) => tmux('send-keys', '-l', text),
    press: (key) => tmux('send-keys', key),
    screen: () => tmux('capture-pane', '-p'),
    bytes: () => bytes,
    async close() {
      await tmux('kill-server').catch(() => {}); // it may be gone before it answers
      await closed;
    },
  };
}
