// What the page does by itself and what it does for an action: mutations, clocks and animations.
import { answers, questions, type Pending, type Question, type Source } from './channel';
import { closest, nextFrame, parentOf, tidy } from './dom';
import { rememberSensitive } from './sensitive';

const LIVE = '[role=alert], [role=status], [aria-live=polite], [aria-live=assertive]';
const LONGEST_ANIMATION = 1500;
const MOST_NOTED = 200;

/** Put there by the engine: reports to it at once. */
declare const architectReport: ((message: string) => void) | undefined;

/** What has happened since the last look at the page. */
export const since = {
  dirty: true,
  /** Whether the action itself has changed the DOM. */
  caused: false,
  added: new Set<Element>(),
  announced: new Map<Element, string>(),
  invalid: new Set<Element>(),
  shift: 0,
};

const ticks = new WeakMap<Element, { count: number; text: string; at: number }>();
const watched = new WeakSet<Node>();
let acting = false;
let earlierAnimations = new Set<Animation>();
let answer: unknown;
let lastReport = -Infinity;

function ask<T>(question: Question): T | undefined {
  answer = undefined;
  dispatchEvent(new CustomEvent(questions, { detail: question }));
  return typeof answer === 'string' ? (JSON.parse(answer) as T) : undefined;
}

function noteTick(element: Element): void {
  if (element.childElementCount > 8) return;
  const text = element.textContent ?? '';
  const last = ticks.get(element);
  if (last?.text !== text) ticks.set(element, { count: (last?.count ?? 0) + 1, text, at: performance.now() });
}

function onMutations(records: MutationRecord[]): void {
  const source = ask<Source>('source') ?? (acting ? 'action' : 'other');
  since.dirty = true;
  since.caused ||= acting && source === 'action';
  for (const record of records.slice(0, 2000)) {
    const element = record.target instanceof Element ? record.target : parentOf(record.target);
    if (!element) continue;
    if (record.type === 'attributes') {
      if (record.attributeName === 'type' && record.oldValue === 'password') rememberSensitive(element);
      if (record.attributeName === 'hidden' || record.attributeName === 'open' || /display: ?none/.test(record.oldValue ?? '')) noteAdded(element);
      continue;
    }
    if (source === 'clock' || !acting) noteTick(element);
    else if (source === 'action') ticks.delete(element);
    if (record.type === 'characterData') noteAdded(element);
    for (const node of record.addedNodes) noteAdded(node instanceof Element ? node : element);
  }
}

function noteAdded(element: Element): void {
  if (since.added.size < MOST_NOTED) since.added.add(element);
  const region = acting && since.announced.size < 5 && element.closest(LIVE);
  if (region && tidy(region.textContent)) since.announced.set(region, tidy(region.textContent));
}

const observer = new MutationObserver(onMutations);

export function watch(root: Document | ShadowRoot): void {
  if (watched.has(root)) return;
  watched.add(root);
  observer.observe(root, { subtree: true, childList: true, characterData: true, attributes: true, attributeOldValue: true });
  for (const type of ['input', 'change', 'scroll', 'toggle', 'transitionend', 'animationend']) {
    root.addEventListener(type, () => (since.dirty = true), { capture: true, passive: true });
  }
  root.addEventListener('invalid', (event) => since.invalid.add(event.target as Element), true);
}

/** Whether a change of text is a clock's or a ticker's, which goes on whatever the agent does. */
export function isTicking(element: Element, before: string, after: string): boolean {
  const ticking = closest(element, (outer) => ticks.has(outer)) ?? [...element.querySelectorAll('*')].slice(0, 20).find((inner) => ticks.has(inner));
  const tick = ticking && ticks.get(ticking);
  if (!tick) return false;
  const onlyDigits = before.replace(/\d+/g, '') === after.replace(/\d+/g, '');
  if (onlyDigits && (tick.count > 1 || acting || /\d:\d\d/.test(after))) return true;
  return tick.count > 2 && performance.now() - tick.at < 1200;
}

export function forgetActivity(): void {
  Object.assign(since, { dirty: false, caused: false, shift: 0 });
  since.added.clear();
  since.announced.clear();
  since.invalid.clear();
}

export function beginAction(): void {
  acting = true;
  earlierAnimations = new Set(document.getAnimations());
  ask('begin');
}

export function endAction(): void {
  acting = false;
  earlierAnimations.clear();
  ask('end');
}

/** Whether an animation is running that will end soon. */
export function isBrief(animation: Animation): boolean {
  const end = Number(animation.effect?.getComputedTiming().endTime);
  return animation.playState === 'running' && animation.timeline === document.timeline && end <= LONGEST_ANIMATION;
}

// A change of colour alters no outline, so there is no reason to see it out.
const COSMETIC = /color|shadow|background|border|outline|fill|stroke|filter|decoration/;

function isAnimating(): boolean {
  return document.getAnimations().some((animation) => {
    if (earlierAnimations.has(animation) || !isBrief(animation) || (animation.effect as KeyframeEffect).pseudoElement) return false;
    return !(animation instanceof CSSTransition && COSMETIC.test(animation.transitionProperty));
  });
}

/** Waits a frame, and then for up to `ms` while the action's timers and animations run. */
export async function settle({ ms }: { ms: number }): Promise<Pending & { animating: boolean }> {
  const until = performance.now() + ms;
  for (let wasBusy = false; ; ) {
    await nextFrame();
    const pending = { timers: 0, background: [], ...ask<Pending>('pending'), animating: isAnimating() };
    const busy = pending.timers > 0 || pending.animating;
    if ((!busy && !wasBusy) || performance.now() > until) return pending;
    wasBusy = busy;
  }
}

function onSyntheticInput(event: Event): void {
  if (event.isTrusted || acting || performance.now() - lastReport < 10_000 || typeof architectReport === 'undefined') return;
  // A page that answers a person's click with one of its own is no bypass.
  if (performance.now() - lastTrusted < 1000) return;
  lastReport = performance.now();
  architectReport(event.type);
}

let lastTrusted = -Infinity;

export function startWatching(): void {
  addEventListener(answers, (event) => (answer = (event as CustomEvent).detail));
  watch(document);
  for (const type of ['pointerup', 'keydown']) addEventListener(type, (event) => event.isTrusted && (lastTrusted = performance.now()), true);
  for (const type of ['click', 'mousedown', 'keydown', 'input']) addEventListener(type, onSyntheticInput, true);
  new PerformanceObserver((list) => {
    for (const entry of list.getEntries()) since.shift += (entry as PerformanceEntry & { value: number }).value;
  }).observe({ type: 'layout-shift' });
}
