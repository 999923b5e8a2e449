// An id stands for a thing, not for a DOM node. It follows the thing through a re-render, and is
// retired when its node has come to show something else.
import { isTicking } from './activity';
import { itemOf, type Item } from './items';
import { isRepeated, isSameRecord, recordKey } from './rows';
import { Failure } from './types';

interface Known {
  id: number;
  element: WeakRef<Element>;
  role?: string;
  name: string;
  runs?: string[];
  key: string;
  /** Where it was when a walk last passed it: the address, and the heading above it. */
  address: string;
  topic: string;
}

/** How a look at the page relates to the one before. */
export interface Occasion {
  /** The items of the look before. Only their ids pass to new nodes. */
  previous: Item[];
  /** Set when the agent is about to be told what an action changed, with the element acted on. */
  action?: { target?: Element };
}

const byId = new Map<number, Known>();
const byElement = new WeakMap<Element, Known>();
const collected = new FinalizationRegistry<number>((id) => byId.get(id)?.element.deref() ?? byId.delete(id));
let lastId = 0;

function knowledgeOf(id: number, item: Item): Known {
  const walked = item.topic === undefined ? undefined : { address: location.href, topic: item.topic };
  const { address = '', topic = '' } = walked ?? byId.get(id) ?? {};
  const { element, role, name, row } = item;
  return { id, element: new WeakRef(element), role, name, runs: row?.runs, key: recordKey(element), address, topic };
}

/** Another address may mean another record, unless the agent is about to be told of the move, and of all that it changed. */
const signer = (isTold: boolean) => (known: Known) =>
  JSON.stringify([known.role, known.name, known.key, known.runs ?? [known.topic, isTold ? '' : known.address]]);

/** A row whose price or status has changed is still known by the name that leads it. */
function leadOf({ role, name, key, runs }: Known): string {
  return runs && /\p{L}/u.test(runs[0]) ? JSON.stringify([role, name, key, runs[0]]) : '';
}

function isSameThing(known: Known, item: Item, { previous, action }: Occasion): boolean {
  const { element } = item;
  if (!/^(clickable|generic|scrollable|iframe)$/.test(known.role ?? '') && known.role !== item.role && item.role !== 'clickable') return false;
  if (known.key !== recordKey(element)) return false;
  if (item.role === 'scrollable' || item.role === 'iframe') return true;
  if (known.runs && item.row && !isSameRecord(known.runs, element, item.row) && !isTicking(item.row.element, known.runs.join(' '), item.row.runs.join(' '))) return false;
  if (known.name === item.name || known.role !== item.role || isTicking(element, known.name, item.name)) return true;
  // A slider's handle shows its number for a while.
  if (!item.row && (!known.name || !item.name) && !/\p{L}/u.test(known.name + item.name)) return true;
  if (!action) return false;
  // A name that moved here from another element means that a list has shifted.
  if (action.target === element) return !!item.row || !previous.some((other) => other.role === item.role && other.name === item.name);
  return !!item.row || !(isRepeated(element) || isRepeated(element.parentElement ?? element)) || item.role === 'heading';
}

function remember(id: number, item: Item): void {
  const known = knowledgeOf(id, item);
  if (byId.get(id)?.element.deref() !== item.element) collected.register(item.element, id);
  byId.set(id, known);
  byElement.set(item.element, known);
  item.id = id;
}

/** Gives each element among the items its id. */
export function identify(items: Item[], occasion: Occasion = { previous: [] }): Item[] {
  const fresh: Item[] = [];
  const displaced: Known[] = [];
  for (const item of items) {
    if (!item.role) continue;
    const known = byElement.get(item.element);
    const current = known && byId.get(known.id) === known;
    if (current && isSameThing(known, item, occasion)) {
      remember(known.id, item);
      continue;
    }
    if (current) {
      byId.delete(known.id);
      displaced.push(known);
    }
    fresh.push(item);
  }
  if (!fresh.length) return items;

  const detached = occasion.previous.flatMap((item) => (item.element.isConnected ? [] : (byId.get(item.id ?? 0) ?? [])));
  const orphans = [...new Set([...detached.filter((known) => !known.element.deref()?.isConnected), ...displaced])];
  for (const sign of [signer(!!occasion.action), leadOf]) {
    // A node that was seen to change records is not given the benefit of the doubt.
    const left = Map.groupBy(sign === leadOf ? orphans.filter((known) => !displaced.includes(known)) : orphans, sign);
    if (!left.size) break;
    const claims = Map.groupBy(sign === leadOf ? items : fresh, (item) => sign(knowledgeOf(0, item)));
    for (const [signature, [item, otherItem]] of claims) {
      const [orphan, otherOrphan] = left.get(signature) ?? [];
      if (signature && orphan && !otherOrphan && !otherItem && item.id === undefined && !items.some(({ id }) => id === orphan.id)) remember(orphan.id, item);
    }
  }
  for (const item of fresh) if (item.id === undefined) remember(++lastId, item);
  return items;
}

/** The item of one element, under the role by which it is already known. */
export function identified(element: Element): Item {
  const role = byElement.get(element)?.role;
  return identify([itemOf(element, /^(clickable|scrollable|img)$/.test(role ?? '') ? role : undefined)])[0];
}

/** Passes an id to what a re-render has put in its element's place, under another name. In a row, that may be another record's. */
export function handOver(id: number, successor: Element): void {
  const known = byId.get(id);
  if (!known || known.runs || known.element.deref()?.isConnected) return;
  const item = identified(successor);
  if (!item.row && item.role === known.role && recordKey(successor) === known.key) remember(id, item);
}

/** The element of an id, unchecked: for reading back what was just done to it. */
export function nodeOf(id: number): Element | undefined {
  return byId.get(id)?.element.deref();
}

/** The element of an id, if it is still the thing that the agent was shown. */
export function resolve(id: number): Item {
  const element = nodeOf(id);
  const item = element?.isConnected ? identified(element) : undefined;
  if (item?.id === id) return item;
  const why = item || !byId.has(id) ? 'is gone, or now shows something else' : 'is no longer on the page';
  throw new Failure('REF_STALE', `{target} ${why}.`, 'Use read_page or find for a current ref.');
}
