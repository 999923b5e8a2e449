// Compares the page with the last look at it.
import { forgetActivity, isTicking, since } from './activity';
import { clip, closest, isVisible, tidy } from './dom';
import { lookRevealed } from './hosts';
import { shownNameOf, type Item } from './items';
import { condensed, lineMaker, lineOf, type Worded } from './lines';
import { pair } from './pairing';
import { identified, identify, type Occasion } from './refs';
import { isMessage, missedMessages } from './toasts';
import type { Change } from './types';
import { isBigPage, walk } from './walk';

const MOST_CARRIED = 1500;
const NOTICEABLE_SHIFT = 0.02;

/** A page with more elements is followed only in its viewport, while nobody reads what changes. */
const SKIMMED_PAGE = 300;

let baseline: Item[] = [];
/** The kind of the looks to come, and that of the baseline. */
let [isSkimming, wasSkimmed] = [false, false];
let isUnread = false;

/** Whether looks keep to the viewport, and to what has changed outside it. */
export const looksAtViewport = () => isSkimming || isBigPage();

/** Sets the kind of the looks to come. */
export function skimIf(unread = false): void {
  isUnread = unread;
  isSkimming = unread && (isSkimming || document.getElementsByTagName('*').length > SKIMMED_PAGE);
}

/** What has changed by itself since the last look. Looks of the two kinds cannot be compared, so a switch starts afresh. */
export function earlierChanges(unread?: boolean): Change[] {
  skimIf(unread);
  if (isSkimming === wasSkimmed) return since.dirty ? changes() : [];
  return rebase().missed;
}

export const lastLook = () => baseline;

/** The ids of the frames that were showing at the last look. */
export function shownFrames(): number[] {
  return baseline.flatMap((item) => (item.role === 'iframe' && item.id ? item.id : []));
}

/** Looks at the page. What changed outside the viewport is looked at in any case. */
function itemsNow(thorough: boolean): Item[] {
  const viewport = looksAtViewport();
  const items = walk({ viewport, thorough, recalls: isUnread && !thorough });
  if (viewport && baseline.length) {
    const seen = new Set<Node>(items.map((item) => item.node ?? item.element));
    const roots = [...since.added].filter((root) => root.isConnected && root.getElementsByTagName('*').length < 400).slice(0, 30);
    for (const item of roots.flatMap((root) => walk({ root, limit: 40 }))) {
      if (!seen.has(item.node ?? item.element)) items.push(item);
      seen.add(item.node ?? item.element);
    }
  }
  return items;
}

function look(action?: Occasion['action'], thorough = false): Item[] {
  return identify(lookRevealed(() => itemsNow(thorough)), { previous: baseline, action });
}

/** Starts afresh from the page as it is now. */
export function rebase(thorough = false): { items: Item[]; missed: Change[] } {
  const items = look(undefined, thorough);
  const missed = missedMessages(baseline, items);
  [baseline, wasSkimmed] = [items, isSkimming];
  forgetActivity();
  return { items, missed };
}

/** Lets ids follow a re-render in the middle of an action. What has changed is still told at its end. */
export function relink(): void {
  look({});
}

/** Whether an item that the walk did not reach is there all the same: out of view, or behind a modal. */
function isUnreached(item: Item, walked: Set<Node>): boolean {
  const node = item.node ?? item.element;
  if (walked.has(node) || !node.isConnected || !isVisible(item.element)) return false;
  if (item.node && !item.name.startsWith(clip(tidy(item.node.data), 40).replace(/…$/, ''))) return false;
  if (!item.element.checkVisibility({ opacityProperty: true })) return false;
  const { top, bottom } = item.element.getBoundingClientRect();
  if (looksAtViewport() && (bottom <= 0 || top >= innerHeight)) return true;
  return !!closest(item.element, (outer) => outer.hasAttribute('inert') || outer.getAttribute('aria-hidden') === 'true');
}

/** The rows that now come before something that they followed. */
function reordering(before: Item[], after: Item[], pairs: Map<Item, Item>): Change[] {
  const position = new Map(before.map((item, index) => [item, index]));
  const kept = after.filter((item) => item.name && pairs.get(item)?.name === item.name && before.filter((old) => old.name === item.name).length === 1);
  const order = kept.map((item) => position.get(pairs.get(item)!)!);
  const sorted = [...order].sort((a, b) => a - b);
  const moved = kept.filter((_, index) => order[index] !== sorted[index]);
  if (!moved.length) return [];
  const span = kept.slice(kept.indexOf(moved[0]), kept.indexOf(moved[moved.length - 1]) + 1);
  const names = span.slice(0, 12).map((item) => JSON.stringify(clip(item.name, 40)));
  return [{ type: 'changed', note: `order is now ${names.join(', ')}${span.length > 12 ? ', …' : ''}` }];
}

function complaints(): Change[] {
  return [...since.invalid].flatMap((element): Change[] => {
    const note = (element as HTMLInputElement).validationMessage;
    return note && element.isConnected ? [{ type: 'validation', line: lineOf(identified(element)), note }] : [];
  });
}

function churn(before: Item[], after: Item[], gone: Item[], pairs: Map<Item, Item>): Change[] {
  const rows = (items: Item[]) => new Set(items.map((item) => item.row?.element ?? item.element)).size;
  const replaced = after.filter((item) => pairs.get(item)?.element !== item.element || pairs.get(item)?.name !== item.name);
  const earlier = new Set(replaced.map((item) => pairs.get(item)));
  const removed = rows([...gone, ...before.filter((item) => earlier.has(item))]);
  const changes: Change[] = [];
  if (removed > 1 && rows(replaced) > 1) changes.push({ type: 'dom-churn', note: `${removed} rows removed and ${rows(replaced)} added` });
  if (since.shift >= NOTICEABLE_SHIFT) changes.push({ type: 'layout-shift', note: `content moved, by a score of ${since.shift.toFixed(2)}` });
  return changes;
}

function hasChanged(old: Item, item: Item): boolean {
  if (shownNameOf(old) === shownNameOf(item)) return (old.state ?? '') !== (item.state ?? '');
  if (!isTicking(item.element, shownNameOf(old), shownNameOf(item))) return true;
  if (!item.role) item.name = old.name; // Reported later, if it turns out to have stopped.
  return false;
}

type Told = Change & Worded;

const holders = new WeakMap<Element, number>();
let lastHolder = 0;
const holderOf = (element: Element) => holders.get(element) ?? holders.set(element, ++lastHolder).get(element)!;

/** `stayed` are the items that were there before. A row is folded only if all of it is new. */
function told(all: Told[], stayed?: Item[]): Change[] {
  const rowOf = ({ list, nth }: Item) => `${list} ${nth}`;
  const oldRows = new Set(stayed?.map(rowOf));
  const kept = new Set(condensed(all.filter(({ type }) => type !== 'changed'), (item) => !!stayed && !oldRows.has(rowOf(item))));
  for (const { item, line } of stayed ? all : []) line.notice = (!item.role && isMessage(item.element)) || undefined;
  for (const { item, line, before } of all.filter((one) => !one.item.role)) {
    line.holder = holderOf(item.element);
    if (before) before.holder = line.holder;
  }
  return all.filter((one) => one.type === 'changed' || kept.has(one)).map(({ type, line, before }) => ({ type, line, before }));
}

/** What has changed since the last look. After a scroll, what came into view counts as new. */
export function changes(action?: Occasion['action'], scrolled = false): Change[] {
  const before = baseline;
  const after = look(action);
  const pairs = pair(before, after);
  const matched = new Set(pairs.values());
  const walked = new Set<Node>(after.map((item) => item.node ?? item.element));
  const missing = before.filter((item) => !matched.has(item));
  const carried = new Set(missing.filter((item) => isUnreached(item, walked)));
  const gone = missing.filter((item) => !carried.has(item));
  const [line, oldLine] = [lineMaker(after), lineMaker(before)];
  const big = looksAtViewport();
  const isNew = (item: Item) => !big || !before.length || !!action || !!closest(item.element, (outer) => since.added.has(outer));

  const found = after.flatMap((item): Told[] => {
    const old = pairs.get(item);
    const cameIntoView = scrolled && old?.place && old.place !== 'dialog' && !item.place;
    if (!old || cameIntoView) return isNew(item) ? [{ type: 'appeared', item, line: line(item) }] : [];
    return hasChanged(old, item) ? [{ type: 'changed', item, line: line(item), before: oldLine(old) }] : [];
  });
  const fresh = new Set(found.flatMap(({ type, item }) => (type === 'appeared' ? item : [])));
  const vanished = () => told(gone.map((item) => ({ type: 'disappeared', item, line: oldLine(item) })));
  const result = [
    ...complaints(),
    ...missedMessages(before, after),
    ...told(found, after.filter((item) => !fresh.has(item))),
    ...(big || scrolled || before.length > MOST_CARRIED ? [] : reordering(before, after, pairs)),
    ...(scrolled ? churn(before, after, gone, pairs) : vanished()),
  ];
  baseline = [...after, ...[...carried].slice(0, MOST_CARRIED).map((item) => (big ? { ...item, place: 'above' as const } : item))];
  forgetActivity();
  return result;
}
