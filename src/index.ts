/** The library. It shares the command's code cache, and leaves V8's flags to the program that it runs in. */
import { openBundles } from './code-cache.ts';
import type { CreateAgent } from './frontends/library/types.ts';

let bundles: ReturnType<typeof openBundles> | undefined;

export const createAgent: CreateAgent = async (options) => {
  bundles ??= openBundles(options?.env ?? process.env, 'library', require);
  const { main, saveCaches } = bundles;
  const agent = await main.createAgent(options);
  const { close } = agent;
  // By the end of the process, the caller may have removed the home that it gave.
  agent.close = () => close().finally(saveCaches);
  return agent;
};
