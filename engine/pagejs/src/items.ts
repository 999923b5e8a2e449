// An item is a line of the outline, with what the page needs to recognise it again.
import { columnOf } from './columns';
import { clip, quote, tidy } from './dom';
import { drawnRoleOf, titleOf } from './looks';
import { nameOf, spokenText } from './names';
import { CONTROLS, FIELDS, roleOf } from './roles';
import { rowOf, type Row } from './rows';
import { stateOf } from './state';
import type { Line } from './types';

export const NAME_LENGTH = 150;

/** Its role and name say which thing it is, so they are the same wherever the element is met. */
export interface Item extends Omit<Line, 'row'> {
  /** For a run of text, the element that holds its start. */
  element: Element;
  node?: Text;
  /** What its line says in the place of its role and name. */
  shownRole?: string;
  shownName?: string;
  row?: Row;
  /** The innermost repeated thing that it is a part of. */
  block?: Element;
  /** The heading or dialog text that it comes under. */
  topic?: string;
}

export const shownRoleOf = (item: Item) => item.shownRole ?? item.role;
export const shownNameOf = (item: Item) => item.shownName ?? item.name;

export function isActionable(item: Item): boolean {
  return item.role === 'clickable' || CONTROLS.has(item.role ?? '');
}

function nameFor(element: Element, role: string): string {
  const name = nameOf(element, role);
  if (name || /^(iframe|scrollable|progressbar|meter|canvas)$/.test(role)) return name;
  if (role === 'clickable' || role === 'button' || role === 'link') return spokenText(element) || tidy((element as HTMLElement).innerText);
  return CONTROLS.has(role) ? '' : spokenText(element);
}

/** What a control says to the eye, where it has been given another name. */
function captionOf(element: Element, role: string, name: string): string {
  if (!/^(button|link|tab|option|menuitem)/.test(role) || !element.matches('[aria-label], [aria-labelledby]')) return '';
  const text = tidy((element as HTMLElement).innerText);
  return /[\p{L}\p{N}]/u.test(text) && !name.toLowerCase().includes(text.toLowerCase()) ? 'text=' + quote(text, 80) : '';
}

export function itemOf(element: Element, role = roleOf(element) || 'generic'): Item {
  const name = clip(nameFor(element, role), NAME_LENGTH);
  const shownRole = role === 'clickable' ? drawnRoleOf(element) : undefined;
  const shownName = !name && FIELDS.has(role) ? clip(columnOf(element), NAME_LENGTH) : undefined;
  const state = [stateOf(element, role, shownRole), captionOf(element, role, name), titleOf(element, name)].filter(Boolean).join(' ');
  const row = role === 'heading' || role === 'scrollable' ? undefined : rowOf(element);
  return { element, role, name, shownRole, shownName, state, row };
}
