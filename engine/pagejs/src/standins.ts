// Pages hide a control and draw their own. What a person sees and presses in its place is its stand-in.
import { closest, contains, isVisible, parentOf, visibleLabel } from './dom';
import { drawnBox } from './drawn';
import { surfaceOf } from './editors';
import { isControl } from './roles';

const TALLEST_WRAPPER = 60;

/** The small box that draws a checkbox or a radio button, and holds no other field. */
function wrapperOf(input: HTMLInputElement): Element | undefined {
  const wrapper = parentOf(input);
  if (!wrapper || wrapper.querySelectorAll('input:not([type=hidden]), select, textarea').length > 1) return undefined;
  if (wrapper.clientHeight > TALLEST_WRAPPER || !isVisible(wrapper)) return undefined;
  if (isVisible(input)) return getComputedStyle(input).opacity === '0' ? wrapper : undefined;
  return getComputedStyle(wrapper).cursor === 'pointer' ? wrapper : undefined;
}

export function standInOf(element: Element): Element | undefined {
  if (!(element instanceof HTMLInputElement)) return surfaceOf(element);
  if (element.type === 'checkbox' || element.type === 'radio') return visibleLabel(element) ?? wrapperOf(element);
  return element.type === 'file' ? visibleLabel(element) : drawnBox(element);
}

export function isReachable(element: Element): boolean {
  if (isVisible(element)) return true;
  const standIn = standInOf(element);
  return !!standIn && isVisible(standIn);
}

/** Whether a press that lands on `found` reaches `target`. */
export function reaches(target: Element, found: Element | null): boolean {
  if (!found) return false;
  if (contains(target, found)) return true;
  if (found.closest('label')?.control === target) return !found.closest('a[href]');
  const standIn = standInOf(target);
  return !!standIn && closest(found, (outer) => outer === standIn || isControl(outer)) === standIn;
}
