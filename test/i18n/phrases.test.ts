import { expect, test } from 'vitest';
import type { Catalogue } from '../../src/i18n/index.ts';

const files = import.meta.glob<{ messages?: Catalogue; shared?: Catalogue }>('../../src/**/phrases.ts', {
  eager: true,
});
const all = Object.values(files).flatMap(({ messages, shared }) => Object.entries(messages ?? shared!));

test('every translation uses the placeholders of its English text', () => {
  const names = (text: string) => [...new Set(text.match(/\{\w+\}/g))].sort();
  expect(all.length).toBeGreaterThan(500);
  for (const [code, texts] of all) {
    for (const text of Object.values(texts)) expect(names(text), code).toEqual(names(texts.en));
  }
});

test('no two messages have the same code, which scripts see in notices', () => {
  const codes = all.map(([code]) => code);
  expect(codes.filter((code, index) => codes.indexOf(code) !== index)).toEqual([]);
});
