// A search of a long page takes milliseconds, and one action asks for the same many times.

const ofThisCall = new Map<unknown, unknown>();

/** Keeps what a search found until the script yields. */
export function searchedOnce<Found>(key: unknown, search: () => Found): Found {
  if (!ofThisCall.size) queueMicrotask(() => ofThisCall.clear());
  if (!ofThisCall.has(key)) ofThisCall.set(key, search());
  return ofThisCall.get(key) as Found;
}

export const forgetSearch = (key: unknown) => ofThisCall.delete(key);

/** After more changes than this, searching anew is quicker than following them. */
const MOST_CHANGES = 40;

interface Selected {
  found: readonly Element[];
  root: Node;
  /** How many of the changes it is up to date with. */
  changes: number;
}

let selected = new WeakMap<ParentNode, Map<string, Selected>>();
let changes: MutationRecord[] = [];
let observer: MutationObserver | undefined;

function noteChanges(records: MutationRecord[]): void {
  if (changes.length + records.length <= MOST_CHANGES) return void changes.push(...records);
  [selected, changes] = [new WeakMap(), []];
  observer?.disconnect();
}

/** Whether a change may have brought an element that fits a selector. */
function mayBring({ type, target, addedNodes }: MutationRecord, css: string): boolean {
  if (type === 'attributes') return (target as Element).matches(css);
  return [...addedNodes].some((node) => node instanceof Element && (node.matches(css) || !!node.querySelector(css)));
}

/** What is left of an earlier search, unless there may be more by now. */
function stillFound(known: Selected, css: string, scope: ParentNode): readonly Element[] | undefined {
  const since = changes.slice(known.changes);
  if (known.root !== scope.getRootNode() || since.some((change) => mayBring(change, css))) return undefined;
  return since.length ? known.found.filter((one) => scope.contains(one) && one.matches(css)) : known.found;
}

/**
 * What fits a selector, kept for as long as the markup brings nothing more that does. So the selector must ask for no state,
 * such as :checked, and of other elements only for the tags of its ancestors.
 */
export function select(css: string, scope: ParentNode = document): readonly Element[] {
  observer ??= new MutationObserver(noteChanges);
  noteChanges(observer.takeRecords());
  const [root, searches] = [scope.getRootNode(), selected.get(scope) ?? new Map<string, Selected>()];
  const known = searches.get(css);
  if (known?.root !== root) observer.observe(root, { subtree: true, childList: true, attributes: true });
  const found = (known && stillFound(known, css, scope)) ?? Array.from(scope.querySelectorAll(css));
  selected.set(scope, searches.set(css, { found, root, changes: changes.length }));
  return found;
}
