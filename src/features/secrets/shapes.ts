/** Finds secrets that weft has never been told of, by how they look. Every search here takes linear time. */
import { isMereId, isSecretByShape, isSecretBySource, isStandIn, kindOfName } from './judge.ts';
import { findPrivateKeys } from './private-keys.ts';
import { findTokens, matchAt } from './tokens.ts';

/** A secret's place in a text. */
export interface Span {
  start: number;
  end: number;
  name: string;
}

const IN_URL =
  /:\/\/(?:[^\s/:@"'`]{0,128}:(?!\d+,)(?<password>[^\s/"'`\\]{1,256})@(?=[\w[$-])|(?<user>[\da-f]{32,64})@|(?:hooks\.slack\.com\/\w+\/[A-Z\d]+\/[A-Z\d]+|discord(?:app)?\.com\/api\/webhooks\/\d+)\/(?<hook>[\w-]{16,128})|api\.telegram\.org\/bot(?<bot>\d+:[\w-]{30,64}))/dg;

const NAME_PART = /key|token|secret|pass|pwd|auth|credential|bearer|_pat\b|[?&]sig=/gi;
const QUOTE = String.raw`\\?["'${'`'}]`;
/** From a name to its value, in the syntaxes of settings, code, headers and command lines. */
const LINKS = [
  // `name: DB_PASSWORD` with `value:` below it, and `key="ApiKey" value=`.
  String.raw`(?:${QUOTE})?,?[ \t]*(?:\r?\n.{0,120}?)?\b[vV]alue(?:${QUOTE})?[ \t]*[:=]`,
  // A YAML value on a line of its own, after whatever a tool has put before each line.
  String.raw`: [|>][+-]?\r?\n(?:\S{0,120}\t|\S{0,120}[:+-](?= ))?`,
  String.raw`(?:${QUOTE})?\]?[ \t]*(?::[ \t]*&?\w{1,12}[ \t]+=|:=|=>|\??=|:|>)`,
  String.raw`${QUOTE},(?=[ \t]*${QUOTE})`,
  '[ \\t]',
];
const LINK = new RegExp(
  String.raw`(?:${LINKS.join('|')})[ \t]{0,80}(?:[bu@]?(${QUOTE}))?((?:Bearer|Basic|[Tt]oken) +)?`,
  'y',
);
const NAME_REST = /[\w-]{0,48}/y;
const QUOTED_VALUE = /[^\s"'`\\]{8,4096}(?=\\?["'`]|\\n|[\r\n]|$)/y;
/** A value without quotes ends its line, or else ends where code, a URL or a list would go on. */
const BARE_VALUES = [/[\w+/~.-]{8,4096}=*(?=$|[\s"'`,;&<)}\\\u2026])/y, /[!#-&(-_a-~]{8,128}(?=[ \t]*$|[ \t]+#)/my];
/** A call, an index, a list or a chain of short properties. */
const CODE = /^[\w$.!*&-]*[([{<].*[)\]}>]$|[,;([{:]$|^[\w$]{1,16}(?:(?:\??\.|->|::)[\w$]{1,16})+$|^[^\w$!#@%+/]|\\/;

function findInUrls(text: string, spans: Span[]): void {
  for (const { groups = {}, indices } of text.matchAll(IN_URL)) {
    const [part = '', value = ''] = Object.entries(groups).find(([, found]) => found) ?? [];
    const [start = 0, end = 0] = indices?.groups?.[part] ?? [];
    if (part === 'password' ? isSecretBySource('password', value) : !isStandIn(value))
      spans.push({ start, end, name: part === 'password' ? 'PASSWORD' : 'TOKEN' });
  }
}

function valuesAt(text: string, at: number, quoted: boolean): string[] {
  const found = (quoted ? [QUOTED_VALUE] : BARE_VALUES).flatMap((pattern) => matchAt(pattern, text, at)?.[0] ?? []);
  return quoted ? found : found.filter((value) => !CODE.test(value));
}

function findNamed(text: string, spans: Span[]): void {
  NAME_PART.lastIndex = 0;
  for (let part = NAME_PART.exec(text); part; part = NAME_PART.exec(text)) {
    const isSignature = part[0].endsWith('=');
    const partEnd = NAME_PART.lastIndex - (isSignature ? 1 : 0);
    const nameEnd = partEnd + (matchAt(NAME_REST, text, partEnd)?.[0].length ?? 0);
    NAME_PART.lastIndex = nameEnd;
    const link = matchAt(LINK, text, nameEnd);
    if (!link) continue;
    const start = LINK.lastIndex;
    const values = valuesAt(text, start, link[1] !== undefined);
    // Prose and logs are full of words after a mere space, so there a value needs a digit, or to be long.
    const spaced = /^\s+["'`]?$/.test(link[0]);
    if (values.length === 0 || (spaced && !/\d|^\w{20}/.test(values[0] ?? ''))) continue;

    let nameStart = part.index + (isSignature ? 1 : 0);
    while (part.index - nameStart < 64 && /[\w.-]/.test(text.charAt(nameStart - 1))) nameStart--;
    const name = text.slice(nameStart, nameEnd).replace(/^[.-]+/, '');
    const kind = isSignature || link[2] ? 'strong' : kindOfName(name);
    if (spaced && (kind === 'weak' || text[nameStart - 1] === '/')) continue;
    const value = values.findLast(
      (one) => isSecretByShape(kind, one) && !isMereId(name, one) && !(spaced && /[,;(]/.test(one)),
    );
    // The search goes on behind a long value, so that none is read twice.
    const passed = value ?? values.find((one) => one.length > 256);
    if (passed) NAME_PART.lastIndex = start + passed.length;
    if (value) spans.push({ start, end: start + value.length, name });
  }
}

/** In no order, and they may overlap. `keyLineEnds` are places that are known to lie inside a private key. */
export function findByShape(text: string, keyLineEnds: number[] = []): Span[] {
  const spans: Span[] = [];
  findNamed(text, spans);
  findTokens(text, spans);
  if (text.includes('://')) findInUrls(text, spans);
  findPrivateKeys(text, keyLineEnds, spans);
  return spans;
}
