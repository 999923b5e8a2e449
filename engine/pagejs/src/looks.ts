// What an element with no role tells a person by its looks, and by its author's names for them.
import { clip, quote, tidy } from './dom';

const ON = /(^|[\s_-])(on|active|checked|selected)($|\s)/i;
const MARKED = /(^|[\s_-])(active|checked|selected|current)($|\s)/i;
const ICON = /(?:^|[\s#])(?:\w*icon|fa|bi|mdi|lucide)[-_]+([a-z][\w-]+)|(?:^|\s)([a-z][\w-]+)[-_]icon(?:$|\s)/gi;
const ICON_STYLE = /^(solid|regular|light|fw|lg|sm|xs|small|large|svg|inline|wrapper|only|left|right)$/;
const ICON_SIDE = { least: 6, most: 48 };

const classesOf = (element: Element) => `${element.getAttribute('class') ?? ''} ${element.getAttribute('data-state') ?? ''}`;
const isCalled = (element: Element, word: RegExp) => word.test(`${classesOf(element)} ${element.id}`);

const isSmall = (element: Element) => element.clientHeight < 60;

/** The round part that slides in a track, as the share of the track's width at which its middle is. */
function knobPlace(track: Element): number | undefined {
  const { left, width, height } = track.getBoundingClientRect();
  const boxes = [...track.querySelectorAll('*')].slice(0, 4).map((part) => part.getBoundingClientRect());
  const knob = boxes.find((box) => Math.abs(box.width - box.height) < 2 && box.height > 0.6 * height && box.width < 0.7 * width);
  const place = knob && (knob.left + knob.width / 2 - left) / width;
  return place && Math.abs(place - 0.5) > 0.1 ? place : undefined;
}

function isSwitch(element: Element): boolean {
  const { width, height } = element.getBoundingClientRect();
  if (height > 44 || width < 1.4 * height || width > 3.5 * height || tidy(element.textContent).length > 6) return false;
  if (element.matches('[aria-haspopup], [aria-expanded], [class*=dropdown]')) return false;
  if (isCalled(element, /(\b|_)(switch|toggle)(\b|_)/i)) return true;
  const isPill = parseFloat(getComputedStyle(element).borderTopLeftRadius) >= 0.4 * height;
  return isPill && !tidy(element.textContent) && !element.querySelector('svg, img') && knobPlace(element) !== undefined;
}

/** The role that something clickable has to a person. */
export function drawnRoleOf(element: Element): 'link' | 'switch' | 'checkbox' | 'radio' | undefined {
  if (element.childElementCount > 4 || element.querySelector('input, [role]')) return undefined;
  if (isSwitch(element)) return 'switch';
  if (isSmall(element) && isCalled(element, /(\b|_)checkbox(\b|_)/i)) return 'checkbox';
  if (isSmall(element) && isCalled(element, /(\b|_)radio(\b|_)/i)) return 'radio';
  return element.localName === 'a' ? 'link' : undefined;
}

/** Whether a drawn switch, checkbox or radio button is on. */
export function isDrawnOn(element: Element): boolean {
  if ([element, ...element.children].some((part) => ON.test(classesOf(part)))) return true;
  return isSwitch(element) && (knobPlace(element) ?? 0) > 0.5;
}

/** Whether something clickable is set off from its like, as the current tab is. */
export const isDrawnSelected = (element: Element) => MARKED.test(classesOf(element));

/** The author's name for the icon that an element is, such as "trash". */
export function iconNameOf(element: Element): string {
  if (!/^(svg|i|span)$/.test(element.localName) || (element.localName !== 'svg' && element.firstChild)) return '';
  const names = `${classesOf(element)} ${element.querySelector('use')?.href.baseVal ?? ''}`;
  const found = [...names.matchAll(ICON)].map((match) => match[1] ?? match[2]).find((name) => !ICON_STYLE.test(name));
  return clip(element.getAttribute('data-icon') ?? found ?? '', 40);
}

export const isIconSized = ({ width, height }: DOMRect) =>
  [width, height].every((side) => side >= ICON_SIDE.least && side <= ICON_SIDE.most);

/** An element's tooltip as a word of its state, unless that only repeats its name. */
export function titleOf(element: Element, name: string): string {
  const title = tidy(element.getAttribute('title'));
  const [said, tip] = [name.toLowerCase(), title.toLowerCase()];
  const repeats = said.includes(tip) || (said.length > 3 && tip.includes(said));
  return repeats ? '' : 'title=' + quote(title, 80);
}
