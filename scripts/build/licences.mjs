import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

const DATA_CREDITS = `The model catalogue is derived from @earendil-works/pi-ai (MIT, Mario Zechner).
chardetng-wasm contains chardetng and encoding_rs (Apache-2.0 or MIT, Mozilla Foundation).
The image decoders contain MozJPEG and libwebp. This software is based in part on the work of the Independent JPEG Group.`;

/** The image decoders' C libraries and the PDF reader's character maps have licences of their own. */
const INNER_LICENCES = ['codec/LICENSE.codec.md', 'cmaps/LICENSE'];

/** The licence of every package that has a file among the bundles' inputs. */
export function licenceNotices(inputs) {
  const folders = new Set(inputs.flatMap((path) => path.match(/^.*node_modules\/(@[^/]+\/)?[^/]+/)?.[0] ?? []));
  const notices = [...folders].sort().map((folder) => {
    const { name, version, license, author } = JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'));
    const file = readdirSync(folder).find((entry) => /^licen[cs]e/i.test(entry));
    const text = file
      ? readFileSync(join(folder, file), 'utf8').trim()
      : `By ${author?.name ?? author ?? 'its authors'}. Terms: https://spdx.org/licenses/${license}`;
    const inner = INNER_LICENCES.map((path) => join(folder, path)).filter(existsSync);
    return [`${name} ${version} (${license})`, text, ...inner.map((path) => readFileSync(path, 'utf8').trim())].join(
      '\n\n',
    );
  });
  return `${[DATA_CREDITS, ...notices].join(`\n\n${'-'.repeat(72)}\n\n`)}\n`;
}
