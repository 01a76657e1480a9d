/** Reads files and has them matched, without ever holding up the keyboard or an interrupt. */
import { once } from 'node:events';
import { closeSync, fstatSync, openSync, readFileSync, readSync } from 'node:fs';
import { join } from 'node:path';
import { createContext, Script } from 'node:vm';
import { codeOf } from '../../core/errors.ts';
import { breather } from '../../host/pace.ts';
import { decodeText } from '../../host/text.ts';
import { type MatchJob, matchTexts, type Row } from './match.ts';
import { mayBacktrack, requiredWords } from './pattern.ts';

export interface ScanJob {
  /** Joined to each of `files` as it is. */
  base: string;
  files: Iterable<string>;
  pattern: RegExp;
  context: number;
  /** Asked only about files that match. */
  isHidden(path: string): boolean;
}

export interface Hit {
  path: string;
  /** Absent for a file that is too large. */
  found?: { text: string; rows: Row[] };
}

const MAX_FILE_BYTES = 256_000_000;
const FIRST_READ_BYTES = 256 * 1024;
const BATCH_CHARS = 128 * 1024;
const ON_THIS_THREAD_MS = 100;
const MATCH = new Script('matchTexts(job)');
let timed: { job?: MatchJob } | undefined;

/** A pattern can backtrack without end. What takes long is given to a thread, which can be stopped. */
async function matchStoppably(job: MatchJob, signal: AbortSignal): Promise<Row[][]> {
  timed ??= createContext({ matchTexts });
  try {
    timed.job = job;
    return MATCH.runInContext(timed, { timeout: ON_THIS_THREAD_MS });
  } catch (error) {
    if (codeOf(error) !== 'ERR_SCRIPT_EXECUTION_TIMEOUT') throw error;
  } finally {
    timed.job = undefined;
  }
  const { Worker } = await import('node:worker_threads');
  const worker = new Worker(join(__dirname, 'match-worker.cjs'), { workerData: job, execArgv: [] });
  const [rows] = await once(worker, 'message', { signal }).finally(() => void worker.terminate());
  return rows;
}

/** Most files fit the shared buffer, and cost three system calls. Nothing for a file that cannot be read. */
function readFile(path: string, shared: Buffer): Buffer | 'large' | undefined {
  let file: number | undefined;
  try {
    file = openSync(path, 'r');
    const size = readSync(file, shared, 0, shared.length, 0);
    if (size < shared.length) return shared.subarray(0, size);
    if (isBinary(shared)) return undefined;
    return fstatSync(file).size > MAX_FILE_BYTES ? 'large' : readFileSync(file);
  } catch {
    return undefined;
  } finally {
    if (file !== undefined) closeSync(file);
  }
}

/** UTF-16 and UTF-32. */
function isWide([first, second]: Buffer): boolean {
  return (first === 0xff && second === 0xfe) || (first === 0xfe && second === 0xff);
}

function isBinary(bytes: Buffer): boolean {
  return !isWide(bytes) && bytes.subarray(0, 8192).includes(0);
}

export async function* scan(job: ScanJob, signal: AbortSignal): AsyncGenerator<Hit> {
  const { base, files, pattern, context, isHidden } = job;
  const { source, flags } = pattern;
  const required = requiredWords(pattern);
  const words = new RegExp(required ?? '', flags.replace('u', ''));
  // A match within a line is also one in the whole text, unless the pattern looks around. But a pattern that can cross
  // lines would take far longer there.
  const anywhere = /\(\?<?[!=]|\[\^|\\[sWD]/.test(source) ? words : new RegExp(source, `${flags}m`);
  const shared = Buffer.allocUnsafe(FIRST_READ_BYTES);
  const breathe = breather(signal);
  const match = mayBacktrack(pattern) ? matchStoppably : matchTexts;
  let batch = new Map<string, string>();
  let chars = 0;
  async function* matchBatch(): AsyncGenerator<Hit> {
    const texts = batch;
    [batch, chars] = [new Map(), 0];
    const found = await match({ texts: [...texts.values()], pattern, anywhere, context }, signal);
    for (const [at, [path, text]] of [...texts].entries()) {
      const rows = found[at];
      if (rows?.length && !isHidden(path)) yield { path, found: { text, rows } };
    }
  }
  for (const file of files) {
    const pause = breathe();
    if (pause) await pause;
    const path = base + file;
    const bytes = readFile(path, shared);
    if (bytes === 'large') {
      if (!isHidden(path)) yield { path };
    } else if (bytes && (!required || isWide(bytes) || words.test(bytes.toString('latin1')))) {
      const text = await decodeText(bytes);
      if (text) batch.set(path, text);
      chars += text?.length ?? 0;
    }
    if (chars >= BATCH_CHARS) yield* matchBatch();
  }
  if (batch.size > 0) yield* matchBatch();
}
