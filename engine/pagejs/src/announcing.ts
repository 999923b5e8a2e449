// A value that an action gives a control with no keys to press. Its events are not the browser's, and not the page's either.
const own = new WeakSet<Event>();

export const isAnnounced = (event: Event) => own.has(event);

export function announce(element: Element): void {
  for (const event of [new Event('input', { bubbles: true, composed: true }), new Event('change', { bubbles: true })]) {
    own.add(event);
    element.dispatchEvent(event);
  }
}
