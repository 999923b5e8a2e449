// Many lists are a bare input inside a box that looks like the field, and draw what is chosen beside it.
import { isVisible, parentOf, referenced, tidy } from './dom';

const DEEPEST = 5;
const TALLEST = 120;
const NOT_CHOSEN = 'label, legend, button, svg, [aria-hidden=true], [aria-live], [role=listbox], [role=option], [class*=hint]';

function hasEdge(element: Element): boolean {
  const { borderBottomWidth, boxShadow } = getComputedStyle(element);
  return parseFloat(borderBottomWidth) > 0 || boxShadow !== 'none';
}

export function drawnBox(control: Element): Element | undefined {
  if (!control.matches('input[role=combobox]') || hasEdge(control)) return undefined;
  const around: Element[] = [];
  const holdsNoOther = (box: Element) => box.querySelectorAll('input:not([type=hidden], [aria-hidden=true]), select, textarea').length <= 1;
  for (let box = parentOf(control); box && around.length < DEEPEST && holdsNoOther(box); box = parentOf(box)) around.push(box);
  // An edge further out than a line or three is that of a card, with the question in it.
  const isLow = (box: Element) => box.clientHeight < TALLEST && !box.querySelector('label');
  return around.filter(isLow).find(hasEdge) ?? around.findLast((box) => getComputedStyle(box).cursor === 'text');
}

/** The texts that are drawn in an input's box as its choices. */
export function drawnChoices(input: Element): string[] {
  const box = drawnBox(input);
  if (!box) return [];
  const about = [...referenced(input, 'aria-labelledby'), ...referenced(input, 'aria-describedby')].filter((text) => !text.contains(input));
  const isChoice = (part: Element) => {
    // Some call the place of the choice a placeholder too, and only its paleness tells.
    const isPale = part.closest('[class*=placeholder i]:not(:has(input))') && getComputedStyle(part).color !== getComputedStyle(input).color;
    return !isPale && !box.contains(part.closest(NOT_CHOSEN)) && !about.some((text) => text.contains(part)) && isVisible(part);
  };
  const texts: string[] = [];
  for (const walker = document.createTreeWalker(box, NodeFilter.SHOW_TEXT); walker.nextNode(); ) {
    const { textContent, parentElement } = walker.currentNode;
    if (/[\p{L}\p{N}]/u.test(textContent!) && isChoice(parentElement!)) texts.push(tidy(textContent));
  }
  return texts;
}

/** The select that a widget hides inside itself, and keeps its choice in. */
export const innerSelect = (widget: Element) => (widget.matches('[role=combobox], [role=listbox]') ? widget.querySelector('select') : null);
