// Where a link leads, beside the page that it is on. Addresses are written alike in every language.

/** The names under which sites number the pages of a list, or its rows. */
const PAGING = /^(.*[_.[-])?(page[d_-]?(n[or]|num(ber)?|index)?|pg|offset|start|skip|limitstart)\]?$/i;
const PAGE_IN_PATH = /\/page[/-](\d+)\/?$/;

/** A link to this same page, but for one part of its address. */
export interface Step {
  /** How much greater that part's number is, or NaN where it is a bookmark of another kind. */
  by: number;
  /** The part's name says that it numbers pages or rows. */
  isPaging: boolean;
}

function partsOf(address: string): { place: string; parts: URLSearchParams } {
  const { origin, pathname, searchParams: parts } = new URL(address);
  const page = PAGE_IN_PATH.exec(pathname)?.[1];
  if (page) parts.set('page', page);
  return { place: origin + pathname.replace(PAGE_IN_PATH, '').replace(/\/$/, ''), parts };
}

export function stepOf(control: Element): Step | undefined {
  if (!(control instanceof HTMLAnchorElement) || !/^https?:/.test(control.href)) return undefined;
  const [here, there] = [partsOf(location.href), partsOf(control.href)];
  const names = [...new Set([...here.parts.keys(), ...there.parts.keys()])];
  const [name, ...others] = names.filter((one) => here.parts.get(one) !== there.parts.get(one));
  if (here.place !== there.place || !name || others.length) return undefined;
  // A first page has no number in its address. Rows are counted from 0, and pages mostly from 1.
  const first = /p(a|g)/i.test(name) ? '1' : '0';
  const [was, is] = [here, there].map(({ parts }) => parts.get(name) ?? first);
  const isPaging = PAGING.test(name) && !/per.?page/i.test(name);
  if (/^\d+$/.test(was + is)) return { by: Number(is) - Number(was), isPaging };
  return there.parts.has(name) && /\d/.test(is) ? { by: NaN, isPaging: false } : undefined;
}
