import { rank, spaced } from '../../core/ranking.ts';
import type { McpTool } from './tools.ts';

const DETAILED = 5;
const NAMED = 200;
const LONGEST_DESCRIPTION = 2000;
/** A match this far below the best one is not worth its tokens. */
const WEAKEST_SHARE = 0.25;

/** Best first. A tool that the query names exactly is the only match, and otherwise a name counts for more than a description. */
export function rankTools(tools: McpTool[], query: string): McpTool[] {
  const wanted = query.trim().toLowerCase();
  const named = tools.filter(({ name }) => `__${name.toLowerCase()}`.endsWith(`__${wanted}`));
  if (named.length > 0) return named;
  return rank(
    tools,
    ({ name, description }) => [
      [`${name} ${spaced(name)}`, 2],
      [description, 1],
    ],
    spaced(query),
    WEAKEST_SHARE,
  );
}

export function nameTools(tools: McpTool[], limit = NAMED): string {
  const names = tools.slice(0, limit).map(({ name }) => name);
  return names.join(', ') + (tools.length > limit ? ` and ${tools.length - limit} more` : '');
}

/** The best matches with all that a call needs, and the next ones by name. */
export function describeMatches(matches: McpTool[]): string {
  const best = matches.slice(0, DETAILED);
  const servers = new Set(best.map(({ server }) => server));
  return [
    ...best.map(
      ({ name, description, parameters }) =>
        `${name}: ${description.slice(0, LONGEST_DESCRIPTION)}\nArguments: ${JSON.stringify(parameters)}`,
    ),
    matches.length > DETAILED && `Also: ${nameTools(matches.slice(DETAILED), 15)}`,
    ...[...servers].map(({ name, instructions }) => instructions && `${name} says: ${instructions.slice(0, 1000)}`),
  ]
    .filter(Boolean)
    .join('\n\n');
}
