/** A worker thread that scales one PNG or JPEG down, posts the result and ends. */
import { parentPort, workerData } from 'node:worker_threads';
import jpeg from 'jpeg-js';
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
  exifBuffer?: Uint8Array;
}

const JPEG_QUALITIES = [85, 60, 30];
/** EXIF's orientation entry, in either byte order. */
const ORIENTATION = /0112000300000001000([1-8])|12010300010000000([1-8])00/;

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

/** A camera stores a photo as its sensor saw it, and notes in EXIF how to turn it. The scaled copy has no EXIF. */
function upright(source: Pixels, exif: Uint8Array = new Uint8Array()): Pixels {
  const found = ORIENTATION.exec(Buffer.from(exif).toString('hex'));
  const orientation = Number(found?.[1] ?? found?.[2] ?? 1);
  if (orientation === 1) return source;
  const swapsAxes = orientation >= 5;
  const [mirrorsX, mirrorsY] = [[2, 3, 7, 8].includes(orientation), [3, 4, 6, 7].includes(orientation)];
  const [width, height] = swapsAxes ? [source.height, source.width] : [source.width, source.height];
  const from = new Uint32Array(source.data.buffer);
  const turned = from.map((_, index) => {
    const [x, y] = [index % width, Math.floor(index / width)];
    const [column, row] = swapsAxes ? [y, x] : [x, y];
    return from[
      (mirrorsY ? source.height - 1 - row : row) * source.width + (mirrorsX ? source.width - 1 - column : column)
    ] as number;
  });
  return { width, height, data: new Uint8Array(turned.buffer) };
}

function scale({ bytes, mediaType, maxSide, maxBytes }: ScalingJob): Image {
  const file = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
  const isPng = mediaType === 'image/png';
  const source: Pixels = isPng
    ? PNG.sync.read(file.subarray(0, file.lastIndexOf('IEND') + 8))
    : jpeg.decode(file, { useTArray: true, maxMemoryUsageInMB: 2048 });
  const pixels = upright(shrink(source, maxSide), source.exifBuffer);
  const png = isPng && PNG.sync.write(pixels as PNG, { filterType: 4 });
  if (png && png.length <= maxBytes) return { mediaType, data: png.toString('base64') };
  let encoded = file;
  for (const quality of JPEG_QUALITIES) {
    encoded = jpeg.encode(pixels, quality).data as typeof file;
    if (encoded.length <= maxBytes) break;
  }
  return { mediaType: 'image/jpeg', data: encoded.toString('base64') };
}

parentPort?.postMessage(scale(workerData));
