/** The built-in services, and the ways in which each departs from its protocol, as data. */
import type { Env } from '../host/platform.ts';
import { CLOUDS } from './clouds.ts';
import { FURTHER_SERVICES } from './further-services.ts';

export const PROTOCOLS = ['anthropic', 'openai-responses', 'openai-chat', 'gemini', 'ollama'] as const;
export type ProtocolName = (typeof PROTOCOLS)[number];

/** Departures from a protocol, most of them from plain Chat Completions. */
export interface Quirks {
  /** Fields of the request that the service refuses, by their names in `adaptation.ts`. */
  refuses?: string[];
  /** Fields that every request carries. */
  extraFields?: Record<string, unknown>;
  /** The output limit counts against a per-minute quota, so a lower one may get a refused request through. */
  outputCountsAgainstQuota?: true;
  /** Every assistant message must carry `reasoning_content`, if only an empty one. */
  requiresReasoning?: true;
  /** A user message may not follow a tool result directly. */
  needsReplyAfterTool?: true;
  /** Accepts only call ids of nine letters and digits. */
  nineCharacterIds?: true;
  /** How thinking is requested, where not by `reasoning_effort` alone. */
  thinkingField?: 'thinking' | 'enable_thinking' | 'reasoning.effort' | 'reasoning.enabled';
  /** Besides Claude, models under these prefixes cache only what carries Anthropic's marks. */
  cacheMarksFor?: string[];
  /** Caches only requests that carry a `prompt_cache_key`. */
  needsCacheKey?: true;
  /** The header that sends a session's requests to the machine that has their cache. */
  affinityHeader?: string;
  /** Takes tools only inside a namespace. */
  toolNamespace?: true;
  maxImages?: number;
  /** Messages as Vertex serves it: the model is in the path, and the version in the body. */
  rawPredict?: true;
}

/** One of several APIs under a cloud's address. */
export interface Api {
  /** The models that it serves. The last API has none, and serves the rest. */
  models?: RegExp;
  protocol: ProtocolName;
  path: string;
  /** The header for a fixed key, where it is not the protocol's usual one. */
  keyHeader?: string;
}

export interface Service {
  display: string;
  protocol: ProtocolName;
  /** Empty where every account has an address of its own. */
  baseUrl: string;
  /** Reads the address from the environment. The key in the service's usual variable is sent to that address. */
  addressIn?(env: Env): string | undefined;
  /** The main variable that `addressIn` reads. */
  addressVariable?: string;
  /** Further hosts of the service's own, such as its regions. */
  hosts?: RegExp;
  apis?: Api[];
  /** Empty for a server that needs no key. */
  keyVariables: string[];
  /** One of `keyVariables` that holds a gateway's token, which is sent as a bearer token. */
  tokenVariable?: string;
  /** Where credentials come from when there is no key. */
  credentials?: 'aws' | 'gcloud' | 'sign-in';
  /** Its key variable also serves other purposes or hosts, so finding it set is no reason to choose the service. */
  onlyWhenNamed?: true;
  model?: string;
  fastModel?: string;
  /** The sections of the catalogue that describe its models; by default the one of its own name. */
  catalogues?: string[];
  /** Assumed for a model that neither the catalogue nor the service describes. */
  window: number;
  /** The protocol to use when the base URL is the user's own and the model is not one of the service's. */
  compatibleProtocol?: ProtocolName;
  /** Nothing is charged by the token. */
  flatRate?: true;
  /** The hours of a weekday, in UTC, at which the catalogue's prices hold. At other times they are halved. */
  peakHours?: number[];
  /** Runs on the user's machine, free of charge. */
  local?: true;
  quirks?: Quirks;
}

/** Adds the version to an address whose path ends in none, as Anthropic's and Google's own clients do. */
function versioned(address: string | undefined, version: string): string | undefined {
  return address?.trim().replace(/^([^?]+?)(\/v\d\w*)?\/*(?=\?|$)/, (_all, root, given = version) => root + given);
}

export const SERVICES: Record<string, Service> = {
  anthropic: {
    display: 'Anthropic',
    protocol: 'anthropic',
    baseUrl: 'https://api.anthropic.com/v1',
    addressIn: (env) => versioned(env.ANTHROPIC_BASE_URL, '/v1'),
    addressVariable: 'ANTHROPIC_BASE_URL',
    keyVariables: ['ANTHROPIC_API_KEY', 'ANTHROPIC_AUTH_TOKEN'],
    tokenVariable: 'ANTHROPIC_AUTH_TOKEN',
    model: 'claude-sonnet-5-6',
    fastModel: 'claude-haiku-5-5',
    window: 200_000,
  },
  openai: {
    display: 'OpenAI',
    protocol: 'openai-responses',
    compatibleProtocol: 'openai-chat',
    baseUrl: 'https://api.openai.com/v1',
    addressIn: (env) => env.OPENAI_BASE_URL,
    addressVariable: 'OPENAI_BASE_URL',
    keyVariables: ['OPENAI_API_KEY'],
    model: 'gpt-6.2-sol',
    fastModel: 'gpt-6-luna',
    window: 272_000,
    quirks: { refuses: ['max_tokens'] },
  },
  google: {
    display: 'Google Gemini',
    protocol: 'gemini',
    baseUrl: 'https://generativelanguage.googleapis.com/v1beta',
    addressIn: (env) => versioned(env.GOOGLE_GEMINI_BASE_URL, '/v1beta'),
    addressVariable: 'GOOGLE_GEMINI_BASE_URL',
    keyVariables: ['GEMINI_API_KEY', 'GOOGLE_API_KEY'],
    model: 'gemini-flash-latest',
    fastModel: 'gemini-flash-lite-latest',
    window: 1_000_000,
  },
  deepseek: {
    display: 'DeepSeek',
    protocol: 'openai-chat',
    baseUrl: 'https://api.deepseek.com',
    keyVariables: ['DEEPSEEK_API_KEY'],
    model: 'deepseek-v4-pro',
    fastModel: 'deepseek-flash',
    window: 1_000_000,
    peakHours: [1, 2, 3, 6, 7, 8, 9],
    quirks: { requiresReasoning: true, thinkingField: 'thinking' },
  },
  openrouter: {
    display: 'OpenRouter',
    protocol: 'openai-chat',
    baseUrl: 'https://openrouter.ai/api/v1',
    keyVariables: ['OPENROUTER_API_KEY'],
    model: 'anthropic/claude-sonnet-5.6',
    fastModel: 'anthropic/claude-haiku-5.5',
    window: 128_000,
    quirks: { thinkingField: 'reasoning.effort', cacheMarksFor: ['qwen/'] },
  },
  groq: {
    display: 'Groq',
    protocol: 'openai-chat',
    baseUrl: 'https://api.groq.com/openai/v1',
    keyVariables: ['GROQ_API_KEY'],
    model: 'openai/gpt-oss-120b',
    fastModel: 'openai/gpt-oss-20b',
    window: 131_072,
    quirks: { outputCountsAgainstQuota: true },
  },
  together: {
    display: 'Together',
    protocol: 'openai-chat',
    baseUrl: 'https://api.together.ai/v1',
    keyVariables: ['TOGETHER_API_KEY'],
    model: 'moonshotai/Kimi-K3',
    fastModel: 'zai-org/GLM-5.3-Flash',
    window: 128_000,
    quirks: { thinkingField: 'reasoning.enabled' },
  },
  mistral: {
    display: 'Mistral',
    protocol: 'openai-chat',
    baseUrl: 'https://api.mistral.ai/v1',
    keyVariables: ['MISTRAL_API_KEY'],
    model: 'mistral-medium-latest',
    fastModel: 'mistral-small-latest',
    window: 128_000,
    quirks: {
      refuses: ['stream_options'],
      needsReplyAfterTool: true,
      nineCharacterIds: true,
      needsCacheKey: true,
      maxImages: 8,
    },
  },
  xai: {
    display: 'xAI',
    protocol: 'openai-responses',
    baseUrl: 'https://api.x.ai/v1',
    keyVariables: ['XAI_API_KEY'],
    model: 'grok-4.7',
    fastModel: 'grok-4.3',
    window: 500_000,
  },
  chatgpt: {
    display: 'Sign in with ChatGPT',
    protocol: 'openai-responses',
    baseUrl: 'https://api.openai.com/v1',
    keyVariables: [],
    credentials: 'sign-in',
    model: 'gpt-6.2-sol',
    catalogues: ['openai'],
    window: 272_000,
    flatRate: true,
    quirks: { refuses: ['max_output_tokens'], toolNamespace: true },
  },
  ...CLOUDS,
  ...FURTHER_SERVICES,
  ollama: {
    display: 'Ollama',
    protocol: 'ollama',
    baseUrl: 'http://127.0.0.1:11434',
    keyVariables: [],
    window: 65_536,
    local: true,
  },
  lmstudio: {
    display: 'LM Studio',
    protocol: 'openai-chat',
    baseUrl: 'http://127.0.0.1:1234/v1',
    keyVariables: [],
    window: 8192,
    local: true,
  },
  llamacpp: {
    display: 'llama.cpp',
    protocol: 'openai-chat',
    baseUrl: 'http://127.0.0.1:9931/v1',
    keyVariables: [],
    window: 8192,
    local: true,
  },
};

export function serviceNamed(name: string): Service | undefined {
  return Object.hasOwn(SERVICES, name) ? SERVICES[name] : undefined;
}
