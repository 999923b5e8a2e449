// A list as the engine reads it. The other methods here are about the rows of the latest reading.
import { closest, contains, isVisible } from '../dom';
import { revealAll, select } from '../locate';
import { nameOf } from '../names';
import { identified, resolve } from '../refs';
import { roleOf } from '../roles';
import { isRow } from '../rows';
import { isReachable } from '../standins';
import { peersOf, type Level } from '../surroundings';
import { Failure, type Selector } from '../types';
import { holders, tableOf, type Shown } from './cells';
import { allRowsLike, lookOf, rowAround, rowsAmong, rowsLike, type Found, type ListLook } from './find';
import { idsOf } from './ids';
import { backAmong, controlsAround, doubtfulAmong, firstAmong, isOff, nextAmong, pagerOf, saysOfMore } from './pager';

interface Source {
  id?: number;
  selector?: Selector;
  look?: ListLook;
  /** A lone match is the list, and not its only row. */
  whole?: boolean;
  /** The row of the latest reading, from 1, that the list is in, if any such list is in a row. */
  within?: number;
}

/** engine.List mirrors this. */
interface Reading {
  found: boolean;
  headings: string[];
  rows: { cells: Shown[]; ids: string[] }[];
  confined: boolean;
  look?: ListLook;
  decimalMark: string;
}

let latest: { row: Element; text: string | null }[] = [];

const latestRows = () => latest.map(({ row }) => row);

/** The row that all of those are in, if they are an inner loop's. */
let outerRow: Element | undefined;

/** A row of the latest reading, from 1, unless it has since been used for another record. */
export function rowAt(number: number): Element | undefined {
  const { row, text } = latest[number - 1] ?? {};
  return row?.isConnected && row.textContent === text ? row : undefined;
}

/** What is in one row, of some things of which any is in a row. Other things are as they were. */
function confined(elements: Element[], number: number): { own: Element[]; isConfined: boolean } {
  const [rows, own] = [new Set(latestRows()), rowAt(number)];
  const isConfined = elements.some((element) => closest(element, (outer) => rows.has(outer)));
  return { own: isConfined ? elements.filter((element) => own && contains(own, element)) : elements, isConfined };
}

function rowsOf({ id, selector, look, whole = false, within }: Source): Found {
  outerRow = undefined;
  const inRow = (elements: Element[]) => {
    const { own, isConfined } = within ? confined(elements, within) : { own: elements, isConfined: false };
    outerRow = isConfined ? rowAt(within!) : undefined;
    return own;
  };
  if (id) return rowsAmong([resolve(id).element], true);
  if (look) {
    const anywhere = within ? allRowsLike(look) : [];
    const own = inRow(anywhere);
    return own === anywhere ? rowsLike(look) : own;
  }
  const matches = select(selector!);
  const found = rowsAmong(inRow(matches), whole || /#[\w-]+$/.test(selector!.value));
  // With no row left, what the selector names before its rows is still there.
  const holder = selector!.kind === 'css' && /^([^,]*[^\s>,])[\s>]+[^\s>]+$/.exec(selector!.value)?.[1];
  const isEmptied = matches.length > 0 ? !!within : !!holder && !/["'(]/.test(selector!.value) && !!document.querySelector(holder);
  return found ?? (isEmptied || (matches.length === 1 && !matches[0].childElementCount) ? [] : undefined);
}

/** A virtual list may keep its rows in any order. */
function inOrder(rows: Element[]): Element[] {
  if (!rows.length || getComputedStyle(rows[0]).position !== 'absolute') return rows;
  const boxes = new Map(rows.map((row) => [row, row.getBoundingClientRect()]));
  return rows.toSorted((a, b) => boxes.get(a)!.top - boxes.get(b)!.top || boxes.get(a)!.left - boxes.get(b)!.left);
}

function decimalMark(): string {
  const language = /^[a-z]{2,3}(-[a-z]{2})?$/i.exec(document.documentElement.lang)?.[0];
  return language ? new Intl.NumberFormat(language, { numberingSystem: 'latn' }).format(1.5)[1] : '';
}

export function list(source: Source): Reading {
  revealAll();
  const found = rowsOf(source);
  const rows = inOrder(found ?? []);
  latest = rows.map((row) => ({ row, text: row.textContent }));
  const { headings, rows: cells } = tableOf(rows);
  return {
    found: !!found, headings, decimalMark: decimalMark(), look: source.id && rows.length ? lookOf(rows[0]) : undefined,
    rows: rows.map((row, at) => ({ cells: cells[at], ids: idsOf(row) })), confined: !!outerRow,
  };
}

/** engine.ShownRow mirrors this. */
export interface ShownRow {
  list: ListLook;
  headings: string[];
  cells: Shown[];
  ids: string[];
  variety: number[];
  has_twin: boolean;
  column: number;
  is_itself: boolean;
  not_next?: string[];
}

/** The row that an element is in, as a demonstration notes it. */
export function shownRow(element: Element, levels: Level[]): ShownRow | undefined {
  const row = rowAround(element, levels);
  if (!row) return undefined;
  const { headings, rows } = tableOf([row, ...peersOf(row).slice(0, 12)]);
  const variety = rows[0].map((_, column) => new Set(rows.flatMap((cells) => cells[column]?.text || [])).size);
  // The same bar above and below a page is no list.
  if (!isRow(row) && variety.every((count) => count < 2)) return undefined;
  const isOwn = (holder?: Element) => !!holder && (contains(holder, element) || contains(element, holder));
  const look = lookOf(row);
  return {
    list: look, headings, variety, ids: idsOf(row), cells: rows[0].map(({ text, label }) => ({ text, label })),
    column: 1 + rows[0].findIndex((cell) => isOwn(holders.get(cell))), is_itself: row === element,
    has_twin: levels.some((level) => level.element === row && level.twin), not_next: besidePager(allRowsLike(look)),
  };
}

const doubtsAround = (rows: Element[], isOwn: (control: Element) => boolean) =>
  doubtfulAmong([...new Set([...controlsAround(rows, isOwn)].flat())], rows);

/** Where a list has a pager, its other controls are none. A later run may find it too short to have one. */
function besidePager(rows: Element[]): string[] | undefined {
  const known = rows.length > 0 && pagerOf(rows, isVisible, (controls) => nextAmong(controls, rows.length));
  return known ? doubtsAround(rows, isVisible).filter((other) => other !== known).map((other) => nameOf(other)) : undefined;
}

/** The id of what a selector means in a row. It is 0 if it means nothing in any row. */
export function matchInRow({ selector, row }: { selector: Selector; row: number }): number {
  const { own, isConfined } = confined(select(selector), row);
  if (!isConfined) return 0;
  const shown = own.length > 1 ? own.filter(isReachable) : own;
  if (shown.length > 1) throw new Failure('AMBIGUOUS', `The selector matches ${shown.length} elements in the row.`, 'Make it narrower.');
  if (!shown.length) throw new Failure('NOT_FOUND', 'The selector matches only in other rows.', 'See whether this row has it.');
  return identified(shown[0]).id!;
}

const isOfList = (control: Element) => isVisible(control) && (!outerRow || contains(outerRow, control));

function pagerFor(selector: Selector | null): Element | undefined {
  if (selector) return select(selector).findLast(isOfList);
  return pagerOf(latestRows(), isOfList, (controls) => nextAmong(controls, latest.length));
}

const saidOf = (pageSize: number) => (outerRow ? undefined : saysOfMore(latest.length, pageSize));

/** What engine.Pager has, with ids for its refs. */
interface Pager {
  way?: number;
  last?: number;
  says?: string;
  doubts?: { id: number; role: string; name: string }[];
}

export function pager({ selector, scrolls, pageSize }: { selector: Selector | null; scrolls: boolean; pageSize: number }): Pager {
  const [rows, { says, saysAll } = { says: '', saysAll: false }] = [latestRows(), saidOf(pageSize)];
  const control = scrolls ? undefined : pagerFor(selector);
  if (control) return { says, way: isOff(control) ? undefined : identified(control).id };
  if (!rows.length || outerRow) return { says };
  const doubtful = saysAll ? [] : doubtsAround(rows, isOfList);
  const doubts = doubtful.map((one) => ({ id: identified(one).id!, role: roleOf(one) ?? '', name: nameOf(one) }));
  return { says, last: identified(rows.at(-1)!).id, doubts };
}

/** The same towards the first page. */
export function pagerBack(): Pager {
  const [rows, says, onward] = [latestRows(), saidOf(0)?.saysBefore, pagerFor(null)];
  // The way back is no further from the rows than the way on.
  const scope = onward && rows[0] && closest(onward, (outer) => contains(outer, rows[0]));
  const back = pagerOf(rows, (other) => isOfList(other) && (!scope || contains(scope, other)), says ? backAmong : firstAmong);
  return { says, way: back && identified(back).id };
}

let marks: Animation[] = [];

/** Frames some rows, from 1, and the pager. That changes nothing that the page's scripts watch. */
export function markList({ rows, selector }: { rows: number[]; selector: Selector | null }): void {
  const frame = (element: Element | undefined, colour: string) =>
    element?.animate({ outline: `3px solid ${colour}`, outlineOffset: '-3px', backgroundColor: `${colour}22` }, { fill: 'forwards' }) ?? [];
  for (const mark of marks) mark.cancel();
  marks = [...rows.flatMap((number) => frame(rowAt(number), '#3563e9')), frame(pagerFor(selector), '#e8590c')].flat();
}
