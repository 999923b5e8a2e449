// Rows tell one "Delete" from the next, and tell when a list has reused an element for another record.
import { childrenOf, parentOf, tidy } from './dom';

const ROW = 'tr, li, article, [role=row], [role=listitem], [role=option], [role=treeitem], [role=article]';
const BOUNDARY = 'body, main, dialog, [role=dialog], [role=main]';
const MOST_RUNS = 12;
const NODES_A_RUN = 12.5;
const REACH = 6;

export interface Row {
  element: Element;
  /** The row's runs of text, without the control's own. */
  runs: string[];
}

export function isRow(element: Element): boolean {
  return element.matches(ROW);
}

function isAlike(a: Element, b: Element | null): boolean {
  return !!b && a.localName === b.localName && a.classList[0] === b.classList[0] && a.firstElementChild?.localName === b.firstElementChild?.localName;
}

export function isRepeated(element: Element): boolean {
  return isRow(element) || isAlike(element, element.previousElementSibling) || isAlike(element, element.nextElementSibling);
}

// Buttons are left out where there is other text: they say what can be done, not to what.
export function runsIn(element: Element, except: Element | null, most = MOST_RUNS): string[] {
  const runs: string[] = [];
  let budget = most * NODES_A_RUN;
  const visit = (node: Node): void => {
    if (node instanceof Text) {
      const text = tidy(node.data);
      if (/[\p{L}\p{N}]/u.test(text)) runs.push(text);
    } else if (node instanceof Element && node !== except && !/^(script|style|select|textarea|button)$/.test(node.localName)) {
      if (node !== element && (isRow(node) || (!node.checkVisibility() && getComputedStyle(node).display !== 'contents'))) return;
      for (const child of childrenOf(node)) {
        if (runs.length >= most || budget-- < 0) return;
        visit(child);
      }
    }
  };
  visit(element);
  return runs;
}

/** Whether the things like this one beside it have the same control, which makes them rows. */
function hasTwin(element: Element, control: Element): boolean {
  const isTwin = (other: Element) => other.textContent === control.textContent;
  return (['previousElementSibling', 'nextElementSibling'] as const).some((side) => {
    // Not every row offers every command.
    for (let sibling = element[side], step = 0; isAlike(element, sibling) && step < 4; sibling = sibling![side], step++) {
      if ([...sibling!.getElementsByTagName(control.localName)].slice(0, 30).some(isTwin)) return true;
    }
    return false;
  });
}

/** The nearest repeated thing around a control that says more than the control does. */
export function rowOf(control: Element): Row | undefined {
  if (isRow(control)) return undefined;
  let guess: Row | undefined;
  let element = parentOf(control);
  for (let step = 0; element && step < REACH && !element.matches(BOUNDARY); step++, element = parentOf(element)) {
    const declared = isRow(element);
    if (!declared && (guess || /^t[dh]$/.test(element.localName) || !hasTwin(element, control))) continue;
    const runs = runsIn(element, control);
    if (declared) return runs.length ? { element, runs } : guess;
    if (runs.length) guess = { element, runs };
  }
  return guess;
}

/** The text beside a control that has neither a name nor a row. */
export function nearbyText(control: Element): string {
  let element = parentOf(control);
  for (let step = 0; element && step < 2 && !element.matches(BOUNDARY); step++, element = parentOf(element)) {
    if (element.querySelectorAll('input, button, select, textarea').length > 1) break;
    const runs = runsIn(element, control);
    if (runs.length) return runs.length > 3 ? '' : runs.join(' ');
  }
  return '';
}

/**
 * Whether a row still shows the record that it did. A later cell may change, such as a status,
 * as long as what leads the row is unchanged and belongs to no other row.
 */
export function isSameRecord(before: string[], control: Element, row: Row): boolean {
  let shared = 0;
  while (shared < before.length && before[shared] === row.runs[shared]) shared++;
  if (shared === before.length && shared === row.runs.length) return true;
  const lead = before.slice(0, shared);
  if (!lead.some((run) => /\p{L}/u.test(run))) return false;
  const siblings = [...(row.element.parentElement?.children ?? [])].filter((sibling) => sibling !== row.element).slice(0, 200);
  return !siblings.some((sibling) => {
    const runs = runsIn(sibling, control);
    return lead.every((run) => runs.includes(run));
  });
}

/** What the page itself calls the record around a control, if it says. */
export function recordKey(control: Element): string {
  const keyed = control.closest('[data-id], [data-key]');
  return keyed ? (keyed.getAttribute('data-id') ?? keyed.getAttribute('data-key') ?? '') : '';
}
