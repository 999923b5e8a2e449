// Fields that take a date as text, and the calendars that they open.
import { closest, contains, isVisible, parentOf, queryAll, referenced } from '../dom';
import { nameOf } from '../names';
import { identified } from '../refs';
import { isDisabled, isControl } from '../roles';
import { Failure } from '../types';
import { current } from './fields';
import { isCalled, isTextInput } from './kinds';
import { broughtUp, outermostLayer, rememberPopup } from './popups';

const CALLED = /(^|[^a-z])(date|calendar|flatpickr|(time)?picker)|(date|time)picker/i;
const PATTERN = /\b(?:[dtjg]{2}|m{2,4}|[yja]{4}|[dm]|yy)(?:[ ./,-]+(?:[dtjg]{2}|m{2,4}|[yja]{4}|[dm]|yy|aa)){1,2}\b/i;
const CHOSEN = '[aria-selected=true], [aria-pressed=true], [class*=selected], [class*=active]';
const BACK = /prev|back|left|[‹«<←]/i;
const ONWARD = /next|forward|right|[›»>→]/i;
const BY_YEAR = /year|super|double|d-arrow|[«»]|<<|>>/i;

/** How a field says that a date is written, such as DD.MM.YYYY. */
export function datePatternOf(field: Element): string {
  const said = ['data-date-format', 'data-format', 'placeholder', 'aria-placeholder', 'title'].map((name) => field.getAttribute(name));
  const described = referenced(field, 'aria-describedby').map((note) => note.textContent);
  return [...said, nameOf(field), ...described].map((text) => PATTERN.exec(text ?? '')?.[0]).find(Boolean) ?? '';
}

export function isDateField(element: Element): boolean {
  if (!isTextInput(element)) return element.matches('button[aria-haspopup=dialog]') && /\b(date|calendar)/i.test(element.outerHTML);
  if (!/^(text|tel|search)$/.test(element.type) || (element.maxLength > 0 && element.maxLength < 5)) return false;
  // A picker may hide the input that it was given, and add one that shows the date in words.
  const hidden = element.previousElementSibling?.matches('[type=hidden]') ? element.previousElementSibling : element;
  return !!datePatternOf(element) || isCalled(element, CALLED, 4) || isCalled(hidden, CALLED, 1);
}

/** The names of each month, long ones first, in the languages of the page and the browser. */
export function monthNames(): string[][] {
  const isKnown = (language: string) => /^[a-z]{2,3}(-[a-z]{2,4})?$/i.test(language);
  const languages = [...new Set([document.documentElement.lang, navigator.language, 'en'])].filter(isKnown);
  const formats =
    (['long', 'short'] as const).flatMap((month) => languages.map((language) => new Intl.DateTimeFormat(language, { month })));
  return Array.from({ length: 12 }, (_, month) => formats.map((format) => format.format(new Date(2000, month, 15)).replace(/\.$/, '')));
}

interface Month {
  /** Months since the year 0. */
  number: number;
  days: Element[];
  /** What holds its days and its name. */
  panel: Element;
}

/** The text of a panel, in which a field counts by its value. */
function headingOf(node: Node): string {
  if (node instanceof Text) return node.data;
  if (!(node instanceof Element) || !node.checkVisibility()) return '';
  if (node instanceof HTMLSelectElement) return node.selectedOptions[0]?.label ?? '';
  return node instanceof HTMLInputElement ? node.value : [...node.childNodes].map(headingOf).join(' ');
}

function monthIn(heading: string, names: string[][]): number | undefined {
  const year = /(?<!\d)[12]\d{3}(?!\d)/.exec(heading)?.[0];
  const asWord = (name: string) => `(?<![\\p{sc=Latin}\\d])${name.replace(/[^\p{L}\p{M}\d]/gu, '.')}(?!\\p{sc=Latin})`;
  const says = (name: string) => new RegExp(asWord(name), 'iu').test(heading);
  const months = names[0].map((_, form) => names.findIndex((forms) => says(forms[form])));
  const month = months.find((found) => found >= 0);
  return year && month !== undefined ? Number(year) * 12 + month : undefined;
}

/** A month is the numbers from 1 to at least 28, in order, under its name. */
function monthsIn(layer: Element): Month[] {
  const numbers = queryAll('*', layer).filter((one) => !one.childElementCount && /^\s*\d\d?\s*$/.test(one.textContent) && isVisible(one));
  const runs: Element[][] = [];
  for (const cell of numbers.filter((one) => !one.closest('select, [class*=week-num i], [class*=week-col]'))) {
    if (Number(cell.textContent) === 1) runs.push([]);
    if (Number(cell.textContent) === (runs.at(-1)?.length ?? -1) + 1) runs.at(-1)!.push(cell);
  }
  const names = monthNames();
  return runs.filter((days) => days.length >= 28 && days.length <= 31).flatMap((days) => {
    const panel = closest(days[0], (outer) => contains(outer, days.at(-1)!) && monthIn(headingOf(outer), names) !== undefined);
    return panel && contains(layer, panel) ? [{ number: monthIn(headingOf(panel), names)!, days, panel }] : [];
  });
}

/** Whether an element is a calendar that is always open. */
export const isCalendar = (element: Element) =>
  element.clientHeight > 150 && element.clientHeight < 600 && !element.querySelector('input[type=text], textarea') &&
    monthsIn(element).length > 0;

/** The calendar that an element is a part of: its months, with the little that is around them. */
export function calendarAround(element: Element): Element | undefined {
  const MARGIN = 110;
  const holder = closest(element, (outer) => outer.clientHeight > 700 || (outer.clientHeight > 120 && monthsIn(outer).length > 0));
  const [month] = holder && holder.clientHeight <= 700 ? monthsIn(holder) : [];
  if (!month) return undefined;
  const isSnug = (outer: Element) => outer.clientHeight < month.panel.clientHeight + MARGIN && !outer.matches('form, body');
  let calendar = month.panel;
  while (parentOf(calendar) && isSnug(parentOf(calendar)!)) calendar = parentOf(calendar)!;
  return contains(calendar, element) ? calendar : undefined;
}

function calendarOf(field: Element): { layer: Element; months: Month[] } | undefined {
  if (isCalendar(field)) return { layer: field, months: monthsIn(field) };
  const layers = new Set(broughtUp(field).flatMap((element) => outermostLayer(element, field) ?? []));
  return [...layers].map((layer) => ({ layer, months: monthsIn(layer) })).find(({ months }) => months.length);
}

/** The button above the days that turns the calendar some months on, or back. */
function turnerOf(layer: Element, { days }: Month, months: number): Element | undefined {
  const top = days[0].getBoundingClientRect().top;
  const looksOf = (one: Element) =>
    [one, ...one.querySelectorAll('*')].map((part) => part.getAttribute('class')).join(' ') + nameOf(one, 'button');
  const presses = (one: Element) => isControl(one) || getComputedStyle(one).cursor === 'pointer' || one.localName === 'a';
  const buttons = queryAll('*', layer).filter((one) => one.clientWidth < 80 && presses(one) && isVisible(one) && !isDisabled(one));
  const above = buttons.filter((one) => one.getBoundingClientRect().bottom <= top + 1 &&
    !buttons.some((outer) => outer !== one && outer.contains(one)));
  const [wanted, other] = months < 0 ? [BACK, ONWARD] : [ONWARD, BACK];
  const named =
    above.filter((one) => wanted.test(nameOf(one, 'button')) || (wanted.test(looksOf(one)) && !other.test(nameOf(one, 'button'))));
  const byYear = named.filter((one) => BY_YEAR.test(looksOf(one)));
  return (Math.abs(months) >= 12 ? byYear[0] : undefined) ?? named.find((one) => !byYear.includes(one));
}

/** The field by which a calendar goes to a year at once. */
function yearFieldOf({ panel }: Month, year: number): Element | undefined {
  const field = [...panel.querySelectorAll<HTMLInputElement | HTMLSelectElement>('input, select')].find((one) => /^\d{4}$/.test(one.value));
  return field instanceof HTMLSelectElement && ![...field.options].some(({ label }) => label === String(year)) ? undefined : field;
}

interface Step {
  /** What to press next, or to give the year to. */
  id?: number;
  takesYear?: boolean;
  /** Whether the day is shown as chosen. */
  chosen?: boolean;
  /** How many months away the date still is. With none, the press picks it. */
  months: number;
}

/** The next step towards a date in a field's calendar. There is none if no calendar is showing. */
export function calendarStep({ id, year, month, day }: { id: number; year: number; month: number; day: number }): Step | null {
  const field = current(id);
  const calendar = field && calendarOf(field);
  if (!calendar) return null;
  rememberPopup(field, calendar.months[0].days);
  const wanted = year * 12 + month - 1;
  const [nearest] = calendar.months.sort((a, b) => Math.abs(a.number - wanted) - Math.abs(b.number - wanted));
  const months = wanted - nearest.number;
  const yearField = Math.abs(months) > 12 ? yearFieldOf(nearest, year) : undefined;
  if (yearField) return { id: identified(yearField).id, takesYear: true, months };
  const next = months ? turnerOf(calendar.layer, nearest, months) : nearest.days[day - 1];
  const isShut = (one: Element) =>
    contains(nearest.panel, one) && (isDisabled(one) || /(^|[\s_-])disabled($|\s)/.test(one.getAttribute('class') ?? ''));
  if (!next || (!months && closest(next, isShut))) {
    throw new Failure('VALUE_REJECTED', `The calendar of {target} does not offer that ${months ? 'month' : 'day'}.`,
      'Choose another date.');
  }
  const isMarked = (one: Element) => contains(nearest.panel, one) && !contains(one, nearest.days[day === 1 ? 1 : 0]) && one.matches(CHOSEN);
  return { id: identified(next).id, months, chosen: !months && !!closest(next, isMarked) };
}
