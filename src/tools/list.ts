import { lstatSync, readlinkSync } from 'node:fs';
import { join } from 'node:path';
import { formatBytes } from '../core/printable.ts';
import { defineTool, objectSchema, type Tool } from '../core/tool.ts';
import type { Entry } from '../host/walk.ts';
import type { FileHost } from './host.ts';
import { phrase } from './phrases.ts';
import { searchScope } from './search/scope.ts';

interface ListArgs {
  path?: string;
  depth?: number;
}

const MAX_ENTRIES = 500;

function describe(root: string, { path, dirent, ignored }: Entry): string {
  const mark = ignored ? ' (ignored)' : '';
  if (dirent.isDirectory()) return `${path}/${mark}`;
  const stats = lstatSync(join(root, path), { throwIfNoEntry: false });
  return stats?.isSymbolicLink()
    ? `${path} -> ${readlinkSync(join(root, path))}`
    : `${path} ${formatBytes(stats?.size ?? 0)}${mark}`;
}

export function listTool({ places }: FileHost): Tool {
  return defineTool<ListArgs>({
    name: 'list',
    description: 'List a folder, with sizes.',
    lean: 'omitted',
    parameters: objectSchema({ path: { type: 'string' }, depth: { type: 'integer', minimum: 0 } }),
    prepare(args, { turn }) {
      const scope = searchScope(places, args.path);
      return {
        effects: scope.effects,
        subject: scope.shown,
        async run() {
          const stats = scope.stat();
          if (!stats.isDirectory()) return { text: `${scope.shown} ${formatBytes(stats.size)}` };
          const { walk } = await import('../host/walk.ts');
          const entries: Entry[] = [];
          await walk(
            scope.path,
            { project: places.project, depth: args.depth || 1, signal: turn.signal },
            (entry) => entries.push(entry) <= MAX_ENTRIES,
          );
          const rows = entries
            .slice(0, MAX_ENTRIES)
            .map((entry) => describe(scope.path, entry))
            .sort();
          const brief = phrase('brief.entries', { count: rows.length });
          if (entries.length > MAX_ENTRIES)
            rows.push(`[Only the first ${MAX_ENTRIES} entries. List a subfolder, or use glob.]`);
          return { text: rows.join('\n') || `${scope.shown} is empty.`, brief };
        },
      };
    },
  });
}
