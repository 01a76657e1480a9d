/** How settings, code, headers and command lines join a name to its value. */
import { matchAt } from './tokens.ts';

const QUOTE = String.raw`\\?["'${'`'}\u201c\u2018]`;
/** A line break, and what a tool may have put before the next line: its number, its file or a diff's sign. */
const NEXT_LINE = String.raw`\r?\n(?: {0,8}\S{0,120}\t|\S{0,120}[:+-](?= ))?`;
/** Spaces, and perhaps the start of the next line. */
const NEARBY = String.raw`[ \t]*(?:\r?\n.{0,120}?)?`;
/** A type between a name and its `=`, as in `key: string =` or `key As String =`. */
const TYPE = String.raw`(?:\??:[ \t]*[&\w][\w&'[\]<>|? ]{0,30}| (?:As )?[Ss]tring| PROGMEM)[ \t]`;
const SIGNS = String.raw`${TYPE}=|:[=-]|=>|\??=|<-|\|\||\?\?|[:>\uff1a]`;

const JOINERS = [
  // `name: DB_PASSWORD` with `value:` below it, and `key="ApiKey" value=`.
  String.raw`(?:${QUOTE})?,?${NEARBY}(?:\w{1,16}:)?\b[vV]alue(?:${QUOTE})?[ \t]*[:=]`,
  // An object under the name, as in Terraform's state.
  String.raw`${QUOTE}: ?\{[^{}]{0,200}?"value${QUOTE}:`,
  // A property list, a Terraform variable, a cookie, a row of a table and a sentence.
  String.raw`</key>${NEARBY}<string>|" \{[^{}]{0,300}?\bdefault[ \t]*=|(?<=ookie): [\w.-]{1,40}=|[ \t]+[|\u2502] | is:`,
  // A label in bold, and the argument of a call such as `setPassword`.
  String.raw`:\*\*|\*\*:|\((?=${QUOTE})`,
  // A sign, after which the value may have a line of its own.
  String.raw`(?:${QUOTE})?(?:\[\d*\]|\])?[ \t]*(?:${SIGNS})(?:(?: [|>][+-]?| \[)?${NEXT_LINE}[ \t]+(?:- )?)?`,
  String.raw`${QUOTE},(?=[ \t]*${QUOTE})`,
  '[ \\t]',
];
/** What may come before the value itself: the start of CDATA or a list, a YAML tag or anchor, or a call that wraps it. */
const OPENER = String.raw`(?:<!\[CDATA\[|\[(?=["'])|(?:!!|&)\w{1,30} |(?:new )?[\w.:[\]]{1,40}\((?=b?["']))?`;
const LINK = new RegExp(
  String.raw`(?:${JOINERS.join('|')})[ \t\u00a0\u3000]{0,80}${OPENER}(?:[bur@]?((?:${QUOTE}){1,3}))?((?:Bearer|Basic|[Tt]oken) +)?`,
  'y',
);

export interface Link {
  /** Where the value starts. */
  end: number;
  quoted: boolean;
  /** Nothing but a space joins the two, as in prose. */
  spaced: boolean;
  /** The value follows a word such as `Bearer`. */
  hasScheme: boolean;
}

export function linkAt(text: string, nameEnd: number): Link | undefined {
  const [whole, quote, scheme] = matchAt(LINK, text, nameEnd) ?? [];
  if (whole === undefined) return undefined;
  return { end: nameEnd + whole.length, quoted: !!quote, spaced: /^\s+["'`]?$/.test(whole), hasScheme: !!scheme };
}
