// Which heading a cell of a table or a grid stands under.
import { tidy } from './dom';

const GRID_CELL = '[role=gridcell]:not(td), [role=cell]:not(td)';

/** How much of the width of one element has the other straight above or below it. */
export function sharedWidth(element: Element, other: Element): number {
  const [a, b] = [element, other].map((one) => one.getBoundingClientRect());
  return Math.max(0, Math.min(a.right, b.right) - Math.max(a.left, b.left)) / (a.width || 1);
}

/** Merged cells and pinned columns upset the count, so `at` decides only where the headings do not stand over their cells. */
function headingOver(cell: Element, headings: Element[], at: number): string {
  const over = headings.filter((heading) => sharedWidth(cell, heading) > 0.5);
  const isAligned = over.length > 0 && new Set(over.map((heading) => heading.parentElement)).size === over.length;
  return tidy((isAligned ? over : [headings[at]]).map((heading) => heading?.textContent).join(' '));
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
  return { cells, headingOf: (cell) => (isPlain ? tidy(headings[cells.indexOf(cell)]?.textContent) : headingOver(cell, headings, cells.indexOf(cell))) };
}

export function columnOf(element: Element): string {
  const cell = element.closest(GRID_CELL) ?? element.closest('td');
  return cell?.parentElement ? rowOf(cell.parentElement).headingOf(cell) : '';
}

/** The cells of a row that have a heading. */
export function headedCellsOf(row: Element): { cell: Element; heading: string }[] {
  const { cells, headingOf } = rowOf(row);
  return cells.slice(0, 20).map((cell) => ({ cell, heading: headingOf(cell) })).filter(({ heading }) => heading);
}
