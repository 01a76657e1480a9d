/** Turns the terminal's bytes into keys, typed text and pastes. */
import { decodePrintableKey, parseKey, StdinBuffer } from '../pi-tui.bundle.ts';
import { DUMB } from '../style.ts';
import { theme } from '../theme.ts';

/** `name` is such as `ctrl+a` or `enter`; only `text` and `paste` have any text. */
export interface Key {
  name: string;
  text: string;
}

/** Chunks this close together belong to one burst, which no hand could type. */
const BURST_MS = 15;
const LONG_BURST = 1000;
// biome-ignore lint/suspicious/noControlCharactersInRegex: they tell keys from text
const [CONTROL, COMMAND_KEY] = [/[\x00-\x1f\x7f]/, /[\x00-\x08\x0b\x0c\x0e-\x1f\x7f]/];
/** Text goes on after a line break that would otherwise send it, or after a tab that would complete it. */
const TEXT_GOES_ON = /(?<!\\)\r\n?[^\r\n]|\t[^\r]/;
/** Answers that were typed in quick succession, and reached weft together. */
const ANSWERS = /^([ynap]?\r)+[ynap]?$/i;

/** An input method may deliver the full-width form of a letter. */
export function letterOf({ name, text }: Key): string | undefined {
  return name === 'text' ? text.normalize('NFKC').toLowerCase() : undefined;
}

function nameOf(sequence: string): string | undefined {
  // Front ends that claim a dumb terminal, such as Emacs, end their lines with a line feed.
  if (sequence === '\n' && !DUMB) return 'ctrl+j';
  return parseKey(sequence);
}

export class Keyboard {
  readonly #parser = new StdinBuffer({ escapeTimeout: process.env.SSH_CONNECTION ? 100 : 25 });
  readonly #press: (key: Key) => void;
  #typed = '';
  #burst: string[] = [];
  #timer: NodeJS.Timeout | undefined;
  #inPaste = false;
  /** What was typed before the terminal became raw arrives first, with each Enter turned into a line feed. */
  #typedAhead = true;

  /** `heard` is called when the terminal has told its colour. */
  constructor(press: (key: Key) => void, heard: () => void = () => {}) {
    this.#press = press;
    setImmediate(() =>
      setImmediate(() => {
        this.#typedAhead = false;
      }),
    );
    this.#parser.on('paste', (text) => {
      this.#inPaste = false;
      this.#paste(text);
    });
    this.#parser.on('data', (sequence) => {
      const text = CONTROL.test(sequence) ? decodePrintableKey(sequence) : sequence;
      if (text !== undefined) {
        this.#typed += text;
        return;
      }
      if (theme.hear(sequence)) return heard();
      this.#flushTyped();
      const names = sequence === '\x1b\x1b' ? ['escape', 'escape'] : [nameOf(sequence)];
      for (const name of names) if (name) press({ name, text: '' });
    });
  }

  /** A terminal that does not mark pastes sends one as a burst, so a possible burst is gathered before it is judged. */
  readonly feed = (chunk: string): void => {
    if (this.#typedAhead) {
      this.#judge(chunk.replaceAll('\n', '\r'));
      return;
    }
    const suspect = chunk.length > LONG_BURST || (chunk.length > 1 && /[\r\n\t]/.test(chunk));
    if (this.#burst.length === 0 && (!suspect || this.#inPaste || chunk.includes('\x1b'))) {
      this.#parse(chunk);
      return;
    }
    this.#burst.push(chunk);
    clearTimeout(this.#timer);
    // After a busy moment timers run before input is read, so the burst gets one more chance to go on.
    const count = this.#burst.length;
    this.#timer = setTimeout(
      () => setImmediate(() => this.#burst.length === count && this.#judge(this.#burst.splice(0).join(''))),
      BURST_MS,
    );
  };

  #judge(text: string): void {
    const goesOn = TEXT_GOES_ON.test(text) && !ANSWERS.test(text);
    if (!COMMAND_KEY.test(text) && (text.length > LONG_BURST || goesOn)) this.#paste(text);
    else this.#parse(text);
  }

  #parse(text: string): void {
    this.#parser.process(text);
    if (text.lastIndexOf('\x1b[200~') > text.lastIndexOf('\x1b[201~')) this.#inPaste = true;
    this.#flushTyped();
  }

  #paste(text: string): void {
    this.#flushTyped();
    this.#press({ name: 'paste', text: text.replace(/\r\n?/g, '\n') });
  }

  #flushTyped(): void {
    const text = this.#typed;
    this.#typed = '';
    if (text) this.#press({ name: 'text', text });
  }
}
