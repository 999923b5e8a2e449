// A list may come only as the answer to its form, so that a run cannot look at it beforehand.
import assert from 'node:assert/strict';
import { replay, scene } from '../support/scenes.mjs';
import { fill, siteWith, varsFor } from '../support/stage.mjs';

const run = (me, { name, variables }, replacing) =>
  me.attempt('run_workflow', { name, vars: varsFor(variables, replacing), timeout: '1s' });
const table = (rows) => `<table><thead><tr><th>Projekt<th>Von<tbody>${rows.map((row) => `<tr><td>${row}<td>Team`).join('')}</table>`;
const LOOKS = {
  table,
  items: (rows) => `<ul>${rows.map((row) => `<li>${row} (Team)`).join('')}</ul>`,
  cards: (rows) => `<div>${rows.map((row) => `<div class=card><h3>${row}</h3><p>Team</p></div>`).join('')}</div>`,
};
const valueIn = (body) => new URLSearchParams(body).get('what');
const MENU = '<ul><li><a href=/>Start</a><li><a href=/hilfe>Hilfe</a><li><a href=/konto>Konto</a></ul>';

const typed = (values, more) => ({
  field: '<input name=what aria-label=Projekt>',
  enter: (page) => fill(page.getByLabel('Projekt'), values[0]),
  values,
  ...more,
});
/** Each has the value that is shown, one that an older row has, and two more. */
const ENTRIES = {
  text: typed(['Messe', 'Intern', 'Büro', 'Umzug']),
  number: typed(['17', '8', '41', '23']),
  date: typed(['2031-03-05', '2031-01-09', '2031-02-11', '2031-04-17'], {
    field: '<input type=date name=what aria-label=Tag>',
    enter: (page) => page.getByLabel('Tag').pressSequentially('03052031'),
    cell: (what) => new Date(what).toLocaleDateString('de', { dateStyle: 'long', timeZone: 'UTC' }),
  }),
  choice: typed(['Messe', 'Intern', 'Büro', 'Umzug'], {
    field: '<select name=what aria-label=Projekt><option>…<option>Büro<option>Intern<option>Messe<option>Umzug</select>',
    enter: (page) => page.getByLabel('Projekt').pressSequentially('Messe'),
  }),
};
const IN_PLACE = `onsubmit="fetch('/book', { method: 'POST', body: new URLSearchParams(new FormData(this)) })
  .then((answer) => answer.text()).then((list) => (document.body.innerHTML = list)); return false"`;
const SENDINGS = { answer: 'action=/book', 'own address': '', script: IN_PLACE, redirect: 'action=/move', beside: '' };
const ORDERS = { last: (rows) => rows, first: (rows) => rows.toReversed(), sorted: (rows) => rows.toSorted() };

async function doneByHand(me, name, site, entry, value) {
  await me.use('navigate', { url: site.url });
  await (entry === 'choice' ? me.use('select', { selector: 'select', value }) : me.use('type', { selector: 'input', text: value }));
  await me.use('click', { selector: 'button' });
  return me.use('save_workflow', { name });
}

/** Teaches a booking on a site that answers with its list, and drops a write in silence once `state.drops` is set. */
async function taughtOn(me, { entry = 'text', sending = 'answer', order = 'last', look = 'table', isEmpty = false, notice = '', by }) {
  const { field, enter, values, cell = (what) => what } = ENTRIES[entry];
  const state = { booked: isEmpty ? [] : values.slice(1, 3), drops: false };
  const list = () => `${MENU}<h2>Buchungen</h2>${notice}${LOOKS[look](ORDERS[order](state.booked).map(cell))}${MENU}`;
  const book = (_url, _request, body) => (state.drops || state.booked.push(valueIn(body)), list());
  const form = `${MENU}<form method=post ${SENDINGS[sending]}>${field}<button>Buchen</button></form>`;
  const site = await siteWith({
    '/': (url, request, body) => {
      const answer = request.method === 'POST' && book(url, request, body);
      return sending === 'beside' ? form + list() : answer || form;
    },
    '/book': book,
    '/move': (...request) => (book(...request), { status: 303, headers: { location: '/list' } }),
    '/list': list,
  });
  const name = [entry, sending, order, look, isEmpty, notice.length, by].join(' ').trim();
  const show = async (page) => {
    await enter(page);
    await page.getByText('Buchen', { exact: true }).click();
    await page.getByText('Team').nth(isEmpty ? 0 : 2).waitFor();
  };
  const taught = await (by ? doneByHand(me, name, site, entry, values[0]) : me.teach(name, site.url, show));
  const takes = async (value) => {
    state.drops = false;
    await replay(me, site, taught, { [values[0]]: value });
  };
  const drops = async (value) => {
    state.drops = true;
    const reply = await run(me, taught, { [values[0]]: value });
    assert.equal(reply.error?.code, 'RUN_HALTED', `${value} among ${state.booked}: ${reply.text}`);
    return reply.text;
  };
  return { site, state, taught, values, takes, drops };
}

const KINDS = [
  {},
  { order: 'first' },
  { order: 'sorted' },
  { isEmpty: true },
  { isEmpty: true, look: 'items' },
  { isEmpty: true, look: 'items', sending: 'redirect' },
  { look: 'cards', order: 'first' },
  { entry: 'number' },
  { entry: 'date', order: 'first' },
  { entry: 'choice' },
  { entry: 'choice', sending: 'redirect' },
  { sending: 'own address' },
  { sending: 'own address', isEmpty: true },
  { sending: 'script', order: 'first' },
  { by: 'agent' },
  { by: 'agent', sending: 'beside', look: 'items' },
  { by: 'agent', sending: 'beside', entry: 'number', order: 'sorted' },
  { by: 'agent', sending: 'redirect', entry: 'choice', look: 'items' },
  { by: 'agent', sending: 'script', look: 'cards', order: 'first' },
];

for (const kind of KINDS) {
  scene(`only a new row proves a write, with ${JSON.stringify(kind)}`, async (me) => {
    const { state, values, takes, drops } = await taughtOn(me, kind);
    const [shown, older, other, fresh] = values;
    for (const value of [shown, older, fresh]) await drops(value);
    for (const value of [shown, older, fresh, fresh]) await takes(value);
    await drops(fresh);
    state.booked.push(older, other);
    await drops(older);
    await takes(older);
  });
}

for (const sending of ['answer', 'redirect']) {
  scene(`what showed alone may have been the first row of a list that comes by ${sending}`, async (me) => {
    const { takes, drops } = await taughtOn(me, { look: 'cards', isEmpty: true, sending });
    for (const value of ['Umzug', 'Lager', 'Lager']) await takes(value);
    for (const value of ['Messe', 'Umzug', 'Lager']) await drops(value);
  });
}

scene('a first item is no message that could stand for a list which was not read beforehand', async (me) => {
  const { site, drops } = await taughtOn(me, { isEmpty: true, look: 'items', sending: 'redirect', order: 'first' });
  const list = site.pages['/list'];
  site.pages['/list'] = () => ((site.pages['/list'] = list), { status: 503, text: 'Wartung' });
  assert.match(await drops('Messe'), /could not be read beforehand/);
});

scene('rows that others have added meanwhile are no reason to pause', async (me) => {
  const { state, takes } = await taughtOn(me, {});
  state.booked.push('Lager', 'Umzug', 'Werbung');
  await takes('Umzug');
});

scene('a notice that the list always has does not stand for a new row', async (me) => {
  const { takes, drops } = await taughtOn(me, { entry: 'number', notice: '<p role=status>Wartung am Sonntag</p>' });
  await takes('23');
  assert.match(await drops('8'), /"8" no more often/);
  assert.match(await drops('99'), /No row of the list shows "99"/);
});

scene('runs side by side each find their own row in a sorted list', async (me) => {
  const { site, state, taught } = await taughtOn(me, { order: 'sorted', look: 'items' });
  const values = ['Kantine', 'Lager', 'Kantine', 'Labor', 'Kasse', 'Hof'];
  const items = values.map((value, at) => ({ url: `${site.url}/?row=${at}`, vars: varsFor(taught.variables, { Messe: value }) }));
  const { text } = await me.attempt('dispatch', { script: taught.name, items, retries: 0 });
  assert.match(text, /6 of 6 items are done/);
  assert.equal(state.booked.length, 9);
});

scene('an edit that is answered with all the records shows in its own', async (me) => {
  const names = ['Intern', 'Büro', 'Lager', 'Hof'];
  const site = await siteWith({
    '/': '<form action=/edit><input name=at aria-label=Nummer></form>',
    '/edit': ({ search }) => `<form method=post action=/save${search}>${ENTRIES.text.field}<button>Sichern</button></form>`,
    '/save': ({ searchParams }, _request, body) => {
      if (searchParams.get('at') !== '3') names[searchParams.get('at')] = valueIn(body);
      return `<h2>Projekte</h2>${table(names)}`;
    },
  });
  const taught = await me.teach('edit', site.url, async (page) => {
    await fill(page.getByLabel('Nummer'), '0');
    await page.keyboard.press('Enter');
    await ENTRIES.text.enter(page);
    await page.getByText('Sichern').click();
    await page.getByText('Projekte').waitFor();
  });
  await replay(me, site, taught, { 0: '2', Messe: 'Umzug' });
  await replay(me, site, taught, { 0: '1', Messe: 'Umzug' });
  assert.match((await run(me, taught, { 0: '3', Messe: 'Umzug' })).text, /"Umzug" no more often/);
});

scene('a receipt with rows is no list', async (me) => {
  const site = await siteWith({
    '/': '<form method=post action=/book><input name=what aria-label=Projekt><button>Buchen</button></form>',
    '/book': (_url, _request, body) => `<h2>Beleg</h2>${table(['Grundpreis', valueIn(body), 'Porto'])}`,
  });
  const taught = await me.teach('receipt', site.url, async (page) => {
    await ENTRIES.text.enter(page);
    await page.getByText('Buchen').click();
    await page.getByText('Beleg').waitFor();
  });
  for (const value of ['Umzug', 'Umzug', 'Umzug', 'Messe']) await replay(me, site, taught, { Messe: value });
});

scene('what a posted search finds may be found again', async (me) => {
  const site = await siteWith({
    '/': '<form method=post action=/finden><input name=what aria-label=Projekt><button>Los</button></form>',
    '/finden': (_url, _request, body) => `<h2>Treffer</h2>${table([`<a href=/akte>${valueIn(body)}</a>`])}`,
    '/akte': '<h2>Akte</h2>',
  });
  const taught = await me.teach('search', site.url, async (page) => {
    await ENTRIES.text.enter(page);
    for (const name of ['Los', 'Messe']) await page.getByText(name).click();
    await page.getByText('Akte').waitFor();
  });
  for (const value of ['Messe', 'Umzug', 'Umzug']) await replay(me, site, taught, { Messe: value });
});

const LONG = '<p>Wir melden uns<p>Fragen? Rufen Sie an<p>Montag bis Freitag';
const PAGES = {
  'a heading': [() => `<h2>Alles erledigt</h2>${LONG}`, () => `<h2>Ausverkauft</h2>${LONG}`],
  'a line with its value': [(what) => `<p>Der Platz gehört ${what}${LONG}`, (what) => `<p>Kein Platz für ${what}${LONG}`],
};

for (const [what, [good, refusal]] of Object.entries(PAGES)) {
  scene(`what an agent did must bring up ${what} again, in any language`, async (me) => {
    const site = await siteWith({
      '/': `<form method=post action=/book>${ENTRIES.text.field}<button>Buchen</button></form>`,
      '/book': (_url, _request, body) => (valueIn(body) === 'Lager' ? refusal : good)(valueIn(body)),
    });
    const taught = await doneByHand(me, what, site, 'text', 'Messe');
    for (const value of ['Messe', 'Umzug', 'Umzug']) await replay(me, site, taught, { Messe: value });
    assert.equal((await run(me, taught, { Messe: 'Lager' })).error?.code, 'RUN_HALTED');
  });
}

scene('a page that asks about a chosen command may be the same each time', async (me) => {
  const site = await siteWith({
    '/': `<form method=post action=/ask>${ENTRIES.choice.field}<button>Los</button></form>`,
    '/ask': (_url, _request, body) => `${table([valueIn(body), 'Halle'])}<form method=post action=/do><button>Weiter</button></form>`,
    '/do': '<p role=status>Erledigt</p>',
  });
  const taught = await me.teach('command', site.url, async (page) => {
    await ENTRIES.choice.enter(page);
    for (const name of ['Los', 'Weiter']) await page.getByText(name).click();
    await page.getByText('Erledigt').waitFor();
  });
  await replay(me, site, taught);
});
