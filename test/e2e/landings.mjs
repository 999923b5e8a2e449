// A list may have an older row with a run's value, and be on another page than the form.
import assert from 'node:assert/strict';
import { replay, scene } from '../support/scenes.mjs';
import { fill, siteWith, varsFor } from '../support/stage.mjs';

const run = (me, { name, variables }, replacing, more) =>
  me.attempt('run_workflow', { name, vars: varsFor(variables, replacing), timeout: '4s', ...more });
const table = (rows) => `<table><thead><tr><th>Projekt<th>Von<tbody>${rows.map((name) => `<tr><td>${name}<td>Team`).join('')}</table>`;
const formTo = (address, held = '') =>
  `<form method=post action="${address}"><input name=what aria-label=Projekt value="${held}"><button>Buchen</button></form>`;
const valueIn = (body) => new URLSearchParams(body).get('what');
const redirect = (location) => ({ status: 303, headers: { location } });

/** A site that books, or else shows `state.refusal` as plain text over its list. Each page that it serves voids the form's token. */
async function bookings({ list = '/', message = '', booked = ['Intern', 'Büro'] } = {}) {
  const state = { booked, said: '', token: 0 };
  const form = () => formTo(`/book?token=${state.token}`);
  const pages = { new: form, list: () => `<h2>Buchungen</h2><p>${state.said}</p><a href=/?do=new>Neu</a>
    <p role=status>Wartung am Sonntag</p>${table(booked)}` };
  const page = (draw) => (url) => {
    state.token++;
    const text = draw(url);
    state.said = '';
    return text;
  };
  const site = await siteWith({
    '/': page((url) => pages[url.searchParams.get('do') ?? 'list']()),
    '/both': page(() => form() + pages.list()),
    '/new': page(form),
    '/book': (url, _request, body) => {
      const isTaken = state.refusal === undefined && url.searchParams.get('token') === String(state.token);
      if (isTaken) booked.push(valueIn(body));
      state.said = isTaken ? message : state.refusal;
      return redirect(list.replace('ID', booked.length));
    },
  });
  return { site, state };
}

const book = async (page, what = 'Messe') => {
  if (!(await page.getByLabel('Projekt').count())) await page.getByText('Neu').click();
  await fill(page.getByLabel('Projekt'), what);
  await page.getByText('Buchen', { exact: true }).click();
  await page.getByRole('cell', { name: what }).first().waitFor();
};

const WAYS = {
  'beside its form': ['/both', { list: '/both' }],
  'that the run has not seen': ['/new', {}],
  'that the run begins at': ['/', {}],
  'whose address names the new row': ['/new', { list: '/?made=ID' }],
  "that differs from the form's address in its query": ['/?do=new', { list: '/?do=list' }],
  'with a message of its own': ['/new', { message: 'Buchung gespeichert' }],
  'with a message that no word list has': ['/new', { message: 'Kirjaus tehty' }],
  'that had the shown value too': ['/', { booked: ['Intern', 'Messe'] }],
};

for (const [way, [start, options]] of Object.entries(WAYS)) {
  scene(`an older row is no proof of a new one, in a list ${way}`, async (me) => {
    const { site, state } = await bookings(options);
    const taught = await me.teach(way, site.url + start, book);
    const { tabs } = await me.use('tabs');
    for (let time = 0; time < 2; time++) await replay(me, site, taught, { Messe: 'Umzug' });
    assert.deepEqual(state.booked.slice(3), ['Umzug', 'Umzug']);
    for (state.refusal of ['Monat geschlossen', '']) {
      const reply = await run(me, taught, { Messe: 'Umzug' });
      assert.equal(reply.error?.code, 'RUN_HALTED', `"${state.refusal}": ${reply.text}`);
      assert.ok(reply.text.includes(state.refusal), reply.text);
    }
    assert.equal((await me.use('tabs')).tabs.length, tabs.length);
  });
}

scene('the list is looked at where the run is moved to', async (me) => {
  const [shown, other] = [await bookings(), await bookings({ booked: ['Intern', 'Umzug'] })];
  const taught = await me.teach('moved', `${shown.site.url}/new`, book);
  other.state.refusal = '';
  assert.match((await run(me, taught, { Messe: 'Umzug' }, { origin: other.site.url })).text, /"Umzug" no more often/);
});

scene('the list of the record that a variable picks is the one that counts', async (me) => {
  const booked = { Acme: ['Intern', 'Büro'], Birke: ['Umzug', 'Büro'], Ceder: ['Umzug', 'Büro'] };
  const firmIn = (url) => url.searchParams.get('firm');
  const site = await siteWith({
    '/': '<form action=/new><input name=firm aria-label=Firma></form>',
    '/new': (url) => formTo(`/book${url.search}`),
    '/list': (url) => `<h2>Buchungen</h2>${table(booked[firmIn(url)])}`,
    '/book': (url, _request, body) => (firmIn(url) === 'Ceder' || booked[firmIn(url)].push(valueIn(body)), redirect(`/list${url.search}`)),
  });
  const taught = await me.teach('per firm', site.url, async (page) => {
    await fill(page.getByLabel('Firma'), 'Acme');
    await page.keyboard.press('Enter');
    await page.getByLabel('Projekt').waitFor();
    await book(page);
  });
  await replay(me, site, taught, { Acme: 'Birke', Messe: 'Umzug' });
  assert.match((await run(me, taught, { Acme: 'Ceder', Messe: 'Umzug' })).text, /"Umzug" no more often/);
});

scene('a value that the form held already need not show once more', async (me) => {
  const names = ['Intern', 'Büro', 'Lager'];
  const site = await siteWith({
    '/': () => `<h2>Projekte</h2>${table(names)}`,
    '/edit': () => formTo('/save', names[0]),
    '/save': (_url, _request, body) => (valueIn(body) === 'Lager' || (names[0] = valueIn(body)), redirect('/')),
  });
  const taught = await me.teach('rename', `${site.url}/edit`, book);
  for (let time = 0; time < 2; time++) await replay(me, site, taught, { Messe: 'Umzug' });
  assert.match((await run(me, taught, { Messe: 'Lager' })).text, /"Lager" no more often/);
});

scene('a line that is new to a page with no list is no success, where nothing told of one', async (me) => {
  let refusal = '';
  const site = await siteWith({ '/': () => `<h2>Übersicht</h2><p>${refusal}</p>`, '/new': formTo('/book'), '/book': () => redirect('/') });
  const taught = await me.teach('plain', `${site.url}/new`, async (page) => {
    await fill(page.getByLabel('Projekt'), 'Messe');
    await page.getByText('Buchen').click();
    await page.getByText('Übersicht').waitFor();
  });
  await replay(me, site, taught, { Messe: 'Umzug' });
  refusal = 'Monat geschlossen';
  assert.match((await run(me, taught, { Messe: 'Umzug' })).text, /The page says "Monat geschlossen"/);
});

scene('a list that could not be read beforehand proves nothing', async (me) => {
  const { site, state } = await bookings();
  const [withNotice, list] = [site.pages['/'], (url) => withNotice(url).replace('role=status', '')];
  site.pages['/'] = list;
  const taught = await me.teach('unread', `${site.url}/new`, book);
  site.pages['/'] = () => ((site.pages['/'] = list), { status: 503, text: 'Wartung' });
  assert.match((await run(me, taught, { Messe: 'Umzug' })).text, /could not be read beforehand/);
  assert.equal(state.booked.at(-1), 'Umzug');
});

scene('a receipt is no list', async (me) => {
  let last;
  const site = await siteWith({
    '/': () => ((last = ''), formTo('/book')),
    '/book': (_url, _request, body) => ((last = valueIn(body)), redirect('/beleg')),
    '/beleg': () => {
      const shown = last;
      last = '';
      return shown ? `<h2>Beleg</h2>${table([shown, 'Porto'])}` : redirect('/');
    },
  });
  const taught = await me.teach('receipt', site.url, book);
  for (const value of ['Messe', 'Umzug', 'Umzug']) await replay(me, site, taught, { Messe: value });
});

scene('another good outcome still needs its new row', async (me) => {
  const { site, state } = await bookings({ message: 'Kirjaus tehty' });
  const taught = await me.teach('learned', `${site.url}/new`, book);
  const list = site.pages['/'];
  site.pages['/'] = (url) => list(url).replace('Kirjaus tehty', 'Valmis');
  const { run_id } = (await run(me, taught, { Messe: 'Umzug' })).result;
  await me.use('resume_run', { run_id, skip: true, worked: true });
  await replay(me, site, taught, { Messe: 'Umzug' });
  state.refusal = '';
  assert.equal((await run(me, taught, { Messe: 'Umzug' })).error?.code, 'RUN_HALTED');
});

scene('a value that only found its record need not show once more', async (me) => {
  const site = await siteWith({
    '/': '<form action=/open><input name=what aria-label=Auftrag><button>Öffnen</button></form>',
    '/open': (url) => `<form method=post action=/ship>
      <input type=hidden name=what value=${valueIn(url.search)}><button>Senden</button></form>`,
    '/ship': () => redirect('/all'),
    '/all': `<h2>Aufträge</h2>${table(['Intern', 'Messe', 'Umzug'])}`,
  });
  const taught = await me.teach('found', site.url, async (page) => {
    await fill(page.getByLabel('Auftrag'), 'Messe');
    for (const name of ['Öffnen', 'Senden']) await page.getByText(name).click();
    await page.getByText('Aufträge').waitFor();
  });
  await replay(me, site, taught, { Messe: 'Umzug' });
});

for (const start of ['/both', '/new']) {
  scene(`a list from ${start} must grow, though only a number was entered`, async (me) => {
    const { site, state } = await bookings({ list: start === '/new' ? '/' : start, booked: ['2', '5'] });
    const taught = await me.teach(`hours ${start.length}`, site.url + start, (page) => book(page, '7'));
    await replay(me, site, taught, { 7: '5' });
    state.refusal = '';
    assert.match((await run(me, taught, { 7: '5' })).text, /The list has no new row/);
  });
}

const ENTRIES = {
  'a date, which the list writes in another way': {
    form: '<input type=date name=what aria-label=Tag>',
    enter: (page) => page.getByLabel('Tag').pressSequentially('03052031'),
    row: (what) => new Date(what).toLocaleDateString('de', { dateStyle: 'long', timeZone: 'UTC' }),
    others: { '2031-03-05': '2031-04-17' },
    starts: ['/both', '/new'],
  },
  nothing: { form: '', enter: () => {}, row: () => 'Gekommen', starts: ['/both'] },
  'what the form came with': {
    form: '<input name=what aria-label=Projekt value=Intern>',
    enter: (page) => fill(page.getByLabel('Projekt'), 'Messe'),
    others: { Messe: 'Intern' },
    starts: ['/both'],
  },
  'what an earlier page has sent': {
    form: `<input name=what aria-label=Projekt><label><input type=radio name=by>Team</label><label><input type=radio name=by>Extern</label>
      <button formaction=/review>Weiter</button>`,
    enter: async (page) => {
      await page.getByLabel('Team').click();
      await fill(page.getByLabel('Projekt'), 'Messe');
      await page.getByText('Weiter').click();
      await page.getByText('Prüfen').waitFor();
    },
    others: { Messe: 'Intern' },
    starts: ['/both', '/new'],
  },
};

for (const [entry, { form, enter, row = (what) => what, others = {}, starts }] of Object.entries(ENTRIES)) {
  for (const start of starts) {
    scene(`a list from ${start} must grow, where the write has ${entry}`, async (me) => {
      let isTaken = true;
      const booked = ['Intern', 'Büro'];
      const sending = (fields) => `<form method=post action=/book>${fields}<button>Buchen</button></form>`;
      const list = () => `<h2>Buchungen</h2>${table(booked)}<p>Erzeugt in ${performance.now()} ms</p>`;
      const site = await siteWith({
        '/': list,
        '/new': sending(form),
        '/both': () => sending(form) + list(),
        '/review': (_url, _request, body) => `<h2>Prüfen</h2>${sending(`<input type=hidden name=what value=${valueIn(body)}>`)}`,
        '/book': (_url, _request, body) => (isTaken && booked.push(row(valueIn(body))), redirect(start === '/new' ? '/' : start)),
      });
      const taught = await me.teach(`${entry} ${start.length}`, site.url + start, async (page) => {
        await enter(page);
        await page.getByText('Buchen', { exact: true }).click();
        await page.getByRole('row').nth(3).waitFor();
      });
      for (let time = 0; time < 2; time++) await replay(me, site, taught, others);
      assert.equal(booked.length, 5);
      isTaken = false;
      assert.match((await run(me, taught, others)).text, /The list has no new row/);
    });
  }
}

scene('a list outside the scope lock is not looked at', async (me) => {
  const { site } = await bookings();
  const { name, variables } = await me.teach('locked', `${site.url}/new`, book);
  let looks = 0;
  site.pages['/'] = () => String(++looks);
  const items = [{ url: `${site.url}/new`, vars: varsFor(variables, { Messe: 'Umzug' }) }];
  const { text } = await me.attempt('dispatch', { script: name, items, scope_lock: true, retries: 0 });
  assert.match(text, /book is outside the scope lock/);
  assert.equal(looks, 0);
});
