// What a replay needs to know of a page: which elements could be its target, and how the page stands.
import { animations, awaitsTimer } from './activity';
import {
  closest, contains, isRendered, isVisible, labelsOf, parentOf, rootsIn, scrolls, selectAll, shadowOf, tidy,
} from './dom';
import { diagramAround, isShape, shapeAt } from './diagrams';
import { dropdownPressedAt, dropdownsAmong } from './dropdowns';
import { readableCode, surfacesIn } from './editors';
import { rowAt } from './lists/reading';
import { revealAll } from './locate';
import { nameOf } from './names';
import { identified, resolve } from './refs';
import { isControl, isEditor } from './roles';
import { isRow } from './rows';
import { select } from './searches';
import { holdingSecrets, isSensitive, TEXT_FIELDS } from './sensitive';
import { isClickable, kindOf, sightOf, wrapperOf, type Kind, type Sight } from './sight';
import { valueOf } from './state';
import { CONTROL, peersOf, runsOf } from './surroundings';

const MOST_SIGHTS = 24;
const LONG_LIST = 100;
const MOST_TEXT = 300_000;
const LIST = 'ul, ol, table, dl, [role=list], [role=table], [role=grid], [role=listbox], [role=feed]';
const NAMING = ['aria-label', 'title', 'placeholder', 'name', 'id', 'class', 'alt', 'href', 'data-testid'];

export interface Wanted {
  kind: Kind;
  /** In lower case: its name, the words that may be in or on it, and the texts of its row or section. */
  name: string;
  words: string[];
  around: string[];
  /** Those texts are its row's. */
  inRow?: boolean;
  /** It is in this row of the list that was last read, from 1. */
  row?: number;
  /** It is that row. */
  itself?: boolean;
  /** The tags down to it, and its place on the page, when it was shown. */
  path?: string;
  at?: number[];
  /** It is a dropdown, whatever the markup now makes of one. */
  dropdown?: boolean;
}

const ownText = (element: Element) => [...element.childNodes].some((node) => node instanceof Text && node.data.trim());
const isBlankCell = (element: Element) => element.matches('td, [role=gridcell]') && !tidy(element.textContent) && !element.querySelector(`${CONTROL}, output, img, svg`);

function fits(element: Element, kind: Kind): boolean {
  if (kind === 'value') return ownText(element) || element.matches('input, textarea, output') || isBlankCell(element) || (element.childElementCount < 4 && element.hasAttribute('id'));
  if (kind === 'list') return element.matches(LIST) || (element.localName !== 'tbody' && element.childElementCount > 0 && (element.hasAttribute('id') || peersOf(element.lastElementChild!).length > 0));
  if (kind === 'choice') return element.matches('select, [role=combobox], [role=listbox], [aria-haspopup=listbox]');
  if (kind === 'press' && element.matches(CONTROL)) return kindOf(element) === 'press' && !wrapperOf(element);
  if (kind === 'press') return !element.matches('svg *, option') || (!!diagramAround(element) && (shapeAt(element) ?? element) === element);
  return (element.matches(CONTROL) || element === document.body) && isControl(element) && kindOf(element) === kind;
}

/** How near an element is to one of the texts of the wanted row or section. `textOf` gives an ancestor's. */
function nearness(element: Element, around: string[], textOf: (outer: Element) => string): number {
  let outer = parentOf(element);
  for (let step = 1; around.length && outer && step < 7 && !outer.children[29]; step++, outer = parentOf(outer)) {
    const text = textOf(outer);
    if (around.some((one) => text.includes(one))) return 0.9 - step / 20 - text.length / 8000;
    if (isRow(outer)) break;
  }
  return 0;
}

/** A quick guess at how likely an element is, so that only a few are described in full. */
function promise(element: Element, { name, words, around }: Wanted, textOf: (outer: Element) => string): number {
  const small = element.children[11] && !isRow(element) ? '' : tidy(element.textContent?.slice(0, 400));
  const parts = [small, ...labelsOf(element).map((label) => label.textContent)];
  for (const one of element.getAttributeNames()) if (NAMING.includes(one)) parts.push(element.getAttribute(one)!);
  if ((element as HTMLInputElement).type === 'submit') parts.push((element as HTMLInputElement).value);
  const first = element.firstElementChild;
  const said = [...parts, first?.getAttribute('class'), first?.getAttribute('alt')].join(' ').toLowerCase();
  const named = name && small.toLowerCase() === name ? 1 : name && said.includes(name) ? 0.6 : 0;
  const worth = words.filter((word) => said.includes(word)).length / (words.length || 1) + named;
  if (!worth && !around.length && !element.matches(CONTROL)) return 0;
  return worth + (nearness(element, around, textOf) || -small.length / 2000);
}

/** The rows of a list that are worth looking into: the wanted one or, in a long list, none for something that was in no row. */
function rowsWorthSeeing(list: Element, children: Element[], { around, inRow, path }: Wanted): Element[] {
  const shows = (text: string) => around.some((one) => tidy(text).toLowerCase().includes(one));
  const fields = (inRow ? select(TEXT_FIELDS, list) : []) as HTMLInputElement[];
  const typedIn = fields.filter(({ value }) => shows(value)).map((field) => closest(field, (outer) => outer.parentElement === list));
  const found = new Set(inRow ? [...children.filter((row) => shows(row.textContent)), ...typedIn] : []);
  const tags = path?.split('/');
  const takesAny = inRow || children.length <= LONG_LIST || !tags?.[0];
  const mayHoldIt = (row: Element) => (found.size ? found.has(row) : takesAny || tags.includes(row.localName));
  // The first few are candidates.
  return children.filter((one, at) => at < 3 || mayHoldIt(one) || !isRow(one));
}

function elementsIn(scope: Element, wanted: Wanted, into: Element[] = []): Element[] {
  const children = [...(shadowOf(scope)?.children ?? []), ...scope.children];
  for (const child of children.length > MOST_SIGHTS ? rowsWorthSeeing(scope, children, wanted) : children) {
    into.push(child);
    if (child.firstElementChild || shadowOf(child)) elementsIn(child, wanted, into);
  }
  return into;
}

/** Whether a press could be meant for something that is no control: it looks clickable, or holds the words itself. */
function standsAlone(element: Element, { name }: Wanted): boolean {
  if (closest(parentOf(element), (outer) => outer.matches('a[href], button, [role=button], [role=option], [role=tab], [role^=menuitem]'))) return false;
  const inner = element.querySelector(CONTROL);
  if (inner && tidy(inner.textContent) === tidy(element.textContent)) return false;
  if (isShape(element) || (!name && element.querySelector(':scope > svg text'))) return true;
  return element.localName === 'a' || isClickable(element) || (!!name && ownText(element) && tidy(element.textContent).toLowerCase().includes(name));
}

/** Nothing else may speak for an empty cell or a bare icon. */
function hasItsPlace(element: Element, { path, at }: Wanted): boolean {
  if (!at || !path?.endsWith(element.localName)) return false;
  const { x, y } = element.getBoundingClientRect();
  return Math.hypot(x + scrollX - at[0], y + scrollY - at[1]) < 2;
}

export function likely(wanted: Wanted, most = MOST_SIGHTS): Element[] {
  const texts = new Map<Element, string>();
  const textOf = (outer: Element) => texts.get(outer) ?? texts.set(outer, tidy(outer.textContent.slice(0, 2000)).toLowerCase()).get(outer)!;
  const scope = wanted.row ? rowAt(wanted.row) : document.body;
  if (wanted.itself) return scope ? [scope] : [];
  const itself = scope && (wanted.row || isEditor(scope)) ? [scope] : [];
  const all = scope ? [...elementsIn(scope, wanted), ...itself] : [];
  const dropdowns = dropdownsAmong(wanted.dropdown ? all : []);
  const standing = (one: Element) =>
    Number(dropdowns.has(one)) + Number(hasItsPlace(one, wanted)) + (one.matches(CONTROL) ? 0.2 : 0) + (one.checkVisibility() ? 0.25 : 0);
  const ranked = all
    .filter((element) => !/^(script|style)$/.test(element.localName) && (dropdowns.has(element) || fits(element, wanted.kind)))
    .map((element) => ({ element, worth: promise(element, wanted, textOf) + standing(element) }))
    .sort((a, b) => b.worth - a.worth);
  const picked: Element[] = [];
  for (const { element } of ranked.slice(0, 600)) {
    if (wanted.kind === 'press' && !element.matches(CONTROL) && !dropdowns.has(element) && !standsAlone(element, wanted)) continue;
    if (picked.push(element) >= most) break;
  }
  if (wanted.kind !== 'press') return picked;
  const wraps = (outer: Element, inner: Element) => outer !== inner && contains(outer, inner) && String(runsOf(outer)) === String(runsOf(inner));
  // Words inside something clickable are that thing's. An item that holds only a link is that link, and a box that holds only something clickable is that.
  const isWording = (inner: Element) => !isControl(inner) && !isClickable(inner) && picked.some((outer) => wraps(outer, inner));
  const isHolder = (outer: Element) => picked.some((inner) => wraps(outer, inner) && ((isRow(outer) && inner.matches('a[href]')) || (!isControl(outer) && isClickable(inner) && runsOf(inner).length > 0)));
  return picked.filter((element) => dropdowns.has(element) || (!isWording(element) && !isHolder(element)));
}

/** The page's text as a person sees it, a line for each block. */
export function visibleText(): string {
  const blocks = rootsIn().flatMap((root) => (root === document ? [document.body] : [...root.children].filter(isRendered)));
  return blocks.map((element) => (element as HTMLElement | null)?.innerText ?? '').join('\n').slice(0, MOST_TEXT);
}

/** Whether the page asks who the person is, or whether they are one. */
export function wallOf(): string {
  const shown = (css: string) => selectAll(css).some((element) => isVisible(element) && element.clientHeight > 0);
  const challenge = 'iframe:is([src*="captcha" i], [src*="challenges."], [title*="captcha" i], [title*="challenge" i]):not([src*="size=invisible"])';
  if (shown(challenge) || /^(just a moment|attention required|verify you are human|are you a robot)/i.test(document.title)) return 'challenge';
  const named = /(^|[/._-])(log-?[io]n|sign[-_]?in|sso|oauth2?)($|[/._-])/i.test(location.hostname + location.pathname);
  return shown('input[type=password]:not([autocomplete=new-password]), input[autocomplete=one-time-code]') || (named && shown('input:is([type=email], [autocomplete~=username])')) ? 'login' : '';
}

function isWorking(text: string): boolean {
  const spins = animations().some((animation) => animation.playState === 'running' && /spin|rotat|load|progress/i.test((animation as CSSAnimation).animationName ?? ''));
  const saysSo = /^(loading|saving|please wait|working)\b.{0,30}$/im.test(text);
  // An app that is starting has nothing to work yet, and trails off in any language.
  const isStarting = text.length < 300 && /(…|\.\.\.)$/m.test(text) && !selectAll(CONTROL).some(isVisible);
  return spins || saysSo || isStarting || selectAll('[aria-busy=true], progress:indeterminate').some(isVisible);
}

function complaints(): string[] {
  const messages = selectAll(':is([class*=error i], [class*=invalid i]):is([role=alert], form *), form .alert-danger')
    .filter((message) => !message.matches(`${CONTROL}, label`) && !message.querySelector(CONTROL) && isVisible(message))
    .map((message) => tidy((message as HTMLElement).innerText).slice(0, 200));
  // A form that was sent and emptied may call its required fields invalid.
  const refused = selectAll(':is(input, textarea, select)[aria-invalid=true]').filter((field) => isVisible(field) && valueOf(field));
  return [...messages.filter((text) => /\p{L}/u.test(text)), ...refused.map((field) => `${nameOf(field) || 'A field'} is not valid`)].slice(0, 20);
}

interface Survey {
  /** `id` is the element's, and `host` that of what to point at or scroll so that it shows. */
  sights: (Sight & { id?: number; host?: number })[];
  text: string;
  cut: boolean;
  alerts: string[];
  complaints: string[];
  wall: string;
  busy: boolean;
  working: boolean;
  /** A password is on show, so no picture should be kept. */
  exposed: boolean;
}

/** What to point at so that a hidden control shows: the nearest thing around it that can be seen. */
function hostOf(element: Element): number | undefined {
  const host = closest(element, (outer) => isVisible(outer) && outer.getBoundingClientRect().height > 0);
  return host && host !== document.body && host !== document.documentElement && host.clientHeight < innerHeight / 2 ? identified(host).id : undefined;
}

export function survey({ wanted }: { wanted: Wanted | null }): Survey {
  revealAll();
  const text = visibleText();
  const working = isWorking(text);
  const sights = (wanted ? likely(wanted) : []).map((element) => {
    const sight = sightOf(element, wanted!.kind);
    const scroller = () => closest(parentOf(element), (outer) => outer !== document.documentElement && outer !== document.body && scrolls(outer));
    const pane = sight.hidden || !sight.levels.length ? null : scroller();
    return { ...sight, id: identified(element).id, host: sight.hidden ? hostOf(element) : pane ? identified(pane).id : undefined };
  });
  return {
    sights, text, cut: text.length >= MOST_TEXT, wall: wallOf(), working, busy: working || awaitsTimer(), complaints: complaints(),
    alerts: selectAll('[role=alert], .error, .alert-danger, .invalid-feedback').filter(isVisible)
      .map((alert) => tidy(alert.textContent).slice(0, 200)).filter(Boolean),
    exposed: holdingSecrets(selectAll(TEXT_FIELDS)).some((field) => field.type !== 'password' && !!field.value),
  };
}

interface Encounter {
  sight: Sight;
  rivals: Sight[];
  wall: string;
  /** The dropdown that it is a part of. Only what follows a press tells whether that was meant. */
  dropdown?: Encounter;
}

/** An element and its rivals, as a demonstration notes them. */
export function encounter(element: Element, kind: Kind = kindOf(element)): Encounter {
  const whole = kind === 'press' || kind === 'text' ? dropdownPressedAt(element) : undefined;
  const dropdown = whole && (whole !== element || kind === 'text') ? metAs(whole, 'press') : undefined;
  return { ...metAs(element, kind), dropdown };
}

function metAs(element: Element, kind: Kind): Encounter {
  const sight = sightOf(element, kind, true);
  const name = sight.name.toLowerCase();
  const others = likely({ kind, name, words: [...name.split(/[^\p{L}\p{N}]+/u), ...(sight.looks.marks as string[])].filter(Boolean), around: [], dropdown: sight.role === 'combobox' && kind === 'press' }, 16)
    .filter((other) => isRendered(other) && !contains(other, element) && !contains(element, other));
  return { sight, rivals: others.map((other) => sightOf(other, kind)), wall: wallOf() };
}

/** The list that an element is part of. */
export function listAround(element: Element): Element {
  const row = closest(element, isRow) ?? closest(element, (outer) => outer.childElementCount > 0 && peersOf(outer).length > 0) ?? element;
  if (row === element && element.matches(LIST)) return element;
  return (row.localName === 'tr' ? row.closest('table') : parentOf(row)) ?? row;
}

/** The text of an element. */
export function extract({ id }: { id: number }): string {
  const { element } = resolve(id);
  if (isSensitive(element)) return '(hidden)';
  const [code] = surfacesIn(element.getRootNode() as ParentNode).find((parts) => parts.includes(element)) ?? [];
  return (code ? readableCode(code) : valueOf(element).trim()).slice(0, MOST_TEXT);
}
