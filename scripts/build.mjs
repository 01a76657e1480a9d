// Builds dist/: the launcher, the main bundle, the library, and one lazy bundle per `*.bundle.ts`.
import { createHash } from 'node:crypto';
import { chmodSync, cpSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';
import { packGrammars, packPdfReader } from './build/compressed.mjs';
import { deferPiTui } from './build/defer-pi-tui.mjs';
import { lazyPhrases, PHRASES_ENTRY } from './build/lazy-phrases.mjs';
import { licenceNotices } from './build/licences.mjs';
import { inlineWasm, plainAcpTasks, separateBundles } from './build/plugins.mjs';

process.chdir(fileURLToPath(new URL('..', import.meta.url)));
rmSync('dist', { recursive: true, force: true });

const common = {
  bundle: true,
  platform: 'node',
  target: 'node20.11',
  // As an ES module, importing node:http alone would load the whole fetch client.
  format: 'cjs',
  supported: { 'dynamic-import': false },
  mainFields: ['module', 'main'],
  // The ES module of web-tree-sitter needs `import.meta`, which a CommonJS bundle lacks.
  alias: {
    'web-tree-sitter': './node_modules/web-tree-sitter/web-tree-sitter.cjs',
    'when-exit': './scripts/build/when-exit.mjs',
  },
  minify: !process.env.WEFT_DEBUG,
  legalComments: 'none',
  outdir: 'dist',
  outExtension: { '.js': '.cjs' },
  logLevel: 'warning',
};

const SCOPE = 'module,exports,require,__dirname';
const sources = readdirSync('src', { recursive: true })
  .sort()
  .map((path) => join('src', path));
const lazy = sources.filter((path) => path.endsWith('.bundle.ts'));
// The other files take their shared messages from the one in i18n, so that one stays whole.
const phrases = sources.filter((path) => basename(path) === 'phrases.ts' && path !== join('src', 'i18n', 'phrases.ts'));
const entryPoints = Object.fromEntries([
  ['main', 'src/main.ts'],
  ...lazy.map((path) => [basename(path, '.bundle.ts'), path]),
  ['phrases', PHRASES_ENTRY],
]);
if (Object.keys(entryPoints).length !== lazy.length + 2) throw new Error('Two *.bundle.ts files share a name');
const { metafile } = await build({
  ...common,
  entryPoints,
  metafile: true,
  // The image decoders work out the address of their WebAssembly, even though they are handed its bytes.
  define: { 'import.meta.url': '"file:///"', 'import.meta.dirname': '__dirname' },
  logOverride: { 'assign-to-define': 'silent' },
  // Run as a script, a bundle yields its function, so the launcher need not copy it into a wrapper.
  banner: { js: `(f=>this!==globalThis?f(${SCOPE}):f)(function(${SCOPE}){` },
  footer: { js: '})' },
  plugins: [separateBundles, inlineWasm, lazyPhrases(phrases), deferPiTui, plainAcpTasks],
});

/** esbuild leaves regular expressions unescaped, and one wide character doubles the memory that a source takes. */
function asciiOnly(code) {
  return code.replace(/\\?[\u0080-\uffff]/g, (found) => {
    if (found.length > 1) throw new Error(`Cannot escape ${found}`);
    return `\\u${found.charCodeAt(0).toString(16).padStart(4, '0')}`;
  });
}

const hash = createHash('sha256');
for (const name of readdirSync('dist').sort()) {
  const code = asciiOnly(readFileSync(join('dist', name), 'utf8'));
  writeFileSync(join('dist', name), code);
  hash.update(code);
}
const define = { BUILD_ID: JSON.stringify(hash.digest('hex').slice(0, 12)) };
await build({ ...common, define, entryPoints: { weft: 'src/launcher.ts' }, banner: { js: '#!/usr/bin/env node' } });
await build({ ...common, define, entryPoints: { index: 'src/index.ts' } });
chmodSync('dist/weft.cjs', 0o755);
writeFileSync('dist/index.js', "import library from './index.cjs';\nexport const { createAgent } = library;\n");
const types = `${readFileSync('src/frontends/library/types.ts', 'utf8')}\nexport declare const createAgent: CreateAgent;\n`;
for (const name of ['index.d.ts', 'index.d.cts']) writeFileSync(join('dist', name), types);
writeFileSync('dist/import.cjs', 'module.exports = (url) => import(url);\n');
cpSync('src/providers/catalogue', 'dist/catalogue', { recursive: true });
const packed = await Promise.all([packGrammars(), packPdfReader()]);
writeFileSync('dist/THIRD-PARTY-NOTICES.txt', licenceNotices([...Object.keys(metafile.inputs), ...packed.flat()]));
