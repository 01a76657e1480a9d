/**
 * Finds values whose own names may say nothing, but that stand in a group of secrets: under `api_keys`, in a section
 * `[credentials]`, or in the data of a Kubernetes Secret.
 */
import { isMereId, isSecretByShape, isStandIn, kindOfName, mayBeRandom } from './judge.ts';
import type { Span } from './shapes.ts';

const GROUP = '(?:secrets|tokens|passwords|credentials|api[_-]?keys)';
const GROUP_NAME = new RegExp(`(?:^|[_.])${GROUP}$`, 'i');
/** What follows the name of a group on its line. */
export const GROUP_OPENING = new RegExp(String.raw`(?<=${GROUP})["']?(?:\]| ?[:=] ?[[{]?)\r?\n`, 'iy');
export const SECRET_KIND = /\bkind"?: "?Secret\b/;
/** A section, a pair or an item of a list, after the number or the diff's sign that a tool may have put before it. */
const ENTRY =
  /^(?: *\d+\t|\+|-(?!--| \S))?(?<indent>[ \t]*)(?:\[(?<section>[\w. "-]+)\]|(?<item>- )?(?:["']?(?<name>[\w.-]+)["']?(?::| ?=(?![=\r\n])) *)?["']?(?<value>[\w+/-]+=*(?=["']?,?\r?$))?)/gm;
const DOCUMENT_END = /(?<=---\r?\n)/;
const MIN_CHARS = { data: 12, group: 20 };

function findInDocument(document: string, offset: number, spans: Span[]): void {
  const isManifest = SECRET_KIND.test(document);
  /** The group that the current line is in, with the indentation of its name. */
  let group: { name: string; depth: number; isData: boolean } | undefined;
  for (const { 0: whole, index, groups = {} } of document.matchAll(ENTRY)) {
    const { indent = '', section, item = '', name = '', value = '' } = groups;
    if (whole === '' && /[\r\n]/.test(document.charAt(index))) continue;
    const depth = section ? -1 : indent.length + item.length;
    if (!group || depth <= group.depth) {
      const head = section ?? name;
      const isData = isManifest && (head === 'data' || head === 'stringData');
      group = isData || GROUP_NAME.test(head) ? { name: head, depth, isData } : undefined;
      continue;
    }
    const isSecret = group.isData
      ? value.length >= MIN_CHARS.data && mayBeRandom(value) && !isStandIn(value)
      : value.length >= MIN_CHARS.group &&
        kindOfName(name) !== 'plain' &&
        !isMereId('token', value) &&
        isSecretByShape('strong', value);
    const end = offset + index + whole.length;
    if (isSecret) spans.push({ start: end - value.length, end, name: name || group.name });
  }
}

export function findInGroups(text: string, spans: Span[]): void {
  let offset = 0;
  for (const document of text.split(DOCUMENT_END)) {
    findInDocument(document, offset, spans);
    offset += document.length;
  }
}
