/** The built command on a real pseudo-terminal, with a headless xterm as its screen. */
import { setTimeout as sleep } from 'node:timers/promises';
import pty from '@lydell/node-pty';
import xterm from '@xterm/headless';
import { WEFT, type Workspace } from './workspace.ts';

export const KEYS = {
  enter: '\r',
  escape: '\x1b',
  tab: '\t',
  'shift+tab': '\x1b[Z',
  'alt+enter': '\x1b\r',
  backspace: '\x7f',
  up: '\x1b[A',
  down: '\x1b[B',
  right: '\x1b[C',
  left: '\x1b[D',
};
type Key = keyof typeof KEYS | `ctrl+${string}`;

export interface TerminalOptions {
  cols?: number;
  rows?: number;
  env?: Record<string, string>;
  /** The program and first arguments to run in place of weft. */
  command?: string[];
}

const PATIENCE_MS = 20_000;
/** The pause in typing after which a key answers a prompt that the agent opened. */
const QUIET_MS = 1000;

/** Outside a test, as in a benchmark; call `close` when done. */
export function startTerminal(project: Workspace, args: string[] = [], options: TerminalOptions = {}) {
  const { cols = 80, rows = 24, env, command: [file, ...first] = [process.execPath, WEFT] } = options;
  const emulator = new xterm.Terminal({ cols, rows, scrollback: 100_000, allowProposedApi: true });
  const child = pty.spawn(file!, [...first, ...args], {
    cols,
    rows,
    cwd: project.cwd,
    env: { ...project.env, TERM: 'xterm-256color', ...env },
  });
  let raw = '';
  let running = true;
  child.onData((data) => {
    raw += data;
    emulator.write(data);
  });
  const exited = new Promise<number>((resolve) =>
    child.onExit(({ exitCode }) => {
      running = false;
      emulator.write('', () => resolve(exitCode));
    }),
  );

  function read(from: number) {
    const buffer = emulator.buffer.active;
    let text = '';
    for (let y = from; y < buffer.length; y++) {
      const continued = buffer.getLine(y + 1)?.isWrapped;
      const row = buffer.getLine(y)!.translateToString(true);
      text += continued ? row : `${row.trimEnd()}\n`;
    }
    // The hint under the input is left out, so that the text ends with what is typed. `raw` and `emulator` have it.
    const lines = text.trimEnd().split('\n');
    const below = [1, 2]
      .map((offset) => buffer.getLine(buffer.baseY + buffer.cursorY + offset))
      .find((row) => row?.translateToString().trim());
    const isHint = below?.getCell(0)?.isBgDefault() === false || below?.translateToString().startsWith('──');
    if (isHint && below?.translateToString(true).trimEnd() === lines.at(-1)) lines.pop();
    return lines.join('\n').trimEnd();
  }

  const terminal = {
    emulator,
    pid: child.pid,
    /** Resolves with the exit code. */
    exited,
    /** Every byte written so far. */
    raw: () => raw,
    /** Scrollback and screen. Rows that the terminal wrapped are joined. */
    text: () => read(0),
    screen: () => read(emulator.buffer.active.baseY),
    cursor() {
      const { cursorX, cursorY, baseY } = emulator.buffer.active;
      return { x: cursorX, y: cursorY, row: emulator.buffer.active.getLine(baseY + cursorY)!.translateToString(true) };
    },
    type: (text: string) => child.write(text),
    paste: (text: string) => child.write(`\x1b[200~${text}\x1b[201~`),
    press(...keys: Key[]) {
      for (const key of keys) child.write(KEYS[key as 'up'] ?? String.fromCharCode(key.charCodeAt(5) & 0x1f));
    },
    /** Waits until scrollback or screen shows the text. */
    async waitFor(wanted: string | RegExp, where: 'text' | 'screen' = 'text') {
      const deadline = Date.now() + PATIENCE_MS;
      const shows = (text: string) => (typeof wanted === 'string' ? text.includes(wanted) : wanted.test(text));
      while (!shows(terminal[where]())) {
        if (Date.now() > deadline) throw new Error(`Never saw ${wanted}. The terminal shows:\n${terminal.text()}`);
        await sleep(5);
      }
    },
    /** Waits for the status line, which appears once a model is connected. */
    ready: () => terminal.waitFor(/^── .*\d%/m),
    /** Enters a line at the prompt or in a dialog. Marked as a paste, so that lines sent in a row stay apart. */
    send: (line: string) => child.write(`\x1b[200~${line}\x1b[201~\r`),
    /** Types after a pause, as an approval or a question from the agent requires. */
    async answer(keys: string) {
      await sleep(QUIET_MS);
      child.write(keys);
    },
    resize(columns: number, lines: number) {
      emulator.resize(columns, lines);
      child.resize(columns, lines);
    },
    /** Closes the terminal's own end, as closing its window does. Resolves with the signal that ended weft, or 0. */
    hangUp() {
      const ended = new Promise((resolve) => child.onExit(({ signal }) => resolve(signal)));
      (child as unknown as { destroy(): void }).destroy();
      return ended;
    },
    async close() {
      if (running) child.kill('SIGKILL');
      await exited;
    },
  };
  return terminal;
}

export type TestTerminal = ReturnType<typeof startTerminal>;
