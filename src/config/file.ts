/** Checks the text of a settings file. No error quotes a value, since it might be a key. */
import { findNodeAtLocation, getNodeValue, visit } from 'jsonc-parser';
import type { core } from 'zod/mini';
import type { Phrase } from '../i18n/index.ts';
import { closest } from './closest.ts';
import { invalid, parseDocument } from './json-syntax.ts';
import { phrase } from './phrases.ts';
import { keysAt, type SettingsFile, settingsSchema } from './schema.bundle.ts';

export type KeyPath = (string | number)[];

const TYPES = {
  string: 'settings.typeText',
  int: 'settings.typeCount',
  number: 'settings.typeNumber',
  boolean: 'settings.typeSwitch',
  array: 'settings.typeList',
} as const;

function pathOf(issue: core.$ZodIssue): KeyPath {
  return [...issue.path, ...(issue.code === 'unrecognized_keys' ? issue.keys.slice(0, 1) : [])] as KeyPath;
}

function expectation(issue: core.$ZodIssue): Phrase | string {
  if (issue.code === 'invalid_value') return issue.values.join(' | ');
  if (issue.code !== 'invalid_type') return phrase('settings.typeNumber');
  return phrase(TYPES[issue.expected as keyof typeof TYPES] ?? 'settings.typeObject');
}

function describe(issue: core.$ZodIssue): Phrase {
  const path = pathOf(issue);
  const key = path.join('.') || '$';
  if (issue.code !== 'unrecognized_keys') return phrase('settings.wrongValue', { key, expected: expectation(issue) });
  const known = keysAt(issue.path);
  const name = String(path.at(-1));
  // People often write `model` or `apiKey` at the top level, although it belongs under a provider.
  const misplaced = path.length === 1 && keysAt(['providers', '']).includes(name);
  const guess = misplaced ? `providers.NAME.${name}` : closest(name, known);
  return guess
    ? phrase('settings.misspeltKey', { key, guess })
    : phrase('settings.unknownKey', { key, known: known.join(', ') });
}

export function parseSettings(text: string, file: string): SettingsFile {
  const tree = parseDocument(text, file);
  if (!tree) return {};
  const { data, error } = settingsSchema.safeParse(getNodeValue(tree));
  // A misspelt key also leaves the right one missing, and is the more useful of the two to hear.
  const issue = error?.issues.find(({ code }) => code === 'unrecognized_keys') ?? error?.issues[0];
  if (!issue) return data ?? {};
  const path = pathOf(issue);
  const node = findNodeAtLocation(tree, path) ?? findNodeAtLocation(tree, path.slice(0, -1)) ?? tree;
  throw invalid(text, file, (node.parent?.type === 'property' ? node.parent : node).offset, describe(issue));
}

/** What is wrong with one setting on its own, if anything. With no value, only the key is checked. */
export function settingProblem(path: string[], value: unknown): Phrase | undefined {
  const alone = path.reduceRight((inner, key) => ({ [key]: inner }), value);
  const issue = settingsSchema.safeParse(alone).error?.issues.find(({ code, path: at }) => {
    const onPath = at.every((key, index) => index >= path.length || key === path[index]);
    return onPath && (value !== undefined || code === 'unrecognized_keys');
  });
  return issue && describe(issue);
}

/** The deny rules that can be made out in a file, however broken the rest of it is. */
export function denyRulesIn(text: string): string[] {
  const rules: string[] = [];
  try {
    visit(text, {
      // Returning false skips a value, which keeps the cost linear in a deeply nested file.
      onObjectBegin: (_offset, _length, _line, _column, path) => path().length < 2,
      onArrayBegin: (_offset, _length, _line, _column, path) => path().join('.') === 'permissions.deny',
      // Without these the parser never stops skipping.
      onObjectEnd() {},
      onArrayEnd() {},
      onLiteralValue(value, _offset, _length, _line, _column, path) {
        if (typeof value === 'string' && path().slice(0, 2).join('.') === 'permissions.deny') rules.push(value);
      },
    });
  } catch {
    // Nested beyond the stack. The rules found so far stand.
  }
  return rules;
}
