/** Reads a settings file of Claude Code. No content can make it fail. */
import { parse } from 'jsonc-parser';
import { phraseOf } from '../core/errors.ts';
import type { Mode } from '../core/gate.ts';
import { isJsonObject, type JsonObject } from '../core/messages.ts';
import { readText } from '../host/files.ts';
import type { Phrase } from '../i18n/index.ts';
import { parseDocument } from './json-syntax.ts';
import { inaccessible, MAX_SETTINGS_BYTES } from './read.ts';

/** The settings that take effect only in a trusted project. */
export interface ClaudeGrants {
  allow?: string[];
  addDirs?: string[];
  mode?: Mode;
  hooks?: unknown;
}

export interface ClaudeSettings {
  path: string;
  /** Rules are in that product's own syntax. */
  deny: string[];
  ask: string[];
  /** Names of servers in `.mcp.json`. */
  disabledServers: string[];
  disablesHooks: boolean;
  /** Absent when the file grants nothing, is broken or is not trusted. */
  grants?: ClaudeGrants;
  /** The keys that mean nothing in weft. */
  otherKeys: string[];
  problem?: Phrase;
}

/** A mode that skips every question is left out: Claude Code does not take it from a project either. */
const MODES = new Map<unknown, Mode>([
  ['acceptEdits', 'edit'],
  ['plan', 'plan'],
]);

const textsIn = (value: unknown): string[] => [value].flat().filter((item) => typeof item === 'string');

function interpret(path: string, file: JsonObject, problem?: Phrase): ClaudeSettings {
  const { $schema, permissions, hooks, disableAllHooks, disabledMcpjsonServers, ...others } = file;
  const { allow, deny, ask, additionalDirectories, defaultMode, ...rest } = isJsonObject(permissions)
    ? permissions
    : {};
  const mode = MODES.get(defaultMode);
  const grants = Object.entries({ allow: textsIn(allow), addDirs: textsIn(additionalDirectories), mode, hooks }).filter(
    ([, value]) => value && Object.keys(value).length > 0,
  );
  const unusedMode = !mode && defaultMode !== undefined && defaultMode !== 'default';
  return {
    path,
    deny: textsIn(deny),
    ask: textsIn(ask),
    disabledServers: textsIn(disabledMcpjsonServers),
    disablesHooks: disableAllHooks === true,
    grants: grants.length > 0 && !problem ? Object.fromEntries(grants) : undefined,
    otherKeys: [
      ...Object.keys(others),
      ...[...Object.keys(rest), ...(unusedMode ? ['defaultMode'] : [])].map((key) => `permissions.${key}`),
    ],
    problem,
  };
}

/** Of a broken file, the rules that restrict are kept as far as they can be made out. */
export async function readClaudeSettings(path: string): Promise<ClaudeSettings> {
  let file: unknown;
  let problem: Phrase | undefined;
  try {
    const text = (await readText(path, MAX_SETTINGS_BYTES)) ?? '';
    file = parse(text);
    parseDocument(text, path);
  } catch (error) {
    problem = phraseOf(inaccessible(path, error));
  }
  return interpret(path, isJsonObject(file) ? file : {}, problem);
}
