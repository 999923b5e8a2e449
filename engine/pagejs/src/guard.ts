// Between aiming and pressing, the page can move. The guard sees the first event before the page
// does, and swallows input that would land on anything but its target.
import { contains, elementAt, focused, isFrame } from './dom';
import { reaches } from './standins';

const POINTER = ['pointerdown', 'mousedown', 'pointerup', 'mouseup', 'click', 'auxclick', 'dblclick', 'contextmenu'];
const KEYBOARD = ['keydown', 'keypress', 'beforeinput', 'keyup'];
// If the engine never comes back, the person must not be left with a dead page.
const EXPIRY = 5000;

interface Guard {
  kind: 'pointer' | 'keyboard';
  /** No target means that the input is for a frame inside this one. */
  target?: Element;
  armed: number;
  verdict: 'unseen' | 'hit' | 'missed';
  clicked: boolean;
  hadFocus: boolean;
}

let guard: Guard | undefined;
/** When the latest press that hit was under way. Keys of that time may still be queued once it is over. */
let pressed = { from: 0, to: 0 };

export function arm(kind: Guard['kind'], target?: Element): void {
  guard = { kind, target, armed: performance.now(), verdict: 'unseen', clicked: false, hadFocus: document.activeElement === target };
}

export function disarm(): Guard | undefined {
  const ended = guard;
  guard = undefined;
  if (ended?.kind === 'pointer' && ended.verdict === 'hit') pressed = { from: ended.armed, to: performance.now() };
  // A frame keeps its input to itself, and shows only that it has taken the focus.
  const hasTakenFocus = !!ended?.target && isFrame(ended.target) && !ended.hadFocus && document.activeElement === ended.target;
  if (hasTakenFocus && ended.verdict === 'unseen') ended.verdict = 'hit';
  return ended;
}

function onInput(event: Event): void {
  if (event instanceof KeyboardEvent && event.isTrusted && event.timeStamp > pressed.from && event.timeStamp < pressed.to) {
    return swallow(event);
  }
  if (!guard || !event.isTrusted || performance.now() - guard.armed > EXPIRY) return;
  // A press brings the window forward, so a key that comes with it is the person's, and was meant for another program.
  if (guard.kind === 'pointer' && guard.verdict === 'hit' && event instanceof KeyboardEvent) return swallow(event);
  if ((guard.kind === 'pointer') !== POINTER.includes(event.type)) return;
  // A press is judged once. Typing is judged at each key, since the focus can be taken part-way.
  if (guard.kind === 'pointer' ? guard.verdict === 'unseen' : guard.verdict !== 'missed' && event.type !== 'keyup') {
    const { target } = guard;
    const hits =
      target && (event instanceof MouseEvent ? reaches(target, elementAt(event.clientX, event.clientY)) : contains(target, focused()));
    guard.verdict = hits ? 'hit' : 'missed';
  }
  guard.clicked ||= /click|contextmenu/.test(event.type);
  if (guard.verdict === 'missed') swallow(event);
}

function swallow(event: Event): void {
  event.preventDefault();
  event.stopImmediatePropagation();
}

export function startGuarding(): void {
  for (const type of [...POINTER, ...KEYBOARD]) addEventListener(type, onInput, true);
}
