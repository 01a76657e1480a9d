/** The rules and folders in force, gathered from flags, settings and grants. */

import { statSync } from 'node:fs';
import { isAbsolute, join, relative } from 'node:path';
import { derived } from '../core/derived.ts';
import { WeftError } from '../core/errors.ts';
import { belongsToProject, isInside, locate, type Places, realPath } from '../host/paths.ts';
import type { PolicyContext } from '../policy/context.ts';
import { Grants } from '../policy/grants.ts';
import { checkRule, parseRule, type Rule, type Rules } from '../policy/rules.ts';
import type { FeatureContext } from './context.ts';
import { phrase } from './phrases.ts';

export interface Rulebook {
  grants: Grants;
  rules(): Rules;
  /** The rules that come from another agent's settings. They are part of `rules`. */
  foreign(): Rules;
  setForeign(rules: Rules): void;
  /** Replaces the allow rules that a command or a skill has brought for its turn. */
  setForTurn(allow: Rules['allow']): void;
  roots(): string[];
  /** Folders outside the project that the model may read unasked, such as memories and skills. */
  readable(): string[];
  allowReading(folders: string[]): void;
  /** Rereads the stored grants, and throws a usage error for a malformed rule or a missing folder. */
  load(): Promise<void>;
}

/** A project's deny rules apply without trust, so a malformed one must not be able to stop weft. */
function checkSettings(context: FeatureContext): void {
  const { permissions: { allow = [], deny = [] } = {}, untrustedDeny = [] } = context.settings;
  const tolerated = new Set(untrustedDeny);
  for (const text of [...allow, ...deny]) if (!tolerated.has(text)) checkRule(text);
  const malformed = untrustedDeny.find((text) => !parseRule(text));
  if (malformed !== undefined) context.notify(phrase('rule.malformed', { rule: malformed.slice(0, 200) }), 'warning');
}

/** In a copy of a project, a rule that restricts a path covers it both there and in the original. */
export function onBothSides({ project, origin, userHome }: Places, rule: Rule): Rule[] {
  if (!origin || (rule.kind !== 'read' && rule.kind !== 'edit')) return [rule];
  const path = rule.pattern.replace(/^~(?=\/|$)/, () => userHome);
  const moved = (from: string, to: string): string[] =>
    isInside(from, path) && path !== from ? [join(to, relative(from, path))] : [];
  // A name without a folder is covered at any depth.
  const starts = /\/.|^\.+$/.test(path) ? [origin.project, origin.cwd] : [join(origin.project, '**')];
  const twins = isAbsolute(path)
    ? [...moved(origin.project, project), ...moved(project, origin.project)]
    : starts.map((start) => join(start, path));
  return [rule, ...[...new Set(twins)].map((pattern) => ({ ...rule, pattern }))];
}

/** What the gate and the sandbox judge by. */
export function policyOf(context: FeatureContext): PolicyContext {
  return {
    ...context.rulebook,
    places: context.places,
    foldsCase: context.platform.foldsCase,
    mode: () => context.mode,
    syntax: () => context.shell.program.syntax,
    sandboxProblem: (confinement) => context.sandbox.problem(confinement),
  };
}

/** `shared` are the grants of the weft that opened this one. */
export function createRulebook(context: FeatureContext, shared?: Grants): Rulebook {
  const { places } = context;
  const { overrides } = context;
  let foreign: Rules = { allow: [], deny: [] };
  let forTurn: Rules['allow'] = [];
  const readable = new Set<string>();
  const grants = shared ?? new Grants(places.sharedData);
  /** A flag's relative path starts where it was typed; a stored one starts at the project. */
  const baseOf = (text: string, flags: string[] = []): string => (flags.includes(text) ? places.cwd : places.project);

  const rules = derived(
    () => [context.settings, grants.session, grants.project, foreign, forTurn],
    (): Rules => {
      const gather = (list: keyof Rules): Rules['allow'] =>
        [context.settings.permissions, grants.project, grants.session]
          .flatMap((source) => source?.[list] ?? [])
          .flatMap((text) => parseRule(text, baseOf(text, overrides[list])) ?? [])
          .concat(foreign[list]);
      return {
        allow: [...gather('allow'), ...forTurn],
        deny: gather('deny').flatMap((rule) => onBothSides(places, rule)),
      };
    },
  );
  const folderAt = (written: string): string =>
    locate({ ...places, cwd: baseOf(written, overrides.addDirs) }, written).path;
  const roots = derived(
    () => [context.settings],
    () => [places.project, ...(context.settings.permissions?.addDirs ?? []).map(folderAt)],
  );

  return {
    grants,
    rules,
    foreign: () => foreign,
    setForeign(given) {
      foreign = given;
    },
    setForTurn(allow) {
      if (allow.length + forTurn.length > 0) forTurn = allow;
    },
    roots,
    // A folder inside the project is left out, because it may be a link to anywhere.
    readable: () =>
      [context.session.outputsFolder, ...readable]
        .filter((folder) => !belongsToProject(places, folder))
        .map((folder) => realPath(folder)),
    allowReading(folders) {
      for (const folder of folders) readable.add(folder);
    },
    async load() {
      await grants.load();
      checkSettings(context);
      const path = overrides.addDirs?.find(
        (one) => !one || !statSync(folderAt(one), { throwIfNoEntry: false })?.isDirectory(),
      );
      if (path !== undefined) throw new WeftError(phrase('permissions.noFolder', { path }), 'usage');
    },
  };
}
