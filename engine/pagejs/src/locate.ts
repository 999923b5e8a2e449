// Finds the elements that a selector means.
import { looksAtViewport } from './changes';
import { clip, closest, contains, customElementsIn, fold, isVisible, labelsOf, queryAll, referenced, rootsIn, tidy } from './dom';
import { requireRevealed, suspect } from './hosts';
import { inRows } from './inrow';
import { isActionable, shownNameOf, shownRoleOf, type Item } from './items';
import { lineOf } from './lines';
import { nameOf, spokenText } from './names';
import { withBounds } from './outline';
import { identified, nodeOf } from './refs';
import { isControl, isDisabled, roleOf } from './roles';
import { holdingSecrets, isSensitive, liftValues } from './sensitive';
import { isReachable } from './standins';
import { isChecked } from './state';
import { Failure, type Line, type Selector } from './types';
import { isBigPage, walk } from './walk';

const NO_BOX = new DOMRect();
const FIELDS = 'input, select, textarea, button, meter, progress, output, fieldset, [contenteditable], [aria-label], [aria-labelledby]';

/** The items that the outline would show. On a big page they are those in view. */
const outlined = () => walk({ viewport: isBigPage() });

/** Those of the items that the outline calls so. Their names may be cut, or come from something other than their text. */
function byShownName(items: Item[], wanted: string): Element[] {
  const named = items.filter((item) => fold(shownNameOf(item)) === fold(wanted) || (item.name && fold(item.name) === fold(wanted)));
  return (named.some(isActionable) ? named.filter(isActionable) : named).map((item) => item.element);
}

interface Wording {
  wanted: string;
  exact?: boolean;
  of: (element: Element) => string[];
  /** Which lines of the outline may be meant. */
  among: (item: Item) => boolean;
}

/** Whole matches if any can be seen, in the markup or in the outline; otherwise, unless the selector is exact, parts too. */
function byWording(elements: Element[], { wanted, exact, of: wording, among }: Wording): Element[] {
  const sought = fold(wanted);
  // A part starts and ends with a word, in scripts that have them: "active" is not in "interactive".
  const edge = (at: string | undefined) => (/[\p{sc=Latin}\p{sc=Cyrillic}\p{sc=Greek}\d]/u.test(at ?? '') ? '[\\p{sc=Latin}\\p{sc=Cyrillic}\\p{sc=Greek}\\d]' : '[]');
  const part = new RegExp(`(?<!${edge(sought[0])})${sought.replace(/[\\^$.*+?()[\]{}|/]/g, '\\$&')}(?!${edge(sought.at(-1))})`, 'u');
  const partial = elements.filter((element) => wording(element).some((text) => part.test(fold(text))));
  const whole = partial.filter((element) => wording(element).some((text) => fold(text).replace(/\s*[:*]+$/, '') === sought || fold(text) === sought));
  const cased = whole.filter((element) => wording(element).some((text) => tidy(text) === tidy(wanted)));
  const seen = [cased, whole].find((group) => group.some(isReachable)) ?? byShownName(outlined().filter(among), wanted);
  return seen.length ? seen : exact ? whole : partial;
}

/** The innermost elements that hold the text, or the controls that they are part of. */
function byText({ value, exact }: Selector): Element[] {
  const sought = fold(value);
  const holders: Element[] = [];
  const descend = (parent: ParentNode): boolean => {
    let inner = false;
    for (let child = parent.firstElementChild; child; child = child.nextElementSibling) {
      if (/^(head|script|style|noscript|template|textarea)$/.test(child.localName) || !fold(child.textContent).includes(sought)) continue;
      inner = true;
      if (!descend(child)) holders.push(child);
    }
    return inner;
  };
  for (const root of rootsIn()) descend(root);
  const buttons = queryAll('input[type=submit], input[type=button], input[type=reset]');
  const textOf = (element: Element) => [element instanceof HTMLInputElement ? nameOf(element) : element.textContent];
  const found = byWording([...holders, ...buttons], { wanted: value, exact, of: textOf, among: () => true });
  return found.map((element) => closest(element, (outer) => /^(button|link|tab|option|menuitem)$/.test(roleOf(outer))) ?? element);
}

function labelTextsOf(element: Element): string[] {
  const labels = [...('labels' in element ? labelsOf(element) : []), ...referenced(element, 'aria-labelledby')];
  const isField = /^(input|select|textarea|fieldset)$/.test(element.localName);
  return [...labels.map((label) => label.textContent ?? ''), element.getAttribute('aria-label') ?? '', isField ? nameOf(element) : ''];
}

function hasState(element: Element, state: string, value: string): boolean {
  if (state === 'level') return (element.getAttribute('aria-level') ?? element.localName[1]) === value;
  const actual = state === 'disabled' ? isDisabled(element) : state === 'checked' ? isChecked(element) : element.getAttribute('aria-' + state) === 'true';
  return String(actual) === value;
}

function byXPath(path: string): Element[] {
  const found = document.evaluate(path, document, null, XPathResult.ORDERED_NODE_SNAPSHOT_TYPE);
  const nodes = Array.from({ length: found.snapshotLength }, (_, index) => found.snapshotItem(index)!);
  return nodes.flatMap((node) => (node instanceof Element ? node : ((node as Attr).ownerElement ?? node.parentElement ?? [])));
}

function byRole(selector: Selector): Element[] {
  const { value: role, name, exact, states = {} } = selector;
  const fits = (element: Element) => Object.entries(states).every(([state, value]) => hasState(element, state, value));
  const among = (item: Item) => shownRoleOf(item) === role && fits(item.element);
  const declared = queryAll('*').filter((element) => (roleOf(element) === role || element.role === role) && fits(element));
  // A drawn control has its role only in the outline.
  const found = declared.length ? declared : outlined().filter(among).map((item) => item.element);
  const of = (element: Element) => [declared.length ? nameOf(element) : spokenText(element)];
  if (name === undefined) return inRows(found, selector);
  // The row comes first, or a whole name elsewhere would rule out a part of one here.
  const named = found.filter((element) => fold(of(element)[0]).includes(fold(name)));
  const isCalled = (item: Item) => fold(`${shownNameOf(item)} ${item.name}`).includes(fold(name));
  const isInRow = (item: Item) => among(item) && isCalled(item) && inRows([item.element], selector).length > 0;
  return inRows(byWording(inRows(named, selector), { wanted: name, exact, of, among: isInRow }), selector);
}

function search(selector: Selector): Element[] {
  switch (selector.kind) {
    case 'css':
      return queryAll(selector.value);
    case 'xpath':
      return byXPath(selector.value);
    case 'text':
      return byText(selector);
    case 'label': {
      const found = byWording(queryAll(FIELDS), { wanted: selector.value, exact: selector.exact, of: labelTextsOf, among: isActionable });
      return found.some(isControl) ? found.filter(isControl) : found;
    }
    case 'role':
      return byRole(selector);
  }
}

export function select(selector: Selector): Element[] {
  // Otherwise `[value^=a]` would give a password away, a character at a time.
  const restore = liftValues(/[[@]/.test(selector.value) ? holdingSecrets(queryAll('input')) : []);
  try {
    return [...new Set(search(selector))];
  } catch (error) {
    if (!(error instanceof DOMException || error instanceof TypeError)) throw error;
    const language = selector.kind === 'xpath' ? 'XPath that selects elements' : 'CSS';
    throw new Failure('BAD_REQUEST', `The selector is not valid ${language}.`, 'Use a ref such as @e12, CSS, //xpath, text=…, label=… or role=button[name="Save"].');
  } finally {
    restore();
  }
}

/** A look at a big page opens only the closed shadow roots in its viewport. A search needs the others too. */
export function revealAll(): void {
  if (!looksAtViewport()) return;
  for (const element of customElementsIn(document)) suspect(element, NO_BOX, false);
  requireRevealed();
}

/** Which of the elements that hold frames can be seen, as indexes in the document's order. `stale` says that an id has lapsed. */
export function visibleFrames({ ids }: { ids: number[] }): { visible: number[]; stale: boolean } {
  const owners = ids.map((id) => nodeOf(id));
  const shows = (owner?: Element) => !!owner && owner.clientWidth > 3 && owner.clientHeight > 3 && isVisible(owner);
  const visible = [...owners.keys()].filter((index) => shows(owners[index]));
  visible.sort((a, b) => (owners[a]!.compareDocumentPosition(owners[b]!) & Node.DOCUMENT_POSITION_FOLLOWING ? -1 : 1));
  return { visible, stale: owners.some((owner) => !owner?.isConnected) };
}

interface Matches {
  visible: number;
  hidden: number;
  /** The first visible matches, or the hidden ones if there are no others. */
  lines: Line[];
}

export function match({ selector }: { selector: Selector }): Matches {
  revealAll();
  const all = select(selector);
  const visible = all.filter(isReachable);
  // What a modal dialog shuts out is not a rival to what is in it.
  const modal = visible.length > 1 ? document.querySelector('dialog:modal') : null;
  const usable = modal && visible.some((element) => contains(modal, element)) ? visible.filter((element) => contains(modal, element)) : visible;
  const lines = (usable.length ? usable : all).slice(0, 8).map((element) => lineOf(identified(element)));
  return { visible: usable.length, hidden: all.length - visible.length, lines };
}

interface Described {
  line: Line;
  tag: string;
  text: string;
  visible: boolean;
  attributes: Record<string, string>;
}

export function describe(element: Element): Described {
  const shown = [...element.attributes].filter(({ name }) => name !== 'style' && !(name === 'value' && isSensitive(element))).slice(0, 12);
  return {
    line: withBounds(identified(element)),
    tag: element.localName,
    text: clip(tidy((element as HTMLElement).innerText ?? element.textContent), 300),
    visible: isVisible(element),
    attributes: Object.fromEntries(shown.map(({ name, value }) => [name, clip(value, 200)])),
  };
}

export function query({ selector, limit }: { selector: Selector; limit: number }): { count: number; elements: Described[] } {
  revealAll();
  const all = select(selector);
  return { count: all.length, elements: all.slice(0, limit).map(describe) };
}

/** Refuses input to what the person has blocked, to anything inside it, and to a blocked control's label. */
export function refuseBlocked(element: Element, blocked: Selector[] | null): void {
  if (!blocked?.length) return;
  const control = (closest(element, (outer) => outer instanceof HTMLLabelElement) as HTMLLabelElement | null)?.control ?? null;
  for (const selector of blocked) {
    let barred: Element[];
    try {
      barred = select(selector);
    } catch {
      throw new Failure('FORBIDDEN', 'One of the blocked selectors is not valid, so no input is allowed.', 'Ask the person to correct it with set_policy.');
    }
    if (barred.some((outer) => contains(outer, element) || contains(outer, control))) {
      throw new Failure('FORBIDDEN', 'The person has blocked input to this element:', 'Leave it to them, or ask them to change the blocked selectors.', [lineOf(identified(element))]);
    }
  }
}
