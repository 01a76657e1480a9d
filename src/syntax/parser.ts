/** Parses source text on a thread that starts on first need and ends when idle, because grammars take much memory. */
import { once } from 'node:events';
import { join } from 'node:path';
import { setFlagsFromString } from 'node:v8';
import { Worker } from 'node:worker_threads';
import { withTimeLimit } from '../host/time-limit.ts';
import type { Language } from './languages.ts';
import type { Answers, Definition, SyntaxProblem } from './types.ts';

const MAX_PARSED_CHARS = 2_000_000;
const TIME_LIMIT_S = 10;
const IDLE_MS = 20_000;

let worker: Worker | undefined;
let idle: NodeJS.Timeout | undefined;
/** Questions are asked one at a time, so that a text that defeats the parser costs only its own answer. */
let queue: Promise<unknown> = Promise.resolve();

function endWorker(): void {
  void worker?.terminate();
  worker = undefined;
}

/**
 * Optimising a grammar takes V8 more time than all the parsing, and up to 250 MB. The flags hold for the whole process,
 * and the launcher's code cache is valid only under the usual ones, so they are changed only while a text is parsed.
 */
function optimiseWasm(enabled: boolean): void {
  // Other versions may name these flags differently, and would print an error.
  if (!/^1[1-3]\./.test(process.versions.v8)) return;
  const prefix = enabled ? '--' : '--no-';
  setFlagsFromString(`${prefix}wasm-dynamic-tiering ${prefix}wasm-tier-up`);
}

function ask<Want extends keyof Answers>(
  want: Want,
  text: string,
  language: Language,
  signal: AbortSignal | undefined,
): Promise<Answers[Want] | undefined> {
  const answer = queue.then(async () => {
    if (text.length > MAX_PARSED_CHARS || signal?.aborted) return undefined;
    clearTimeout(idle);
    try {
      optimiseWasm(false);
      // An error that comes while nobody waits for an answer must not end weft.
      worker ??= new Worker(join(__dirname, 'parser-worker.cjs'), { execArgv: [] }).on('error', () => {});
      worker.ref();
      worker.postMessage({ want, text, language });
      const asked = worker;
      const [result] = await withTimeLimit(TIME_LIMIT_S, (limit) => once(asked, 'message', { signal: limit }), signal);
      worker.unref();
      idle = setTimeout(endWorker, IDLE_MS).unref();
      return result as Answers[Want];
    } catch {
      endWorker();
      return undefined;
    } finally {
      optimiseWasm(true);
    }
  });
  queue = answer;
  return answer;
}

/** In the order of the text, outer ones first. Nothing if the text is too large, parsing fails or the signal aborts. */
export function definitionsIn(
  text: string,
  language: Language,
  signal?: AbortSignal,
): Promise<Definition[] | undefined> {
  return ask('definitions', text, language, signal);
}

/** Markdown has none. Nothing if the text is too large, parsing fails or the signal aborts. */
export function syntaxErrors(
  text: string,
  language: Language,
  signal?: AbortSignal,
): Promise<SyntaxProblem[] | undefined> {
  return ask('errors', text, language, signal);
}
