/** Finds secrets that weft has never been told of, by how they look. Every search here takes linear time. */
import { findInGroups, GROUP_OPENING, SECRET_KIND } from './groups.ts';
import { isMereId, isSecretByShape, isStandIn, isUrlPassword, kindOfName, looksRandom } from './judge.ts';
import { linkAt } from './links.ts';
import { findPrivateKeys } from './private-keys.ts';
import { findTokens, matchAt } from './tokens.ts';

/** A secret's place in a text. */
export interface Span {
  start: number;
  end: number;
  name: string;
}

/**
 * The secret parts of an address: a user and a password before `@`, the last part of a webhook, and a Telegram bot's
 * token.
 */
const IN_URL =
  /:\/\/(?:(?<user>[^\s/:@"'`]{0,128})(?::(?!\d+[,?#]|\d{1,5}\/)(?<password>[^\s/"'`\\]{1,256}|[\w+/=]{16,128}))?@(?=[\w[$-])|(?:hooks\.slack\.com\/\w+\/[A-Z\d]+\/[A-Z\d]+|discord(?:app)?\.com\/api\/webhooks\/\d+|[\w.@:/-]{1,160}?\/(?:Incoming)?(?:[Ww]eb)?hooks?)\/(?<hook>[\w-]{16,128})|api\.telegram\.org\/bot(?<bot>\d+:[\w-]{30,64}))/dg;
/** Passwords that a program takes without naming them. */
const IN_COMMAND =
  /(?:\b(?:mysql\w*|mariadb) .{0,200}?(?<= )-p|\bsshpass -p ?|\b(?:docker|podman|az) login.{0,200}? -p |\bredis-cli.{0,200}? -a |\bcurl .{0,200}?(?<= )(?:-u|--user) ["']?[\w.@-]{0,64}:|\bIDENTIFIED BY )["']?([^\s"'`]{8,256})/g;
/** The password in a data source of Go's MySQL driver. */
const IN_DATA_SOURCE = /:([^\s:"'`]{8,128})(?=@tcp\()/g;

/**
 * A part of a name that suggests a secret. `findNamed` starts from each match and reads the name and the value around
 * it.
 */
const NAME_PART =
  /key|token|secret|pass|pw|psk|salt|auth|credential|cookie|bearer|_pat\b|[?&]sig=|senha|segredo|密码|密钥|令牌|パスワード|トークン/gi;
/** The next name may be joined to a value's end, where `cat` has printed a file without a last line break. */
const MAX_JOINED_NAME_CHARS = 24;
const NAME_REST = /[\w-]{0,48}/y;
const QUOTED_VALUE = /[^\s"'`\u201d\u2019\\]{8,4096}(?=\\?["'`\u201d\u2019]|\\n|[\r\n]|$)/y;
/** A generated password or salt may hold any sign, even a space or the other kind of quote. */
const WHOLE_STRING = /(?<=(["']))(?:(?!\1)[ -[\]-~]|\\[\\"'/]){12,128}(?=\1[,;)\s]|\1$)/y;
/** What parts two values of a list. */
const NEXT_ITEM = /["']?, ?["']?([\w+/=.-]{20,4096})/y;
/** A value without quotes ends its line, or else ends where code, a URL or a list would go on. */
const BARE_VALUES = [
  /[\w+/~.-]{8,4096}=*(?=$|[\s"'`,;&<)}\\\u2026\u3001\u3002\uff0c]|:\s|\]\]>)/y,
  /[!#-&(-_a-~]{8,128}(?=[ \t]*$|[ \t]+#)/my,
  // A variable that is set for one command.
  /(?<=[A-Z]=)[\w!#%*+/@^~.-]{8,128}(?= )/y,
];
/** A call, an index, a list, a chain of short properties, or a reference such as `&name` and `*name`. */
const CODE =
  /^[\w$.!*&-]*[([{<].*[)\]}>]$|[,;([{:]$|^[\w$]{1,16}(?:(?:\??\.|->|::)[\w$]{1,16})+$|^[&*^][&*]*[\w.:>-]*$|^(?:--|[^\w$!#@%+/&*^-])|\\/;

function findInUrls(text: string, spans: Span[]): void {
  for (const { groups = {}, indices } of text.matchAll(IN_URL)) {
    const { user = '', password, hook, bot } = groups;
    const add = (part: string, name: string): void => {
      const [start = 0, end = 0] = indices?.groups?.[part] ?? [];
      spans.push({ start, end, name });
    };
    if (/^[\w-]{24,}$/.test(user) && isSecretByShape('strong', user)) add('user', 'TOKEN');
    if (password && isUrlPassword(user, password)) add('password', 'PASSWORD');
    if (hook && isSecretByShape('strong', hook)) add('hook', 'TOKEN');
    if (bot && !isStandIn(bot)) add('bot', 'TOKEN');
  }
}

/** The pattern ends with the password, which is its one group. */
function findPlaced(pattern: RegExp, text: string, spans: Span[]): void {
  for (const { 0: whole, 1: value = '', index } of text.matchAll(pattern)) {
    const end = index + whole.length;
    if (isSecretByShape('password', value)) spans.push({ start: end - value.length, end, name: 'PASSWORD' });
  }
}

/** Unlike a sentence or a piece of code, it has few spaces, and mixes both cases with digits. */
function isGenerated(value: string): boolean {
  const count = (pattern: RegExp): number => value.match(pattern)?.length ?? 0;
  return count(/ /g) <= value.length / 12 && count(/[a-z][A-Z\d]|[A-Z\d][a-z]/g) >= 3 && looksRandom(value);
}

/** Each way to read the value that starts here. */
function valuesAt(text: string, at: number, quoted: boolean): string[] {
  const read = (pattern: RegExp): string[] => matchAt(pattern, text, at)?.slice(0, 1) ?? [];
  if (quoted) return [...read(QUOTED_VALUE), ...read(WHOLE_STRING).filter(isGenerated)];
  return BARE_VALUES.flatMap(read).filter((value) => !CODE.test(value) || (/[#@%^]/.test(value) && isGenerated(value)));
}

/**
 * Finds the values that follow a name such as `API_TOKEN`. Returns whether one of the names opens a group, because only
 * then is `findInGroups` needed.
 */
function findNamed(text: string, spans: Span[]): boolean {
  let hasGroup = false;
  NAME_PART.lastIndex = 0;
  for (let part = NAME_PART.exec(text); part; part = NAME_PART.exec(text)) {
    const isSignature = part[0].endsWith('=');
    const partEnd = NAME_PART.lastIndex - (isSignature ? 1 : 0);
    const nameEnd = partEnd + (matchAt(NAME_REST, text, partEnd)?.[0].length ?? 0);
    NAME_PART.lastIndex = nameEnd;
    hasGroup ||= text[nameEnd - 1]?.toLowerCase() === 's' && !!matchAt(GROUP_OPENING, text, nameEnd);
    const link = linkAt(text, nameEnd);
    if (!link) continue;
    const { end: start, spaced } = link;
    const values = valuesAt(text, start, link.quoted);
    // Prose and logs are full of words after a mere space, so there a value needs a digit, or to be long.
    if (values.length === 0 || (spaced && !/\d|^\w{20}/.test(values[0] ?? ''))) continue;

    let nameStart = part.index + (isSignature ? 1 : 0);
    while (part.index - nameStart < 64 && /[\w.-]/.test(text.charAt(nameStart - 1))) nameStart--;
    const name = text.slice(nameStart, nameEnd).replace(/^[.-]+/, '');
    // Test runners print this word before the name of a test.
    if (name === 'PASS' && !link.quoted && text[start - 1] === ' ') continue;
    const kind = isSignature || link.hasScheme ? 'strong' : kindOfName(name, values[0]);
    if (spaced && (kind === 'weak' || text[nameStart - 1] === '/')) continue;
    const value = values.findLast(
      (one) => isSecretByShape(kind, one) && !isMereId(name, one) && !(spaced && /[,;(]/.test(one)),
    );
    // The search goes on behind a long value, so that none is read twice.
    const passed = value ?? values.find((one) => one.length > 256);
    if (passed) NAME_PART.lastIndex = start + Math.max(0, passed.length - MAX_JOINED_NAME_CHARS);
    if (!value) continue;
    spans.push({ start, end: start + value.length, name });
    let item = /s$/i.test(name) ? matchAt(NEXT_ITEM, text, start + value.length)?.[1] : undefined;
    for (; item && isSecretByShape(kind, item); item = NEXT_ITEM.exec(text)?.[1])
      spans.push({ start: NEXT_ITEM.lastIndex - item.length, end: NEXT_ITEM.lastIndex, name });
  }
  return hasGroup;
}

/** In no order, and they may overlap. `keyLineEnds` are places that are known to lie inside a private key. */
export function findByShape(text: string, keyLineEnds: number[] = []): Span[] {
  const spans: Span[] = [];
  const hasGroup = findNamed(text, spans);
  findTokens(text, spans);
  if (text.includes('://')) findInUrls(text, spans);
  if (/ -[apu]| --user | BY /.test(text)) findPlaced(IN_COMMAND, text, spans);
  if (text.includes('@tcp(')) findPlaced(IN_DATA_SOURCE, text, spans);
  if (hasGroup || (text.includes('Secret') && SECRET_KIND.test(text))) findInGroups(text, spans);
  findPrivateKeys(text, keyLineEnds, spans);
  return spans;
}
