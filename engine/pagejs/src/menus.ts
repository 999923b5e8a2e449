// Tells the lines that may be a part of a site's menus, which are the same things from page to page.
import { closest } from './dom';
import { isActionable, type Item } from './items';

const MENU = /^(banner|navigation|contentinfo|search)\b/;
const SIDEBAR = /^complementary\b/;

/** What makes an item the same on another page, beside its line: where it leads, or "-". It is nothing for the page's own content. */
export function fixtureOf(item: Item): string | undefined {
  const isIn = (landmark: RegExp) => !!item.groups?.some((group) => landmark.test(group));
  const isApart = isIn(MENU) || isIn(SIDEBAR);
  if (item.place === 'dialog' || item.role === 'iframe') return undefined;
  if (!isApart && (isIn(/^main\b/) || closest(item.element, (outer) => outer.matches('tr, [role=row], article')))) return undefined;
  const { element } = item;
  if (item.role === 'link' && element instanceof HTMLAnchorElement && /^(?!#|javascript:)./i.test(element.getAttribute('href') ?? '')) {
    return element.href;
  }
  // A button may act on the record that its page shows, even in a bar. One that opens a menu does nothing yet.
  const opensMenu = isIn(MENU) && element.matches('[aria-haspopup], [aria-expanded], summary');
  return opensMenu || !isActionable(item) || /^(textbox|searchbox)$/.test(item.role!) ? '-' : undefined;
}
