/** The settings file's format. A bundle of its own, loaded only when there is a file to check. */
import * as z from 'zod/mini';
import { MODES } from '../core/gate.ts';
import { THINKING_LEVELS } from '../core/model.ts';
import { LANGUAGES } from '../i18n/index.ts';
import { PROTOCOLS } from '../providers/services.ts';
import { THEMES } from './values.ts';

const text = z.optional(z.string());
const count = z.optional(z.int().check(z.positive()));
const texts = z.optional(z.array(z.string()));
const textMap = z.optional(z.record(z.string(), z.string()));
const rate = z.number().check(z.nonnegative());

const provider = z.strictObject({
  display: text,
  protocol: z.optional(z.enum(PROTOCOLS)),
  baseUrl: text,
  apiKey: text,
  apiKeyEnv: text,
  keyCommand: text,
  headers: textMap,
  model: text,
  fastModel: text,
  contextWindow: count,
  images: z.optional(z.boolean()),
  price: z.optional(
    z.strictObject({ input: rate, output: rate, cacheRead: z.optional(rate), cacheWrite: z.optional(rate) }),
  ),
});

const mcpServer = z.looseObject({
  type: text,
  command: text,
  args: texts,
  env: textMap,
  cwd: text,
  url: text,
  headers: textMap,
  disabled: z.optional(z.boolean()),
});

const languageServer = z.strictObject({ command: z.string(), args: texts, extensions: texts });

const hookCommands = z.optional(
  z.array(z.strictObject({ command: z.string(), match: text, timeout: count, args: texts })),
);

/** Hooks as Claude Code writes them. The hooks feature checks each one, and names what it cannot honour. */
const hookGroups = z.optional(
  z.array(
    z.strictObject({
      matcher: text,
      hooks: z.array(z.looseObject({ type: text, command: text, timeout: z.optional(rate) })),
    }),
  ),
);

/** Claude Code's further events, which must not make a pasted block invalid. */
export const OTHER_HOOK_EVENTS =
  `PostToolUseFailure StopFailure PermissionRequest PermissionDenied PostToolBatch Notification
  SubagentStart SubagentStop SessionEnd Setup PreCompact PostCompact UserPromptExpansion MessageDisplay TaskCreated
  TaskCompleted TeammateIdle InstructionsLoaded ConfigChange CwdChanged FileChanged DirectoryAdded WorktreeCreate
  WorktreeRemove PreModelSwitch PostModelSwitch Elicitation ElicitationResult`.split(/\s+/);

export const settingsSchema = z.strictObject({
  $schema: text,
  version: z.optional(z.literal(1)),
  provider: text,
  mode: z.optional(z.enum(MODES)),
  thinking: z.optional(z.enum(THINKING_LEVELS)),
  lang: z.optional(z.enum(LANGUAGES)),
  userName: text,
  persona: text,
  maxSteps: count,
  maxTokens: count,
  idleTimeout: z.optional(z.number().check(z.positive())),
  retryFor: z.optional(z.number().check(z.nonnegative())),
  fallback: texts,
  caFile: text,
  theme: z.optional(z.enum(THEMES)),
  vim: z.optional(z.boolean()),
  tidy: z.optional(z.boolean()),
  languageServers: z.optional(z.record(z.string(), z.union([z.literal(false), languageServer]))),
  shell: z.optional(z.strictObject({ path: text, passEnv: texts })),
  providers: z.optional(z.record(z.string(), provider)),
  permissions: z.optional(z.strictObject({ allow: texts, deny: texts, addDirs: texts })),
  memory: z.optional(z.strictObject({ auto: z.optional(z.boolean()) })),
  search: z.optional(
    z.strictObject({
      provider: z.optional(z.enum(['exa', 'brave', 'tavily', 'searxng'])),
      apiKey: text,
      apiKeyEnv: text,
      baseUrl: text,
    }),
  ),
  hooks: z.optional(
    z.strictObject({
      beforeTool: hookCommands,
      afterTool: hookCommands,
      prompt: hookCommands,
      turnStart: hookCommands,
      turnEnd: hookCommands,
      PreToolUse: hookGroups,
      PostToolUse: hookGroups,
      UserPromptSubmit: hookGroups,
      SessionStart: hookGroups,
      Stop: hookGroups,
      ...(Object.fromEntries(OTHER_HOOK_EVENTS.map((event) => [event, hookGroups])) as object),
    }),
  ),
  mcpServers: z.optional(z.record(z.string(), mcpServer)),
});

export type SettingsFile = z.infer<typeof settingsSchema>;

/** The key names that the object at `path` may have. */
export function keysAt(path: readonly PropertyKey[], schema: z.core.$ZodType = settingsSchema): string[] {
  if (schema instanceof z.ZodMiniOptional) return keysAt(path, schema.def.innerType);
  const [key, ...rest] = path;
  if (key === undefined) return schema instanceof z.ZodMiniObject ? Object.keys(schema.shape) : [];
  if (schema instanceof z.ZodMiniRecord) return keysAt(rest, schema.def.valueType);
  if (schema instanceof z.ZodMiniArray) return keysAt(rest, schema.def.element);
  return schema instanceof z.ZodMiniObject && Object.hasOwn(schema.shape, key)
    ? keysAt(rest, schema.shape[String(key)])
    : [];
}
