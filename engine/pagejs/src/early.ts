// Runs in the isolated world before the page's scripts. Listeners are called in the order in which they were
// added, so only these can keep a press from the page's own listeners on the window.
import { PRESSES } from './presses';

const world = globalThis as { architect?: { intercept(event: Event): boolean } };

// Until the world's script is there, the name may be that of an element.
const intercept = (event: Event) => Object.hasOwn(world, 'architect') && world.architect?.intercept(event);

for (const type of PRESSES) {
  addEventListener(type, intercept, { capture: true, passive: type.startsWith('touch') });
}

// Until then no action has run here, so whatever is entered is the person's. In a page that was open already, this comes too late.
if (document.readyState === 'loading') {
  const enteredEarly = new Set<EventTarget>();
  Object.assign(globalThis, { enteredEarly });
  const note = (event: Event) => event.isTrusted && !Object.hasOwn(world, 'architect') && enteredEarly.add(event.composedPath()[0]);
  for (const type of ['beforeinput', 'input']) addEventListener(type, note, true);
}
