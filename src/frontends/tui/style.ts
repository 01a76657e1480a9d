import { theme } from './theme.ts';

/** These use only the terminal's own palette, so they suit any background. */
export type Style = (text: string) => string;

/** The terminal understands no control sequences. */
export const DUMB = process.env.TERM === 'dumb';
export const RESET = '\x1b[m';

function style(on: number, off: number): Style {
  return (text) => (text && theme.styled ? `\x1b[${on}m${text}\x1b[${off}m` : text);
}

export const bold = style(1, 22);
export const dim = style(2, 22);
export const italic = style(3, 23);
export const underline = style(4, 24);
export const inverse = style(7, 27);
export const struck = style(9, 29);
export const red = style(31, 39);
export const green = style(32, 39);
export const yellow = style(33, 39);
export const blue = style(34, 39);
export const magenta = style(35, 39);
export const cyan = style(36, 39);

/** Makes text a link, in terminals that have them. Others ignore the marks, except Linux's own console. */
export function link(text: string, address: string): string {
  return theme.styled && process.env.TERM !== 'linux' ? `\x1b]8;;${address}\x1b\\${text}\x1b]8;;\x1b\\` : text;
}
