// Where a link leads, beside the page that it is on. Addresses are written alike in every language.

/** The names under which sites number the pages of a list, or its rows. */
const PAGES = /^(?!.*per.?page)(.*[_.[-])?(page[d_-]?(n[or]|num(ber)?|index)?|pg)\]?$/i;
const ROWS = /^(offset|(limit)?start|skip|page\[offset\])$/i;
/** A greater number is a date or an id. */
const MOST = 100_000;
const PAGE_IN_PATH = /\/page[/-](\d+)\/?$/;

/** A link to this same page, but for one part of its address. */
export interface Step {
  /** How much greater that part's number is, or NaN where it is a bookmark of another kind. */
  by: number;
  /** What the part's name says that it numbers. */
  counts?: 'pages' | 'rows';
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
  const [was, is] = [here, there].map(({ parts }) => parts.get(name) ?? (PAGES.test(name) ? '1' : '0'));
  if (!/^\d+$/.test(was + is)) return there.parts.has(name) && /\d/.test(is) ? { by: NaN } : undefined;
  const counts = PAGES.test(name) ? 'pages' : ROWS.test(name) ? 'rows' : undefined;
  return { by: Number(is) - Number(was), counts: Math.max(Number(was), Number(is)) < MOST ? counts : undefined };
}
