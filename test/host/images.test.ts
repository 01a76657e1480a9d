import { randomFillSync } from 'node:crypto';
import jpeg from 'jpeg-js';
import { GifWriter } from 'omggif';
import { PNG } from 'pngjs';
import { expect, test } from 'vitest';
import { fitImage } from '../../src/host/images.ts';
import { png } from '../support/images.ts';
import { call, play } from '../support/index.ts';

async function sent(file: Buffer) {
  const { model } = await play({ picture: file }, [call('read', { path: 'picture' })]);
  const [, type, data = ''] = /data:(image\/\w+);base64,([^"]+)/.exec(model.requests[1]?.raw ?? '') ?? [];
  return { type, bytes: Buffer.from(data, 'base64') };
}

test('a tall screenshot is scaled before it is sent', async () => {
  const { width, height, data } = PNG.sync.read((await sent(png(40, 9000))).bytes);
  expect([width, height, data[0]]).toEqual([9, 2000, 200]);
});

function tallGif() {
  const bytes = Buffer.alloc(50_000);
  const gif = new GifWriter(bytes, 40, 9000, { palette: [0xc8c8c8, 0] });
  gif.addFrame(0, 0, 40, 9000, Array(40 * 9000).fill(0));
  return bytes.subarray(0, gif.end());
}

test.each([
  ['GIF', tallGif()],
  ['WebP', Buffer.from('UklGRjIAAABXRUJQVlA4TCUAAAAvJ8DJCAdQ5CIXuf8BAEX6/58i+p/63//+97///e9///vf/9ADAA==', 'base64')],
])('a tall %s is scaled before it is sent', async (_, file) => {
  const { width, height, data } = PNG.sync.read((await sent(file)).bytes);
  expect([width, height, data[0]]).toEqual([9, 2000, 200]);
});

test('an image that cannot be decoded is named as damaged, and nothing else is printed', async () => {
  const frameOnly = Buffer.from('ffd8ffc0000b082328002801011100ffd9', 'hex');
  const { results, run } = await play({ picture: frameOnly }, [call('read', { path: 'picture' })]);
  expect([results[0], run.stdout]).toEqual([expect.stringContaining('damaged'), 'done\n']);
});

test('what is transparent becomes white when a PNG must be sent as a JPEG', async () => {
  const clearOnTop = (data: Buffer) => randomFillSync(data).fill(0, 0, 1100 * 4 * 16);
  expect(jpeg.decode((await sent(png(1100, 1000, clearOnTop))).bytes).data[0]).toBeGreaterThan(240);
});

test('a PNG with too many bytes is sent as a smaller JPEG', async () => {
  const { type, bytes } = await sent(png(1100, 1000, randomFillSync));
  expect(type).toBe('image/jpeg');
  expect(bytes.length).toBeLessThan(3_750_000);
});

test('a photo that is scaled is turned as its EXIF says', async () => {
  const [width, height] = [2400, 60];
  const whiteOnTheLeft = Buffer.alloc(width * height * 4).map((_, at) => ((at >> 2) % width < width / 2 ? 255 : 0));
  const exifBuffer = Buffer.from('004d4d002a00000008000101120003000000010006000000000000', 'hex');
  const photo = jpeg.encode({ width, height, data: whiteOnTheLeft, exifBuffer } as any).data;
  const scaled = jpeg.decode((await sent(photo)).bytes);
  expect([scaled.width, scaled.height]).toEqual([50, 2000]);
  expect(scaled.data[0]).toBeGreaterThan(240);
  expect(scaled.data.at(-2)).toBeLessThan(15);
});

test.each([
  ['a PNG that is cut short', png(9, 9).subarray(0, 40), /damaged/],
  ['a JPEG without a frame', Buffer.from('ffd8ffe00002', 'hex'), /damaged/],
  ['a PNG that claims billions of pixels', png().fill(1, 16, 24), /megapixels/],
])('%s is refused with the reason', async (_, bytes, reason) => {
  await expect(fitImage(bytes)).rejects.toThrow(reason);
});
