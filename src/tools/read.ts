import { isAscii } from 'node:buffer';
import { createReadStream, readFileSync } from 'node:fs';
import { countLines } from '../core/diff.ts';
import { formatBytes } from '../core/printable.ts';
import { type CallContext, defineTool, objectSchema, type Tool, type ToolOutput } from '../core/tool.ts';
import { readStart, statFile } from '../host/files.ts';
import { fitImage, imageType, MAX_IMAGE_FILE_BYTES } from '../host/images.ts';
import { displayPath } from '../host/paths.ts';
import { type Codec, detectCodec, UTF8 } from '../host/text.ts';
import { languageOf } from '../syntax/languages.ts';
import { FOOTER_ROOM, type LineWindow, OVERHANG, takeLines } from './files/line-window.ts';
import { listing, numbered, type OpenFile, viewOnce } from './files/listing.ts';
import { fromOldMac } from './files/match.ts';
import { locateAsMeant, missingFile } from './files/missing.ts';
import type { FileHost } from './host.ts';
import { phrase } from './phrases.ts';

interface ReadArgs {
  path: string;
  offset?: number;
  limit?: number;
  symbols?: string[];
  outline?: boolean;
}

const DEFAULT_LINES = 2000;
/** A larger file is streamed, and only as far as the lines asked for. */
const WHOLE_FILE_BYTES = 4_000_000;
/** Code with more lines is answered with its outline, unless a part of it is asked for. */
const LONG_FILE_LINES = 300;
/** Viewers accept a PDF whose signature comes this late, as it does after a stray line from a web server. */
const PDF_HEADER_BYTES = 1024;

/** The start of a file may end in the middle of a character, which would mislead the guess at its encoding. */
function wholeLines(start: Buffer): Buffer {
  return start.subarray(0, start.lastIndexOf(0x0a) + 1 || undefined);
}

/** A start in plain ASCII says nothing of the encoding, so the first piece that is not ASCII decides. */
async function* streamText(path: string, codec: Codec, signal: AbortSignal): AsyncGenerator<string> {
  let decoder = codec === UTF8 ? undefined : codec.decoder();
  for await (const bytes of createReadStream(path, { start: codec.bom.length, signal }) as AsyncIterable<Buffer>) {
    if (!decoder && !isAscii(bytes)) {
      const wholeCharacters = bytes.subarray(0, bytes.findLastIndex((byte) => byte < 0x80) + 1);
      decoder = ((await detectCodec(wholeCharacters)) ?? UTF8).decoder();
    }
    yield decoder ? decoder.write(bytes) : bytes.toString();
  }
}

async function readImage(
  path: string,
  size: number,
  mediaType: string,
  shown: string,
  { agent }: CallContext,
): Promise<ToolOutput> {
  const label = `${shown}: ${mediaType}, ${formatBytes(size)}`;
  const brief = phrase('brief.image', { size: formatBytes(size) });
  if (size > MAX_IMAGE_FILE_BYTES)
    throw new Error(
      `${label}, over the limit of ${formatBytes(MAX_IMAGE_FILE_BYTES)} for images. Scale it down first.`,
    );
  const image = agent.model.info.images && (await fitImage(readFileSync(path)));
  if (image) return { text: label, images: [image], brief };
  agent.emit({ type: 'notice', level: 'warning', phrase: phrase('app.noImages', { model: agent.model.info.id }) });
  return { text: `${label}. This model does not take images, so it cannot be shown.`, brief };
}

/** Nothing if the lines themselves are the better answer, or the only one. */
async function readByStructure(
  host: FileHost,
  file: OpenFile,
  { offset, limit, symbols = [], outline: asked = false }: ReadArgs,
  context: CallContext,
): Promise<ToolOutput | undefined> {
  const tooLong = !offset && !limit && file.total > LONG_FILE_LINES;
  if (!languageOf(file.path) || !(tooLong || asked || symbols.length > 0)) return undefined;
  const { definitionsOf, outline, readSymbols } = await import('./files/structure.ts');
  const definitions = await definitionsOf(host, file, context.turn.signal);
  if (!definitions?.length) return undefined;
  const overview = asked || symbols.length === 0 ? outline(file, definitions, asked) : undefined;
  if (overview)
    overview.text = viewOnce(host, context, file.path, 'Outline (offset=1 gives the text)', overview.text).text;
  if (symbols.length === 0) return overview;
  const output = await readSymbols(host, context, file, definitions, symbols);
  return overview ? { ...output, text: `${overview.text}\n${output.text}` } : output;
}

/** Masks first, since a secret that has been cut would no longer be recognised. */
function clippedLine({ outputs }: FileHost, { lines: [line = ''] }: LineWindow, number: number): string {
  const room = outputs.limit() - FOOTER_ROOM;
  const masked = outputs.mask(line);
  const end = line.length < room + OVERHANG ? room : Math.min(room, masked.length - OVERHANG / 2);
  const start = masked.slice(0, Math.max(0, end)).replace(/\p{Surrogate}$/u, '');
  return `${number}\t${start}\n[Line ${number} is too long to show whole. Use grep to see the text around a match.]`;
}

async function read(
  host: FileHost,
  path: string,
  shown: string,
  args: ReadArgs,
  context: CallContext,
): Promise<ToolOutput> {
  const stats = statFile(path, shown);
  if (!stats) throw missingFile(path, shown);
  const small = stats.size <= WHOLE_FILE_BYTES;
  const bytes = small ? readFileSync(path) : readStart(path, Buffer.alloc(WHOLE_FILE_BYTES / 16));
  const mediaType = imageType(bytes);
  if (mediaType) return readImage(path, stats.size, mediaType, shown, context);
  const first = Math.max(1, args.offset ?? 1);
  const count = args.limit || DEFAULT_LINES;
  const isPdf = bytes.subarray(0, /\.pdf$/i.test(path) ? PDF_HEADER_BYTES : 5).includes('%PDF-');
  if (isPdf || path.toLowerCase().endsWith('.ipynb')) {
    const { readNotebook, readPdf } = await import('./documents/read.ts');
    const output = await (isPdf ? readPdf : readNotebook)(host, context, { path, shown, first, count });
    if (output) return output;
  }
  const codec = await detectCodec(small ? bytes : wholeLines(bytes));
  if (!codec)
    return { text: `${shown} is a binary file of ${formatBytes(stats.size)}. Inspect it with a command instead.` };

  const text = small ? codec.decode(bytes.subarray(codec.bom.length)) : undefined;
  if (text === '') return { text: `${shown} is empty.` };
  const lined = text && fromOldMac(text);
  const file = text && lined ? { path, shown, text, total: countLines(lined, lined.length - 1) + 1 } : undefined;
  const structured = file && (await readByStructure(host, file, args, context));
  if (structured) return structured;

  const chunks = lined ? [lined] : streamText(path, codec, context.turn.signal);
  const window = await takeLines(chunks, first, count, host.outputs.limit() - FOOTER_ROOM);
  const { lines } = window;
  const total = file?.total ?? window.total;
  const last = first + lines.length - 1;
  if (lines.length === 0) throw new Error(`${shown} has only ${total} lines.`);

  const rows = args.outline || args.symbols?.length ? ['[No definitions are known in this file. Its lines:]'] : [];
  if (window.clipped) rows.push(clippedLine(host, window, first));
  else rows.push(file ? listing(host, context, file, lines, first) : numbered(path, lines, first));
  if (last !== total)
    rows.push(`[Lines ${first}-${last} of ${total ?? formatBytes(stats.size)}. Continue with offset=${last + 1}.]`);
  return { text: rows.join('\n'), brief: phrase('brief.lines', { count: lines.length }) };
}

export function readTool(host: FileHost): Tool {
  return defineTool<ReadArgs>({
    name: 'read',
    description:
      'Read a file, image or PDF. Long code gives its outline. symbols reads definitions, such as ["Parser.parse"].',
    lean: { description: 'Read a file from line offset.', arguments: ['path', 'offset'] },
    parameters: objectSchema(
      {
        path: { type: 'string' },
        offset: { type: 'integer' },
        limit: { type: 'integer', minimum: 0 },
        symbols: { type: 'array', items: { type: 'string' } },
        outline: { type: 'boolean' },
      },
      ['path'],
    ),
    prepare(args, context) {
      const target = locateAsMeant(host.places, args.path);
      const subject = displayPath(host.places.cwd, target.named);
      return {
        effects: [{ kind: 'read', ...target }],
        subject: args.symbols?.length ? `${subject}  ${args.symbols.join(', ')}` : subject,
        run: () => read(host, target.path, subject, args, context),
      };
    },
  });
}
