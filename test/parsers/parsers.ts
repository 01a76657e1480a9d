/** Each parser of text that weft does not control, with the pieces that its syntax is made of. */
import { parseDotenv } from '../../src/config/dotenv.bundle.ts';
import { denyRulesIn, parseSettings } from '../../src/config/file.ts';
import { importsOf } from '../../src/config/instruction-files.ts';
import { WeftError } from '../../src/core/errors.ts';
import { parseSpec } from '../../src/features/loop/spec.ts';
import { fillTemplate } from '../../src/features/markdown-commands/template.ts';
import { secretsInDotenv, secretsInJson } from '../../src/features/secrets/values.ts';
import { Keyboard } from '../../src/frontends/tui/screen/keyboard.ts';
import { drawMarkdown } from '../../src/frontends/tui/transcript/markdown.ts';
import { parseFrontMatter } from '../../src/host/front-matter.ts';
import { fieldList } from '../../src/host/markdown-files.ts';
import { allows, denies } from '../../src/policy/command-patterns.ts';
import { parseRule } from '../../src/policy/rules.ts';
import { splitWords } from '../../src/runtime/extensions.ts';
import { expandLine } from '../../src/shell/expansion.ts';

interface Parser {
  pieces: string[];
  parse(text: string): unknown;
}

const NOWHERE = { userHome: '/nowhere' };
const pieces = (...lists: string[]) => ['a', ' ', '\n', '語', '\\', ...lists.join('¦').split('¦')];
const words = ['git', 'push', '-f'].map((text) => ({ text, kind: 'literal' as const }));

export const PARSERS: Record<string, Parser> = {
  rules: {
    pieces: pieces(`(¦)¦*¦**/¦{¦}¦,¦'¦"¦:¦[¦.¦-f¦git `),
    parse(text) {
      for (const tool of ['edit', 'web_fetch']) parseRule(`${tool}(${text})`);
      const rule = parseRule(`shell(${text})`);
      return rule && [allows(rule, { assignments: [], words }), denies(rule, words)];
    },
  },
  shell: {
    pieces: pieces(`$(¦\${¦$((¦(¦)¦{¦}¦[¦[[ ¦'¦"¦\`¦;¦|¦>¦<<a¦=¦,¦env ¦sh -c ¦if ¦#`),
    parse: (text) => Promise.all([expandLine(text, 'posix'), expandLine(text, 'powershell')]),
  },
  spec: {
    pieces: pieces('# Checks\n¦# Steps\n¦#¦- ¦- [ ] ¦1¦`¦`a b`¦```¦*¦_¦:¦Check: ¦<!--¦---\n¦.¦exit ¦\r'),
    parse: (text) => parseSpec(text, () => true),
  },
  markdown: {
    pieces: pieces('*¦_¦`¦```ts\n¦```html\n¦|¦|a|\n|-|\n|¦[¦](¦<¦> ¦- ¦# ¦"¦/*¦\t¦\x1b¦\u0301¦~'),
    parse: (text) => drawMarkdown(text, 40),
  },
  keys: {
    pieces: pieces('\x1b¦\x1b[¦\x1b]¦\x1b[200~¦\x1b[201~¦\x1b[A¦\x1b[9999999u¦1¦;¦u¦\r¦\t¦\x7f¦\ud83d'),
    parse: (text) => new Keyboard(() => {}).feed(text),
  },
  settings: {
    pieces: pieces('{¦}¦[¦]¦"¦:¦,¦1¦//¦/*¦{"permissions":¦{"deny":[¦"a",¦{"__proto__":¦null'),
    parse(text) {
      denyRulesIn(text);
      secretsInJson(text);
      try {
        parseSettings(text, 'config.json');
      } catch (error) {
        // Callers report nesting beyond the stack as a file that cannot be read.
        if (!(error instanceof WeftError || String(error).includes('call stack'))) throw error;
      }
    },
  },
  dotenv: {
    pieces: pieces(`KEY=¦a=¦a:¦=¦'¦"¦#¦export ¦://¦:¦@¦\${`),
    parse: (text) => [secretsInDotenv(text), parseDotenv(text)],
  },
  'skills and instructions': {
    pieces: pieces('---\n¦description: ¦globs: ¦- ¦[¦{¦}¦,¦"¦\'¦`¦```¦!`¦@¦.¦awk ¦$1¦$ARGUMENTS'),
    parse(text) {
      const { fields, body } = parseFrontMatter(`---\n${text}\n---\n${text}`);
      return [
        fieldList(fields.globs),
        fillTemplate({ body, first: 0 }, 'a b'),
        importsOf(NOWHERE, '/nowhere/a.md', text),
      ];
    },
  },
  arguments: {
    pieces: pieces(`'¦"¦=¦a="¦-¦$1¦\${1:-¦}¦$ARGUMENTS[`),
    parse: (text) => [splitWords(text), fillTemplate({ body: text, first: 1 }, 'a b')],
  },
};
