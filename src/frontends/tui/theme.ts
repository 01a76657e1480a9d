/** Whether the terminal is dark or light, and the colours that depend on it. */

export type Shade = 'dark' | 'light';
/** A colour in 24 bits, and the closest that looks right among the 256. */
export type Colour = readonly [rgb: number, index: number];

export interface Palette {
  added: Colour;
  removed: Colour;
  addedWord: Colour;
  removedWord: Colour;
  /** Behind the input and the user's messages. */
  band: Colour;
  /** Text on a tinted row has colours of its own, so that it stays legible even if the shade was guessed wrongly. */
  text: Colour;
  keyword: Colour;
  string: Colour;
  comment: Colour;
  constant: Colour;
  call: Colour;
}

const PALETTES: Record<Shade, Palette> = {
  dark: {
    added: [0x14301f, 22],
    removed: [0x3d1a1e, 52],
    addedWord: [0x1f6238, 28],
    removedWord: [0x86292f, 88],
    band: [0x2b2f38, 236],
    text: [0xe4e6ea, 254],
    keyword: [0xd9a6ff, 183],
    string: [0xb5dd9a, 151],
    comment: [0x9ba3ad, 249],
    constant: [0x7fd6e0, 116],
    call: [0x8fbfff, 153],
  },
  light: {
    added: [0xdff7e3, 194],
    removed: [0xfde6e6, 224],
    addedWord: [0xa5e6b3, 157],
    removedWord: [0xf7b3b3, 217],
    band: [0xeceef1, 255],
    text: [0x1f2328, 235],
    keyword: [0x8430ce, 91],
    string: [0x1a6b2f, 22],
    comment: [0x626a73, 241],
    constant: [0x09657a, 24],
    call: [0x1551b8, 25],
  },
};

const { env, stdout } = process;
/** Asks for the background colour. A terminal that does not know the question ignores it. */
const ASK_BACKGROUND = '\x1b]11;?\x1b\\';
// biome-ignore lint/suspicious/noControlCharactersInRegex: the answer begins with an escape
const BACKGROUND = /^\x1b\]11;rgba?:(\w\w)\w*\/(\w\w)\w*\/(\w\w)/;

class Theme {
  chosen: 'auto' | Shade | 'plain' = 'auto';
  /** `COLORFGBG` ends with the background's place in the palette, where 7 and 15 are white. */
  #detected: Shade = /;(7|15)$/.test(env.COLORFGBG ?? '') ? 'light' : 'dark';
  readonly #allowed = env.TERM !== 'dumb' && !env.NO_COLOR;
  #depth: number | undefined;

  get styled(): boolean {
    return this.#allowed && this.chosen !== 'plain';
  }

  /** Nothing on a terminal with 16 colours or none. */
  get palette(): Palette | undefined {
    this.#depth ??= stdout.getColorDepth?.() ?? 1;
    if (!this.#allowed || this.chosen === 'plain' || this.#depth < 8) return undefined;
    return PALETTES[this.chosen === 'auto' ? this.#detected : this.chosen];
  }

  /** Asks the terminal for its background, if that matters. */
  detect(): void {
    if (this.chosen === 'auto' && this.palette) stdout.write(ASK_BACKGROUND);
  }

  /** Returns false unless the sequence is the terminal's answer to `detect`. */
  hear(sequence: string): boolean {
    const channels = BACKGROUND.exec(sequence)?.slice(1);
    if (!channels) return false;
    const [red = 0, green = 0, blue = 0] = channels.map((hex) => Number.parseInt(hex, 16));
    this.#detected = 0.3 * red + 0.59 * green + 0.11 * blue > 128 ? 'light' : 'dark';
    return true;
  }

  /** The sequence that sets the colour of the text, or of what is behind it. */
  paint([rgb, index]: Colour, layer: 'text' | 'behind'): string {
    const colour = this.#depth === 24 ? `2;${rgb >> 16};${(rgb >> 8) & 255};${rgb & 255}` : `5;${index}`;
    return `\x1b[${layer === 'text' ? 38 : 48};${colour}m`;
  }
}

export const theme = new Theme();
