/** A server's entry in the settings or in `.mcp.json`. */
import { homedir } from 'node:os';
import type { Schema } from '@cfworker/json-schema';
import { isWebAddress } from '../../config/values.ts';
import { WeftError } from '../../core/errors.ts';
import { mapStrings } from '../../core/messages.ts';
import { Validator } from '../../core/validator.bundle.ts';
import type { Env } from '../../host/platform.ts';
import { phrase } from './phrases.ts';

export interface OAuthConfig {
  clientId?: string;
  clientSecret?: string;
  clientMetadataUrl?: string;
  callbackPort?: number;
  scope?: string;
  grant?: 'authorization_code' | 'client_credentials';
  privateKey?: string;
  algorithm?: string;
}

export interface ServerConfig {
  type?: string;
  command?: string;
  args?: string[];
  env?: Record<string, string>;
  cwd?: string;
  url?: string;
  headers?: Record<string, string>;
  oauth?: OAuthConfig;
  /** Seconds that a first request waits for the server. */
  startupWait?: number;
  /** Seconds that a call may stay silent. */
  toolTimeout?: number;
  /** The only tools that are offered, and those that are not. */
  enabledTools?: string[];
  disabledTools?: string[];
}

/** No shell starts a server, so weft expands a leading `~` itself, also in `--option=~/path`. */
const HOME = /(?<=^|^--[\w-]+=)~(?=$|[\\/])/;
const text: Schema = { type: 'string' };
const textMap: Schema = { type: 'object', additionalProperties: { type: ['string', 'number', 'boolean'] } };
/** Other agents' own keys are let through. */
const SCHEMA: Schema = {
  type: 'object',
  properties: {
    type: { enum: ['stdio', 'http', 'streamable-http', 'streamableHttp', 'sse'] },
    command: text,
    args: { type: 'array', items: text },
    env: textMap,
    cwd: text,
    url: text,
    headers: textMap,
    oauth: {
      type: 'object',
      properties: {
        callbackPort: { type: 'integer', minimum: 1, maximum: 65_535 },
        grant: { enum: ['authorization_code', 'client_credentials'] },
      },
    },
    enabledTools: { type: 'array', items: text },
    disabledTools: { type: 'array', items: text },
    startupWait: { type: 'number', minimum: 0 },
    toolTimeout: { type: 'number', exclusiveMinimum: 0, maximum: 1_000_000 },
  },
};

/** Fills in `${NAME}`, `${env:NAME}` and `${NAME:-fallback}`. The fallback also stands in for an empty variable. */
function expand(value: string, env: Env): string {
  return value.replace(/\$\{(?:env:)?(\w+)(?::-([^}]*))?\}/g, (_all, variable: string, fallback?: string) => {
    const found = env[variable] || (fallback ?? env[variable]);
    if (found === undefined) throw new WeftError(phrase('mcp.noVariable', { variable }), 'usage');
    return found;
  });
}

/** The entry with its `${VARIABLES}` and `~` filled in. Throws what is wrong with it. */
export function resolveConfig(entry: unknown, host: { project: string; platform: { env: Env } }): ServerConfig {
  const userHome = host.platform.env.HOME ?? homedir();
  const env = { workspaceFolder: host.project, userHome, ...host.platform.env };
  const problem = new Validator(SCHEMA).validate(entry).errors.at(-1);
  if (problem) throw new WeftError(phrase('mcp.badEntry', { detail: `${problem.instanceLocation}: ${problem.error}` }));
  const config = mapStrings(entry as ServerConfig, (value) => expand(value, env).replace(HOME, () => userHome));
  const hasOneTarget = config.url === undefined ? config.command : !config.command && isWebAddress(config.url);
  if (!hasOneTarget) throw new WeftError(phrase('mcp.noTarget'), 'usage');
  return config;
}
