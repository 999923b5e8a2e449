// Pairs each line of a page with its earlier self. A text with no node in common is known by its words and its place.

export interface Pairable {
  id?: number;
  role?: string;
  name: string;
  element: object;
  node?: object;
  block?: object;
  list?: number;
}

/** For each line of a repeated thing but its first, that first line. */
function leadsOf<T extends Pairable>(items: T[]): Map<T, T> {
  const blocks = Map.groupBy(items, (item) => item.block);
  blocks.delete(undefined);
  return new Map([...blocks.values()].flatMap(([lead, ...rest]) => rest.map((item): [T, T] => [item, lead])));
}

const predecessorsOf = <T>(items: T[]) => new Map(items.map((item, index) => [item, items[index - 1] as T | undefined]));

export function pair<T extends Pairable>(before: T[], after: T[]): Map<T, T> {
  const pairs = new Map<T, T>();
  const left = new Set(before);
  const pass = (key: (item: T) => unknown, fits: (old: T, item: T) => boolean = () => true) => {
    const index = Map.groupBy(left, key);
    index.delete(undefined);
    for (const item of after) {
      const match = pairs.has(item) ? undefined : index.get(key(item))?.find((old) => left.has(old) && fits(old, item));
      if (!match) continue;
      pairs.set(item, match);
      left.delete(match);
    }
  };
  const text = (key: (item: T) => unknown) => (item: T) => (item.role ? undefined : key(item));
  pass((item) => item.id);
  pass(text((item) => item.node), (old, item) => old.name === item.name);

  const [oldLeads, leads, oldPrevious, previous] = [leadsOf(before), leadsOf(after), predecessorsOf(before), predecessorsOf(after)];
  const names = new Set(after.map((item) => item.name));
  const followsSame = (old: T, item: T) => oldPrevious.get(old)?.name === previous.get(item)?.name;
  const isInPlace = (old: T, item: T) => {
    if (leads.has(item) && oldLeads.has(old)) return pairs.get(leads.get(item)!) === oldLeads.get(old);
    // Old words are news where they follow something new, and what they followed has gone.
    const [was, now] = [oldPrevious.get(old), previous.get(item)];
    return !!item.block && !leads.has(item) || !was || !now || pairs.has(now) || names.has(was.name) || shapeOf(was) === shapeOf(now);
  };
  // The first line of a repeated thing must be settled before its others can be.
  for (const key of [text((item) => item.name), text((item) => item.element), text((item) => (item.list ? undefined : shapeOf(item)))]) {
    pass(key, (old, item) => followsSame(old, item) && isInPlace(old, item));
    pass(key, (old, item) => old.element === item.element || isInPlace(old, item));
    pass(text((item) => item.name), isInPlace);
  }
  return pairs;
}

const shapeOf = (item: Pairable) => item.name.replace(/\d+/g, '#');
