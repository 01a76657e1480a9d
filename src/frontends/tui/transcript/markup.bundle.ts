export * as grammars from '@speed-highlight/core/languages';
export { tokenizeWith } from '@speed-highlight/core/tokenize';
export { Lexer, Marked } from 'marked';
export { default as cjkFriendly } from 'marked-cjk-friendly';
