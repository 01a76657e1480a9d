import { FEATURES } from '../../features/list.ts';
import type { Subcommand } from '../../runtime/subcommand.ts';
import { phrase } from './phrases.ts';

const OWN: Subcommand[] = [
  {
    name: 'acp',
    summary: phrase('help.acp'),
    run: async (invocation) => (await import('../acp/subcommand.ts')).run(invocation),
  },
  {
    name: 'completion',
    usage: 'SHELL',
    summary: phrase('help.completion'),
    run: async (invocation) => (await import('./completion.ts')).printCompletion(invocation, SUBCOMMANDS),
  },
];

/** Sorted by name. */
export const SUBCOMMANDS: Subcommand[] = [...FEATURES.flatMap(({ subcommands = [] }) => subcommands), ...OWN].sort(
  (a, b) => (a.name < b.name ? -1 : 1),
);
