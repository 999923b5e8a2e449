// A search of a long page takes milliseconds, and one action asks for the same many times.

const ofThisCall = new Map<unknown, unknown>();

/** Keeps what a search found until the script yields. */
export function searchedOnce<Found>(key: unknown, search: () => Found): Found {
  if (!ofThisCall.size) queueMicrotask(() => ofThisCall.clear());
  if (!ofThisCall.has(key)) ofThisCall.set(key, search());
  return ofThisCall.get(key) as Found;
}

export const forgetSearch = (key: unknown) => ofThisCall.delete(key);

let selected = new WeakMap<ParentNode, Map<string, readonly Element[]>>();
let observer: MutationObserver | undefined;

function forgetSelected(): void {
  selected = new WeakMap();
  observer?.disconnect();
}

/** What fits a selector, kept until the markup changes. So the selector must ask for no state, such as :checked. */
export function select(css: string, scope: ParentNode = document): readonly Element[] {
  observer ??= new MutationObserver(forgetSelected);
  if (observer.takeRecords().length) forgetSelected();
  if (!selected.has(scope)) {
    selected.set(scope, new Map());
    observer.observe(scope.getRootNode(), { subtree: true, childList: true, attributes: true });
  }
  const known = selected.get(scope)!;
  if (!known.has(css)) known.set(css, Array.from(scope.querySelectorAll(css)));
  return known.get(css)!;
}
