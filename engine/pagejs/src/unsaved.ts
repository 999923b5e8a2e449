// What the person has entered in a page, and would lose if it were loaded again.
import { isActing } from './activity';
import { queryAll, tidy } from './dom';

const FIELDS = 'input:not([type=hidden], [type=button], [type=submit]), textarea, select, [contenteditable]:not([contenteditable=false])';

let entered: WeakRef<Element>[] = [];

const isToggle = (field: Element): field is HTMLInputElement => field.matches('[type=checkbox], [type=radio]');
const textIn = (field: Element) => tidy('value' in field ? String(field.value) : field.textContent);

/** For what was entered before anyone listened. React keeps a field's default equal to its value, so the browser's own mark counts too. */
function looksEdited(field: Element): boolean {
  if (field.matches(':user-valid, :user-invalid')) return true;
  if (isToggle(field)) return field.checked !== field.defaultChecked;
  if (field instanceof HTMLSelectElement) return false;
  return field.matches(':focus') || (field as HTMLInputElement).value !== (field as HTMLInputElement).defaultValue || !('value' in field);
}

function onInput(event: Event): void {
  const [field] = event.composedPath();
  if (!(field instanceof Element) || !event.isTrusted) return;
  entered = entered.filter((one) => one.deref()?.isConnected && one.deref() !== field);
  if (!isActing()) entered.push(new WeakRef(field));
}

function enteredBefore(): Element[] {
  if (Object.hasOwn(globalThis, 'enteredEarly')) return [...Reflect.get(globalThis, 'enteredEarly')];
  return navigator.userActivation.hasBeenActive ? queryAll(FIELDS).filter(looksEdited) : [];
}

export function followEntries(): void {
  entered = enteredBefore().map((field) => new WeakRef(field));
  // Some editors take the text in themselves, and then no input event comes.
  for (const type of ['beforeinput', 'input']) addEventListener(type, onInput, true);
}

export function hasPersonsInput(): boolean {
  return entered.map((one) => one.deref()).some((field) => !!field?.isConnected && (isToggle(field) || !!textIn(field)));
}
