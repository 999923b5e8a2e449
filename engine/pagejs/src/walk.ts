// Walks the rendered page into items, in reading order.
import { watch } from './activity';
import { childrenOf, clip, elementAt, isStowed, parentOf, quote, scrolls, shadowOf, tidy, visibleLabel } from './dom';
import { suspect } from './hosts';
import { isActionable, itemOf, type Item } from './items';
import { nameOf, spokenText } from './names';
import { CONTROLS, DIALOGS, GROUPS, isEditor, roleOf, seemsClickable } from './roles';
import { isRepeated, isRow } from './rows';

const SKIPPED = /^(script|style|noscript|template|head|datalist|br)$/;
/** Controls whose children are controls of their own. */
const COMPOSITE = /^(listbox|combobox|treeitem)$/;
const INNER_CONTROL = 'a[href], button, input, select, textarea, [role=button], [role=link], [role=checkbox], [role=menuitem], [role=option]';
const ALWAYS_GROUPED = /^(banner|navigation|main|complementary|contentinfo|search|dialog|alertdialog|menu)$/;
const TEXT_LENGTH = 400;
const BIG_PAGE = 2500;

export interface Scope {
  root?: Element;
  /** Skips what is outside the viewport. */
  viewport?: boolean;
  limit?: number;
  thorough?: boolean;
}

/** What an element takes from those around it. */
interface Context {
  groups: string[];
  cursor: string;
  dialog: boolean;
  /** Text here is already in a control's name, or cannot be seen. */
  mute: boolean;
  /** The part of the viewport that scrolling containers leave. */
  top: number;
  bottom: number;
  inTableRow?: boolean;
  list?: number;
  nth?: number;
}

/** A big page is followed in its viewport and where it changes, since walking all of it takes too long. */
export function isBigPage(): boolean {
  return document.getElementsByTagName('*').length > BIG_PAGE;
}

export function walk(scope: Scope = {}): Item[] {
  const root = scope.root ?? document.body ?? document.documentElement;
  const walker = new Walker(scope);
  if (root) walker.visit(root, { groups: [], cursor: 'auto', dialog: false, mute: false, top: 0, bottom: innerHeight });
  walker.endRun();
  return walker.items;
}

/** The ancestors of what is on screen: a fixed banner can be the child of something far away. */
function onScreenPaths(): Set<Element> {
  const seeds: (Element | null)[] = [...document.querySelectorAll('dialog[open], [role=dialog], [role=alertdialog], [role=alert], :popover-open')];
  for (const x of [0.03, 0.5, 0.95]) for (const y of [0.03, 0.5, 0.96]) seeds.push(elementAt(x * innerWidth, y * innerHeight));
  const paths = new Set<Element>();
  for (let element of seeds) for (; element && !paths.has(element); element = parentOf(element)) paths.add(element);
  return paths;
}

class Walker {
  readonly items: Item[] = [];
  private readonly kept?: Set<Element>;
  private readonly lists = new Map<Element | null, { list: number; nth: number }>();
  private run?: Item;
  private topic = '';

  constructor(private readonly scope: Scope) {
    if (scope.viewport) this.kept = onScreenPaths();
  }

  visit(element: Element, outer: Context): void {
    if (SKIPPED.test(element.localName)) return this.separate(element.localName === 'br' ? ' ' : '');
    const box = element.getBoundingClientRect();
    if (this.kept && box.height > 0 && placeOf(box, outer) && !this.kept.has(element)) return;
    if (element.getAttribute('aria-hidden') === 'true' || element.hasAttribute('inert')) return;
    const style = getComputedStyle(element);
    const role = roleOf(element);
    const isPage = element === document.body || element === document.documentElement;
    const boxless = style.display === 'contents';
    if (!boxless && !isPage && (!element.checkVisibility() || isStowed(style, box))) return this.visitHidden(element, role, outer);
    const transparent = style.opacity === '0' && !CONTROLS.has(role);
    if (transparent && style.pointerEvents === 'none') return;
    suspect(element, box, !!this.scope.thorough);

    const context = { ...outer, cursor: style.cursor, mute: outer.mute || transparent };
    if (style.position === 'fixed') Object.assign(context, { top: 0, bottom: innerHeight });
    const shown = style.visibility === 'visible';
    const isCell = style.display === 'table-cell' || (!!outer.inTableRow && /cell$|header$/.test(role));
    const breaks = !boxless && !style.display.startsWith('inline') && !isCell && (!outer.inTableRow || role === 'row');
    if (breaks) this.endRun();
    else if (style.display !== 'inline' && !boxless) this.separate(isCell ? ' | ' : ' ');
    this.enter(element, role, style, context);

    const start = this.items.length;
    if (shown && this.visitOwn(element, role, box, context)) return;
    if (shown && !isPage && scrolls(element, style)) {
      this.add({ ...itemOf(element, 'scrollable'), state: '', row: undefined }, box, context);
      Object.assign(context, { top: Math.max(context.top, box.top), bottom: Math.min(context.bottom, box.bottom) });
    }
    const clickable = shown && !outer.mute && !CONTROLS.has(role) && !GROUPS.has(role) && box.width > 0 && seemsClickable(element, style.cursor, outer.cursor);
    if (clickable) this.endRun();
    const first = clickable && this.items[start]?.element !== element ? this.items.length : -1;
    this.visitChildren(element, box, context, shown && !context.mute);
    if (breaks || clickable) this.endRun();
    if (first >= 0) this.foldClickable(element, box, context, first, style.cursor !== outer.cursor);
  }

  /** Notes the group or row that an element opens. */
  private enter(element: Element, role: string, style: CSSStyleDeclaration, context: Context): void {
    if (GROUPS.has(role)) {
      const name = nameOf(element, role);
      if (name || ALWAYS_GROUPED.test(role)) context.groups = [...context.groups, name ? `${role} ${quote(name, 60)}` : role];
    }
    if (DIALOGS.has(role)) {
      context.dialog = true;
      this.topic = clip(spokenText(element), 200);
    }
    if (role === 'row') context.inTableRow = true;
    if (isRow(element) || (context.list === undefined && style.display !== 'inline' && (element.parentElement?.childElementCount ?? 0) > 15 && isRepeated(element))) {
      const place = this.lists.get(element.parentElement) ?? { list: this.lists.size + 1, nth: 0 };
      place.nth++;
      this.lists.set(element.parentElement, place);
      Object.assign(context, place);
    }
    if (element instanceof HTMLLabelElement && element.control && !element.control.matches('[aria-label], [aria-labelledby]')) context.mute = true;
  }

  /** Adds the element's own line, if it has one, and says whether that covers its children too. */
  private visitOwn(element: Element, role: string, box: DOMRect, context: Context): boolean {
    if (CONTROLS.has(role)) {
      this.add(itemOf(element, role), box, context);
      if (element instanceof HTMLSelectElement || isEditor(element)) return true;
      context.mute = true;
      return !COMPOSITE.test(role) && !element.querySelector(INNER_CONTROL);
    }
    if (role === 'heading' && !context.mute) {
      const item = itemOf(element, role);
      if (!context.dialog) this.topic = item.name;
      if (item.name) this.add(item, box, context);
      context.mute = true;
    } else if (role === 'iframe' || role === 'progressbar' || role === 'meter') {
      if (box.width > 3 && box.height > 3) this.add(itemOf(element, role), box, context);
      return true;
    } else if (role === 'img' && !context.mute && nameOf(element, role)) {
      this.add(itemOf(element, role), box, context);
      return true;
    }
    return /^(video|audio|object)$/.test(element.localName);
  }

  private visitChildren(element: Element, box: DOMRect, context: Context, readable: boolean): void {
    const shadow = shadowOf(element);
    if (shadow) watch(shadow);
    const folded = element instanceof HTMLDetailsElement && !element.open;
    for (const child of childrenOf(element)) {
      if (this.items.length >= (this.scope.limit ?? Infinity)) return;
      if (child instanceof Element) this.visit(child, context);
      else if (child instanceof Text && readable && !folded) this.addText(child, element, box, context);
    }
  }

  /** A hidden input is still listed when its label stands in for it, or when it takes files. */
  private visitHidden(element: Element, role: string, context: Context): void {
    if (!(element instanceof HTMLInputElement) || !/^(checkbox|radio|file)$/.test(element.type)) return;
    const standIn = visibleLabel(element) ?? (element.type === 'file' ? parentOf(element) : null);
    if (standIn) this.add(itemOf(element, role), standIn.getBoundingClientRect(), context);
  }

  /** Plain content becomes one clickable thing. Around real controls, only the cursor is trusted. */
  private foldClickable(element: Element, box: DOMRect, context: Context, first: number, pointed: boolean): void {
    const inside = this.items.slice(first);
    const plain = inside.length <= 4 && !inside.some((item) => isActionable(item) || item.role === 'iframe');
    const hasOwnText = inside.some((item) => !isActionable(item));
    if (!plain && !(hasOwnText && (pointed || element.hasAttribute('draggable')))) return;
    const item = itemOf(element, 'clickable');
    // Several things that are alike may each take the click, as a menu's do.
    const covered = plain && !item.name.endsWith('…') && !(inside.length > 1 && inside.every((one) => one.element !== element && isRepeated(one.element)));
    if (!covered) item.name = clip(item.name, 60);
    if (element.getAttribute('draggable') === 'true') item.state = tidy(item.state + ' draggable');
    this.items.splice(first, covered ? inside.length : 0, this.placed(item, box, context));
  }

  private placed(item: Item, box: DOMRect, context: Context): Item {
    const { groups, list, nth } = context;
    return Object.assign(item, { groups: groups.length ? groups : undefined, list, nth, topic: this.topic, place: context.dialog ? 'dialog' : placeOf(box, context) });
  }

  private add(item: Item, box: DOMRect, context: Context): void {
    this.endRun();
    this.items.push(this.placed(item, box, context));
  }

  private addText(node: Text, element: Element, box: DOMRect, context: Context): void {
    if (this.run) this.run.name += node.data;
    else if (node.data.trim()) this.run = this.placed({ element, node, name: node.data }, box, context);
  }

  private separate(gap: string): void {
    if (this.run) this.run.name += gap;
  }

  endRun(): void {
    const run = this.run;
    this.run = undefined;
    if (!run) return;
    run.name = clip(tidy(run.name).replace(/( \|)+$/, ''), TEXT_LENGTH);
    // Commas and brackets between links say nothing.
    if (/[^\s,.;:|·•»«›()[\]]/.test(run.name)) this.items.push(run);
  }
}

function placeOf(box: DOMRect, view: Context): 'above' | 'below' | undefined {
  if (box.width === 0 && box.height === 0) return undefined;
  if (box.bottom <= view.top) return 'above';
  return box.top >= view.bottom ? 'below' : undefined;
}
