// Runs in the isolated world before the page's scripts. Listeners are called in the order in which they were
// added, so only these can keep a press from the page's own listeners on the window.
import { PRESSES } from './presses';

const world = globalThis as { architect?: { intercept(event: Event): boolean } };

for (const type of PRESSES) {
  addEventListener(type, (event) => world.architect?.intercept(event), { capture: true, passive: type.startsWith('touch') });
}
