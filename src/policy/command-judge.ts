/** Judges a command line part by part. Loaded only when a verdict depends on what the line holds. */
import { existsSync, statSync } from 'node:fs';
import { basename, dirname, isAbsolute } from 'node:path';
import { attempt } from '../core/errors.ts';
import { isInside, realPath, type Target } from '../host/paths.ts';
import type { Word } from '../shell/analysis.ts';
import {
  destinationOf,
  expandLine,
  foldersOf,
  isWrapper,
  type Line,
  type Part,
  targetsOf,
  withoutLeftFolder,
} from '../shell/expansion.ts';
import { exclusions, fileUse } from '../shell/file-use.ts';
import {
  excludedFolders,
  expandingWords,
  followsLinks,
  foundFolders,
  inspectedPaths,
  pathListOption,
  searchedFolders,
  showsFoundFiles,
  showsOnlyNames,
} from '../shell/inspection.ts';
import { launchedBy, programOf } from '../shell/programs.ts';
import { allows, denies, deniesLine, suggestPattern } from './command-patterns.ts';
import type { Need, PolicyContext } from './context.ts';
import { linksBelow } from './links.ts';
import { type Access, deniedPlaces, denyingRule, fromRoot, isProtected, isSecret, pathNeeds } from './paths.ts';
import { phrase } from './phrases.ts';
import type { Rule, RuleKind } from './rules.ts';

const MAX_FILE_WORDS = 5000;
const MAX_PATH_CHARS = 1024;
const ACCESSES: Access[] = ['read', 'write'];
/** Expansions that `targetsOf` does not follow: braces around a way out, and a wildcard that may match `..`. */
const MAY_LEAVE = /\{(.*,)?[/~.]|\.\.\/.*\{|^[/~].*\{|(^|\/)\.[*?[][^/]*\//;

/** False for a device such as `/dev/null`, and for a word that only looks like a path. */
function holdsData(path: string): boolean {
  const stats = attempt(() => statSync(path));
  return stats !== undefined && (stats.isFile() || stats.isDirectory());
}

/** `--file=x`, `of=x`, `@x`, `-fx` and `HEAD:x` all name `x`. */
function readings(word: Word): Word[] {
  if (word.text.length > MAX_PATH_CHARS) return [];
  const texts = [word.text, word.text.replace(/^.*[=:@]/s, ''), word.text.replace(/^-\w/, '')];
  return [...new Set(texts)].filter(Boolean).map((text) => ({ ...word, text }));
}

export class CommandJudge {
  readonly #context: PolicyContext;
  readonly #text: string;
  readonly #line: Line;
  readonly #where: ReturnType<typeof foldersOf>;

  private constructor(context: PolicyContext, text: string, line: Line) {
    this.#context = context;
    this.#text = text.trim();
    this.#line = line;
    this.#where = foldersOf(line, context.places);
    if (line.all.reduce((sum, { words }) => sum + words.length, line.redirections.length) > MAX_FILE_WORDS)
      line.parsed = false;
  }

  static async of(context: PolicyContext, text: string): Promise<CommandJudge> {
    return new CommandJudge(context, text, await expandLine(text, context.syntax()));
  }

  /**
   * The deny rule that the line breaks. If only running the line would show that, the result is a need for approval
   * instead.
   */
  denial(kinds: RuleKind[]): Rule | Need[] {
    const { all, parsed } = this.#line;
    const { deny } = this.#context.rules();
    const rules = deny.filter(({ kind }) => kind && kinds.includes(kind));
    const commands = all.flatMap(({ words }) => [words, launchedBy(words)]);
    const withAnswer = (answer: true | 'maybe'): Rule | undefined =>
      rules.find((rule) => commands.some((words) => denies(rule, words) === answer));
    const broken = withAnswer(true) ?? rules.find((rule) => deniesLine(rule, this.#text)) ?? this.#deniedFile(deny);
    if (broken) return broken;
    const unseen = !parsed || all.some(({ opaque }) => opaque);
    const doubted = withAnswer('maybe') ?? (unseen ? rules[0] : undefined);
    return doubted ? [{ reason: phrase('gate.mayBreakRule', { rule: doubted.text }) }] : [];
  }

  /** A search through a folder would read a denied path that lies in it, unless the line leaves that out by name. */
  searchDoubts(): Need[] {
    const context = this.#context;
    // Only denied places that exist, and are denied whole, are worth a question.
    const denied = deniedPlaces(context).filter(({ path, hasWildcard }) => !hasWildcard && existsSync(path));
    const showsFound = this.#line.all.some(({ words }) => showsFoundFiles(words));
    return this.#line.all.flatMap((part) => {
      const { words } = part;
      const searched = [...searchedFolders(part), ...(showsFound ? foundFolders(words) : [])];
      const named = searched.flatMap((word) => this.#targets(word) ?? []);
      const folders = [...named, ...((denied.length > 0 && this.#followedLinks(words, named)) || [])];
      const leftOut = [...exclusions(words), ...words.filter(({ text }) => /^(--glob=)?!/.test(text))];
      return denied
        .filter(({ path }) => folders.some((folder) => isInside(folder.path, path) || isInside(path, folder.path)))
        .filter(({ path }) => !leftOut.some(({ text }) => text.includes(basename(path))))
        .flatMap(({ path }) => denyingRule(context, 'read', { path, named: path }, true) ?? [])
        .map((rule) => ({ reason: phrase('gate.searchesDenied', { rule: rule.text }) }));
    });
  }

  /** The rule for exactly this line, if it can have one that fits in a flag. */
  wholeRule(kind: RuleKind): string | undefined {
    return this.#line.parsed && /^[^*\n]{1,200}$/.test(this.#text) ? `${kind}(${this.#text})` : undefined;
  }

  isAllowedWhole(kind: RuleKind): boolean {
    const exact = this.#line.parsed && !this.#text.includes('*');
    return exact && this.#context.rules().allow.some((rule) => rule.kind === kind && rule.pattern === this.#text);
  }

  /** The files that the line names, to read or to change them. */
  namedFiles(): string[] {
    return ACCESSES.flatMap((access) => this.#files(this.#line.all, access)).map(({ path }) => path);
  }

  /** Whether a redirection would write in the project. */
  writesProject(): boolean {
    return this.#redirected('write').some(({ path }) => this.#isInside(path));
  }

  /**
   * The permissions needed for the secret files that the line names. `isVisible` rules out those that the sandbox hides
   * anyway.
   */
  secretNeeds(isVisible: (path: string) => boolean): Need[] {
    const context = this.#context;
    const parts = this.#line.all.filter((part) => !this.#isSpelledOut(part));
    return ACCESSES.flatMap((access) =>
      this.#files(parts, access)
        .filter((target) => isSecret(context, target) && isVisible(target.path) && existsSync(target.path))
        .filter(({ path }) => statSync(path).isFile())
        .flatMap((target) => pathNeeds(context, 'shell', access, target)),
    );
  }

  /** The permissions that an unconfined line needs beyond the allow rules of this kind. */
  needs(kind: RuleKind): Need[] {
    const context = this.#context;
    const { parts, all, parsed, indirect, redirections } = this.#line;
    const rules = context.rules().allow.filter((rule) => rule.kind === kind);

    if (!parsed || indirect) return [{ reason: phrase('gate.unclear') }];

    const needs = parts.flatMap((part) => this.#partNeeds(part, rules, kind));
    for (const { target, writes } of redirections) {
      const known = target.kind === 'literal' && (this.#where.certain || isAbsolute(target.text));
      const found = (known &&
        this.#targets(target)?.flatMap((one) => pathNeeds(context, 'shell', writes ? 'write' : 'read', one))) || [{}];
      const reason = phrase(writes ? 'gate.redirects' : 'gate.readsFrom', { path: target.text });
      needs.push(...found.map((need: Need) => ({ ...need, reason: need.reason ?? reason })));
    }
    const loose = all.filter((part) => !this.#isSpelledOut(part));
    const guarded = this.#arguments(loose, 'write').filter((target) => isProtected(context, target));
    return [
      ...needs,
      ...guarded.flatMap((target) => pathNeeds(context, 'shell', 'write', target)),
      ...loose.flatMap((part) => this.#outsideNeeds(inspectedPaths(part), part.words)),
      ...this.#outsideNeeds(expandingWords(this.#line.loopWords), []),
    ];
  }

  /**
   * The permissions needed for paths outside the project, because a rule such as `cat *` or `ls *` reaches no further
   * than the `read` and `list` tools do.
   */
  #outsideNeeds(paths: Word[], command: Word[]): Need[] {
    const context = this.#context;
    const isUnknown = (word: Word): boolean =>
      !this.#targets(word) ||
      (word.kind !== 'literal' && MAY_LEAVE.test(word.text)) ||
      !(this.#where.certain || isAbsolute(word.text));
    const unknown = paths.find(isUnknown) ?? (paths.length > 0 ? pathListOption(command) : undefined);
    const folders = withoutLeftFolder(this.#text, this.#where.folders);
    const named = (unknown ? [] : paths)
      .flatMap(readings)
      .flatMap((word) => targetsOf(word, folders, context.places) ?? []);
    const links = this.#followedLinks(command, named);
    if (unknown || !links)
      return [{ reason: phrase('gate.mayReadOutside', { path: unknown?.text ?? programOf(command) }) }];
    // Listing a link in the project that leads to a file, such as `.venv/bin/python`, shows no other name.
    const isOwnName = ({ named, path }: Target): boolean =>
      showsOnlyNames(command) && this.#isInside(realPath(dirname(named))) && statSync(path).isFile();
    return [...named, ...links]
      .filter((target) => !this.#isInside(target.path) && holdsData(target.path) && !isOwnName(target))
      .flatMap((target) => pathNeeds(context, 'shell', 'read', target));
  }

  /** The links that the command would follow below these paths. Nothing if that cannot be told. */
  #followedLinks(command: Word[], starts: Target[]): Target[] | undefined {
    const folders = followsLinks(command) ? starts.map(({ path }) => path) : [];
    return linksBelow(folders, excludedFolders(command), (folder) => this.#isInside(folder));
  }

  #isInside(path: string): boolean {
    return fromRoot(this.#context, path) !== undefined;
  }

  #partNeeds(part: Part, rules: Rule[], kind: RuleKind): Need[] {
    if (this.#staysInside(part)) return [];
    const answers = rules.map((rule) => allows(rule, part));
    if (answers.includes('all')) return [];
    if (answers.includes('itself') && !part.opaque)
      return part.carried.flatMap((inner) => this.#partNeeds(inner, rules, kind));
    const pattern = part.opaque ? undefined : suggestPattern(part);
    return [{ rule: pattern && `${kind}(${pattern})` }];
  }

  /** A plain `cd` within the project needs no rule. */
  #staysInside(part: Part): boolean {
    const destination = destinationOf(part);
    if (destination?.kind !== 'literal' || part.words[0]?.text !== 'cd' || part.assignments.length > 0) return false;
    return this.#targets(destination)?.every(({ path }) => this.#isInside(path)) ?? false;
  }

  /** Whether a rule without wildcards allows the command. Such a rule also allows the files that it names. */
  #isSpelledOut(part: Part): boolean {
    const { allow } = this.#context.rules();
    return allow.some((rule) => rule.kind === 'shell' && !rule.pattern.includes('*') && allows(rule, part));
  }

  #deniedFile(deny: Rule[]): Rule | undefined {
    const context = this.#context;
    const noEdits = deny.find(({ kind, tool }) => !kind && tool === 'edit');
    if (noEdits && this.#line.redirections.some(({ writes }) => writes)) return noEdits;
    if (!deny.some(({ kind }) => kind === 'read' || kind === 'edit')) return undefined;
    const removing = this.#line.all.filter(({ words }) => programOf(words) === 'rm');
    const uses: [Access, Target[], whole: boolean][] = [
      ['read', this.#files(this.#line.all, 'read'), false],
      ['write', this.#files(this.#line.all, 'write'), false],
      ['write', this.#arguments(removing, 'write'), true],
    ];
    return uses.flatMap(([access, targets, whole]) =>
      targets.flatMap((one) => denyingRule(context, access, one, whole) ?? []),
    )[0];
  }

  #targets(word: Word): Target[] | undefined {
    return targetsOf(word, this.#where.folders, this.#context.places);
  }

  #files(parts: Part[], access: Access): Target[] {
    return [...this.#arguments(parts, access), ...this.#redirected(access)];
  }

  #arguments(parts: Part[], access: Access): Target[] {
    // A wrapper's arguments are those of the command that it carries.
    const plain = parts.filter((part) => !isWrapper(part));
    const words = plain.flatMap((part) => fileUse(part.words)[access === 'read' ? 'read' : 'written']);
    return words
      .slice(0, MAX_FILE_WORDS)
      .flatMap(readings)
      .flatMap((word) => this.#targets(word) ?? []);
  }

  #redirected(access: Access): Target[] {
    const chosen = this.#line.redirections.filter(({ writes }) => writes === (access === 'write'));
    return chosen.slice(0, MAX_FILE_WORDS).flatMap(({ target }) => this.#targets(target) ?? []);
  }
}
