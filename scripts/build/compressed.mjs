// Writes the large and rarely used parts of dist/ in compressed form.
import { mkdir, readdir, readFile, writeFile } from 'node:fs/promises';
import { promisify } from 'node:util';
import { brotliCompress, constants } from 'node:zlib';

const FROM_VSCODE = [
  'typescript',
  'tsx',
  'javascript',
  'python',
  'go',
  'rust',
  'java',
  'cpp',
  'c-sharp',
  'php',
  'ruby',
];
const SOURCES = {
  runtime: 'node_modules/web-tree-sitter/web-tree-sitter.wasm',
  c: 'node_modules/tree-sitter-c/tree-sitter-c.wasm',
  ...Object.fromEntries(
    FROM_VSCODE.map((name) => [name, `node_modules/@vscode/tree-sitter-wasm/wasm/tree-sitter-${name}.wasm`]),
  ),
};
/** A higher quality saves little, and slows every build. */
const params = { [constants.BROTLI_PARAM_QUALITY]: 5 };

const CHARACTER_MAPS = 'node_modules/pdfjs-dist/cmaps';
/** Takes the place of a bundle, and runs its compressed form. */
const UNPACKER = `const code = require('node:zlib').brotliDecompressSync(require('node:fs').readFileSync(__filename + '.br'));
require('node:vm').runInThisContext(code.toString(), __filename)(module, exports, require, __dirname);
`;

async function pack(path, content) {
  await writeFile(`${path}.br`, await promisify(brotliCompress)(content, { params }));
}

/** The parser and its grammars. Resolves with the paths of their sources. */
export async function packGrammars() {
  await mkdir('dist/grammars', { recursive: true });
  await Promise.all(
    Object.entries(SOURCES).map(async ([name, source]) => pack(`dist/grammars/${name}.wasm`, await readFile(source))),
  );
  return Object.values(SOURCES);
}

/** The PDF reader and its character maps. Resolves with the path of the maps' source. */
export async function packPdfReader() {
  const names = (await readdir(CHARACTER_MAPS)).filter((name) => name.endsWith('.bcmap')).sort();
  const maps = await Promise.all(
    names.map(async (name) => [name, await readFile(`${CHARACTER_MAPS}/${name}`, 'latin1')]),
  );
  await Promise.all([
    pack('dist/character-maps.json', JSON.stringify(Object.fromEntries(maps))),
    pack('dist/pdf-worker.cjs', await readFile('dist/pdf-worker.cjs')),
  ]);
  await writeFile('dist/pdf-worker.cjs', UNPACKER);
  return [CHARACTER_MAPS];
}
