import { PNG } from 'pngjs';

/** A real PNG, grey unless `fill` paints its bytes. */
export function png(width = 1, height = 1, fill: (data: Buffer) => unknown = (data) => data.fill(200)) {
  const image = new PNG({ width, height });
  fill(image.data);
  return PNG.sync.write(image, { filterType: 0, deflateLevel: 1 });
}
