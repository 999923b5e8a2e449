// Controls that are only drawn, and state no value: sliders, ratings and swatches.
import { closest, drawnIn, isVisible, parentOf, tidy } from '../dom';

const HANDLE = '[class*=handle], [class*=thumb]';
const LIT = /(^|[\s_-])(active|full|filled|checked|on)($|\s)/;
const NUMBER = /(?<![\d.,])(?:(?<![\d\s])-|(?<=^|[:(]\s*)-)?\d+(?:[.,]\d+)*/g;

const isCalled = (element: Element, pattern: RegExp) => pattern.test(element.getAttribute('class') ?? '');

/** The handles of the slider that an element is, or is a handle of. */
export function handlesOf(element: Element): Element[] {
  const track =
    closest(element, (outer) => outer.clientHeight > 60 || (!outer.matches(HANDLE) && isCalled(outer, /(^|[\s_-])slider($|\s)/)));
  if (!track || track.clientHeight > 60 || track.querySelector('[role=slider], input')) return [];
  return [...track.querySelectorAll(HANDLE)].filter((handle) => handle.clientWidth < 50 && isVisible(handle));
}

/** The number that the page prints for a handle, if it prints one for each. */
export function readoutOf(handle: Element): number | null {
  const handles = handlesOf(handle);
  for (let around = parentOf(handle), step = 0; around && step < 5 && around.clientHeight < 200; around = parentOf(around), step++) {
    const held = [...around.querySelectorAll('input')].filter(isVisible).map(({ value }) => value);
    const numbers = [(around as HTMLElement).innerText, ...held].join(' ').match(NUMBER) ?? [];
    if (numbers.length === handles.length) return Number(numbers[handles.indexOf(handle)].replace(/,(?=\d{3})/g, '').replace(',', '.'));
  }
  return null;
}

/** The stars of the rating that an element is, holds or is a part of. */
export function starsOf(element: Element): Element[] {
  const isRating = (one: Element) => isCalled(one, /(^|[\s_-])(rate|rating|stars)($|\s)/) && one.childElementCount >= 3;
  const rating = closest(element, (outer) => outer.clientHeight > 100 || isRating(outer));
  const stars = rating && isRating(rating) ? [...rating.children] : [];
  const isPlain = (star: Element) =>
    star.localName === stars[0].localName && !tidy(star.textContent).match(/\w/) && !star.querySelector('input');
  return stars.length <= 10 && stars.every(isPlain) && !rating?.matches('[role=slider]') ? stars : [];
}

export function isLastLit(star: Element): boolean {
  const isLit = (one: Element | null) => !!one && (isCalled(one, LIT) || !!one.querySelector('[aria-checked=true]'));
  return isLit(star) && !isLit(star.nextElementSibling);
}

/** Whether some part of an element is painted in a colour, given as #1a2b3c. */
export function isPainted(element: Element, colour: string): boolean {
  const channels = [1, 3, 5].map((at) => parseInt(colour.slice(at, at + 2), 16)).join(', ');
  return [element, ...drawnIn(element, '*')].some((part) => {
    const { backgroundColor, color } = getComputedStyle(part);
    return [backgroundColor, tidy(part.textContent) ? '' : color].includes(`rgb(${channels})`);
  });
}
