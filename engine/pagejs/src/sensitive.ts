// Which fields hold a password or a card number.

const AUTOCOMPLETE = /\b(current-password|new-password|one-time-code|cc-number|cc-csc)\b/;
const NAMED = /passw(or)?d|passphrase|\bpwd\b|\bcv[vc]2?\b|card.?(number|num|no)\b|\bcc.?(number|num)\b/i;
const TYPED = new Set(['text', 'tel', 'number', 'password']);

// A "show password" button changes the type, but not what the field holds.
const remembered = new WeakSet<Element>();

export function rememberSensitive(element: Element): void {
  remembered.add(element);
}

export function isSensitive(element: Element): boolean {
  if (remembered.has(element)) return true;
  if (element.localName !== 'input') return false;
  const input = element as HTMLInputElement;
  // Lists call themselves a new password only to keep the browser's suggestions away.
  const isTyped = TYPED.has(input.type) && input.role !== 'combobox';
  const looksIt = input.type === 'password' || (isTyped && (AUTOCOMPLETE.test(input.autocomplete) || NAMED.test(`${input.name} ${input.id}`)));
  if (looksIt) remembered.add(input);
  return looksIt;
}

/** Takes the values of sensitive fields out of their attributes, and returns the way back. */
export function liftValues(fields: Element[]): () => void {
  const lifted = fields.flatMap((field) => (field.getAttribute('value') ? [[field, field.getAttribute('value')!] as const] : []));
  for (const [field] of lifted) field.removeAttribute('value');
  return () => lifted.splice(0).forEach(([field, value]) => field.setAttribute('value', value));
}
