import { expect, test } from 'vitest';
import type { Catalogue } from '../../src/i18n/index.ts';

import { shared } from '../../src/i18n/phrases.ts';

const files = import.meta.glob<{ phrase: { messages(): Catalogue } }>('../../src/**/phrases.ts', { eager: true });
const own = Object.values(files).flatMap(({ phrase }) => Object.entries(phrase.messages()));
const all = [...Object.entries(shared), ...own.filter(([code, texts]) => (shared as Catalogue)[code] !== texts)];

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
