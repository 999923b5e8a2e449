// Readies each kind of control for its value, and reads the value back.
import { isAwaiting, since } from './activity';
import { closest, contains, elementAt, focused, isFrame, nextFrame, nextTask, queryAll, quote } from './dom';
import { isFilled } from './filled';
import { arm } from './guard';
import { lineOf } from './lines';
import { refuseBlocked } from './locate';
import { coveredFailure, disabledFailure, hiddenFailure, layerOf, scrollTo, unusable } from './pointer';
import { identified, nodeOf, resolve } from './refs';
import { isDisabled, isEditor, onlyHearsKeys, roleOf } from './roles';
import { isSensitive, rememberSensitive } from './sensitive';
import { isReachable } from './standins';
import { isChecked, valueOf } from './state';
import { Failure, type Line, type Selector } from './types';

type Kind = 'text' | 'area' | 'rich' | 'picker' | 'select' | 'check' | 'radio' | 'file' | 'slider' | 'choice';
type Blocked = Selector[] | null;

const FORMATS: Record<string, string> = {
  date: '2026-03-31', time: '14:30', 'datetime-local': '2026-03-31T14:30', month: '2026-03', week: '2026-W14', color: '#1a2b3c', range: '42',
};

function kindOf(element: Element): Kind | undefined {
  if (element instanceof HTMLTextAreaElement) return 'area';
  if (element instanceof HTMLSelectElement) return 'select';
  const role = roleOf(element);
  if (isEditor(element) && role !== 'spinbutton') return 'rich';
  if (element instanceof HTMLInputElement) {
    if (element.type in FORMATS) return 'picker';
    if (element.type === 'file') return 'file';
    if ((element.readOnly || element.ariaReadOnly === 'true') && role === 'combobox') return 'choice';
    if (/box$|spinbutton/.test(role) && role !== 'checkbox') return 'text';
  }
  if (/^(checkbox|switch|menuitemcheckbox)$/.test(role) || element.hasAttribute('aria-pressed')) return 'check';
  if (/radio$/.test(role)) return 'radio';
  if (role === 'slider' || role === 'spinbutton') return 'slider';
  return /^(combobox|listbox|radiogroup)$/.test(role) || element.matches('[aria-haspopup=listbox], fieldset:has([type=radio])') ? 'choice' : undefined;
}

/** The field that an element stands for: itself, its label's control, or the only one inside it. */
function fieldOf(element: Element): Element | undefined {
  if (kindOf(element)) return element;
  if (element instanceof HTMLLabelElement && element.control) return element.control;
  if ((element as HTMLElement).isContentEditable) return closest(element, isEditor) ?? undefined;
  const inner = queryAll('input, textarea, select, [contenteditable], [role]', element).filter((one) => kindOf(one) && isReachable(one));
  return inner.length === 1 ? inner[0] : undefined;
}

interface Field {
  line: Line;
  kind?: Kind;
  value: string;
  checked: boolean;
  sensitive: boolean;
  /** A slider's position. */
  number: number;
  /** Whether a field that takes text also offers a list. */
  suggests: boolean;
  /** Whether that list is the page's own, and not the browser's. */
  lists: boolean;
  expanded: boolean;
  /** Whether an input says that its list is shut. */
  collapsed: boolean;
  filled: boolean;
  multiple: boolean;
  disabled: boolean;
  boxes: number;
  spread: string;
  grew: boolean;
}

/** A one-time code is often a row of inputs that take a character each. */
function boxesFrom(element: Element): HTMLInputElement[] {
  const BOX = 'input[maxlength="1"]';
  const row = element.matches(BOX) ? closest(element, (outer) => outer.querySelectorAll(BOX).length > 1) : null;
  const boxes = [...(row?.querySelectorAll<HTMLInputElement>(BOX) ?? [])];
  return boxes.slice(boxes.indexOf(element as HTMLInputElement));
}

function stateOfField(element: Element, line: Line): Field {
  return {
    line, kind: kindOf(element), value: valueOf(element), checked: isChecked(element), sensitive: isSensitive(element),
    number: Number(element.getAttribute('aria-valuenow')) || 0, suggests: roleOf(element) === 'combobox',
    lists: roleOf(element) === 'combobox' && !(element as HTMLInputElement).list && element.ariaHasPopup !== 'dialog', expanded: element.getAttribute('aria-expanded') === 'true', filled: !!kindOf(element) && isFilled(element),
    collapsed: element.matches('input[aria-expanded=false]'), multiple: element.hasAttribute('multiple'), disabled: isDisabled(element),
    boxes: boxesFrom(element).length, spread: boxesFrom(element).map((box) => box.value).join(''), grew: since.added.size > 0,
  };
}

export function field({ id, blocked }: { id: number; blocked: Blocked }): Field {
  const item = resolve(id);
  const element = fieldOf(item.element) ?? item.element;
  refuseBlocked(element, blocked);
  return stateOfField(element, lineOf(element === item.element ? item : identified(element)));
}

/** Reads a field after the page has had its turn to change it. Nothing comes back if it is gone. */
export async function readBack({ id }: { id: number }): Promise<Field | null> {
  await nextTask();
  const element = nodeOf(id);
  return element?.isConnected ? stateOfField(element, { id, name: '' }) : null;
}

/** Checks that a person could get at the field. Its own label or placeholder may lie over it. */
export async function approach(id: number): Promise<HTMLElement> {
  const element = resolve(id).element as HTMLElement;
  if (!isReachable(element)) throw hiddenFailure();
  if (isDisabled(element)) throw disabledFailure();
  const cover = () => {
    const { left, top, width, height } = element.getBoundingClientRect();
    const found = elementAt(left + width / 2, top + height / 2);
    const layer = found && layerOf(found);
    return !found ? element : layer && !contains(layer, element) ? found : undefined;
  };
  if (cover()) await scrollTo(element, 'center');
  const over = cover();
  // A list of suggestions is in the way of a click, but not of typing.
  if (over && over !== element && !over.closest('[role=listbox], [role=menu], [role=tooltip]')) throw coveredFailure(over);
  return resolve(id).element as HTMLElement;
}

export function refuseReadOnly(element: Element): void {
  if ((element as HTMLInputElement).readOnly) throw new Failure('NOT_INTERACTABLE', '{target} is read-only.', 'If it opens a picker, click it and choose there.');
}

/** Focuses an element for the keyboard, with all its text selected or the caret at the end. */
export async function focus({ id, caret, box }: { id: number; caret?: 'all' | 'end'; box?: number }): Promise<void> {
  const element = (box && boxesFrom(nodeOf(id)!)[box]) || (await approach(id));
  if (caret) refuseReadOnly(element);
  element.focus({ preventScroll: true });
  if (!contains(element, focused())) throw unusable('does not take the focus.', 'Click it, or close what is holding the focus.');
  if (caret && isEditor(element)) {
    // Editors follow the selection by events, and some set their own on focus.
    await nextFrame();
    getSelection()?.selectAllChildren(element);
    if (caret === 'end') getSelection()?.modify('move', 'forward', 'documentboundary');
    await nextFrame();
  } else if (caret) {
    (element as HTMLInputElement).select();
    if (caret === 'end') getSelection()?.modify('move', 'forward', 'documentboundary');
  }
  arm('keyboard', element);
}

/** Takes the focus from a field, and says whether the page has more to do about it. */
export async function leave({ id }: { id: number }): Promise<boolean> {
  const element = focused();
  if (element instanceof HTMLElement && element === nodeOf(id)) element.blur();
  await nextTask();
  return isAwaiting();
}

export function conceal({ id }: { id: number }): void {
  rememberSensitive(resolve(id).element);
}

/** Says where keys would go now. `frame` is set if that is in a frame inside this one. */
export function focusedField({ blocked, submits }: { blocked: Blocked; submits: boolean }): Field & { frame: boolean; catches: boolean } {
  const element = focused() ?? document.documentElement;
  refuseBlocked(element, blocked);
  // Enter in a field presses its form's first submit button.
  const form = submits && element instanceof HTMLInputElement ? element.form : null;
  const button = form && [...form.elements].find((one) => /^(submit|image)$/.test((one as HTMLButtonElement).type));
  if (button) refuseBlocked(button, blocked);
  const line = element === document.body || element === document.documentElement ? { name: '' } : lineOf(identified(element));
  return { ...stateOfField(element, line), value: kindOf(element) ? valueOf(element) : '', frame: isFrame(element), catches: onlyHearsKeys(element) };
}

export function announce(element: Element): void {
  element.dispatchEvent(new Event('input', { bubbles: true, composed: true }));
  element.dispatchEvent(new Event('change', { bubbles: true }));
}

/** Sets a date, time, colour or range. Keys would depend on the locale, and these have no caret. */
export async function setPicker({ id, value }: { id: number; value: string }): Promise<string> {
  const input = (await approach(id)) as HTMLInputElement;
  refuseReadOnly(input);
  const trial = input.cloneNode() as HTMLInputElement;
  trial.value = value;
  const parses = input.type === 'range' ? value !== '' && !isNaN(Number(value)) : input.type === 'color' ? /^#[0-9a-f]{6}$/i.test(value) : !value || !!trial.value;
  if (!parses) throw new Failure('VALUE_REJECTED', `{target} did not take the value, and holds ${quote(input.value)}.`, `Write it like ${FORMATS[input.type]}.`);
  if (input.type === 'range' ? Number(trial.value) !== Number(value) : trial.validity.rangeOverflow || trial.validity.rangeUnderflow) {
    const why = input.type === 'range' ? `The nearest that it takes is ${trial.value}.` : trial.validationMessage;
    throw new Failure('VALUE_REJECTED', `{target} does not take that value, and holds ${quote(input.value)}.`, why);
  }
  input.focus({ preventScroll: true });
  input.value = value;
  announce(input);
  return trial.value;
}
