import { commandName } from '../../host/markdown-files.ts';

/** Claude Code's name for a sub-agent without a definition. */
export const UNNAMED = 'general-purpose';
/** The explorer's name in weft and in Claude Code. A model, a rule or a user's instructions may use either. */
const EXPLORER = ['explorer', 'explore'];

/** The names of the sub-agent that is asked for, in lower case. The one that was written comes first. */
export function namesOfSubagent(written: string): string[] {
  const name = commandName(written.trim()).toLowerCase() || UNNAMED;
  return [...new Set([name, ...(EXPLORER.includes(name) ? EXPLORER : [])])];
}
