// Readies the world in which a read-only script runs. V8 refuses side effects, but counts reading
// cookies, storage and passwords as harmless, so those are taken out of this world's view.
import { mendReads } from './reads';
import { holdingSecrets, liftValues, TEXT_FIELDS } from './sensitive';

type Realm = Window & typeof globalThis;
interface Kept {
  realms: WeakSet<object>;
  sensitive: Element[];
  /** What the outline's world has seen in sensitive fields, which may no longer look it. */
  known: string[];
}
const world = globalThis as { architectSeal?: (known: string[]) => void; architectRestore?: () => void };

function forbid(owner: object, name: string): void {
  Object.defineProperty(owner, name, {
    get() {
      throw new Error(`architect-forbidden: ${name}`);
    },
  });
}

function guard(owner: object, name: string, allowed: (self: Element, value: unknown) => boolean): void {
  const read = Object.getOwnPropertyDescriptor(owner, name)!.get!;
  Object.defineProperty(owner, name, {
    get(this: Element) {
      const value: unknown = read.call(this);
      if (!allowed(this, value)) throw new Error(`architect-forbidden: ${name}`);
      return value;
    },
  });
}

/** Each window that a script can reach has its own copy of the getters. */
function seal(realm: Realm | null, kept: Kept, seen: Set<object>): void {
  if (!realm || seen.has(realm)) return;
  seen.add(realm);
  let prototype: Document | undefined;
  try {
    prototype = realm.Document.prototype;
  } catch {
    // Another origin, though its own frames may be of ours.
  }
  if (prototype && !kept.realms.has(prototype)) {
    kept.realms.add(prototype);
    forbid(prototype, 'cookie');
    for (const name of ['localStorage', 'sessionStorage', 'indexedDB', 'caches', 'cookieStore', 'FormData']) forbid(realm, name);
    const isOrdinary = (field: Element) => !kept.sensitive.includes(field);
    for (const name of ['value', 'valueAsNumber']) guard(realm.HTMLInputElement.prototype, name, isOrdinary);
    guard(realm.HTMLTextAreaElement.prototype, 'value', isOrdinary);
    guard(realm.RadioNodeList.prototype, 'value', () => false);
    mendReads(realm);
  }
  if (prototype) collect(realm.document, kept, seen);
  const framed = Array.from({ length: realm.length }, (_, index) => realm[index]);
  for (const other of [realm.parent, realm.opener, ...framed]) seal(other as Realm | null, kept, seen);
}

function collect(root: Document | ShadowRoot, kept: Kept, seen: Set<object>): void {
  const fields = [...root.querySelectorAll<HTMLInputElement>(TEXT_FIELDS)].filter((field) => !kept.sensitive.includes(field));
  kept.sensitive.push(...new Set([...holdingSecrets(fields), ...fields.filter((field) => kept.known.includes(field.value))]));
  for (const element of root.querySelectorAll('*')) {
    if (element.shadowRoot) collect(element.shadowRoot, kept, seen);
    if ('contentWindow' in element) seal(element.contentWindow as Realm | null, kept, seen);
  }
}

if (!Object.hasOwn(world, 'architectSeal')) {
  world.architectRestore = undefined; // An element with this id would stand in for it.
  const kept: Kept = { realms: new WeakSet(), sensitive: [], known: [] };
  world.architectSeal = (known) => {
    world.architectRestore?.();
    Object.assign(kept, { sensitive: [], known });
    seal(window, kept, new Set());
    // An attribute can be read in too many ways to guard each, so it leaves the page for the moment.
    world.architectRestore = liftValues(kept.sensitive);
  };
}
