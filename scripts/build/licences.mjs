import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

const DATA_CREDITS = `The model catalogue is derived from @earendil-works/pi-ai (MIT, Mario Zechner).
chardetng-wasm contains chardetng and encoding_rs (Apache-2.0 or MIT, Mozilla Foundation).
The image decoders contain MozJPEG and libwebp. This software is based in part on the work of the Independent JPEG Group.`;

/** The licence of every package that has a file among the bundles' inputs. */
export function licenceNotices(inputs) {
  const folders = new Set(inputs.flatMap((path) => path.match(/^.*node_modules\/(@[^/]+\/)?[^/]+/)?.[0] ?? []));
  const notices = [...folders].sort().map((folder) => {
    const { name, version, license, author } = JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'));
    const file = readdirSync(folder).find((entry) => /^licen[cs]e/i.test(entry));
    const text = file
      ? readFileSync(join(folder, file), 'utf8').trim()
      : `By ${author?.name ?? author ?? 'its authors'}. Terms: https://spdx.org/licenses/${license}`;
    // The image decoders keep the licence of the C library inside them apart from their own.
    const codec = join(folder, 'codec', 'LICENSE.codec.md');
    return `${name} ${version} (${license})\n\n${text}${existsSync(codec) ? `\n\n${readFileSync(codec, 'utf8').trim()}` : ''}`;
  });
  return `${[DATA_CREDITS, ...notices].join(`\n\n${'-'.repeat(72)}\n\n`)}\n`;
}
