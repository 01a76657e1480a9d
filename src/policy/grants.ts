/** The rules that a person added: for this run in memory, and for this project in a file under `$WEFT_HOME`. */
import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { messageOf, WeftError } from '../core/errors.ts';
import { readText } from '../host/files.ts';
import { replacePrivateFile } from '../host/records.ts';
import { phrase } from './phrases.ts';
import { checkRule } from './rules.ts';

export type GrantScope = 'session' | 'project';
export type RuleLists = Record<'allow' | 'deny', string[]>;

const VERSION = 1;

export class Grants {
  session: RuleLists = { allow: [], deny: [] };
  project: RuleLists = { allow: [], deny: [] };
  readonly #path: string;

  constructor(projectData: string) {
    this.#path = join(projectData, 'permissions.json');
  }

  async load(): Promise<void> {
    try {
      const text = existsSync(this.#path) ? await readText(this.#path) : undefined;
      const { version = VERSION, allow = [], deny = [] } = JSON.parse(text?.trim() || '{}');
      if (version !== VERSION) throw new Error(`version ${version}`);
      if (!Array.isArray(allow) || !Array.isArray(deny)) throw new Error('allow, deny: […]');
      for (const rule of [...allow, ...deny]) checkRule(rule);
      if (JSON.stringify({ allow, deny }) !== JSON.stringify(this.project)) this.project = { allow, deny };
    } catch (error) {
      throw new WeftError(phrase('permissions.unreadable', { path: this.#path, detail: messageOf(error) }), 'usage');
    }
  }

  add(scope: GrantScope, list: keyof RuleLists, rules: string[]): Promise<void> {
    const texts = rules.map((rule) => checkRule(rule).text);
    return this.#change(scope, (lists) => ({ ...lists, [list]: [...new Set([...lists[list], ...texts])] }));
  }

  /** False if no such rule was granted. */
  async remove(rule: string): Promise<boolean> {
    await this.load();
    const scopes = (['session', 'project'] as const).filter((scope) =>
      Object.values(this[scope]).flat().includes(rule),
    );
    const without = (rules: string[]): string[] => rules.filter((other) => other !== rule);
    for (const scope of scopes)
      await this.#change(scope, ({ allow, deny }) => ({ allow: without(allow), deny: without(deny) }));
    return scopes.length > 0;
  }

  /** Adds the kept rules to those of `other`, and deletes their file. */
  async moveTo(other: Grants): Promise<void> {
    if (!existsSync(this.#path)) return;
    await this.load();
    for (const list of ['allow', 'deny'] as const) await other.add('project', list, this.project[list]);
    rmSync(this.#path, { force: true });
  }

  async #change(scope: GrantScope, update: (lists: RuleLists) => RuleLists): Promise<void> {
    if (scope === 'session') {
      this.session = update(this.session);
      return;
    }
    // Another weft may have added rules meanwhile.
    await this.load();
    const lists = update(this.project);
    replacePrivateFile(this.#path, `${JSON.stringify({ version: VERSION, ...lists }, null, 2)}\n`);
    this.project = lists;
  }
}
