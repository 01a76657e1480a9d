import { defineTool, objectSchema, type Tool } from '../core/tool.ts';
import type { FileHost } from './host.ts';
import type { GrepArgs, Search } from './search/run.ts';
import { searchScope } from './search/scope.ts';

export function grepTool(host: FileHost): Tool {
  return defineTool<GrepArgs>({
    name: 'grep',
    description: 'Search files by regex. show=definitions prints each matching function whole.',
    lean: { description: 'Search files by regex.', arguments: ['pattern', 'path'] },
    parameters: objectSchema(
      {
        pattern: { type: 'string', minLength: 1 },
        path: { type: 'string' },
        glob: { type: 'string' },
        ignore_case: { type: 'boolean' },
        context: { type: 'integer', minimum: 0 },
        show: { type: 'string', enum: ['lines', 'definitions', 'files'] },
      },
      ['pattern'],
    ),
    prepare(args, call) {
      const scope = searchScope(host.places, args.path);
      let search: Promise<Search> | undefined;
      const start = (): Promise<Search> =>
        (search ??= import('./search/run.ts').then(({ startSearch }) => startSearch(host, scope, args, call)));
      return {
        effects: scope.effects,
        subject: scope.shown === '.' ? args.pattern : `${args.pattern}  ${scope.shown}`,
        // A failure to start is reported by `run`.
        begin: async () => void (await start().catch(() => {})),
        run: async () => (await start()).finish(),
      };
    },
  });
}
