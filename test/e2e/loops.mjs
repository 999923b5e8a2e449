// One row is shown, and a loop does them all: each once, whatever the list does meanwhile.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import { billing, invoice, PAGERS } from '../support/billing.mjs';
import { post, scene, stage, texts } from '../support/scenes.mjs';
import { banner, fill, siteWith } from '../support/stage.mjs';

const each = (what, ids) => ids.map((id) => `${what} ${id}`).sort();
const idsOf = (site) => site.all.map(({ id }) => id);
const rowOf = (page, number) => page.locator('tr', { hasText: number });
const press = (name) => (page) => rowOf(page, 'INV-1002').getByText(name, { exact: true }).click();
const column = ({ table }, heading) => table.rows.map((row) => row[table.headings.indexOf(heading)]);
const open = (url) => ({ action: 'navigate', params: { url } });
const click = (selector) => ({ action: 'click', params: { selector } });

async function looped(me, name, site, show, options = {}) {
  await me.teach(name, site.url, show);
  site.did?.splice(0);
  return me.use('make_loop', { name, step: 2, ...options });
}

scene('each new invoice is downloaded, named and listed', async (me) => {
  const [site, name, folder] = [await billing(12), 'invoices', `${stage.home}/media/filed`];
  const { workflow } = await looped(me, name, site, press('Download'));
  workflow.steps[1].steps[0].download = { name: '{{row.number}} {{row.customer}}', folder };
  await me.use('save_workflow', { workflow });
  assert.deepEqual((await me.use('run_workflow', { name, dry_run: true })).rows, { done: 0, due: 12, pages: 3, dry: true });
  assert.equal((await me.use('run_workflow', { name, trial: true })).rows.done, 1);

  const output = `${stage.home}/media/invoices.csv`;
  const run = await me.use('run_workflow', { name, only_new: true, output });
  assert.deepEqual([run.rows, site.did.sort()], [{ done: 11, earlier: 1 }, each('download', idsOf(site))]);
  assert.equal(fs.readFileSync(`${folder}/INV-1007 Maple Dairy.txt`, 'utf8'), 'invoice 1007');
  const sheet = fs.readFileSync(output, 'utf8');
  assert.match(sheet, /^\uFEFFNumber,Customer,Issued,Amount,Status,.*\nINV-1002,Hill Bakery,11\/03\/2026,-25.00,Unpaid,/);
  assert.match(sheet, /\nINV-1004,'=1\+1 Ltd,/);

  site.all = [invoice(14), invoice(13), ...site.all.map((one) => ({ ...one, status: 'Paid' }))];
  site.did.length = 0;
  assert.deepEqual(column(await me.use('run_workflow', { name, only_new: true, output }), 'Number'),
    ['INV-1014', 'INV-1013']);
  assert.deepEqual([site.did, fs.readFileSync(output, 'utf8').trim().split('\n').length], [['download 1014', 'download 1013'], 14]);
});

scene('a list that shrinks is worked through, also when the daemon is killed', async (me) => {
  const [site, name] = [await billing(14, PAGERS.numbers), 'archive'];
  await looped(me, name, site, press('Archive'), { where: { kind: 'equals', of: '{{row.status}}', value: 'Unpaid' } });
  const unpaid = site.all.filter(({ status }) => status === 'Unpaid').map(({ id }) => id);
  let killed;
  site.onDeed = () => site.did.length % 4 === 0 && (killed = stage.restart());
  let { run_id } = await me.use('run_workflow', { name, wait: 0 });
  for (let reply; reply?.status !== 'ok'; ) {
    const ask = reply ? me.attempt('resume_run', { run_id, skip: reply.result.sent }) : me.attempt('run_status', { run_id });
    reply = await ask.catch(() => killed.then(() => me.attempt('run_status', { run_id })));
    assert.ok(reply.status === 'ok' || reply.error.code === 'OUTCOME_UNKNOWN', reply.text);
  }
  assert.deepEqual(site.did.sort(), each('archive', unpaid));
  assert.equal((await me.use('run_status', { run_id })).rows.done, unpaid.length);
});

scene('a row is opened, read and written to, while the list grows and turns round', async (me) => {
  const [site, name] = [await billing(11, PAGERS.endless), 'notes'];
  const shown = await looped(me, name, site, async (page) => {
    await page.getByText('INV-1002').click();
    await banner(page, 'Return a value').click();
    await page.locator('#reference').click();
    await fill(page.getByLabel('Note'), 'Hill Bakery');
    await page.getByText('Save', { exact: true }).click();
    await page.getByText('The note was saved.').waitFor();
  });
  assert.deepEqual(texts(shown).slice(0, 2), ['For each row of the list, on all its pages', 'Click {{row.number}} in the row of {{row}}']);
  site.onDeed = () => site.did.length === 7 && (site.all = [invoice(12), ...site.all.reverse()]);
  const run = await me.use('run_workflow', { name, wait: 240 });
  assert.deepEqual(site.did.sort(), site.all.map(({ id, customer }) => `note:${customer} ${id}`).sort());
  assert.deepEqual(column(run, 'reference').sort(), idsOf(site).map((id) => `R${id * 2}`).sort());
});

scene('the banner offers the loop, and a row can be left out at a pause', async (me) => {
  const [site, name, page] = [await billing(7), 'remind', await me.open()];
  await me.use('observe_start', { task: name, url: site.url, start: true });
  await press('Remind')(page);
  await page.getByText('A reminder is on its way.').waitFor();
  await banner(page, 'Do this for every row').click();
  await me.use('observe_status', { wait: 20 });
  assert.equal((await me.use('observe_stop')).sentences[2].depth, 1);
  const accepting = site.pages['/remind'];
  site.pages['/remind'] = (url, request, body) => (body === 'id=1003' ? '<p>Kein Versand möglich' : accepting(url, request, body));
  site.did.length = 0;
  const { result } = await me.attempt('run_workflow', { name, timeout: '2s' });
  assert.deepEqual([result.status, result.in_row, result.rows.done], ['paused', 'INV-1003', 2]);
  const run = await me.use('resume_run', { run_id: result.run_id, skip_row: true });
  assert.deepEqual([run.rows, site.did], [{ done: 6, left_out: 1 }, each('remind', [1001, 1002, 1004, 1005, 1006, 1007])]);
  assert.match(column(run, 'Left out')[2], /Kein Versand/);
  site.pages['/remind'] = accepting;
  // It was sent, and the words may have meant that it went through.
  assert.deepEqual((await me.use('run_workflow', { name, only_new: true })).rows, { done: 0, earlier: 7 });
});

scene('the row that was shown counts as done, and an error page is not the end of the list', async (me) => {
  const [site, name] = [await billing(7), 'outage'];
  await looped(me, name, site, press('Remind'));
  const list = site.pages['/'];
  site.onDeed = () => site.did.length === 2 && (site.pages['/'] = () => '<h1>Back soon</h1>');
  const { result } = await me.attempt('run_workflow', { name, only_new: true, timeout: '1s' });
  assert.deepEqual([result.status, result.rows.done], ['paused', 2]);
  site.pages['/'] = list;
  await me.use('reload');
  await me.use('resume_run', { run_id: result.run_id });
  assert.deepEqual(site.did, each('remind', [1001, 1003, 1004, 1005, 1006, 1007]));
});

const PEOPLE = Array.from({ length: 24 }, (_, n) => `Person ${String.fromCharCode(65 + n)}`);
const card = `(name) => '<div class=card style="height:90px"><h3>' + name + '</h3><button>Greet</button></div>'`;
const greets = `<script>const people = ${JSON.stringify(PEOPLE)}, card = ${card};
  list.onclick = ({ target }) => target.localName === 'button' &&
    ${post('target.previousSibling.textContent')}.then((answer) => answer.text())</script>`;
const add = `list.insertAdjacentHTML('beforeend', people.slice(list.children.length, list.children.length + 10).map(card).join(''))`;
const FEEDS = {
  'Load more': `<div id=list></div><button id=more>Load more</button>${greets}
    <script>${add}; more.onclick = () => setTimeout(() => { ${add}; more.hidden = list.children.length === 24 }, 50)</script>`,
  'endless scroll': `<div id=list></div><p id=end>…</p>${greets}
    <script>${add}; new IntersectionObserver(([one]) => one.isIntersecting && setTimeout(() => ${add}, 50)).observe(end)</script>`,
  'a virtual list': `<div id=pane style="height:300px;overflow:auto"><div id=list style="height:2160px;box-sizing:border-box"></div></div>
    ${greets}<script>(pane.onscroll = () =>
      { const first = Math.floor(pane.scrollTop / 90); if (list.first === first) return; list.first = first;
      list.style.paddingTop = first * 90 + 'px'; list.innerHTML = people.slice(first, first + 5).map(card).join('') })()</script>`,
};
for (const [name, feed] of Object.entries(FEEDS)) {
  scene(`cards are read and done through ${name}`, async (me) => {
    const site = await siteWith({ '/': `<style>h3{margin:0}</style>${feed}` });
    await me.use('navigate', { url: site.url });
    const got = await me.use('extract', { selector: '.card', list: true, next: 'auto' });
    assert.deepEqual([got.headings, got.rows.flat()], [['Title'], PEOPLE]);
    await looped(me, name, site, (page) => page.getByText('Greet').nth(1).click());
    site.posts.length = 0;
    await me.use('run_workflow', { name });
    assert.deepEqual(site.posts, PEOPLE.map((one) => `/did ${one}`));
  });
}

scene('extract gives a table over its pages, with no text that the pointer brought up', async (me) => {
  const [site, output] = [await billing(12, PAGERS.endless), `${stage.home}/media/all.json`];
  await me.use('navigate', { url: site.url });
  await me.use('hover', { selector: 'text=INV-1002' });
  const got = await me.use('extract', { selector: 'table', list: true, next: 'text=Weiter', output });
  assert.deepEqual([got.pages, got.headings[1], got.links[11][0]], [3, 'Customer', `${site.url}/invoice?id=1012`]);
  const saved = JSON.parse(fs.readFileSync(output, 'utf8'));
  assert.deepEqual(saved.map((one) => [one.Customer, one.Amount]), site.all.map(({ customer, amount }) => [customer, Number(amount)]));
  assert.equal((await me.use('extract', { selector: 'tbody tr', list: true, next: 'auto', limit: 7 })).rows.length, 7);
  const reading = { action: 'extract', params: { selector: 'table', list: true, next: 'auto' }, returns: 'invoices' };
  await me.use('save_workflow', { name: 'read all', steps: [open(site.url), reading] });
  await me.use('run_workflow', { name: 'read all', output });
  assert.deepEqual(JSON.parse(fs.readFileSync(output, 'utf8')), saved);
  assert.equal((await me.attempt('extract', { selector: 'table', output: 'all.txt' })).error.code, 'BAD_REQUEST');

  const list = site.pages['/'];
  site.pages['/'] = (url) => (url.search ? { status: 500, text: 'Oops' } : list(url));
  await me.use('navigate', { url: site.url });
  assert.match((await me.attempt('extract', { selector: 'table', list: true, next: 'auto' })).text, /did not give the rows/);
});

scene('a page that counts more rows than were reached is not the end, unless it is a short one', async (me) => {
  const page = (from, to) => `<p>Rows ${from} - ${to} (8 in all)<ul>${PEOPLE.slice(from, to + 1).map((one) => `<li>${one}`).join('')}</ul>`;
  const site = await siteWith({ '/': `${page(0, 4)}<a href=/2>Next</a>`, '/2': page(5, 7), '/alone': page(0, 4) });
  await me.use('navigate', { url: site.url });
  assert.equal((await me.use('extract', { selector: 'li', list: true, next: 'auto' })).rows.length, 8);
  await me.use('navigate', { url: `${site.url}/alone` });
  assert.match((await me.attempt('extract', { selector: 'li', list: true, next: 'auto' })).text, /way to the other rows was not found/);
});

scene('a table of plain boxes has the headings that stand over it, and its own way of writing numbers', async (me) => {
  const line = (kind, ...cells) => `<div class=${kind}>${cells.map((cell) => `<div>${cell}</div>`).join('')}</div>`;
  const sums = ['3.161,35 €', '980,00 €', '1.700,10 €'];
  const rows = sums.map((sum, n) => line('r', PEOPLE[n], sum, `<button onclick="${post(n)}">Pay</button>`));
  const style = '<style>.h,.r{display:grid;grid-template-columns:1fr 1fr 1fr}</style>';
  const site = await siteWith({ '/': `${style}${line('h', 'Supplier', 'Amount', '')}<div>${rows.join('')}</div>` });
  await looped(me, 'boxes', site, (page) =>
    page.getByText('Pay').nth(1).click(), { where: { kind: 'more', of: '{{row.amount}}', value: '1.500' } });
  site.posts.length = 0;
  assert.deepEqual([column(await me.use('run_workflow', { name: 'boxes' }), 'Supplier'), site.posts],
    [['Person A', 'Person C'], ['/did 0', '/did 2']]);
});

scene('loops that are written by hand nest, and call other workflows', async (me) => {
  const team = (name, members) => `<li class=team><b>${name}</b><ul>${members.map((one) =>
    `<li class=member>${one} <button onclick="${post(`'${name} ${one}'`)}">Add</button>`).join('')}</ul>`;
  const site = await siteWith({ '/': `<ul>${team('Red', ['Ann', 'Bo'])}${team('Blue', ['Ann', 'Cy', 'Di'])}</ul>` });
  const tell = { action: 'evaluate', params: { expr: post('"told " + {{who}}') } };
  await me.use('save_workflow', { name: 'tell', variables: ['who'], steps: [tell] });
  const call = { action: 'run_workflow', params: { name: 'tell', vars: { who: '{{row}}' } } };
  const choice = { if: { kind: 'contains', of: '{{row}}', value: 'cy', not: true }, steps: [click('text=Add')], else: [call] };
  const steps = [open(site.url), { for_each: { rows: '.team', as: 'team' }, steps: [{ for_each: { rows: '.member' }, steps: [choice] }] }];
  await me.use('save_workflow', { name: 'teams', steps });
  const run = await me.use('run_workflow', { name: 'teams' });
  assert.deepEqual(site.posts, ['Red Ann', 'Red Bo', 'Blue Ann', 'told Cy', 'Blue Di'].map((one) => `/did ${one}`));
  assert.deepEqual(run.table.rows.map(String), ['Red,Ann', 'Red,Bo', 'Blue,Ann', 'Blue,Cy', 'Blue,Di']);
  const circle = await me.attempt('save_workflow', { name: 'tell', steps: [{ action: 'run_workflow', params: { name: 'teams' } }] });
  assert.match(circle.text, /tell → teams → tell/);
});

scene('rows with no number are known after they change, and twins are two', async (me) => {
  const line = (name, does) => `<tr><td>${name}<td>new<td><button onclick="${post(`'${name}'`)}; ${does}">Go</button>`;
  const [changes, leaves] = ["this.parentNode.previousSibling.textContent = 'seen'", "this.closest('tr').remove()"];
  for (const does of [changes, leaves]) {
    const site = await siteWith({ '/': `<table>${['Tea', 'Jam', 'Tea', 'Oil'].map((name) => line(name, does)).join('')}</table>` });
    const name = `plain ${does.length}`;
    const steps = [open(site.url), { for_each: { rows: 'tr', limit: 4 }, steps: [click('text=Go')] }];
    await me.use('save_workflow', { name, steps });
    await me.use('run_workflow', { name });
    assert.deepEqual(site.posts, ['Tea', 'Jam', 'Tea', 'Oil'].map((one) => `/did ${one}`));
  }
});

scene('a row that cannot be told from one on another page is said to be left out', async (me) => {
  const line = (name) => `<tr><td>${name}<td><button onclick="${post(`'${name}'`)}">Go</button>`;
  const page = (...names) => `<table>${names.map(line).join('')}`;
  const site = await siteWith({ '/': `${page('Tea', 'Jam')}</table><a href=/2>Next</a>`, '/2': page('Oil', 'Tea') });
  await me.use('save_workflow', { name: 'twins',
    steps: [open(site.url), { for_each: { rows: 'tr', next: 'a' }, steps: [click('button')] }] });
  const run = await me.use('run_workflow', { name: 'twins' });
  assert.deepEqual([run.rows, site.posts], [{ done: 3, left_out: 1 }, ['/did Tea', '/did Jam', '/did Oil']]);
  assert.match(column(run, 'Left out').join(), /cannot be told/);
});

scene('a link to a customer is not taken for the number of a row', async (me) => {
  const line = ([name, sum]) =>
    `<tr><td><a href=/customers/${name.length}>${name}</a><td>${sum}<td><button onclick="${post(`'${sum}'`)}">Go</button>`;
  const page = (...rows) => `<html lang=de><table>${rows.map(line).join('')}</table>`;
  const site = await siteWith({
    '/': `${page(['Acme', '950'], ['Initech', '1.234'])}<a id=on href=/2>Next</a>`, '/2': page(['Acme', '70'], ['Hooli', '5']),
  });
  const [name, output] = ['customers', `${stage.home}/media/customers.json`];
  const steps = [open(site.url), { for_each: { rows: 'tr', next: '#on' }, steps: [click('button')] }];
  await me.use('save_workflow', { name, steps });
  await me.use('run_workflow', { name, output });
  assert.deepEqual(JSON.parse(fs.readFileSync(output, 'utf8')).map((row) => row['Column 2']), [950, 1234, 70, 5]);
  await me.use('save_workflow', { name: 'once each', steps });
  site.pages['/'] = page(['Initech', '10'], ['Acme', '11']);
  await me.use('run_workflow', { name: 'once each' });
  site.pages['/'] = page(['Initech', '12'], ['Globex', '13']);
  assert.deepEqual((await me.use('run_workflow', { name: 'once each', only_new: true })).rows, { done: 1, left_out: 1 });
});

scene('a list that opens where it was left is turned back, and a schedule has the rows of any run', async (me) => {
  const [site, name] = [await billing(12, (at, last) => `<nav>${PAGERS.numbers(at, last)}</nav>`), 'remembering'];
  const [list, output] = [site.pages['/'], `${stage.home}/media/weekly.csv`];
  let left = 'page=2';
  site.pages['/'] = (url) => list(new URL(`?${(left = url.search.slice(1) || left)}`, url));
  await me.use('save_workflow', { name, steps: [open(site.url),
    { for_each: { rows: 'table', next: 'auto' }, steps: [click('text=Download')] }] });
  await me.use('run_workflow', { name, trial: true });
  await me.use('schedule_workflow', { name, every: 'week', on: 'sunday', at: '03:00', output });
  await me.use('run_workflow', { name, only_new: true });
  assert.deepEqual([site.did.sort(), fs.readFileSync(output, 'utf8').trim().split('\n').length], [each('download', idsOf(site)), 13]);
  await me.use('rename_workflow', { name, to: 'weekly' });
  assert.deepEqual((await me.use('run_workflow', { name: 'weekly', only_new: true })).rows, { done: 0, earlier: 12 });
  assert.match(JSON.stringify((await me.use('get_workflow', { name: 'weekly' })).history), /Written/);
});

scene('a list that comes back unfiltered is filtered again', async (me) => {
  const names = ['Red pen', 'Blue pen', 'Red cup', 'Blue cup', 'Red hat'];
  const site = await siteWith({
    '/': `<input aria-label=Filter oninput="for (const row of things.children) row.hidden = !row.textContent.includes(value)">
      <ul id=things>${names.map((name, id) => `<li><a href=/item?id=${id}>${name}</a>`).join('')}</ul>`,
    '/item': (url) => `<button onclick="${post(`'${names[url.searchParams.get('id')]}'`)}">Order</button>`,
  });
  const filter = { action: 'type', params: { selector: 'input', text: 'Red' } };
  await me.use('save_workflow', { name: 'red',
    steps: [open(site.url), filter, { for_each: { rows: '#things' }, steps: [click('a'), click('button')] }] });
  await me.use('run_workflow', { name: 'red' });
  assert.deepEqual(site.posts, ['/did Red pen', '/did Red cup', '/did Red hat']);
});

scene('a command that no row has any more is a pause, and one that some lack is not', async (me) => {
  const list = (...labels) => `<table><thead><tr><th>Name<th></thead>${labels.map((label, n) =>
    `<tr><td>${PEOPLE[n]}<td>${label && `<button onclick="${post(n)}">${label}</button>`}`).join('')}</table>`;
  const site = await siteWith({ '/': list('Approve', 'Approve', '') });
  await looped(me, 'approve', site, (page) => page.getByText('Approve').first().click());
  site.pages['/'] = list('Approve', 'Revoke', '', 'Approve');
  site.posts.length = 0;
  assert.deepEqual([(await me.use('run_workflow', { name: 'approve' })).rows, site.posts], [{ done: 2, lacking: 2 }, ['/did 0', '/did 3']]);
  site.pages['/'] = list('Reject', 'Reject').replaceAll('Person', 'Guest');
  assert.equal((await me.attempt('run_workflow', { name: 'approve', timeout: '1s' })).error?.code, 'RUN_HALTED');
  assert.equal(site.posts.length, 2);
});
