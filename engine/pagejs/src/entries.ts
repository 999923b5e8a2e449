// Follows what a person puts into fields. Only the final value counts, however it got there.
import { queryAll } from './dom';
import { isEditor, onlyHearsKeys } from './roles';
import { isSensitive } from './sensitive';
import { kindOf } from './sight';
import { valueOf } from './state';
import { groupOf } from './surroundings';
import { noted, tell, tellDeed } from './telling';

interface Entry {
  field: Element;
  note: Record<string, unknown>;
  before: string;
  told: string;
  pasted?: boolean;
  /** What it held has been typed over, so a value that starts or ends with that does so by chance. */
  replaced?: boolean;
}

let entry: Entry | undefined;
const entered = new WeakSet<Element>();

/** A spreadsheet shows its catcher once the first key has come, and only that key could make it do so again. */
let catcher: Element | undefined;
export const catchKeys = (element: Element) => (catcher = element);
export const isKeyCatcher = (element: Element) => element.matches(':focus') && (element === catcher || onlyHearsKeys(element));

export const takesValue = (element: Element) => /^(text|choice)$/.test(kindOf(element)) && !isKeyCatcher(element);
export const isMultiline = (element: Element) => element instanceof HTMLTextAreaElement || isEditor(element);
export const wasEntered = (element: Element) => entered.has(element);
export const isEntering = (element: Element) => entry?.field === element;

/** Starts to follow a field that the person has turned to. `before` is what it held then. */
export function enter(field: Element, before = valueOf(field)): void {
  if (isEntering(field)) return;
  leave();
  entry = { field, note: noted(field), before, told: before };
}

export const notePaste = () => entry && (entry.pasted = true);

/** To be called before each edit, while the selection is still there. */
export function noteEdit(): void {
  if (!entry) return;
  const { field, before } = entry;
  const selected = field instanceof HTMLTextAreaElement ? field.value.slice(field.selectionStart, field.selectionEnd) : getSelection();
  entry.replaced ||= String(selected).includes(before.trim()) || !valueOf(field).includes(before.trim());
}

const repeatsAnother = (field: Element, value: string) => queryAll('input').some((other) => other !== field && entered.has(other) && isSensitive(other) && valueOf(other) === value);

/** What has been written after a text or above it, as a reply is above a quotation. Otherwise it is all of the value. */
function addedTo(before: string, value: string): { text: string; append?: boolean; prepend?: boolean } {
  const kept = before.trim();
  if (kept && value.startsWith(before)) return { text: value.slice(before.length), append: true };
  if (!kept || !value.trimEnd().endsWith(kept)) return { text: value };
  const [above, gap] = [value.slice(0, value.lastIndexOf(kept)), before.slice(0, before.indexOf(kept))];
  return { text: gap && above.endsWith(gap) ? above.slice(0, -gap.length) : above, prepend: true };
}

/** Tells the value of the field, if it has changed. Pages empty fields too, so that counts only if it was `typed`. */
export function tellValue(typed = false): void {
  const value = entry?.field.isConnected ? valueOf(entry.field) : undefined;
  if (!entry || value === undefined || value === entry.told || (!value && !typed)) return;
  const { field, note, before, pasted } = entry;
  const { text, ...where } = isMultiline(field) && !entry.replaced ? addedTo(before, value) : { text: value };
  const values = field instanceof HTMLSelectElement ? [...field.selectedOptions].map((option) => option.label.trim()) : [text];
  const held = isSensitive(field) ? { secret: true, repeats: repeatsAnother(field, value) } : { values };
  (entry.told === before ? tellDeed : tell)({ type: 'fill', ...note, ...where, pasted, ...held });
  entry.told = value;
  entered.add(field);
}

/** What has been typed at a key catcher's caret since the person last did anything else. */
let caught: { note: Record<string, unknown>; text: string } | undefined;

/** Adds text to that, or with null takes a character back. It says whether it could. */
export function catchText(box: Element, text: string | null): boolean {
  if (text === null && !caught?.text) return false;
  const teller = caught ? tell : tellDeed;
  caught ??= { note: noted(box), text: '' };
  caught.text = text === null ? [...caught.text].slice(0, -1).join('') : caught.text + text;
  teller({ type: 'fill', ...caught.note, append: true, caret: true, values: [caught.text] });
  return true;
}

export function leave(): void {
  tellValue();
  caught = catcher = undefined;
  entry = undefined;
}

/** Lets go of a field without reading it again, since the page has taken its value away. */
export function drop(): void {
  entry = undefined;
}

/** A password manager fills a form with no event of the person's. That shows when they send it. */
export function tellPrefilled(from: Element): void {
  const fields = (groupOf(from) ? queryAll('input', groupOf(from)!) : []) as HTMLInputElement[];
  const filled = fields.filter((field) => field.value && field.value !== field.defaultValue && !entered.has(field) && takesValue(field) && field.checkVisibility());
  const signsIn = filled.some((field) => field.type === 'password');
  for (const field of filled.filter((one) => signsIn || one.matches(':autofill'))) {
    enter(field, '');
    leave();
  }
}
