/** Translates Claude Code's permission rules into weft's. */
import { join } from 'node:path';
import { parseRule } from './rules.ts';

const TOOLS = new Map(
  Object.entries({
    Bash: 'shell',
    PowerShell: 'shell',
    Read: 'read',
    NotebookRead: 'read',
    Glob: 'glob',
    Grep: 'grep',
    LS: 'list',
    Edit: 'edit',
    MultiEdit: 'edit',
    NotebookEdit: 'edit',
    Write: 'write',
    WebFetch: 'web_fetch',
    WebSearch: 'web_search',
    Task: 'agent',
    Agent: 'agent',
    TodoWrite: 'todo',
    AskUserQuestion: 'ask',
  }).map(([theirs, ours]) => [theirs.toLowerCase(), ours]),
);
const PATH_TOOLS = ['read', 'glob', 'grep', 'list', 'edit', 'write'];

/** The name under which a rule refers to one named sub-agent. */
export const namedAgentRule = (name: string): string => `agent.${name}`;

/**
 * `npm run test:*` means `npm run test *` in Claude Code. A rule that restricts also keeps the literal reading, so that
 * it covers `npm run test:unit`.
 */
function commandPatterns(pattern: string, restricts: boolean): string[] {
  const spaced = pattern.replace(/ ?:\*$/, ' *');
  return restricts ? [spaced, pattern] : [spaced];
}

/** `//x` is absolute, `/x` starts at `root`, and the rest is read as in `.gitignore`. */
function pathPatterns(pattern: string, restricts: boolean, root: string): string[] {
  if (pattern.startsWith('!')) return [];
  // weft's rules take brackets as text.
  const forms = restricts ? [pattern, pattern.replace(/\[[^\]/]+\]/g, '?')] : [pattern];
  return forms.flatMap((form) => {
    if (form.startsWith('//')) return form.slice(1);
    if (form.startsWith('/')) return restricts ? [join(root, form), form] : join(root, form);
    if (/^\*+$/.test(form)) return '**';
    // A path that starts with `~`, `.`, `..` or `**/` means the same in weft.
    if (/^~|^\.\.?(\/|$)|^\*\*\//.test(form)) return form;
    // To restrict, `name/**` applies at any depth. To allow, a name without a folder does.
    const atAnyDepth = restricts ? /^[^/]+\/\*\*$/.test(form) : !/\/./.test(form);
    return atAnyDepth ? [form, `**/${form}`] : form;
  });
}

function candidates(written: string, restricts: boolean, root: string): string[] {
  const [, name = '', inner] = /^([^(]*)(?:\((.*)\))?$/s.exec(written.trim()) ?? [];
  const pattern = inner?.trim() ?? '';
  const whole = pattern === '' || pattern === '*';
  if (name.startsWith('mcp__')) return whole ? [name] : [];
  if (restricts && name === '*' && whole) return [...TOOLS.values(), 'mcp'];
  // The model takes up a skill by reading its file.
  if (restricts && name === 'Skill' && !whole)
    return ['.', '~'].map((top) => `read(${top}/.claude/skills/${pattern.replace(/[ :]\*$/, '')}/SKILL.md)`);
  const tool = TOOLS.get(name.toLowerCase());
  if (restricts && tool === 'agent' && !whole) return [namedAgentRule(pattern)];
  // A ban on reading also covers the search that shows a file's lines.
  if (restricts && name.toLowerCase() === 'read' && whole) return ['read', 'grep'];
  // A rule for all notebooks says nothing about other files, so it is not translated into a rule for `read` or `edit`.
  if (!tool || (name.startsWith('Notebook') && whole)) return [];
  const each = (patterns: string[]): string[] => patterns.map((one) => `${tool}(${one})`);
  if (PATH_TOOLS.includes(tool) && pattern) return each(pathPatterns(pattern, restricts, root));
  if (whole || (tool === 'web_fetch' && pattern === 'domain:*')) return [tool];
  if (tool === 'shell') return each(commandPatterns(pattern, restricts));
  return tool === 'web_fetch' ? each([pattern.replace(/^domain:/, '')]) : [];
}

/**
 * The weft rules that together mean the same; none if weft cannot express it. `restricts` is set for a deny or an ask
 * rule. `root` is the folder that a path with one leading slash starts from.
 */
export function translateRule(written: string, restricts: boolean, root: string): string[] {
  return [...new Set(candidates(written.replaceAll('\u00a0', ' '), restricts, root))].filter((rule) => parseRule(rule));
}
