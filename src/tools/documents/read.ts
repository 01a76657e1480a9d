/** Reads a notebook by cell and a PDF by page. `offset` and `limit` count those instead of lines. */
import { once } from 'node:events';
import { join } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import { Worker } from 'node:worker_threads';
import { messageOf } from '../../core/errors.ts';
import { isJsonObject, type JsonObject } from '../../core/messages.ts';
import type { CallContext, ToolOutput } from '../../core/tool.ts';
import { readBytes } from '../../host/files.ts';
import { fitImage } from '../../host/images.ts';
import { decodeText } from '../../host/text.ts';
import { withTimeLimit } from '../../host/time-limit.ts';
import { FOOTER_ROOM } from '../files/line-window.ts';
import { viewOnce } from '../files/listing.ts';
import { seenBy } from '../files/seen.ts';
import type { FileHost } from '../host.ts';
import { withoutNoise } from '../output/noise.ts';
import { type Cell, cellsOf, cellText, joined } from './notebook.ts';
import type { PdfJob, PdfPages } from './pdf-worker.bundle.ts';

export interface DocumentRead {
  path: string;
  shown: string;
  /** Counted from 1. */
  first: number;
  count: number;
}

const MAX_DOCUMENT_BYTES = 128_000_000;
const PDF_TIME_LIMIT_S = 60;
/** How much of an output is shown, unless its cell is read alone. */
const OUTPUT_CHARS = 1000;
const MAX_IMAGES = 4;
const IMAGE_TYPES = ['image/png', 'image/jpeg'];
/** Some editors store a pasted picture in the text of its cell, as a `data:` address. */
const EMBEDDED_DATA = /(?<=;base64,)[\w+/=]{1000}[\w+/=]*/g;
const EDITING_HINT = '[Edit cells by this text, without outputs. A line such as [cell: code] starts a new cell.]';

/** As many of the parts as fit one result, and at least the first, with a note on how to go on. */
function fitted(
  host: FileHost,
  { shown, first }: DocumentRead,
  unit: string,
  parts: string[],
  total: number,
): string[] {
  if (first > total) throw new Error(`${shown} has only ${total} ${unit.toLowerCase()}.`);
  let room = host.outputs.limit() - FOOTER_ROOM;
  const taken = parts.filter((part, index) => {
    room -= part.length + 1;
    return index === 0 || room >= 0;
  });
  const last = first + taken.length - 1;
  return last < total ? [...taken, `[${unit} ${first}-${last} of ${total}. Continue with offset=${last + 1}.]`] : taken;
}

function dataOf({ data }: JsonObject): JsonObject {
  return isJsonObject(data) ? data : {};
}

function howToSeeAll(cellNumber: number): string {
  return `; for all of it, read offset=${cellNumber} limit=1`;
}

function outputText(host: FileHost, output: JsonObject, number: number, alone: boolean): string {
  const data = dataOf(output);
  const error = output.output_type === 'error' && [output.traceback ?? [], `${output.ename}: ${output.evalue}`].flat();
  const plain = error ? error.join('\n') : joined(output.text ?? data['text/markdown'] ?? data['text/plain']);
  const whole = host.outputs.mask(stripVTControlCharacters(plain)).trimEnd();
  // A progress bar leaves all of its frames in a notebook.
  const text = !alone && /\r(?!\n)/.test(whole) ? withoutNoise(whole).text : whole;
  const isLong = !alone && text.length > OUTPUT_CHARS;
  const image = IMAGE_TYPES.find((type) => type in data);
  const kind = image ? `plot, ${image}` : text ? undefined : Object.keys(data).join(', ');
  const more = !alone && (image || isLong || text !== whole) ? howToSeeAll(number) : '';
  const shown = isLong
    ? `${text.slice(0, OUTPUT_CHARS / 2)}\n…\n${text.slice(-OUTPUT_CHARS / 2)}`.toWellFormed()
    : text;
  return [`[output${kind ? `: ${kind}` : ''}${more}]`, shown].filter(Boolean).join('\n');
}

async function plotsOf({ outputs }: Cell): Promise<ToolOutput['images']> {
  const encoded = outputs.flatMap((output) => IMAGE_TYPES.flatMap((type) => joined(dataOf(output)[type]) || []));
  const fitting = encoded.slice(0, MAX_IMAGES).map((data) => fitImage(Buffer.from(data, 'base64')).catch(() => {}));
  const images = (await Promise.all(fitting)).flatMap((image) => image ?? []);
  return images.length > 0 ? images : undefined;
}

/** Nothing if the file is no notebook with cells, so that its lines are shown instead. */
export async function readNotebook(
  host: FileHost,
  call: CallContext,
  job: DocumentRead,
): Promise<ToolOutput | undefined> {
  const { path, shown, first, count } = job;
  const json = await decodeText(readBytes(path, MAX_DOCUMENT_BYTES, shown) ?? Buffer.alloc(0));
  const cells = json && cellsOf(json);
  if (!json || !cells || cells.length === 0) return undefined;
  const parts = cells.slice(first - 1, first - 1 + count).map((cell, index) => {
    const outputs = cell.outputs.map((output) => outputText(host, output, first + index, count === 1));
    const note = (data: string): string => `[${data.length} characters left out${howToSeeAll(first + index)}]`;
    const source = count === 1 ? cell.source : cell.source.replace(EMBEDDED_DATA, note);
    return [cellText({ ...cell, source }, first - 1 + index), ...outputs].join('\n');
  });
  const rows = fitted(host, job, 'Cells', parts, cells.length);
  const view = [...rows, ...(first === 1 ? [EDITING_HINT] : [])].join('\n');
  const { text, evidence } = viewOnce(host, call, path, 'These cells', view);
  if (parts.length === cells.length && rows.at(-1) === parts.at(-1))
    seenBy(call.agent.transcript).showAll(path, json, evidence);
  const only = count === 1 && call.agent.model.info.images ? cells[first - 1] : undefined;
  return { text, images: only && (await plotsOf(only)) };
}

/** The library takes much memory and may never finish on a damaged file, so it has a thread that ends with the call. */
export async function readPdf(host: FileHost, call: CallContext, job: DocumentRead): Promise<ToolOutput> {
  const { path, shown, first, count } = job;
  const bytes = readBytes(path, MAX_DOCUMENT_BYTES, shown) ?? Buffer.alloc(0);
  const workerData: PdfJob = { bytes, first, count, chars: host.outputs.limit() };
  const worker = new Worker(join(__dirname, 'pdf-worker.cjs'), {
    workerData,
    execArgv: [],
    stdout: true,
    stderr: true,
  });
  const [{ pages, total }] = (await withTimeLimit(PDF_TIME_LIMIT_S, () => once(worker, 'message'), call.turn.signal)
    .catch((error: unknown) => {
      throw new Error(`${shown} could not be read as a PDF (${messageOf(error)}). Try a command such as pdftotext.`);
    })
    .finally(() => void worker.terminate())) as [PdfPages];
  const noText = '(No text could be taken from this page. It may be a scan: make an image of it with a command.)';
  const parts = pages.map((text, index) => `[page ${first + index}]\n${text.trim() || noText}`);
  const view = fitted(host, job, 'Pages', parts, total).join('\n');
  return { text: viewOnce(host, call, path, 'These pages', view).text };
}
