/** Finds the calls that a model meant to make but got wrong in form. What it only quotes never runs. */
import {
  type AssistantMessage,
  callsOf,
  isJsonObject,
  type JsonObject,
  type Message,
  type Part,
  type ToolCall,
  textOf,
} from '../../core/messages.ts';
import { FENCED, readArguments, readLooseJson } from './json.ts';
import { type Tools, toolMeant } from './names.ts';

type Written = Pick<ToolCall, 'name' | 'args'>;

const CALL_KEYS = /^(name|tool|arguments|parameters|args|input|id|type)$/;
const TAGGED = /^<(tool_call|function_call|tools)>(.*)<\/\1>$/s;

async function fromJson(value: unknown): Promise<Written | undefined> {
  const call = isJsonObject(value) && isJsonObject(value.function) ? value.function : value;
  if (!isJsonObject(call) || !Object.keys(call).every((key) => CALL_KEYS.test(key))) return undefined;
  const name = call.name ?? call.tool;
  const args = await readArguments(call.arguments ?? call.parameters ?? call.args ?? call.input);
  // With `properties` it is the definition of a tool, not a call.
  return typeof name === 'string' && args && !(args.type === 'object' && args.properties) ? { name, args } : undefined;
}

/** Qwen's `<parameter=path>a.txt</parameter>`. One line break at each end belongs to the markup. */
function fromParameters(body: string): JsonObject | undefined {
  const pieces = body.split('</parameter>');
  if (pieces.pop()?.trim()) return undefined;
  const pairs = pieces.map((piece) => piece.match(/^\s*<parameter=([\w-]+)>\n?(.*?)\n?$/s));
  return pairs.every((pair) => pair !== null) ? Object.fromEntries(pairs.map((pair) => pair.slice(1))) : undefined;
}

async function fromBlock(block: string): Promise<(Written | undefined)[]> {
  const named = block.match(/^<function=([\w.-]+)>(.*)<\/function>$/s) ?? block.match(/^([\w.-]+)\[ARGS\](.*)$/s);
  if (!named) return Promise.all([await readLooseJson(block)].flat().map(fromJson));
  const [, name = '', body = ''] = named;
  const args = fromParameters(body) ?? (await readArguments(body));
  return [args && { name, args }];
}

/** The calls, if the text holds nothing else and each names a real tool. */
async function writtenCalls(text: string, tools: Tools): Promise<Written[]> {
  const tagged = text.match(TAGGED)?.[2];
  const blocks =
    tagged?.split(/<\/(?:tool|function)_call>\s*<(?:tool|function)_call>/) ??
    text.replace(/^(?:<\|python_tag\|>|\[TOOL_CALLS\])/, '').split('[TOOL_CALLS]');
  const calls = (await Promise.all(blocks.map((block) => fromBlock(block.trim())))).flat();
  return calls.every((call) => call !== undefined) && calls.every(({ name }) => toolMeant(name, tools)) ? calls : [];
}

/** Whether the text is a fenced call, or ends in a call after an explanation. Either may be only an example. */
async function endsInCall(text: string, tools: Tools): Promise<boolean> {
  const fenced = text.match(FENCED)?.[1];
  const start = text.lastIndexOf('<tool_call>');
  if (!fenced && start < 0) return false;
  return (await writtenCalls((fenced ?? text.slice(start)).trim(), tools)).length > 0;
}

/** Whether the text starts like a call to a real tool, even if that is unfinished or followed by more text. */
function opensWithCall(text: string, tools: Tools): boolean {
  const name = text.match(/^<tool_call>\s*(?:\{\s*["']?name["']?\s*:\s*["']|<function=)?([\w.-]+)/)?.[1];
  return name !== undefined && toolMeant(name, tools) !== undefined;
}

async function withMendedArguments(part: Part): Promise<Part> {
  if (part.type !== 'call' || part.malformed === undefined) return part;
  const { malformed, ...call } = part;
  const args = await readArguments(malformed);
  return args ? { ...call, args } : part;
}

/** Resolves with `unclear` when only the model can say whether it meant to make a call. */
export async function mendReply(
  reply: AssistantMessage,
  tools: Tools,
  history: readonly Message[],
): Promise<AssistantMessage | 'unclear'> {
  if (callsOf(reply).length > 0) return { ...reply, parts: await Promise.all(reply.parts.map(withMendedArguments)) };
  if (reply.stop !== 'end' || reply.cutCall) return reply;

  const written = textOf(reply).replace(/^\s*<think>.*?<\/think>|<\|(?:im_end|eo[tm]_id)\|>\s*$/gs, '');
  const text = written.trim();
  // Markdown quotes code with backticks or by indenting it.
  const calls = /^\s*`|^\n*(?: {4}|\t)/.test(written) ? [] : await writtenCalls(text, tools);
  if (calls.length === 0) return opensWithCall(text, tools) || (await endsInCall(text, tools)) ? 'unclear' : reply;
  // A model that was asked to show a file, a page or the user's own words may be repeating them.
  const echoes = history.some((message) => {
    const given = message.role === 'tool' ? message.output : message.role === 'user' ? message.text : '';
    return given.replace(/^\d+\t/gm, '').includes(text);
  });
  if (echoes) return reply;
  const id = (): string => Math.random().toString(36).slice(2, 11).padEnd(9, '0');
  const made = calls.map((call): ToolCall => ({ type: 'call', id: id(), ...call }));
  return { ...reply, parts: [...reply.parts.filter((part) => part.type === 'reasoning'), ...made] };
}
