// Writes config.schema.json from the schema that weft itself checks settings with.
// The descriptions, which editors show, live here so that weft does not load them.
import { writeFileSync } from 'node:fs';
import { toJSONSchema } from 'zod/mini';
import { OTHER_HOOK_EVENTS, settingsSchema } from '../src/config/schema.bundle.ts';

const HOOK_EVENTS = {
  beforeTool: ['PreToolUse', 'before a tool call'],
  afterTool: ['PostToolUse', 'after a tool call'],
  prompt: ['UserPromptSubmit', 'when you send a message'],
  turnStart: ['SessionStart', 'before the agent starts work'],
  turnEnd: ['Stop', 'when the agent ends its turn'],
};

/** By `parent.key`, or else by the key alone. */
const DESCRIPTIONS: Record<string, string> = {
  $schema: 'Where an editor finds this schema.',
  version: "The version of this file's format.",
  provider: 'The provider to start with. By default, the first that has a key.',
  mode: 'What needs approval. By default "ask": every edit and command.',
  thinking: "How much the model reasons. By default, the model's own choice.",
  lang: 'The language of the interface and of replies. By default, that of the locale.',
  userName: 'What a persona calls you.',
  persona: 'The tone of replies: "off", "kohai", or the name of a file in personas/.',
  maxSteps: 'Requests per turn. By default 500.',
  maxTokens: 'Output tokens per request.',
  idleTimeout: 'Seconds that a provider may stay silent. By default 900.',
  retryFor: 'Seconds for which an outage is waited out. By default 900.',
  fallback: 'Who takes over when the model is down or out of quota, each as "provider" or "provider/model".',
  keyCommand: 'A command that prints the key. Its answer is kept, and fetched again after a 401.',
  caFile: 'A PEM file with further root certificates.',
  theme: 'The colours of the terminal. By default auto, which follows its background.',
  vim: 'Whether the input is edited with Vim keys. By default false.',
  tidy: 'Whether old tool results are cleared when that lowers the bill. By default true.',
  languageServers: 'Servers that report type errors after edits, by name. false turns off one that weft would find.',
  extensions: 'The endings of the files that the server checks, such as ".zig".',
  shell: 'How commands are run.',
  'shell.path': 'The shell to run commands in.',
  passEnv: 'Variables with provider keys that commands may see.',
  providers: 'Built-in providers and your own, by name.',
  display: 'The name to show.',
  protocol: 'The API that the server speaks.',
  baseUrl: 'The address of the service.',
  'providers.baseUrl': "The address, with its version, such as /v1. Ollama's has none.",
  apiKey: 'The key. It goes only to the host that it was set for.',
  apiKeyEnv: 'The environment variable that holds the key.',
  headers: 'Further HTTP headers for each request.',
  model: 'The model to start with.',
  fastModel: 'The model that picks and extracts memories.',
  contextWindow: "The model's window, in tokens.",
  images: 'Whether the model takes images.',
  price: 'US dollars per million tokens.',
  input: 'For input that is not cached.',
  output: 'For output.',
  cacheRead: 'For input read from the cache.',
  cacheWrite: 'For input written to the cache.',
  permissions: 'Rules for what runs unasked, and what never runs.',
  allow: 'Rules that need no approval, such as "shell(npm test *)" or "edit(src/**)".',
  deny: 'Rules that are refused in every mode.',
  addDirs: 'Further folders that count as part of the project.',
  memory: 'What weft remembers between sessions.',
  auto: 'Whether weft saves memories unasked.',
  search: 'The service behind web_search.',
  'search.provider': 'The search service.',
  hooks: 'Commands to run on events.',
  ...Object.fromEntries(
    Object.entries(HOOK_EVENTS).flatMap(([name, [alias, when]]) => [
      [name, `Commands to run ${when}.`],
      [alias, `Commands to run ${when}, in Claude Code's form.`],
    ]),
  ),
  ...Object.fromEntries(OTHER_HOOK_EVENTS.map((name) => [name, "An event of Claude Code's. See docs/hooks.md."])),
  command: 'The command to run.',
  match: 'The tools that the hook is for.',
  matcher: 'The tools that the hooks are for.',
  timeout: 'Seconds that the command may take.',
  type: 'weft runs only "command".',
  mcpServers: 'MCP servers by name: each has a command or a url.',
  'mcpServers.type': 'The transport. By default it follows from command or url.',
  args: "The command's arguments.",
  env: 'Further environment variables for the server.',
  cwd: 'The folder to start the server in.',
  url: 'The address of a remote server.',
  disabled: 'Keeps the entry without using the server.',
};

interface Node {
  description?: string;
  properties?: Record<string, Node>;
  additionalProperties?: Node | boolean;
  items?: Node;
  anyOf?: Node[];
}

function describe({ properties = {}, additionalProperties, items, anyOf = [] }: Node, parent: string): void {
  for (const [key, child] of Object.entries(properties)) {
    child.description = DESCRIPTIONS[`${parent}.${key}`] ?? DESCRIPTIONS[key];
    if (!child.description) throw new Error(`Describe ${parent}.${key} in ${import.meta.url}`);
    describe(child, key);
  }
  for (const entry of [additionalProperties, items, ...anyOf]) if (typeof entry === 'object') describe(entry, parent);
}

// Through JSON, so that no two keys share one node.
const schema = JSON.parse(JSON.stringify(toJSONSchema(settingsSchema, { target: 'draft-7' })));
describe(schema, '');
const file = { title: 'weft settings', allowComments: true, allowTrailingCommas: true, ...schema };
writeFileSync(new URL('../config.schema.json', import.meta.url), `${JSON.stringify(file, null, 2)}\n`);
