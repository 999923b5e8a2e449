// The room between things, which people press to close what is open.
import { closest, elementAt, focused, isFrame } from './dom';
import { isRepeated, isRow } from './rows';
import { isClickable } from './sight';
import { CONTROL, isDialog } from './surroundings';
import { Failure } from './types';

const isUsable = (element: Element) =>
  element.matches(`${CONTROL}, label, canvas, architect-banner`) || isFrame(element) || isRow(element) ||
  getComputedStyle(element).cursor === 'pointer';

const fillsWindow = ({ clientWidth, clientHeight }: Element) => clientWidth * clientHeight > 0.6 * innerWidth * innerHeight;

const boxAround = (element: Element) => closest(element, (outer) => isDialog(outer) && !fillsWindow(outer));

/** Whether an element only holds others, or veils them. One of several that are alike may be a card to choose. */
function isBare(element: Element): boolean {
  if (closest(element, isUsable)) return false;
  const onlyHolds = !isClickable(element) && !isRepeated(element) && !!element.querySelector(CONTROL);
  return fillsWindow(element) || element.matches('html, body') || onlyHolds;
}

/** Where a press was, if it was on nothing in particular. */
export const backdropOf = (element: Element) => (isBare(element) ? (boxAround(element) ? 'dialog' : 'page') : undefined);

/** A point at the edge of the window, or of the dialog in front, where a press hits nothing that could be used. */
export function bareSpot({ inDialog }: { inDialog: boolean }): { x: number; y: number } {
  const middle = elementAt(innerWidth / 2, innerHeight / 2);
  const box = inDialog ? (middle && boxAround(middle)) ?? (focused() && boxAround(focused()!)) : null;
  const { left, top, width, height } = box?.getBoundingClientRect() ?? new DOMRect(0, 0, innerWidth, innerHeight);
  const spots = [0.5, 0.75, 0.25, 0.95, 0.05].flatMap((down) => [left + 4, left + width - 20].map((x) => ({ x, y: top + down * height })));
  const fits = (found: Element | null) =>
    !!found && (inDialog ? !closest(found, isUsable) && boxAround(found) : backdropOf(found) === 'page');
  const spot = spots.find(({ x, y }) => fits(elementAt(x, y)));
  if (!spot) throw new Failure('NOT_FOUND', 'There is no empty spot to press.', 'Use press_key with Escape.');
  return spot;
}
