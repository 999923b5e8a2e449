// Which fields hold a secret. This also runs on the elements of other windows, so it does not use instanceof.
import { isPostcodeName, isSecretName } from '../../../internal/sensitive/sensitive';
import { labelsOf } from './dom';

type Field = HTMLInputElement | HTMLTextAreaElement;

export const TEXT_FIELDS = 'input:not([type=checkbox], [type=radio]), textarea';
const CONTROLS = 'input:not([type=hidden]), textarea, select';
const AUTOCOMPLETE = /\b(current-password|new-password|one-time-code|cc-number|cc-csc)\b/;
/** The browser suggests nothing for these anyway, and a sign-in is known by the first. */
const NEVER_SUGGESTED = /\b(one-time-code|cc-csc)\b/;
/** Where a field's `autocomplete` is kept once it has been switched off. Our other worlds read it there. */
const FORMER_AUTOCOMPLETE = 'data-architect-autocomplete';
const TYPED = new Set(['text', 'tel', 'number', 'textarea']);
const DOTS = /^[•●*]{3,}$/;
/** Longer text is prose that happens to mention a secret. */
const LONGEST = { label: 200, nearby: 60 };

// A "show password" button changes the type, but not what the field holds.
const remembered = new WeakSet<Element>();
/** The value that each ordinary field had when it was last judged. */
const judged = new WeakMap<Element, string>();

export function rememberSensitive(element: Element): void {
  remembered.add(element);
}

/** The text of a label, without what its controls hold. */
function wordsIn(node: Node | null): string {
  if (node?.nodeType === Node.TEXT_NODE) return node.textContent!;
  if (node?.nodeType !== Node.ELEMENT_NODE || /^(textarea|select|script|style)$/.test((node as Element).localName)) return '';
  return [...node.childNodes].map(wordsIn).join(' ');
}

function givenNames(element: Element): string[] {
  const root = element.getRootNode() as Document;
  const referenced = element.getAttribute('aria-labelledby')?.split(/\s+/).map((id) => root.getElementById?.(id)) ?? [];
  const labels = [...new Set([element.closest('label'), ...labelsOf(element)]), ...referenced].map(wordsIn);
  return [...labels, element.getAttribute('aria-label'), element.getAttribute('label')].flatMap((name) => name?.trim() || []);
}

const holdsControl = (node: Node) => !!((node as Element).matches?.(CONTROLS) || (node as Element).querySelector?.(CONTROLS));

/** The text that stands before a field which has no label tied to it. A row of one-character boxes shares one. */
function textBefore(field: Element): string {
  const isBox = field.matches('[maxlength="1"]');
  let node: Node | null = field;
  for (let steps = isBox ? 30 : 8; node && node.nodeName !== 'BODY' && steps > 0; steps--) {
    if (!node.previousSibling) {
      node = node.parentElement;
      continue;
    }
    node = node.previousSibling;
    if (holdsControl(node)) {
      if (isBox) continue;
      return '';
    }
    const text = /^(#comment|SCRIPT|STYLE)$/.test(node.nodeName) ? '' : node.textContent?.trim();
    if (!text) continue;
    const isOverForm = field.hasAttribute('placeholder') && /^H\d$/.test(node.nodeName);
    return text.length > LONGEST.nearby || isOverForm ? '' : text;
  }
  return '';
}

function namesOf(field: Element): string[] {
  const host = (field.getRootNode() as ShadowRoot).host;
  const labels = givenNames(field);
  if (!labels.length && host) labels.push(...givenNames(host));
  if (!labels.length || field.matches('[maxlength="1"]')) labels.push(textBefore(field));
  const attributes = ['name', 'id', 'placeholder', 'title', 'autocomplete'].map((name) => field.getAttribute(name));
  return [...labels, ...attributes].flatMap((name) => name?.replace(/\s+/g, ' ').slice(0, LONGEST.label) || []);
}

function namesAround(field: Field): string[] {
  const all = [...(field.form ?? (field.getRootNode() as ParentNode)).querySelectorAll(CONTROLS)];
  const at = all.indexOf(field);
  return all.slice(Math.max(0, at - 2), at + 3).flatMap(namesOf);
}

function looksSecret(field: Field): boolean {
  if (field.type === 'password') return true;
  // Lists call themselves a new password only to keep the browser's suggestions away.
  if (!TYPED.has(field.type) || field.role === 'combobox') return false;
  if (AUTOCOMPLETE.test(`${field.autocomplete} ${field.getAttribute(FORMER_AUTOCOMPLETE)}`) || DOTS.test(field.placeholder)) return true;
  if (/disc|circle|square/.test(getComputedStyle(field).getPropertyValue('-webkit-text-security'))) return true;
  const names = namesOf(field);
  return names.some((name) => isSecretName(name, () => namesAround(field))) && !names.some(isPostcodeName);
}

export function isSensitive(element: Element): boolean {
  if (remembered.has(element)) return true;
  if (element.localName !== 'input' && element.localName !== 'textarea') return false;
  const looksIt = looksSecret(element as Field);
  if (looksIt) remembered.add(element);
  return looksIt;
}

/** The browser keeps what is sent from a text field, unencrypted, to suggest it again. This asks it not to. */
export function keepOutOfHistory({ target }: Event): void {
  const field = target as Field;
  if (field.localName !== 'input' || field.type === 'password' || field.autocomplete === 'off') return;
  if (NEVER_SUGGESTED.test(field.autocomplete) || !isSensitive(field)) return;
  if (field.autocomplete) field.setAttribute(FORMER_AUTOCOMPLETE, field.autocomplete);
  field.autocomplete = 'off';
}

/** Those of some fields that hold a secret. It runs at every call, so an ordinary field is judged once for each value. */
export function holdingSecrets(fields: Iterable<Element>): Field[] {
  return ([...fields] as Field[]).filter((field) => {
    const held = field.value || field.defaultValue;
    if (!held || !field.matches(TEXT_FIELDS)) return false;
    if (judged.get(field) === held && field.type !== 'password') return remembered.has(field);
    judged.set(field, held);
    return isSensitive(field);
  });
}

/** Takes the values of sensitive fields out of the markup, and returns the way back. */
export function liftValues(fields: Element[]): () => void {
  const lifted = (fields as Field[]).flatMap((field) => (field.defaultValue ? [[field, field.defaultValue] as const] : []));
  for (const [field] of lifted) {
    if (field.localName === 'textarea') field.defaultValue = '';
    else field.removeAttribute('value');
  }
  return () => lifted.splice(0).forEach(([field, value]) => (field.defaultValue = value));
}
