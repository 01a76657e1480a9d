/** The terminal device: its modes, its keys and the pace of drawing. It is restored however the process ends. */
import { DUMB } from '../style.ts';
import { EMPTY_FRAME, type Frame, type Screen } from './frame.ts';
import { type Key, Keyboard } from './keyboard.ts';
import { LiveScreen } from './live-screen.ts';
import { PlainScreen } from './plain-screen.ts';

const FRAME_MS = 90;
const STOP_DELAY_MS = 50;
const { stdin, stdout, env } = process;
/** These can report Shift+Enter. Others may misread the request, so they are not asked. */
const RICH_KEYS = /kitty|ghostty|foot|alacritty|wezterm|iterm/i.test(`${env.TERM} ${env.TERM_PROGRAM}`);
/** Marked pastes, and keys that also name their place on a Latin keyboard, so that Ctrl+C works in any layout. */
const MODES_ON = DUMB ? '' : `\x1b[?2004h${RICH_KEYS ? '\x1b[>5u' : ''}`;
const MODES_OFF = DUMB ? '' : `\x1b[?2004l${RICH_KEYS ? '\x1b[<u' : ''}`;
const SAVE_TITLE = '\x1b[22;2t';
/** A terminal that has saved no title is left with an empty one, and then shows its own. */
const RESTORE_TITLE = '\x1b]2;\x1b\\\x1b[23;2t';

export class Terminal {
  readonly #frame: () => Frame;
  readonly #press: (key: Key) => void;
  /** Unset while the terminal is lent out or closed. */
  #screen: Screen | undefined;
  #finished: string[] = [];
  #title: string | undefined;
  #timer: NodeJS.Timeout | undefined;
  #immediate: NodeJS.Immediate | undefined;

  constructor(frame: () => Frame, press: (key: Key) => void) {
    this.#frame = frame;
    this.#press = press;
    const keyboard = new Keyboard(
      (key) => {
        if (key.name === 'ctrl+z' && process.platform !== 'win32') void this.#suspend();
        else press(key);
        this.refresh();
      },
      () => this.refresh(),
    );
    stdin.setEncoding('utf8').on('data', keyboard.feed);
    // A terminal that is gone also sends SIGHUP, but an idle process would exit before that arrives.
    const hangUp = (): void => void process.emit('SIGHUP', 'SIGHUP');
    stdin.on('error', hangUp).on('end', hangUp);
    stdout.on('resize', this.draw);
    process.on('exit', this.close).prependListener('uncaughtException', this.close);
    this.#open();
  }

  /** The columns that a row may fill. The last one stays empty, since terminals differ on when it wraps. */
  get width(): number {
    return (stdout.columns || 80) - 1;
  }

  get height(): number {
    return stdout.rows || 24;
  }

  /** Adds lines to the scrollback. They must be safe to write already. */
  print(lines: string[]): void {
    for (const line of lines) this.#finished.push(line);
    this.refreshSoon();
  }

  /** Draws once the current input is handled. */
  refresh(): void {
    this.#immediate ??= setImmediate(this.draw);
  }

  /** Draws at the pace of a stream. */
  refreshSoon(): void {
    this.#timer ??= setTimeout(this.draw, FRAME_MS);
  }

  readonly draw = (): void => {
    clearTimeout(this.#timer);
    clearImmediate(this.#immediate);
    // Making the frame may finish lines and so ask for a refresh, which this one satisfies.
    if (this.#screen) this.#write(this.#frame());
    clearTimeout(this.#timer);
    this.#timer = this.#immediate = undefined;
  };

  /** The text must be safe to write already. */
  setTitle(title: string): void {
    if (DUMB || !this.#screen || title === this.#title) return;
    stdout.write(`${this.#title === undefined ? SAVE_TITLE : ''}\x1b]2;${title}\x1b\\`);
    this.#title = title;
  }

  ring(): void {
    stdout.write('\x07');
  }

  /** Hands the terminal to another program. What is printed meanwhile appears afterwards. */
  async lend<T>(use: () => Promise<T>): Promise<T> {
    this.close();
    // Ctrl+C is meant for that program, but reaches this one too.
    const listeners = process.listeners('SIGINT');
    const ignore = (): void => {};
    process.on('SIGINT', ignore);
    for (const listener of listeners) process.off('SIGINT', listener);
    try {
      return await use();
    } finally {
      for (const listener of listeners) process.on('SIGINT', listener);
      process.off('SIGINT', ignore);
      this.#open();
      this.draw();
      // Counts as typing, so that a prompt which opened meanwhile is seen before it can be answered.
      this.#press({ name: 'resume', text: '' });
    }
  }

  readonly close = (): void => {
    if (!this.#screen) return;
    this.#write(EMPTY_FRAME);
    this.#screen = undefined;
    stdout.write(MODES_OFF + (this.#title === undefined ? '' : RESTORE_TITLE));
    this.#title = undefined;
    stdin.setRawMode(false).pause();
  };

  #open(): void {
    stdin.setRawMode(true).resume();
    stdout.write(MODES_ON);
    this.#screen = DUMB ? new PlainScreen() : new LiveScreen();
  }

  #write(frame: Frame): void {
    const output = this.#screen?.draw(this.#finished.splice(0), frame, { columns: this.width + 1, rows: this.height });
    if (output) stdout.write(output);
  }

  /** Waits on a timer and not for SIGCONT, because without a job-control shell the stop is ignored. */
  #suspend(): Promise<unknown> {
    return this.lend(() => {
      process.kill(0, 'SIGTSTP');
      return new Promise((resolve) => setTimeout(resolve, STOP_DELAY_MS));
    });
  }
}
