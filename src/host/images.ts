/** Checks and scales an image before it enters a conversation, where one that a service refuses would stay. */
import { join } from 'node:path';
import { attempt, WeftError } from '../core/errors.ts';
import type { Image } from '../core/messages.ts';
import { formatBytes } from '../core/printable.ts';
import type { ScalingJob } from './image-scaler.bundle.ts';
import { phrase } from './phrases.ts';

export const MAX_IMAGE_FILE_BYTES = 50_000_000;
/** As base64 this is the 5 MB that Anthropic allows. */
const MAX_SENT_BYTES = 3_750_000;
/** Anthropic's limit once a request holds more than twenty images. */
const MAX_SIDE = 2000;
const MAX_MEGAPIXELS = 64;

type Size = [width: number, height: number];

interface Format {
  mediaType: string;
  signature: RegExp;
  /** Gives nothing, or throws, if the file is cut short or damaged. */
  size(bytes: Buffer): Size | undefined;
}

function jpegSize(bytes: Buffer): Size | undefined {
  for (let at = 2; bytes[at] === 0xff; at += bytes[at + 1] === 0xff ? 1 : 2 + bytes.readUInt16BE(at + 2)) {
    const startsFrame = /^ffc[^48c]/.test(bytes.toString('hex', at, at + 2));
    if (startsFrame && bytes.includes('ffd9', at, 'hex'))
      return [bytes.readUInt16BE(at + 7), bytes.readUInt16BE(at + 5)];
  }
  return undefined;
}

function webpSize(bytes: Buffer): Size | undefined {
  if (bytes.readUInt32LE(4) + 8 > bytes.length) return undefined;
  const kind = bytes.toString('latin1', 12, 16);
  if (kind === 'VP8X') return [bytes.readUIntLE(24, 3) + 1, bytes.readUIntLE(27, 3) + 1];
  if (kind === 'VP8 ') return [bytes.readUInt16LE(26) & 0x3fff, bytes.readUInt16LE(28) & 0x3fff];
  const bits = bytes.readUInt32LE(21);
  return [(bits & 0x3fff) + 1, ((bits >> 14) & 0x3fff) + 1];
}

const FORMATS: Format[] = [
  {
    mediaType: 'image/png',
    signature: /^89504e470d0a1a0a.{8}49484452/,
    size: (bytes) => (bytes.includes('IEND') ? [bytes.readUInt32BE(16), bytes.readUInt32BE(20)] : undefined),
  },
  { mediaType: 'image/jpeg', signature: /^ffd8ff/, size: jpegSize },
  {
    mediaType: 'image/gif',
    signature: /^474946383[79]61/,
    size: (bytes) => [bytes.readUInt16LE(6), bytes.readUInt16LE(8)],
  },
  { mediaType: 'image/webp', signature: /^52494646.{8}57454250/, size: webpSize },
];

function formatOf(bytes: Buffer): Format | undefined {
  return FORMATS.find(({ signature }) => signature.test(bytes.toString('hex', 0, 16)));
}

/** The media type, if the bytes begin an image in a format that providers take. */
export function imageType(bytes: Buffer): string | undefined {
  return formatOf(bytes)?.mediaType;
}

/** Decoding takes hundreds of megabytes and about a second, so it happens in a thread that ends with it. */
async function scale(job: ScalingJob): Promise<Image> {
  const { Worker } = await import('node:worker_threads');
  const worker = new Worker(join(__dirname, 'image-scaler.cjs'), { workerData: job });
  return new Promise((resolve, reject) => {
    const fail = (): void => reject(new WeftError(phrase('image.damaged'), 'usage'));
    worker.once('message', resolve).once('error', fail).once('exit', fail);
  });
}

/** The image as every service takes it; nothing if the bytes are no image. Throws if it is damaged or too large. */
export async function fitImage(bytes: Buffer): Promise<Image | undefined> {
  const format = formatOf(bytes);
  if (!format) return undefined;
  const { mediaType } = format;
  const [width = 0, height = 0] = attempt(() => format.size(bytes)) ?? [];
  if (width * height === 0) throw new WeftError(phrase('image.damaged'), 'usage');
  if (bytes.length <= MAX_SENT_BYTES && Math.max(width, height) <= MAX_SIDE)
    return { mediaType, data: bytes.toString('base64') };

  const size = `${width}×${height}, ${formatBytes(bytes.length)}`;
  if (bytes.length > MAX_IMAGE_FILE_BYTES || width * height > MAX_MEGAPIXELS * 1e6) {
    const limits = { megapixels: MAX_MEGAPIXELS, bytes: formatBytes(MAX_IMAGE_FILE_BYTES) };
    throw new WeftError(phrase('image.tooLarge', { size, ...limits }), 'usage');
  }
  return scale({ bytes, mediaType, maxSide: MAX_SIDE, maxBytes: MAX_SENT_BYTES });
}
