// Finds the rows of a list: by a selector, or by how it looked when one of them was shown.
import { childrenOf, closest, contains, isRendered, isVisible, parentOf, queryAll, tidy } from '../dom';
import { isRow } from '../rows';
import { captionsOf, pathDown, pathOf, peersOf, type Level } from '../surroundings';
import { Failure } from '../types';
import { GRID, headingsOf, isHeadingRow } from './cells';

/** engine.ListLook says what these are. */
export interface ListLook {
  path: string;
  class?: string;
  holder?: string;
  headings?: string[];
  caption?: string;
  sole?: boolean;
}

/** A list that is there may have no rows. */
export type Found = Element[] | undefined;

export const LIST = `ul, ol, dl, tbody, ${GRID}, [role=rowgroup], [role=list], [role=listbox], [role=feed]`;
const MENU = 'nav, select, [role=navigation], [role^=menu], [role=tablist], [role=listbox], [role=toolbar], [role=radiogroup]';

const gridAround = (row: Element) => (row.matches('tr, [role=row]') ? row.closest(GRID) : null);
const holderOf = (row: Element) => gridAround(row) ?? parentOf(row)!;
const lasting = (text: string | undefined) => tidy(text?.replace(/[\d()]+/g, '')).toLowerCase();
const nameOfHolder = (holder: Element) => lasting(holder.id || holder.classList[0]);
const captionOf = (holder: Element) => lasting(holder.querySelector(':scope > caption')?.textContent ?? captionsOf(holder)[0]);

/** Neither the headings, nor a note across the table such as "No results", nor a spacer of a virtual list. */
function isRecord(row: Element): boolean {
  if (!isRendered(row) || (!tidy(row.textContent) && !row.shadowRoot && !row.querySelector('input, img'))) return false;
  const isNote = row instanceof HTMLTableRowElement && row.cells.length === 1 && row.cells[0].colSpan > 1;
  return !gridAround(row) || (!isHeadingRow(row) && !isNote && row.parentElement?.localName !== 'tfoot');
}

/** The children that are of the commonest kind. */
function repeatedIn(holder: Element): Element[] {
  const children = [...childrenOf(holder)].filter((child) => child instanceof Element).filter(isRecord);
  const kinds = [...Map.groupBy(children, (child) => child.localName).values()].sort((a, b) => b.length - a.length);
  const rows = holder.matches(LIST) ? children : (kinds[0] ?? []);
  // A list that scrolls may have a track between itself and its rows.
  const inner = rows.length === 1 && !isRow(rows[0]) && !holder.matches(LIST) ? repeatedIn(rows[0]) : [];
  return inner.length > 1 && inner.every((one) => isRow(one) || peersOf(one).length === inner.length - 1) ? inner : rows;
}

function rowsIn(holder: Element): Element[] {
  const grid = holder.matches(`${GRID}, tbody, [role=rowgroup]`) ? holder.closest(GRID) : null;
  if (grid) return [...holder.querySelectorAll('tr, [role=row]')].filter((row) => row.closest(GRID) === grid && isRecord(row));
  const inner = holder.matches(LIST) ? [] : [...holder.querySelectorAll(GRID)].filter((one) => one.querySelector('td, [role$=cell]'));
  const rows = repeatedIn(holder);
  return inner.length === 1 && rows.length < 3 ? rowsIn(inner[0]) : rows;
}

/** `isList` says that a lone match which the markup calls neither a list nor a row is the list. */
export function rowsAmong(matches: Element[], isList: boolean): Found {
  const shown = matches.filter(isVisible);
  const lists = shown.filter((one) => one.matches(LIST));
  if (lists.length > 1) throw new Failure('AMBIGUOUS', `The selector matches ${lists.length} lists.`, 'Name the one that you mean.');
  if (shown.length !== 1 || isRow(shown[0])) return shown.length ? shown.filter(isRecord) : undefined;
  const inner = rowsIn(shown[0]);
  const holdsRows = inner.some(isRow) || (inner.length > 2 && inner.every((one) => one.classList[0] === inner[0].classList[0]));
  return isList || lists.length || holdsRows ? inner : shown;
}

function groupsLike({ path, class: kind, holder, headings = [] }: ListLook): Map<Element, Element[]> {
  if (headings.some(Boolean)) {
    const known = new Set(headings.map(lasting).filter(Boolean));
    const isAlike = (grid: Element) => {
      const own = new Set(headingsOf(grid).map(lasting).filter(Boolean));
      return [...own].filter((one) => known.has(one)).length > new Set([...own, ...known]).size / 2;
    };
    const all = queryAll(GRID).filter((grid) => isVisible(grid) && isAlike(grid));
    const filled = all.filter((grid) => rowsIn(grid).length || grid.querySelector('tbody'));
    return new Map((filled.length ? filled : all).map((grid) => [grid, rowsIn(grid)]));
  }
  const steps = path.split('/');
  const fits = (row: Element) => (!kind || row.classList.contains(kind)) && pathOf(row) === path && isRecord(row) && isVisible(row);
  const isOwn = (one: Element) => nameOfHolder(one) === (holder ?? '') && !closest(one, (outer) => outer.matches(MENU));
  const groups = Map.groupBy(queryAll(CSS.escape(steps.at(-1)!)).filter(fits), holderOf);
  const own = [...groups].filter(([one]) => isOwn(one));
  if (own.length || steps.length < 2) return new Map(own);
  const isEmptied = (one: Element) => isOwn(one) && one.childElementCount < (holder ? 2 : 1) && !!(holder || one.matches(LIST));
  const endsAlike = (one: Element) => pathOf(one).endsWith(steps.slice(0, -1).join('/'));
  return new Map(queryAll(CSS.escape(steps.at(-2)!)).filter((one) => isEmptied(one) && endsAlike(one)).map((one) => [one, []]));
}

export const allRowsLike = (look: ListLook) => [...groupsLike(look).values()].flat();

export function rowsLike(look: ListLook): Found {
  const groups = [...groupsLike(look)];
  const captioned = groups.filter(([holder]) => captionOf(holder) === (look.caption ?? ''));
  const named = captioned.filter(([holder]) => nameOfHolder(holder) === (look.holder ?? ''));
  if (named.length || captioned.length === 1) return (named.length ? named : captioned).flatMap(([, rows]) => rows);
  // The title of a page's only list may be its record's. But "Closed" does not stand in for an "Open" that has emptied.
  const keepsItsTitle = !!look.caption && lasting(document.body.innerText).includes(look.caption);
  return groups.length === 1 && look.sole && !keepsItsTitle ? groups[0][1] : undefined;
}

export function lookOf(row: Element): ListLook {
  const [holder, grid, peers] = [holderOf(row), gridAround(row), peersOf(row).slice(0, 10)];
  const look: ListLook = {
    path: pathOf(row), holder: nameOfHolder(holder), caption: captionOf(holder), headings: grid ? headingsOf(grid) : [],
    class: [...row.classList].find((name) => peers.every((peer) => peer.classList.contains(name))),
  };
  return { ...look, sole: groupsLike(look).size === 1 };
}

/** The parts of a page may be built alike at the top. Records are so all the way down to an element. */
function likeItsPeers(row: Element | undefined, element: Element): Element | undefined {
  return row && peersOf(row).some((peer) => peer.querySelector(pathDown(row, element))) ? row : undefined;
}

/** The row of a list that an element is, or is in. A menu is no list. */
export function rowAround(element: Element, levels: Level[]): Element | undefined {
  const own = levels.find(({ declared, twin }) => declared || twin);
  const isCard = element.childElementCount > 1 && peersOf(element).length > 0;
  const row = isRow(element) ? element : own ? own.element : isCard ? element : likeItsPeers(levels[0]?.element, element);
  return row && contains(row, element) && isRecord(row) && !closest(row, (outer) => outer.matches(MENU)) ? row : undefined;
}
