import type { Prompt } from '@modelcontextprotocol/client';
import { WeftError } from '../../core/errors.ts';
import { splitWords } from '../../runtime/extensions.ts';
import { readContent } from './content.ts';
import { phrase } from './phrases.ts';
import type { Server } from './server.ts';

export function promptUsage({ arguments: declared = [] }: Prompt): string {
  return declared.map(({ name, required }) => (required ? `<${name}>` : `[${name}]`)).join(' ');
}

/** `name=value` words, then the other words in the declared order. The last argument takes all that is left. */
function promptArguments(prompt: Prompt, argument: string): Record<string, string> {
  const names = (prompt.arguments ?? []).map(({ name }) => name);
  const values: Record<string, string> = {};
  const words = splitWords(argument).filter((word) => {
    const name = names.find((candidate) => word.startsWith(`${candidate}=`));
    if (name) values[name] = word.slice(name.length + 1);
    return !name;
  });
  const open = names.filter((name) => !Object.hasOwn(values, name));
  for (const [index, name] of open.slice(0, words.length).entries())
    values[name] = words.slice(index, index === open.length - 1 ? undefined : index + 1).join(' ');
  if (prompt.arguments?.some(({ name, required }) => required && !Object.hasOwn(values, name)))
    throw new WeftError(phrase('extension.usage', { usage: `${prompt.name} ${promptUsage(prompt)}` }), 'usage');
  return values;
}

export async function promptText(
  server: Server,
  prompt: Prompt,
  argument: string,
  signal: AbortSignal,
): Promise<string> {
  const request = { name: prompt.name, arguments: promptArguments(prompt, argument) };
  const { messages } = await server.request((client, options) => client.getPrompt(request, options), signal);
  const blocks = messages.map(({ content }) => content);
  return (await readContent(blocks, false)).text;
}
