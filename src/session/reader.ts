/**
 * Reads a session file from its end, in bounded memory and no further back than needed. Only the lines that count get
 * parsed, and a damaged one is passed over.
 */
import { closeSync, fstatSync, openSync, readSync } from 'node:fs';
import { isJsonObject, type Message, parseJson } from '../core/messages.ts';
import { type Charge, type Entry, emptyProjection, type Projection } from './entries.ts';

const CHUNK_BYTES = 1 << 18;
const LEAD_BYTES = 160;
/** The first fields of an entry as weft writes them. Reading these spares parsing the lines that are not needed. */
const LEAD = /^\{"id":(\d+),"parent":(\d+|null),"type":"(\w+)"(?:,"key":"([^"\\]*)")?/;
const CHARGE = '{"type":"charge"';
export const NEWLINE = 10;

interface Span {
  start: number;
  end: number;
}

interface Line extends Span {
  /** Its first bytes, and perhaps some of the next line's. */
  lead: string;
}

/** An entry's place in the file and in the tree, without its content. */
interface Node extends Span {
  id: number;
  parent: number | null;
  type: string;
  key?: string;
}

export function parseLine<T>(line: string): T | undefined {
  const value = parseJson(line.trim());
  return isJsonObject(value) ? (value as T) : undefined;
}

function isMessage(message: Message | undefined): boolean {
  if (message?.role === 'assistant') return Array.isArray(message.parts) && isJsonObject(message.origin);
  return typeof (message?.role === 'tool' ? message.output : message?.text) === 'string';
}

export class LogReader {
  /** Where the last whole line ends. Anything after it is a torn write. */
  readonly size: number;
  readonly #file: number;
  /** Where each line starts that was met and could not be read. */
  readonly #damaged = new Set<number>();

  /** Reads within the first `limit` bytes, and keeps the file open while `use` runs. */
  static read<T>(path: string, use: (reader: LogReader) => T, limit = Infinity): T {
    const file = openSync(path, 'r');
    try {
      return use(new LogReader(file, limit));
    } finally {
      closeSync(file);
    }
  }

  private constructor(file: number, limit: number) {
    this.#file = file;
    const end = Math.min(limit, fstatSync(file).size);
    const [last] = this.#lines(end);
    // A last line that lacks only its line break is whole.
    const torn = last && this.#bytes({ start: end - 1, end })[0] !== NEWLINE && !this.#parse(last);
    this.size = torn ? last.start : end;
  }

  /** The latest entry's id. */
  get head(): number | null {
    const [latest] = this.#branch(Infinity);
    return latest?.id ?? null;
  }

  get damaged(): number {
    return this.#damaged.size;
  }

  /** What the branch that ends at `head` adds up to. */
  project(head: number | null = Infinity): Projection {
    const projection = emptyProjection();
    const { state } = projection;
    const recent: Message[] = [];
    let compacted: Message[] | undefined;
    for (const node of this.#branch(head)) {
      const superseded =
        node.type === 'state'
          ? node.key !== undefined && state.has(node.key)
          : (node.type === 'prefix' ? projection.prefix : compacted) !== undefined;
      const change = superseded ? undefined : this.#entry(node);
      if (change?.type === 'message') recent.push(change.message);
      else if (change?.type === 'prefix') projection.prefix = change.prefix;
      else if (change?.type === 'state' && !state.has(change.key)) state.set(change.key, change.value);
      else if (change?.type === 'compaction') {
        compacted = change.messages;
        if (!change.state) continue;
        projection.prefix ??= change.prefix;
        projection.state = new Map([...Object.entries(change.state), ...state]);
        break;
      }
    }
    projection.messages = [...(compacted ?? []), ...recent.reverse()];
    return projection;
  }

  /** The entries of one type on the latest branch, from its root, whatever was compacted since. */
  *entries(type: Entry['type']): Generator<Entry> {
    const nodes: Node[] = [];
    for (const node of this.#branch(Infinity)) if (node.type === type) nodes.push(node);
    for (const node of nodes.reverse()) {
      const entry = this.#entry(node);
      if (entry) yield entry;
    }
  }

  *history(): Generator<Message> {
    for (const entry of this.entries('message')) if (entry.type === 'message') yield entry.message;
  }

  charges(): Charge[] {
    const charges: Charge[] = [];
    for (const line of this.#lines()) {
      const charge = line.lead.startsWith(CHARGE) ? this.#parse<Charge>(line) : undefined;
      if (charge?.usage) charges.push(charge);
    }
    return charges.reverse();
  }

  /** The lines after the header, in pieces. */
  *body(): Generator<Buffer> {
    let start = 0;
    for (const { end } of this.#lines()) start = end;
    for (; start < this.size; start += CHUNK_BYTES)
      yield this.#bytes({ start, end: Math.min(this.size, start + CHUNK_BYTES) });
  }

  /** Newest first, down to the header. */
  *#lines(size = this.size): Generator<Line> {
    const chunk = Buffer.allocUnsafe(CHUNK_BYTES + LEAD_BYTES);
    let end = size;
    for (let top = size - 1; top > 0; top -= CHUNK_BYTES) {
      const bottom = Math.max(0, top - CHUNK_BYTES);
      const bytes = chunk.subarray(0, readSync(this.#file, chunk, 0, top - bottom + LEAD_BYTES, bottom));
      for (let at = top - bottom; at > 0; ) {
        at = bytes.lastIndexOf(NEWLINE, at - 1);
        if (at < 0) break;
        const start = bottom + at + 1;
        yield { start, end, lead: bytes.toString('latin1', at + 1, at + 1 + LEAD_BYTES) };
        end = start;
      }
    }
    if (end > 0) yield { start: 0, end, lead: '' };
  }

  /**
   * The entries from `head` back to the root. Ids rise through the file, so if a parent's line is damaged, the entry
   * before it is taken instead.
   */
  *#branch(head: number | null): Generator<Node> {
    let wanted = head;
    for (const { start, end, lead } of this.#lines()) {
      if (wanted === null || start === 0) return;
      // Blank lines and charges are no entries.
      if (end - start <= 2 || lead.startsWith(CHARGE)) continue;
      const [, id, parent, type, key] = LEAD.exec(lead) ?? [];
      const entry = type
        ? { id: Number(id), parent: parent === 'null' ? null : Number(parent), type }
        : this.#parse<Entry>({ start, end });
      if (!entry || !Number.isInteger(entry.id)) this.#damaged.add(start);
      else if (entry.id <= wanted) {
        yield { start, end, id: entry.id, parent: entry.parent, type: entry.type, key };
        wanted = entry.parent;
      }
    }
  }

  #entry(node: Node): Entry | undefined {
    const change = this.#parse<Entry>(node);
    const messages =
      change?.type === 'compaction' ? change.messages : change?.type === 'message' ? [change.message] : [];
    if (change && Array.isArray(messages) && messages.every(isMessage)) return change;
    this.#damaged.add(node.start);
    return undefined;
  }

  #parse<T>(span: Span): T | undefined {
    return parseLine<T>(this.#bytes(span).toString());
  }

  #bytes({ start, end }: Span): Buffer {
    const bytes = Buffer.allocUnsafe(end - start);
    return bytes.subarray(0, readSync(this.#file, bytes, 0, bytes.length, start));
  }
}
