// Walks the rendered page into items, in reading order.
import { watch } from './activity';
import { foldClickable } from './clickables';
import { childrenOf, clip, escapedFrom, isExposed, isStowed, parentOf, quote, scrolls, shadowOf, tidy } from './dom';
import { isTerminal, isVerbatim, surfacesIn } from './editors';
import { gridOf, type Places } from './grid';
import { suspect } from './hosts';
import { itemOf, type Item } from './items';
import { iconNameOf, isIconSized, titleOf } from './looks';
import { nameOf, spokenText } from './names';
import { keepRow, recallRow } from './recall';
import { CONTROLS, DIALOGS, GROUPS, isEditor, roleOf, seemsClickable } from './roles';
import { isRepeated, isRow } from './rows';
import { Runs } from './runs';
import { isReachable, standInOf } from './standins';
import { isLongList, nearView, onScreenPaths, placeOf, type View } from './viewport';

const SKIPPED = /^(script|style|noscript|template|head|datalist|br)$/;
/** Controls whose children are controls of their own. */
const COMPOSITE = /^(listbox|combobox|treeitem)$/;
const INNER_CONTROL = 'a[href], button, input, select, textarea, [role=button], [role=link], [role=checkbox], [role=menuitem], [role=option]';
const ALWAYS_GROUPED = /^(banner|navigation|main|complementary|contentinfo|search|dialog|alertdialog|menu)$/;
/** What is in these does not come under the headings around them. */
const APART = /^(banner|navigation|complementary|contentinfo|dialog|alertdialog)$/;
const BIG_PAGE = 2500;
const LEAST_CANVAS = 40;

export interface Scope {
  root?: Element;
  /** Skips what is outside the viewport. */
  viewport?: boolean;
  limit?: number;
  thorough?: boolean;
  /** Rows that nothing has touched need not be read again. */
  recalls?: boolean;
}

/** What an element takes from those around it. */
interface Context extends View {
  groups: string[];
  cursor: string;
  dialog: boolean;
  /** Text here is already in a control's name, or cannot be seen. */
  mute: boolean;
  inTableRow?: boolean;
  /** The places of a table that has merged cells. */
  grid?: Map<Element, Places>;
  block?: Element;
  list?: number;
  nth?: number;
}

/** An element, with what has been read of it. */
interface Met {
  element: Element;
  role: string;
  style: CSSStyleDeclaration;
  box: DOMRect;
}

/** A big page is followed in its viewport and where it changes, since walking all of it takes too long. */
export function isBigPage(): boolean {
  return document.getElementsByTagName('*').length > BIG_PAGE;
}

export function walk(scope: Scope = {}): Item[] {
  const root = scope.root ?? document.body ?? document.documentElement;
  const walker = new Walker(scope);
  if (root) walker.visit(root, { groups: [], cursor: 'auto', dialog: false, mute: false, top: 0, bottom: innerHeight });
  walker.runs.end();
  return walker.items;
}

const isPage = (element: Element) => element === document.body || element === document.documentElement;

const takesPointer = ({ element, style, box }: Met) =>
  box.width > 0 && (box.height > 0 || !!element.firstChild) && style.pointerEvents !== 'none';

/** What is hidden from screen readers is still read if a person sees it, and it is more than a decoration. */
function isUnspokenButSeen({ element, role, style, box }: Met, outer: Context): boolean {
  if (outer.mute || style.opacity === '0') return false;
  const matters = CONTROLS.has(role) || seemsClickable(element, style, outer.cursor) || element.textContent.trim();
  return !!(matters || element.querySelector(INNER_CONTROL)) && isExposed(element, box);
}

class Walker {
  readonly items: Item[] = [];
  readonly runs = new Runs<Item>((run) => this.items.push(run));
  private readonly kept?: Set<Element>;
  private readonly lists = new Map<Element | null, { list: number; nth: number }>();
  /** The surfaces of code editors and terminals, with their inputs. */
  private readonly editors = new Map(surfacesIn(document));
  private readonly listed = new Set<Element>();
  private topic = '';

  constructor(private readonly scope: Scope) {
    if (scope.viewport) this.kept = onScreenPaths();
  }

  visit(element: Element, outer: Context): void {
    try {
      const met = this.meet(element, outer);
      if (met) this.visitShown(met, outer);
    } catch {
      // One element that cannot be read must not cost the page.
    }
  }

  /** Reads an element that is to be walked. */
  private meet(element: Element, outer: Context): Met | undefined {
    if (SKIPPED.test(element.localName)) return void this.runs.separate(element.localName === 'br' ? '\n' : '');
    const box = element.getBoundingClientRect();
    if (this.kept && box.height > 0 && placeOf(box, outer) && !this.kept.has(element)) return undefined;
    if (element.hasAttribute('inert') || this.listed.has(element)) return undefined;
    const met = { element, box, style: getComputedStyle(element), role: roleOf(element) };
    if (element.getAttribute('aria-hidden') === 'true' && !isUnspokenButSeen(met, outer)) return undefined;
    if (met.style.display === 'contents' || isPage(element)) return met;
    if (!element.checkVisibility()) return void this.visitHidden(met, outer);
    if (!isStowed(element, met.style, box)) return met;
    this.visitHidden(met, outer);
    for (const inner of escapedFrom(element)) this.visit(inner, outer);
    return undefined;
  }

  private visitShown(met: Met, outer: Context): void {
    const { element, role, style, box } = met;
    const transparent = style.opacity === '0' && !CONTROLS.has(role);
    if (transparent && style.pointerEvents === 'none') return;
    suspect(element, box, !!this.scope.thorough);
    const context = { ...outer, cursor: style.cursor, mute: outer.mute || transparent };
    if (style.position === 'fixed') Object.assign(context, { top: 0, bottom: innerHeight });
    const [breaks, topic] = [this.separate(met, outer), this.topic];
    this.enter(met, context);
    const shown = style.visibility === 'visible';
    if (shown && this.visitOwn(met, context)) return;
    if (shown && breaks && this.scope.recalls && isRow(element)) this.visitRow(met, outer, context);
    else if (shown) this.visitContent(met, outer, context);
    else this.visitChildren(met, context, false);
    if (breaks) this.runs.endLine();
    if (APART.test(role)) this.topic = topic;
  }

  private visitRow(met: Met, outer: Context, context: Context): void {
    const { element, box } = met;
    const { groups, cursor, dialog, mute, list, nth } = context;
    const isCut = [context.top, context.bottom].some((edge) => box.top < edge && edge < box.bottom);
    const setting = [box.width, box.height, placeOf(box, context), groups, cursor, dialog, mute, this.topic].join();
    const known = isCut ? undefined : recallRow(element, setting);
    if (known) return void this.items.push(...known.map((item) => ({ ...item, list, nth })));
    const [first, topic, lists] = [this.items.length, this.topic, this.lists.size];
    this.visitContent(met, outer, context);
    this.runs.endLine();
    if (!isCut && !context.grid && topic === this.topic && lists === this.lists.size) keepRow(element, setting, this.items.slice(first));
  }

  private visitContent(met: Met, outer: Context, context: Context): void {
    const { element, role, style, box } = met;
    const scrollable = !isPage(element) && scrolls(element, style) && !CONTROLS.has(role) && role !== 'heading';
    if (scrollable) this.add({ ...itemOf(element, 'scrollable'), state: '' }, box, context);
    if (scrollable || role === 'listbox') {
      Object.assign(context, { top: Math.max(context.top, box.top), bottom: Math.min(context.bottom, box.bottom) });
    }
    const hasLine = scrollable || CONTROLS.has(role) || GROUPS.has(role) || this.editors.has(element);
    const clickable = !hasLine && !outer.mute && takesPointer(met) && seemsClickable(element, style, outer.cursor);
    if (clickable) this.runs.end();
    const [first, texts] = [this.items.length, this.runs.count];
    this.visitChildren(met, context, !context.mute);
    if (clickable) this.fold(met, context, first, style.cursor !== outer.cursor || element.hasAttribute('draggable'));
    else if (!hasLine && !context.mute) this.annotate(met, context, this.items.length - first, this.runs.count > texts);
  }

  /** Sets an element off from the text before it, and says whether it is a line of its own. */
  private separate({ element, role, style }: Met, outer: Context): boolean {
    const { display } = style;
    if (display === 'table-cell' || (outer.inTableRow && /cell$|header$/.test(role))) {
      if (!outer.grid?.has(element.parentElement!)) this.runs.startCell();
      return false;
    }
    if (display === 'inline' || display === 'contents') return false;
    const breaks = !display.startsWith('inline') && (!outer.inTableRow || role === 'row');
    if (breaks) this.runs.endLine();
    else this.runs.separate(' ');
    return breaks;
  }

  /** Notes the group, table or row that an element opens. */
  private enter({ element, role, style }: Met, context: Context): void {
    if (GROUPS.has(role)) {
      const name = nameOf(element, role);
      if (name || ALWAYS_GROUPED.test(role)) context.groups = [...context.groups, name ? `${role} ${quote(name, 60)}` : role];
    }
    if (APART.test(role)) this.topic = DIALOGS.has(role) ? clip(spokenText(element), 200) : '';
    context.dialog ||= DIALOGS.has(role);
    context.inTableRow ||= role === 'row';
    if (element instanceof HTMLTableElement) context.grid = element.querySelector('[rowspan], [colspan]') ? gridOf(element) : undefined;
    if (style.display !== 'inline' || isRow(element)) this.enterRow(element, context);
    const named = element instanceof HTMLLabelElement ? element.control : null;
    if (named && !named.matches('[aria-label], [aria-labelledby]') && this.hasLine(named, context)) context.mute = true;
  }

  /** A select that a widget has replaced has no line to say its label, and neither has a field past the viewport of a big page. */
  private hasLine(control: Element, context: Context): boolean {
    const isReplaced = control instanceof HTMLSelectElement && (control.ariaHidden === 'true' || !control.checkVisibility());
    return !isReplaced && isReachable(control) && !(this.kept && placeOf(control.getBoundingClientRect(), context));
  }

  private enterRow(element: Element, context: Context): void {
    const isOfMany = context.list === undefined && !!element.parentElement?.children[15];
    if (isRow(element) || (element.childElementCount > 1 && isRepeated(element))) context.block = element;
    if (!isRow(element) && !(isOfMany && isRepeated(element))) return;
    const place = this.lists.get(element.parentElement) ?? { list: this.lists.size + 1, nth: 0 };
    place.nth++;
    this.lists.set(element.parentElement, place);
    Object.assign(context, place);
  }

  /** Adds the element's own line, if it has one, and says whether that covers its children too. */
  private visitOwn(met: Met, context: Context): boolean {
    const { element, role, box } = met;
    const input = this.editors.get(element);
    if (input) {
      this.add(itemOf(input), box, context);
      this.listed.add(input);
      context.mute ||= !isTerminal(input);
    } else if (CONTROLS.has(role)) {
      if (role === 'link' && !element.firstChild && box.width * box.height === 0) return true;
      this.add(itemOf(element, role), box, context);
      if (element instanceof HTMLSelectElement || isEditor(element)) return true;
      // A list may say something of its own, such as that it has no results.
      context.mute ||= role !== 'listbox';
      return !COMPOSITE.test(role) && !element.querySelector(INNER_CONTROL);
    } else if (role === 'heading' && !context.mute) {
      const item = itemOf(element, role);
      if (!context.dialog) this.topic = item.name;
      if (item.name) this.add(item, box, context);
      context.mute = true;
    }
    return this.visitEmbedded(met, context);
  }

  private visitEmbedded({ element, role, box }: Met, context: Context): boolean {
    if (role === 'iframe' || role === 'progressbar' || role === 'meter') {
      if (box.width > 3 && box.height > 3) this.add(itemOf(element, role), box, context);
      return true;
    }
    const isDrawing = role === 'canvas' && box.width >= LEAST_CANVAS && box.height >= LEAST_CANVAS;
    const isPicture = !context.mute && (isDrawing || (role === 'img' && !!nameOf(element, role)));
    if (isPicture) this.add(itemOf(element, role), box, context);
    return isPicture || /^(video|audio|object)$/.test(element.localName);
  }

  private visitChildren({ element, box, style }: Met, context: Context, readable: boolean): void {
    const shadow = shadowOf(element);
    if (shadow) watch(shadow);
    for (const [surface, input] of shadow ? surfacesIn(shadow) : []) this.editors.set(surface, input);
    const places = context.grid?.get(element);
    if (places) return this.visitPlaces(element, places, box, context);
    const folded = element instanceof HTMLDetailsElement && !element.open;
    for (const child of this.kept && isLongList(element) ? nearView(element, context, this.kept) : childrenOf(element)) {
      if (this.items.length >= (this.scope.limit ?? Infinity)) return;
      if (child instanceof Element) this.visit(child, context);
      else if (child instanceof Text && readable && !folded) {
        const start = () => this.placed({ element, node: child, name: '' }, box, context);
        this.runs.add(child.data, start, () => isVerbatim(style.whiteSpace));
      }
    }
  }

  /** A cell that reaches down from a row above says its text again. */
  private visitPlaces(row: Element, places: Places, box: DOMRect, context: Context): void {
    for (const cell of places) {
      this.runs.startCell();
      if (cell?.parentElement === row) this.visit(cell, context);
      else if (cell && !context.mute) {
        this.runs.add(clip(tidy(cell.innerText), 60), () => this.placed({ element: row, name: '' }, box, context), () => false);
      }
    }
  }

  /** A hidden input is still listed when something stands in for it, or when it takes files. */
  private visitHidden({ element, role }: Met, context: Context): void {
    if (!(element instanceof HTMLInputElement) || !CONTROLS.has(role)) return;
    const standIn = standInOf(element) ?? (element.type === 'file' ? parentOf(element) : null);
    if (standIn) this.add(itemOf(element, role), standIn.getBoundingClientRect(), context);
  }

  private fold({ element, box }: Met, context: Context, first: number, trusted: boolean): void {
    this.runs.end();
    const inside = this.items.splice(first);
    this.items.push(...foldClickable(element, inside, trusted, (item) => this.placed(item, box, context)));
    this.runs.passContent();
  }

  /** Tells what a tooltip says of the little that its element holds, and what an icon shows. */
  private annotate({ element, box }: Met, context: Context, items: number, hasText: boolean): void {
    const isTitled = !!element.getAttribute('title');
    const note = (item: Item, word: string) => (item.state = [item.state, word].filter(Boolean).join(' '));
    const holder = this.runs.current && hasText ? this.runs.current : this.items.at(-1);
    if (hasText || items) {
      if (isTitled && holder && items + Number(holder === this.runs.current) === 1) note(holder, titleOf(element, tidy(holder.name)));
      return;
    }
    const icon = isIconSized(box) ? tidy(element.getAttribute('title')) || iconNameOf(element) : '';
    if (icon && this.runs.current) note(this.runs.current, 'icon=' + quote(icon, 80));
    else if (icon) this.add({ ...itemOf(element, 'img'), shownName: icon }, box, context);
  }

  private placed(item: Item, box: DOMRect, context: Context): Item {
    const { groups, list, nth, block } = context;
    const place = context.dialog ? ('dialog' as const) : placeOf(box, context);
    return Object.assign(item, { groups: groups.length ? groups : undefined, list, nth, block, topic: this.topic, place });
  }

  private add(item: Item, box: DOMRect, context: Context): void {
    this.runs.end();
    this.runs.passContent();
    this.items.push(this.placed(item, box, context));
  }
}
