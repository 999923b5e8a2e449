// A calendar, a spinner and a slider are worked by presses, of which only the value that they leave matters.
import { calendarAround } from './controls/dates';
import { isTextInput, kindOf } from './controls/kinds';
import { closest, contains, isRendered, parentOf, queryAll, tidy } from './dom';
import { isSensitive } from './sensitive';
import { valueOf } from './state';
import { noted, tell, tellDeed } from './telling';

const VALUED = 'input, [role=slider], [role=spinbutton]';
const MOST_WATCHED = 400;
const TALLEST_WIDGET = 120;

interface Press {
  node: unknown;
  /** What held it then, from the nearest. It may have been drawn anew since. */
  holders: Element[];
  inCalendar: boolean;
  hasWords: boolean;
  size: DOMRect;
}

let presses: Press[] = [];
/** What each control held before the latest press. */
let before = new Map<Element, string>();
/** The calendar that is being turned, which may show years for a while, and the field that it has filled. */
let calendar: Element | undefined;
let dated: Element | undefined;

/** What each control held when it was first seen. A press that brings that back may have sent the value, and emptied the field. */
const atFirst = new WeakMap<Element, string>();

const hasValue = (element: Element) => isTextInput(element) || /^(picker|slider)$/.test(kindOf(element) ?? '');

const holdersOf = (element: Element | null, most = 8): Element[] =>
  element && most ? [element, ...holdersOf(parentOf(element), most - 1)] : [];

/** Notes a press before the page reacts to it. */
export function notePress(element: Element, node: unknown): void {
  calendar = calendar && contains(calendar, element) ? calendar : calendarAround(element);
  if (!calendar) dated = undefined;
  const holders = holdersOf(element);
  const size = (element.closest('button, a, [role=button]') ?? element).getBoundingClientRect();
  presses = [...presses.slice(-200), { node, holders, size, inCalendar: !!calendar, hasWords: /\p{L}/u.test(element.textContent) }];
  const watched = queryAll(VALUED).slice(0, MOST_WATCHED).filter((one) => hasValue(one) && isRendered(one));
  before = new Map(watched.map((control) => [control, valueOf(control)]));
  for (const [control, value] of before) {
    if (!atFirst.has(control)) atFirst.set(control, (control as HTMLInputElement).defaultValue || value);
  }
}

/** Keys change a value in a way of their own. */
export function forgetPresses(): void {
  presses = [];
  before.clear();
}

/** Whether a press was on a control, or in a small box that holds no more than some others. */
function isBeside({ holders }: Pick<Press, 'holders'>, control: Element, mostOthers = 0): boolean {
  const box = holders.find((holder) => contains(holder, control));
  const others = [...(box?.querySelectorAll(`${VALUED}, select, textarea`) ?? [])].filter((one) => one !== control && isRendered(one));
  return !!box && box.clientHeight < TALLEST_WIDGET && others.length <= mostOthers;
}

/** Whether the latest press was on the twin of the one before it, as a spinner's minus is of its plus. */
function isStepBack(control: Element): boolean {
  const [earlier, latest] = presses.slice(-2);
  const isAlike = (side: 'width' | 'height') => Math.abs(earlier.size[side] - latest.size[side]) < 2;
  return !!latest && !earlier.hasWords && isBeside(earlier, control) && isAlike('width') && isAlike('height');
}

/** The latest presses, as far back as they worked a control. */
function pressesOn(control: Element): Press[] {
  const since = (isPart: (press: Press) => boolean, all = presses) => all.slice(all.findLastIndex((press) => !isPart(press)) + 1);
  if (!calendar) {
    const isNumber = kindOf(control) === 'slider' || /^\W*\d[\d.,\s]*\W*$/.test(valueOf(control));
    if (valueOf(control) === atFirst.get(control) && !isStepBack(control)) return [];
    return isNumber ? since((press) => !press.hasWords && !press.inCalendar && isBeside(press, control)) : [];
  }
  const turns = since((press) => press.inCalendar);
  const opener = presses.at(-turns.length - 1);
  return opener && isBeside(opener, control, 1) ? [opener, ...turns] : turns;
}

/** Tells the value that the latest presses have given a control, if they have. */
export function settleOperation(isTypedInto: (control: Element) => boolean): void {
  const isOwn = (control: Element) => control.isConnected && !isTypedInto(control) && !closest(control, (outer) => outer === calendar);
  const changed = [...before].filter(([one, was]) => isOwn(one) && valueOf(one) !== was && /\d/.test(valueOf(one))).map(([one]) => one);
  // A press on the calendar's own OK changes nothing more, and is still a part.
  const control = changed.find((one) => pressesOn(one).length > 0) ?? (before.size ? dated : undefined);
  if (!control || isSensitive(control)) return;
  const [parts, value] = [pressesOn(control).map(({ node }) => node), tidy(valueOf(control))];
  (before.get(control) === value ? tell : tellDeed)({ type: 'fill', ...noted(control), parts, calendar: !!calendar, values: [value] });
  // A range has two ends.
  for (const other of calendar ? changed.filter((one) => one !== control && isBeside({ holders: holdersOf(control) }, one, 1)) : []) {
    if (!isSensitive(other)) tellDeed({ type: 'fill', ...noted(other), calendar: true, values: [tidy(valueOf(other))] });
  }
  dated = calendar && control;
  before.clear();
}

/** Whether the latest press picked a day, and no field has come to hold it. */
export const hasPickedLooseDay = () => !!calendar && !dated && /^\d\d?$/.test(tidy(presses.at(-1)?.holders[0].textContent));
