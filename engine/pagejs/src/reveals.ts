// Notes what the page brings up because the pointer rests on something, or because of a scroll.
import { closest, contains } from './dom';
import { isControl } from './roles';

const SOON = 700;

/** What the person did last. A press or a key explains whatever follows, so it leaves no cause. */
let cause: { hovered?: Element; at: number } | undefined;
const revealedBy = new WeakMap<Element, Element | 'scroll'>();

export function noteCause(event: Event, element: Element | null): void {
  if (event.type === 'pointerover' && element) cause = { hovered: closest(element, isControl) ?? element, at: event.timeStamp };
  else cause = event.type === 'wheel' || event.type === 'scroll' ? { at: event.timeStamp } : undefined;
}

export function noteMutations(records: MutationRecord[]): void {
  if (!cause || performance.now() - cause.at > (cause.hovered ? SOON : 5 * SOON)) return;
  const { hovered } = cause;
  for (const record of records.slice(0, 200)) {
    const changed = record.type === 'attributes' ? (hovered ? [record.target] : []) : [...record.addedNodes];
    for (const element of changed) {
      if (element instanceof Element && !(hovered && contains(element, hovered))) revealedBy.set(element, hovered ?? 'scroll');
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
