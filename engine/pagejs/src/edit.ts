// Changes an element outright, as a script of the page's could.
import { contains } from './dom';
import { lineOf } from './lines';
import { refuseBlocked } from './locate';
import { resolve } from './refs';
import { Failure, type Line, type Selector } from './types';

interface Edit {
  text?: string;
  html?: string;
  attributes?: Record<string, string>;
  without?: string[];
  remove?: boolean;
}

function apply(element: Element, { text, html, attributes = {}, without = [], remove }: Edit): void {
  for (const name of Object.keys(attributes)) document.createAttribute(name); // A bad name fails before anything has changed.
  if (html !== undefined) element.innerHTML = html;
  if (text !== undefined && (element instanceof HTMLInputElement || element instanceof HTMLTextAreaElement)) element.value = text;
  else if (text !== undefined) element.textContent = text;
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  for (const name of without) element.removeAttribute(name);
  if (remove) element.remove();
}

export function edit({ id, change, blocked }: { id: number; change: Edit; blocked: Selector[] | null }): Line {
  const item = resolve(id);
  const { element } = item;
  const line = lineOf(item);
  refuseBlocked(element, blocked);
  if (change.remove && contains(element, document.body)) throw new Failure('BAD_REQUEST', '{target} is the whole page.', 'Remove something inside it.');
  try {
    apply(element, change);
  } catch (error) {
    throw new Failure('VALUE_REJECTED', `{target} did not take the change: ${(error as Error).message}`, 'Check the names of the attributes. A site that forbids HTML still takes text.');
  }
  return line;
}
