// Chooses among the options of a select, a list of the page's own, or a group of buttons.
import { announce } from '../announcing';
import { closest, contains, drawnIn, focused, fold, isVisible, nextFrame, parentOf, queryAll, quote, referenced, tidy } from '../dom';
import { drawnChoices } from '../drawn';
import { radiosWith } from '../filled';
import { lineOf } from '../lines';
import { isDrawnSelected } from '../looks';
import { nameOf } from '../names';
import { handOver, identified, resolve } from '../refs';
import { isDisabled } from '../roles';
import { nearbyText } from '../rows';
import { isReachable, standInOf } from '../standins';
import { isChecked } from '../state';
import { Failure, type Line } from '../types';
import { boxOf, chipsOf } from './chips';
import { noteChoice } from './commands';
import { approach, current } from './fields';
import { controlsIn, isCalled, isLocked, isTextInput, kindOf } from './kinds';
import { fitting, hasWords, wordsOf, type Labelled } from './labels';
import { broughtUp, hasShut, layerAround, noteShown, rememberPopup } from './popups';
import { isLastLit, starsOf } from './unmarked';

const OPTION = '[role=option], [role=radio], [role^=menuitem], [role=treeitem], input[type=radio]';
const SCROLLING_TIME = 12_000;

interface Option extends Labelled {
  element: Element;
}

function described(element: Element): Option {
  const star = starsOf(element).indexOf(element) + 1;
  const [name, text] = [nameOf(element, 'option'), tidy((element as HTMLElement).innerText)];
  // The name of an icon in it is no part of its label.
  const isWordier = !!text && name !== text && name.includes(text) && !element.hasAttribute('aria-label');
  const label = (star && String(star)) || (isWordier ? text : name) || text || nearbyText(element);
  const value = element instanceof HTMLOptionElement ? element.value : element.getAttribute('value');
  return { element, label, value: value ?? element.getAttribute('data-value') };
}

function missing(options: Option[], wanted: string): Failure {
  const near = options.filter(({ label }) => fold(label).includes(fold(wanted).slice(0, 3)));
  const named = near.length && options.length > 12 ? near : options;
  const some = named.slice(0, 12).map(({ label }) => quote(label, 50)).join(', ') + (named.length > 12 ? `, … ${named.length} in all` : '');
  const hint = options.length ? `It has ${some}.` : 'It shows no options.';
  return new Failure('NOT_FOUND', '{target} has no such option.', hint, [], !options.length);
}

function pick(elements: Element[], wanted: string, whole?: boolean): Option {
  const options = elements.map(described);
  const found = fitting(options, wanted, whole);
  if (!found.length) throw missing(options, wanted);
  if (found.length > 1) {
    const named = found.slice(0, 8).map(({ label, value }) => quote(label) + (value && value !== label ? ` (value ${quote(value)})` : ''));
    const hint = 'Give a label or a value that only one of them has.';
    throw new Failure('AMBIGUOUS', `That fits ${found.length} options of {target}: ${named.join(', ')}.`, hint);
  }
  const [only] = found;
  if (isDisabled(only.element)) throw new Failure('NOT_INTERACTABLE', `The option ${quote(only.label)} is disabled.`, 'Choose another.');
  return only;
}

interface Choice {
  id: number;
  values: string[];
  whole?: boolean;
  /** Keeps what is chosen already. */
  append?: boolean;
}

/** Selects in a native select, and returns the labels as the field should now read. */
export async function selectNative({ id, values, whole, append }: Choice): Promise<string> {
  // Widgets often hide the select that they stand for.
  const select = (isVisible(resolve(id).element) ? await approach(id) : resolve(id).element) as HTMLSelectElement;
  if (select.disabled) throw new Failure('NOT_INTERACTABLE', '{target} is disabled.');
  if (values.length !== 1 && !select.multiple) throw new Failure('BAD_REQUEST', '{target} takes one option.', 'Give one value.');
  const options = [...select.options];
  const chosen = values.map((value) => pick(options, value, whole).element as HTMLOptionElement);
  if (append && select.multiple) chosen.push(...select.selectedOptions);
  noteChoice(id, select, chosen[0]?.label ?? '');
  select.focus({ preventScroll: true });
  if (select.multiple) for (const option of options) option.selected = chosen.includes(option);
  else chosen[0].selected = true;
  announce(select);
  return options.filter((option) => chosen.includes(option)).map((option) => tidy(option.label)).join(', ');
}

/** The buttons of a group that has no list to open. */
function buttonsOf(widget: Element): Element[] {
  const stars = [widget, ...drawnIn(widget, '*').slice(0, 20)].map(starsOf).find((some) => some.length);
  if (stars) return stars;
  if (kindOf(widget) === 'radio') return radiosWith(widget);
  if (widget.matches('[role=combobox], [role=listbox], [role=tree], [aria-haspopup]')) return [];
  const inside = widget.matches('[role=radiogroup], fieldset') ? drawnIn(widget, '[role=radio], [type=radio]') : [];
  return inside.length ? inside.filter(isReachable) : controlsIn(widget).filter((one) => /^(check|radio)$/.test(kindOf(one)!));
}

function declaredOptions(widget: Element): Element[] {
  const owner = widget.closest('[role=combobox]') ?? widget;
  const lists = [widget, ...referenced(owner, 'aria-controls'), ...referenced(owner, 'aria-owns')];
  return innermost([...new Set(lists.flatMap((list) => drawnIn(list, OPTION)))]);
}

/** An item of a tree may hold an option of the same name. */
const innermost = (options: Element[]) =>
  options.filter((one) => !(one.role === 'treeitem' && options.includes(one.firstElementChild?.querySelector('[role=option]') as Element)));

/** The options that belong to a widget: inside it, named by it, or else those that opening it showed. */
function optionsOf(widget: Element, within?: Element): Element[] {
  const buttons = buttonsOf(widget);
  if (buttons.length) return buttons;
  // Some keep their options for screen readers alone, and draw others.
  const declared = declaredOptions(widget).filter(isReachable);
  if (declared.length || widget.ariaExpanded === 'false') return declared;
  const fresh = broughtUp(widget, within).filter((element) => element.textContent.trim() && !isShownChoice(widget, element));
  const marked = [...new Set(fresh.flatMap((element) => closest(element, (outer) => outer.matches(OPTION)) ?? []))];
  return marked.length ? innermost(marked) : fresh;
}

/** A choice that has just been made is new to the page too. */
const isShownChoice = (widget: Element, element: Element) =>
  chipsOf(widget).some(({ cross }) => contains(element, cross) || contains(parentOf(cross)!, element));

/** Where the widget is, by its place among its ancestors. A re-render may leave no other way to find it. */
let trail: { parent: Element; index: number }[] = [];

function successorOf(widget?: Element): Element | undefined {
  if (widget?.isConnected) return widget;
  const from = trail.findIndex(({ parent }) => parent.isConnected);
  const steps = trail.slice(0, from + 1).reverse();
  return steps.reduce<Element | undefined>((outer, { index }) => outer?.children[index], steps[0]?.parent);
}

function isOpen(widget: Element): boolean {
  if (widget.ariaExpanded) return widget.ariaExpanded === 'true';
  const hangsBelow = (part: Element) => layerAround(part) === part && part.childElementCount > 1 && part.clientHeight > widget.clientHeight;
  return buttonsOf(widget).length > 0 || declaredOptions(widget).some(isReachable) ||
    [...widget.children].filter(isVisible).some(hangsBelow);
}

function shownBy(widget: Element): string {
  const around = (standInOf(widget) ?? widget.parentElement?.parentElement) as HTMLElement | undefined;
  const text = widget instanceof HTMLInputElement ? widget.value || around?.innerText : (widget as HTMLElement).innerText;
  return tidy(text?.replace(/[▾▼⌄˅]/g, ''));
}

/** Whether a hidden list beside something that is not marked as a dropdown has an option of that label. */
export function hidesOption({ id, value }: { id: number; value: string }): boolean {
  const beside = resolve(id).element.nextElementSibling;
  return !!beside && !beside.checkVisibility() && queryAll('*', beside).some((item) => fold(item.textContent) === fold(value));
}

let shownBefore = '';

/** Starts to work a list, and says how it stands. */
export function beginList({ id }: { id: number }): { open: boolean; buttons: boolean; single: boolean; chips: string[] } {
  const widget = resolve(id).element;
  const [open, buttons] = [isOpen(widget), buttonsOf(widget)];
  if (!buttons.length) noteShown(widget, open);
  shownBefore = shownBy(widget);
  trail = [];
  for (let at = widget; at.parentElement; at = at.parentElement) {
    trail.push({ parent: at.parentElement, index: [...at.parentElement.children].indexOf(at) });
  }
  const single = buttons.length > 0 && buttons.every((one) => kindOf(one) !== 'check');
  return { open: open || buttons.length > 0, buttons: buttons.length > 0, single, chips: chipsOf(widget).map(({ text }) => text) };
}

function widgetOf(id: number): Element {
  const widget = successorOf(current(id));
  if (!widget) throw new Failure('REF_STALE', '{target} is no longer on the page.', 'Use read_page for a current ref.');
  return widget;
}

function searchBoxOf(widget: Element): Element | undefined {
  const typeable = (element: Element | null) =>
    (isTextInput(element) || element?.localName === 'textarea') && !isLocked(element!) && isReachable(element!);
  if (typeable(widget)) return widget;
  const [inner, active] = [queryAll('input, textarea', widget).find(typeable), focused()];
  if (inner) return inner;
  const layer = active && layerAround(active);
  return typeable(active) && layer && !contains(layer, widget) ? active! : undefined;
}

interface ListState {
  id?: number;
  open: boolean;
  shut: boolean;
  search?: number;
  several: boolean;
}

/** How a list stands after something was done to it. `search` is its box to search in. */
export function listState({ id }: { id: number }): ListState {
  const widget = widgetOf(id);
  const options = optionsOf(widget);
  const open = widget.ariaExpanded ? isOpen(widget) : options.length > 0;
  rememberPopup(widget, options);
  const search = searchBoxOf(widget);
  const several = options.slice(0, 1).some(takesSeveral) || isCalled(widget, /(^|[\s_-])multi(ple|-?select|$|\s)/i, 4);
  return { id: identified(widget).id, open, shut: !open && hasShut(widget), search: search && identified(search).id, several };
}

function isChosen(option: Element): boolean {
  if (starsOf(option).includes(option)) return isLastLit(option);
  const box = option.querySelector('[type=checkbox], [role=checkbox]');
  if (option.ariaSelected === 'true' || isChecked(option) || (box && isChecked(box))) return true;
  return /(^|[\s_-])(selected|checked)($|\s)/.test(option.getAttribute('class') ?? '');
}

/** The pane of a list that draws only the options in view. */
function virtualPaneOf(options: Element[]): Element | undefined {
  const pane = options.length > 1 ? closest(parentOf(options[0]), (outer) => outer.scrollHeight > outer.clientHeight + 15) : null;
  if (!pane || !pane.clientHeight || pane === document.scrollingElement || pane === document.body) return undefined;
  const boxes = options.map((option) => option.getBoundingClientRect());
  const covered = Math.max(...boxes.map((box) => box.bottom)) - Math.min(...boxes.map((box) => box.top));
  return covered < pane.scrollHeight - 0.9 * boxes[0].height ? pane : undefined;
}

/** Scrolls through a virtual list until an option has that whole label. */
async function scrollTo(widget: Element, pane: Element, value: string): Promise<Element[]> {
  const until = performance.now() + SCROLLING_TIME;
  for (let top = 0; ; ) {
    pane.scrollTo({ top, behavior: 'instant' });
    await nextFrame();
    await nextFrame();
    const options = optionsOf(widget, pane);
    if (fitting(options.map(described), value, true).length || top + pane.clientHeight >= pane.scrollHeight) return options;
    if (performance.now() > until) {
      throw new Failure('NOT_FOUND', '{target} has too many options to look through.',
        'Scroll its list near to the option, and choose again.');
    }
    top += Math.max(pane.clientHeight - options[0].clientHeight, 20);
  }
}

interface Sought {
  id: number;
  value: string;
  whole?: boolean;
  scroll?: boolean;
}

interface Offered {
  line: Line;
  label: string;
  chosen: boolean;
  /** Whether the list says that it takes several. */
  multiple: boolean;
}

const takesSeveral = (option: Element) => kindOf(option) === 'check' || !!closest(option, (outer) => outer.ariaMultiSelectable === 'true');

/** Finds an option. `scroll` looks beyond those that are drawn. */
export async function option({ id, value, whole, scroll }: Sought): Promise<Offered> {
  const widget = widgetOf(id);
  const drawn = optionsOf(widget);
  const pane = scroll && !fitting(drawn.map(described), value, true).length ? virtualPaneOf(drawn) : undefined;
  const reached = pane ? await scrollTo(widget, pane, value) : drawn;
  // A part of a label may fit options that are not drawn too.
  const { element, label } = pick(reached, value, whole || drawn.some((one) => !reached.includes(one)));
  return { line: lineOf(identified(element)), label, chosen: isChosen(element), multiple: takesSeveral(element) };
}

/** A choice in a menu of several levels is shown as its path. */
const withSteps = (text: string) => [text, ...text.split(/ [/>›] /)];

export function showsChoice({ id, option, label }: { id: number; option: number; label: string }): boolean {
  const widget = successorOf(current(id));
  const shows = isShownAsChosen(widget, option, label);
  if (shows && widget) handOver(id, widget);
  return shows;
}

/** Whether the widget shows the option as chosen, in any of the ways that widgets do. */
function isShownAsChosen(widget: Element | undefined, option: number, label: string): boolean {
  const picked = option ? current(option) : undefined;
  if (picked && isChosen(picked)) return true;
  if (!widget) return false;
  const drawn = [...chipsOf(widget).map(({ text }) => text), ...drawnChoices(widget).flatMap(withSteps)];
  if (drawn.some((text) => fold(text) === fold(label))) return true;
  const isTag = (part: Element) => fold(part.textContent.replace(/[×✕✖]/g, '')) === fold(label) && isVisible(part);
  if (!option) return isTextInput(widget) && !widget.value && drawnIn(boxOf(widget), '*').some(isTag);
  if (widget.matches(OPTION) || buttonsOf(widget).length) return !!picked && isDrawnSelected(picked) && !picked.ariaSelected;
  // While the list is still open, a text box may hold no more than what was typed to search it.
  if (picked && isVisible(picked) && (widget.contains(picked) || (widget instanceof HTMLInputElement && !widget.readOnly))) return false;
  const text = shownBy(widget);
  // "Not approved" has the words of "Approved", so a text that has not changed must be the label itself.
  if (text === shownBefore) return wordsOf(text) === wordsOf(label) || text.split(', ').includes(label);
  return !!text && (hasWords(text, label) || ` ${wordsOf(label)} `.startsWith(` ${wordsOf(text)} `));
}

interface Keeping {
  id: number;
  kept: string[];
  /** Where to look for others. */
  chips: boolean;
  options: boolean;
}

/** The next thing to press so that only `kept` stay chosen: a chip's cross, or an option. */
export function stray({ id, kept, chips, options }: Keeping): { id?: number; label: string } | null {
  const widget = widgetOf(id);
  const isStray = (label: string) => !kept.some((one) => fold(one) === fold(label));
  const shown = options ? optionsOf(widget).filter((one) => takesSeveral(one) && isChosen(one)) : [];
  const chosen = shown.map(described).find(({ label }) => isStray(label));
  if (chosen) return { id: identified(chosen.element).id, label: chosen.label };
  const chip = chips ? chipsOf(widget).find(({ text }) => isStray(text)) : undefined;
  return chip ? { id: identified(chip.cross).id, label: chip.text } : null;
}
