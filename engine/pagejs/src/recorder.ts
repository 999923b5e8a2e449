// Records a demonstration. It heeds only input that the browser vouches for, so a page cannot forge any.
import { isAnnounced } from './announcing';
import { backdropOf } from './background';
import { buttonOf, highlight, placeBanner, showBanner, type BannerState } from './banner';
import { closest, contains, elementAt, focused, isFrame, isRendered, queryAll, rootsIn, shadowOf, tidy } from './dom';
import { tellCopied } from './copying';
import { diagramAround, isShape, shapeAt } from './diagrams';
import { activeOption, highlightedUnder } from './dropdowns';
import { inputUnder, surfaceOf } from './editors';
import {
  catchKeys, catchText, drop, enter, isEntering, isKeyCatcher, isMultiline, leave, noteEdit, notePaste, takesValue, tellPrefilled,
  tellValue,
} from './entries';
import { expectHeartbeat } from './heartbeat';
import { hasSuspects, suspect } from './hosts';
import { nameOf } from './names';
import { forgetPresses, hasPickedLooseDay, notePress, settleOperation } from './operations';
import { PRESSES } from './presses';
import { identified } from './refs';
import { isHovering, noteCause, noteMutations, noteShowing, takeReveals } from './reveals';
import { isControl, isDisabled, isEditor, roleOf } from './roles';
import { isRow } from './rows';
import { isSensitive, rememberSensitive } from './sensitive';
import { isClickable, kindOf, wrapperOf } from './sight';
import { isChecked, valueOf } from './state';
import { CONTROL, runsOf } from './surroundings';
import { listAround, visibleText } from './survey';
import { noted, noteStir, toldText, tell, tellDeed, tellPage } from './telling';

const DRAG_DISTANCE = 10;
/** The longest that systems wait, by default, for the second press of a double click. */
const DOUBLE_CLICK = 500;
const EDITING = /^(Backspace|Delete|Home|End|Arrow(Left|Right)|Insert)$/;
const NO_KEY = /^(Shift|Control|Alt|AltGraph|Meta|CapsLock|Dead|Process|Unidentified|F5|F11|F12|Page(Up|Down))$/;

let state: BannerState | null = null;
let pressed: { element: Element; x: number; y: number; text: string; native?: boolean } | undefined;
let lastClick: { element: Element; told: Record<string, unknown>; text: string; at: number } | undefined;
/** The texts of what was last dragged and of its goal, and their order before that. */
let dragged: { texts: string[]; side: string } | undefined;
/** What a press has picked. It is told only once the press is over, since the telling ends the picking. */
let picked: Record<string, unknown> | undefined;
let pickEnding: number | undefined;
let lastInput = -Infinity;
let lastSubmit = -Infinity;
let lastKey = '';
/** Enter in a box of several lines starts a line or sends the text. Only what follows tells which. */
let sending: { box: Element; lines: string; at: number } | undefined;
let recorded: Document | undefined;
let looking: number | undefined;
let upkeep: number | undefined;

const under = (event: Event) => (event instanceof MouseEvent ? elementAt(event.clientX, event.clientY) : null);

/** Text that a component puts in its slot is, to a press, inside whatever is around that slot. */
function slotOf(host: Element): Element | null | undefined {
  return [...host.childNodes].find((node): node is Text => node instanceof Text && !!node.data.trim())?.assignedSlot;
}

/** Whether something only listens on behalf of its parts, as a list does for its items. A press on its middle would hit another. */
function listensFor(outer: Element, part: Element): boolean {
  const text = tidy(part.textContent);
  return !!text && text !== tidy(outer.textContent) && getComputedStyle(outer).cursor !== 'pointer' && !isRow(outer);
}

/** The field that a box is only the frame of. A press on the frame puts the caret there. */
function fieldFramedBy(box: Element): Element | undefined {
  const [only] = box.children;
  return box.childElementCount === 1 && only.localName === 'input' && kindOf(only) === 'text' && isRendered(only) && !tidy(box.textContent) && box.clientHeight < 60 ? only : undefined;
}

/** The thing that a press on an element is meant for. */
function meant(found: Element): Element {
  if (found instanceof HTMLOptionElement) return found.closest('select') ?? found;
  if (found === document.documentElement && isEditor(document.body)) return document.body;
  // A code editor's lines are its text, and no name of it.
  const typedInto = inputUnder(found);
  if (typedInto && !found.closest(CONTROL)) return typedInto;
  const control = closest(slotOf(found) ?? found, (outer) => isEditor(outer) || outer instanceof HTMLLabelElement || (isControl(outer) && roleOf(outer) !== 'listbox'));
  // The arrow that opens a branch does something else than the branch's name does.
  const isTwisty = !!control && roleOf(control) === 'treeitem' && found !== control && !tidy(found.textContent) && isClickable(found);
  if (control && !isTwisty) return (control instanceof HTMLLabelElement && control.control) || wrapperOf(control) || control;
  const part = fieldFramedBy(found) ?? shapeAt(found);
  if (part) return part;
  // The room between a diagram's shapes is its frame's, whichever layer listens there.
  const diagram = closest(found, isShape) ? undefined : diagramAround(found);
  if (diagram && found.getBoundingClientRect().width > 0.9 * diagram.getBoundingClientRect().width) return diagram.parentElement!;
  const clickable = closest(found, (outer) => isClickable(outer) || outer.matches('[role=gridcell][tabindex]'));
  return clickable && tidy(clickable.textContent).length < 300 && !listensFor(clickable, found) ? clickable : (found.closest('svg')?.parentElement ?? found);
}

function pickedBy(found: Element): Element {
  return state?.picking === 'list' ? listAround(found) : state?.picking === 'value' ? found : meant(found);
}

/** All that a new line would change in a box. A code editor's unseen input shows nothing of it. */
const linesIn = (box: Element) =>
  isEditor(box) ? `${box.querySelectorAll('*').length} ${box.textContent}` : (box as HTMLTextAreaElement).value;

function settleSending(): void {
  if (!sending) return;
  const { box, lines, at } = sending;
  sending = undefined;
  const isKept = box.isConnected && !!valueOf(box).trim();
  if (isKept && (linesIn(box) !== lines || surfaceOf(box))) return;
  drop();
  tell({ type: 'key', key: 'Enter', ago: Math.round(performance.now() - at) });
}

function tellPress(element: Element, type: string, checked = !isChecked(element)): void {
  const kind = kindOf(element);
  const reveals = takeReveals(element);
  for (const host of reveals) if (host !== 'scroll') tell({ type: 'hover', ...noted(host, 'press') });
  if (element.matches('button, [type=submit], [role=button]')) tellPrefilled(element);
  if (element.localName === 'canvas') tell({ type: 'gap', text: 'A press on a drawing area is known only by its place, so it cannot be repeated safely.' });
  const ticks = type === 'click' && (kind === 'check' || kind === 'radio');
  const [note, scrolled, backdrop] = [noted(element), reveals.includes('scroll'), backdropOf(element)];
  const told = { type: ticks ? 'check' : type, ...note, checked: ticks && (checked || kind === 'radio'), scrolled, backdrop };
  tellDeed(told);
  notePress(element, note.node);
  lastClick = told.type === 'click' ? { element, told, text: toldText(), at: lastInput } : undefined;
}

/** A page may time a double click itself, and would miss one whose second press had to wait to be described. */
function tellAgain(element: Element): boolean {
  const first = lastClick;
  lastClick = undefined;
  if (first?.element !== element || lastInput - first.at > DOUBLE_CLICK || visibleText() !== first.text) return false;
  tell({ ...first.told, fresh: false, scrolled: false });
  notePress(element, first.told.node);
  return true;
}

/** Tells what the last press came to, before the person does anything else. */
function settlePress(): void {
  settleOperation(isEntering);
  if (!hasPickedLooseDay()) return;
  const text = 'A day was picked in a calendar that fills no field. A run picks that number in whichever month it then shows.';
  tell({ type: 'gap', text });
}

function onPointerDown(event: PointerEvent): void {
  const found = under(event);
  if (!found || isFrame(found) || event.button > 2) return;
  const element = meant(found);
  if (!isEntering(element)) leave();
  const onScrollBar = found.clientWidth > 0 && found.scrollHeight > found.clientHeight && event.offsetX > found.clientWidth;
  pressed = undefined;
  if (onScrollBar || isDisabled(element)) return;
  const type = ['click', 'middle_click', 'right_click'][event.button];
  if (kindOf(element) !== 'choice' && !(type === 'click' && tellAgain(element))) tellPress(element, type);
  if (takesValue(element)) enter(element);
  pressed = { element, x: event.clientX, y: event.clientY, text: toldText() };
}

/** Ends a press, which may turn out to have been a drag, a selection of text, or nothing. */
function onRelease(event: MouseEvent): void {
  const from = pressed;
  if (!from || (from.native && event.type !== 'drop' && event.type !== 'dragend')) return;
  pressed = undefined;
  const isInPlace = event.type === 'pointerup' && Math.hypot(event.clientX - from.x, event.clientY - from.y) < DRAG_DISTANCE;
  // An element that is drawn anew under the pointer gets no click.
  if (isInPlace) return from.element.isConnected ? undefined : tell({ type: 'lost' });
  if (takesValue(from.element)) {
    if (isEditor(from.element) && !getSelection()?.isCollapsed) tell({ type: 'gap', text: 'Text that is selected with the mouse is not recorded. Select it with the keyboard.' });
    return tellValue();
  }
  // What is dragged often follows the pointer, and so lies over the goal.
  const beneath = document.elementsFromPoint(event.clientX, event.clientY).find((one) => !contains(from.element, one) && !contains(one, from.element) && tidy(one.textContent) !== tidy(from.element.textContent));
  const selects = !from.native && !getSelection()?.isCollapsed;
  if (!from.native && !beneath && contains(from.element, under(event)) && isControl(from.element)) return;
  const goal = beneath ?? displaced(from.element, event.clientY > from.y || event.clientX > from.x + 50);
  if (!goal || selects || !/pointerup|drop/.test(event.type)) return tell({ type: 'undo' });
  tell({ type: 'drag', to: noted(meant(goal), 'press') });
  const texts = [from.element, meant(goal)].map((one) => runsOf(one)[0] ?? '');
  dragged = { texts, side: sideOf(texts, from.text) };
}

/** On which side of the second text the first stands in a page's, if each is there once. */
function sideOf(texts: string[], page: string): string {
  const [own, goal] = texts.map((text) => (text && page.indexOf(text) === page.lastIndexOf(text) ? page.indexOf(text) : -1));
  return own < 0 || goal < 0 ? '' : own < goal ? 'before' : 'after';
}

/** Where a drag has left a thing shows only once the page has had its turn. */
function settleDrag(): void {
  const side = dragged && sideOf(dragged.texts, visibleText());
  if (side && dragged?.side && side !== dragged.side) tell({ type: 'landed', text: side });
  dragged = undefined;
}

/** A list that reorders during a drag leaves the row under the pointer, beside the one that it passed last. */
function displaced(element: Element, onwards: boolean): Element | null {
  const row = element.closest('li, tr, [draggable=true]') ?? element;
  return onwards ? row.previousElementSibling : row.nextElementSibling;
}

/** A click with no press before it came from the keyboard. */
function onClick(event: MouseEvent): void {
  const element = focused();
  if (event.detail > 0 && (meant(under(event) ?? document.body) as HTMLButtonElement).type === 'submit') lastSubmit = event.timeStamp;
  if (event.detail > 0 || !element || !contains(event.composedPath()[0] as Element, element) || takesValue(element)) return;
  tellPress(element, 'click', element instanceof HTMLInputElement ? element.checked : undefined);
}

function onKey(event: KeyboardEvent): void {
  const element = focused() ?? document.documentElement;
  const chord = (event.ctrlKey || event.metaKey || event.altKey) && !event.getModifierState('AltGraph');
  const { key } = event;
  if (!key || NO_KEY.test(key) || event.isComposing) return;
  const followsArrow = /^Arrow(Up|Down)$/.test(lastKey);
  lastKey = key;
  const [field, catches] = [takesValue(element), isKeyCatcher(element)];
  if (catches) {
    catchKeys(element);
    if (chord ? /^v$/i.test(key) : key.length === 1 || (key === 'Backspace' && catchText(element, null))) return;
  } else if (field) {
    enter(element);
    const edits = chord ? /^[cvxzy]$/i.test(key) || (key === 'a' && !isEditor(element)) || event.altKey : key.length === 1 || (key.startsWith('Arrow') && roleOf(element) !== 'combobox');
    if (edits || EDITING.test(key) || (element instanceof HTMLSelectElement && key !== 'Tab')) return;
    if (key === 'Enter' && !chord && isMultiline(element)) {
      tellValue();
      if (valueOf(element).trim()) sending = { box: element, lines: linesIn(element), at: performance.now() };
      return lookSoon();
    }
  } else if (!chord && /^(Enter| )$/.test(key) && isControl(element)) {
    // A native control answers with a click, which is recorded instead.
    if (!element.matches('a[href], button, input, summary')) tellPress(element, 'click');
    return;
  } else if (!chord && (key === ' ' || (key.startsWith('Arrow') && (element === document.body || kindOf(element) === 'radio')))) {
    return;
  }
  leave();
  const [option] = key === 'Enter' ? [...activeOption(element), ...(field && followsArrow ? highlightedUnder(element) : [])] : [];
  if (option) return tellPress(option, 'click');
  if (key === 'Enter') tellPrefilled(element);
  const held = [(event.ctrlKey || event.metaKey) && (field || catches ? 'ControlOrMeta' : event.ctrlKey ? 'Control' : 'Meta'), event.altKey && 'Alt', event.shiftKey && (chord || key.length > 1) && 'Shift'];
  tellDeed({ type: 'key', key: [...held.filter(Boolean), key === ' ' ? 'Space' : key].join('+'), ...(isControl(element) && !catches && key !== 'Tab' ? noted(element) : {}) });
}

function onValue(event: Event): void {
  const source = event.composedPath()[0] as Element;
  const element = shadowOf(source) ? (focused() ?? source) : source;
  if (element instanceof HTMLInputElement && element.type === 'file') return void (event.type === 'change' && tellFiles(event));
  if (event instanceof InputEvent && event.type === 'beforeinput' && event.inputType === 'insertText' && isKeyCatcher(element)) catchText(element, event.data ?? '');
  if (!(element instanceof Element) || !takesValue(element)) return;
  // A script's edit command sends a trusted input event too, but no beforeinput.
  if (event.type === 'beforeinput') {
    if (isMultiline(element) || (event as InputEvent).inputType !== 'insertLineBreak') enter(element);
    return void (isMultiline(element) && noteEdit());
  }
  if (element.matches(':autofill')) enter(element, '');
  if (!isEntering(element) || sending) return;
  tellValue(true);
  setTimeout(() => isEntering(element) && !sending && tellValue()); // After a mask has had its turn.
}

function onPaste(event: ClipboardEvent): void {
  const element = focused();
  if (element && isKeyCatcher(element)) catchText(element, event.clipboardData?.getData('text/plain') ?? '');
  else if (element && takesValue(element)) enter(element);
  if (element && isMultiline(element)) noteEdit();
  notePaste();
}

function tellFiles(event: Event): void {
  const input = event.composedPath()[0] as HTMLInputElement;
  if (!state || !input.files?.length) return;
  // With no element, this counts only as the answer to a picker that the person opened.
  tellDeed({ type: 'upload', ...(input.isConnected && event.isTrusted ? noted(input) : {}), values: [...input.files].map((file) => file.name) });
}

/** A picker's input may be in no document, or in a shadow root, where its change would pass unseen. */
export function watchPicker(input: Element): void {
  if (input.getRootNode() !== document) input.addEventListener('change', tellFiles);
}

const HANDLERS: Record<string, (event: never) => unknown> = {
  pointerdown: onPointerDown, pointerup: onRelease, pointercancel: onRelease, dragend: onRelease, click: onClick, keydown: onKey,
  beforeinput: onValue, input: onValue, change: onValue,
  keyup: () => sending || tellValue(),
  dblclick: () => tell({ type: 'double' }),
  dragstart: () => pressed && (pressed.native = true),
  drop: (event: DragEvent) => (!pressed && event.dataTransfer?.files.length ? tell({ type: 'gap', text: 'Files that are dropped on a page are not recorded. Use its button for choosing files.' }) : onRelease(event)),
  paste: onPaste, copy: tellCopied,
  beforeunload: () => settleOperation(isEntering),
  compositionend: (event: CompositionEvent) => focused() && isKeyCatcher(focused()!) && catchText(focused()!, event.data),
  // The browser has kept a form from being sent, so that press came to nothing.
  invalid: (event: Event) => event.timeStamp - lastSubmit < 500 && ((lastSubmit = -Infinity), tell({ type: 'undo' })),
  pointerover: (event: PointerEvent) => lookForRoots([under(event)]),
  focusin: () => lookForRoots([focused()]),
};

function tellPicked(): void {
  if (picked) tellDeed(picked);
  picked = undefined;
}

/** Follows a press that picks an element, to the end of any second one that doubles it. */
function followPick(event: Event, picking: string): void {
  if (event.type === 'pointerup' || event.type === 'pointercancel') pickEnding = setTimeout(tellPicked, DOUBLE_CLICK);
  if (event.type !== 'pointerdown') return;
  clearTimeout(pickEnding);
  const found = under(event);
  if (picked || !found) return;
  const element = pickedBy(found);
  leave();
  highlight(null);
  const kind = picking === 'value' || picking === 'list' ? picking : undefined;
  picked = { type: 'point', ...noted(element, kind), element: identified(element).id };
}

/** Handles what is meant for the banner, or picks an element, and says whether it did. The page sees neither. */
export function intercept(event: Event): boolean {
  if (!state || !event.isTrusted) return false;
  const button = buttonOf(event);
  if (state.picking && event.type === 'pointerover') highlight(button || picked || !under(event) ? null : pickedBy(under(event)!));
  if (!button && !(state.picking && PRESSES.includes(event.type))) return false;
  event.stopImmediatePropagation();
  // The focus stays where it is, so that the page does not take the banner for a reason to close or save.
  if (event instanceof MouseEvent && event.type !== 'pointerdown') event.preventDefault();
  if (!button) {
    followPick(event, state.picking!);
  } else if (event.type === 'click') {
    flush();
    tell({ type: 'banner', text: button });
  }
  return true;
}

function onEvent(event: Event): void {
  if (!state) return;
  if (!event.isTrusted) return noteScripted(event);
  if (intercept(event)) return;
  if (/^(pointerdown|keydown|beforeinput)$/.test(event.type)) {
    lastInput = event.timeStamp;
    tellPicked();
    if (event.type !== 'beforeinput') settleSending();
    settleDrag();
    settlePress();
    if (event.type !== 'pointerdown' && takesValue(focused() ?? document.body)) forgetPresses();
  }
  if (/^(pointer(over|down|up)|keydown|wheel)$/.test(event.type) || (event.type === 'scroll' && event.timeStamp - lastInput > 500)) noteCause(event, under(event));
  HANDLERS[event.type]?.(event as never);
}

function noteScripted(event: Event): void {
  const element = event.composedPath()[0];
  if (event.type === 'change' && element instanceof HTMLInputElement && element.type === 'file') return tellFiles(event);
  if (event.type === 'input' && isAnnounced(event)) enter(element as Element, '');
  if (!/^(input|change)$/.test(event.type) || !(element instanceof Element) || !takesValue(element) || isSensitive(element)) return;
  if (isEntering(element)) tellValue();
  else if (event.timeStamp - lastInput > 1000 && element.checkVisibility()) tell({ type: 'gap', text: `A script, not the person, changed the field ${JSON.stringify(nameOf(element).slice(0, 60))}. That was not recorded.` });
}

function lookForRoots(elements: (Element | null)[]): void {
  for (const element of elements) if (element) suspect(element, element.getBoundingClientRect(), elements.length === 1);
  if (hasSuspects()) tell({ type: 'roots' });
}

const observer = new MutationObserver((records) => {
  // Rewriting a document drops every listener.
  if (records.some((record) => record.target === document)) listen();
  for (const record of records) if (record.attributeName === 'type' && record.oldValue === 'password') rememberSensitive(record.target as Element);
  noteMutations(records);
  if (!isHovering()) noteStir();
  lookSoon();
});

function lookSoon(): void {
  looking ??= setTimeout(() => {
    looking = undefined;
    if (!state) return;
    settleSending();
    if (!pressed) settleOperation(isEntering);
    lookForRoots([...queryAll(':defined').filter((element) => element.localName.includes('-') || !element.firstChild).slice(0, 2000), null]);
    for (const root of rootsIn()) observer.observe(root, { subtree: true, childList: true, characterData: true, attributes: true, attributeOldValue: true });
    noteShowing();
    tellPage();
    tell({ type: 'stirred' });
    placeBanner();
  }, 60);
}

function listen(): void {
  for (const type of new Set([...Object.keys(HANDLERS), ...PRESSES, 'wheel', 'scroll'])) addEventListener(type, onEvent, { capture: true, passive: /wheel|scroll|touch/.test(type) });
  addEventListener('pageshow', greet);
  addEventListener('load', lookSoon);
  observer.observe(document, { subtree: true, childList: true });
}

const greet = () => tell({ type: 'ready' });

/** Tells all that is still untold. */
export function flush(): void {
  if (!state) return;
  tellPicked();
  settleSending();
  settleDrag();
  settlePress();
  tellValue();
  tellPage(true);
}

/** A popup's first page takes over the window, and this script, of the blank one before it. The script may not be run again. */
function followDocument(): void {
  if (state && recorded !== document) record(null);
  recorded = document;
}

/** Starts, changes or ends the recording of this document. It says whether input can be heard here. */
export function record(next: BannerState | null): boolean {
  if (next) followDocument();
  const starts = !state;
  state = next;
  if (!next?.picking) picked = undefined;
  if (window === top) showBanner(next?.text ? next : null);
  if (!next) {
    clearInterval(upkeep);
    clearTimeout(looking);
    looking = undefined;
    observer.disconnect();
    drop();
  } else if (starts) {
    listen();
    lookSoon();
    upkeep = setInterval(placeBanner, 300);
  }
  expectHeartbeat(next, () => record(null));
  // A PDF's viewer is no part of its document.
  return !/pdf/.test(document.contentType) && !document.querySelector('link[href*=pdf_embedder]');
}

/** Runs at the start of each document. The engine answers with the state of the recording. */
export function arrive(): void {
  followDocument();
  if (!state && !record({ text: '', buttons: [] })) tell({ type: 'gap', text: 'What is done in a PDF cannot be recorded.' });
  greet();
}
