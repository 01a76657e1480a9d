import type { Language } from './languages.ts';

/** Lines count from 1, and a range includes both of its ends. */
export interface Definition {
  /** With the names of what encloses or owns it, as in `Parser.parse`. */
  name: string;
  /** Its heading as far as its own name, as in `async def parse`. */
  label: string;
  /** Its heading as far as its body, on one line. */
  signature: string;
  /** Includes the comments and decorators above it. */
  first: number;
  last: number;
  /** How many definitions enclose it. */
  depth: number;
  /** A short field of a class, with no definition inside it. It can be read by name, but lists leave it out. */
  isMinor?: boolean;
}

export interface SyntaxProblem {
  line: number;
  column: number;
  /** Such as `missing )` or `unexpected "} else"`. It holds no position, so it stays the same when lines move. */
  message: string;
}

/** What the parser's thread can be asked for. */
export interface Answers {
  definitions: Definition[];
  errors: SyntaxProblem[];
}

export interface Question {
  want: keyof Answers;
  text: string;
  language: Language;
}
