// Reads a row or a card as named cells, without what only the pointer brings up.
import { boxesOf, headingsOver, signOf } from '../columns';
import { childrenOf, clip, isRendered, isStowed, isVisible, parentOf, tidy } from '../dom';
import { gridOf } from '../grid';
import { isSensitive } from '../sensitive';
import { valueOf } from '../state';

/** engine.Shown mirrors this. */
export interface Shown {
  text: string;
  link?: string;
  label?: string;
}

/** The element that each cell was read from. */
export const holders = new WeakMap<Shown, Element>();

export interface Table {
  headings: string[];
  rows: Shown[][];
}

export const GRID = 'table, [role=table], [role=grid], [role=treegrid]';
const GRID_CELL = '[role=cell], [role=gridcell], [role=rowheader]';
export const LINK = 'a[href]:not([href="#"], [href^="javascript:" i])';
const BUTTON = 'button, [role=button], input[type=submit], input[type=button]';
const LONGEST = 5000;

/** Whether a part of a row is left out, though it shows. */
type Omits = (part: Element) => boolean;

function shows(part: Element): boolean {
  if (/^(script|style|svg|template)$/.test(part.localName) || !isRendered(part)) return false;
  const [style, box] = [getComputedStyle(part), part.getBoundingClientRect()];
  const isForReaders = style.position === 'absolute' && box.width <= 1 && box.height <= 1;
  const isPushedOut = box.width > 0 && box.right + scrollX < -1000 && style.position !== 'static';
  return style.opacity !== '0' && !isForReaders && !isPushedOut && (style.display === 'contents' || !isStowed(part, style, box));
}

/** In the row that has the pointer or the focus, the parts that its neighbours keep hidden. */
function hoverPartsOf(row: Element): Omits {
  if (!row.matches(':hover, :focus-within')) return () => false;
  const others = [row.previousElementSibling, row.nextElementSibling].flatMap((other) => [...(other?.querySelectorAll('*') ?? [])]);
  const isShown = Map.groupBy(others, shows);
  const [hidden, shown] = [false, true].map((state) => new Set(isShown.get(state)?.map(signOf)));
  return (part) => hidden.has(signOf(part)) && !shown.has(signOf(part));
}

function read(holder: Element, omits: Omits): Shown {
  const shown: Shown = { text: '' };
  let picture = '';
  const textOf = (node: Node): string => {
    if (!(node instanceof Element)) return node instanceof Text ? node.data : '';
    if (node !== holder && (!shows(node) || omits(node))) return '';
    if (isSensitive(node)) return ' (hidden) ';
    if (node.matches('input, select, textarea')) return node.matches('[type=checkbox], [type=radio]') ? '' : ` ${valueOf(node)} `;
    picture ||= node.getAttribute('alt') ?? '';
    const text = [...childrenOf(node)].map(textOf).join('');
    if (!shown.link && node instanceof HTMLAnchorElement &&
      node.matches(LINK)) Object.assign(shown, { link: node.href, label: tidy(text) });
    return node.localName !== 'br' && getComputedStyle(node).display === 'inline' ? text : ` ${text} `;
  };
  shown.text = clip(tidy(textOf(holder)) || tidy(picture), LONGEST);
  holders.set(shown, holder);
  return shown;
}

const headingOf = (cell: Element) => read(cell, () => false).text.replace(/^[\s▲▼△▽↑↓⇅↕▴▾]+|[\s▲▼△▽↑↓⇅↕▴▾]+$/g, '');

export const isHeadingRow = (row: Element) =>
  row instanceof HTMLTableRowElement
    ? row.parentElement?.localName === 'thead' || !row.querySelector(':scope > td')
    : !!row.querySelector('[role=columnheader]');

/** A table that scrolls under its headings often has those in a table of their own. */
function headedTableOf(table: HTMLTableElement): HTMLTableElement {
  const isHeaded = (one: HTMLTableElement) => !!one.rows[0] && isHeadingRow(one.rows[0]);
  let outer = isHeaded(table) ? null : parentOf(table);
  for (let step = 0; outer && step < 4; step++, outer = parentOf(outer)) {
    const apart = [...outer.querySelectorAll('table')].find((one) => isHeaded(one) && [...one.rows].every(isHeadingRow) && isVisible(one));
    if (apart && apart.compareDocumentPosition(table) & Node.DOCUMENT_POSITION_FOLLOWING) return apart;
  }
  return table;
}

export function headingsOf(grid: Element): string[] {
  if (!(grid instanceof HTMLTableElement)) return [...grid.querySelectorAll('[role=columnheader]')].filter(isRendered).map(headingOf);
  const places = [...gridOf(headedTableOf(grid))];
  const firstRecord = places.findIndex(([row]) => !isHeadingRow(row));
  const above = places.slice(0, firstRecord < 0 ? undefined : firstRecord).map(([, cells]) => cells);
  const levels = above.filter((cells) => cells.length === 1 || cells.filter(Boolean).length > 1);
  // A merged heading stands over each of its columns.
  const over = (cells: (Element | undefined)[], column: number) => cells.slice(0, column + 1).findLast(Boolean) ?? [];
  return (levels[0] ?? []).map((_, column) => tidy([...new Set(levels.flatMap((cells) => over(cells, column)))].map(headingOf).join(' ')));
}

/** A class that says how a part looks, and not what it is. */
const STYLING = /^(text|overflow|col|row|d|flex|grid|[mp][a-z]?|bg|f[sw]|[wh]|float|align|justify|items|border|font|is|small)(-|$)|[:\d]/;

/** What a card calls one of its parts, by the author's words. */
function nameOf(part: Element, card: Element): string {
  for (let outer: Element | null = part; outer && outer !== card; outer = parentOf(outer)) {
    const term = outer.localName === 'dd' && outer.previousElementSibling?.localName === 'dt' && outer.previousElementSibling.textContent;
    const given = term || outer.getAttribute('data-label') || outer.getAttribute('itemprop');
    if (given) return tidy(given).replace(/:$/, '');
    if (/^(h\d|time)$/.test(outer.localName)) return outer.localName === 'time' ? 'Date' : 'Title';
    const names = [...outer.classList].filter((name) => !STYLING.test(name));
    const word = names.length < 3 && /^(?:[a-z]+[-_]+)*([a-z]{3,})$/.exec(names[0] ?? '')?.[1];
    if (word) return word[0].toUpperCase() + word.slice(1);
  }
  return 'Text';
}

const hasOwnText = (part: Element) => [...childrenOf(part)].some((node) => node instanceof Text && /[\p{L}\p{N}]/u.test(node.data));

function cardCells(card: Element): Map<string, Shown> {
  const [cells, isHovered] = [new Map<string, Shown>(), hoverPartsOf(card)];
  const omits = (part: Element) => isHovered(part) || part.matches(`${BUTTON}, dt`) || (!hasOwnText(card) && isInnerList(part));
  const isInnerList = (part: Element) => part.matches('ul, ol, table') && card.localName === 'li';
  const add = (part: Element, shown: Shown) => {
    const [stem, link] = [nameOf(part, card), part.closest<HTMLAnchorElement>(LINK)];
    let name = stem;
    for (let n = 2; cells.has(name); n++) name = `${stem} ${n}`;
    const isFirstInLink = link && ![...cells.values()].some((other) => other.link === link.href);
    if (isFirstInLink && !shown.link) Object.assign(shown, { link: link.href, label: shown.text });
    if (shown.text) cells.set(name, shown);
  };
  const visit = (part: Element): void => {
    if (hasOwnText(part) || part.matches('input, select, textarea')) return add(part, read(part, omits));
    for (const child of childrenOf(part)) if (child instanceof Element && shows(child) && !omits(child)) visit(child);
  };
  visit(card);
  if (!cells.size) add(card, read(card, isHovered));
  return cells;
}

function cardTable(cards: Element[]): Table {
  const all = cards.map(cardCells);
  const headings = [...new Set(all.flatMap((cells) => [...cells.keys()]))];
  return { headings, rows: all.map((cells) => headings.map((name) => cells.get(name) ?? { text: '' })) };
}

/** The rows of one list as a table. */
export function tableOf(rows: Element[]): Table {
  const grid = rows[0]?.matches('tr, [role=row]') ? rows[0].closest(GRID) : null;
  // A row may have a box more or less than the others.
  const over = grid ? undefined : rows.slice(0, 20).map((row) => headingsOver(row)).find(Boolean);
  const drawn = over?.map((box) => (box ? headingOf(box) : ''));
  if (!grid && !drawn) return cardTable(rows);
  const tables = new Set(rows.flatMap((row) => (row.localName === 'tr' && row.closest('table')) || []));
  const places = new Map<Element, (Element | undefined)[]>([...tables].flatMap((table) => [...gridOf(table)]));
  const cellsOf = (row: Element) => {
    const isHovered = hoverPartsOf(row);
    const cells = drawn ? boxesOf(row) : (places.get(row) ?? [...row.querySelectorAll(GRID_CELL)].filter(isRendered));
    return cells.map((cell) => (cell ? read(cell, isHovered) : { text: '' }));
  };
  return { headings: drawn ?? headingsOf(grid!), rows: rows.map(cellsOf) };
}
