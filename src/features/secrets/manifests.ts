/** Finds the values of a Kubernetes Secret, whose names are the user's own and may say nothing. */
import { isStandIn, mayBeRandom } from './judge.ts';
import type { Span } from './shapes.ts';

const SECRET_KIND = /\bkind"?: "?Secret\b/;
/** A line of YAML or JSON, after the number or the diff's sign that a tool may have put before it. */
const ENTRY = /^(?: *\d+\t|[+-](?!--))?( *)"?([\w.-]+)"?: *"?([\w+/-]+=*(?="?,?\r?$))?/gm;
const DOCUMENT_END = /(?<=---\r?\n)/;

export function findInManifests(text: string, spans: Span[]): void {
  if (!SECRET_KIND.test(text)) return;
  let offset = 0;
  for (const document of text.split(DOCUMENT_END)) {
    /** The indentation of the `data` entry that the current line is under. */
    let depth = Infinity;
    for (const entry of SECRET_KIND.test(document) ? document.matchAll(ENTRY) : []) {
      const [whole, indent = '', name = '', value = ''] = entry;
      const end = offset + entry.index + whole.length;
      if (indent.length <= depth) depth = name === 'data' || name === 'stringData' ? indent.length : Infinity;
      else if (value.length >= 12 && mayBeRandom(value) && !isStandIn(value))
        spans.push({ start: end - value.length, end, name });
    }
    offset += document.length;
  }
}
