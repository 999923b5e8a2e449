// What a form's control asks: its label.
import { clip, closest, contains, isVisible, parentOf, queryAll, referenced, tidy } from './dom';
import { drawnBox } from './drawn';
import { nameOf } from './names';

export const CONTROL =
  'input:not([type=hidden], [type=submit], [type=button], [type=reset], [type=image]), textarea, select, [contenteditable]:not([contenteditable=false]), [aria-haspopup=listbox]:not([tabindex="-1"]), ' +
  ['textbox', 'searchbox', 'combobox', 'listbox', 'checkbox', 'switch', 'radio', 'slider', 'spinbutton'].map((role) => `[role=${role}]`).join(', ');
export const GROUP = 'fieldset, [role=group], [role=radiogroup]';
export const HEADING = 'h1, h2, h3, h4, h5, h6, [role=heading]';
export const HINT = 'small, [class*=hint i], [class*=help i], [class*=error i], [class*=muted i], [class*=form-text]';
const BOUNDARY = 'form, body, main, dialog';
const LONGEST = 300;

export const textOf = (node: Node): string => tidy(node instanceof HTMLElement ? node.innerText : node.textContent);

export const saysRequired = (label: string) => /^[*✱]|[*✱][\s:]*$|\(required\)/i.test(label);

export const withoutMarks = (label: string) => clip(tidy(label.replace(/^[*✱]|(\s*([*✱]|\(required\)|required question|this question is required\.?|:))+\s*$/gi, '')), LONGEST);

/** Puts the small print at the end of a label in brackets. */
function withHintApart(name: string, control: Element): string {
  const hint = tidy((control as HTMLInputElement).labels?.[0]?.querySelector(`${HINT}, :is(input:not([type=checkbox], [type=radio]), textarea, select) + span`)?.textContent);
  const asked = name.slice(0, -hint.length).trim();
  return /^\p{L}/u.test(hint) && asked && name.endsWith(hint) ? `${asked} (${hint})` : name;
}

/** The name that the page has tied to a control, which a placeholder is not. */
export function givenName(element: Element): string {
  // A part of a date says which it is, and its group says the rest.
  if (element.matches('[role=spinbutton][aria-label]:not(input)')) return tidy(element.ariaLabel).replace(/,$/, '');
  // A custom list is often named by its label and by itself, which is its value.
  const labels = referenced(element, 'aria-labelledby').filter((label) => !contains(element, label) || element.matches(GROUP));
  const labelled = tidy(labels.map((label) => textOf(label) || label.textContent).join(' '));
  if (labelled) return labelled;
  const isTied = element.hasAttribute('aria-label') || (element as HTMLInputElement).labels?.length || element.matches('fieldset, [role=checkbox], [role=radio], [role=switch]');
  if (isTied) return withHintApart(nameOf(element), element);
  const host = (element.getRootNode() as ShadowRoot).host;
  if (!host || queryAll(CONTROL, host).length > 1) return '';
  const label = host.closest('label') ?? (host.id && (host.getRootNode() as ParentNode).querySelector(`label[for="${CSS.escape(host.id)}"]`));
  return tidy(host.getAttribute('label') ?? host.getAttribute('aria-label')) || (label ? textOf(label) : '');
}

/** The nearest text to one side of a node, unless another control or its label comes first. */
function beside(from: Node, side: 'previousSibling' | 'nextSibling'): Node | undefined {
  for (let node = from[side]; node; node = node[side]) {
    if (node instanceof Element) {
      if (!isVisible(node) || node.matches('[aria-live]')) continue;
      if (node.matches(`${CONTROL}, button`) || queryAll(CONTROL, node).length || (node as HTMLLabelElement).control) return undefined;
    }
    if (!(node instanceof Comment) && /[\p{L}\p{N}]/u.test(textOf(node))) return node;
  }
}

/** Whether the fields that lie loose beside a control have their labels after them. */
function labelsFollow(control: Element): boolean {
  const row = [...(control.parentElement?.children ?? [])].filter((other) => other.matches(CONTROL) && !other.matches('[type=radio], [type=checkbox]') && isVisible(other));
  if (row.length < 2 || !row.includes(control)) return false;
  const before = beside(row[0], 'previousSibling');
  return (!before || (before instanceof Element && before.matches(`${HEADING}, legend`))) && row.every((one) => !givenName(one) && beside(one, 'nextSibling'));
}

/** In a table of fields, the heading of a control's column. */
export function columnLabel(control: Element): string {
  const cell = control.closest('td');
  const top = cell?.closest('table')?.rows[0];
  const isHeader = top && top.cells.length === (cell!.parentElement as HTMLTableRowElement).cells.length && top.querySelector('th') && !top.querySelector(CONTROL);
  return isHeader ? textOf(top.cells[cell!.cellIndex]) : '';
}

export function labelAfter(control: Element): string {
  const after = beside(control, 'nextSibling');
  return after ? textOf(after) : '';
}

/** The text that a person would take for the label of some controls, though nothing ties it to them. */
export function nearbyLabel(controls: Element[], hasPlaceholder = false): string {
  if (controls.length === 1 && labelsFollow(controls[0])) return hasPlaceholder ? '' : labelAfter(controls[0]);
  let around: Element | null = drawnBox(controls[0]) ?? closest(controls[0], (outer) => controls.every((control) => contains(outer, control)));
  // Choices that lie loose among other fields are asked by whatever comes before the first.
  if (around && controls.length > 1) around = closest(controls[0], (outer) => parentOf(outer) === around);
  for (let step = 0; around && step < 6 && !around.matches(BOUNDARY); step++) {
    const parent = parentOf(around);
    const isOwn = !!parent && !parent.matches(BOUNDARY) && queryAll(CONTROL, parent).every((control) => controls.includes(control) || control.ariaHidden === 'true' || !isVisible(control));
    const found = beside(around, 'previousSibling');
    if (found) {
      const isLabel = found instanceof Element && found.matches('label, th, td, dt');
      const isHeading = found instanceof Element && found.matches(`${HEADING}, legend`);
      return isLabel || isOwn || !(hasPlaceholder || (isHeading && controls.length === 1)) ? textOf(found) : '';
    }
    if (!isOwn) break;
    around = parent;
  }
  return '';
}

/** A checkbox or a radio button has its text after it. */
export const choiceLabel = (choice: Element) => givenName(choice) || labelAfter(choice);
