/** A worker thread that scales one image down, posts the result and ends. */
import { parentPort, workerData } from 'node:worker_threads';
import jpegWasm from '@jsquash/jpeg/codec/dec/mozjpeg_dec.wasm' with { type: 'bytes' };
import decodeJpeg, { init as initJpeg } from '@jsquash/jpeg/decode.js';
import webpWasm from '@jsquash/webp/codec/dec/webp_dec.wasm' with { type: 'bytes' };
import decodeWebp, { init as initWebp } from '@jsquash/webp/decode.js';
import jpeg from 'jpeg-js';
import { GifReader } from 'omggif';
import { PNG } from 'pngjs';
import type { Image } from '../core/messages.ts';

export interface ScalingJob {
  bytes: Uint8Array;
  mediaType: string;
  maxSide: number;
  maxBytes: number;
}

interface Pixels {
  width: number;
  height: number;
  /** Red, green, blue and alpha, row by row. */
  data: Uint8Array;
}

const JPEG_QUALITIES = [85, 60, 30];

/** Each new pixel is the mean of those that it covers, which keeps small text legible. */
function shrink(source: Pixels, maxSide: number): Pixels {
  const factor = Math.min(1, maxSide / Math.max(source.width, source.height));
  const [width = 1, height = 1] = [source.width, source.height].map((side) => Math.max(1, Math.round(side * factor)));
  const data = new Uint8Array(width * height * 4);
  for (let y = 0; y < height; y++) {
    const top = Math.floor((y * source.height) / height);
    const bottom = Math.floor(((y + 1) * source.height) / height);
    for (let x = 0; x < width; x++) {
      const left = Math.floor((x * source.width) / width);
      const right = Math.floor(((x + 1) * source.width) / width);
      for (let channel = 0; channel < 4; channel++) {
        let sum = 0;
        for (let row = top; row < bottom; row++)
          for (let column = left; column < right; column++)
            sum += source.data[(row * source.width + column) * 4 + channel] as number;
        data[(y * width + x) * 4 + channel] = Math.round(sum / ((bottom - top) * (right - left)));
      }
    }
  }
  return { width, height, data };
}

/** A photo is turned as its EXIF says, because the scaled copy has no EXIF. Of a GIF, the first frame is taken. */
async function decode(file: Buffer, mediaType: string): Promise<Pixels> {
  if (mediaType === 'image/png') return PNG.sync.read(file.subarray(0, file.lastIndexOf('IEND') + 8));
  if (mediaType === 'image/gif') {
    const gif = new GifReader(file);
    const data = new Uint8Array(gif.width * gif.height * 4);
    gif.decodeAndBlitFrameRGBA(0, data);
    return { width: gif.width, height: gif.height, data };
  }
  const bytes = new Uint8Array(file).buffer;
  const silent = { print() {}, printErr() {} };
  if (mediaType === 'image/webp') {
    await initWebp({ wasmBinary: webpWasm, ...silent });
    return decodeWebp(bytes);
  }
  await initJpeg({ wasmBinary: jpegWasm, ...silent });
  return decodeJpeg(bytes, { preserveOrientation: true });
}

/** JPEG has no transparency, and dark text on a transparent ground would otherwise turn black on black. */
function onWhite(pixels: Pixels): Pixels {
  const { data } = pixels;
  return { ...pixels, data: data.map((value, at) => 255 - ((255 - value) * (data[at | 3] as number)) / 255) };
}

async function scale({ bytes, mediaType, maxSide, maxBytes }: ScalingJob): Promise<Image> {
  const file = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
  const pixels = shrink(await decode(file, mediaType), maxSide);
  const png = mediaType !== 'image/jpeg' && PNG.sync.write(pixels as PNG, { filterType: 4 });
  if (png && png.length <= maxBytes) return { mediaType: 'image/png', data: png.toString('base64') };
  const opaque = png ? onWhite(pixels) : pixels;
  let encoded = file;
  for (const quality of JPEG_QUALITIES) {
    encoded = jpeg.encode(opaque, quality).data as typeof file;
    if (encoded.length <= maxBytes) break;
  }
  return { mediaType: 'image/jpeg', data: encoded.toString('base64') };
}

// A rejection ends the thread with an error, which the caller reports.
void scale(workerData).then((image) => parentPort?.postMessage(image));
