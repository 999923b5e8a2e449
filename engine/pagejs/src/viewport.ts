// What is in view, for a look that leaves out the rest of a big page.
import { elementAt, parentOf, queryMarked, shadowOf } from './dom';

/** Of a long list's rows, one in so many is measured. Most grids have a number of columns that divides it. */
const STRIDE = 24;

/** The part of the viewport that scrolling containers leave. */
export interface View {
  top: number;
  bottom: number;
}

export function placeOf(box: DOMRect, view: View): 'above' | 'below' | undefined {
  if (box.width === 0 && box.height === 0) return undefined;
  if (box.bottom <= view.top) return 'above';
  return box.top >= view.bottom ? 'below' : undefined;
}

/** The ancestors of what is on screen: a fixed banner can be the child of something far away. */
export function onScreenPaths(): Set<Element> {
  const seeds: (Element | null)[] = queryMarked('dialog[open], [role=dialog], [role=alertdialog], [role=alert], :popover-open');
  for (const x of [0.03, 0.5, 0.95]) for (const y of [0.03, 0.5, 0.96]) seeds.push(elementAt(x * innerWidth, y * innerHeight));
  const paths = new Set<Element>();
  for (let element of seeds) for (; element && !paths.has(element); element = parentOf(element)) paths.add(element);
  return paths;
}

export const isLongList = (element: Element) => element.childElementCount > 3 * STRIDE && !shadowOf(element);

/** Whether nothing in a row's markup could place it apart from another. */
const flowsLike = (row: Element, other: Element) =>
  row.localName === other.localName && row.className === other.className && !row.hasAttribute('style');

/** The last of the rows that flow like one and follow it, up to a stride. */
function stretchFrom(first: Element, onScreen: Set<Element>): Element {
  let last = first;
  for (let step = 0; step < STRIDE; step++) {
    const next = last.nextElementSibling;
    if (!next || !flowsLike(next, first) || onScreen.has(next)) break;
    last = next;
  }
  return last;
}

function isOutOfView(first: Element, last: Element, view: View): boolean {
  const [start, end] = [first, last].map((row) => row.getBoundingClientRect());
  const { position, display } = getComputedStyle(last);
  const isInFlow = /static|relative/.test(position) && display !== 'inline' && end.top >= start.top && end.left === start.left;
  return isInFlow && !!placeOf(start, view) && placeOf(start, view) === placeOf(end, view);
}

/** The children of a long list, without the stretches of rows that begin and end on one side of the view. */
export function* nearView(list: Element, view: View, onScreen: Set<Element>): Generator<Node> {
  for (let node = list.firstChild; node; node = node.nextSibling) {
    yield node;
    if (!(node instanceof Element)) continue;
    const last = stretchFrom(node, onScreen);
    if (last !== node && isOutOfView(node, last, view)) node = last;
    while (node !== last) yield (node = node.nextSibling!);
  }
}
