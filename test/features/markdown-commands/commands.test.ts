import fc from 'fast-check';
import { expect, test } from 'vitest';
import { fillArguments } from '../../../src/features/markdown-commands/files.ts';
import { splitWords } from '../../../src/runtime/extensions.ts';
import { model, workspace } from '../../support/index.ts';

const _skill = (name: string, description = `About ${name}`, more = '') =>
  `---\nname: ${name}\ndescription: ${description}\n${more}---\nBody of ${name}\n`;

test('a Markdown command in a subfolder takes arguments', async () => {
  const project = workspace({ '~/.claude/commands/git/Fix.MD': 'Fix $1 as "$2" for $5.00. All: $ARGUMENTS' });
  const scripted = await model();
  await project.run(['-p', `/git:fix #7 "a $1 $& b"`, ...scripted.flags()]);
  expect(scripted.requests[0]?.items.at(-1)).toMatchObject({
    text: 'Fix #7 as "a $1 $& b" for $5.00. All: #7 "a $1 $& b"',
  });
});

test('an argument arrives unchanged, with or without a placeholder', () => {
  const argument = fc.array(fc.oneof(fc.string(), fc.constantFrom('$1', '$&', '$ARGUMENTS')), { minLength: 1 });
  fc.assert(
    fc.property(argument, (parts) => {
      const text = `x${parts.join('')}`;
      expect(fillArguments('<$ARGUMENTS>', text)).toBe(`<${text}>`);
      expect(fillArguments('Do', text)).toBe(`Do\n\n${text}`);
    }),
  );
});

test('quoted words come back as they were', () => {
  fc.assert(
    fc.property(fc.array(fc.string().filter((word) => !word.includes('"'))), (words) => {
      expect(splitWords(words.map((word) => `"${word}"`).join(' '))).toEqual(words);
    }),
  );
  expect(splitWords(`don't stop a="b c" it's`)).toEqual(["don't", 'stop', 'a=b c', "it's"]);
});
