/** Finds what other agents hold in the user's home. It opens only the files named here, and none of them is a login. */
import { existsSync } from 'node:fs';
import { basename, dirname, join, relative } from 'node:path';
import { type ParseError, parse } from 'jsonc-parser';
import { readClaudeSettings } from '../../config/claude-settings.ts';
import { codexServer, geminiServer, objectIn, plainServer, textsIn } from '../../config/foreign-servers.ts';
import { anchorImports, rulesIn } from '../../config/instruction-files.ts';
import { readToml } from '../../config/server-files.ts';
import { WeftError } from '../../core/errors.ts';
import type { JsonObject } from '../../core/messages.ts';
import { namesIn, readText } from '../../host/files.ts';
import { Finder } from '../../host/finder.ts';
import type { Phrase } from '../../i18n/index.ts';
import { translateRule } from '../../policy/claude-rules.ts';
import { parseRule, quote } from '../../policy/rules.ts';
import type { FeatureContext } from '../../runtime/context.ts';
import { reportMisnamed, shortPath, skipped } from '../../runtime/extensions.ts';
import { homesOf } from './homes.ts';
import { phrase } from './phrases.ts';

/** Claude Code keeps its history of every project in the file that holds its servers. */
const MAX_BYTES = 100_000_000;

/** One thing that the user can pick. `source` is the file that it was found in. */
export type Finding = { source: string } & (
  | { kind: 'instructions' /** Its path under `$WEFT_HOME/rules`. */; name: string; text: string }
  | { kind: 'rules'; allow: string[]; deny: string[] }
  | { kind: 'server'; name: string; entry: JsonObject }
);

/** What else each agent may keep in its folder. */
const NOT_COPIED = {
  claude: ['output-styles', 'plugins/installed_plugins.json'],
  codex: ['hooks.json', 'prompts', 'skills'],
  cursor: ['commands', 'hooks.json', 'skills'],
  gemini: ['commands', 'extensions', 'policies', 'skills'],
};
const GEMINI_TOOLS = new Map(
  Object.entries({
    read_file: 'read',
    write_file: 'write',
    replace: 'edit',
    web_fetch: 'web_fetch',
    google_web_search: 'web_search',
  }),
);

type WrittenRules = Partial<Record<'allow' | 'ask' | 'deny', string[]>>;

class Survey {
  readonly findings: Finding[] = [];
  /** What was found and cannot be copied. */
  readonly remarks: Phrase[] = [];
  readonly find = new Finder();
  readonly #context: FeatureContext;

  constructor(context: FeatureContext) {
    this.#context = context;
  }

  /** Passes the file's text to `use`. A file that cannot be read is reported, and the survey goes on. */
  async file(path: string, use: (text: string, source: string) => unknown): Promise<void> {
    const source = this.find.one(dirname(path), basename(path));
    try {
      const text = await readText(source, MAX_BYTES);
      if (text?.trim()) await use(text, source);
    } catch (error) {
      this.remarks.push(skipped(shortPath(this.#context.places, source), error));
    }
  }

  json(source: string, use: (file: JsonObject, source: string) => void): Promise<void> {
    return this.file(source, (text) => {
      const errors: ParseError[] = [];
      const file: unknown = parse(text, errors, { allowTrailingComma: true });
      if (errors.length > 0) throw new WeftError(phrase('import.malformed'));
      use(objectIn(file), source);
    });
  }

  instructions(source: string, name: string): Promise<void> {
    return this.file(source, (text) =>
      this.findings.push({
        kind: 'instructions',
        source,
        name,
        text: anchorImports(this.#context.places, source, text),
      }),
    );
  }

  /** The first of the files that holds any text, in any letter case. */
  async firstInstructions(folder: string, files: string[], name: string): Promise<void> {
    const before = this.findings.length;
    for (const path of files.flatMap((file) => this.find.all(folder, file)))
      if (this.findings.length === before) await this.instructions(path, name);
  }

  async ruleFolder(home: string, agent: string): Promise<void> {
    const folder = this.find.one(home, 'rules');
    for (const path of rulesIn(folder)) await this.instructions(path, join(agent, relative(folder, path)));
  }

  notCopied(source: string, what: string[]): void {
    if (what.length > 0)
      this.remarks.push(
        phrase('import.notCopied', { path: shortPath(this.#context.places, source), what: what.join(', ') }),
      );
  }

  rules(source: string, written: WrittenRules, translate: (rule: string, restricts: boolean) => string[]): void {
    const lost = (written.ask ?? []).map((rule) => `ask ${rule}`);
    const translated = (list: 'allow' | 'deny'): string[] =>
      (written[list] ?? []).flatMap((rule) => {
        const rules = translate(rule, list === 'deny').filter((one) => parseRule(one));
        if (rules.length === 0) lost.push(`${list} ${rule}`);
        return rules;
      });
    // weft's settings have no ask rules, so an allow rule that one of them narrows would allow too much.
    const program = (rule: string): string => rule.replace(/ .*/s, '');
    const asked = (written.ask ?? []).flatMap((rule) => translate(rule, true)).map(program);
    const allow = translated('allow').filter((rule) => {
      const narrowed = asked.some((other) => other.startsWith(program(rule).replace(/\)$/, '')));
      if (narrowed) lost.push(`allow ${rule}`);
      return !narrowed;
    });
    const deny = translated('deny');
    if (allow.length + deny.length > 0) this.findings.push({ kind: 'rules', source, allow, deny });
    this.notCopied(source, lost);
  }

  servers(source: string, entries: unknown, convert: (entry: JsonObject, name: string) => JsonObject): void {
    for (const [name, given] of Object.entries(objectIn(entries))) {
      const entry = objectIn(given);
      const converted = convert(entry, name);
      if (!converted.url && !converted.command) {
        this.notCopied(source, [name]);
        continue;
      }
      this.findings.push({ kind: 'server', source, name, entry: converted });
      this.notCopied(
        source,
        ['oauth', 'bearer_token', 'headersHelper', 'envFile'].flatMap((key) => (key in entry ? `${name}.${key}` : [])),
      );
    }
  }
}

async function claudeCode(survey: Survey, home: string, state: string, project: string): Promise<void> {
  await survey.firstInstructions(home, ['CLAUDE.md'], 'claude-code.md');
  await survey.ruleFolder(home, 'claude-code');
  await survey.file(join(home, 'settings.json'), async (_text, source) => {
    const { deny, grants: { allow, ...others } = {}, otherKeys, problem } = await readClaudeSettings(source);
    if (problem) throw new WeftError(problem);
    // Its ask rules are not copied, because weft applies them straight from this file.
    survey.rules(source, { allow, deny }, (rule, restricts) => translateRule(rule, restricts, home));
    survey.notCopied(source, [...Object.keys(others), ...otherKeys]);
  });
  await survey.json(state, ({ mcpServers, projects }) =>
    survey.servers(
      state,
      { ...objectIn(mcpServers), ...objectIn(objectIn(objectIn(projects)[project]).mcpServers) },
      plainServer,
    ),
  );
}

/** Codex writes each rule as `prefix_rule(pattern = ["git", ["add", "rm"]], decision = "allow")`. */
function codexRules(text: string): WrittenRules {
  const rules = { allow: [] as string[], ask: [] as string[], deny: [] as string[] };
  for (const call of text
    .replace(/^\s*#.*/gm, '')
    .split(/\bprefix_rule\s*\(/)
    .slice(1)) {
    const pattern: unknown = parse(call.replace(/^.*?\bpattern\s*=\s*/s, ''), [], { allowTrailingComma: true });
    const commands = [pattern]
      .flat()
      .reduce<string[]>(
        (starts, word) => starts.flatMap((start) => [word].flat().map((one) => `${start}${quote(String(one))} `)),
        [''],
      );
    const decision = /\bdecision\s*=\s*["'](\w+)/.exec(call)?.[1] ?? 'allow';
    if (Array.isArray(pattern) && pattern.length > 0)
      rules[decision === 'allow' ? 'allow' : decision === 'forbidden' ? 'deny' : 'ask'].push(
        ...commands.map((command) => `shell(${command}*)`),
      );
  }
  return rules;
}

async function codex(survey: Survey, home: string): Promise<void> {
  await survey.firstInstructions(home, ['AGENTS.override.md', 'AGENTS.md'], 'codex.md');
  await survey.file(join(home, 'config.toml'), async (text, source) => {
    const { mcp_servers, developer_instructions, ...others } = await readToml(source, text);
    if (typeof developer_instructions === 'string')
      survey.findings.push({ kind: 'instructions', source, name: 'codex-config.md', text: developer_instructions });
    survey.servers(source, mcp_servers, codexServer);
    survey.notCopied(source, Object.keys(others));
  });
  const rules = survey.find.one(home, 'rules');
  for (const name of namesIn(rules).filter((one) => /\.rules$/i.test(one)))
    await survey.file(join(rules, name), (text, source) => survey.rules(source, codexRules(text), (rule) => [rule]));
}

async function cursor(survey: Survey, home: string): Promise<void> {
  await survey.ruleFolder(home, 'cursor');
  await survey.json(join(home, 'mcp.json'), ({ mcpServers }, source) =>
    survey.servers(source, mcpServers, plainServer),
  );
  await survey.json(join(home, 'cli-config.json'), ({ permissions }, source) => {
    const { allow, deny } = objectIn(permissions);
    // `Shell(git)` covers every git command. Paths are absolute when they start with a slash.
    const asClaudes = (rule: string): string =>
      rule.replace(/^Shell\((.*?)(?::\*)?\)$/, 'Bash($1:*)').replace(/^(Read|Write)\(\//, '$1(//');
    survey.rules(source, { allow: textsIn(allow), deny: textsIn(deny) }, (rule, restricts) =>
      translateRule(asClaudes(rule), restricts, home),
    );
  });
}

async function gemini(survey: Survey, home: string): Promise<void> {
  await survey.firstInstructions(home, ['GEMINI.md'], 'gemini.md');
  await survey.json(join(home, 'settings.json'), ({ mcpServers, mcp, tools, excludeTools }, source) => {
    const { allowed: only, excluded } = objectIn(mcp);
    const isOff = (name: string): boolean =>
      textsIn(excluded).includes(name) || (!!only && !textsIn(only).includes(name));
    survey.servers(source, mcpServers, (entry, name) =>
      geminiServer({ ...entry, ...(isOff(name) && { disabled: true }) }),
    );
    const { allowed, exclude = excludeTools } = objectIn(tools);
    survey.rules(source, { allow: textsIn(allowed), deny: textsIn(exclude) }, (rule) => {
      const [isShell, start] = /^(?:run_shell_command|ShellTool)(?:\((.+)\))?$/.exec(rule) ?? [];
      return isShell ? [start ? `shell(${start} *)` : 'shell'] : [GEMINI_TOOLS.get(rule) ?? []].flat();
    });
  });
}

export async function surveyHomes(context: FeatureContext): Promise<Pick<Survey, 'findings' | 'remarks'>> {
  const [survey, homes] = [new Survey(context), homesOf(context)];
  await claudeCode(survey, homes.claude, homes.claudeState, context.places.project);
  await codex(survey, homes.codex);
  await cursor(survey, homes.cursor);
  await gemini(survey, homes.gemini);
  for (const [agent, names] of Object.entries(NOT_COPIED)) {
    const home = homes[agent as keyof typeof NOT_COPIED];
    survey.notCopied(
      home,
      names.filter((name) => existsSync(join(home, name))),
    );
  }
  for (const misnamed of survey.find.misnamed) reportMisnamed(context, misnamed);
  return survey;
}
