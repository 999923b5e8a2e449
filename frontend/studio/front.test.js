import { afterEach, beforeEach, expect, test, vi } from 'vitest';

let raised, stayInFront, tell;

beforeEach(async () => {
  const events = new EventTarget();
  [raised, tell] = [vi.fn(), (type) => events.dispatchEvent(new Event(type))];
  vi.useFakeTimers().resetModules();
  vi.stubGlobal('addEventListener', events.addEventListener.bind(events));
  vi.stubGlobal('navigator', { platform: 'Linux' }).stubGlobal('window', { runtime: { WindowUnminimise: raised } });
  const front = await import('./front');
  front.followFocus();
  stayInFront = front.stayInFront;
});
afterEach(() => void vi.useRealTimers().unstubAllGlobals());

test.each([
  ['the focus goes before the start is known', ['blur', 'start'], 1],
  ['it goes after', ['start', 'blur'], 1],
  ['the person then goes to the browser', ['start', 'blur', 'focus', 'blur'], 1],
  ['they left long before', ['blur', 'wait', 'start'], 0],
  ['they leave long after', ['start', 'wait', 'blur'], 0],
  ['they have come back', ['blur', 'focus', 'start'], 0],
])('Studio takes the focus back only from a browser that starts: %s', (_, steps, times) => {
  const others = { start: stayInFront, wait: () => vi.advanceTimersByTime(60_000) };
  for (const step of steps) (others[step] ?? tell)(step);
  expect(raised).toHaveBeenCalledTimes(times);
});
