// Notes what the page brings up because the pointer rests on something, or because of a scroll.
import { closest, contains, isRendered, queryAll } from './dom';
import { isControl } from './roles';
import { CONTROL, isDialog } from './surroundings';

/** How long after a move or a scroll the page may answer it. Soon after a press, only a prompt answer counts. */
const [PROMPT, HOVER_DELAY, SCROLL_DELAY, AFTER_PRESS] = [80, 700, 4000, 1500];

let cause: { hovered?: Element; until: number } | undefined;
let press = { at: -Infinity, x: NaN, y: NaN };
let showing = new WeakSet<Element>();
const revealedBy = new WeakMap<Element, Element | 'scroll'>();

export function noteCause(event: Event, element: Element | null): void {
  const { clientX: x, clientY: y } = event as MouseEvent;
  const at = performance.now(); // On a busy page an event's own time is long past.
  cause = undefined;
  if (event.type === 'wheel' || event.type === 'scroll') cause = { until: at + SCROLL_DELAY };
  else if (event.type !== 'pointerover') press = { at, x, y };
  // A page that moves under a resting pointer sends this event too.
  else if (element && (x !== press.x || y !== press.y) && element.clientHeight < innerHeight / 3) {
    cause = { hovered: closest(element, isControl) ?? element, until: at + (at - press.at < AFTER_PRESS ? PROMPT : HOVER_DELAY) };
  }
}

export const isHovering = () => !!cause?.hovered && performance.now() < cause.until;

export function noteShowing(): void {
  showing = new WeakSet(queryAll(CONTROL).slice(0, 3000).filter(isRendered));
}

export function noteMutations(records: MutationRecord[]): void {
  if (!cause || performance.now() > cause.until) return;
  const { hovered } = cause;
  for (const record of records.slice(0, 200)) {
    for (const element of record.type === 'attributes' ? [record.target] : record.addedNodes) {
      if (!(element instanceof Element) || showing.has(element) || showing.has(element.querySelector(CONTROL) ?? element)) continue;
      if (hovered ? !contains(element, hovered) && !closest(element, (outer) => isDialog(outer) && !contains(outer, hovered)) : record.type !== 'attributes') revealedBy.set(element, hovered ?? 'scroll');
    }
  }
}

/** What had to be done to make an element show, outermost first. It is told once. */
export function takeReveals(element: Element): (Element | 'scroll')[] {
  const root = closest(element, (outer) => revealedBy.has(outer));
  if (!root) return [];
  const by = revealedBy.get(root)!;
  revealedBy.delete(root);
  return by === 'scroll' ? [by] : by.isConnected ? [...takeReveals(by), by] : [];
}
