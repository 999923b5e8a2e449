// Something clickable and what it holds become lines that say each text once.
import { clip } from './dom';
import { isActionable, itemOf, NAME_LENGTH, shownNameOf, shownRoleOf, type Item } from './items';
import { nameOf } from './names';
import { isRepeated, isRow } from './rows';

const LEAD_LENGTH = 60;

const isText = (item: Item) => !item.role;
const isLink = (item: Item) => shownRoleOf(item) === 'link';

function joined(items: Item[], inTable: boolean): string {
  const gapBefore = (text: string) => (inTable && !text.startsWith('|') ? ' | ' : ' ');
  return items.map(shownNameOf).reduce((all, text) => all + gapBefore(text) + text);
}

/** Names the item by some of its texts, and gives the lines that are left. */
function takeTexts(item: Item, inside: Item[], inTable: boolean): Item[] {
  const worded = inside.filter((one) => one.name && (isText(one) || isLink(one) || one.role === 'heading'));
  const [first, ...rest] = worded;
  if (!first || nameOf(item.element, 'clickable')) return inside;
  const isShort = isLink(first) && rest.every((one) => isText(one) && !one.state) && joined(worded, inTable).length <= NAME_LENGTH;
  const taken = isShort ? rest : isText(first) && !first.state ? [first] : [];
  item.shownName = isShort ? joined(worded, inTable) : taken.length ? first.name : clip(shownNameOf(first), LEAD_LENGTH);
  return inside.filter((one) => !taken.includes(one));
}

/** Whether something only listens for the short, like things in it, as a menu does. A card has its like beside it. */
function isMenu(element: Element, inside: Item[], trusted: boolean): boolean {
  if (inside.length < 2 || !inside.every((one) => isText(one) && one.name.length < 80 && isRepeated(one.element))) return false;
  const parts = inside.map((one) => one.element);
  const isStranger = (part: Element) => part.parentElement !== parts[0].parentElement || part === element;
  if (new Set(parts).size < parts.length || parts.some(isStranger)) return false;
  const isStacked = parts[1].getBoundingClientRect().top >= parts[0].getBoundingClientRect().bottom - 1;
  return isRow(parts[0]) || (!isRow(element) && (!trusted || (isStacked && !isRepeated(element))));
}

/** Gives a text a ref of its own, in its place. */
const asClickable = ({ element, groups, list, nth, block, topic, place }: Item): Item =>
  Object.assign(itemOf(element, 'clickable'), { groups, list, nth, block, topic, place });

/**
 * Plain content becomes one clickable thing. Around real controls, only what is `trusted` to take a click gets a line.
 * It gives the lines that take the place of `inside`. `place` puts an item where the element is.
 */
export function foldClickable(element: Element, inside: Item[], trusted: boolean, place: (item: Item) => Item): Item[] {
  if (isMenu(element, inside, trusted)) return inside.map(asClickable);
  const plain = inside.length <= 4 && !inside.some((one) => isActionable(one) || one.role === 'iframe' || one.role === 'canvas');
  if (!plain && !(trusted && inside.some((one) => !isActionable(one)))) return inside;
  const item = place(itemOf(element, 'clickable'));
  const inTable = element.matches('tr, [role=row]');
  if (element.getAttribute('draggable') === 'true') item.state = `${item.state} draggable`.trim();
  if (!plain || item.name.endsWith('…')) return [item, ...takeTexts(item, inside, inTable)];
  const texts = inside.filter(isText);
  // A name that the page has given it does not stand for what it shows.
  if (texts.length && nameOf(element, 'clickable') && !item.name.includes(texts[0].name)) return [item, ...texts];
  if (inTable && texts.length) item.shownName = joined(inside.filter((one) => one.name), true);
  item.state = [item.state, ...texts.map((one) => one.state)].filter(Boolean).join(' ');
  return [item];
}
