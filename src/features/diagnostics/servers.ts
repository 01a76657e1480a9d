/** Which language server checks a file: one from the settings, or one that is installed already. */
import { existsSync, readFileSync } from 'node:fs';
import { dirname, extname, join } from 'node:path';
import { attempt } from '../../core/errors.ts';
import { ancestors, isInside, locate, realPath } from '../../host/paths.ts';
import { isProgram } from '../../host/platform.ts';
import type { Surroundings } from '../../runtime/context.ts';

export interface ServerSpec {
  name: string;
  /** The program and its arguments. */
  command: [string, ...string[]];
  extensions: string[];
}

/** The usual programs of each language, best first. */
const KNOWN: Record<string, { extensions: string; programs: string[] }> = {
  typescript: {
    extensions: '.ts .tsx .mts .cts .js .jsx .mjs .cjs',
    programs: ['typescript-language-server --stdio', 'tsgo --lsp --stdio'],
  },
  python: {
    extensions: '.py .pyi',
    programs: ['pyright-langserver --stdio', 'basedpyright-langserver --stdio', 'ty server', 'pylsp'],
  },
  go: { extensions: '.go', programs: ['gopls'] },
  rust: { extensions: '.rs', programs: ['rust-analyzer'] },
  cpp: {
    extensions: '.c .h .cc .cpp .cxx .hh .hpp .hxx',
    programs: ['clangd --background-index=false --clang-tidy=false'],
  },
};
const PROJECT_BINS = ['node_modules/.bin', '.venv/bin', 'venv/bin', '.venv/Scripts'];
const USER_BINS = ['go/bin', '.cargo/bin', '.local/bin'];

function findProgram({ places, platform }: Surroundings, folders: string[], name: string): string | undefined {
  const within = (roots: string[], bins: string[]): string | undefined =>
    roots
      .flatMap((root) => bins.map((bin) => join(root, bin, name)))
      .flatMap((path) => (platform.os === 'win32' ? [`${path}.exe`, `${path}.cmd`] : path))
      .find(isProgram);
  return within(folders, PROJECT_BINS) ?? platform.find(name) ?? within([places.userHome], USER_BINS);
}

/** From version 7 on, TypeScript's compiler is its own language server. */
function nativeTypeScript(context: Surroundings, folders: string[]): ServerSpec['command'] | undefined {
  const installed = context.platform.find('tsc');
  const packages = [
    ...folders.map((folder) => join(folder, 'node_modules', 'typescript')),
    ...(installed ? [join(realPath(installed), '..', '..')] : []),
  ];
  const nearest = packages.find((folder) => existsSync(join(folder, 'package.json'))) ?? '';
  const version = nearest && attempt(() => JSON.parse(readFileSync(join(nearest, 'package.json'), 'utf8')).version);
  return Number.parseInt(version, 10) >= 7
    ? [process.execPath, join(nearest, 'bin', 'tsc'), '--lsp', '--stdio']
    : undefined;
}

function installedCommand(context: Surroundings, name: string, path: string): ServerSpec['command'] | undefined {
  const folders = ancestors(dirname(path)).filter((folder) => isInside(context.places.project, folder));
  const hasTypes = (folder: string): boolean =>
    ['tsconfig.json', 'jsconfig.json'].some((file) => existsSync(join(folder, file)));
  if (/js/.test(extname(path)) && !folders.some(hasTypes)) return undefined;
  const native = name === 'typescript' && nativeTypeScript(context, folders);
  if (native) return native;
  for (const [program = '', ...args] of KNOWN[name]?.programs.map((line) => line.split(' ')) ?? []) {
    const found = findProgram(context, folders, program);
    if (found) return [found, ...args];
  }
  return undefined;
}

export function serverFor(context: Surroundings, path: string): ServerSpec | undefined {
  const { settings, places } = context;
  const { languageServers: configured = {} } = settings;
  const extension = extname(path).toLowerCase();
  if (!isInside(places.project, path)) return undefined;
  for (const name of new Set([...Object.keys(configured), ...Object.keys(KNOWN)])) {
    const own = configured[name];
    if (own === false) continue;
    const written = own?.extensions ?? KNOWN[name]?.extensions.split(' ') ?? [];
    const extensions = written.map((one) => one.toLowerCase().replace(/^\*?\.?/, '.'));
    if (!extensions.includes(extension)) continue;
    if (!own) {
      const command = installedCommand(context, name, path);
      return command && { name, command, extensions };
    }
    const isPath = /[\\/]/.test(own.command);
    const program = isPath
      ? locate({ ...places, cwd: places.project }, own.command).named
      : findProgram(context, [places.project], own.command);
    return { name, command: [program ?? own.command, ...(own.args ?? [])], extensions };
  }
  return undefined;
}
