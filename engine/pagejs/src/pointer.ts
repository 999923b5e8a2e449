// Finds the point at which a press reaches an element, scrolling if it must.
import { animations, isBrief, mutationCount, since } from './activity';
import { looksAtViewport, rebase } from './changes';
import {
  childrenOf, closest, contains, elementAt, isFrame, isVisible, nextFrame, nextTask, parentOf, selectAll, visibleLabel,
} from './dom';
import { arm } from './guard';
import { lineOf } from './lines';
import { refuseBlocked } from './locate';
import { identified, nodeOf, resolve } from './refs';
import { isControl, isDisabled } from './roles';
import { reaches, standInOf } from './standins';
import { Failure, type Line, type Point, type Selector } from './types';

const ALIGNMENTS: ScrollLogicalPosition[] = ['center', 'end', 'start'];
const SPOTS = [[0.5, 0.5], [0.2, 0.5], [0.8, 0.5], [0.5, 0.2], [0.5, 0.8], [0.06, 0.1], [0.94, 0.9]];

export function unusable(reason: string, hint: string, evidence?: Element | null): Failure {
  return new Failure('NOT_INTERACTABLE', `{target} ${reason}`, hint, evidence ? [lineOf(identified(evidence))] : [], true);
}

export const hiddenFailure = () => unusable('is not visible.', 'Open or hover whatever reveals it first.');
export const disabledFailure = () => unusable('is disabled.', 'Something else on the page may have to be done first.');

function boxesOf(element: Element): DOMRect[] {
  const own = [...element.getClientRects()].filter((box) => box.width > 0 && box.height > 0);
  if (own.length) return own.slice(0, 4);
  return [...childrenOf(element)].flatMap((child) => {
    if (child instanceof Element) return boxesOf(child);
    const range = new Range();
    range.selectNode(child);
    return [...range.getClientRects()];
  });
}

/** A point on the surface that reaches the target, and not a control of its own inside it. A hover may rest on any. */
function probe(target: Element, surface: Element, hover = false): { point?: Point; cover?: Element } {
  let cover: Element | undefined;
  let nested: Point | undefined;
  for (const box of boxesOf(surface)) {
    const [left, top] = [Math.max(box.left, 0), Math.max(box.top, 0)];
    const [width, height] = [Math.min(box.right, innerWidth) - left, Math.min(box.bottom, innerHeight) - top];
    if (width < 1 || height < 1) continue;
    for (const [across, down] of SPOTS) {
      const point = { x: Math.floor(left + width * across), y: Math.floor(top + height * down) };
      const found = elementAt(point.x, point.y);
      if (!reaches(target, found)) cover ??= found ?? undefined;
      else if (closest(found, (outer) => outer === surface || outer === target || isControl(outer)) === surface || !contains(surface, found)) return { point };
      else nested ??= point;
    }
  }
  if (hover && nested) return { point: nested };
  // A wrapper that one control fills stands for it. With several, a press would be a guess.
  const inner = [...surface.querySelectorAll('a[href], button, input, select, textarea, [role]')].filter(isControl).length;
  // A closed list shows one of its options, and a press on that opens it.
  const isClosedList = surface.matches('[role=listbox][aria-expanded=false]');
  // So does a press on a dropdown's own text box.
  const isDropdown = !!nested && surface.matches('[role=combobox], [aria-haspopup=listbox]') && elementAt(nested.x, nested.y)?.localName === 'input';
  return nested && (inner <= 1 || isClosedList || isDropdown) ? { point: nested } : { cover: cover ?? (nested && elementAt(nested.x, nested.y)) ?? undefined };
}

/** Waits until an element has kept its place for two frames. `meanwhile` uses the time between them. */
async function holdStill(element: Element, meanwhile = () => {}): Promise<void> {
  const place = () => JSON.stringify(element.getBoundingClientRect());
  for (let frames = 0, last = ''; last !== place(); frames++) {
    if (frames > 40) throw unusable('keeps moving.', 'Wait for it to stop, or use click_at.');
    last = place();
    await nextFrame();
    const second = nextFrame();
    try {
      if (last === place()) meanwhile();
    } finally {
      await second;
    }
  }
}

function isAnimated(element: Element): boolean {
  return animations().some((animation) => {
    const { target, pseudoElement } = animation.effect as KeyframeEffect;
    if (animation instanceof CSSTransition && /color|shadow|opacity/.test(animation.transitionProperty)) return false;
    return isBrief(animation) && !pseudoElement && !!target && contains(target, element);
  });
}

/** The layer that a covering element belongs to, which says more than the element does. */
export function layerOf(cover: Element): Element | null {
  return closest(cover, (outer) => /fixed|sticky/.test(getComputedStyle(outer).position) || outer.matches('dialog, [role=dialog]'));
}

export function coveredFailure(cover: Element): Failure {
  return unusable('is covered by:', 'Close or move what covers it, then try again.', layerOf(cover) ?? cover);
}

/**
 * Whether a frame has passed in which the page did nothing about a scroll. Where there are frames that is too soon,
 * since the browser would send a press to the one that was at its point before.
 */
async function isIgnored(element: Element): Promise<boolean> {
  if (self !== top || selectAll('iframe, frame, embed, object').length) return false;
  const state = () => JSON.stringify([element.getBoundingClientRect(), mutationCount()]);
  const before = state();
  await nextFrame();
  // An observer is told in a task, and a framework then renders in another.
  await nextTask().then(nextTask);
  return state() === before;
}

export async function scrollTo(element: Element, block: ScrollLogicalPosition): Promise<void> {
  element.scrollIntoView({ block, inline: 'nearest', behavior: 'instant' });
  // On a big page another part is now in view, which is not the action's doing.
  const catchUp = () => void (since.dirty && looksAtViewport() && rebase());
  since.dirty ||= looksAtViewport();
  if (!(await isIgnored(element))) await holdStill(element, catchUp);
  catchUp();
}

export interface Aim {
  id: number;
  blocked: Selector[] | null;
  /** Hovering and dropping need no guard, and work on disabled things. */
  press: boolean;
  hover?: boolean;
  /** Set in a frame, which may itself be out of view. */
  scroll?: boolean;
}

/** What takes the pointer for an element: itself, or what stands in for it. */
function surfacesOf(element: Element, press: boolean): Element[] {
  const surfaces = [element, standInOf(element) ?? visibleLabel(element)].filter((surface) => !!surface).filter(isVisible);
  if (!surfaces.length) throw hiddenFailure();
  if (press && isDisabled(element)) throw disabledFailure();
  return surfaces;
}

export async function aim({ id, blocked, press, hover, scroll }: Aim): Promise<{ point: Point; line: Line }> {
  const item = resolve(id);
  const { element } = item;
  refuseBlocked(element, blocked);
  const surfaces = surfacesOf(element, press);
  if (scroll) await scrollTo(surfaces[0], 'nearest');
  else if (isAnimated(element)) await holdStill(element);

  let cover: Element | undefined;
  for (const block of [undefined, ...ALIGNMENTS]) {
    if (block) await scrollTo(surfaces[surfaces.length - 1], block);
    // Scrolling a virtual list can hand the node to another record.
    if (block && resolve(id).element !== element) throw unusable('keeps being replaced.', 'Try again.');
    for (const surface of surfaces) {
      const found = probe(element, surface, hover);
      cover ??= found.cover;
      if (!found.point) continue;
      refuseBlocked(elementAt(found.point.x, found.point.y) ?? element, blocked);
      if (press) arm('pointer', element);
      return { point: found.point, line: lineOf(item) };
    }
  }
  if (cover && !contains(cover, element)) throw coveredFailure(cover);
  throw unusable('has no spot that takes a click.', 'Click what is around it, or use a screenshot and click_at.');
}

/** Where to point so that an element shows which is parked until the pointer is on its row. */
export async function hoverSpot({ id }: { id: number }): Promise<Point | null> {
  const row = closest(resolve(id).element, (outer) => outer.matches('tr, li, [role=row]'));
  if (!row || !isVisible(row)) return null;
  await scrollTo(row, 'nearest');
  return probe(row, row, true).point ?? null;
}

function contentOrigin(frame: Element): Point & { scale: number } {
  const box = frame.getBoundingClientRect();
  const style = getComputedStyle(frame);
  const scale = box.width / ((frame as HTMLElement).offsetWidth || box.width || 1);
  return { x: box.left + (frame.clientLeft + parseFloat(style.paddingLeft)) * scale, y: box.top + (frame.clientTop + parseFloat(style.paddingTop)) * scale, scale };
}

/** Turns a point in a frame into a point here. With `check`, a press there must reach the frame; with `keys`, keys must. */
export async function throughFrame({ id, point, check, press, keys, blocked }: Aim & { point: Point; check?: boolean; keys?: boolean }): Promise<Point> {
  const frame = nodeOf(id);
  if (!frame?.isConnected) throw hiddenFailure();
  const outward = () => {
    const { x, y, scale } = contentOrigin(frame);
    return { x: x + point.x * scale, y: y + point.y * scale };
  };
  refuseBlocked(frame, blocked);
  if (keys) arm('keyboard');
  if (!check) return outward();
  for (const block of [undefined, ...ALIGNMENTS]) {
    if (block) await scrollTo(frame, block);
    const { x, y } = outward();
    if (elementAt(x, y) !== frame) continue;
    if (press) arm('pointer');
    return { x, y };
  }
  const cover = elementAt(outward().x, outward().y);
  throw cover ? coveredFailure(cover) : hiddenFailure();
}

/** What is at a point. If it is a frame, `inner` is the same point inside it. */
export function at({ point, blocked }: { point: Point; blocked: Selector[] | null }): { line: Line; inner?: Point } {
  const found = elementAt(point.x, point.y);
  if (!found) throw new Failure('BAD_REQUEST', `That point is outside the viewport, which is ${innerWidth} by ${innerHeight}.`, 'Scroll first, or click by selector.');
  if (found.localName === 'architect-banner') {
    throw new Failure('FORBIDDEN', 'That point is on the banner of a demonstration.', 'Leave its buttons to the person.');
  }
  refuseBlocked(found, blocked);
  if (isFrame(found)) {
    const { x, y, scale } = contentOrigin(found);
    return { line: lineOf(identified(found)), inner: { x: (point.x - x) / scale, y: (point.y - y) / scale } };
  }
  arm('pointer', found);
  return { line: lineOf(identified(closest(found, isControl) ?? found)) };
}

/** The corners of an element, after bringing it into view. */
export async function corners({ id }: { id: number }): Promise<[Point, Point]> {
  const { element } = resolve(id);
  if (!isVisible(element)) throw hiddenFailure();
  await scrollTo(element, 'nearest');
  const { left, top, right, bottom } = (element.getClientRects().length ? element : (parentOf(element) ?? element)).getBoundingClientRect();
  return [{ x: left, y: top }, { x: right, y: bottom }];
}
