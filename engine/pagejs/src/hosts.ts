// No script can see a closed shadow root. The page names the elements that might have one, and the
// engine asks the browser about each, once.
import { shadowOf } from './dom';
import { Failure } from './types';

const MAY_HOST = /^(div|span|section|article|aside|main|nav|header|footer|p|body)$/;
const AT_ONCE = 300;
const MOST_ROUNDS = 30;

const asked = new WeakSet<Element>();
/** A custom element may get its root later, when it is defined, so it is asked about once before that too. */
const askedEarly = new WeakSet<Element>();
let suspects: Element[] = [];
/** How often this call has been ended. A page that redraws itself all the time has new suspects each time. */
let rounds = 0;

const isAwaitingDefinition = (element: Element) => element.localName.includes('-') && !element.matches(':defined');

/** Notes a likely host. On a thorough look, every possible one is likely. */
export function suspect(element: Element, box: DOMRect, thorough: boolean): void {
  if (suspects.length >= AT_ONCE || asked.has(element) || shadowOf(element) || element.shadowRoot) return;
  const isCustom = element.localName.includes('-');
  const mayHost = isCustom ? !askedEarly.has(element) : MAY_HOST.test(element.localName);
  const isLikely = box.height > 0 && ((thorough && !rounds) || !element.firstChild);
  if ((isCustom && !isAwaitingDefinition(element)) || (mayHost && isLikely)) suspects.push(element);
}

export const hasSuspects = () => suspects.length > 0;

/** Ends the call if there are suspects. The engine looks at them, and calls again. */
export function requireRevealed(): void {
  if (suspects.length && rounds < MOST_ROUNDS) throw new Failure('REVEAL', 'The page has more shadow roots than could be opened.');
}

/** What a look found before its suspects ended the call. */
let interrupted: { found: unknown; at: number } | undefined;
const STILL_TRUE = 50;

/** Says that the page has changed, or has a root that was not known. */
export function outdateLook(): void {
  interrupted = undefined;
}

/** Takes a look, with its suspects revealed. Most have no root, and then the page is not walked twice. */
export function lookRevealed<Found>(look: () => Found): Found {
  const found = interrupted && performance.now() - interrupted.at < STILL_TRUE ? (interrupted.found as Found) : look();
  interrupted = suspects.length < AT_ONCE ? { found, at: performance.now() } : undefined;
  requireRevealed();
  outdateLook();
  return found;
}

export function takeSuspects(): Element[] {
  const taken = [...new Set(suspects)];
  suspects = [];
  rounds++;
  for (const element of taken) (isAwaitingDefinition(element) ? askedEarly : asked).add(element);
  return taken;
}

/** Ends a call that has been answered. */
export function endRounds(): void {
  rounds = 0;
}
