/** JavaScript callers have no types, and a misspelt `deny` or `baseUrl` must not pass in silence. */
import { statSync } from 'node:fs';
import { badValue } from '../../config/values.ts';
import { WeftError } from '../../core/errors.ts';
import { MODES } from '../../core/gate.ts';
import { isJsonObject } from '../../core/messages.ts';
import { THINKING_LEVELS } from '../../core/model.ts';
import { PROTOCOLS } from '../../providers/services.ts';
import { phrase } from './phrases.ts';
import type { AgentOptions } from './types.ts';

type Check = [expected: string, holds: (value: unknown) => boolean];

export const isFolder = (path: string): boolean => statSync(path, { throwIfNoEntry: false })?.isDirectory() === true;
const isText = (value: unknown): boolean => typeof value === 'string' && value.trim() !== '';
const oneOf = (choices: readonly unknown[]): Check => [choices.join(', '), (value) => choices.includes(value)];
const text: Check = ['string', isText];
const texts: Check = ['string[]', (value) => Array.isArray(value) && value.every(isText)];
const count: Check = ['1, 500, 256000', (value) => Number.isSafeInteger(value) && Number(value) > 0];
const callback: Check = ['function', (value) => typeof value === 'function'];

const CHECKS: Record<keyof AgentOptions, Check> = {
  cwd: ['an existing folder', (value) => isText(value) && isFolder(String(value))],
  env: ['object', isJsonObject],
  provider: text,
  model: text,
  fallback: texts,
  protocol: oneOf(PROTOCOLS),
  baseUrl: text,
  apiKey: text,
  thinking: oneOf(THINKING_LEVELS),
  context: count,
  maxTokens: count,
  mode: oneOf(MODES),
  allow: texts,
  deny: texts,
  addDirs: texts,
  trust: oneOf([true, false]),
  maxSteps: count,
  maxCost: ['0.5, 5', (value) => Number.isFinite(value) && Number(value) > 0],
  appendSystemPrompt: text,
  outputSchema: ['object', isJsonObject],
  name: text,
  noSession: oneOf([true, false]),
  worktree: ['string, true, false', (value) => isText(value) || typeof value === 'boolean'],
  resume: text,
  tools: ['object[]', (value) => Array.isArray(value) && value.every(isJsonObject)],
  approve: callback,
  onEvent: callback,
};

export function checkOptions(options: AgentOptions): void {
  for (const [key, value] of Object.entries(options)) {
    if (!Object.hasOwn(CHECKS, key))
      throw new WeftError(phrase('settings.unknownKey', { key, known: Object.keys(CHECKS).join(', ') }), 'usage');
    const [expected, holds] = CHECKS[key as keyof AgentOptions];
    if (value !== undefined && !holds(value)) throw badValue(key, key === 'apiKey' ? '…' : String(value), expected);
  }
}
