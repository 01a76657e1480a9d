/** The main bundle. It serves the command and the library, and each evaluates only the modules that it uses. */
import type { CreateAgent } from './frontends/library/types.ts';

export const main = async (args: string[]): Promise<never> => (await import('./frontends/cli/main.ts')).main(args);

export const createAgent: CreateAgent = async (options) =>
  (await import('./frontends/library/library.ts')).createAgent(options);
