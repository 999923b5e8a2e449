// Which of a page's text is data, and so says nothing of whether a write was taken.
import { childrenOf, clip, isRendered, isVisible, selectAll, tidy } from './dom';
import { isOff, nextAmong, pagerOf } from './lists/pager';
import { nameOf } from './names';
import { isRow } from './rows';
import { isSensitive } from './sensitive';
import { valueOf } from './state';
import { isFlash, notices } from './toasts';

const LIVE = '[role=alert], [role=status], [aria-live]';
const MOST_TEXT = 300_000;
const MOST_FIELDS = 200;
const MOST_LONE = 20;
const LONGEST = 2000;

const shapeOf = (element: Element) =>
  [element.localName, element.classList[0], ...[...element.querySelectorAll('*')].slice(0, 6).map((part) => part.localName)].join();

/** Whether an element is one of a list's records. A name with its value is none, and neither is a row that lays out the page. */
function isRecord(element: Element): boolean {
  if (element.matches('select')) return true;
  if (element.clientHeight > 400 || element.matches(LIVE) || element.querySelector(`table, h1, ${LIVE}`)) return false;
  if (element instanceof HTMLTableRowElement) return element.cells.length !== 2 || !!element.closest('table')?.tHead;
  const isLike = (other: Element | null) =>
    other?.localName === element.localName && (isRow(element) || (element.childElementCount > 1 && shapeOf(other) === shapeOf(element)));
  return isLike(element.previousElementSibling) || isLike(element.nextElementSibling);
}

function recordsIn(parent: Element): Element[] {
  const shown = [...childrenOf(parent)].filter((child): child is Element => child instanceof Element && isRendered(child));
  return shown.flatMap((child) => (isRecord(child) ? [child] : child.matches(LIVE) ? [] : recordsIn(child)));
}

/** How many rows each list has. Rows that follow each other under one parent are a list, and their header is one by itself. */
function sizesOf(rows: Element[]): number[] {
  const goesOn = (row: Element, last?: Element) => row.parentNode === last?.parentNode && !last.matches('tr:not(:has(td))');
  const starts = rows.flatMap((row, at) => (goesOn(row, rows[at - 1]) ? [] : [at]));
  return starts.map((start, at) => (starts[at + 1] ?? rows.length) - start);
}

/** The first item of a list has no other to be like, so only its markup tells. Many a message is written as one too. */
function loneItems(): string[] {
  const items = selectAll('li:only-of-type, [role=listitem]:only-child').slice(0, MOST_LONE);
  return items.filter((item) => isVisible(item) && !isFlash(item)).map((item) => (item as HTMLElement).innerText.slice(0, LONGEST));
}

/** A box gives its name after a sign of its state. A radio button does too, and gives it as its value if it is chosen. */
function heldBy(field: Element): string[] {
  if (field.matches('[type=checkbox], [type=radio]')) {
    const name = nameOf(field);
    return [`${field.matches(':checked') ? '☑' : '☐'} ${name}`, ...(field.matches('[type=radio]:checked') ? [name] : [])];
  }
  return isRendered(field) && !isSensitive(field) ? [valueOf(field).slice(0, LONGEST)] : [];
}

/** A list may have a box in each row, so those are counted apart. */
const FIELDS = ['input:not([type=hidden], [type=submit], [type=button], [type=checkbox]), textarea, select', 'input[type=checkbox]'];
const filled = () => FIELDS.flatMap((kind) => selectAll(kind).slice(0, MOST_FIELDS)).flatMap(heldBy);

const PICTURES = 'img[alt], [role=img][aria-label], svg:has(> title), :is(i, span)[title]:empty';
const SYMBOL = /^\p{So}\p{Mn}?$/u;

/** What tells a state with no word of the page's text: the name of a picture, a lone symbol, and the step that a bar marks. */
function signsIn(text: string): string[] {
  const pictures = selectAll(PICTURES).slice(0, MOST_FIELDS).filter((picture) => isRendered(picture));
  const symbols = text.split(/\s*[\n\t]\s*/).filter((cell) => SYMBOL.test(cell));
  const names = pictures.map((one) => one.getAttribute('alt') ?? one.ariaLabel ?? one.getAttribute('title') ?? one.textContent);
  const steps = selectAll('[aria-current=step]').map((step) => step.textContent);
  return [...names, ...steps, ...symbols.slice(0, MOST_FIELDS)].map((sign) => clip(tidy(sign), 80)).filter(Boolean);
}

/** Whether the page's longest list goes on on another page. */
export function isPaged(): boolean {
  const lists = Map.groupBy(document.body ? recordsIn(document.body) : [], (row) => row.parentNode);
  const lengthOf = (rows: Element[]) => rows.reduce((length, row) => length + row.textContent.length, 0);
  const [rows] = [...lists.values()].sort((a, b) => lengthOf(b) - lengthOf(a));
  const next = rows && pagerOf(rows, isVisible, (controls) => nextAmong(controls, rows.length));
  return !!next && !isOff(next);
}

/** The languages that are tried on a page which declares none. */
const UNDECLARED = ['de', 'es', 'fr', 'it', 'nl', 'pt'];

let calendar: { language: string; words: string[] } | undefined;

/** The names of the months, the days and the halves of a day, as the page may write them. */
function calendarWords(): string[] {
  const language = /^[a-z]{2,3}(-[a-z]{2,4})?$/i.exec(document.documentElement.lang)?.[0] ?? '';
  if (calendar?.language !== language) {
    const formatIn = (one: string, width: 'long' | 'short') =>
      new Intl.DateTimeFormat(one, { day: 'numeric', month: width, weekday: width, hour: 'numeric', hour12: true });
    const own = [language || navigator.language, 'en'].flatMap((one) => [formatIn(one, 'long'), formatIn(one, 'short')]);
    // A short name in one language is a word of another, as "out" is.
    const formats = [...own, ...(language ? [] : UNDECLARED.map((one) => formatIn(one, 'long')))];
    const dates = Array.from({ length: 14 }, (_, at) => new Date(2001, 0, 1 + 29 * at, 5 + 12 * (at % 2)));
    const parts = formats.flatMap((format) => dates.flatMap((date) => format.formatToParts(date)));
    const named = parts.filter(({ type }) => /^(month|weekday|dayPeriod)$/.test(type));
    calendar = { language, words: [...new Set(named.map(({ value }) => value.toLowerCase().replace(/\.$/, '')))] };
  }
  return calendar.words;
}

/** engine.Data says what these are. `text` is all that the page shows. */
export function dataIn(text: string) {
  const all = document.body ? recordsIn(document.body) : [];
  const [rows, dropdowns] = [all.filter((record) => !record.matches('select')), all.filter((record) => record.matches('select'))];
  const records = [...rows, ...dropdowns].map((record) => (record as HTMLElement).innerText ?? '');
  const words = new Set(text.toLowerCase().split(/[\s\d,./()-]+/));
  const dates = calendarWords().filter((word) => words.has(word));
  const joined = records.join('\n\f').slice(0, MOST_TEXT);
  return { records: joined, sizes: sizesOf(rows), lone: loneItems(), filled: filled(), signs: signsIn(text), dates, notices: notices() };
}
