import { isAscii } from 'node:buffer';
import { createReadStream, readFileSync } from 'node:fs';
import { countLines } from '../core/diff.ts';
import { formatBytes } from '../core/printable.ts';
import { type CallContext, defineTool, objectSchema, type Tool, type ToolOutput } from '../core/tool.ts';
import { readStart, statFile } from '../host/files.ts';
import { fitImage, imageType, MAX_IMAGE_FILE_BYTES } from '../host/images.ts';
import { displayPath, locate } from '../host/paths.ts';
import { type Codec, detectCodec, UTF8 } from '../host/text.ts';
import { takeLines } from './files/line-window.ts';
import { fromOldMac } from './files/match.ts';
import { missingFile } from './files/missing.ts';
import { seenBy } from './files/seen.ts';
import type { FileHost } from './host.ts';
import { phrase } from './phrases.ts';

interface ReadArgs {
  path: string;
  offset?: number;
  limit?: number;
}

const DEFAULT_LINES = 2000;
/** A larger file is streamed, and only as far as the lines asked for. */
const WHOLE_FILE_BYTES = 4_000_000;
const FOOTER_ROOM = 300;

function firstLines(path: string): Buffer {
  const start = readStart(path, Buffer.alloc(WHOLE_FILE_BYTES / 16));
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
  const bytes = small ? readFileSync(path) : firstLines(path);
  const mediaType = imageType(bytes);
  if (mediaType) return readImage(path, stats.size, mediaType, shown, context);
  const codec = await detectCodec(bytes);
  if (!codec)
    return { text: `${shown} is a binary file of ${formatBytes(stats.size)}. Inspect it with a command instead.` };

  const text = small ? codec.decode(bytes.subarray(codec.bom.length)) : undefined;
  const first = Math.max(1, args.offset ?? 1);
  const lined = text && fromOldMac(text);
  const chunks = lined === undefined ? streamText(path, codec, context.turn.signal) : [lined];
  const window = await takeLines(chunks, first, args.limit || DEFAULT_LINES, host.outputs.limit() - FOOTER_ROOM);
  const total = window.total ?? (lined === undefined ? undefined : countLines(lined) + (lined.endsWith('\n') ? 0 : 1));
  const last = first + window.lines.length - 1;
  if (text !== undefined && !window.clipped)
    seenBy(context.agent.transcript).showLines(path, text, [first, last], total ?? 0);
  if (total === 0) return { text: `${shown} is empty.` };
  if (window.lines.length === 0) throw new Error(`${shown} has only ${total} lines.`);

  const rows = window.lines.map((line, index) => `${first + index}\t${line}`);
  if (window.clipped) rows.push(`[Line ${last} is too long to show whole. Use grep to see the text around a match.]`);
  if (last !== total)
    rows.push(`[Lines ${first}-${last} of ${total ?? formatBytes(stats.size)}. Continue with offset=${last + 1}.]`);
  return { text: rows.join('\n'), brief: phrase('brief.lines', { count: window.lines.length }) };
}

export function readTool(host: FileHost): Tool {
  return defineTool<ReadArgs>({
    name: 'read',
    description: 'Read a file as numbered lines, or view an image.',
    lean: { description: 'Read a file from line offset.', arguments: ['path', 'offset'] },
    parameters: objectSchema(
      {
        path: { type: 'string' },
        offset: { type: 'integer', description: 'First line, from 1' },
        limit: { type: 'integer', minimum: 0, description: 'Line count' },
      },
      ['path'],
    ),
    prepare(args, context) {
      const target = locate(host.places, args.path);
      const subject = displayPath(host.places.cwd, target.named);
      return {
        effects: [{ kind: 'read', ...target }],
        subject,
        run: () => read(host, target.path, subject, args, context),
      };
    },
  });
}
