// Reading the page: its outline, and descriptions of single elements.
import { endAction } from './activity';
import { looksAtViewport, rebase, skimIf } from './changes';
import { contains, elementAt, focused, isVisible, queryAll, queryMarked, rootsIn } from './dom';
import { requireRevealed } from './hosts';
import { isActionable, type Item } from './items';
import { condensed, lineMaker, lineOf } from './lines';
import { fixtureOf } from './menus';
import { isFlash } from './toasts';
import { layerOf } from './pointer';
import { identified, identify, resolve } from './refs';
import { isEditor } from './roles';
import { holdingSecrets, TEXT_FIELDS } from './sensitive';
import { Failure, type Change, type Line } from './types';
import { isBigPage, walk } from './walk';

/** How many lines of a big page are sent at a time. */
const PORTION = 1500;

interface Outline {
  title: string;
  lines: Line[];
  /** More lines follow, from this offset into the whole page. */
  next?: number;
  modal?: boolean;
  /** The messages that have come and gone since the last look. */
  missed?: Change[];
}

function linesOf(items: Item[]): Line[] {
  const line = lineMaker(items);
  const marked = (item: Item) => ({ ...line(item), fixture: fixtureOf(item), notice: (!item.role && isFlash(item.element)) || undefined });
  return condensed(items.map((item) => ({ item, line: marked(item) }))).map((one) => one.line);
}

/** Whether a dialog shuts the page out: by its markup, or by a veil that fills the window. */
function isModal(dialog: Element): boolean {
  if (!isVisible(dialog)) return false;
  const corner = elementAt(2, 2);
  const box = corner?.getBoundingClientRect();
  const isVeil = !!box && box.width >= 0.95 * innerWidth && box.height >= 0.95 * innerHeight && !!layerOf(corner!);
  return dialog.matches(':modal, [aria-modal=true]') || (isVeil && (!corner!.firstElementChild || contains(dialog, corner)));
}

export function outline({ id, offset, unread }: { id?: number; offset?: number; unread?: boolean }): Outline {
  const title = document.title;
  if (id === undefined && offset === undefined) {
    skimIf(unread);
    const { items, missed } = rebase(document.getElementsByTagName('*').length < 400);
    endAction();
    const modal = queryMarked('dialog, [role=dialog], [role=alertdialog], [role][aria-modal=true]').findLast(isModal);
    const inside = modal ? items.filter((item) => contains(modal, item.element)) : [];
    return { title, lines: linesOf(items), next: looksAtViewport() ? 0 : undefined, modal: inside.length > 0, missed };
  }
  const start = offset ?? 0;
  const items = walk({ root: id === undefined ? undefined : resolve(id).element, limit: start + PORTION + 1 });
  requireRevealed();
  // A big page's viewport has been given already.
  const portion = items.slice(start, start + PORTION).filter((item) => id !== undefined || item.place === 'above' || item.place === 'below');
  for (const item of portion) item.place = undefined;
  return { title, lines: linesOf(identify(portion)), next: items.length > start + PORTION ? start + PORTION : undefined };
}

export function withBounds(item: Item, line = lineOf(item)): Line {
  const { x, y, width, height } = item.element.getBoundingClientRect();
  return { ...line, groups: undefined, bounds: [Math.round(x), Math.round(y), Math.round(width), Math.round(height)] };
}

/** The box that a person would write a message in: the focused editor, or else the lowest in view. */
function composer(): Element | undefined {
  const editors = queryAll('textarea, [contenteditable], [role=textbox], input[type=text], input:not([type])').filter(
    (element) => (isEditor(element) || !element.hasAttribute('contenteditable')) && isVisible(element),
  );
  const rank = (element: Element) => (element === focused() ? 2e6 : 0) + (element.localName === 'input' ? 0 : 1e6) + element.getBoundingClientRect().bottom;
  return editors.sort((a, b) => rank(b) - rank(a))[0];
}

/** The controls around an element, from the nearest container that has others. */
function neighbours(element: Element): Item[] {
  let items: Item[] = [];
  for (let root = element.parentElement, step = 0; root && items.length < 2 && step < 6; root = root.parentElement, step++) {
    items = walk({ root, limit: 60 }).filter(isActionable);
  }
  return identify(items.filter((item) => item.element !== element));
}

export function inspect({ scope }: { scope: 'page' | 'viewport' | 'focused' | 'composer' }): Line[] {
  if (scope === 'page' || scope === 'viewport') {
    const items = walk({ viewport: scope === 'viewport' || isBigPage() }).filter((item) => isActionable(item) || item.role === 'iframe');
    requireRevealed();
    const line = lineMaker(items);
    return identify(items).map((item) => withBounds(item, line(item)));
  }
  const element = scope === 'composer' ? composer() : focused();
  if (!element || element === document.body) {
    throw new Failure('NOT_FOUND', scope === 'composer' ? 'The page has no box to write in.' : 'Nothing on the page has the focus.', 'Use inspect with scope "page".');
  }
  return [identified(element), ...neighbours(element)].map((item) => withBounds(item));
}

/** The HTML of an element or the page, without the values of sensitive fields. */
export function html({ id }: { id?: number }): string {
  const element = id === undefined ? document.documentElement : resolve(id).element;
  const shadowRoots = rootsIn(element).filter((root) => root instanceof ShadowRoot);
  // A copy in a document with no window runs no constructors and loads nothing.
  const shell = document.implementation.createHTMLDocument().importNode(element, false).outerHTML;
  const closing = shell.lastIndexOf('</');
  let text = closing < 0 ? shell : shell.slice(0, closing) + element.getHTML({ shadowRoots }) + shell.slice(closing);
  for (const field of holdingSecrets([element, ...queryAll(TEXT_FIELDS, element)])) {
    if (field.innerHTML) text = text.replaceAll(`>${field.innerHTML}</textarea>`, '>(hidden)</textarea>');
    const escaped = field.outerHTML.match(/ value="[^"]+"/)?.[0];
    if (escaped) text = text.replaceAll(escaped, ' value="(hidden)"');
  }
  return text;
}
