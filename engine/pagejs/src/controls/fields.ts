// Describes a control to its driver, readies it for its value, and reads the value back.
import { isAwaiting, since } from '../activity';
import { announce } from '../announcing';
import { relink } from '../changes';
import { closest, contains, drawnIn, elementAt, focused, isFrame, isVisible, nextFrame, nextTask, quote } from '../dom';
import { surfaceOf } from '../editors';
import { isFilled } from '../filled';
import { arm } from '../guard';
import { lineOf } from '../lines';
import { refuseBlocked } from '../locate';
import { coveredFailure, disabledFailure, hiddenFailure, layerOf, scrollTo, unusable } from '../pointer';
import { identified, nodeOf, resolve } from '../refs';
import { isDisabled, isEditor, onlyHearsKeys, roleOf } from '../roles';
import { isSensitive, rememberSensitive } from '../sensitive';
import { isReachable, standInOf } from '../standins';
import { isChecked, valueOf } from '../state';
import { Failure, type Line, type Point, type Selector } from '../types';
import { hasObeyed } from './commands';
import { datePatternOf, monthNames } from './dates';
import { controlOf, isLocked, isTextInput, kindOf, mayOpenList, offersList, partsIn, type Control, type Kind } from './kinds';
import { partsWith, unitOf } from './parts';
import { isPopupShowing, noteShown, popup, rememberPopup } from './popups';
import { handlesOf, isPainted, readoutOf } from './unmarked';

type Blocked = Selector[] | null;

const FORMATS: Record<string, string> = {
  date: '2026-03-31', time: '14:30', 'datetime-local': '2026-03-31T14:30', month: '2026-03', week: '2026-W14', color: '#1a2b3c', range: '42',
};

/** control.Field in the engine says what each of these is. */
interface Field {
  line: Line;
  kind?: Kind;
  type: string;
  value: string;
  checked: boolean;
  sensitive: boolean;
  number: number | null;
  min: number | null;
  max: number | null;
  maxLength: number;
  suggests: boolean;
  locked: boolean;
  multiple: boolean;
  disabled: boolean;
  shown: boolean;
  catches: boolean;
  grew: boolean;
  busy: boolean;
  lists?: boolean;
  searches?: boolean;
  filled?: boolean;
  pattern?: string;
  months?: string[][];
  unit?: string;
  options?: string[];
  parts?: Field[];
}

function stateOf({ element, kind }: Control, line: Line): Field {
  const numberIn = (name: string) => (element.hasAttribute(name) ? Number(element.getAttribute(name)) : null);
  const readout = kind === 'slider' && !roleOf(element) ? readoutOf(element) : null;
  return {
    line, kind, type: (element as HTMLInputElement).type ?? '', value: String(readout ?? valueOf(element)), checked: isChecked(element),
    sensitive: isSensitive(element), maxLength: Math.max((element as HTMLInputElement).maxLength ?? 0, 0),
    number: readout ?? numberIn('aria-valuenow'), min: numberIn('aria-valuemin'), max: numberIn('aria-valuemax'),
    suggests: roleOf(element) === 'combobox', locked: !!isLocked(element), multiple: element.hasAttribute('multiple'),
    disabled: isDisabled(element), grew: since.added.size > 0, busy: isAwaiting(), shown: element.checkVisibility(),
    catches: element === focused() && onlyHearsKeys(element) && kind === 'area',
  };
}

const asControl = (element: Element): Control => ({ element, kind: kindOf(element) });
const asPart = (part: Control) => inFull(part, lineOf(identified(part.element)), true);

/** A control with all that its driver needs to know before it starts. */
function inFull(control: Control, line: Line, isPart = false): Field {
  const { element, kind } = control;
  const parts = isPart ? [] : kind === 'split' ? partsIn(element) : partsWith(element).map(asControl);
  const isDated = kind === 'date' || kind === 'picker' || parts.length > 1;
  return {
    ...stateOf(control, line), pattern: kind === 'date' ? datePatternOf(element) : undefined, months: isDated ? monthNames() : undefined,
    lists: kind ? offersList(element) : mayOpenList(element), filled: !!kind && isFilled(element),
    searches: element.matches('search *, [role=search] *, [name=q], [name=query], [name=search]'),
    unit: isPart ? unitOf(element) : undefined,
    options: isPart && element instanceof HTMLSelectElement ? [...element.options].map(({ label }) => label.trim()) : undefined,
    parts: parts.map(asPart),
  };
}

export function field({ id, blocked }: { id: number; blocked: Blocked }): Field {
  const item = resolve(id);
  const control = controlOf(item.element);
  refuseBlocked(control.element, blocked);
  const found = inFull(control, lineOf(control.element === item.element ? item : identified(control.element)));
  for (const part of found.parts!) refuseBlocked(nodeOf(part.line.id!)!, blocked);
  return found;
}

/** The element of an id, or the one that a re-render has just put in its place. */
export function current(id: number): Element | undefined {
  if (!nodeOf(id)?.isConnected) relink();
  return nodeOf(id)?.isConnected ? nodeOf(id) : undefined;
}

type Effect = 'replaced' | 'obeyed';

/** Reads a field after the page has had its turn to change it. Nothing comes back if it is gone. */
export async function readBack({ id, kind }: { id: number; kind?: Kind }): Promise<(Field & Record<Effect, boolean>) | null> {
  const before = nodeOf(id);
  await nextTask();
  const element = current(id);
  if (!element) return null;
  const replaced = element !== before || !before.isConnected;
  return { ...stateOf({ element, kind }, { id, name: '' }), replaced, obeyed: hasObeyed(id, element) };
}

export const notePopups = ({ id, open }: { id: number; open?: boolean }) => noteShown(resolve(id).element, !!open);

/** Looks for what the control has brought up, and says whether there is such a thing. */
export function findPopup({ id }: { id: number }): boolean {
  const element = current(id);
  return !!element && (rememberPopup(element) || element.ariaExpanded === 'true');
}

export const showsPopup = ({ id }: { id: number }) => current(id)?.ariaExpanded === 'true' || isPopupShowing();

/** The controls in what a picker has opened, or in one that is always open, with its button to confirm, and its AM or PM. */
export function pickerParts({ id }: { id: number }): { parts: Field[]; confirm?: number; period?: Line } {
  const picker = popup() ?? resolve(id).element;
  const typed = drawnIn(picker, 'input').filter((one) => isTextInput(one) && isVisible(one));
  const buttons = drawnIn(picker, 'button').filter(isVisible);
  const confirm = buttons.find((button) => /^(ok|apply|confirm|done)$/i.test(button.textContent.trim()));
  const periods = drawnIn(picker, '*').filter((one) => !one.childElementCount && /^[AP]M$/.test(one.textContent) && isVisible(one));
  const period = periods.length === 1 ? { id: identified(periods[0]).id, name: periods[0].textContent } : undefined;
  return { parts: typed.map(asControl).map(asPart), confirm: confirm && identified(confirm).id, period };
}

/** The input that a field has put in its own place on getting the focus, as one does that shows a number in another way then. */
export function twin({ id }: { id: number }): number | undefined {
  const [field, active] = [nodeOf(id), focused()];
  return active !== field && isTextInput(active) && active.parentElement === field?.parentElement ? identified(active).id : undefined;
}

export const showsColour = ({ id, colour }: { id: number; colour: string }) => isPainted(current(id) ?? document.head, colour);

export function overlaps({ id, other }: { id: number; other: number }): boolean {
  const [a, b] = [current(id), nodeOf(other)].map((element) => element?.getBoundingClientRect());
  return !a || (!!b && a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom);
}

/** Checks that a person could get at the field. Its own label or placeholder may lie over it. */
export async function approach(id: number): Promise<HTMLElement> {
  const element = resolve(id).element as HTMLElement;
  if (!isReachable(element)) throw hiddenFailure();
  if (isDisabled(element)) throw disabledFailure();
  const surface = surfaceOf(element) ?? (element.clientWidth ? element : (standInOf(element) ?? element));
  const cover = () => {
    const { left, top, width, height } = surface.getBoundingClientRect();
    const found = elementAt(left + width / 2, top + height / 2);
    const layer = found && layerOf(found);
    return !found ? element : layer && !contains(layer, element) ? found : undefined;
  };
  if (cover()) await scrollTo(surface, 'center');
  const over = cover();
  // A list of suggestions is in the way of a click, but not of typing.
  if (over && over !== element && !over.closest('[role=listbox], [role=menu], [role=tooltip]')) throw coveredFailure(over);
  return resolve(id).element as HTMLElement;
}

export function refuseReadOnly(element: Element): void {
  if ((element as HTMLInputElement).readOnly) throw new Failure('NOT_INTERACTABLE', '{target} is read-only.', 'If it opens a picker, click it and choose there.');
}

interface Focusing {
  id: number;
  caret?: 'all' | 'start' | 'end';
  near?: boolean;
  blocked?: Blocked;
}

function collapseTo(caret: Focusing['caret']): void {
  if (caret !== 'all') getSelection()?.modify('move', caret === 'end' ? 'forward' : 'backward', 'documentboundary');
}

/** Focuses an element for the keyboard, with all its text selected or the caret at one end. */
export async function focus({ id, caret, near, blocked }: Focusing): Promise<Point> {
  // What its own popup covers is still within reach.
  const found = near ? (current(id) ?? resolve(id).element) : await approach(id);
  // A drawn slider may take the keys for its handles.
  const element = ((handlesOf(found).includes(found) && closest(found, (outer) => outer.hasAttribute('tabindex'))) || found) as HTMLElement;
  refuseBlocked(element, blocked ?? null);
  if (caret) refuseReadOnly(element);
  element.focus({ preventScroll: true });
  if (!contains(element, focused())) throw unusable('does not take the focus.', 'Click it, or close what is holding the focus.');
  if (caret && isEditor(element)) {
    // Editors follow the selection by events, and some set their own on focus.
    await nextFrame();
    getSelection()?.selectAllChildren(element);
    collapseTo(caret);
    await nextFrame();
  } else if (caret) {
    (element as HTMLInputElement).select();
    collapseTo(caret);
  }
  arm('keyboard', element);
  const { left, top, width, height } = element.getBoundingClientRect();
  return { x: left + width / 2, y: top + height / 2 };
}

/** Takes the focus from a field, and says whether the page has more to do about it. */
export async function leave({ id }: { id: number }): Promise<boolean> {
  const element = focused();
  if (element instanceof HTMLElement && nodeOf(id) && contains(nodeOf(id)!, element)) element.blur();
  await nextTask();
  return isAwaiting();
}

export function conceal({ id }: { id: number }): void {
  rememberSensitive(resolve(id).element);
}

/** Says where keys would go now. `frame` is set if that is in a frame inside this one. */
export function focusedField({ blocked, submits }: { blocked: Blocked; submits: boolean }): Field & { frame: boolean } {
  const element = focused() ?? document.documentElement;
  refuseBlocked(element, blocked);
  // Enter in a field presses its form's first submit button.
  const form = submits && element instanceof HTMLInputElement ? element.form : null;
  const button = form && [...form.elements].find((one) => /^(submit|image)$/.test((one as HTMLButtonElement).type));
  if (button) refuseBlocked(button, blocked);
  const kind = kindOf(element);
  // In an editor's frame, the body is the field.
  const isPage = !kind && (element === document.body || element === document.documentElement);
  const line = isPage ? { name: '' } : lineOf(identified(element));
  const found = stateOf({ element, kind }, line);
  return { ...found, value: kind ? found.value : '', frame: isFrame(element) };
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
