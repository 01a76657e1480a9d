import type { Mode } from '../core/gate.ts';
import type { Confinement } from '../core/tool.ts';
import type { Places } from '../host/paths.ts';
import type { Shell } from '../host/shell.ts';
import type { Phrase } from '../i18n/index.ts';
import type { Rules } from './rules.ts';

/** What verdicts depend on. The functions give what may change during a session. */
export interface PolicyContext {
  places: Places;
  foldsCase: boolean;
  mode(): Mode;
  rules(): Rules;
  /** The project and the folders added to it, with links resolved. */
  roots(): string[];
  /** Further folders that may be read freely. */
  readable(): string[];
  syntax(): Shell['syntax'];
  /** Why the sandbox cannot be used. Nothing if it works. */
  sandboxProblem(confinement: Exclude<Confinement, 'none'>): Promise<Phrase | undefined>;
}

/** A permission that a call needs and does not have. A call with no such need runs without a question. */
export interface Need {
  reason?: Phrase;
  /** The rule that would grant it, if a narrow one exists. */
  rule?: string;
  /** A rule for this call alone, where `rule` covers more or starts from another folder. */
  narrowest?: string;
  /** The lowest mode that would grant it, if that is lower than `full`. */
  mode?: Mode;
}

export interface Refusal {
  reason: Phrase;
  showPreview?: boolean;
}

/** The judgement of one effect. */
export type Finding = Need[] | Refusal;
