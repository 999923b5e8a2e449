// A look whose report nobody reads takes a list's rows as it last saw them, unless something may have changed in them.
import { parentOf } from './dom';
import type { Item } from './items';

interface Kept {
  items: Item[];
  /** What the items depend on and no mutation tells of. */
  stamp: string;
}

let kept = new WeakMap<Element, Kept>();

export function forgetRows(): void {
  kept = new WeakMap();
}

/** Forgets the rows around an element. With `restyles`, one that is in no row may change how any of them looks. */
export function touchRows(element: Element, restyles: boolean): void {
  let isInRow = false;
  for (let outer: Element | null = element; outer; outer = parentOf(outer)) isInRow = kept.delete(outer) || isInRow;
  if (restyles && !isInRow) forgetRows();
}

const entryOf = ({ element }: Item) => ('value' in element ? `${element.value} ${(element as HTMLInputElement).checked}` : '');
const stampOf = (setting: string, items: Item[]) => setting + items.map(entryOf).join();
const isInUse = (row: Element) => row.matches(':hover, :focus-within');

/** `setting` says all that a row takes from what is around it. */
export function keepRow(row: Element, setting: string, items: Item[]): void {
  if (!isInUse(row)) kept.set(row, { items: items.map((item) => ({ ...item })), stamp: stampOf(setting, items) });
}

export function recallRow(row: Element, setting: string): Item[] | undefined {
  const known = kept.get(row);
  return known && known.stamp === stampOf(setting, known.items) && !isInUse(row) ? known.items : undefined;
}
