// No script can see a closed shadow root. The page names the elements that might have one, and the
// engine asks the browser about each, once.
import { shadowOf } from './dom';
import { Failure } from './types';

const MAY_HOST = /^(div|span|section|article|aside|main|nav|header|footer|p|body)$/;
const AT_ONCE = 300;

const asked = new WeakSet<Element>();
let suspects: Element[] = [];

/** Notes a likely host. On a thorough look, every possible one is likely. */
export function suspect(element: Element, box: DOMRect, thorough: boolean): void {
  if (suspects.length >= AT_ONCE || asked.has(element) || shadowOf(element) || element.shadowRoot) return;
  // A custom element may get its root later, when it is defined.
  const custom = element.localName.includes('-') && element.matches(':defined');
  if (custom || (box.height > 0 && MAY_HOST.test(element.localName) && (thorough || !element.firstChild))) suspects.push(element);
}

export const hasSuspects = () => suspects.length > 0;

/** Ends the call if there are suspects. The engine looks at them, and calls again. */
export function requireRevealed(): void {
  if (suspects.length) throw new Failure('REVEAL', 'The page has more shadow roots than could be opened.');
}

export function takeSuspects(): Element[] {
  const taken = [...new Set(suspects)];
  suspects = [];
  for (const element of taken) asked.add(element);
  return taken;
}
