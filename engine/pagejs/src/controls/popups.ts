// What working a control has brought up: its list, or its calendar. Few pages say which that is.
import { since } from '../activity';
import { closest, contains, isVisible, parentOf } from '../dom';
import { isBigPage, walk } from '../walk';

/** What was showing before the control was opened, and so belongs to something else. */
let earlier = new WeakSet<Element>();
let earlierCount = 0;
/** Where the control was then. On a big page, only what was in the viewport is known. */
let earlierTop = 0;
/** Something in the popup. What comes up later, such as a question that the choice has raised, is not that. */
let sample: Element | undefined;

/** How much of a popup is read past the viewport. The rest of a longer list is searched for, or scrolled to. */
const MOST_IN_POPUP = 60;

const shown = (root?: Element, limit?: number) =>
  [...new Set(walk({ root, limit, viewport: !root && isBigPage() }).map((item) => item.element))];

export const layerAround = (element: Element) => closest(element, (outer) => /absolute|fixed/.test(getComputedStyle(outer).position));

const floatsApart = (element: Element, control: Element) => !contains(layerAround(element) ?? control, control);

/** The widest layer around an element that floats apart from a control. */
export function outermostLayer(element: Element, control: Element): Element | undefined {
  const layer = layerAround(element);
  return layer && !contains(layer, control) ? ((parentOf(layer) && outermostLayer(parentOf(layer)!, control)) ?? layer) : undefined;
}

/** Notes what shows now. If the control is open already, what floats apart from it may be its own. */
export function noteShown(control: Element, isOpen: boolean): void {
  const all = shown();
  earlier = new WeakSet(isOpen ? all.filter((element) => !floatsApart(element, control)) : all);
  earlierCount = all.length;
  earlierTop = control.getBoundingClientRect().top;
  sample = undefined;
}

/** Whether an element has only been scrolled into view, with the control. */
function wasOutOfView(element: Element, control: Element): boolean {
  const { top, bottom } = element.getBoundingClientRect();
  const scrolled = control.getBoundingClientRect().top - earlierTop;
  const isBeside = floatsApart(element, control) || contains(parentOf(control) ?? control, element);
  const isOwn = isBeside || closest(element, (outer) => since.added.has(outer));
  return !isOwn && (bottom - scrolled <= 0 || top - scrolled >= innerHeight);
}

/** The innermost things that have come up since. */
export function broughtUp(control: Element, root?: Element): Element[] {
  const isBig = !root && isBigPage();
  const isFresh = (element: Element) => !earlier.has(element) && !(isBig && wasOutOfView(element, control));
  const isOffered = (element: Element) => isFresh(element) && !contains(element, control) && isVisible(element);
  const inView = shown(root).filter(isOffered);
  // A popup may reach past the viewport.
  const layers = new Set(isBig ? inView.flatMap((element) => outermostLayer(element, control) ?? []) : []);
  const fresh = [...new Set([...inView, ...[...layers].flatMap((layer) => shown(layer, MOST_IN_POPUP).filter(isOffered))])];
  const worded = fresh.filter((element) => element.textContent.trim());
  return fresh.filter((element) => !worded.some((inner) => inner !== element && element.contains(inner)));
}

/** Notes what floats beside the control and did not before, and says whether anything does. */
export function rememberPopup(control: Element, found = broughtUp(control)): boolean {
  const floating = found.find((element) => floatsApart(element, control));
  if (floating) sample = outermostLayer(floating, control);
  return !!floating;
}

export const popup = () => (isPopupShowing() ? sample : undefined);

export const isPopupShowing = () =>
  !!sample && isVisible(sample) && sample.checkVisibility({ opacityProperty: true }) && sample.clientHeight > 0;

/** Whether a press that was to open the control has shut it. */
export const hasShut = (control: Element) => shown().length < earlierCount && !broughtUp(control).length;
