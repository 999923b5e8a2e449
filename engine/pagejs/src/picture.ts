// Readies a page for a picture or a print of it.
import { contains, isVisible, queryAll, scrolls } from './dom';
import { itemOf } from './items';
import { lineOf } from './lines';
import { identify, resolve } from './refs';
import { holdingSecrets, TEXT_FIELDS } from './sensitive';
import type { Line } from './types';

const DOTS = '-webkit-text-security';
/** If the engine never comes back, the person must still get to read their own fields. */
const EXPIRY = 120_000;
const LONGEST_REDRAW = 1000;
const MOST_PANES = 3;
/** A pane that hides less than about two lines of text is not worth a word. */
const LEAST_HIDDEN = 40;

const undo: (() => void)[] = [];
let expiry: number | undefined;

let holders: HTMLElement[] = [];

/** The text of each element that has some of its own, and of each field. */
export function printedTexts(): string[] {
  const hasText = (element: Element) => [...element.childNodes].some((node) => node instanceof Text && node.data.trim());
  holders = queryAll('*').filter((one) => (one.matches(TEXT_FIELDS) || hasText(one)) && one.checkVisibility()) as HTMLElement[];
  const ownText = (holder: Element) => [...holder.childNodes].map((node) => (node instanceof Text ? node.data : ' ')).join('');
  return holders.map((holder) => (holder.matches(TEXT_FIELDS) ? (holder as HTMLInputElement).value : ownText(holder)));
}

/** Draws as dots what sensitive fields hold, and some of the printed texts. */
export async function mask({ texts }: { texts: number[] }): Promise<void> {
  unmask();
  const secret = new Set([...holdingSecrets(queryAll(TEXT_FIELDS)), ...texts.map((index) => holders[index])]);
  holders = [];
  for (const field of [...secret].filter((one) => !one.matches('[type=password]'))) {
    const { style } = field;
    const [value, priority, wasStyled] = [style.getPropertyValue(DOTS), style.getPropertyPriority(DOTS), field.hasAttribute('style')];
    style.setProperty(DOTS, 'disc', 'important');
    undo.push(() => {
      style.setProperty(DOTS, value, priority);
      if (!wasStyled && !field.getAttribute('style')) field.removeAttribute('style');
    });
  }
  expiry = setTimeout(unmask, EXPIRY);
  if (undo.length && self !== top) await redrawn();
}

/** A picture has what another site's frame drew last. That is two frames behind its scripts, and one out of view draws none. */
function redrawn(): Promise<unknown> {
  const frame = () => new Promise(requestAnimationFrame);
  return Promise.race([frame().then(frame).then(frame), new Promise((resolve) => setTimeout(resolve, LONGEST_REDRAW))]);
}

export function unmask(): void {
  clearTimeout(expiry);
  for (const restore of undo.splice(0)) restore();
}

function hiddenExtent(pane: Element): number {
  return Math.max(pane.scrollHeight - pane.clientHeight, pane.scrollWidth - pane.clientWidth);
}

/** The panes of the page, or of an element, that hold more than they show. The largest come first. */
export function clippedPanes({ id }: { id?: number }): { line: Line; pixels: number }[] {
  const root = id === undefined ? undefined : resolve(id).element;
  const isPage = (element: Element) => element === document.scrollingElement;
  const area = (pane: Element) => pane.clientWidth * pane.clientHeight;
  const panes = queryAll('*')
    .filter((pane) => hiddenExtent(pane) >= LEAST_HIDDEN && (isPage(pane) ? self !== top : scrolls(pane) && isVisible(pane)))
    .filter((pane) => !root || contains(root, pane))
    .sort((a, b) => area(b) - area(a))
    .slice(0, MOST_PANES);
  const items = identify(panes.map((pane) => itemOf(pane, 'scrollable')));
  return items.map((item) => ({ line: lineOf(item), pixels: hiddenExtent(item.element) }));
}
