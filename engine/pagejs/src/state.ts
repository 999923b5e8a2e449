// What follows a control's name: its value and condition.
import { clip, quote, tidy } from './dom';
import { drawnChoices } from './drawn';
import { drawnText, editedText, isPartlyDrawn, isTerminal, ONLY_IN_VIEW, surfaceOf } from './editors';
import { drawnRoleOf, iconNameOf, isDrawnOn, isDrawnSelected } from './looks';
import { isDisabled, isEditor, roleOf } from './roles';
import { isSensitive } from './sensitive';

const LISTED_OPTIONS = 8;
const PLAIN_TYPES = /^(text|search|submit|button|reset|image|checkbox|radio|range|number)$/;

/** The value that a person would see in a field. */
export function valueOf(element: Element): string {
  if (element instanceof HTMLSelectElement) return [...element.selectedOptions].map((option) => tidy(option.label)).join(', ');
  if (element instanceof HTMLInputElement && element.type === 'file') return [...(element.files ?? [])].map((file) => file.name).join(', ');
  const surface = surfaceOf(element);
  if (surface) return drawnText(surface);
  if (element instanceof HTMLInputElement || element instanceof HTMLTextAreaElement) return element.value;
  if (element instanceof HTMLProgressElement || element instanceof HTMLMeterElement) return `${element.value}/${element.max}`;
  const stated = element.getAttribute('aria-valuetext') ?? element.getAttribute('aria-valuenow');
  if (!stated && isEditor(element)) return editedText(element);
  return stated ?? (element instanceof HTMLElement ? element.innerText.replace(/\n+$/, '') : '');
}

export function isChecked(element: Element): boolean {
  if (element instanceof HTMLInputElement && /^(checkbox|radio)$/.test(element.type)) return element.checked || element.matches('[role=switch][aria-checked=true]');
  const stated = element.getAttribute('aria-checked') ?? element.getAttribute('aria-pressed');
  if (stated || roleOf(element)) return stated === 'true';
  return (drawnRoleOf(element) ?? 'link') !== 'link' && isDrawnOn(element);
}

function hasValue(element: Element, role: string): boolean {
  if (element instanceof HTMLSelectElement || (element instanceof HTMLInputElement && element.type === 'file')) return true;
  return /^(textbox|searchbox|combobox|spinbutton|slider|progressbar|meter)$/.test(role) || isEditor(element);
}

function optionsOf(select: HTMLSelectElement): string {
  const shown = select.length > LISTED_OPTIONS ? 3 : LISTED_OPTIONS;
  const labels = [...select.options].filter((option) => !option.disabled).slice(0, shown).map((option) => quote(tidy(option.label), 40));
  return `options=[${labels.join(',')}${select.length > shown ? `,… ${select.length} in all` : ''}]`;
}

function contentOf(element: Element, role: string): string[] {
  if (role === 'canvas') return ['(drawn; screenshot shows it)'];
  const state: string[] = [];
  const field = element as Partial<HTMLInputElement>;
  if (element instanceof HTMLInputElement && !PLAIN_TYPES.test(element.type)) state.push(element.type);
  if (role === 'textbox' && surfaceOf(element)) {
    if (isTerminal(element)) return ['terminal'];
    state.push('code');
  }
  const value = hasValue(element, role) ? valueOf(element) || drawnChoices(element).join(', ') : '';
  if (value) state.push(isSensitive(element) ? 'value=(hidden)' : 'value=' + quote(value, 200));
  if (value && role === 'textbox' && isPartlyDrawn(surfaceOf(element) ?? element)) state.push(ONLY_IN_VIEW);
  const [least, most] = [field.min ?? element.ariaValueMin, field.max ?? element.ariaValueMax];
  if (role === 'slider') state.push(`range=${Number(least)}..${Number(most || 100)}`);
  return state;
}

function choiceOf(element: Element, role: string, drawnRole?: string): string[] {
  const aria = (name: string) => element.getAttribute('aria-' + name);
  const state: string[] = [];
  const isTickable = drawnRole || role !== 'clickable' || aria('pressed');
  if ((element as HTMLInputElement).indeterminate || aria('checked') === 'mixed') state.push('mixed');
  else if (isTickable && isChecked(element)) state.push(aria('pressed') ? 'pressed' : 'checked');
  const isDrawn = role === 'clickable' && !state.length && isDrawnSelected(element);
  if (aria('selected') === 'true' || isDrawn) state.push('selected');
  if (aria('current') && aria('current') !== 'false') state.push('current');
  const expanded = element.localName === 'summary' ? String(element.parentElement?.hasAttribute('open')) : aria('expanded');
  if (expanded) state.push(expanded === 'true' ? 'expanded' : 'collapsed');
  return state;
}

export function stateOf(element: Element, role: string, drawnRole?: string): string {
  const state = [...contentOf(element, role), ...choiceOf(element, role, drawnRole)];
  const field = element as Partial<HTMLInputElement>;
  if (role !== 'heading' && isDisabled(element)) state.push('disabled');
  const isShut = role === 'textbox' && element.getAttribute('contenteditable') === 'false';
  if (field.readOnly === true || element.ariaReadOnly === 'true' || isShut) state.push('readonly');
  if (field.required === true || element.ariaRequired === 'true') state.push('required');
  if (element.ariaInvalid === 'true') state.push('invalid');
  if (element instanceof HTMLSelectElement) state.push(element.multiple ? 'multiple ' + optionsOf(element) : optionsOf(element));
  return state.join(' ');
}

/** A word for an icon that has no name, taken from how its author labelled it. */
export function hintOf(element: Element): string {
  if (element instanceof HTMLAnchorElement && element.href) return 'href=' + quote(element.getAttribute('href') ?? '', 60);
  const icon = [element, ...element.querySelectorAll('svg, i, span')].slice(0, 4).map(iconNameOf).find(Boolean);
  const tag = element.getAttribute('data-testid') || icon || element.getAttribute('name') || element.id || element.getAttribute('class');
  return tag ? 'hint=' + JSON.stringify(clip(tidy(tag), 40)) : '';
}
