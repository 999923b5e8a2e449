// What the recorder tells the engine: the person's doings, and the page as it then stands.
import { isCredentialName } from '../../../internal/sensitive/sensitive';
import { dataIn } from './data';
import { isRendered, queryAll, tidy } from './dom';
import { holdingSecrets, TEXT_FIELDS } from './sensitive';
import { kindOf, type Kind } from './sight';
import { CONTROL } from './surroundings';
import { encounter, visibleText, wallOf } from './survey';

/** Put there by the engine. The page cannot reach it. */
declare const architectRecord: (message: string) => void;

const MOST_HTML = 1_000_000;
const documentId = Math.random().toString(36).slice(2, 8);
const nodes = new WeakMap<Element, string>();
let lastNode = 0;
let lastText: string | undefined;
let copiedAt = '';
let earlierControls: Set<string | Element> | undefined;

/** Whether the page has changed for another reason than where the pointer is. */
let stirred = true;
export const noteStir = () => (stirred = true);

export const toldText = () => lastText ?? '';

export function tell(event: Record<string, unknown>): void {
  const secrets = holdingSecrets(queryAll(TEXT_FIELDS)).flatMap((field) => field.value || []);
  architectRecord(JSON.stringify({ ...event, secrets }));
}

/** The page's markup, unable to run or load anything, and with no hidden values. */
function copyOfPage(): string {
  const copy = document.implementation.createHTMLDocument().importNode(document.documentElement, true);
  for (const part of copy.querySelectorAll('script, noscript, template, meta, architect-banner')) part.remove();
  for (const field of copy.querySelectorAll('input:not([type=submit], [type=button])')) field.removeAttribute('value');
  for (const element of copy.querySelectorAll('*')) {
    for (const { name } of [...element.attributes]) if (name.startsWith('on') || isCredentialName(name)) element.removeAttribute(name);
  }
  return copy.outerHTML.slice(0, MOST_HTML);
}

/** Tells the page's text if it has changed, and its markup once for each address. */
export function tellPage(withCopy = false): void {
  if (!document.body) return;
  const text = visibleText();
  const copies = withCopy || (copiedAt !== location.href && document.readyState === 'complete');
  const hovered = !stirred;
  stirred = false;
  if (text === lastText && !copies) return;
  lastText = text;
  if (copies) copiedAt = location.href;
  const html = copies ? copyOfPage() : undefined;
  tell({ type: 'page', text, ...dataIn(text), walled: !!wallOf(), hovered, html });
}

/** What a control is known by if it is drawn anew. A field with nothing on it is only itself. */
function keyOf(element: Element): string | Element {
  const attributes = ['aria-label', 'title', 'name', 'placeholder'].map((name) => element.getAttribute(name));
  const names = [tidy(element.textContent).slice(0, 40), ...attributes];
  return element.localName === 'input' && !element.id && !names.some(Boolean) ? element : [element.localName, ...names].join();
}

/** All that is noted of an element, taken before the page reacts to what is done to it. */
export function noted(element: Element, kind: Kind = kindOf(element)): Record<string, unknown> {
  if (!nodes.has(element)) nodes.set(element, `${documentId}-${++lastNode}`);
  return { node: nodes.get(element), ...encounter(element, kind), fresh: element.matches(CONTROL) && !!earlierControls && !earlierControls.has(keyOf(element)) };
}

/** Tells of something that the person did, after the page as it was before. */
export function tellDeed(event: Record<string, unknown>): void {
  tellPage();
  tell(event);
  earlierControls = new Set(queryAll(CONTROL).slice(0, 3000).filter(isRendered).map(keyOf));
}
