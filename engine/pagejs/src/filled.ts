// Whether a control has been given a value, as against showing a prompt or resting where it began.
import { closest, contains, queryAll, referenced, tidy } from './dom';
import { drawnChoices, innerSelect } from './drawn';
import { givenName } from './questions';
import { roleOf } from './roles';
import { isChecked, valueOf } from './state';

const PROMPT = /^[\W_]*$|^[\W_]*(please|select|choose|pick|bitte|auswählen|choisi|sélection|seleccion|elige|selecione|seleziona)|^请选择|^--|^(no\w*|0) (\w+ )?selected$/iu;

export const isPrompt = (text: string) => PROMPT.test(text) && !/^(?!请选择)\p{Lo}|^[\p{sc=Cyrillic}\p{sc=Greek}]/u.test(text);

export function isPromptOption(option: Element): boolean {
  if (option.getAttribute('value') === '' || option.getAttribute('data-value') === '') return true;
  const namesDatePart = (one: Element | null) => /^(day|month|year|dd|mm|yyyy)$/i.test(tidy(one?.textContent));
  return !option.previousElementSibling && (isPrompt(tidy(option.textContent)) || (namesDatePart(option) && !namesDatePart(option.parentElement!.lastElementChild)));
}

/** The options of a custom list, as far as they exist while it is closed. */
export function listedOptions(widget: Element): Element[] {
  const lists = [widget, ...referenced(widget, 'aria-controls'), ...referenced(widget, 'aria-owns')];
  return [...new Set(lists.flatMap((list) => queryAll('[role=option]', list)))];
}

function selectIsFilled(select: HTMLSelectElement): boolean {
  const chosen = [...select.selectedOptions].filter((option) => !isPromptOption(option) && !option.disabled);
  // A dropdown shows its first option whether or not anyone chose it.
  const restsAtFirst = select.type === 'select-one' && select.size < 2 && select.selectedIndex === 0 && !select.options[0].defaultSelected && !select.matches(':user-valid');
  return chosen.length > 0 && !restsAtFirst;
}

/** What a custom list shows as chosen, or ''. */
export function choiceOf(widget: Element): string {
  const options = listedOptions(widget);
  if (widget instanceof HTMLInputElement) return (widget.readOnly && isPrompt(widget.value) ? '' : widget.value) || drawnChoices(widget).filter((text) => !isPrompt(text)).join(', ');
  const chosen = options.filter((option) => option.getAttribute('aria-selected') === 'true' && !isPromptOption(option));
  if (chosen.length || roleOf(widget) === 'listbox') return chosen.map((option) => tidy(option.textContent)).join(', ');
  const shown = tidy(valueOf(widget).replace(/[▾▼⌄]/g, ''));
  if (options.length) return options.some((option) => !isPromptOption(option) && tidy(option.textContent) === shown) ? shown : '';
  return isPrompt(shown) || shown === givenName(widget) || widget.hasAttribute('data-placeholder') ? '' : shown;
}

function inputIsFilled(input: HTMLInputElement): boolean {
  if (input.type === 'color') return input.value !== '#000000';
  if (input.type !== 'range') return /[^\s_()/.:-]/.test(input.value); // An empty mask is no value.
  const untouched = input.cloneNode() as HTMLInputElement;
  untouched.value = input.defaultValue;
  return input.value !== untouched.value;
}

export function radiosWith(radio: Element): Element[] {
  if (radio instanceof HTMLInputElement && radio.name) {
    const radios = (radio.getRootNode() as ParentNode).querySelectorAll<HTMLInputElement>('input[type=radio]');
    return [...radios].filter((other) => other.name === radio.name && other.form === radio.form);
  }
  const RADIO = '[role=radio], input[type=radio]';
  const group = closest(radio, (outer) => outer.matches('[role=radiogroup]')) ?? closest(radio, (outer) => queryAll(RADIO, outer).length > 1);
  // A component's group has its buttons in a slot, where no query finds them.
  return group ? queryAll(RADIO, group.querySelector('slot') ? undefined : group).filter((other) => contains(group, other)) : [radio];
}

export function isFilled(element: Element): boolean {
  const role = roleOf(element);
  if (role === 'radio') return radiosWith(element).some(isChecked);
  if (role === 'checkbox' || role === 'switch') return isChecked(element);
  const select = element instanceof HTMLSelectElement ? element : innerSelect(element);
  if (select) return selectIsFilled(select);
  if (role === 'combobox' || role === 'listbox' || element.matches('[aria-haspopup=listbox]')) return !!choiceOf(element);
  if (element instanceof HTMLInputElement) return inputIsFilled(element);
  if (role !== 'slider' && role !== 'spinbutton') return !!tidy(valueOf(element));
  if (role === 'spinbutton') return element.hasAttribute('aria-valuenow');
  const [now, least, most] = ['now', 'min', 'max'].map((part) => Number(element.getAttribute('aria-value' + part)));
  return now !== least && now !== (least + most) / 2;
}
