// Messages that come and go between two looks at the page.
import { clip, closest, contains, isVisible, selectAll, tidy } from './dom';
import { shownNameOf, type Item } from './items';
import { MESSAGE } from './roles';
import type { Change } from './types';

const LIVE = '[role=alert], [role=status], [aria-live=polite], [aria-live=assertive]';
const NO_MESSAGE = 'input, textarea, select, [role=menu], [role=listbox], [role=tooltip]';
const MOST_KEPT = 5;
const MOST_WATCHED = 30;
const LONGEST = 200;
/** What has not been up for this long, no person has read. */
const GLANCE = 250;

const messages = new Map<Element, string>();
const watched = new Set<Element>();

function keep(holder: Element, text: string): void {
  if (!text) return;
  messages.delete(holder);
  messages.set(holder, text);
  if (messages.size > MOST_KEPT) messages.delete(messages.keys().next().value!);
}

/** A toast with no role is a short text that floats over the page. */
function glance(): void {
  for (const element of watched) {
    const isShort = element instanceof HTMLElement && element.isConnected && element.textContent.length < 4 * LONGEST;
    const layer = isShort && closest(element, (outer) => getComputedStyle(outer).position === 'fixed');
    if (!layer || layer.textContent.length > 8 * LONGEST || layer.matches(NO_MESSAGE) || layer.querySelector(NO_MESSAGE)) continue;
    if (isVisible(element) && element.checkVisibility({ opacityProperty: true })) keep(element, tidy(element.innerText));
  }
  watched.clear();
}

/** Notes an element that has been restyled, and so may have come into view. */
export function watchForToast(element: Element): void {
  if (!watched.size) setTimeout(glance, GLANCE);
  if (watched.size < MOST_WATCHED) watched.add(element);
}

/** Notes an element that has been added, or whose text has. */
export function noteMessage(element: Element): void {
  const holder = element.closest(LIVE) ? element : element.childElementCount < 5 && element.querySelector(LIVE);
  if (holder) keep(holder, tidy(holder.textContent));
  else watchForToast(element);
}

export const isMessage = (element: Element) => !!element.closest(MESSAGE);

/** The text of the messages that a person can see, as opposed to those that are only for a screen reader. */
export function notices(): string {
  const seen = selectAll(MESSAGE).filter((message) => isVisible(message) && message.getBoundingClientRect().height > 2);
  return seen.map((message) => (message as HTMLElement).innerText ?? '').join('\n');
}

/** A message that a page comes with, which few sites give a role. */
export const isFlash = (element: Element) =>
  isMessage(element) || !!element.closest('.alert, .error, .errors, .errorlist, .errornote, .flash, .notice, .warning, .invalid-feedback');

export function forgetMessages(): void {
  messages.clear();
  watched.clear();
}

const shapeOf = (text: string) => text.replace(/\d+/g, '#').replace(/\s/g, '');

/** The messages that neither the last look nor this one has. */
export function missedMessages(before: Item[], after: Item[]): Change[] {
  if (!messages.size) return [];
  const told = new Set([...before, ...after].map((item) => shapeOf(shownNameOf(item))).filter((shape) => shape));
  const shown = new Set(after.map((item) => shapeOf(shownNameOf(item))));
  return [...messages].flatMap(([holder, text]): Change[] => {
    const isThere = shown.has(shapeOf(text)) || after.some((item) => contains(holder, item.element));
    const wasThere = before.some((item) => contains(holder, item.element)) && told.has(shapeOf(text));
    if (isThere || wasThere || /(…|\.\.\.)$|^loading/i.test(text)) return [];
    shown.add(shapeOf(text));
    return [{ type: 'appeared', line: { name: clip(text, LONGEST), state: '(briefly)', notice: true } }];
  });
}
