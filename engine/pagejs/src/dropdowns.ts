// Dropdowns that a page draws itself. Toolkits mark up one part, several or none, and another in each release,
// so one element is made to stand for the whole, and is known by its label.
import { sharedWidth } from './columns';
import { closest, contains, isRendered, isVisible, parentOf, queryAll, referenced, tidy } from './dom';
import { drawnBox } from './drawn';
import { givenName, withoutMarks } from './questions';
import { besideOf, itemLabelOf, peersOf, runsOf } from './surroundings';

const MARKED = '[role=combobox]:not(select), [aria-haspopup=listbox], input[readonly]:is([type=text], [type=search], :not([type]))';
const CLASSED = /(^|[\s_-])(select|dropdown|cascader)([_-]picker)?($|\s)/i;
const HIGHLIGHTED = ':is([role=option], li):is([aria-selected=true], [data-highlighted], [class*=highlight], [class*=active], [class*=focus], [class*=selected], :has(> [class*=active]))';
const TALLEST = 100;

export interface Dropdown {
  /** What to press. */
  surface: Element;
  label: string;
  /** Its markup says what it is. Of another that is only a guess, until a press has opened it. */
  sure: boolean;
}

/** A button that opens a menu is a dropdown only where a form gives it a label. */
const isMarked = (element: Element) => element.matches(MARKED) || (element.matches('[aria-haspopup=true]') && !!itemLabelOf(element));
const isClassed = (element: Element) => CLASSED.test(element.getAttribute('class') ?? '') && element.localName !== 'select' && element.clientHeight < TALLEST;

function outermost(element: Element, is: (outer: Element) => boolean): Element | undefined {
  const nearest = closest(element, is);
  return nearest ? ((parentOf(nearest) && outermost(parentOf(nearest)!, is)) ?? nearest) : undefined;
}

function markedAs(marked: Element): Dropdown {
  const field = marked.querySelector('select, input');
  const label = itemLabelOf(marked) || givenName(marked) || (field ? givenName(field) : '') || besideOf(marked);
  return { surface: drawnBox(marked) ?? marked, label: withoutMarks(label), sure: true };
}

function markedIn(outer: Element): Element[] {
  const all = [...outer.querySelectorAll(MARKED)].filter(isRendered);
  return all.filter((marked) => !all.some((other) => other !== marked && other.contains(marked)));
}

/** The dropdown whose markup an element is a part of. That may include its list. */
function dropdownOf(element: Element): Dropdown | undefined {
  const marked = outermost(element, isMarked);
  if (marked) return markedAs(marked);
  const classed = outermost(element, (outer) => isClassed(outer) && markedIn(outer).length < 2);
  const [inner] = classed ? markedIn(classed) : [];
  if (inner) return { ...markedAs(inner), sure: false };
  const label = classed && (itemLabelOf(classed) || tidy(classed.querySelector('[class*=label]')?.textContent));
  const showsAll = (part: Element) => runsOf(part).length > 0 && !runsOf(classed!, (inner) => inner === part || inner.localName === 'label').length;
  const front = [...(classed?.querySelectorAll('button, input, a') ?? [])].find((part) => showsAll(part) || (part.localName !== 'a' && part.clientWidth > classed!.clientWidth / 2));
  return label ? { surface: front ?? classed, label: withoutMarks(label), sure: false } : undefined;
}

function liesWithin(element: Element, outer: Element): boolean {
  const [box, frame] = [element, outer].map((one) => one.getBoundingClientRect());
  return box.top + box.height / 2 < frame.bottom + 8 && box.top + box.height / 2 > frame.top - 8;
}

/** The dropdown that an element stands for, or is a part of when it is closed. */
export function dropdownAround(element: Element): Dropdown | undefined {
  const framed = element.clientHeight < TALLEST ? element.querySelector('input[role=combobox]') : null;
  const dropdown = framed && drawnBox(framed) === element && !closest(element, isMarked) ? markedAs(framed) : dropdownOf(element);
  return dropdown && (element.localName === 'input' || contains(element, dropdown.surface) || liesWithin(element, dropdown.surface)) ? dropdown : undefined;
}

/** The dropdown that a press on an element may have been meant for. Things side by side may each be a choice of their own. */
export function dropdownPressedAt(element: Element): Element | undefined {
  const dropdown = dropdownAround(element);
  if (!dropdown || dropdown.sure) return dropdown?.surface;
  const { surface, label } = dropdown;
  // Something beside it that has words of its own is another command.
  if (!sharedWidth(element, surface) && runsOf(element).length) return undefined;
  const isOneOfSeveral = closest(element, (part) => part !== surface && contains(surface, part) && peersOf(part).length > 0);
  return isOneOfSeveral || runsOf(surface).filter((run) => withoutMarks(run) !== label).length > 1 ? undefined : surface;
}

/** The elements that stand for the dropdowns among some. */
export const dropdownsAmong = (elements: Element[]) => new Set(elements.filter((element) => isMarked(element) || isClassed(element)).flatMap((element) => dropdownOf(element)?.surface ?? []));

/** The suggestion that the arrow keys have reached under a field, if only one is marked so. */
export function highlightedUnder(field: Element): Element[] {
  const typed = tidy((field as HTMLInputElement).value).toLowerCase();
  const isUnder = (item: Element) => sharedWidth(field, item) > 0.3 && Math.abs(item.parentElement!.getBoundingClientRect().top - field.getBoundingClientRect().bottom) < 40;
  const marked = queryAll(HIGHLIGHTED).filter((item) => isVisible(item) && isUnder(item) && tidy(item.textContent).toLowerCase().includes(typed));
  return marked.length === 1 ? marked : [];
}

/** The option that a field says is active. Some lists keep those for screen readers alone, and draw others. */
export function activeOption(field: Element): Element[] {
  const [named] = referenced(field, 'aria-activedescendant');
  if (!named || isVisible(named)) return named ? [named] : [];
  if (!isRendered(named)) return []; // The list has closed.
  const isMarked = (item: Element) => item.hasAttribute('data-highlighted') ||
    [...item.classList].some((name) => /(^|[_-])active$/.test(name));
  const drawn = [...(parentOf(named)?.parentElement?.querySelectorAll('*') ?? [])]
    .filter((item) => isMarked(item) && isVisible(item) && sharedWidth(field, item) > 0);
  return drawn.length === 1 ? drawn : [];
}
