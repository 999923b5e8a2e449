// What the page tells the engine. The Go types of the same names mirror these.

/** One line of an outline: an element, or a run of text when it has no role. */
export interface Line {
  id?: number;
  role?: string;
  name: string;
  state?: string;
  /** The text of its row, where the name alone does not tell it from its like. */
  row?: string;
  /** The landmarks and dialogs around it, outermost first. */
  groups?: string[];
  /** Lines of one row share `nth`, and rows of one list share `list`. */
  list?: number;
  nth?: number;
  place?: 'dialog' | 'above' | 'below';
  bounds?: [number, number, number, number];
  score?: number;
  /** A line that another says. A row's lead has the `whole` text of its row, and the `note` on what the rows share. */
  covered?: boolean;
  whole?: string;
  note?: string;
  /** What makes it the same thing on another page of the site, if it may be in a menu. */
  fixture?: string;
  /** It is a message. */
  notice?: boolean;
  holder?: number;
}

export interface Change {
  type: 'appeared' | 'disappeared' | 'changed' | 'validation' | 'dom-churn' | 'layout-shift';
  line?: Line;
  before?: Line;
  note?: string;
}

export interface Selector {
  kind: 'css' | 'xpath' | 'text' | 'label' | 'role';
  value: string;
  name?: string;
  exact?: boolean;
  /** Conditions of a role selector, such as checked or level. */
  states?: Record<string, string>;
  /** Texts that its row must show: whole, or as some words of a longer one. */
  rows?: string[];
  rowWords?: string[];
}

export interface Point {
  x: number;
  y: number;
}

type Code = 'BAD_REQUEST' | 'FORBIDDEN' | 'NOT_FOUND' | 'AMBIGUOUS' | 'REF_STALE' | 'NOT_INTERACTABLE' | 'VALUE_REJECTED' | 'REVEAL';

/** An expected failure. `lines` are its evidence, and `transient` says that waiting may cure it. */
export class Failure {
  constructor(
    readonly code: Code,
    readonly message: string,
    readonly hint = '',
    readonly lines: Line[] = [],
    readonly transient = false,
  ) {}
}
