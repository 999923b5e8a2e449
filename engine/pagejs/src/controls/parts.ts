// A value that is split over several boxes: a code, a number, or a date.
import { closest } from '../dom';
import { nameOf } from '../names';
import { controlsIn, isTextInput } from './kinds';

const UNITS = ['year', 'month', 'day', 'hour', 'minute', 'second', 'dayPeriod'] as const;
const MASKS: Record<string, RegExp> = { year: /^(y{2,4}|j{4}|a{4})$/, month: /^m{2,4}$/, day: /^(dd|tt|jj)$/, hour: /^hh$/ };

/** Which part of a date or a time a box takes, by its name in English or in the language of the page. */
export function unitOf(part: Element): string {
  const said = [nameOf(part), ...['data-type', 'name', 'id', 'autocomplete'].map((name) => part.getAttribute(name))];
  const words = said.join(' ').replace(/([a-z])([A-Z])/g, '$1 $2').toLowerCase().split(/[^\p{L}]+/u);
  if (/meridiem|am pm|day period/.test(words.join(' '))) return 'dayPeriod';
  const local = new Intl.DisplayNames([navigator.language], { type: 'dateTimeField' });
  const isNamed = (unit: string) => [unit, unit + 's', local.of(unit)?.toLowerCase()].some((name) => words.includes(name ?? ''));
  return UNITS.find(isNamed) ?? UNITS.find((unit) => MASKS[unit]?.test(part.getAttribute('placeholder')?.toLowerCase() ?? '')) ?? '';
}

const isShort = (part: Element) => isTextInput(part) && ((part.maxLength > 0 && part.maxLength <= 4) || part.clientWidth < 70);

/** The boxes over which one value is split, from this one on. Those of a date are all needed, whichever this is. */
export function partsWith(box: Element): Element[] {
  const isSection = box.matches('[role=spinbutton]:not(input)');
  if (!isSection && !isShort(box)) return [];
  const group = closest(box, (outer) => outer.matches('form, tr, body') || (outer !== box && controlsIn(outer).length > 1));
  const parts = group && !group.matches('tr, body') ? controlsIn(group) : [];
  if (parts.length > 1 && parts.every(unitOf)) return parts;
  const isRow = parts.every((part) => isShort(part) && Math.abs(part.getBoundingClientRect().top - box.getBoundingClientRect().top) < 5);
  const inputs = parts as HTMLInputElement[];
  const isOneValue = inputs.every(({ maxLength }) => maxLength === 1) || inputs.slice(1).every(({ labels }) => !labels?.length);
  return isRow && isOneValue && !isSection && box.getAttribute('type') !== 'number' ? parts.slice(parts.indexOf(box)) : [];
}
