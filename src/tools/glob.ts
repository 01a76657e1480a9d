import { lstatSync } from 'node:fs';
import { isAbsolute, join, sep } from 'node:path';
import { defineTool, objectSchema, type Tool } from '../core/tool.ts';
import { displayPath } from '../host/paths.ts';
import type { FileHost } from './host.ts';
import { phrase } from './phrases.ts';
import { globMatcher } from './search/glob-matcher.ts';
import { searchScope } from './search/scope.ts';

interface GlobArgs {
  pattern: string;
  path?: string;
}

const MAX_PATHS = 200;

/** Moves a pattern's fixed leading folders into the path, so that the gate sees where the search really starts. */
function splitPattern({ pattern: written, path = '.' }: GlobArgs): Required<GlobArgs> {
  const pattern = written.replaceAll(sep, '/');
  const fixed = /^[^*?[\]{}()!]*\//.exec(pattern)?.[0];
  if (!fixed) return { pattern, path };
  return {
    pattern: `./${pattern.slice(fixed.length) || '**'}`,
    path: isAbsolute(fixed) || fixed.startsWith('~/') ? fixed : join(path, fixed),
  };
}

export function globTool(host: FileHost): Tool {
  const { places, platform } = host;
  return defineTool<GlobArgs>({
    name: 'glob',
    description: 'Find files, such as src/**/*.ts, newest first.',
    lean: { description: 'Find files, such as **/*.ts.', arguments: ['pattern'] },
    parameters: objectSchema({ pattern: { type: 'string', minLength: 1 }, path: { type: 'string' } }, ['pattern']),
    prepare(args, { turn }) {
      const { pattern, path } = splitPattern(args);
      const scope = searchScope(places, path);
      return {
        effects: scope.effects,
        subject: args.pattern,
        async run() {
          if (!scope.stat().isDirectory()) throw new Error(`${scope.shown} is not a folder.`);
          const { findFiles } = await import('./search/files.ts');
          const wanted = globMatcher(pattern, platform.foldsCase);
          const { files, passedOver } = await findFiles(host, {
            folder: scope.path,
            wanted,
            withLinks: true,
            signal: turn.signal,
          });
          const found = Array.from(await files(), (file) => join(scope.path, file));
          const dated = found.map((file) => ({
            file,
            changed: lstatSync(file, { throwIfNoEntry: false })?.mtimeMs ?? 0,
          }));
          const rows = dated
            .sort((a, b) => b.changed - a.changed)
            .slice(0, MAX_PATHS)
            .map(({ file }) => displayPath(places.cwd, file));
          if (found.length > MAX_PATHS) rows.push(`[The newest ${MAX_PATHS} of ${found.length}. Narrow the pattern.]`);
          return {
            text: rows.join('\n') || `No files match.${passedOver()}`,
            brief: phrase('brief.entries', { count: found.length }),
          };
        },
      };
    },
  });
}
