// A list that takes several values, and a field of tags, show each as a chip with a cross that removes it.
import { closest, contains, isVisible, parentOf, queryAll, tidy } from '../dom';

const CROSS = ['class', 'aria-label', 'title', 'data-testid', 'part']
  .flatMap((name) => ['close', 'remove', 'delete'].map((word) => `[${name}*=${word} i]`))
  .join(', ');
const TALLEST = 160;
const DEEPEST = 5;

export interface Chip {
  text: string;
  cross: Element;
}

/** The text that is drawn in an element, through slots and shadow roots. */
const textIn = (element: Element) => tidy((element as HTMLElement).innerText ?? '').replace(/^[×✕✖]\s*|\s*[×✕✖]$/g, '');

/** The widest box around a control that holds no other field. */
export function boxOf(control: Element): Element {
  const fieldsIn = (box: Element) => [...box.querySelectorAll('input, textarea, select')].filter(isVisible).length;
  let box = control;
  for (let outer = parentOf(box), step = 0; outer && step < DEEPEST; outer = parentOf(outer), step++) {
    if (outer.clientHeight > TALLEST || outer.matches('body, form, dialog, tr, [role=dialog]') || fieldsIn(outer) > 1) break;
    box = outer;
    if (hasEdge(box) || getComputedStyle(box).boxShadow !== 'none') break;
  }
  return box;
}

/** Chips stand side by side, as words do. Things that each have a line to themselves are a list of records. */
function flowsInLine(chip: Element): boolean {
  const flows = (item: Element | null) => {
    const outer = item && parentOf(item);
    if (!outer || item.clientHeight > 48) return false;
    const [own, around] = [getComputedStyle(item), getComputedStyle(outer)];
    const isFlexRow = around.display.endsWith('flex') && around.flexDirection === 'row' && item.clientWidth < 0.95 * outer.clientWidth;
    return own.display.startsWith('inline') || own.float !== 'none' || isFlexRow;
  };
  // Some wrap each chip once more.
  return flows(chip) || (parentOf(chip)?.childElementCount === 1 && flows(parentOf(chip)));
}

export const hasEdge = (element: Element) => parseFloat(getComputedStyle(element).borderBottomWidth) > 0;

export function chipsOf(control: Element): Chip[] {
  // A field with an edge of its own is all of its box.
  const box = hasEdge(control) ? control : boxOf(control);
  const crosses = queryAll(CROSS, box).filter((cross) => isVisible(cross) && !textIn(cross));
  const chips = crosses.flatMap((cross) => {
    const chip = closest(cross, (outer) => outer === box || textIn(outer));
    const isChip = chip && chip !== box && !contains(chip, control) && !chip.querySelector('input') && flowsInLine(chip);
    return isChip ? [[chip, { text: textIn(chip), cross }] as const] : [];
  });
  return [...new Map(chips.reverse()).values()].reverse();
}
