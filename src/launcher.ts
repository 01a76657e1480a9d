/** The `weft` command. It tunes V8, and loads the bundles through the code cache. */
import { openBundles } from './code-cache.ts';

const SETTLED_AFTER_MS = 1500;
const args = process.argv.slice(2);
const use = wayOfStarting();
/**
 * Waking V8's optimising compilers costs 10 MB, which pays only for code far hotter than their default asks. And its
 * space for new objects would grow to 64 MB in a long run, without making that run any faster. A regular expression
 * is compiled to machine code at once, because V8 would otherwise compile it twice by its second use.
 */
const V8_FLAGS = {
  'invocation-count-for-maglev': { usual: 400, tuned: 100_000 },
  'invocation-count-for-turbofan': { usual: process.versions.v8.startsWith('12.') ? 3000 : 10_000, tuned: 300_000 },
  'minimum-invocations-before-optimization': { usual: 2, tuned: 100_000 },
  'semi-space-growth-factor': { usual: 2, tuned: 1 },
  'regexp-tier-up-ticks': { usual: 1, tuned: 0 },
  // A headless task is short, so V8 should learn a function's types early, and wake its compiler's thread less often.
  ...(use === 'print' && {
    'invocation-count-for-feedback-allocation': { usual: 8, tuned: 2 },
    'baseline-batch-compilation-threshold': { usual: 4096, tuned: 65_536 },
  }),
};
/** Other versions name the flags differently, and would print an error. */
const tunesV8 = use !== 'command' && /^1[23]\./.test(process.versions.v8);

function wayOfStarting(): 'print' | 'editor' | 'command' | 'terminal' {
  if (args[0] === 'acp') return 'editor';
  if (args.includes('-p') || args.includes('--print')) return 'print';
  const mayBeSubcommand = /^[a-z]{3,10}$/.test(args[0] ?? '');
  return mayBeSubcommand || args.includes('--help') || args.includes('--version') ? 'command' : 'terminal';
}

function setFlags(which: 'usual' | 'tuned'): void {
  const flags = Object.entries(V8_FLAGS).map(([name, values]) => `--${name}=${values[which]}`);
  if (tunesV8) require('node:v8').setFlagsFromString(flags.join(' '));
}

/** Node's own code cache holds only under the usual flags. */
function loadBuiltIn(name: string): unknown {
  setFlags('usual');
  try {
    return require(name);
  } finally {
    setFlags('tuned');
  }
}

// Node loads these by itself, for the standard streams and for `parseArgs`, so they must come before the flags change.
if (tunesV8) require(use === 'terminal' ? 'node:tty' : 'node:net');
require('node:util').parseArgs({ args: [] });
setFlags('tuned');
const { main, saveCaches } = openBundles(process.env, use, loadBuiltIn);
// A session often ends by its window being closed, with no time left to save.
if (use === 'terminal' || use === 'editor') setTimeout(saveCaches, SETTLED_AFTER_MS).unref();
process.on('exit', saveCaches);
void main.main(args);
