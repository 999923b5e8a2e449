// Runs in the page's own world, before its scripts. It follows cause and effect through timers,
// requests and message ports, so that an action waits for what it started and for nothing else.
// The page could see or disturb it; that would change only how long an action waits.
import { answers, questions, type Pending, type Source } from './channel';
import { watchPrompts } from './prompts';
import { wrap, type Callable } from './wrap';

interface Cause {
  /** The action that started this chain of callbacks, or 0. */
  action: number;
  /** Milliseconds of timers along the chain. */
  waited: number;
  repeats: number;
  /** Whether a clock ticked while this work was queued, so that a framework renders the two as one. */
  hasTick?: boolean;
}

const ACTION_BUDGET = 1100;
const LOAD_BUDGET = 500;
/** An interval this long is a clock or a poll, such as one that counts idle time. Its first tick is no result. */
const SLOW_CLOCK = 1000;
const LATEST = 15_000;
const FRAME = 16;
/** How long a scheduler works before it yields. */
const SLICE = 5;
// Frameworks render a few microtasks after the callback that changed their state.
const LINGER = 24;
const BACKGROUND: Cause = { action: 0, waited: 0, repeats: 0 };

let actions = 1; // Loading is the first.
let action = 1;
let bodies = 0;
let later = false;
let running: Cause | undefined;
let posted: Cause | undefined;
let poster: object | undefined;
let background: string[] = [];
const waiting = new Set<string>();
const slow = new Set<string>();
/** The ports whose messages this page has been seen to receive itself. */
const loops = new WeakSet<object>();
const senders = new WeakMap<object, Cause>();
const microtask = queueMicrotask.bind(window);
const dispatch = dispatchEvent.bind(window);
const { stringify } = JSON;
const Answer = CustomEvent;

function current(): Cause {
  if (running) return running;
  const source = window.event?.target;
  if (source instanceof WebSocket || source instanceof EventSource) return BACKGROUND;
  return (source && senders.get(source)) ?? { action, waited: 0, repeats: 0 };
}

function isCaused(cause: Cause): boolean {
  return action !== 0 && cause.action === action && cause.waited <= (action === 1 ? LOAD_BUDGET : ACTION_BUDGET);
}

const isClock = (cause?: Cause) => !!cause && cause.repeats > 1;

function enter(cause: Cause): void {
  running = cause;
  let left = LINGER;
  const linger = () => {
    if (running !== cause) return;
    if (left-- > 0) microtask(linger);
    else running = undefined;
  };
  microtask(linger);
}

function followTimer(start: string, cancel: string, kind: 'once' | 'interval' | 'frame'): void {
  const key = (id: unknown) => (kind === 'frame' ? 'f' : 't') + String(id);
  wrap(window, start, (original, self, [callback, ...rest]) => {
    if (typeof callback !== 'function') return Reflect.apply(original, self, [callback, ...rest]);
    const parent = current();
    const delay = kind === 'frame' ? FRAME : Math.max(Number(rest[0]) || 0, FRAME / 2);
    let cause = { action: parent.action, waited: parent.waited + delay, repeats: parent.repeats + (kind === 'interval' ? 2 : 1) };
    const fire = function (this: unknown, ...args: unknown[]) {
      waiting.delete(key(id));
      slow.delete(key(id));
      if (posted && isClock(cause)) posted = { ...posted, hasTick: true };
      enter(cause);
      cause = { ...cause, action: 0 }; // Later ticks of an interval are a clock's.
      return Reflect.apply(callback, this, args);
    };
    const id = Reflect.apply(original, self, [fire, ...rest]);
    if (kind === 'once' && parent.repeats < 2 && delay > LOAD_BUDGET && delay <= LATEST) slow.add(key(id));
    const isSlowClock = kind === 'interval' && delay >= SLOW_CLOCK;
    if (isCaused(cause) && !isSlowClock) waiting.add(key(id));
    else if (isCaused(parent) && parent.repeats === 0 && delay <= LATEST) later = true;
    return id;
  });
  wrap(window, cancel, (original, self, args) => {
    waiting.delete(key(args[0]));
    slow.delete(key(args[0]));
    return Reflect.apply(original, self, args);
  });
}

function noteRequest(address: unknown): void {
  if (!action || isCaused(current()) || background.length > 200) return;
  try {
    background.push(new URL(address instanceof Request ? address.url : String(address), document.baseURI).href.split('#')[0]);
  } catch {
    // The request will fail by itself.
  }
}

function carry(original: Callable, self: unknown, args: unknown[], done?: () => void): unknown {
  const cause = current();
  return (Reflect.apply(original, self, args) as Promise<unknown>).finally(() => {
    done?.();
    enter(cause);
  });
}

followTimer('setTimeout', 'clearTimeout', 'once');
followTimer('setInterval', 'clearInterval', 'interval');
followTimer('requestAnimationFrame', 'cancelAnimationFrame', 'frame');
wrap(window, 'fetch', (original, self, args) => {
  noteRequest(args[0]);
  return carry(original, self, args);
});
// The browser cannot tell a body that is slow from one that nobody reads.
for (const name of ['json', 'text', 'blob', 'arrayBuffer']) {
  wrap(Response.prototype, name, (original, self, args) => {
    const key = `b${++bodies}`;
    if (isCaused(current())) waiting.add(key);
    return carry(original, self, args, () => waiting.delete(key));
  });
}
wrap(XMLHttpRequest.prototype, 'open', (original, self, args) => {
  noteRequest(args[1]);
  senders.set(self as object, current());
  return Reflect.apply(original, self, args);
});

// React's scheduler goes on through a message to itself.
wrap(MessagePort.prototype, 'postMessage', (original, self, args) => {
  const cause = current();
  [posted, poster] = [{ ...cause, waited: cause.waited + SLICE }, self as object];
  return Reflect.apply(original, self, args);
});
const onmessage = Object.getOwnPropertyDescriptor(MessagePort.prototype, 'onmessage')!;
wrap(onmessage, 'set', (original, self, [listener]) => {
  const follow = (target: Callable, port: unknown, args: unknown[]) => {
    if (posted) enter(posted);
    // A worker's reply comes to the port that asked, and a message to oneself to its twin.
    if (posted && poster && poster !== port) loops.add(poster);
    posted = undefined;
    return Reflect.apply(target, port, args);
  };
  return Reflect.apply(original, self, [typeof listener === 'function' ? new Proxy(listener as Callable, { apply: follow }) : listener]);
});
Object.defineProperty(MessagePort.prototype, 'onmessage', onmessage);

/** A long render changes nothing until its last slice. */
const isRendering = () => !!posted && isCaused(posted) && loops.has(poster!);

watchPrompts();

function answer(question: unknown): Pending | Source | boolean | null {
  if (question === 'slow') return slow.size > 0;
  if (question === 'pending') return { timers: waiting.size + Number(isRendering()), later, background };
  if (question === 'source') {
    if (!isCaused(current())) return isClock(running) ? 'clock' : 'other';
    return running?.hasTick || isClock(posted) ? 'both' : 'action';
  }
  action = question === 'begin' ? ++actions : 0;
  background = [];
  later = false;
  waiting.clear();
  return null;
}

const onQuestion = (event: Event) => dispatch(new Answer(answers, { detail: stringify(answer((event as CustomEvent).detail)) }));
addEventListener(questions, onQuestion);
// Rewriting a document drops every listener.
wrap(Document.prototype, 'close', (original, self, args) => {
  addEventListener(questions, onQuestion);
  return Reflect.apply(original, self, args);
});
