// A billing site whose list of invoices comes in several shapes. It counts what is done to each.
import { siteWith } from './stage.mjs';

const CUSTOMERS = ['Maple Dairy', 'Ørsted & Sons', 'Hill Bakery', 'Corner Books', '=1+1 Ltd', 'River Café', 'North Garage'];
export const PAGE = 5;

export const invoice = (n) => ({
  id: 1000 + n, number: `INV-${1000 + n}`, customer: CUSTOMERS[n % CUSTOMERS.length], amount: (n * 37.5 - 100).toFixed(2),
  issued: `${String(1 + ((n * 5) % 28)).padStart(2, '0')}/03/2026`, status: n % 3 ? 'Unpaid' : 'Paid',
});
const escaped = (text) => text.replaceAll('&', '&amp;');
const STYLE = '<style>.more{visibility:hidden}tr:hover .more{visibility:visible}</style>';
const HEAD = '<thead><tr><th>Number<th>Customer<th>Issued<th>Amount<th>Status<th></thead>';

const row = ({ id, number, customer, issued, amount, status }) => `<tr><td><a href=/invoice?id=${id}>${number}</a>
  <td>${escaped(customer)}<span class=more> (quick view)</span><td>${issued}<td>${amount}<td>${status}
  <td><a href=/file?id=${id}>Download</a>
  <form method=post action=/archive style=display:inline><button name=id value=${id}>Archive</button></form>
  <form method=post action=/remind style=display:inline><button name=id value=${id}>Remind</button></form>`;

export const PAGERS = {
  next: (at, last) => (at < last ? `<a href="?page=${at + 1}">Next ›</a>` : '<span>Next ›</span>'),
  numbers: (at, last) => Array.from({ length: last }, (_, n) =>
    (n + 1 === at ? `<b>${at}</b>` : `<a href="?page=${n + 1}">${n + 1}</a>`)).join(' '),
  endless: (at, last) => `<a href="?page=${(at % last) + 1}">Weiter</a>`,
};

export async function billing(count, pager = PAGERS.next) {
  const state = { all: Array.from({ length: count }, (_, n) => invoice(n + 1)), did: [], onDeed() {} };
  const did = async (what, id) => {
    state.did.push(`${what} ${id}`);
    await state.onDeed(what, Number(id));
  };
  const list = (url, notice = '') => {
    const [at, last] = [Number(url.searchParams.get('page') ?? 1), Math.ceil(state.all.length / PAGE)];
    const rows = state.all.slice((at - 1) * PAGE, at * PAGE).map(row).join('');
    return `${STYLE}<h1>Invoices</h1><p role=status>${notice}</p><table>${HEAD}<tbody>${rows}</table><div>${pager(at, last)}</div>`;
  };
  const idIn = (body) => Number(new URLSearchParams(body).get('id'));
  const site = await siteWith({
    '/': (url) => list(url),
    '/invoice': (url) => {
      const { id, number } = state.all.find((one) => one.id === Number(url.searchParams.get('id')));
      return `<h1>Invoice ${number}</h1><dl><dt>Reference<dd id=reference>R${id * 2}</dl>
        <form method=post action=/note><input type=hidden name=id value=${id}>
        <label>Note <input name=note></label><button>Save</button></form>`;
    },
    '/note': async (_, __, body) => (await did(`note:${new URLSearchParams(body).get('note')}`, idIn(body)),
      '<h1>Noted</h1><p>The note was saved.'),
    '/remind': async (url, _, body) => (await did('remind', idIn(body)), list(url, 'A reminder is on its way.')),
    '/archive': async (url, _, body) => {
      state.all = state.all.filter(({ id }) => id !== idIn(body));
      await did('archive', idIn(body));
      return list(url, 'It is in the archive.');
    },
    '/file': async (url) => {
      await did('download', url.searchParams.get('id'));
      return { headers: { 'content-disposition': 'attachment; filename=invoice.txt' }, text: `invoice ${url.searchParams.get('id')}` };
    },
  });
  return Object.assign(state, { url: site.url, pages: site.pages });
}
