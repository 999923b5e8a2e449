// The page as it is rendered: through shadow roots and slots.
import { forgetSearch, searchedOnce, select } from './searches';

/** The commonest elements can have no shadow root. */
const MAY_HOST = ':not(a, li, td, tr, input, button, option, img, path)';

const closedRoots = new WeakMap<Element, ShadowRoot>();
const closedSlots = new WeakMap<Node, HTMLSlotElement>();

export function adoptRoot(root: ShadowRoot): void {
  forgetSearch('roots');
  closedRoots.set(root.host, root);
}

/** The banner of a demonstration is no part of the page, so its root is never entered. */
export function shadowOf(element: Element): ShadowRoot | null {
  if (element.localName === 'architect-banner') return null;
  return element.shadowRoot ?? closedRoots.get(element) ?? null;
}

export function childrenOf(element: Element): Iterable<Node> {
  if (element instanceof HTMLSlotElement) {
    const assigned = element.assignedNodes();
    for (const node of assigned) closedSlots.set(node, element);
    if (assigned.length) return assigned;
  }
  return (shadowOf(element) ?? element).childNodes;
}

export function parentOf(node: Node): Element | null {
  const parent = node.parentNode;
  if (parent instanceof ShadowRoot) return parent.host;
  if (!(parent instanceof Element)) return null;
  return shadowOf(parent) ? ((node as Element).assignedSlot ?? closedSlots.get(node) ?? parent) : parent;
}

export function closest(from: Element | null, test: (element: Element) => unknown): Element | null {
  while (from && !test(from)) from = parentOf(from);
  return from;
}

export function contains(outer: Element, inner: Element | null): boolean {
  return closest(inner, (element) => element === outer) !== null;
}

interface Hosts {
  roots: ParentNode[];
  /** Custom elements, which may have a root that no script can see. */
  custom: Element[];
}

/** The document or element itself, and every shadow root below it. */
export const rootsIn = (scope: Document | Element | ShadowRoot = document): ParentNode[] => [...hostsIn(scope).roots];

export const customElementsIn = (scope: Document) => hostsIn(scope).custom;

function hostsIn(scope: Document | Element | ShadowRoot): Hosts {
  return scope === document ? searchedOnce('roots', () => hostsBelow(scope)) : hostsBelow(scope);
}

function hostsBelow(scope: Document | Element | ShadowRoot, found: Hosts = { roots: [], custom: [] }): Hosts {
  found.roots.push(scope);
  for (const element of [...(scope instanceof Element ? [scope] : []), ...select(MAY_HOST, scope)]) {
    const shadow = shadowOf(element);
    if (shadow) hostsBelow(shadow, found);
    else if (element.localName.includes('-')) found.custom.push(element);
  }
  return found;
}

export function queryAll(css: string, scope?: Element): Element[] {
  return rootsIn(scope).flatMap((root) => [...root.querySelectorAll(css)]);
}

/** Like `queryAll` over the whole page, for a selector that asks for no state. */
export const selectAll = (css: string): Element[] => rootsIn().flatMap((root) => select(css, root));

/** The document's elements that fit a selector of roles, dialogs, popovers or text areas. One search serves a whole call. */
export function queryMarked(css: string): Element[] {
  const search = () => [...new Set(['[role], [popover]', 'dialog', 'textarea'].flatMap((marked) => select(marked)))];
  return searchedOnce('marked', search).filter((element) => element.matches(css));
}

/** The DOM's own `labels` searches the whole document for each control. This also has a label that names a component by its id. */
export function labelsOf(control: Element): HTMLLabelElement[] {
  const root = control.getRootNode() as Document;
  const named = (label: HTMLLabelElement): Element | null => label.control ?? root.getElementById?.(label.htmlFor);
  return searchedOnce(root, () => Map.groupBy(select('label', root) as HTMLLabelElement[], named)).get(control) ?? [];
}

/** What is drawn inside an element and fits a selector. Unlike a query, it finds what a component has in its slots. */
export function drawnIn(element: Element, css: string): Element[] {
  const children = [...childrenOf(element)].filter((child) => child instanceof Element);
  return children.flatMap((child) => [...(child.matches(css) ? [child] : []), ...drawnIn(child, css)]);
}

export function referenced(element: Element, attribute: string): Element[] {
  const ids = element.getAttribute(attribute)?.trim();
  if (!ids || !element.isConnected) return [];
  const root = element.getRootNode() as Document | ShadowRoot;
  return ids.split(/\s+/).flatMap((id) => root.getElementById(id) ?? []);
}

export function focused(): Element | null {
  let element = document.activeElement;
  for (let inner; element && (inner = shadowOf(element)?.activeElement); ) element = inner;
  return element;
}

export function elementAt(x: number, y: number): Element | null {
  let element = document.elementFromPoint(x, y);
  for (let inner; element && (inner = shadowOf(element)?.elementFromPoint(x, y)) && inner !== element; ) {
    if (!contains(element, inner)) break;
    element = inner;
  }
  return element;
}

export function isRendered(element: Element): boolean {
  if (element.checkVisibility({ visibilityProperty: true })) return true;
  const parent = parentOf(element);
  if (element instanceof HTMLAreaElement || element instanceof HTMLOptionElement || element instanceof HTMLOptGroupElement) return !!parent && isRendered(parent);
  const style = getComputedStyle(element);
  return !!parent && style.display === 'contents' && style.visibility === 'visible' && isRendered(parent);
}

/** Whether a box hides all that is in it: collapsed, or parked where no scrolling reaches. */
export function isStowed(element: Element, style: CSSStyleDeclaration, box: DOMRect): boolean {
  if (box.height === 0 && style.overflowY !== 'visible' && style.display !== 'inline') return true;
  if (box.width === 0 && style.overflowX !== 'visible' && style.display !== 'inline') return true;
  if (box.width === 0 || (style.position !== 'fixed' && style.position !== 'absolute')) return false;
  const width = visualViewport?.width ?? innerWidth;
  const isWithinWidth = box.right > 0 && box.left < width;
  if (isWithinWidth && box.bottom > 0 && box.top < innerHeight) return false;
  if (style.position === 'fixed' || parseFloat(style.top) < -500) return true;
  if (isWithinWidth) return false;
  // A carousel's track moves aside, and its slides overflow into view.
  const boxes = style.overflowX === 'visible' ? [box, contentBoxOf(element)].filter((one) => one.width > 0) : [box];
  const side = box.right <= 0 ? 'left' : 'right';
  return Math.min(...boxes.map((one) => (side === 'left' ? -one.right : one.left - width))) >= roomToScroll(element, side);
}

function contentBoxOf(element: Element): DOMRect {
  const range = new Range();
  range.selectNodeContents(element);
  return range.getBoundingClientRect();
}

/** How far, in all, the boxes that carry an element can still be scrolled to one side. */
function roomToScroll(element: Element, side: 'left' | 'right'): number {
  const page = document.scrollingElement ?? document.documentElement;
  const roomIn = (outer: Element) => {
    const { direction, overflowX } = getComputedStyle(outer === page ? (document.body ?? page) : outer);
    const gone = Math.abs(outer.scrollLeft);
    if (side === (direction === 'rtl' ? 'right' : 'left')) return gone;
    return outer === page || /auto|scroll/.test(overflowX) ? outer.scrollWidth - outer.clientWidth - gone : 0;
  };
  let [last, room] = [element, 0];
  for (let outer; (outer = containerOf(last)); last = outer) if (outer !== page) room += roomIn(outer);
  return room + (getComputedStyle(last).position === 'fixed' ? 0 : roomIn(page));
}

const CONFINING = ['transform', 'translate', 'scale', 'rotate', 'perspective', 'filter', 'backdropFilter'] as const;

/** The nearest box that can clip or carry an element. One that is out of the flow passes over some of its ancestors. */
function containerOf(element: Element): Element | null {
  const { position } = getComputedStyle(element);
  if (position !== 'fixed' && position !== 'absolute') return parentOf(element);
  if (element.matches(':modal, :popover-open')) return null;
  return closest(parentOf(element), (outer) => {
    const style = getComputedStyle(outer);
    if (position === 'absolute' && style.position !== 'static') return true;
    return CONFINING.some((name) => style[name] !== 'none') ||
      /paint|layout|strict|content|transform/.test(style.contain + style.willChange);
  });
}

export function isVisible(element: Element): boolean {
  if (!element.isConnected || !isRendered(element)) return false;
  for (let outer: Element | null = element; outer; outer = containerOf(outer)) {
    const hasBox = outer !== document.body && outer !== document.documentElement && outer.checkVisibility();
    if (hasBox && isStowed(outer, getComputedStyle(outer), outer.getBoundingClientRect())) return false;
  }
  return true;
}

/** What shows although it is inside a stowed box, since it is placed without regard to that. */
export function escapedFrom(stowed: Element): Element[] {
  return [...childrenOf(stowed)].flatMap((child) => {
    if (!(child instanceof Element)) return [];
    const { position, display } = getComputedStyle(child);
    if (display === 'none') return [];
    return (position === 'fixed' || position === 'absolute') && isVisible(child) ? [child] : escapedFrom(child);
  });
}

/** Whether the middle of what is in view of a box is on top. One that takes no pointer is, if its own container is. */
export function isExposed(element: Element, box: DOMRect): boolean {
  const [left, top] = [Math.max(box.left, 0), Math.max(box.top, 0)];
  const [right, bottom] = [Math.min(box.right, innerWidth), Math.min(box.bottom, innerHeight)];
  const found = right - left > 2 && bottom - top > 2 ? elementAt((left + right) / 2, (top + bottom) / 2) : null;
  const isPage = found === document.documentElement || found === document.body;
  return !!found && (contains(element, found) || (contains(found, element) && !isPage));
}

/** The label through which a person works a control that is itself hidden. */
export function visibleLabel(element: Element): Element | undefined {
  return element instanceof HTMLInputElement ? labelsOf(element).find(isVisible) : undefined;
}

export function isFrame(element: Element): boolean {
  return element.localName === 'iframe' || element.localName === 'frame';
}

export function scrolls(element: Element, style = getComputedStyle(element)): boolean {
  const vertical = /auto|scroll/.test(style.overflowY) && element.scrollHeight > element.clientHeight + 1;
  return vertical || (/auto|scroll/.test(style.overflowX) && element.scrollWidth > element.clientWidth + 1);
}

export function tidy(text: string | null | undefined): string {
  return (text ?? '').replace(/[\u200b\u00ad\ufeff]/g, '').replace(/\s+/g, ' ').trim();
}

export function clip(text: string, most: number): string {
  return text.length > most ? text.slice(0, most).replace(/[\ud800-\udbff]$/, '').trimEnd() + '…' : text;
}

export function quote(text: string, most = 120): string {
  return JSON.stringify(clip(text, most));
}

/** Whether the last frame that was asked for came. Where they do, one can be very late on a busy machine. */
let getsFrames = globalThis.self === globalThis.top;

/** The next frame, or a moment later in a document that gets none. Scroll events and observers wait for it. */
export function nextFrame(): Promise<void> {
  return new Promise((resolve) => {
    const giveUp = () => {
      cancelAnimationFrame(request);
      getsFrames = false;
      resolve();
    };
    const timer = setTimeout(giveUp, getsFrames && !document.hidden ? 1000 : 50);
    const request = requestAnimationFrame(() => {
      clearTimeout(timer);
      getsFrames = true;
      nextTask().then(resolve);
    });
  });
}

export function nextTask(): Promise<void> {
  return new Promise((resolve) => {
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = () => resolve(port1.close());
    port2.postMessage(0);
  });
}

/** A text as it is compared, whatever its case and spacing. */
export const fold = (text: string | null) => tidy(text).normalize('NFC').toLowerCase();
