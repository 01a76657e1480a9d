import { mkdir, readFile, writeFile } from 'node:fs/promises';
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

/** Writes the parser and its grammars to `dist/grammars/`, compressed. Resolves with the paths of their sources. */
export async function packGrammars() {
  await mkdir('dist/grammars', { recursive: true });
  const packing = Object.entries(SOURCES).map(async ([name, source]) => {
    const packed = await promisify(brotliCompress)(await readFile(source), { params });
    await writeFile(`dist/grammars/${name}.wasm.br`, packed);
  });
  await Promise.all(packing);
  return Object.values(SOURCES);
}
