// Chooses among the options of a select, a list box or a radio group.
import { isVisible, queryAll, quote, referenced, tidy } from './dom';
import { drawnChoices } from './drawn';
import { announce, approach } from './fields';
import { lineOf } from './lines';
import { nameOf } from './names';
import { identified, nodeOf, resolve } from './refs';
import { isDisabled } from './roles';
import { isReachable } from './standins';
import { isChecked } from './state';
import { Failure, type Line } from './types';
import { isBigPage, walk } from './walk';

const OPTION = '[role=option], [role=radio], [role=menuitemradio], [role=treeitem], input[type=radio]';

const fold = (text: string) => tidy(text).normalize('NFC').toLowerCase();
const words = (text: string) => tidy(fold(text).replace(/\p{P}/gu, ' '));
/** A part of a label counts only as whole words: "male" is not "Female". */
const hasWords = (text: string, part: string) => !!words(part) && ` ${words(text)} `.includes(` ${words(part)} `);
const valueOf = (option: Element) => option.getAttribute('value') ?? option.getAttribute('data-value');
const list = (options: Element[]) => options.slice(0, 12).map((option) => quote(nameOf(option, 'option'), 50)).join(', ') + (options.length > 12 ? `, … ${options.length} in all` : '');

function pick<T extends Element>(options: T[], wanted: string, whole?: boolean): T {
  const labels = new Map(options.map((option) => [option, nameOf(option, 'option')]));
  type Fit = (option: T) => boolean;
  const byLabel: Fit = (option) => labels.get(option) === tidy(wanted);
  const byValue: Fit = (option) => valueOf(option) === wanted;
  const inAnyCase: Fit = (option) => fold(labels.get(option)!) === fold(wanted);
  const fits: Fit[] = whole ? [byLabel, inAnyCase, byValue] : [(option) => byLabel(option) || byValue(option), inAnyCase, (option) => hasWords(labels.get(option)!, wanted)];
  const found = fits.map((fit) => options.filter(fit)).find((some) => some.length) ?? [];
  // Lists often repeat their popular options at the top.
  const repeats = found.every((option) => labels.get(option) === labels.get(found[0]) && !!valueOf(option) && valueOf(option) === valueOf(found[0]));
  if (found.length > 1 && !repeats) {
    const described = found.slice(0, 8).map((option) => quote(labels.get(option)!) + (valueOf(option) ? ` (value ${quote(String(valueOf(option)))})` : ''));
    throw new Failure('AMBIGUOUS', `That fits ${found.length} options of {target}: ${described.join(', ')}.`, 'Give a label or a value that only one of them has.');
  }
  if (!found.length) {
    const near = options.filter((option) => fold(labels.get(option)!).includes(fold(wanted).slice(0, 3)));
    const hint = options.length ? `It has ${list(near.length && options.length > 12 ? near : options)}.` : 'It shows no options.';
    throw new Failure('NOT_FOUND', '{target} has no such option.', hint, [], !options.length);
  }
  if (isDisabled(found[0])) throw new Failure('NOT_INTERACTABLE', `The option ${quote(labels.get(found[0])!)} is disabled.`, 'Choose another.');
  return found[0];
}

/** Selects in a native select, and returns the labels as the field should now read. */
export async function selectNative({ id, values, whole }: { id: number; values: string[]; whole?: boolean }): Promise<string> {
  // Widgets often hide the select that they stand for.
  const select = (isVisible(resolve(id).element) ? await approach(id) : resolve(id).element) as HTMLSelectElement;
  if (select.disabled) throw new Failure('NOT_INTERACTABLE', '{target} is disabled.');
  if (values.length !== 1 && !select.multiple) throw new Failure('BAD_REQUEST', '{target} takes one option.', 'Give one value.');
  const options = [...select.options];
  const chosen = values.map((value) => pick(options, value, whole));
  select.focus({ preventScroll: true });
  if (select.multiple) for (const option of options) option.selected = chosen.includes(option);
  else chosen[0].selected = true;
  announce(select);
  return options.filter((option) => chosen.includes(option)).map((option) => tidy(option.label)).join(', ');
}

/** The options that belong to a widget: inside it, named by it, or else those that opening it showed. */
function optionsOf(widget: Element): Element[] {
  if (widget instanceof HTMLInputElement && widget.type === 'radio') {
    const radios = (widget.getRootNode() as ParentNode).querySelectorAll<HTMLInputElement>('input[type=radio]');
    return [...radios].filter((radio) => radio.name === widget.name && radio.form === widget.form);
  }
  if (widget.matches(OPTION)) return queryAll(OPTION, widget.closest('[role=radiogroup]') ?? widget);
  const lists = [widget, ...referenced(widget, 'aria-controls'), ...referenced(widget, 'aria-owns')];
  const own = lists.flatMap((owner) => queryAll(OPTION, owner));
  // Some keep their options for screen readers alone, and draw others.
  const expanded = widget.getAttribute('aria-expanded');
  if (own.some(isReachable) || (own.length && expanded !== 'true') || expanded === 'false') return own.filter(isReachable);
  const host = (widget.getRootNode() as ShadowRoot).host;
  const slotted = host ? queryAll(OPTION, host) : [];
  if (slotted.length) return slotted.filter(isReachable);
  const declared = queryAll('[role=option]').filter((option) => isReachable(option) && !earlier.has(option));
  if (declared.length) return declared;
  // A list with no roles is whatever opening the widget has brought up.
  const fresh = shown().filter((element) => !earlier.has(element) && !element.contains(widget));
  return fresh.filter((element) => !fresh.some((inner) => inner !== element && element.contains(inner)));
}

/** What was showing before the widget was opened, and so belongs to something else. */
let earlier = new WeakSet<Element>();

const shown = () => [...new Set(walk({ viewport: isBigPage() }).flatMap((item) => (item.name ? item.element : [])))];

export function isOpen({ id }: { id: number }): boolean {
  const widget = resolve(id).element;
  const expanded = widget.getAttribute('aria-expanded');
  const open = expanded ? expanded === 'true' : widget.matches(OPTION) || queryAll(OPTION, widget).some(isReachable);
  earlier = new WeakSet(open ? [] : [...shown(), ...queryAll('[role=option]').filter(isReachable)]);
  return open;
}

const isChosen = (option: Element) => option.getAttribute('aria-selected') === 'true' || isChecked(option);

export function option({ id, value, whole }: { id: number; value: string; whole?: boolean }): { line: Line; chosen: boolean; multiple: boolean } {
  const widget = nodeOf(id);
  if (!widget?.isConnected) throw new Failure('REF_STALE', '{target} is no longer on the page.', 'Use read_page for a current ref.');
  const found = pick(optionsOf(widget), value, whole);
  return { line: lineOf(identified(found)), chosen: isChosen(found), multiple: !!found.closest('[aria-multiselectable=true]') };
}

/** Whether the widget shows the option as chosen, in any of the ways that widgets do. */
export function showsChoice({ id, option, label }: { id: number; option: number; label: string }): boolean {
  const [widget, picked] = [nodeOf(id), nodeOf(option)];
  if (picked?.isConnected && isChosen(picked)) return true;
  if (widget && drawnChoices(widget).some((text) => fold(text) === fold(label))) return true;
  // While the list is still open, a text box may hold no more than what was typed to search it.
  const listOpen = !!picked && isVisible(picked);
  if (!widget || widget.matches(OPTION) || (listOpen && (widget.contains(picked) || widget instanceof HTMLInputElement))) return false;
  const texts = widget instanceof HTMLInputElement ? [widget.value, widget.value ? '' : widget.parentElement?.parentElement?.innerText] : [(widget as HTMLElement).innerText];
  return texts.some((text) => text && (hasWords(text, label) || ` ${words(label)} `.startsWith(` ${words(text)} `)));
}
