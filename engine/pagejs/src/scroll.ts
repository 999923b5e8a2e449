// Scrolls the page or a container.
import { closest, elementAt, isVisible, queryAll, scrolls } from './dom';
import { resolve } from './refs';

type Direction = 'up' | 'down' | 'left' | 'right' | 'top' | 'bottom';

interface Position {
  moved: number;
  at: number;
  of: number;
}

const page = () => document.scrollingElement ?? document.documentElement;

function scrollerAround(element: Element | null): Element | undefined {
  return closest(element, (outer) => outer !== document.documentElement && scrolls(outer) && (outer !== document.body || getComputedStyle(document.documentElement).overflowY !== 'visible')) ?? undefined;
}

/** What a wheel would move: an open dialog, the page, or in an app that fills the window its largest pane. */
function mainScroller(sideways: boolean): Element {
  const central = scrollerAround(elementAt(innerWidth / 2, innerHeight / 2));
  if (central?.closest('dialog, [role=dialog]')) return central;
  if (sideways ? page().scrollWidth > innerWidth : page().scrollHeight > innerHeight + 1) return page();
  const area = (element: Element) => element.clientWidth * element.clientHeight;
  const panes = queryAll('*').filter((element) => element.clientHeight > 0 && scrolls(element) && isVisible(element));
  return panes.sort((a, b) => area(b) - area(a))[0] ?? page();
}

/** With no direction, brings the element into view. */
export function scroll({ id, direction, pixels }: { id?: number; direction?: Direction; pixels?: number }): Position {
  const element = id === undefined ? undefined : resolve(id).element;
  const sideways = direction === 'left' || direction === 'right';
  const box = element ? (scrollerAround(element) ?? page()) : mainScroller(sideways);
  const offset = () => Math.round(sideways ? box.scrollLeft : box.scrollTop);
  const start = offset();
  const view = sideways ? box.clientWidth : Math.min(box.clientHeight, innerHeight);
  if (direction) {
    const distance = direction === 'top' || direction === 'bottom' ? box.scrollHeight : pixels || view * 0.9;
    box.scrollBy({ [sideways ? 'left' : 'top']: /up|left|top/.test(direction) ? -distance : distance, behavior: 'instant' });
  } else {
    element?.scrollIntoView({ block: 'center', behavior: 'instant' });
  }
  return { moved: offset() - start, at: offset(), of: Math.max(0, sideways ? box.scrollWidth - box.clientWidth : box.scrollHeight - box.clientHeight) };
}
