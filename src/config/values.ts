import { WeftError } from '../core/errors.ts';
import { phrase } from './phrases.ts';

export function badValue(name: string, value: string, expected: string): WeftError {
  return new WeftError(phrase('cli.badValue', { name, value, expected }), 'usage');
}

/** A positive whole number, with an optional `k` or `m`. */
export function parseCount(name: string, value: string): number {
  const [, digits, unit = ''] = /^(\d+(?:\.\d+)?)([km])?$/i.exec(value.trim()) ?? [];
  const count = Math.round(Number(digits) * (unit ? (/k/i.test(unit) ? 1e3 : 1e6) : 1) * 1000) / 1000;
  if (!Number.isSafeInteger(count) || count <= 0) throw badValue(name, value, '1, 500, 256k, 1m');
  return count;
}

export function parseChoice<T extends string>(name: string, value: string, choices: readonly T[]): T {
  const choice = choices.find((candidate) => candidate === value.trim().toLowerCase());
  if (!choice) throw badValue(name, value, choices.join(', '));
  return choice;
}

export function isWebAddress(text: string): boolean {
  return /^https?:\/\//i.test(text) && URL.canParse(text);
}

export const THEMES = ['auto', 'dark', 'light', 'plain'] as const;
