// Finds what sends a form.
import { closest, contains, focused, isVisible, queryAll, quote } from './dom';
import { formOf, offeredControls, siteSubmit, type Layout } from './forms';
import { lineOf } from './lines';
import { refuseBlocked } from './locate';
import { nameOf } from './names';
import { givenName, withoutMarks } from './questions';
import { identified, resolve } from './refs';
import { Failure, type Line, type Selector } from './types';

const BUTTON = 'button, input[type=submit], input[type=image], input[type=button], [role=button]';
const SENDS = /^(submit|send|apply|register|sign ?(up|in)|log ?in|save|continue|next|finish|absenden|senden|envoyer|enviar|提交)(?!\p{L})/iu;
const TURNS_BACK = /^(back|previous|cancel|delete|remove|reset|clear|discard)\b/i;

const lines = (elements: Element[]) => elements.slice(0, 8).map((element) => lineOf(identified(element)));
const isSubmit = (button: Element) => /^(submit|image)$/.test((button as HTMLButtonElement).type) && !!(button as HTMLButtonElement).form;

/** The forms that could be meant. One without a form element is stood for by its first field. */
export function sendable({ layout }: { layout: Layout | null }): { line: Line; focused: boolean }[] {
  const ofSite = layout && siteSubmit(layout);
  if (layout) return ofSite ? [{ line: lines([ofSite])[0], focused: true }] : [];
  const byForm = Map.groupBy(offeredControls({}), formOf);
  for (const button of queryAll(BUTTON).filter((one) => isSubmit(one) && isVisible(one))) if (!byForm.has(formOf(button))) byForm.set(formOf(button), []);
  return [...byForm].map(([form, controls]) => ({ line: lines([form ?? controls[0]])[0], focused: controls.some((control) => contains(control, focused())) }));
}

function refuseInvalid(form: Element | null, button?: Element): void {
  if (!(form instanceof HTMLFormElement) || form.hasAttribute('novalidate') || button?.hasAttribute('formnovalidate')) return;
  const invalid = queryAll('input:invalid, select:invalid, textarea:invalid').filter((field) => formOf(field) === form) as HTMLInputElement[];
  const faults = new Set(invalid.map((field) => `${quote(withoutMarks(field.type === 'radio' ? field.name : givenName(field) || field.name), 60)}: ${quote(field.validationMessage)}`));
  if (faults.size) throw new Failure('VALUE_REJECTED', `The form was not sent, since the browser refuses these fields:\n${[...faults].slice(0, 12).join('\n')}`, 'Correct them, then try again.');
}

function buttonFor(from: Element, form: Element | null): Element | undefined {
  const all = queryAll(BUTTON).filter((button) => isVisible(button) && formOf(button) === form && !TURNS_BACK.test(nameOf(button)));
  const sends = (button: Element) => SENDS.test(nameOf(button));
  const submits = all.filter(isSubmit);
  let likely = submits.length === 1 ? submits : [submits.filter(sends), all.filter(sends), submits].find((some) => some.length);
  if (!form && likely) {
    const around = closest(from, (outer) => likely!.some((button) => contains(outer, button)))!;
    likely = likely.filter((button) => contains(around, button));
  }
  if (likely && likely.length > 1) throw new Failure('AMBIGUOUS', 'The form has several buttons that could send it:', 'Give the one that you mean as selector.', lines(likely));
  return likely?.[0];
}

/** The button to press for a form, or for anything in one. Without an id, the form has none. */
export function sender({ id, layout }: { id: number; layout: Layout | null }): { id?: number } {
  const { element } = resolve(id);
  const inner = queryAll('form', element);
  const form = formOf(element) ?? (inner.length === 1 ? inner[0] : null);
  const isButton = element.matches(BUTTON) && !element.matches('[aria-haspopup], [role=combobox], [role=checkbox], [role=switch], [role=radio]');
  const button = isButton ? element : layout ? siteSubmit(layout) : buttonFor(element, form);
  if (!button && (layout || !(form instanceof HTMLFormElement))) throw new Failure('NOT_FOUND', 'No button that sends this form was found.', 'If it has further pages, fill those first. Otherwise use click.');
  if (!button || isSubmit(button)) refuseInvalid(form, button);
  return { id: button && identified(button).id };
}

/** Sends a form that has no button, as Enter would. */
export function requestSubmit({ id, blocked }: { id: number; blocked: Selector[] | null }): void {
  const { element } = resolve(id);
  const form = formOf(element) ?? queryAll('form', element)[0];
  for (const part of [form, ...queryAll(BUTTON).filter((button) => isSubmit(button) && formOf(button) === form)]) refuseBlocked(part, blocked);
  (form as HTMLFormElement).requestSubmit();
}
