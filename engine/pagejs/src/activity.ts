// What the page does by itself and what it does for an action: mutations, clocks and animations.
import { answers, questions, type Pending, type Question, type Source } from './channel';
import { closest, nextFrame, parentOf } from './dom';
import { outdateLook } from './hosts';
import { forgetRows, touchRows } from './recall';
import { keepOutOfHistory, rememberSensitive, TEXT_FIELDS } from './sensitive';
import { forgetMessages, noteMessage, watchForToast } from './toasts';

const LONGEST_ANIMATION = 1500;
const MOST_NOTED = 200;
const MOST_RECORDS = 2000;

/** Put there by the engine: reports to it at once. */
declare const architectReport: ((message: string) => void) | undefined;

/** What has happened since the last look at the page. */
export const since = {
  dirty: true,
  /** Whether the action itself has changed the DOM. */
  caused: false,
  added: new Set<Element>(),
  invalid: new Set<Element>(),
  shift: 0,
};

interface Tick {
  text: string;
  at: number;
  /** The action during or after which it changed. */
  epoch: number;
  /** How many times it has changed by itself with no action in between: now, and at most. */
  streak: number;
  longest: number;
}

/** null marks an element that an action changed last. */
const ticks = new WeakMap<Element, Tick | null>();
let epoch = 0;
let touched = new WeakSet<Element>();
const watched = new WeakSet<Node>();
const roots = new Set<WeakRef<Document | ShadowRoot>>();
let acting = false;
let mutations = 0;
let earlierAnimations = new Set<Animation>();
let answer: unknown;
let lastReport = -Infinity;
let lastTrusted = -Infinity;
/** Asked for as the input ends, so that it has often passed by the time the engine asks. */
let frameAfterInput: Promise<void> | undefined;

function ask<T>(question: Question): T | undefined {
  answer = undefined;
  dispatchEvent(new CustomEvent(questions, { detail: question }));
  return typeof answer === 'string' ? (JSON.parse(answer) as T) : undefined;
}

const isRecent = (tick?: Tick | null) => !!tick && performance.now() - tick.at < 1200;

function noteTick(element: Element): void {
  if (element.childElementCount > 8) return;
  const text = element.textContent ?? '';
  const last = ticks.get(element);
  if (last?.text === text) return;
  const streak = last?.epoch === epoch ? last.streak + 1 : 1;
  ticks.set(element, { text, at: performance.now(), epoch, streak, longest: Math.max(streak, last?.longest ?? 0) });
}

function onMutations(records: MutationRecord[]): void {
  const source = ask<Source>('source') ?? (acting ? 'action' : 'other');
  markDirty();
  since.caused ||= acting && (source === 'action' || source === 'both');
  mutations++;
  if (records.length > MOST_RECORDS) forgetRows();
  for (const record of records.slice(0, MOST_RECORDS)) {
    const element = record.target instanceof Element ? record.target : parentOf(record.target);
    if (!element) {
      forgetRows();
      continue;
    }
    touchRows(element, record.type === 'attributes' || !!element.closest('head, style'));
    if (record.type === 'attributes') {
      if (record.attributeName === 'type' && record.oldValue === 'password') rememberSensitive(element);
      if (record.attributeName === 'hidden' || record.attributeName === 'open' || /display: ?none/.test(record.oldValue ?? '')) noteAdded(element);
      else if (record.attributeName === 'class' || record.attributeName === 'style') watchForToast(element);
      continue;
    }
    if (source === 'clock' || !acting || (source === 'both' && isRecent(ticks.get(element)))) noteTick(element);
    else {
      ticks.set(element, null);
      touched.add(element);
    }
    if (record.type === 'characterData') noteAdded(element);
    for (const node of record.addedNodes) noteAdded(node instanceof Element ? node : element);
  }
}

function noteAdded(element: Element): void {
  if (since.added.size < MOST_NOTED) since.added.add(element);
  noteMessage(element);
}

const observer = new MutationObserver(onMutations);

function markDirty(): void {
  since.dirty = true;
  outdateLook();
}

function onChange({ type, target }: Event): void {
  markDirty();
  if (type !== 'scroll' && target instanceof Element) touchRows(target, !target.matches(TEXT_FIELDS));
}

const onInvalid = (event: Event) => since.invalid.add(event.target as Element);

export function watch(root: Document | ShadowRoot): void {
  if (watched.has(root)) return;
  watched.add(root);
  roots.add(new WeakRef(root));
  observer.observe(root, { subtree: true, childList: true, characterData: true, attributes: true, attributeOldValue: true });
  for (const type of ['input', 'change', 'scroll', 'toggle', 'transitionend', 'animationend']) {
    root.addEventListener(type, onChange, { capture: true, passive: true });
  }
  root.addEventListener('input', keepOutOfHistory, true);
  root.addEventListener('invalid', onInvalid, true);
}

/** Whether a change of text is a clock's or a ticker's, which goes on whatever the agent does. */
export function isTicking(element: Element, before: string, after: string): boolean {
  const parts = [element, ...[...element.querySelectorAll('*')].slice(0, 20)].filter((part) => ticks.has(part));
  const changed = parts.length ? parts : [closest(element, (outer) => ticks.has(outer))];
  const onlyDigits = before.replace(/\d+/g, '') === after.replace(/\d+/g, '');
  const ticksAlone = (part: Element | null) => {
    const tick = part && ticks.get(part);
    if (!tick || tick.text !== part.textContent) return false;
    if (onlyDigits && /\d:\d\d/.test(after)) return true;
    return tick.longest >= (onlyDigits ? 2 : 3) && isRecent(tick);
  };
  return changed.some(ticksAlone) && !changed.some((part) => part && touched.has(part));
}

export function forgetActivity(): void {
  Object.assign(since, { dirty: false, caused: false, shift: 0 });
  touched = new WeakSet();
  since.added.clear();
  forgetMessages();
  since.invalid.clear();
}

/** Grows with each change of the markup. */
export const mutationCount = () => mutations;

export const isActing = () => acting;

export function beginAction(): void {
  acting = true;
  epoch++;
  frameAfterInput = undefined;
  earlierAnimations = new Set(animations());
  ask('begin');
}

export function endAction(): void {
  acting = false;
  earlierAnimations.clear();
  ask('end');
}

/** Whether the page has set a timer of some seconds, which may yet bring what is awaited. */
export const awaitsTimer = () => ask<boolean>('slow') ?? false;

/** Whether a timer or a response that the action started is still to come. */
export const isAwaiting = () => !!ask<Pending>('pending')?.timers;

/** A document lists only its own, and not those in shadow roots. */
export function animations(): Animation[] {
  for (const root of roots) if (!root.deref()) roots.delete(root);
  return [...roots].flatMap((root) => root.deref()?.getAnimations() ?? []);
}

/** Whether an animation is running that will end soon. */
export function isBrief(animation: Animation): boolean {
  const end = Number(animation.effect?.getComputedTiming().endTime);
  return animation.playState === 'running' && animation.timeline === document.timeline && end <= LONGEST_ANIMATION;
}

// A change of colour alters no outline, so there is no reason to see it out.
const COSMETIC = /color|shadow|background|border|outline|fill|stroke|filter|decoration/;

function isAnimating(): boolean {
  return animations().some((animation) => {
    if (earlierAnimations.has(animation) || !isBrief(animation) || (animation.effect as KeyframeEffect).pseudoElement) return false;
    return !(animation instanceof CSSTransition && COSMETIC.test(animation.transitionProperty));
  });
}

/** Whether more than a row has been added, to a page that is small enough to be searched for listeners at once. */
function hasGrownAPanel(): boolean {
  const size = (root: Element | Document) => root.getElementsByTagName('*').length;
  return [...since.added].some((root) => root.isConnected && size(root) > 12) && size(document) < 5000;
}

/** Waits a frame, and then for up to `ms` while the action's timers and animations run. */
export async function settle({ ms }: { ms: number }): Promise<Pending & { animating: boolean; mutated: boolean; grew: boolean }> {
  const until = performance.now() + ms;
  for (let wasBusy = false; ; ) {
    await (frameAfterInput ?? nextFrame());
    frameAfterInput = undefined;
    const pending = { timers: 0, later: false, background: [], ...ask<Pending>('pending'), animating: isAnimating(), mutated: since.caused };
    const busy = pending.timers > 0 || pending.animating;
    if ((!busy && !wasBusy) || performance.now() > until) return { ...pending, grew: hasGrownAPanel() };
    wasBusy = busy;
  }
}

function onSyntheticInput(event: Event): void {
  if (event.isTrusted || acting || performance.now() - lastReport < 10_000 || typeof architectReport !== 'function') return;
  // A page that answers a person's click with one of its own is no bypass.
  if (performance.now() - lastTrusted < 1000) return;
  lastReport = performance.now();
  architectReport(event.type);
}

function onInputEnded(event: Event): void {
  if (!event.isTrusted) return;
  lastTrusted = performance.now();
  frameAfterInput = acting && event.type.endsWith('up') ? nextFrame() : undefined;
}

function onAnswer(event: Event): void {
  answer = (event as CustomEvent).detail;
}

const shifts = new PerformanceObserver((list) => {
  for (const entry of list.getEntries()) since.shift += (entry as PerformanceEntry & { value: number }).value;
});

/** Safe to repeat, which is needed after document.open has dropped every listener. */
export function startWatching(): void {
  addEventListener(answers, onAnswer);
  watched.delete(document);
  watch(document);
  for (const type of ['pointerup', 'keydown', 'keyup']) addEventListener(type, onInputEnded, true);
  for (const type of ['click', 'mousedown', 'keydown', 'input']) addEventListener(type, onSyntheticInput, true);
  shifts.observe({ type: 'layout-shift' });
}
