// Lists a document's forms, with what each field asks and holds.
import { datePatternOf } from './controls/dates';
import { matching } from './adapter';
import { childrenOf, clip, closest, contains, isVisible, parentOf, queryAll, referenced, tidy, visibleLabel } from './dom';
import { innerSelect } from './drawn';
import { choiceOf, isFilled, isPrompt, isPromptOption, listedOptions, radiosWith } from './filled';
import { asidesAmong, marginOf } from './margins';
import { nameOf } from './names';
import { choiceLabel, columnLabel, CONTROL, givenName, GROUP, labelAfter, nearbyLabel, saysRequired, textOf, withoutMarks } from './questions';
import { identified, resolve } from './refs';
import { isDisabled, isEditor, roleOf } from './roles';
import { sectionsOf } from './sections';
import { isSensitive } from './sensitive';
import { isReachable } from './standins';
import { isChecked, valueOf } from './state';

const MOST_FIELDS = 500;
const MOST_OPTIONS = 1000;
const SAYS_SEND = /^(submit|send|absenden|senden|envoyer|enviar|提交)(?!\p{L})/iu;

/** How a site marks its forms up. All of it is CSS. */
export type Layout = Partial<Record<'question' | 'title' | 'required' | 'choice' | 'start' | 'next' | 'submit' | 'error', string>>;

interface Option {
  label: string;
  value?: string;
  selected?: boolean;
  id?: number;
  selector?: string;
}

/** One control, or the choices of one question. */
interface Asked {
  controls: Element[];
  type: string;
  /** The element that holds the choices and nothing else, or the widget that draws a select. */
  box?: Element;
}

export const shownBy = (css: string | undefined, within?: Element) => (css ? matching(css, within).filter((element) => isVisible(element) && !isDisguised(element)) : []);

/** A field that no person would notice is there to catch programs, or to collect what they give away. */
function isDisguised(element: Element): boolean {
  const { width, height, right, bottom } = element.getBoundingClientRect();
  // A component may fade its input out until it has the focus.
  const whole = (element.getRootNode() as ShadowRoot).host ?? element;
  const isFaded = (part: Element) => !part.checkVisibility({ opacityProperty: true });
  if (width < 3 || height < 3 || (isFaded(element) && isFaded(whole))) return true;
  if (right + scrollX < -500 || (bottom + scrollY < -500 && !closest(element, (outer) => outer.scrollTop > 0))) return true;
  return !!closest(element, (outer) => {
    const { clip, clipPath, overflow } = getComputedStyle(outer);
    const isPinhole = overflow !== 'visible' && outer !== document.body && outer !== document.documentElement && Math.min(outer.clientWidth, outer.clientHeight) < 3;
    return isPinhole || outer.hasAttribute('inert') || /^rect\([01]px, [01]px, [01]px/.test(clip) || /^inset\((50|100)%/.test(clipPath);
  });
}

/** Pages hide these to draw their own, and a label or the drawing stands for them. */
function isOffered(element: Element): boolean {
  if (element instanceof HTMLSelectElement && [...element.labels].some((label) => isVisible(label) && !isDisguised(label))) return true;
  if (!isReachable(element)) return false;
  // Some keep an input beside what they draw, only for the form to send.
  if (element.matches(':is([role=checkbox], [role=radio], [role=switch]) + input[aria-hidden=true]')) return false;
  if (element.matches('[type=checkbox], [type=radio], [type=file], [type=range], input[role=combobox]')) return !isDisguised(element) || !isDisguised(visibleLabel(element) ?? parentOf(element)!);
  return !isDisguised(element) && !(element.getAttribute('tabindex') === '-1' && element.closest('[aria-hidden=true]'));
}

function typeOf(element: Element): string {
  const role = roleOf(element);
  if (element instanceof HTMLSelectElement) return element.multiple ? 'multiselect' : 'select';
  if (role === 'checkbox' || role === 'switch') return 'checkbox';
  if (role === 'radio') return 'radio';
  if (element instanceof HTMLInputElement) return role !== 'combobox' || element.list ? element.type : element.matches('[readonly], [aria-readonly=true]') ? 'select' : 'combobox';
  if (element instanceof HTMLTextAreaElement) return 'textarea';
  if (role === 'slider' || role === 'spinbutton') return role === 'slider' ? 'range' : 'number';
  if (isEditor(element) || role.endsWith('textbox')) return 'richtext';
  return element.getAttribute('aria-multiselectable') === 'true' ? 'multiselect' : 'select';
}

/** The controls in the order in which they are drawn, without those that are only a part of another. */
function controlsIn(scope: Element, also?: string): Element[] {
  const found: Element[] = [];
  const css = also ? `${CONTROL}, ${also}` : CONTROL;
  const visit = (element: Element): void => {
    const drawn = innerSelect(element);
    if (drawn && isOffered(element)) return void found.push(drawn);
    const isWrapper = element.matches('[role=combobox]:has(input:not([type=hidden]))') || (!!also && element.matches('[role=listbox]') && !!element.querySelector(also));
    if (element.matches(css) && !isWrapper && isOffered(element)) return void found.push(element);
    for (const child of childrenOf(element)) if (child instanceof Element) visit(child);
  };
  visit(scope);
  const popups = new Set(found.flatMap((control) => [...referenced(control, 'aria-controls'), ...referenced(control, 'aria-owns')]));
  const drawings = found.flatMap((control) => (control instanceof HTMLSelectElement && (!isVisible(control) || isDisguised(control)) ? (control.nextElementSibling ?? []) : []));
  const isDrawing = (control: Element) => !control.matches('select, textarea, input[name]') && drawings.some((drawing) => contains(drawing, control));
  return found.filter((control) => !(popups.has(control) && roleOf(control) === 'listbox') && !isDrawing(control));
}

/** The checkboxes that answer one question: those of one name, or those that have a group to themselves. */
function checkboxesWith(checkbox: Element, all: Element[], question?: Element | null): Element[] {
  const name = checkbox.getAttribute('name');
  const named = all.filter((other) => name && other.getAttribute('name') === name && formOf(other) === formOf(checkbox) && typeOf(other) === 'checkbox');
  if (named.length > 1) return named;
  const group = closest(checkbox, (outer) => outer === question || outer.matches(GROUP));
  const inside = group ? all.filter((other) => contains(group, other)) : [];
  const boxes = inside.filter((other) => typeOf(other) === 'checkbox');
  return boxes.length && (question || boxes.length === inside.length) ? boxes : [checkbox];
}

function gather(controls: Element[], layout: Layout): Asked[] {
  const taken = new Set<Element>();
  const isChoice = (control: Element) => !!layout.choice && (control.matches(layout.choice) || !!control.querySelector(layout.choice));
  return controls.flatMap((control): Asked[] => {
    if (taken.has(control)) return [];
    const question = layout.question ? control.closest(layout.question) : null;
    const widget = control instanceof HTMLSelectElement && closest(control, (outer) => innerSelect(outer) === control);
    if (widget) return [{ controls: [control], type: typeOf(control), box: widget }];
    let [type, together] = [typeOf(control), [control]];
    if (isChoice(control)) {
      together = controls.filter((other) => isChoice(other) && (!question || question.contains(other)));
      type = type === 'checkbox' || control.closest('[aria-multiselectable=true]') ? 'checkboxes' : 'radio';
    } else if (type === 'radio') {
      const radios = radiosWith(control);
      together = controls.filter((other) => other === control || radios.includes(other));
    } else if (type === 'checkbox') {
      together = checkboxesWith(control, controls, question);
      if (together.length > 1) type = 'checkboxes';
    }
    for (const one of together) taken.add(one);
    const box = type === 'radio' || type === 'checkboxes' ? closest(control, (outer) => outer.matches(GROUP) && together.every((one) => contains(outer, one))) : null;
    const isOwn = box && (box.matches('[role=radiogroup]') || controls.every((other) => together.includes(other) || !contains(box, other)));
    return [{ controls: together, type, box: isOwn ? box : undefined }];
  });
}

/** CSS that finds only this element, and may again after a reload. */
export function lastingSelector(element: Element): string | undefined {
  const by = (...names: string[]) => names.every((name) => element.getAttribute(name)) && element.localName + names.map((name) => `[${name}="${element.getAttribute(name)!.replace(/["\\]/g, '\\$&').replace(/[\n\r\f]/g, ' ')}"]`).join('');
  const candidates = [by('name'), element.matches('[type=radio], [type=checkbox]') && by('name', 'value'), element.id && '#' + CSS.escape(element.id), by('aria-label'), by('aria-labelledby')];
  return candidates.find((css): css is string => !!css && (element.getRootNode() === document ? document.querySelectorAll(css) : queryAll(css)).length === 1);
}

function optionsOf({ controls, type }: Asked, layout: Layout): Option[] | undefined {
  const [first] = controls;
  if (type === 'radio' || type === 'checkboxes') {
    const options = controls.map((choice) => ({
      label: choiceLabel(choice) || textOf(choice) || choice.getAttribute('data-value') || choice.getAttribute('value') || '', value: choice.getAttribute('value') ?? undefined,
      selected: isChecked(choice) || choice.getAttribute('aria-selected') === 'true', id: identified(choice).id, selector: lastingSelector(choice),
    }));
    // Choices that are picked by a key show its letter first.
    const keyOf = (index: number) => new RegExp(`^(Key ?)?${String.fromCharCode(65 + (index % 26))}(\\W+|(?=[A-Z\\d]))`);
    const isKeyed = layout.choice && options.length > 1 && options.every(({ label }, index) => keyOf(index).test(label));
    return isKeyed ? options.map((option, index) => ({ ...option, label: option.label.replace(keyOf(index), '') })) : options;
  }
  const native = first instanceof HTMLSelectElement ? first.options : first instanceof HTMLInputElement ? first.list?.options : undefined;
  if (!native && !/select|combobox/.test(type)) return undefined;
  const offered = (native ? [...native] : listedOptions(first)).filter((option) => !isPromptOption(option) && !isDisabled(option));
  return offered.slice(0, MOST_OPTIONS).map((option) => {
    const value = option.getAttribute('value') ?? option.getAttribute('data-value') ?? undefined;
    return { label: tidy((option as HTMLOptionElement).label || option.getAttribute('aria-label') || option.textContent || value), value };
  });
}

function labelOf({ controls, type, box }: Asked): string {
  const [first] = controls;
  const placeholder = first.getAttribute('placeholder') ?? first.getAttribute('aria-placeholder') ?? first.getAttribute('title') ?? '';
  const spelledName = () => (first.getAttribute('name') || first.id).replace(/([a-z])([A-Z])/g, '$1 $2').replace(/[\W_]+/g, ' ');
  if (type === 'radio' || type === 'checkboxes') return (box && givenName(box)) || nearbyLabel(controls) || spelledName();
  if (type === 'checkbox') return choiceLabel(first) || nearbyLabel(controls) || spelledName();
  const prompt = first instanceof HTMLSelectElement && first.length && isPromptOption(first.options[0]) ? first.options[0].label : '';
  const inside = placeholder || (isPrompt(prompt) ? '' : prompt);
  const around = () => [columnLabel(first), nearbyLabel(controls, !!inside)].filter(Boolean).join(': ');
  const isAlone = first.parentElement?.querySelectorAll(CONTROL).length === 1;
  return givenName(first) || around() || inside || (isAlone && labelAfter(first)) || spelledName() || prompt;
}

function heldBy({ controls: [first], type }: Asked, options?: Option[]): string {
  if (type === 'radio' || type === 'checkboxes') return options!.flatMap((option) => (option.selected ? option.label : [])).join(', ');
  if (type === 'checkbox') return String(isChecked(first));
  if (first instanceof HTMLSelectElement) return [...first.selectedOptions].every(isPromptOption) ? '' : valueOf(first);
  if (isSensitive(first)) return isFilled(first) ? '(hidden)' : '';
  return /select|combobox/.test(type) ? choiceOf(first) : clip(valueOf(first), 2000);
}

/** What the browser has against a value. That there is none is no fault of the value. */
function faultOf(control: Element): string | undefined {
  const { validity, validationMessage, form } = control as HTMLInputElement;
  const isFaulty = validity && (validity.patternMismatch || validity.typeMismatch || validity.rangeOverflow || validity.rangeUnderflow || validity.tooShort || (validity.stepMismatch && !form?.hasAttribute('novalidate')));
  return isFaulty ? validationMessage : undefined;
}

export const formOf = (control: Element) => (control as HTMLInputElement).form ?? closest(control, (outer) => outer.matches('form, [role=form], [role=search]'));

function described(all: Asked[], layout: Layout) {
  const questionOf = ({ controls }: Asked) => (layout.question ? controls[0].closest(layout.question) : null);
  const describe = (asked: Asked) => {
    const { controls, type, box } = asked;
    const [first] = controls;
    const question = questionOf(asked);
    const title = question && layout.title && matching(layout.title, question)[0];
    let label = labelOf(asked);
    // The rows of a grid, the parts of a time and the box beside "Other" share their question's title.
    const parts = question ? all.filter((other) => questionOf(other) === question) : [];
    const isWhole = parts.length === 1 || (parts[0] === asked && parts[1]?.type === 'text' && controls.length > 1);
    if (title) label = isWhole ? textOf(title) : `${withoutMarks(textOf(title))}: ${label}`;
    const options = optionsOf(asked, layout);
    const isMarked = !!question && isWhole && !!layout.required && matching(layout.required, question).length > 0;
    const attribute = (name: string) => first.getAttribute(name) || undefined;
    return {
      id: identified(box ?? first).id, selector: lastingSelector(first), label: withoutMarks(label), type, options, value: heldBy(asked, options),
      required: isMarked || [label, ...[...((first as HTMLInputElement).labels ?? [])].map(textOf)].some(saysRequired) || [box, ...controls].some((one) => one?.matches('[required], [aria-required=true]')),
      filled: controls.length > 1 ? options!.some((option) => option.selected) : isFilled(first),
      invalid: faultOf(first), name: attribute('name'), autocomplete: attribute('autocomplete'), placeholder: attribute('placeholder'),
      max_length: Number(attribute('maxlength')) || undefined, sensitive: isSensitive(first),
      date_format: datePatternOf(first) || undefined,
      locked: controls.every(isDisabled) || (type !== 'select' && first.matches('[readonly], [aria-readonly=true]')),
      clicks: !!layout.choice && !!(first.matches(layout.choice) || first.querySelector(layout.choice)),
    };
  };
  const fields = all.map(describe);
  const labels = new Set(fields.flatMap(({ label, options }) => [label, ...(options ?? []).map((option) => option.label)]));
  const sections = sectionsOf(all.flatMap(({ controls }) => controls), labels, new Set(all.flatMap((asked) => [asked.box, questionOf(asked)])));
  return all.map(({ controls: [first] }, index) => {
    const place = sections.get(first)!;
    const form = formOf(first);
    return { form, holder: form ?? marginOf(first), first, place, field: { ...fields[index], section: place.section || undefined } };
  });
}

/** What the button says that ends a form, or that follows fields which are in none. */
function buttonAfter(field: Element, form: Element | null): string {
  const BUTTON = 'button, input[type=submit]';
  const follows = (button: Element) => isVisible(button) && !!(field.compareDocumentPosition(button) & Node.DOCUMENT_POSITION_FOLLOWING);
  const buttons = queryAll(BUTTON, form ?? undefined).filter(follows);
  const button = form ? (buttons.findLast((one) => (one as HTMLButtonElement).type === 'submit') ?? buttons.at(-1)) : buttons[0];
  return button ? clip(nameOf(button), 80) : '';
}

/** The controls that a person could use now. With site data, only those of its questions. */
export function offeredControls(layout: Layout, scope: Element | null = document.body): Element[] {
  const modal = document.querySelector('dialog:modal');
  if (layout.choice) matching(layout.choice); // Only to have a faulty one named.
  const questions = layout.question ? matching(layout.question) : undefined;
  const controls = scope ? controlsIn(scope, layout.choice) : [];
  return controls.filter((control) => (!modal || contains(modal, control)) && (!questions || questions.some((question) => contains(question, control))));
}

/** One of a site's buttons. Where each question has its own, it is that of the one in hand. */
export function siteButton(css: string | undefined, layout: Layout): Element | undefined {
  const shown = shownBy(css);
  const own = shown.find((button) => layout.question && button.closest(layout.question));
  const inView = (button: Element) => button.getBoundingClientRect().top < innerHeight;
  // Where one question shows at a time, the buttons of later ones wait below the screen.
  return own ?? (layout.choice ? shown.find(inView) : shown[0]);
}

/** The button that sends a site's form. One that says so does, however it is marked up. */
export function siteSubmit(layout: Layout): Element | undefined {
  const next = siteButton(layout.next, layout);
  return next && SAYS_SEND.test(textOf(next)) ? next : siteButton(layout.submit, layout);
}

export function forms({ layout, id }: { layout: Layout | null; id?: number }) {
  const site = layout ?? {};
  const all = gather(offeredControls(site, id ? resolve(id).element : document.body), site);
  const byForm = Map.groupBy(described(all.slice(0, MOST_FIELDS), site), ({ holder }) => (layout ? null : holder));
  const asides = id ? [] : asidesAmong(new Map([...byForm].map(([holder, asked]) => [holder, asked.length])));
  const found = [...byForm].map(([holder, asked]) => {
    const form = holder && asked[0].form;
    const { title, above } = asked[0].place;
    return {
      title, above, hosted: !!layout, notes: [...new Set(asked.flatMap(({ place }) => place.notes))], button: buttonAfter(asked.at(-1)!.first, form),
      id: form && identified(form).id, selector: form ? lastingSelector(form) : undefined, aside: !!holder && asides.includes(holder),
      name: form ? tidy(form.getAttribute('aria-label') ?? form.getAttribute('name') ?? form.getAttribute('id')) : '', fields: asked.map(({ field }) => field),
    };
  });
  const [start, next, submit] = [siteButton(site.start, site), siteButton(site.next, site), siteSubmit(site)];
  const onward = found.length ? next : (start ?? next);
  const isLast = !!submit && (!onward || contains(submit, onward) || contains(onward, submit) || !site.question || !onward.closest(site.question) || !!submit.closest(site.question));
  return {
    forms: found, more: all.length > MOST_FIELDS, next: onward && !isLast ? identified(onward).id : 0,
    continues: onward ? !isLast : !!site.submit && !submit && found.length > 0,
    complaint: clip(shownBy(site.error).map(textOf).filter(Boolean).join(' '), 300),
  };
}
