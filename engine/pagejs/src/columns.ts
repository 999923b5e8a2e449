// Which heading a cell of a table or a grid stands under.
import { isRendered, tidy } from './dom';

const GRID_CELL = '[role=gridcell]:not(td), [role=cell]:not(td)';
const TYPED = 'input:not([type=checkbox]), select, textarea';
const MOST_WRAPPERS = 8;
const TALLEST_ROW = 80;

/** How much of the width of one element has the other straight above or below it. */
export function sharedWidth(element: Element, other: Element): number {
  const [a, b] = [element, other].map((one) => one.getBoundingClientRect());
  return Math.max(0, Math.min(a.right, b.right) - Math.max(a.left, b.left)) / (a.width || 1);
}

/** A heading's text, without that of the scripts that sort by it. */
function textIn(node?: Node): string {
  if (node instanceof Text) return node.data;
  return node instanceof Element && !/^(script|style)$/.test(node.localName) ? [...node.childNodes].map(textIn).join('') : '';
}

/** Merged cells and pinned columns upset the count, so `at` decides only where the headings do not stand over their cells. */
function headingOver(cell: Element, headings: Element[], at: number): string {
  const over = headings.filter((heading) => sharedWidth(cell, heading) > 0.5);
  const isAligned = over.length > 0 && new Set(over.map((heading) => heading.parentElement)).size === over.length;
  return tidy((isAligned ? over : [headings[at]]).map(textIn).join(' '));
}

function headingsOf(table: HTMLTableElement | null): Element[] {
  const headings: Element[] = [];
  for (const row of table?.rows ?? []) {
    if (row.querySelector('td') && row.parentElement !== table?.tHead) break;
    const isTitle = row.cells.length === 1 && row.cells[0].colSpan > 1;
    if (!isTitle) headings.push(...row.cells);
  }
  return headings;
}

/** The cells of a row, and a way to tell the heading of each. */
function rowOf(row: Element): { cells: Element[]; headingOf: (cell: Element) => string } {
  const isNative = row instanceof HTMLTableRowElement;
  const cells = isNative ? [...row.cells] : [...row.children].filter((one) => one.matches('[role$=cell], [role=rowheader]'));
  const headings = isNative ? headingsOf(row.closest('table')) : [...(row.closest('[role$=grid], [role=table]')?.querySelectorAll('[role=columnheader]') ?? [])];
  const isPlain = isNative && headings.length === cells.length && headings[0]?.parentElement === headings.at(-1)?.parentElement;
  const headingAt = (at: number, cell: Element) => (isPlain ? tidy(textIn(headings[at])) : headingOver(cell, headings, at));
  return { cells, headingOf: (cell) => headingAt(cells.indexOf(cell), cell) };
}

/** The parts of a row that is drawn with plain boxes, without the wrappers around them. */
export function boxesOf(row: Element): Element[] {
  const parts = [...row.children].filter(isRendered);
  return parts.length === 1 ? boxesOf(parts[0]) : parts;
}

const wordsOn = (box: Element) => tidy((box as HTMLElement).innerText);

/** What could hold the headings of a row, nearest first. */
function linesAbove(row: Element): Element[] {
  const lines: Element[] = [];
  for (let outer: Element | null = row, step = 0; outer && step < MOST_WRAPPERS; outer = outer.parentElement, step++) {
    const line = outer === row ? row.parentElement?.firstElementChild : outer.previousElementSibling;
    if (line?.firstElementChild && !isRecordLike(line, row, outer)) lines.push(line);
  }
  return lines;
}

/** For each box of such a row, the one that stands over it in a line of short words. Either may have so many spacers. */
export function headingsOver(row: Element, spacers = 0): (Element | undefined)[] | undefined {
  const lines = linesAbove(row);
  const under = lines.length ? boxesOf(row).map((box) => box.getBoundingClientRect()) : [];
  if (under.length < 3 || under.some((box, at) => at > 0 && box.left <= under[at - 1].left && box.right >= under[at - 1].right)) return;
  for (const line of lines) {
    const boxes = line.childElementCount <= under.length + 1 ? boxesOf(line) : [];
    const over = boxes.length === under.length ? boxes : under.map((box) => boxes.find((heading) => offset(heading, box) < 4));
    const placed = over.filter((heading, at): heading is Element => !!heading && offset(heading, under[at]) < 24);
    const isWhole = placed.length === Math.min(boxes.length, under.length) && placed.length >= Math.max(3, under.length - 1);
    const hasWords = () => placed.filter(wordsOn).length > 1 && placed.every(isHeading);
    if (isWhole && Math.abs(boxes.length - under.length) <= spacers && hasWords()) return over;
  }
  return undefined;
}

export const signOf = (element: Element) => `${element.localName}.${element.classList[0]}`;

/** Whether a line is built like a row, or like what holds that row alone. */
const isRecordLike = (line: Element, row: Element, holder: Element) =>
  signOf(line) === signOf(row) || (signOf(line) === signOf(holder) && boxesOf(holder)[0]?.parentElement === row);

const isHeading = (box: Element) => /^\D{0,39}$/.test(wordsOn(box)) && !box.querySelector(TYPED);

/** How far an element is from standing over a box, by the nearer of their edges. */
function offset(element: Element, box: DOMRect): number {
  const { left, right, bottom } = element.getBoundingClientRect();
  return bottom > box.bottom ? Infinity : Math.min(Math.abs(left - box.left), Math.abs(right - box.right));
}

/** The heading over a box that holds nothing but an element. One with words of its own is a form's item. */
function drawnColumnOf(element: Element): string {
  let cell = element;
  for (let step = 0; step < MOST_WRAPPERS && cell.parentElement && !cell.parentElement.children[2]; step++) cell = cell.parentElement;
  const row = cell.parentElement;
  const isLine = !!row && row.childElementCount > 2 && row.childElementCount < 40 && row.clientHeight < TALLEST_ROW;
  const isAlone = isLine && (cell === element || wordsOn(cell) === wordsOn(element));
  const heading = isAlone ? headingsOver(row, 1)?.[boxesOf(row).indexOf(cell)] : undefined;
  return heading ? wordsOn(heading) : '';
}

export function columnOf(element: Element): string {
  const cell = element.closest(GRID_CELL) ?? element.closest('td');
  return cell?.parentElement ? rowOf(cell.parentElement).headingOf(cell) : drawnColumnOf(element);
}

/** The cells of a row that have a heading. */
export function headedCellsOf(row: Element): { cell: Element; heading: string }[] {
  const { cells, headingOf } = rowOf(row);
  return cells.slice(0, 20).map((cell) => ({ cell, heading: headingOf(cell) })).filter(({ heading }) => heading);
}
