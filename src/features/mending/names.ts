/** Maps the names and types that models learned from other agents onto those of the tool that they mean. */
import { isJsonObject, type JsonObject, parseJson, type ToolCall } from '../../core/messages.ts';
import type { ToolSpec } from '../../core/model.ts';

export type Tools = ReadonlyMap<string, ToolSpec>;

/** Compared without case and punctuation, so `readfile` stands for `read_file` and `ReadFile`. */
const TOOL_NAMES: Record<string, string> = {
  read: 'readfile view viewfile cat openfile fileread',
  write: 'writefile createfile writetofile savefile filewrite',
  edit: 'editfile strreplace replace searchreplace replaceinfile replacestringinfile',
  shell:
    'bash sh powershell cmd exec execute run terminal runcommand runshellcommand runterminalcmd runinterminal executecommand executebash execcommand shellcommand',
  grep: 'search rg ripgrep grepsearch searchfiles searchfilecontent searchcode',
  glob: 'find findfiles filesearch globfiles',
  list: 'ls listdir listfiles listdirectory',
  web_fetch: 'fetch fetchurl',
  todo: 'todowrite writetodos',
};
const ARGUMENT_NAMES: Record<string, string> = {
  path: 'filepath file filename targetfile absolutepath relativepath dir directory dirpath folder',
  old_string: 'oldstr oldtext old search find',
  new_string: 'newstr newtext new replace replacement',
  content: 'contents text filetext filecontent',
  command: 'cmd script commandline',
  pattern: 'query regex search glob',
  glob: 'include filepattern',
  ignore_case: 'i caseinsensitive',
  offset: 'startline',
  background: 'runinbackground isbackground',
  items: 'todos',
};

function plain(name: string): string {
  return name.toLowerCase().replace(/[^\p{L}\p{M}\p{N}]/gu, '');
}

/** The known name that `written` stands for: the same one, one that is spelt differently, or one with that alias. */
function meant(written: string, known: string[], others: Record<string, string>): string | undefined {
  const wanted = plain(written);
  const other = (name: string): boolean => Object.hasOwn(others, name) && ` ${others[name]} `.includes(` ${wanted} `);
  return known.includes(written) ? written : (known.find((name) => plain(name) === wanted) ?? known.find(other));
}

export function toolMeant(written: string, tools: Tools): ToolSpec | undefined {
  // Some models put a namespace before the name, or leak a special token such as `<|channel|>` after it.
  const bare = written.replace(/^(?:functions|tools?|default_api)[.:]|<\|.*/g, '');
  return tools.get(written) ?? tools.get(meant(bare, [...tools.keys()], TOOL_NAMES) ?? '');
}

/** Converts text to the number, boolean, list or object that the schema declares, if it can be read as one. */
function asDeclared(value: unknown, schema: unknown): unknown {
  if (typeof value !== 'string' || !isJsonObject(schema)) return value;
  const { type, items } = schema;
  const text = value.trim();
  if ((type === 'integer' || type === 'number') && /^-?\d{1,15}(\.\d+)?$/.test(text)) return Number(text);
  if (type === 'boolean' && /^(true|false)$/i.test(text)) return text.toLowerCase() === 'true';
  if (type === 'array' && isJsonObject(items) && items.type === 'string' && /^[^[]/.test(text)) return [value];
  return type === 'array' || type === 'object' ? (parseJson(text) ?? value) : value;
}

/** Mends what renaming cannot: arguments wrapped in `arguments`, an inverted switch, and `["bash", "-c", line]`. */
function reshaped(tool: string, args: JsonObject): JsonObject {
  const { command, case_sensitive: exact, arguments: inner } = args;
  if (Object.keys(args).length === 1 && isJsonObject(inner)) return inner;
  if (tool === 'grep' && typeof exact === 'boolean') return { ignore_case: !exact, ...args };
  const wrapped = tool === 'shell' && Array.isArray(command) && command.length === 3;
  return wrapped && /^(ba|z)?sh -l?c$/.test(`${command[0]} ${command[1]}`) ? { ...args, command: command[2] } : args;
}

/** An argument that the call already has under its right name is never replaced. */
export function mendCall(call: ToolCall, tools: Tools): ToolCall {
  const tool = toolMeant(call.name, tools);
  if (!tool) return call;
  const { properties, additionalProperties } = tool.parameters;
  const declared = isJsonObject(properties) ? properties : {};
  const given = Object.hasOwn(TOOL_NAMES, tool.name) ? reshaped(tool.name, call.args) : call.args;
  // A tool that takes any argument may well mean an unknown one as it is.
  const free = additionalProperties ? [] : Object.keys(declared).filter((name) => !Object.hasOwn(given, name));
  const args: JsonObject = Object.fromEntries(
    Object.entries(given).map(([written, value]) => {
      const name = Object.hasOwn(declared, written) ? undefined : meant(written, free, ARGUMENT_NAMES);
      if (name) free.splice(free.indexOf(name), 1);
      return [name ?? written, asDeclared(value, declared[name ?? written])];
    }),
  );
  return { ...call, name: tool.name, args };
}
