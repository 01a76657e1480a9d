import { rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { messageOf, WeftError } from '../core/errors.ts';
import { claim, countClaims } from '../host/claims.ts';
import type { Places } from '../host/paths.ts';
import { newId } from '../host/private-files.ts';
import { type Change, type Charge, type Entry, type Header, SESSION_VERSION } from './entries.ts';
import { phrase } from './phrases.ts';
import { LogReader, NEWLINE } from './reader.ts';
import { checkVersion, outputsPath, type StoredSession, sessionPath } from './store.ts';
import { MemoryTranscript } from './transcript.ts';
import { LogWriter } from './writer.ts';

const TITLE_CHARS = 200;

type Identity = Partial<Pick<Header, 'id' | 'title' | 'root' | 'cwd'>> & { unsaved?: boolean };
type Mask = (text: string) => string;

/**
 * A transcript with a log. The file appears with the first request, so no empty session is stored. When a write
 * fails, the change throws but stays in memory, and goes out with the next write that succeeds.
 */
export class Session extends MemoryTranscript {
  readonly path: string;
  /** Where this session's long tool results are kept whole. */
  readonly outputsFolder: string;
  /**
   * Whether the session is not to be kept. Its log then stays in memory until something reads it, and is deleted with
   * its saved outputs when it closes.
   */
  readonly unsaved: boolean;
  /** How many lines of the log were passed over on opening it. */
  damaged = 0;
  readonly #places: Places;
  readonly #mask: Mask;
  readonly #identity: Identity;
  #writer: LogWriter | undefined;
  #release: (() => void) | undefined;
  #unwritten = '';
  /** Background work may outlive a session, and must not reopen it. */
  #closed = false;
  #head: number | null = null;

  constructor(places: Places, mask: Mask, identity: Identity = {}) {
    super(identity.id ?? newId(), mask);
    this.#places = places;
    this.#mask = mask;
    this.#identity = identity;
    this.unsaved = identity.unsaved ?? false;
    // An unsaved log lies among the saved outputs. If weft is killed, it is then never listed as a session, and
    // `pruneOutputs` deletes it later.
    this.path = this.unsaved
      ? join(outputsPath(places.projectData, this.id), 'log.jsonl')
      : sessionPath(places.projectData, this.id);
    this.outputsFolder = outputsPath(places.projectData, identity.root ?? this.id);
  }

  /** Continues a stored session or, if a running weft has it open or nothing is to be saved, a fork of it. */
  static open(places: Places, mask: Mask, stored: StoredSession, unsaved = false): Session {
    checkVersion(stored);
    const { id, title, root, cwd } = stored;
    const session = new Session(places, mask, { id, title, root, cwd });
    try {
      session.#release = claim(places.projectData, id);
      if (unsaved || countClaims(places.projectData, id) > 1) {
        session.close();
        return session.#copy(Infinity, unsaved);
      }
      LogReader.read(session.path, (log) => {
        session.#load(log);
        session.#writer = new LogWriter(session.path, log.size);
      });
      return session;
    } catch (error) {
      session.close();
      throw session.#failure(error);
    }
  }

  /** The latest entry's id: the point that `rewindTo` can return to. */
  get head(): number | null {
    return this.#head;
  }

  /** Whether anything has been asked yet. */
  get started(): boolean {
    return this.#identity.title !== undefined;
  }

  /** The start of the first request. */
  get title(): string | undefined {
    return this.#identity.title;
  }

  /** The working folder when the session began. */
  get cwd(): string {
    return this.#identity.cwd ?? this.#places.cwd;
  }

  /** Continues from an earlier `head`, also across a compaction. What came after it stays in the log. */
  rewindTo(entry: number | null): void {
    this.projection = this.read((log) => log.project(entry));
    this.maskAgain();
    this.#log({ type: 'rewind' }, entry);
  }

  /** A new session with the same past. */
  fork(): Session {
    if (this.unsaved) this.#flush();
    const fork = this.#copy(this.#writer?.size ?? 0, this.unsaved);
    if (!this.#unwritten) return fork;
    fork.#write(this.#unwritten);
    fork.read((log) => fork.#load(log));
    return fork;
  }

  charge(charge: Charge): void {
    this.#write(`${JSON.stringify({ type: 'charge', ...charge })}\n`);
  }

  read<T>(use: (log: LogReader) => T): T {
    this.#flush();
    return LogReader.read(this.path, use);
  }

  close(): void {
    try {
      if (this.#writer && this.#unwritten) this.#flush();
    } catch {
      // The first failure to write these lines has been reported.
    }
    this.#writer?.close();
    if (this.unsaved) rmSync(dirname(this.path), { recursive: true, force: true });
    else if (this.#writer?.size === 0) rmSync(this.path, { force: true });
    this.#release?.();
    this.#writer = this.#release = undefined;
    this.#closed = true;
  }

  protected override record(change: Change): void {
    super.record(change);
    const message = change.type === 'message' ? change.message : undefined;
    if (message && !this.started && !(message.role === 'user' && message.note)) {
      const text = message.role === 'user' ? message.text.trim() : '';
      this.#identity.title = text.slice(0, TITLE_CHARS).replace(/\s+/g, ' ').toWellFormed();
    }
    this.#log(change, this.#head);
  }

  #log(change: Change, parent: number | null): void {
    this.#head = (this.#head ?? 0) + 1;
    this.#write(`${JSON.stringify({ id: this.#head, parent, ...change } satisfies Entry)}\n`);
  }

  #write(lines: string): void {
    this.#unwritten += lines;
    if (this.started && !this.#closed && !this.unsaved) this.#flush();
  }

  #flush(): LogWriter {
    try {
      this.#release ??= claim(this.#places.projectData, this.id);
      this.#writer ??= new LogWriter(this.path, 0);
      this.#writer.append((this.#writer.size === 0 ? this.#header() : '') + this.#unwritten);
      this.#unwritten = '';
      return this.#writer;
    } catch (error) {
      throw this.#failure(error);
    }
  }

  #header(): string {
    const { title = '', root } = this.#identity;
    const created = new Date().toISOString();
    const header: Header = {
      type: 'session',
      version: SESSION_VERSION,
      id: this.id,
      cwd: this.cwd,
      created,
      title,
      root,
    };
    return `${JSON.stringify(header)}\n`;
  }

  #load(log: LogReader): void {
    this.projection = log.project();
    this.maskAgain();
    this.#head = log.head;
    this.damaged = log.damaged;
  }

  /** Entries keep their ids, so whatever refers to them holds in the copy. */
  #copy(bytes: number, unsaved: boolean): Session {
    const { root = this.id, title = '' } = this.#identity;
    const fork = new Session(this.#places, this.#mask, { cwd: this.cwd, title, root, unsaved });
    const fill = (log: LogReader): void => {
      const writer = fork.#flush();
      let last: number | undefined = NEWLINE;
      for (const piece of log.body()) {
        writer.append(piece);
        last = piece.at(-1);
      }
      if (last !== NEWLINE) writer.append('\n');
      fork.#load(log);
    };
    try {
      LogReader.read(this.path, fill, bytes);
      return fork;
    } catch (error) {
      fork.close();
      rmSync(fork.path, { force: true });
      throw fork.#failure(error);
    }
  }

  #failure(error: unknown): WeftError {
    if (error instanceof WeftError) return error;
    return new WeftError(phrase('session.unwritable', { path: this.path, detail: messageOf(error) }));
  }
}
