// An item is a line of the outline, with what the page needs to recognise it again.
import { clip, tidy } from './dom';
import { nameOf, spokenText } from './names';
import { CONTROLS, roleOf } from './roles';
import { nearbyText, rowOf, type Row } from './rows';
import { hintOf, stateOf } from './state';
import type { Line } from './types';

const NAME_LENGTH = 150;
const ROW_LENGTH = 70;

export interface Item extends Omit<Line, 'row'> {
  /** For a run of text, the element that holds its start. */
  element: Element;
  node?: Text;
  row?: Row;
  /** The heading or dialog text that it comes under. */
  topic?: string;
}

export function isActionable(item: Item): boolean {
  return item.role === 'clickable' || CONTROLS.has(item.role ?? '');
}

export function itemOf(element: Element, role = roleOf(element) || 'generic'): Item {
  let name = nameOf(element, role);
  if (!name && (role === 'clickable' || role === 'button' || role === 'link')) name = spokenText(element) || tidy((element as HTMLElement).innerText);
  if (!name && !CONTROLS.has(role) && !/^(iframe|scrollable|progressbar|meter)$/.test(role)) name = spokenText(element);
  return { element, role, name: clip(name, NAME_LENGTH), state: stateOf(element, role), row: role === 'heading' ? undefined : rowOf(element) };
}

export function rowText(item: Item): string {
  return clip(item.row?.runs.join(' ') ?? (item.name || !isActionable(item) ? '' : nearbyText(item.element)), ROW_LENGTH);
}

/** Makes lines. A control carries its row's text unless its name says as much, and none of `among` shares that. */
export function lineMaker(among: Item[]): (item: Item) => Line {
  const label = (item: Item) => `${item.role} ${item.name}`;
  const counts = new Map<string, number>();
  for (const item of among) counts.set(label(item), (counts.get(label(item)) ?? 0) + 1);
  return (item) => {
    const { id, role, name, groups, list, nth, place, score } = item;
    const needsRow = !/[\p{L}\p{N}]/u.test(name) || (counts.get(label(item)) ?? 2) > 1 || (role !== 'link' && !item.row?.runs.includes(name));
    const row = isActionable(item) && needsRow ? rowText(item) : '';
    const hint = isActionable(item) && !name && role !== 'listbox' && (!row || /^(button|link|clickable)$/.test(role ?? '')) ? hintOf(item.element) : '';
    return { id, role, name, state: tidy(`${item.state ?? ''} ${hint}`) || undefined, row: row || undefined, groups, list, nth, place, score };
  };
}

/** A line that stands alone, so with its row. */
export const lineOf = lineMaker([]);

/** Drops text that a control beside it already says, as its name or its row. */
export function withoutEchoes<T>(entries: T[], line: (entry: T) => Line | undefined): T[] {
  return entries.filter((entry, index) => {
    const text = line(entry);
    if (!text || text.role) return true;
    return ![entries[index - 1], entries[index + 1]].some((beside) => {
      const control = beside && line(beside);
      return control?.role && (control.row === text.name || control.name === text.name);
    });
  });
}
