// Recognises each control as one kind. engine/control has a driver for each.
import { closest, contains, drawnIn, isVisible, parentOf, queryAll, referenced, tidy } from '../dom';
import { inputUnder, isMonospaced, isTerminal, keepsSpaces, surfaceOf } from '../editors';
import { drawnRoleOf } from '../looks';
import { isControl, isEditor, roleOf } from '../roles';
import { isSensitive } from '../sensitive';
import { isReachable } from '../standins';
import { chipsOf, hasEdge } from './chips';
import { isCalendar, isDateField } from './dates';
import { handlesOf, starsOf } from './unmarked';

export type Kind =
  | 'select' | 'file' | 'picker' | 'terminal' | 'code' | 'check' | 'radio' | 'slider' | 'block' | 'rich'
  | 'date' | 'list' | 'tags' | 'number' | 'area' | 'text' | 'split' | 'cell' | 'colour';

const PICKERS = /^(date|time|datetime-local|month|week|color|range)$/;
const DROPDOWN = /(^|[\s_-])(select|dropdown|cascader|combobox|multiselect|autocomplete)/i;
const TAGS = /(^|[\s_-])(tags?|tagify|chips?|token(?=-?field))($|[\s_-]|input|field)/i;
const ARROW = '[class*=caret], [class*=chevron-down], [class*=arrow-down]';
const COLOUR = /colou?r-?(picker|trigger|dropdown)/i;
const CANDIDATES = 'input, textarea, select, [contenteditable], [role], [aria-haspopup], [aria-pressed]';

const isInput = (element: Element) => element instanceof HTMLInputElement;
export const isTextInput = (element: Element | null): element is HTMLInputElement =>
  element instanceof HTMLInputElement && /^(text|search|email|url|tel|password|number)$/.test(element.type);
export const isLocked = (element: Element) => (element as HTMLInputElement).readOnly || element.ariaReadOnly === 'true';

/** Whether the element, or a small box around it, is called so by its author. */
export function isCalled(element: Element, pattern: RegExp, levels = 3): boolean {
  for (let at: Element | null = element; at && levels-- > 0 && at.clientHeight < 100; at = parentOf(at)) {
    if (pattern.test(`${at.getAttribute('class') ?? ''} ${at.localName}`)) return true;
  }
  return false;
}

/** Whether something that is not marked as a list says that it opens one: by an arrow, or by its author's name for it. */
function opensList(element: Element): boolean {
  if (element.clientHeight > 100 || element.matches('a[href]:not([href="#"])')) return false;
  const isArrowed = /[▾▼⌄˅]\s*$/.test(element.textContent) || !!element.querySelector(ARROW);
  if (roleOf(element)) return /^(true|menu|tree)$/.test(element.ariaHasPopup ?? '') || (isCalled(element, DROPDOWN, 2) && isArrowed);
  return isArrowed || isCalled(element, DROPDOWN, 2);
}

/** Whether it is worth a press to look for a list, where the caller says that there is one. A plain button is not. */
export function mayOpenList(element: Element): boolean {
  const beside = element.nextElementSibling;
  const hasHiddenList = !!beside && beside.childElementCount > 1 && !beside.checkVisibility();
  return !isControl(element) || hasHiddenList || element.matches('[aria-expanded], [aria-haspopup]') || isCalled(element, DROPDOWN, 3);
}

function isList(element: Element, role: string): boolean {
  if (isTextInput(element)) return isLocked(element) && (role === 'combobox' || isCalled(element, DROPDOWN, 4));
  return /^(combobox|listbox|radiogroup|tree)$/.test(role) || element.matches('[aria-haspopup=listbox], fieldset:has([type=radio])');
}

const isCode = (element: Element) => isEditor(element) && isMonospaced(element) && keepsSpaces(element);

/** A field of tags is a bare input in a box that also holds the chips. */
function takesTags(input: Element): boolean {
  const isOneLine = isTextInput(input) || (input.localName === 'span' && isEditor(input) && input.clientHeight < 50);
  if (!isOneLine || hasEdge(input) || offersList(input) || isSensitive(input)) return false;
  return isCalled(input, TAGS, 4) || chipsOf(input).length > 0;
}

/** Only in a block editor is Enter known to start a block. Elsewhere it may send a message. */
const isBlock = (editor: Element) =>
  editor.matches('[role=document], [data-block], p[contenteditable] + p, p:has(+ p[contenteditable])');

/** The first that fits is the kind. */
const KINDS: [Kind, (element: Element, role: string) => unknown][] = [
  ['select', (element) => element instanceof HTMLSelectElement],
  ['file', (element) => isInput(element) && element.type === 'file'],
  ['picker', (element) => isInput(element) && PICKERS.test(element.type)],
  ['terminal', (element) => isTerminal(element) && surfaceOf(element)],
  ['code', (element) => surfaceOf(element) ?? isCode(element)],
  ['check', (element, role) => /^(checkbox|switch|menuitemcheckbox)$/.test(role) || element.hasAttribute('aria-pressed')],
  ['radio', (_, role) => role.endsWith('radio')],
  ['slider', (element, role) => role === 'slider' || (role === 'spinbutton' && (!isInput(element) || isLocked(element)))],
  ['block', (element) => isEditor(element) && isBlock(element)],
  ['rich', (element) => isEditor(element) && !takesTags(element)],
  ['area', (element) => element instanceof HTMLTextAreaElement],
  ['colour', (element) => !isInput(element) && element.matches('button, [role=button]') && isCalled(element, COLOUR, 2)],
  ['date', isDateField],
  ['list', isList],
  ['tags', takesTags],
  ['number', (element, role) => isTextInput(element) && role === 'spinbutton'],
  ['text', isTextInput],
];

export function kindOf(element: Element): Kind | undefined {
  const role = roleOf(element);
  return KINDS.find(([, fits]) => fits(element, role))?.[0];
}

/** Whether a box that takes text has a list of the page's own to choose from. */
export function offersList(input: Element): boolean {
  if (!isTextInput(input) || input.list || input.ariaHasPopup === 'dialog') return false;
  return input.matches('[role=combobox], [role=combobox] *, [aria-autocomplete=list], [aria-autocomplete=both]') ||
    isCalled(input, DROPDOWN, 4);
}

/** The box for text that a combobox is only the frame of. */
function boxIn(frame: Element): Element | undefined {
  const boxes = frame.matches('[role=combobox]') ? [...frame.querySelectorAll('input')] : [];
  return boxes.find((box) => isTextInput(box) && !isLocked(box) && isVisible(box));
}

/** The controls inside an element, without those that are only a part of another, or its list. */
export function controlsIn(element: Element): Element[] {
  const all = drawnIn(element, CANDIDATES).filter((one) => one.ariaHidden !== 'true' && kindOf(one) && isReachable(one));
  const lists = all.flatMap((one) => [...referenced(one, 'aria-controls'), ...referenced(one, 'aria-owns')]);
  const own = all.filter((one) => !boxIn(one) && !lists.includes(one));
  return own.filter((one) => !own.some((outer) => outer !== one && contains(outer, one)));
}

export interface Control {
  element: Element;
  kind?: Kind;
}

/** What has no markup of a control, and is one by its looks. */
function drawnKindOf(element: Element): Kind | undefined {
  const drawn = roleOf(element) ? undefined : drawnRoleOf(element);
  if (drawn && drawn !== 'link') return drawn === 'radio' ? 'radio' : 'check';
  if (starsOf(element).length) return 'list';
  if (handlesOf(element).length) return handlesOf(element).includes(element) ? 'slider' : undefined;
  if (isCalled(element, COLOUR, 1) || isColourPanel(element)) return 'colour';
  if (isCalendar(element)) return 'date';
  if (element.matches('td, [role=gridcell]')) return element.querySelector('a[href], button') ? undefined : 'cell';
  return opensList(element) ? 'list' : undefined;
}

/** The parts of a control that has several. A drawn slider has one for each handle. */
export function partsIn(element: Element): Control[] {
  const marked = controlsIn(element).map((one): Control => ({ element: one, kind: kindOf(one) }));
  const handles = marked.length ? [] : drawnIn(element, '[class*=slider]').slice(0, 1).concat(element).flatMap(handlesOf);
  return [...marked, ...[...new Set(handles)].map((handle): Control => ({ element: handle, kind: 'slider' }))];
}

const isColourPanel = (element: Element) =>
  element.clientHeight < 500 && drawnIn(element, '*').slice(0, 4).some((part) => COLOUR.test(part.localName));

function heldBy(element: Element): Control | undefined {
  const inner = partsIn(element);
  if (inner.length === 1) return inner[0];
  if (inner.length) return { element, kind: inner.every(({ kind }) => kind === 'check' || kind === 'radio') ? 'list' : 'split' };
  // A wrapper may hold one drawn control, beside its label.
  const drawn = queryAll('*', element).slice(0, 30).find((one) => tidy(one.textContent).length < 200 && isVisible(one) && drawnKindOf(one));
  return drawn && !roleOf(element).match(/button|link|row|table/) ? { element: drawn, kind: drawnKindOf(drawn) } : undefined;
}

/** The control that an element stands for: itself, its label's, the editor that it is a part of, or what it holds. */
export function controlOf(element: Element): Control {
  const labelled = element instanceof HTMLLabelElement ? element.control : null;
  const editor = (element as HTMLElement).isContentEditable ? closest(element, isEditor) : null;
  const own = [boxIn(element), element, labelled, editor].find((one) => one && kindOf(one));
  if (own) return { element: own, kind: kindOf(own) };
  const typedInto = inputUnder(element);
  if (typedInto) return { element: typedInto, kind: kindOf(typedInto) };
  const drawn = drawnKindOf(element);
  const isWhole = drawn === 'date' || starsOf(element).length > 0 || (drawn === 'colour' && controlsIn(element).length !== 1);
  const held = isWhole || (drawn && !controlsIn(element).length) ? undefined : heldBy(element);
  return held ?? { element, kind: drawn };
}
