/** Finds the steps, the acceptance criteria and the check commands in a Markdown spec. The model gets the whole text. */

export interface Item {
  text: string;
  commands: string[];
  /** Ticked in the spec. */
  done: boolean;
}

export interface Spec {
  steps: Item[];
  criteria: Item[];
}

type Section = 'goal' | 'steps' | 'constraints' | 'criteria' | 'other';

/** The headings of each section in English, Chinese, Japanese and Portuguese, in lower case and without accents. */
const HEADINGS: [Section, RegExp][] = [
  [
    'criteria',
    /^(acceptance( criteria.*| tests?)?|(success |completion )?criteria|definition of done|done when|checks?|verif(y|ication)|validation|[验驗]收(标准|標準|条件|要求|准则)?|(完成|成功)(标准|条件)|验证|检查|(受け?入れ?|完了|合格|達成)(条件|基準|テスト)|完了の定義|(検証|確認)(方法|項目)?|criterios?( de \p{L}+)?|definicao de pronto|aceitacao|verificac(ao|oes)|validacao)$/u,
  ],
  [
    'steps',
    /^((implementation )?(steps?|plan|tasks)( to (implement|do|take))?|tasks?( list)?|to-? ?dos?|checklist|(实施|实现|执行)?步[骤驟]|任[务務](列表|清单)?|(实施|实现)?计划|待办(事项)?|(作業|実装)?(手順|ステップ)|タスク(リスト)?|作業|やること|passo a passo|(lista de )?(passos?|etapas?|tarefas?|plano)( de implementacao)?)$/,
  ],
  [
    'constraints',
    /^(constraints?|rules|non-goals|out of scope|[约約]束(条件)?|限制(条件)?|制[約限](条件|事項)?|restric(ao|oes)|regras)$/,
  ],
  ['goal', /^(goals?|objectives?|目[标標的]|ゴール|objetivos?|metas?)$/],
];
/** A heading that is itself a step, such as "Step 2: …" or "第二步". */
const STEP_HEADING = /^(?:(?:step|passo|etapa|步[骤驟]|ステップ|手順)\s*[\d０-９一二三四五六七八九十]|第.{1,3}步)/i;
/**
 * A bulleted or numbered line. It captures the indentation, the content of a `[ ]` box if there is one, and the text.
 */
const LIST_ITEM =
  /^(\s*)(?:[-*+]\s+|[・•①-⑳]\s*|[(（]?[\d０-９]+(?:[.)]\s+|\.(?=\p{L})|[、．）]\s*))(?:\[([ xX]?)\]\s*)?(\S.*)$/u;
/** Front matter and comments, which a reader of the spec does not see. */
const UNSEEN = /^---\n[\w-]+:.*?\n---\n|(?<=^|\n) {0,3}<!--.*?(-->|$)/gs;
const SHELL_FENCE = /^(|sh|bash|zsh|shell|console|powershell|pwsh|cmd|bat)$/i;
const PROMPT = /^\s*\$ /;
/** A line of a script that goes on in the next one, or that has a comment, which would swallow whatever is joined to it. */
const REACHES_PAST_LINE = /(\\|&&|\||\b(do|then)|\{)$|\s#/;
/** Among lines joined by `&&`, a `||` or `;` would hide an earlier failure, and a final `&` is a syntax error. */
const BREAKS_CHAIN = /\|\||;|&$/;
const QUOTED = /'[^']*'|"[^"]*"/g;
/** Text that ends in a label such as "Check:". */
const LABELLED =
  /(^|[\s(（。，、*_])(check|verify|verification|test|检查|验证|確認|検証|チェック|verificar|verificação|teste)[*_]*\s*[:：][*_\s]*$/i;
/** Words that say a command succeeds, such as "passes", "without errors" or "exits with 0". */
const MUST_PASS =
  /\b(pass(es|a|am|ar)?|succeeds?|successful(ly)?|green|clean(ly)?|sucesso|(no|without|sem) err[a-z]+)\b|(exits?|returns?|status|code|c[oó]digo|sai|retorna|退出|返回|終了)\D{0,20}(0\b|zero)|通[过過るり]|成功|パス|无(报错|错误)|エラーなし/i;
/** Words that say the opposite, such as "must not", "fails" or "exits with 2". */
const NEGATED = /\b(not|never|n[aã]o|fails?|falha)\b|n't|失[败敗]|不|ない|(exits?|code|status)\D{0,20}[1-9]/i;
const CLAUSE_END = /[,;，、。；且]| (?:and|e) /;
/** How many pieces of code and prose to either side of a command are read for its verdict. */
const REACH = 21;

/**
 * Whether the prose around a command says that it passes. The first clause with a verdict decides: the command's own,
 * then the later ones, then the earlier ones from the nearest back.
 */
function isSaidToPass(before: string, after: string): boolean {
  const earlier = before.split(CLAUSE_END);
  const clauses = [...`${earlier.pop()} ${after}`.split(CLAUSE_END), ...earlier.reverse()];
  const verdict = clauses.find((clause) => MUST_PASS.test(clause) || NEGATED.test(clause));
  return verdict !== undefined && !NEGATED.test(verdict);
}

function sectionNamed(heading: string): Section | undefined {
  const name = heading
    .normalize('NFKD')
    .replace(/[\u0300-\u036f]/g, '')
    .normalize('NFC')
    .toLowerCase()
    .replace(/^(?:[^\p{L}]|[一二三四五六七八九十]、)+/u, '')
    .split(/[:(/*#】\]]/, 1)[0]
    ?.trim();
  return HEADINGS.find(([, pattern]) => pattern.test(name ?? ''))?.[0];
}

/**
 * Code in a step is a check only after a label, as in "Check: `npm test`". In a criterion it also is when it
 * stands alone or is said to pass. Whatever else is in backticks is a name or an example, and never runs.
 */
function commandsIn(text: string, isCriterion: boolean, isProgram: (word: string) => boolean): string[] {
  const pieces = text.split('`');
  const prose = (from: number, to?: number): string =>
    pieces
      .slice(from, to)
      .filter((_, index) => index % 2 === 0)
      .join(' ');
  const alone = /^[\s\p{P}]*((run|execute|运行|実行|rodar|executar)[\s\p{P}]*)?$/iu.test(prose(0).trim());
  return pieces.filter((code, index) => {
    if (index % 2 === 0 || index === pieces.length - 1) return false;
    if (LABELLED.test(pieces[index - 1] ?? '')) return true;
    // A command is a word with arguments, a path such as `./check.sh`, or an installed program. A first word in
    // capitals starts a request or a query instead, such as `GET /health`.
    const runnable = /^(?![A-Z]+ )[\w./\\=:[!-]+ +[^\s=]/.test(code) || /^\.[/\\]\S+$/.test(code) || isProgram(code);
    const [before, after] = [prose(Math.max(0, index - REACH), index), prose(index + 1, index + REACH)];
    return isCriterion && runnable && (alone || isSaidToPass(before, after));
  });
}

/** In a block that shows a terminal, only the lines after a `$ ` and their continuations are commands. */
function withoutOutput(lines: string[]): string[] {
  if (!lines.some((line) => PROMPT.test(line))) return lines;
  return lines
    .filter((line, index) => PROMPT.test(line) || lines[index - 1]?.endsWith('\\'))
    .map((line) => line.replace(PROMPT, ''));
}

/** A block is one script, so that `cd` and continued lines keep their meaning; it fails with any of its lines. */
function scriptOf(block: string[]): string {
  const lines = withoutOutput(block);
  const commands = lines.map((line) => line.trim()).filter((line) => line && !line.startsWith('#'));
  // In a here-document, indentation, blank lines and `#` lines are part of the text.
  if (commands.some((line) => line.includes('<<'))) return ['set -e', ...lines].join('\n');
  if (commands.some((line) => REACHES_PAST_LINE.test(line))) return ['set -e', ...commands].join('\n');
  const breaksChain = (line: string): boolean => BREAKS_CHAIN.test(line.replace(QUOTED, ''));
  if (commands.length < 2 || !commands.some(breaksChain)) return commands.join(' && ');
  // `set -e` goes on after a failure on the left of `&&`, so such a line ends the script itself.
  return ['set -e', ...commands.map((line) => (/&&.*[^;&]$/.test(line) ? `${line} || exit` : line))].join('\n');
}

export function parseSpec(markdown: string, isProgram: (word: string) => boolean): Spec {
  const found: Record<Section, Item[]> = { goal: [], steps: [], constraints: [], criteria: [], other: [] };
  /** Task-list items outside the steps, the constraints and the criteria. */
  const tasks: Item[] = [];
  let section: Section = 'other';
  let sectionDepth = 0;
  /**
   * The item that further lines belong to. If a heading made it, `indent` is minus the heading's level, so that every
   * line under the heading counts as indented.
   */
  let open: { item: Item; indent: number } | undefined;
  let fence: { mark: string; isShell: boolean; indent: number; lines: string[] } | undefined;

  const add = (text: string, indent: number, tick?: string): Item => {
    const item: Item = { text: text.trim(), commands: [], done: tick?.toLowerCase() === 'x' };
    (tick !== undefined && (section === 'other' || section === 'goal') ? tasks : found[section]).push(item);
    open = { item, indent };
    return item;
  };

  const lines = markdown.replace(UNSEEN, '').split('\n');
  for (const [index, line] of lines.entries()) {
    const text = line.trim();
    if (fence) {
      if (!text.startsWith(fence.mark))
        fence.lines.push(line.slice(Math.min(fence.indent, line.search(/\S|$/))).trimEnd());
      else {
        const script = fence.isShell && scriptOf(fence.lines);
        if (script && (section === 'criteria' || LABELLED.test(open?.item.text ?? '')))
          (open?.item ?? add(script, 0)).commands.push(script);
        fence = undefined;
      }
      continue;
    }
    // A rule, the underline of a heading, or the divider of a table.
    if (/^[-=*_|: ]{3,}$/.test(text)) continue;
    const [, mark, language = ''] = /^(`{3,}|~{3,})\s*([^`\s]*)$/.exec(text) ?? [];
    const [, hashes, title = ''] = /^(#{1,6})\s*(.+)$/.exec(line) ?? [];
    const [, indent = '', tick, itemText] = LIST_ITEM.exec(line) ?? [];
    // A short line such as "Steps:" or "**Acceptance**" starts a section as a heading does.
    const label = !itemText && line === line.trimStart() && /^[^:：]{1,40}[:：]?\**$/.test(text) && sectionNamed(text);
    // A deeper heading under a step that is itself a heading belongs to that step's text, unless it names a section.
    const isInStep = hashes && open && open.indent < -1 && hashes.length > -open.indent && !sectionNamed(title);
    if (mark) fence = { mark, isShell: SHELL_FENCE.test(language), indent: line.search(/\S/), lines: [] };
    else if (hashes && !isInStep) {
      const named = sectionNamed(title);
      // A first-level "Plan" or "Tasks" is usually the title of the whole.
      const nested = sectionDepth > (section === 'criteria' ? 0 : 1) && hashes.length > sectionDepth;
      open = undefined;
      if (STEP_HEADING.test(title) && !nested) [section, sectionDepth] = ['steps', hashes.length];
      else if (named || !nested) [section, sectionDepth] = [named ?? 'other', named ? hashes.length : 0];
      if (section === 'steps' && (!named || STEP_HEADING.test(title))) add(title, -hashes.length);
    } else if (label && (open?.indent ?? 0) >= 0) [section, sectionDepth, open] = [label, 0, undefined];
    else if (itemText && !(open && indent.length > open.indent)) add(itemText, indent.length, tick);
    else if (text && open && (open.indent < 0 || line !== line.trimStart())) {
      open.item.text += `\n${text}`;
      if (tick?.trim() === '') open.item.done = false;
    } else if (text && section === 'criteria') add(text, 0);
    else if (/[:：]/.test(text) && sectionNamed(text) === 'criteria') {
      // "Check: …" on a line of its own belongs to the step right above it, and otherwise to the whole.
      if (open && section === 'steps' && lines[index - 1]?.trim()) open.item.text += `\n${text}`;
      else found.criteria.push({ text: text.replace(/^[^:：]*[:：][*\s]*/, ''), commands: [], done: false });
    }
  }

  const hasSections = found.goal.length + found.constraints.length + found.criteria.length > 0;
  const steps = [found.steps, tasks, hasSections ? [] : found.other].find((items) => items.length > 0) ?? [];
  const withCommands = (items: Item[], areCriteria: boolean): Item[] =>
    items.map((item) => {
      const inline = item.text.split('\n').flatMap((line) => commandsIn(line, areCriteria, isProgram));
      return { ...item, commands: [...inline, ...item.commands] };
    });
  return { steps: withCommands(steps, false), criteria: withCommands(found.criteria, true) };
}
