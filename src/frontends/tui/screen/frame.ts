export interface Caret {
  row: number;
  column: number;
}

/** The live region: the only part of the terminal that is ever redrawn. */
export interface Frame {
  /** The unfinished end of the transcript. */
  tail: string[];
  /** Progress, prompts, the status line and the input. */
  foot: string[];
  /** Within `foot`. */
  caret: Caret;
  /** It may fill the window, as a change under review does. */
  tall?: boolean;
}

export interface Screen {
  /** Returns what to write so that `finished` joins the scrollback, with the frame below it. */
  draw(finished: string[], frame: Frame, size: Size): string;
}

export interface Size {
  columns: number;
  rows: number;
}

export const EMPTY_FRAME: Frame = { tail: [], foot: [''], caret: { row: 0, column: 0 } };
