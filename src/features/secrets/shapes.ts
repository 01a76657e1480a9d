/** Finds secrets that weft has never been told of, by how they look. Every search here takes linear time. */
import { isMereId, isSecretByShape, isStandIn, isUrlPassword, kindOfName } from './judge.ts';
import { linkAt } from './links.ts';
import { findInManifests } from './manifests.ts';
import { findPrivateKeys } from './private-keys.ts';
import { findTokens, matchAt } from './tokens.ts';

/** A secret's place in a text. */
export interface Span {
  start: number;
  end: number;
  name: string;
}

const IN_URL =
  /:\/\/(?:(?<user>[^\s/:@"'`]{0,128})(?::(?!\d+[,?#]|\d{1,5}\/)(?<password>[^\s/"'`\\]{1,256}|[\w+/=]{16,128}))?@(?=[\w[$-])|(?:hooks\.slack\.com\/\w+\/[A-Z\d]+\/[A-Z\d]+|discord(?:app)?\.com\/api\/webhooks\/\d+)\/(?<hook>[\w-]{16,128})|api\.telegram\.org\/bot(?<bot>\d+:[\w-]{30,64}))/dg;
/** Passwords that a program takes without naming them. */
const IN_COMMAND =
  /(?:\b(?:mysql\w*|mariadb) .{0,200}?(?<= )-p|\bsshpass -p ?|\b(?:docker|podman|az) login.{0,200}? -p |\bredis-cli.{0,200}? -a |\bcurl .{0,200}?(?<= )(?:-u|--user) ["']?[\w.@-]{0,64}:|\bIDENTIFIED BY )["']?([^\s"'`]{8,256})/g;

const NAME_PART =
  /key|token|secret|pass|pwd|psk|auth|credential|cookie|bearer|_pat\b|[?&]sig=|senha|segredo|密码|密钥|令牌|パスワード|トークン/gi;
/** The next name may be joined to a value's end, where `cat` has printed a file without a last line break. */
const MAX_JOINED_NAME_CHARS = 24;
const NAME_REST = /[\w-]{0,48}/y;
const QUOTED_VALUE = /[^\s"'`\u201d\u2019\\]{8,4096}(?=\\?["'`\u201d\u2019]|\\n|[\r\n]|$)/y;
/** A value without quotes ends its line, or else ends where code, a URL or a list would go on. */
const BARE_VALUES = [
  /[\w+/~.-]{8,4096}=*(?=$|[\s"'`,;&<)}\\\u2026\u3001\u3002\uff0c]|:\s|\]\]>)/y,
  /[!#-&(-_a-~]{8,128}(?=[ \t]*$|[ \t]+#)/my,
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
    if ((hook ?? bot) && !isStandIn(hook ?? bot ?? '')) add(hook ? 'hook' : 'bot', 'TOKEN');
  }
}

function findInCommands(text: string, spans: Span[]): void {
  for (const { 0: whole, 1: value = '', index } of text.matchAll(IN_COMMAND)) {
    const end = index + whole.length;
    if (isSecretByShape('password', value)) spans.push({ start: end - value.length, end, name: 'PASSWORD' });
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
    if (value) spans.push({ start, end: start + value.length, name });
  }
}

/** In no order, and they may overlap. `keyLineEnds` are places that are known to lie inside a private key. */
export function findByShape(text: string, keyLineEnds: number[] = []): Span[] {
  const spans: Span[] = [];
  findNamed(text, spans);
  findTokens(text, spans);
  if (text.includes('://')) findInUrls(text, spans);
  if (/ -[apu]| --user | BY /.test(text)) findInCommands(text, spans);
  if (text.includes('Secret')) findInManifests(text, spans);
  findPrivateKeys(text, keyLineEnds, spans);
  return spans;
}
