import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parentPort } from 'node:worker_threads';
import { brotliDecompressSync } from 'node:zlib';
import { Language as Grammar, type Node, Parser } from 'web-tree-sitter';
import { withoutMacros } from './c-macros.ts';
import { definitionsUnder } from './definitions.ts';
import type { Answers, Question, SyntaxProblem } from './types.ts';

const MAX_ERRORS = 200;
const QUOTED_CHARS = 40;
const parsers = new Map<string, Parser>();

function wasm(name: string): Buffer {
  return brotliDecompressSync(readFileSync(join(__dirname, 'grammars', `${name}.wasm.br`)), { chunkSize: 1 << 20 });
}

async function parserFor(language: string): Promise<Parser> {
  if (parsers.size === 0) await Parser.init({ wasmBinary: wasm('runtime') });
  const parser = parsers.get(language) ?? new Parser().setLanguage(await Grammar.load(wasm(language)));
  parsers.set(language, parser);
  return parser;
}

function errorsUnder(node: Node): SyntaxProblem[] {
  if (!node.hasError && !node.isMissing) return [];
  const inner = node.children.flatMap(errorsUnder);
  if (inner.length > 0) return inner;
  // The parser gives up on the whole file when something in it is never closed, and the start says nothing of where.
  if (node.isError && !node.parent)
    return [{ line: node.endPosition.row || 1, column: 1, message: 'the file ends inside a block, bracket or string' }];
  const quoted = JSON.stringify(node.text.trim().split(/\r?\n/, 1)[0]?.slice(0, QUOTED_CHARS));
  const message = node.isMissing ? `missing ${node.type}` : `unexpected ${quoted}`;
  return [{ line: node.startPosition.row + 1, column: node.startPosition.column + 1, message }];
}

async function answer({ want, text, language }: Question): Promise<Answers[keyof Answers]> {
  if (language === 'markdown') return want === 'errors' ? [] : (await import('./markdown.ts')).sectionsOf(text);
  const tree = (await parserFor(language)).parse(language === 'c' || language === 'cpp' ? withoutMacros(text) : text);
  if (!tree) throw new Error('The parser gave no tree');
  try {
    return want === 'errors'
      ? errorsUnder(tree.rootNode).slice(0, MAX_ERRORS)
      : definitionsUnder(tree.rootNode, text, language);
  } finally {
    tree.delete();
  }
}

parentPort?.on('message', async (question: Question) => parentPort?.postMessage(await answer(question)));
