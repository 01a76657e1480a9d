/** Translates between weft's values and the Agent Client Protocol's. Pure. */
import { resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import type * as Acp from '@agentclientprotocol/sdk';
import type { Overrides } from '../../config/settings.ts';
import { viewText } from '../../core/diff.ts';
import { WeftError } from '../../core/errors.ts';
import type { Image, Message, ToolCall, UserMessage } from '../../core/messages.ts';
import { fenced } from '../../core/printable.ts';
import type { View } from '../../core/tool.ts';
import { fitImage } from '../../host/images.ts';
import { phrase } from './phrases.ts';

const KINDS: Record<string, Acp.ToolKind> = {
  read: 'read',
  list: 'read',
  glob: 'search',
  grep: 'search',
  edit: 'edit',
  write: 'edit',
  shell: 'execute',
  job: 'execute',
  web_fetch: 'fetch',
  web_search: 'fetch',
  agent: 'think',
  todo: 'think',
  plan: 'switch_mode',
};

export function textBlock(text: string): Acp.ContentBlock {
  return { type: 'text', text };
}

/** Editors render text as Markdown, so anything else goes in a fence that it cannot close. */
export function markdownOf(view: View): string {
  return view.type === 'markdown' ? view.text : fenced(viewText(view));
}

export function toolContent(view: View, cwd: string): Acp.ToolCallContent {
  if (view.type !== 'change') return { type: 'content', content: textBlock(markdownOf(view)) };
  return { type: 'diff', path: resolve(cwd, view.path), oldText: view.before ?? null, newText: view.after ?? '' };
}

export function describeCall({ id, name, args }: Pick<ToolCall, 'id' | 'name' | 'args'>, cwd: string): Acp.ToolCall {
  const subject = [args.command, args.pattern, args.path, args.url, args.query, args.action].find(
    (value) => typeof value === 'string',
  );
  const locations = typeof args.path === 'string' ? [{ path: resolve(cwd, args.path) }] : undefined;
  return {
    toolCallId: id,
    title: subject ? `${name} ${subject}` : name,
    kind: Object.hasOwn(KINDS, name) ? KINDS[name] : 'other',
    status: 'pending',
    rawInput: args,
    locations,
  };
}

export function resultUpdate(id: string, ok: boolean, view: View, cwd: string): Acp.SessionUpdate {
  return {
    sessionUpdate: 'tool_call_update',
    toolCallId: id,
    status: ok ? 'completed' : 'failed',
    content: [toolContent(view, cwd)],
  };
}

/** A stored message as the updates that first showed it. */
export function replayUpdates(message: Message, cwd: string): Acp.SessionUpdate[] {
  if (message.role === 'user')
    return message.note ? [] : [{ sessionUpdate: 'user_message_chunk', content: textBlock(message.text) }];
  if (message.role === 'tool')
    return [resultUpdate(message.callId, message.ok, { type: 'text', text: message.output }, cwd)];
  return message.parts.flatMap((part): Acp.SessionUpdate[] => {
    if (part.type === 'call') return [{ sessionUpdate: 'tool_call', ...describeCall(part, cwd) }];
    return part.text
      ? [
          {
            sessionUpdate: part.type === 'text' ? 'agent_message_chunk' : 'agent_thought_chunk',
            content: textBlock(part.text),
          },
        ]
      : [];
  });
}

function nameOf(uri: string): string {
  return uri.startsWith('file:') && URL.canParse(uri) ? fileURLToPath(uri) : uri;
}

async function imageOf(data: string): Promise<Image> {
  const image = await fitImage(Buffer.from(data, 'base64'));
  if (!image) throw new WeftError(phrase('acp.badImage'), 'usage');
  return image;
}

/** The user's words, and apart from them the files that the editor sent along. A linked file becomes a mention. */
export async function readPrompt(blocks: Acp.ContentBlock[]): Promise<{ prompt: UserMessage; embedded: string[] }> {
  const words = blocks.map((block) => {
    if (block.type === 'resource_link')
      return block.uri.startsWith('file:') ? ` @"${nameOf(block.uri)}" ` : ` ${block.uri} `;
    return block.type === 'text' ? block.text : block.type === 'resource' ? ` ${nameOf(block.resource.uri)} ` : '';
  });
  const images = await Promise.all(blocks.flatMap((block) => (block.type === 'image' ? imageOf(block.data) : [])));
  const embedded = blocks.flatMap((block) =>
    block.type === 'resource' && 'text' in block.resource
      ? `The user attached ${nameOf(block.resource.uri)}:\n${block.resource.text}`
      : [],
  );
  const text = words.join('').trim() || (images.length > 0 ? '(image)' : '');
  return { prompt: { role: 'user', text, typed: true, ...(images.length > 0 && { images }) }, embedded };
}

export function serverSettings(servers: Acp.McpServer[]): Overrides['mcpServers'] {
  const record = (pairs: { name: string; value: string }[]): Record<string, string> =>
    Object.fromEntries(pairs.map(({ name, value }) => [name, value]));
  return Object.fromEntries(
    servers.map((server) => [
      server.name,
      'url' in server
        ? { type: server.type, url: server.url, headers: record(server.headers) }
        : { command: server.command, args: server.args, env: record(server.env) },
    ]),
  );
}
