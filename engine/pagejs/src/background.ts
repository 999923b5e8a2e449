// The room between things, which people press to close what is open.
import { closest, elementAt, isFrame } from './dom';
import { isRow } from './rows';
import { isClickable } from './sight';
import { CONTROL, isDialog } from './surroundings';
import { Failure } from './types';

const isUsable = (element: Element) =>
  element.matches(`${CONTROL}, label, canvas, architect-banner`) || isFrame(element) || isRow(element) ||
  getComputedStyle(element).cursor === 'pointer';

const fillsWindow = ({ clientWidth, clientHeight }: Element) => clientWidth * clientHeight > (innerWidth * innerHeight) / 4;

/** Whether an element only holds others, or veils them, so that a press on it is on nothing in particular. */
export function isBackdrop(element: Element): boolean {
  if (closest(element, isUsable)) return false;
  return fillsWindow(element) || element === document.body || (!isClickable(element) && !!element.querySelector(CONTROL));
}

/** A point at the edge of the window where a press hits nothing that could be used. */
export function bareSpot(): { x: number; y: number } {
  const spots = [0.5, 0.75, 0.25, 0.98, 0.02].flatMap((down) => [2, innerWidth - 20].map((x) => ({ x, y: down * innerHeight })));
  const isBare = (found: Element | null) => !!found && (isBackdrop(found) || found === document.documentElement) &&
    !closest(found, (outer) => isDialog(outer) && !fillsWindow(outer));
  const spot = spots.find(({ x, y }) => isBare(elementAt(x, y)));
  if (!spot) throw new Failure('NOT_FOUND', 'The page has no empty spot to press.', 'Use press_key with Escape.');
  return spot;
}
