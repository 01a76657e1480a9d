/**
 * Turns a pattern into one for ripgrep that works on bytes. It matches in every file in which the pattern can match,
 * whatever the file's encoding, and in few others.
 */
import { ATOM } from './pattern.ts';

export interface Sieve {
  source: string;
  /** Ripgrep must read as UTF-8 every file that has no byte order mark. */
  needsUtf8: boolean;
}

interface Piece {
  /** Gets the bytes that follow each character. */
  source(gap: string): string;
  isLetter?: boolean;
}

/** A character beyond ASCII, in UTF-8 or in another encoding that extends ASCII. */
const WIDE = '[\\x80-\\xff][\\x30-\\xff]{0,3}';
/** What ripgrep makes of a character such as an emoji in UTF-32: any character, and then the number of its plane. */
const ASTRAL_IN_UTF32 = '.{1,3}[\\x01-\\x03]';
/** Atoms that can match such a character. */
const MAY_BE_WIDE = /^\.$|^\[\^|[^\0-\x7f]|\\[sSWDpPux\d]/;
/** What ripgrep puts in the place of bytes that are not UTF-8, when it is told to read a file as UTF-8. */
const REPLACEMENT_CHARACTER = '\\xef\\xbf\\xbd';
/** Compressed data has these bytes about every 16 MB. Ripgrep stops reading a file at its first match. */
const IN_BINARY_DATA = '\\xfe\\x00\\xfd';
/** A back reference, or an escape that may have been read together with the characters after it. */
const UNCLEAR = /^\\(k|c|\d|x(?!\w{2}$)|u(?!\w{4}$|\{))/;
const LINE_CODES = Array.from({ length: 128 }, (_, code) => code).filter((code) => code !== 0x0a);
/** Ripgrep is quickest with a pattern that starts with this many plain letters. */
const FIRST_LETTERS = 3;

const escaped = (code: number): string => `\\x${code.toString(16).padStart(2, '0')}`;
const joined = (pieces: Piece[], gap: string): string => pieces.map(({ source }) => source(gap)).join('');

class Translation {
  /** Whether a character beyond ASCII is spelt in UTF-8, so that a file in another encoding must pass unseen. */
  needsUtf8 = false;
  readonly #atoms: Iterator<RegExpMatchArray>;
  readonly #flags: string;

  constructor({ source, flags }: RegExp) {
    this.#atoms = source.matchAll(ATOM);
    this.#flags = flags;
  }

  /** Reads to the end of the pattern or of the present group, which gives its quantifier. */
  branches(): { branches: Piece[][]; repeat: string } {
    const branches: Piece[][] = [[]];
    for (let next = this.#atoms.next(); !next.done; next = this.#atoms.next()) {
      const [, atom = '', quantifier = ''] = next.value;
      const repeat = quantifier.replace(/(?<=.)\?$/, '');
      if (atom === ')') return { branches, repeat };
      const pieces = branches.at(-1) ?? [];
      if (atom === '|') branches.push([]);
      // Elsewhere a boundary may follow the second byte of another character, which can look like a letter.
      else if (atom === '\\b' && pieces.at(-1)?.isLetter) pieces.push({ source: (gap) => (gap ? '' : '\\b') });
      else pieces.push(atom.startsWith('(') ? this.#group(atom) : this.#single(atom, repeat));
    }
    return { branches, repeat: '' };
  }

  #group(opening: string): Piece {
    const { branches, repeat } = this.branches();
    if (/[=!]$/.test(opening)) return { source: () => '' };
    if (/^\(\?[a-z-]/.test(opening)) return { source: () => '.*' };
    return { source: (gap) => `(?:${branches.map((pieces) => joined(pieces, gap) || '.{0}').join('|')})${repeat}` };
  }

  #single(atom: string, repeat: string): Piece {
    if (/^([$^]|\\[bB])$/.test(atom)) return { source: () => '' };
    if (UNCLEAR.test(atom)) return { source: () => '.*' };
    const ignoresCase = this.#flags.includes('i');
    const matcher = new RegExp(atom, this.#flags);
    const codes = LINE_CODES.filter((code) => matcher.test(String.fromCharCode(code)));
    const isSpelt = /^[^\0-\x7f]$/u.test(atom) && !(ignoresCase && atom.toLowerCase() !== atom.toUpperCase());
    // With both flags, an ASCII letter also matches signs such as the one for Kelvin.
    const isWide = MAY_BE_WIDE.test(atom) || (ignoresCase && this.#flags.includes('u')) || codes.length === 0;
    const mayBeAstral = isSpelt ? atom.length > 1 : isWide;
    this.needsUtf8 ||= isSpelt;
    const choices = [
      ...(codes.length > 0 ? [`[${codes.map(escaped).join('')}]`] : []),
      ...(isSpelt ? [[...Buffer.from(atom)].map(escaped).join('')] : isWide ? [WIDE] : []),
    ];
    return {
      source: (gap) => `(?:(?:${choices.join('|')})${gap}${gap && mayBeAstral ? `|${ASTRAL_IN_UTF32}` : ''})${repeat}`,
      isLetter: !repeat && !isWide && codes.length <= 2,
    };
  }
}

/** Leaving out the start of a branch only makes it match more. */
function fromFirstWord(pieces: Piece[]): Piece[] {
  const startsWord = (_: Piece, at: number): boolean =>
    pieces.slice(at, at + FIRST_LETTERS).filter(({ isLetter }) => isLetter).length === FIRST_LETTERS;
  return pieces.slice(Math.max(0, pieces.findIndex(startsWord)));
}

/** For ripgrep's `--no-unicode`. Nothing if every file would pass. */
export function sieveFor(pattern: RegExp): Sieve | undefined {
  const translation = new Translation(pattern);
  const branches = translation.branches().branches.map(fromFirstWord);
  // Ripgrep reads UTF-32 as UTF-16, which puts a NUL after each character.
  const sources = ['', '\\x00'].flatMap((gap) => branches.map((pieces) => joined(pieces, gap)));
  if (sources.includes('')) return undefined;
  const { needsUtf8 } = translation;
  return { source: [...sources, needsUtf8 ? REPLACEMENT_CHARACTER : IN_BINARY_DATA].join('|'), needsUtf8 };
}
