// What a form's control asks: its label, and the part of the form that it is in.
import { clip, closest, contains, isVisible, parentOf, queryAll, referenced, tidy } from './dom';
import { nameOf } from './names';

export const CONTROL =
  'input:not([type=hidden], [type=submit], [type=button], [type=reset], [type=image]), textarea, select, [contenteditable]:not([contenteditable=false]), [aria-haspopup=listbox], ' +
  ['textbox', 'searchbox', 'combobox', 'listbox', 'checkbox', 'switch', 'radio', 'slider', 'spinbutton'].map((role) => `[role=${role}]`).join(', ');
export const GROUP = 'fieldset, [role=group], [role=radiogroup]';
const HEADING = 'h1, h2, h3, h4, h5, h6, [role=heading]';
const BOUNDARY = 'form, body, main, dialog';
const LONGEST = 300;

export const textOf = (node: Node): string => tidy(node instanceof HTMLElement ? node.innerText : node.textContent);

export const saysRequired = (label: string) => /^\*|\*[\s:]*$|\(required\)/i.test(label);

export const withoutMarks = (label: string) => clip(tidy(label.replace(/^\*|(\s*(\*|\(required\)|required question|this question is required\.?|:))+\s*$/gi, '')), LONGEST);

/** The name that the page has tied to a control, which a placeholder is not. */
export function givenName(element: Element): string {
  // A custom list is often named by its label and by itself, which is its value.
  const labels = referenced(element, 'aria-labelledby').filter((label) => !contains(element, label) || element.matches(GROUP));
  const labelled = tidy(labels.map((label) => textOf(label) || label.textContent).join(' '));
  if (labelled) return labelled;
  const isTied = element.hasAttribute('aria-label') || (element as HTMLInputElement).labels?.length || element.matches('fieldset, [role=checkbox], [role=radio], [role=switch]');
  if (isTied) return nameOf(element);
  const host = (element.getRootNode() as ShadowRoot).host;
  return host && queryAll(CONTROL, host).length === 1 ? tidy(host.getAttribute('label') ?? host.getAttribute('aria-label')) : '';
}

/** The nearest text to one side of a node, unless another control or its label comes first. */
function beside(from: Node, side: 'previousSibling' | 'nextSibling'): Node | undefined {
  for (let node = from[side]; node; node = node[side]) {
    if (node instanceof Element) {
      if (!isVisible(node)) continue;
      if (node.matches(`${CONTROL}, button`) || queryAll(CONTROL, node).length || (node as HTMLLabelElement).control) return undefined;
    }
    if (!(node instanceof Comment) && /[\p{L}\p{N}]/u.test(textOf(node))) return node;
  }
}

/** The text that a person would take for the label of some controls, though nothing ties it to them. */
export function nearbyLabel(controls: Element[], hasPlaceholder = false): string {
  let around: Element | null = closest(controls[0], (outer) => controls.every((control) => contains(outer, control)));
  // Choices that lie loose among other fields are asked by whatever comes before the first.
  if (around && controls.length > 1) around = closest(controls[0], (outer) => parentOf(outer) === around);
  for (let step = 0; around && step < 6 && !around.matches(BOUNDARY); step++) {
    const parent = parentOf(around);
    const isOwn = !!parent && !parent.matches(BOUNDARY) && queryAll(CONTROL, parent).every((control) => controls.includes(control) || !isVisible(control));
    const found = beside(around, 'previousSibling');
    if (found) {
      const isLabel = found instanceof Element && found.matches('label, th, td, dt');
      const isHeading = found instanceof Element && found.matches(`${HEADING}, legend`);
      return isLabel || isOwn || !(hasPlaceholder || (isHeading && controls.length === 1)) ? textOf(found) : '';
    }
    if (!isOwn) break;
    around = parent;
  }
  return '';
}

/** A checkbox or a radio button has its text after it. */
export function choiceLabel(choice: Element): string {
  const after = () => beside(choice, 'nextSibling');
  return givenName(choice) || (after() ? textOf(after()!) : '');
}

const precedes = (a: Element, b: Element) => !!(a.compareDocumentPosition(b) & Node.DOCUMENT_POSITION_FOLLOWING);

/** Makes the function that names the groups around a control, and the heading that it comes under. */
export function sectionFinder(questionTitle?: string): (control: Element, own?: Element) => string {
  const headings = [...document.querySelectorAll(HEADING)].filter((heading) => heading.localName !== 'h1' && isVisible(heading) && !(questionTitle && heading.closest(questionTitle)));
  // A heading reaches as far as the nearest box around it that has any control.
  const reach = new Map(headings.map((heading) => [heading, closest(parentOf(heading), (outer) => queryAll(CONTROL, outer).length)]));
  return (control, own) => {
    const names: string[] = [];
    for (let outer = parentOf(control); outer; outer = parentOf(outer)) if (outer !== own && outer.matches(GROUP)) names.unshift(givenName(outer));
    const inDocument = closest(control, (outer) => outer.getRootNode() === document)!;
    const heading = headings.findLast((one) => precedes(one, inDocument) && reach.get(one)?.contains(inDocument) && !own?.contains(one));
    if (heading) names.unshift(textOf(heading));
    return clip([...new Set(names.map(withoutMarks))].filter(Boolean).join(' > '), LONGEST);
  };
}
