// Tells the form that a page is for from those that a site puts on every page.
import { closest, parentOf, queryAll } from './dom';
import { nameOf } from './names';

const MARGIN = 'nav, aside, search, [role=navigation], [role=complementary], [role=search], [role=banner], [role=contentinfo], header, footer, #footer, .footer, .site-footer';
const CONTENT = 'main, [role=main], dialog, [role=dialog]';
const SUBSCRIBES = /subscribe|newsletter|mailing list|abonn|suscrib|订阅/i;
/** A form with more fields is one in its own right, wherever it stands. */
const MOST_FIELDS = 3;

/** The part of the site's frame that an element is in. A card's own header or footer is none. */
export function marginOf(element: Element): Element | null {
  const margin = closest(element, (outer) => outer.matches(MARGIN));
  const isInContent = margin && parentOf(margin)?.closest(CONTENT) && !margin.matches('search, [role=search]');
  return isInContent ? null : margin;
}

function subscribes(form: Element): boolean {
  const names = ['id', 'name', 'class', 'action', 'aria-label'].map((name) => form.getAttribute(name) ?? '');
  return [...names, ...queryAll('button, [type=submit]', form).map((button) => nameOf(button))].some((text) => SUBSCRIBES.test(text));
}

/** Those of some forms that are beside the point. Each is given by what holds it, with its number of fields. */
export function asidesAmong(sizes: Map<Element | null, number>): Element[] {
  const small = [...sizes].flatMap(([holder, size]) => (holder && size <= MOST_FIELDS ? [holder] : []));
  const inMargin = small.filter(marginOf);
  const all = small.filter((holder) => inMargin.includes(holder) || subscribes(holder));
  // A page may be there just for subscribing.
  return all.length < sizes.size ? all : inMargin;
}
