// What stands around an element and says which of its like it is: rows, captions and neighbours.
import { columnOf, headedCellsOf } from './columns';
import { childrenOf, clip, closest, contains, isRendered, labelsOf, parentOf, referenced, tidy } from './dom';
import { MESSAGE } from './roles';
import { isRow as isCalledRow } from './rows';
import { select } from './searches';
import { isSensitive } from './sensitive';

export const CONTROL = 'a[href], button, input:not([type=hidden]), select, textarea, summary, [contenteditable], [role=button], [role=link], [role=checkbox], [role=switch], [role=radio], [role=tab], [role=option], [role=combobox], [role=treeitem], [role=slider], [role^=menuitem]';
const FIELD = 'input:not([type=hidden], [type=submit], [type=button]), select, textarea, [contenteditable=true]';
const BUTTON = 'button, [role=button], a:not([href]), a[href="#"], a[href^="javascript:"]';
const HEADING = 'h1, h2, h3, h4, h5, h6, [role=heading], legend, caption';
const MOST_RUNS = 14;
const MOST_PEERS = 60;
const WIDEST_ARROW = 50;

export interface Level {
  /** A line of a grid has none. */
  element?: Element;
  runs: string[];
  /** The markup calls it a row. */
  declared: boolean;
  /** Another row has the same control. */
  twin: boolean;
  /** The other rows' runs, while recording. */
  peers?: string[][];
  cells?: { heading: string; runs: string[] }[];
  commands?: string[];
}

/** Neither the link that names a tree's row nor a table that only lays out a cell is a row of its own. */
const isRow = (element: Element) => isCalledRow(element) && !element.matches('li > a[role=treeitem], td tr:only-child');

export const isDialog = (element: Element) =>
  element.matches('dialog, [role=dialog], [role=alertdialog], [aria-modal=true]') ||
  (element !== document.body && /(^|[\s_-])(modal|dialog)($|\s)/i.test(element.getAttribute('class') ?? ''));

const isBoundary = (element: Element) => element === document.body || element.matches('main, [role=main]') || isDialog(element);

/** An element's runs of text, or in a row that has only fields their values. Those of buttons come last: they say what can be done, not to what. */
export function runsOf(element: Element, skip: (inner: Element) => boolean = () => false): string[] {
  const [plain, pressed, values]: string[][] = [[], [], []];
  const showing = isRendered(element);
  let budget = 250;
  const visit = (node: Node, into: string[]): void => {
    const isValue = node instanceof HTMLInputElement && isRow(element) && /^(text|email|url|tel)$/.test(node.type) && !isSensitive(node);
    if (node instanceof Element && node !== element && (skip(node) || /^(script|style|select|textarea|svg)$/.test(node.localName) || (showing && !isRendered(node)))) return;
    if (node instanceof Text || isValue) {
      const text = tidy(node instanceof Text ? node.data : node.value);
      if (/[\p{L}\p{N}]/u.test(text)) (isValue ? values : into).push(clip(text, 300));
    } else if (node instanceof Element) {
      for (const child of childrenOf(node)) if (plain.length < MOST_RUNS && budget-- > 0) visit(child, node.localName === 'button' ? pressed : into);
    }
  };
  visit(element, plain);
  return [...plain, ...(plain.some((run) => /\p{L}/u.test(run)) ? [] : values), ...pressed].slice(0, MOST_RUNS);
}

const shapeOf = (element: Element) => (element.childElementCount === 1 ? [element.children[0], ...element.children[0].children] : [...element.children]).slice(0, 3).map((child) => child.localName).join();

/** Class names may be made up afresh for each element, so the shape counts too. */
function isAlike(a: Element, b: Element): boolean {
  if (a.localName !== b.localName || /^t[dh]$/.test(a.localName)) return false;
  return a.classList[0] === b.classList[0] ? a.firstElementChild?.localName === b.firstElementChild?.localName : shapeOf(a).includes(',') && shapeOf(a) === shapeOf(b);
}

/** The things like an element beside it. Those that have a twin of `control` are, whatever they look like. */
export function peersOf(element: Element, control?: Element): Element[] {
  const peers: Element[] = [];
  for (const side of ['previousElementSibling', 'nextElementSibling'] as const) {
    let sibling = element[side];
    for (let step = 0; sibling && step < MOST_PEERS; step++, sibling = sibling[side]) {
      const isKin = sibling.localName === element.localName && !/^t[dh]$/.test(element.localName);
      if (isKin && (isRow(element) || isAlike(element, sibling) || (control && step < 3 && hasTwin(sibling, control)))) peers.push(sibling);
    }
  }
  return peers;
}

function wordingOf(element: Element): string {
  if (element.matches(FIELD)) return tidy(labelsOf(element)[0]?.textContent ?? element.getAttribute('placeholder'));
  return tidy(element instanceof HTMLInputElement ? element.value : element.textContent);
}

/** The words of an icon's tooltip, without its shortcut. */
const hintOf = (element: Element) => tidy((element.getAttribute('aria-label') || element.getAttribute('title') || element.getAttribute('data-original-title'))?.replace(/\(.*\)/, '')).split(' ').filter(Boolean);

function isTwin(other: Element, control: Element): boolean {
  if (other.localName !== control.localName || other.getAttribute('type') !== control.getAttribute('type') || wordingOf(other) !== wordingOf(control)) return false;
  if (wordingOf(control) || control.matches(`${FIELD}, [aria-checked]`)) return true;
  // "Delete Alice" and "Delete Bob" are one command, where "Bold" and "Link" are two.
  const [ours, theirs] = [hintOf(control), hintOf(other)];
  return !ours.length || ours.some((word) => theirs.includes(word));
}

const hasTwin = (peer: Element, control: Element) => [...peer.getElementsByTagName(control.localName)].slice(0, 40).some((other) => isTwin(other, control));

/** A selector of the tags from one element down to another. */
export function pathDown(from: Element, to: Element): string {
  const steps: string[] = [];
  for (let part: Element | null = to; part && part !== from; part = part.parentElement) steps.unshift(CSS.escape(part.localName));
  return [':scope', ...steps].join('>');
}

/** Records have their commands in the same place, where two parts of a form may each have an "Add" somewhere. */
const hasTwinInPlace = (element: Element, peers: Element[], control: Element) =>
  peers.slice(0, 12).some((peer) => [...peer.querySelectorAll(pathDown(element, control))].some((other) => isTwin(other, control)));

/** Whether something is another command of the same bar as a control. Its wording says nothing of the record. */
function isCommandBeside(part: Element, control: Element): boolean {
  if (part.matches('button, [role=button]')) return true;
  const isKin = part.localName === control.localName && part.parentElement === control.parentElement;
  return isKin && !part.matches('a[href]:not([href="#"], [href^="javascript:"])') && getComputedStyle(part).cursor === 'pointer';
}

/** In a grid with no element for each row, the cells of each line. That of `cell` comes first. */
function linesAround(cell: Element): Element[][] {
  const grid = cell.parentElement;
  if (!grid || grid.childElementCount < 4 || !getComputedStyle(grid).display.endsWith('grid')) return [];
  const cells = [...grid.children];
  const lines: Element[][] = [];
  let bottom = -Infinity;
  for (const one of cells.slice(Math.max(0, cells.indexOf(cell) - 100), cells.indexOf(cell) + 100)) {
    const box = one.getBoundingClientRect();
    if (!box.height) continue;
    if (box.top >= bottom - 1) lines.push([]);
    lines.at(-1)!.push(one);
    bottom = Math.max(bottom, box.bottom);
  }
  const own = lines.find((line) => line.includes(cell));
  return own && own.length > 1 ? [own, ...lines.filter((line) => line !== own)] : [];
}

/** The line of such a grid as a row, if the same control comes once in each. A grid of cards has it in every cell. */
function lineLevel(cell: Element, control: Element, withPeers: boolean): Level | undefined {
  const [own, ...others] = linesAround(cell);
  const holdsTwin = (one: Element) => one !== cell && (cell === control ? isTwin(one, control) : hasTwin(one, control));
  if (!own || own.some(holdsTwin) || !others.some((line) => line.some(holdsTwin))) return undefined;
  const runsIn = (line: Element[]) => line.flatMap((one) => (one === control ? [] : runsOf(one, (part) => part === control))).slice(0, MOST_RUNS);
  return { runs: runsIn(own), declared: false, twin: true, peers: withPeers ? others.map(runsIn) : undefined };
}

/** A side bar and the main part of a page may be built alike. Two tall cards have the same commands. */
function isPagePart(element: Element, [peer, third]: Element[], control: Element): boolean {
  const isCommand = !!wordingOf(control) || (control.matches(CONTROL) && !control.matches(FIELD));
  return !third && element.clientHeight > 0.6 * innerHeight && !(isCommand && hasTwin(peer, control));
}

/** What the buttons after a control say. One that says something else in each row names its record. */
function commandsAfter(control: Element, row: Element, peers: Element[]): string[] {
  const [own, ...others] = [row, ...peers.slice(0, 12)].map((one) => [...one.querySelectorAll(BUTTON)].slice(0, MOST_RUNS));
  const isCommand = (button: Element, at: number) =>
    others.some((theirs) => theirs.some((other) => isTwin(other, button))) || others.every((theirs) => !theirs[at]);
  const follows = (button: Element) => control.compareDocumentPosition(button) & Node.DOCUMENT_POSITION_FOLLOWING;
  return own.filter((button, at) => follows(button) && isCommand(button, at)).flatMap((button) => runsOf(button));
}

export const cellsOf = (row: Element) => headedCellsOf(row).map(({ cell, heading }) => ({ heading, runs: runsOf(cell) }));

/** The repeated things around a control, innermost first. A level leaves out the rows inside it. */
export function levelsOf(control: Element, withPeers: boolean): Level[] {
  const levels: Level[] = [];
  const inner = new Set<Element>();
  /** A list that only lays out the parts of one record, so that its items of plain text are no rows. */
  let layout: Element | null | undefined;
  const isInnerRow = (part: Element) => inner.has(part) || (isRow(part) && (part.parentElement !== layout || !!part.querySelector(CONTROL)));
  let element: Element | null = control;
  for (let step = 0; element && step <= 16 && levels.length < 4 && (element === control || !isBoundary(element)); step++, element = parentOf(element)) {
    const line = levels.some(({ twin }) => twin) ? undefined : lineLevel(element, control, withPeers);
    if (line?.runs.length) {
      levels.push(line);
      for (const cell of element.parentElement!.children) inner.add(cell);
      continue;
    }
    if (element === control) continue;
    const declared = isRow(element);
    const peers = peersOf(element, control);
    if (!declared && (!peers.length || isPagePart(element, peers, control))) continue;
    const runs = runsOf(element, (part) => part === control || isInnerRow(part));
    const peerRuns = (peer: Element) => runsOf(peer, (part) => !layout && isRow(part));
    // What shows no text beside it may be the same bar for a phone, or another tab's.
    const twin = peers.slice(0, 12).some((peer) => hasTwin(peer, control) && (declared || (isRendered(peer) && peerRuns(peer).length > 0)));
    // A bar of commands is not the record that they act on, even where the markup calls it a row.
    const isPart = !levels.length && (twin ? !hasTwinInPlace(element, peers, control) : !declared || closest(parentOf(element), isRow));
    if (isPart && !runsOf(element, (part) => part === control || isCommandBeside(part, control)).length) {
      if (declared) layout = element.parentElement;
      continue;
    }
    if (!runs.length) continue;
    const shown = withPeers ? { peers: peers.map(peerRuns), commands: commandsAfter(control, element, peers) } : {};
    levels.push({ element, runs, declared, twin, cells: cellsOf(element), ...shown });
    for (const row of [element, ...peers]) if (declared || twin || row !== element) inner.add(row);
  }
  return levels;
}

/** The text of the smallest thing around a control that has any, unless that is a whole list or page. */
export function nearOf(control: Element): string[] {
  let element = parentOf(control);
  for (let step = 0; element && step < 4 && element !== document.body; step++, element = parentOf(element)) {
    const runs = runsOf(element, (part) => part === control || isRow(part) || isCommandBeside(part, control));
    if (runs.length) return runs.length > 6 ? [] : runs;
    if (isBoundary(element)) break;
  }
  return [];
}

/** Whether a press on the middle of an element would go to a control. */
function wouldPress(element: Element, control: Element): boolean {
  const [own, its] = [element, control].map((one) => one.getBoundingClientRect());
  return contains(control, element) || Math.abs(own.x + own.width / 2 - its.x - its.width / 2) < its.width / 2;
}

/** The column of the cell whose whole value an element shows, unless that cell is the one that names its row. */
export function dataColumnOf(element: Element): string {
  let cell = element.closest('td, [role=gridcell], [role=cell]');
  if (!cell || [...cell.querySelectorAll(CONTROL)].some((control) => wouldPress(element, control))) return '';
  const shown = String(runsOf(element));
  if (shown !== String(runsOf(cell)) || (!shown && element.clientWidth < cell.clientWidth / 2)) return '';
  while ((cell = cell?.previousElementSibling ?? null)) if (/\p{L}/u.test(cell.textContent)) return columnOf(element);
  return '';
}

/** A widget keeps the field that it replaces, out of sight, between itself and their label. */
function isReplaced(element: Element): boolean {
  if (!element.matches(FIELD)) return false;
  const isSqueezed = element.localName === 'select' && element.clientWidth < 3;
  const isPushedOut = element.getBoundingClientRect().right + scrollX < 0;
  return !isRendered(element) || element.matches('[aria-hidden=true], select[tabindex^="-"]') || isSqueezed || isPushedOut;
}

/** Such as an editor's line numbers. */
const isOrnament = (element: Element) => element.ariaHidden === 'true' && !/\p{L}/u.test(element.textContent);

/** The text that a person would take for the label of a field or a value, whatever the markup says. */
export function besideOf(element: Element, after = false): string {
  const column = columnOf(element);
  if (column) return column;
  let from: Element | null = element;
  for (let step = 0; from && step < 4 && !isBoundary(from) && !isRow(from); step++, from = parentOf(from)) {
    const next = (node: Node) => (after ? node.nextSibling : node.previousSibling);
    for (let node = next(from); node; node = next(node)) {
      if (node instanceof Element && (isReplaced(node) || isOrnament(node) || node.matches(MESSAGE))) continue;
      if (node instanceof Element && (node.matches(`${CONTROL}, h1`) || [...node.querySelectorAll(CONTROL)].some(isRendered))) return '';
      const text = node instanceof Element ? (isRendered(node) ? runsOf(node).join(' ') : '') : node instanceof Text ? tidy(node.data) : '';
      if (/[\p{L}\p{N}]/u.test(text)) return text.length > 80 ? '' : text;
    }
    if ([...(from.parentElement?.querySelectorAll(FIELD) ?? [])].slice(0, 8).filter((field) => !isReplaced(field)).length > 1) break;
  }
  return '';
}

/** The label of the form item that a control has to itself, however deep a toolkit has wrapped it. */
export function itemLabelOf(control: Element): string {
  const isOther = (field: Element) => !contains(control, field) && !isReplaced(field) && !(field.matches('[type=radio]') && control.matches('[type=radio]'));
  // A narrow one with no text is the control's own arrow.
  const isOtherDropdown = (other: Element) => !contains(control, other) && !contains(other, control) && isRendered(other) && (!!tidy(other.textContent) || other.clientWidth > WIDEST_ARROW);
  let item: Element | null = control;
  // A list of tags has an item with no text for its input.
  const isRecord = (outer: Element) => isRow(outer) && !!tidy(outer.textContent);
  for (let step = 0; item && step < 12 && !isBoundary(item) && !isRecord(item); step++, item = parentOf(item)) {
    if (item.childElementCount > 12 || [...item.querySelectorAll(FIELD)].some(isOther)) break;
    const dropdowns = [...item.querySelectorAll('[role=combobox], [aria-haspopup=listbox]')];
    if (dropdowns.some((one) => !isReplaced(one) && isOtherDropdown(one))) break;
    const labels = [...item.querySelectorAll('label')].filter((label) => isRendered(label) && !label.querySelector(FIELD) && label.control?.getAttribute('type') !== 'radio');
    const texts = new Set(labels.map((label) => tidy(label.textContent)).filter(Boolean));
    if (texts.size) return texts.size === 1 && labels.every((label) => !label.control || contains(item!, label.control)) ? clip([...texts][0], 80) : '';
  }
  return '';
}

const givenName = (element: Element) => tidy(referenced(element, 'aria-labelledby').map((label) => label.textContent).join(' ') || element.getAttribute('aria-label'));

/** A heading, or the one in a bar that holds little else. */
function headingIn(element: Element): Element | undefined {
  if (element.matches(HEADING)) return element;
  const heading = element.childElementCount < 6 && !element.matches('section, article, aside, nav, form, fieldset') ? element.querySelector(HEADING) : null;
  const little = heading && !element.querySelector(FIELD) && tidy(element.textContent).length < tidy(heading.textContent).length + 40;
  return little ? heading : undefined;
}

/** The titles of the sections, groups and dialogs around an element, nearest first. The page's own is left out. */
export function captionsOf(element: Element): string[] {
  const captions: string[] = [];
  for (let from: Element | null = element; from && from !== document.body && captions.length < 4; from = parentOf(from)) {
    if (from !== element && from.matches('section, form, fieldset, aside, [role=group], [role=radiogroup], [role=region], [role=tabpanel]')) captions.push(...[givenName(from)].filter(Boolean));
    if (isDialog(from)) {
      // Some dialogs are labelled by all that is in them.
      const [given, first = ''] = [givenName(from), runsOf(from)[0]];
      captions.push(tidy(from.querySelector(HEADING)?.textContent) || (given && !given.startsWith(first) ? given : first));
      break;
    }
    let sibling = isRow(from) ? null : from.previousElementSibling;
    for (let step = 0; sibling && step < 40; step++, sibling = sibling.previousElementSibling) {
      const heading = isAlike(from, sibling) ? undefined : headingIn(sibling);
      if (!heading || !isRendered(heading)) continue;
      if (heading.localName !== 'h1') captions.push(runsOf(heading).join(' '));
      break;
    }
  }
  return [...new Set(captions.filter(Boolean).map((caption) => clip(caption, 100)))];
}

/** The controls nearest to one, from the smallest thing that holds any. */
export function fellowsOf(control: Element): Element[] {
  let element = parentOf(control);
  for (let step = 0; element && step < 6; step++, element = parentOf(element)) {
    const all = select(CONTROL, element);
    const first = all.findIndex((other) => !(other.compareDocumentPosition(control) & Node.DOCUMENT_POSITION_FOLLOWING));
    const at = first < 0 ? all.length : first;
    const apart = (some: Element[]) => some.filter((other) => !contains(other, control) && !contains(control, other));
    const fellows = [...apart(all.slice(Math.max(0, at - 20), at)).slice(-3), ...apart(all.slice(at, at + 200)).slice(0, 3)];
    if (fellows.length || isBoundary(element)) return fellows;
  }
  return [];
}

export const groupOf = (element: Element) => closest(element, (outer) => outer.localName === 'form' || isDialog(outer));

export function pathOf(element: Element): string {
  const steps: string[] = [];
  for (let at: Element | null = element; at && at !== document.body && steps.length < 8; at = parentOf(at)) steps.unshift(at.localName);
  return steps.join('/');
}
