// Compares the page with the last look at it.
import { forgetActivity, isTicking, since } from './activity';
import { clip, closest, contains, isVisible, tidy } from './dom';
import { requireRevealed } from './hosts';
import { lineMaker, lineOf, withoutEchoes, type Item } from './items';
import { identified, identify, type Occasion } from './refs';
import type { Change } from './types';
import { isBigPage, walk } from './walk';

const MOST_CARRIED = 1500;
const NOTICEABLE_SHIFT = 0.02;

let baseline: Item[] = [];

/** The ids of the frames that were showing at the last look. */
export function shownFrames(): number[] {
  return baseline.flatMap((item) => (item.role === 'iframe' && item.id ? item.id : []));
}

/** Looks at the page. What changed outside a big page's viewport is looked at too. */
function look(action?: Occasion['action'], thorough = false): Item[] {
  const viewport = isBigPage();
  const items = walk({ viewport, thorough });
  if (viewport && baseline.length) {
    const seen = new Set<Node>(items.map((item) => item.node ?? item.element));
    const roots = [...since.added].filter((root) => root.isConnected && root.getElementsByTagName('*').length < 400).slice(0, 30);
    for (const item of roots.flatMap((root) => walk({ root, limit: 40 }))) {
      if (!seen.has(item.node ?? item.element)) items.push(item);
      seen.add(item.node ?? item.element);
    }
  }
  requireRevealed();
  return identify(items, { previous: baseline, action });
}

/** Starts afresh from the page as it is now. */
export function rebase(thorough = false): Item[] {
  baseline = look(undefined, thorough);
  forgetActivity();
  return baseline;
}

/** Whether an item that the walk did not reach is there all the same: out of view, or behind a modal. */
function isUnreached(item: Item, walked: Set<Node>): boolean {
  const node = item.node ?? item.element;
  if (walked.has(node) || !node.isConnected || !isVisible(item.element)) return false;
  if (item.node && !item.name.startsWith(clip(tidy(item.node.data), 40).replace(/…$/, ''))) return false;
  if (!item.element.checkVisibility({ opacityProperty: true })) return false;
  const { top, bottom } = item.element.getBoundingClientRect();
  if (isBigPage() && (bottom <= 0 || top >= innerHeight)) return true;
  return !!closest(item.element, (outer) => outer.hasAttribute('inert') || outer.getAttribute('aria-hidden') === 'true');
}

/** Pairs each item with its earlier self: by id, then by node and text, then by text, then by place. */
function pair(before: Item[], after: Item[]): Map<Item, Item> {
  const pairs = new Map<Item, Item>();
  const left = new Set(before);
  const pass = (key: (item: Item) => unknown, fits: (a: Item, b: Item) => boolean = () => true) => {
    const index = Map.groupBy(left, key);
    index.delete(undefined);
    for (const item of after) {
      const match = pairs.has(item) ? undefined : index.get(key(item))?.find((old) => left.has(old) && fits(old, item));
      if (!match) continue;
      pairs.set(item, match);
      left.delete(match);
    }
  };
  const text = (key: (item: Item) => unknown) => (item: Item) => (item.role ? undefined : key(item));
  pass((item) => item.id);
  pass(text((item) => item.node), (a, b) => a.name === b.name);
  pass(text((item) => item.name));
  pass(text((item) => item.element));
  pass(text((item) => (item.list ? undefined : item.name.replace(/\d+/g, '#'))));
  return pairs;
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

function passing(after: Item[]): Change[] {
  const changes: Change[] = [];
  for (const element of since.invalid) {
    const note = (element as HTMLInputElement).validationMessage;
    if (note && element.isConnected) changes.push({ type: 'validation', line: lineOf(identified(element)), note });
  }
  for (const [region, text] of since.announced) {
    const stillShown = after.some((item) => contains(region, item.element));
    if (!stillShown && !/(…|\.\.\.)$|^loading/i.test(text)) changes.push({ type: 'appeared', line: { name: clip(text, 200), state: '(briefly)' } });
  }
  return changes;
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
  const big = isBigPage();
  const isNew = (item: Item) => !big || !before.length || !!action || !!closest(item.element, (outer) => since.added.has(outer));

  const found: Change[] = [];
  for (const item of after) {
    const old = pairs.get(item);
    if (!old || (scrolled && old.place && old.place !== 'dialog' && !item.place)) {
      if (isNew(item)) found.push({ type: 'appeared', line: line(item) });
    } else if (old.name !== item.name && isTicking(item.element, old.name, item.name)) {
      if (!item.role) item.name = old.name; // Reported later, if it turns out to have stopped.
    } else if (old.name !== item.name || old.state !== item.state) {
      found.push({ type: 'changed', line: line(item), before: oldLine(old) });
    }
  }
  const echoless = (list: Change[]) => withoutEchoes(list, (change) => (change.type === 'changed' ? undefined : change.line));
  const result = [
    ...passing(after),
    ...echoless(found),
    ...(big || scrolled || before.length > MOST_CARRIED ? [] : reordering(before, after, pairs)),
    ...(scrolled ? churn(before, after, gone, pairs) : echoless(gone.map((item) => ({ type: 'disappeared', line: oldLine(item) })))),
  ];
  baseline = [...after, ...[...carried].slice(0, MOST_CARRIED).map((item) => (big ? { ...item, place: 'above' as const } : item))];
  forgetActivity();
  return result;
}
