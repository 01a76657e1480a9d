/** The syntax of rules: a tool's name, alone or with a pattern in parentheses. */
import { WeftError } from '../core/errors.ts';
import { phrase } from './phrases.ts';

export type RuleKind = 'shell' | 'unsandboxed' | 'input' | 'read' | 'edit' | 'host';

export interface Rule {
  text: string;
  /** In lower case. */
  tool: string;
  /** Absent for a bare name. */
  kind?: RuleKind;
  pattern: string;
  /** The folder that a relative path starts from, where that is not the project. */
  base?: string;
}

export interface Rules {
  allow: Rule[];
  deny: Rule[];
}

const KINDS = new Map<string, RuleKind>([
  ['shell', 'shell'],
  ['unsandboxed', 'unsandboxed'],
  ['input', 'input'],
  ['read', 'read'],
  ['list', 'read'],
  ['glob', 'read'],
  ['grep', 'read'],
  ['edit', 'edit'],
  ['write', 'edit'],
  ['web_fetch', 'host'],
  ['web_search', 'host'],
  ['network', 'host'],
]);
const MAX_RULE_CHARS = 10_000;
/** The most wildcards in a path. Each one multiplies the worst time that a match can take. */
const MAX_WILDCARDS = 6;
const MAX_COMMAND_STARS = 100;
const BALANCED_QUOTES = /^(?:[^'"\\]|\\.|\\$|'[^']*'|"(?:[^"\\]|\\.)*")*$/s;
const HOST = /^(\*\.)?([\w.\u0080-\uffff-]+|\[[\da-fA-F:.]+\])(:\d+)?$/;

/** Lower case and ASCII, as in a parsed URL. Nothing if it is no host name. */
function hostPattern(pattern: string): string | undefined {
  const [, anySubdomain = '', name, port = ''] = HOST.exec(pattern) ?? [];
  if (!name || !URL.canParse(`http://${name}`)) return undefined;
  return anySubdomain + new URL(`http://${name}`).hostname.replace(/\.$/, '') + port;
}

/** Nothing if the text is not a rule. */
export function parseRule(written: string, base?: string): Rule | undefined {
  const text = written.trim();
  const [, name, inner] = (text.length <= MAX_RULE_CHARS && /^([\w.-]+\*?)(?:\((.*)\))?$/s.exec(text)) || [];
  if (!name) return undefined;
  // Other agents call the shell tool `Bash`, and a deny rule under that name must still deny.
  const tool = name.toLowerCase().replace(/^bash$/, 'shell');
  const kind = KINDS.get(tool);
  const given = inner?.trim();
  if (given === undefined || (given === '*' && kind && kind !== 'read' && kind !== 'edit'))
    return { text, tool, pattern: '' };

  const pattern = kind === 'host' ? hostPattern(given) : given;
  if (!kind || !pattern) return undefined;
  const isCommand = kind === 'shell' || kind === 'unsandboxed' || kind === 'input';
  const sound = isCommand
    ? BALANCED_QUOTES.test(pattern) && pattern.split('*').length - 1 <= MAX_COMMAND_STARS
    : (pattern.match(/\*+|\{/g)?.length ?? 0) <= MAX_WILDCARDS;
  return sound ? { text, tool, kind, pattern, base } : undefined;
}

export function checkRule(written: string): Rule {
  const rule = parseRule(written);
  if (!rule) throw new WeftError(phrase('rule.malformed', { rule: written.slice(0, 200) }), 'usage');
  return rule;
}

/** Whether a bare rule names the tool. `mcp__server` and `mcp__server__*` name all of a server's. */
export function namesTool({ kind, tool }: Rule, toolName: string): boolean {
  if (kind) return false;
  const name = toolName.toLowerCase();
  if (tool.endsWith('*')) return name.startsWith(tool.slice(0, -1));
  return (
    name === tool || (tool === 'edit' && name === 'write') || (/^mcp(__|$)/.test(tool) && name.startsWith(`${tool}__`))
  );
}

/** A rule without a port matches every port. */
export function matchesHost({ kind, pattern }: Rule, host: string): boolean {
  if (kind !== 'host') return false;
  const whole = host.toLowerCase().replace(/\.(?=(:\d+)?$)/, '');
  const withDefaultPorts = /:\d+$/.test(whole) ? [whole.replace(/:\d+$/, '')] : [`${whole}:80`, `${whole}:443`];
  return [whole, ...withDefaultPorts].some((form) =>
    pattern.startsWith('*.') ? form.endsWith(pattern.slice(1)) : form === pattern,
  );
}

/** Quotes a word for a POSIX shell or a rule, where it needs that. */
export function quote(word: string): string {
  return /^[\p{L}\p{N}_@%+=:,./~-]+$/u.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`;
}
