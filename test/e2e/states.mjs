// Writes of which a page tells only in its list.
import assert from 'node:assert/strict';
import { replay, scene } from '../support/scenes.mjs';
import { fill, siteWith, varsFor } from '../support/stage.mjs';

const run = (me, { name, variables }, replacing) =>
  me.attempt('run_workflow', { name, vars: varsFor(variables, replacing), timeout: '4s' });
const table = (rows) =>
  `<table><thead><tr><th>Nummer<th>Stand<th><tbody id=rows>${rows.map((cells) => `<tr><td>${cells.join('<td>')}`).join('')}</table>`;
const searchBox = '<input type=search oninput="for (const row of rows.rows) row.hidden = !row.textContent.includes(value)">';

const COMMANDS = {
  form: (number) => `<form method=post action=/pay?${number}><button>Zahlen</button></form>`,
  link: (number) => `<a href=/pay?${number}>Zahlen</a>`,
  script: (number) => `<button onclick="fetch('/state?${number}', { method: 'POST' }).then((answer) => answer.text())
    .then((state) => (this.closest('tr').cells[1].textContent = state))">Zahlen</button>`,
};

/** Invoices that become what `answers` says, or else paid. */
async function invoices(command) {
  const [states, answers] = [{ 'R-11': 'Offen', 'R-12': 'Offen', 'R-13': 'Offen', 'R-14': 'Offen', 'R-15': 'Bezahlt' }, {}];
  const pay = ({ search }) => (states[search.slice(1)] = answers[search.slice(1)] ?? 'Bezahlt');
  const site = await siteWith({
    '/': () => searchBox + table(Object.entries(states).map(([number, state]) => [number, state, command(number)])),
    '/pay': (url) => (pay(url), { status: 303, headers: { location: '/' } }),
    '/state': pay,
  });
  return { site, states, answers };
}

const payOne = async (page) => {
  await fill(page.locator('[type=search]'), 'R-11');
  await page.getByText('Zahlen').first().click();
  await page.locator('tr', { hasText: 'R-11' }).getByText('Bezahlt').waitFor();
};

for (const [kind, command] of Object.entries(COMMANDS)) {
  scene(`the row that a ${kind} changes must come to show what the shown one did`, async (me) => {
    const { site, states, answers } = await invoices(command);
    const taught = await me.teach(`pay ${kind}`, site.url, payOne);
    await replay(me, site, taught, { 'R-11': 'R-12' });
    assert.equal(states['R-12'], 'Bezahlt');
    Object.assign(answers, { 'R-13': 'Abgelehnt', 'R-14': 'Offen' });
    assert.match((await run(me, taught, { 'R-11': 'R-13' })).text, /The row of "R-13" now shows "Abgelehnt", and not "Bezahlt"/);
    assert.match((await run(me, taught, { 'R-11': 'R-14' })).text, /No row of "R-14" shows "Bezahlt"/);
  });
}

scene('a state that has a new name is learned', async (me) => {
  const { site, answers } = await invoices(COMMANDS.form);
  const taught = await me.teach('renamed', site.url, payOne);
  Object.assign(answers, { 'R-12': 'Beglichen', 'R-13': 'Beglichen', 'R-14': 'Abgelehnt' });
  const { run_id } = (await run(me, taught, { 'R-11': 'R-12' })).result;
  assert.equal((await me.use('resume_run', { run_id, skip: true, worked: true })).status, 'done');
  await replay(me, site, taught, { 'R-11': 'R-13' });
  assert.equal((await run(me, taught, { 'R-11': 'R-14' })).error?.code, 'RUN_HALTED');
});

scene('a loop pauses at the row that has come to show something else', async (me) => {
  const { site, states, answers } = await invoices(COMMANDS.script);
  const taught = await me.teach('all', site.url, async (page) => {
    await page.getByText('Zahlen').first().click();
    await page.locator('tr', { hasText: 'R-11' }).getByText('Bezahlt').waitFor();
  });
  await me.use('make_loop', { name: taught.name, step: 2 });
  answers['R-13'] = 'Abgelehnt';
  assert.match((await run(me, taught)).text, /The row of "R-13" now shows "Abgelehnt"/);
  assert.deepEqual([states['R-12'], states['R-14']], ['Bezahlt', 'Offen']);
});

scene("a customer's paid invoice does not answer for the open one", async (me) => {
  const rows = (firm) => [[firm, '10', 'Bezahlt', ''], [firm, '20', 'Offen', COMMANDS.script(firm).replace('cells[1]', 'cells[2]')]];
  const site = await siteWith({
    '/': `<input type=search oninput="for (const row of rows.rows) row.hidden = !row.textContent.includes(value)">
      ${table(['Acme', 'Birke', 'Ceder'].flatMap(rows))}`,
    '/state': ({ search }) => (search === '?Ceder' ? 'Offen' : 'Bezahlt'),
  });
  const taught = await me.teach('second', site.url, async (page) => {
    await fill(page.locator('[type=search]'), 'Acme');
    await page.getByText('Zahlen').first().click();
    await page.locator('tr', { hasText: '20' }).getByText('Bezahlt').waitFor();
  });
  await me.use('answer_question', { name: taught.name, step: 3, yes: true });
  await replay(me, site, taught, { Acme: 'Birke' });
  assert.match((await run(me, taught, { Acme: 'Ceder' })).text, /No row of "Ceder" shows "Bezahlt"/);
});

for (const [how, narrows] of [['hides', 'card.hidden = true'], ['removes', 'card.remove()'], ['keeps', '']]) {
  scene(`a card is judged as a row is, where the search ${how} the others`, async (me) => {
    const card = (firm) => `<div class=card><h3>${firm}</h3><p>Offen</p>
      ${COMMANDS.script(firm).replace("closest('tr').cells[1]", 'previousElementSibling')}</div>`;
    const site = await siteWith({
      '/': `<input type=search onchange="for (const card of [...rows.children]) if (!card.textContent.includes(value)) { ${narrows} }">
        <p>Bezahlt</p><div id=rows>${['Acme', 'Birke', 'Ceder'].map(card).join('')}</div>`,
      '/state': ({ search }) => (search === '?Ceder' ? 'Abgelehnt' : 'Bezahlt'),
    });
    const taught = await me.teach(`cards ${how}`, site.url, async (page) => {
      await fill(page.locator('[type=search]'), 'Acme');
      await page.keyboard.press('Enter');
      await page.getByText('Zahlen').first().click();
      await page.locator('.card').getByText('Bezahlt').waitFor();
    });
    await replay(me, site, taught, { Acme: 'Birke' });
    assert.equal((await run(me, taught, { Acme: 'Ceder' })).error?.code, 'RUN_HALTED');
  });
}

scene('a row is judged after a question that names it, and beside a frame', async (me) => {
  const asks = (number) =>
    `<button onclick="row = this.closest('tr'); which.textContent = '${number} zahlen?'; box.showModal()">Zahlen</button>`;
  const { site, answers } = await invoices(asks);
  const list = site.pages['/'];
  site.pages['/chat'] = '<p id=news></p><script>setInterval(() => (news.textContent = Date.now()), 40)</script>';
  site.pages['/'] = () => `${list()}<iframe src=/chat></iframe><dialog id=box><p id=which></p><button onclick="box.close();
    fetch('/state?' + row.cells[0].textContent, { method: 'POST' }).then((answer) => answer.text())
      .then((state) => (row.cells[1].textContent = state))">Ja</button></dialog>`;
  const taught = await me.teach('asked', site.url, async (page) => {
    await fill(page.locator('[type=search]'), 'R-11');
    await page.getByText('Zahlen').first().click();
    await page.getByText('Ja').click();
    await page.locator('tr', { hasText: 'R-11' }).getByText('Bezahlt').waitFor();
  });
  await replay(me, site, taught, { 'R-11': 'R-12' });
  answers['R-13'] = 'Abgelehnt';
  assert.match((await run(me, taught, { 'R-11': 'R-13' })).text, /The row of "R-13" now shows "Abgelehnt"/);
});

scene('a line that takes the turn that the shown one did may have other neighbours', async (me) => {
  const page = (others, comes) => `<h2>Artikel</h2><div>${others}
    <button onclick="fetch('/did', { method: 'POST' }).then(() => (this.textContent = '${comes}'))">Merken</button> Quelle öffnen</div>`;
  const site = await siteWith({ '/': page('Gelesen', 'Vergessen') });
  const taught = await me.teach('turn', site.url, async (shown) => {
    await shown.getByText('Merken').click();
    await shown.getByText('Vergessen').waitFor();
  });
  site.pages['/'] = page('Als gelesen markieren', 'Vergessen');
  await replay(me, site, taught);
  site.pages['/'] = page('Gelesen', 'Gesperrt');
  assert.match((await run(me, taught, {})).text, /The page says "Gelesen Gesperrt/);
});

scene('a link that loads its list with other rows is judged by its message', async (me) => {
  const state = { said: '', answer: 'ist nun gesperrt' };
  const row = (name) => [name, `<a href="/lock?name=${name}">Sperren</a>`];
  const site = await siteWith({
    '/': (url) => {
      const names = url.search ? ['Büro Ost', 'Büro Mitte', 'Lager Süd', 'Halle'] : ['Lager Nord', 'Lager Süd', 'Lager West'];
      const { said } = state;
      state.said = '';
      return `<p>${said}</p>${searchBox}${table(names.map(row))}`;
    },
    '/lock': (url) => ((state.said = `${url.searchParams.get('name')} ${state.answer}`), { status: 303, headers: { location: '/?alle' } }),
  });
  const taught = await me.teach('lock', site.url, async (page) => {
    await fill(page.locator('[type=search]'), 'Lager Nord');
    await page.getByText('Sperren').first().click();
    await page.getByText('Halle').waitFor();
  });
  await replay(me, site, taught, { 'Lager Nord': 'Lager Süd' });
  state.answer = 'hat noch Bestand';
  assert.equal((await run(me, taught, { 'Lager Nord': 'Lager West' })).error?.code, 'RUN_HALTED');
});

scene("a link on a record's page that leads back to the list is judged by its message", async (me) => {
  const state = { said: '', answer: 'Freigabe erteilt' };
  const site = await siteWith({
    '/': '<h2>Antrag</h2><a href=/approve>Freigeben</a>',
    '/approve': () => ((state.said = state.answer), { status: 302, headers: { location: '/alle' } }),
    '/alle': () => `<h2>Anträge</h2><p role=status>${state.said}</p>${table([['Urlaub', 'Nord'], ['Reise', 'Süd']])}`,
  });
  const taught = await me.teach('approve', site.url, async (page) => {
    await page.getByText('Freigeben').click();
    await page.getByText('Anträge').waitFor();
  });
  await replay(me, site, taught);
  state.answer = 'Budget erschöpft';
  assert.match((await run(me, taught, {})).text, /paused.*Budget erschöpft/);
});

scene("a list's count is no message of a link's, and a record's banner none of one that opens it", async (me) => {
  const [names, kept] = [new Set(['Lager Nord', 'Lager Süd', 'Lager West', 'Büro Ost', 'Büro Mitte']), 'Lager West'];
  const row = (name) => [`<a href="/?view=${name}">${name}</a>`, `<a href="/drop?name=${name}">Löschen</a>`];
  const site = await siteWith({
    '/': (url) => {
      const name = url.searchParams.get('view');
      if (name) return `<h2>${name}</h2><p role=alert>${name === 'Büro Ost' ? 'Büro Ost ist voll' : ''}</p>`;
      return `<p role=status>Zeige 1 bis ${names.size} von ${names.size}</p>${searchBox}${table([...names].map(row))}`;
    },
    '/drop': (url) => {
      if (url.searchParams.get('name') !== kept) names.delete(url.searchParams.get('name'));
      return { status: 303, headers: { location: '/' } };
    },
  });
  const pressing = (name, link) => async (page) => {
    await fill(page.locator('[type=search]'), name);
    await Promise.all([page.waitForEvent('load'), page.locator('tr', { hasText: name }).getByText(link).click()]);
  };
  const dropping = await me.teach('drop', site.url, pressing('Lager Nord', 'Löschen'));
  await replay(me, site, dropping, { 'Lager Nord': 'Lager Süd' });
  assert.equal((await run(me, dropping, { 'Lager Nord': kept })).error?.code, 'RUN_HALTED');
  await replay(me, site, await me.teach('view', site.url, pressing('Büro Ost', 'Büro Ost')), { 'Büro Ost': 'Büro Mitte' });
});

/** Customers with a link that reminds them, which is answered by a message over the same list. */
async function reminders({ message, attributes = '', back = '/' }) {
  const state = { said: '', answer: 'Erinnerung gesendet', reminded: [] };
  const row = (name) => [name, `<a href="/remind?name=${name}" ${attributes}>Erinnern</a>`];
  const site = await siteWith({
    '/': () => {
      const { said } = state;
      state.said = '';
      return `${said && message(said)}<h2>Kunden</h2>${searchBox}${table(['Lager Nord', 'Lager Süd', 'Lager West', 'Halle'].map(row))}
        <details><summary>Hilfe</summary>Fragen Sie die Buchhaltung.</details>`;
    },
    '/remind': (url) => {
      state.reminded.push(url.searchParams.get('name'));
      state.said = state.answer;
      return { status: 303, headers: { location: back } };
    },
  });
  return { site, state };
}

const status = (text) => `<p role=status>${text}</p>`;
const REMINDERS = {
  'has a title and a button': {
    message: (text) => `<div role=alert><h4>Hinweis</h4><p>${text}</p><button>Diese Meldung nicht mehr zeigen</button></div>`,
  },
  fades: {
    message: (text) => `${status(text)}<script>setTimeout(() => document.querySelector('p').remove(), 1500)</script>`,
    back: '/?seite=1',
    end: (page) => page.getByText('gesendet').waitFor({ state: 'detached' }),
  },
  'has no mark, and is not the end of the task': {
    message: (text) => `<p>${text}</p>`,
    end: (page) => page.getByText('Hilfe').click(),
  },
  'comes after a question': { message: status, attributes: `onclick="return confirm('Sicher?')"` },
};

for (const [kind, { end, ...looks }] of Object.entries(REMINDERS)) {
  scene(`a link is judged by a message that ${kind}`, async (me) => {
    const { site, state } = await reminders(looks);
    const taught = await me.teach(`remind ${kind}`, site.url, async (page) => {
      page.once('dialog', (dialog) => dialog.accept());
      await fill(page.locator('[type=search]'), 'Lager Nord');
      await page.getByText('Erinnern').first().click();
      await page.getByText('gesendet').waitFor();
      await end?.(page);
    });
    await replay(me, site, taught, { 'Lager Nord': 'Lager Süd' });
    state.answer = 'Keine Adresse bekannt';
    assert.equal((await run(me, taught, { 'Lager Nord': 'Lager West' })).error?.code, 'RUN_HALTED');
    assert.deepEqual(state.reminded, ['Lager Nord', 'Lager Süd', 'Lager West']);
  });
}

scene("a link's message counts for each row of a loop", async (me) => {
  const { site, state } = await reminders({ message: status });
  const taught = await me.teach('remind all', site.url, async (page) => {
    await page.getByText('Erinnern').first().click();
    await page.getByText('gesendet').waitFor();
  });
  await me.use('make_loop', { name: taught.name, step: 2 });
  await replay(me, site, taught);
  assert.deepEqual([...new Set(state.reminded)], ['Lager Nord', 'Lager Süd', 'Lager West', 'Halle']);
});

scene('a line that a record has kept from an earlier time is no message', async (me) => {
  const state = { sent: [], isTaken: true };
  const site = await siteWith({
    '/': () => `<h2>Kunde</h2><p><a href=/remind>Erinnern</a></p>${state.sent.map((day) => `<p>Erinnert am ${day}.3.2031</p>`).join('')}`,
    '/remind': () => (state.isTaken && state.sent.push(state.sent.length + 11), { status: 303, headers: { location: '/' } }),
  });
  const taught = await me.teach('kept', site.url, async (page) => {
    await page.getByText('Erinnern').click();
    await page.getByText('Erinnert am').waitFor();
  });
  await replay(me, site, taught);
  state.isTaken = false;
  assert.equal((await run(me, taught, {})).error?.code, 'RUN_HALTED');
});

scene('a new row does not make up for a line that has not taken its turn', async (me) => {
  const state = { notes: ['Anruf', 'Rückfrage'], is: 'offen', comes: 'geschlossen' };
  const site = await siteWith({
    '/': () => `<h2>Dieser Vorgang ist ${state.is}</h2>${table(state.notes.map((note) => [note, 'Team', '']))}
      <form method=post action=/close><input name=note aria-label=Notiz><button>Abschließen</button></form>`,
    '/close': (_url, _request, body) => {
      state.notes.push(new URLSearchParams(body).get('note'));
      state.is = state.comes;
      return { status: 303, headers: { location: '/' } };
    },
  });
  const taught = await me.teach('close', site.url, async (page) => {
    await fill(page.getByLabel('Notiz'), 'Erledigt');
    await page.getByText('Abschließen').click();
    await page.getByText('geschlossen').waitFor();
  });
  state.is = 'offen';
  await replay(me, site, taught, { Erledigt: 'Ersetzt' });
  state.is = state.comes = 'offen';
  assert.match((await run(me, taught, { Erledigt: 'Geliefert' })).text, /does not say "dieser vorgang ist geschlossen"/);
});

scene('a search that the site leads on to a tidier address has no message', async (me) => {
  const state = { heading: 'Treffer für' };
  const site = await siteWith({
    '/': (url) => {
      const sought = url.searchParams.get('wo') ?? '';
      const found = ['Lager Nord', 'Lager Süd', 'Halle'].filter((name) => name.includes(sought));
      return `<h2>Orte</h2><p>${sought && `${state.heading} ${sought}`}</p><form action=/find><input name=wo aria-label=Ort>
        <button>Suchen</button></form>${table(found.map((name) => [name, COMMANDS.form(name.slice(-3))]))}`;
    },
    '/find': ({ search }) => ({ status: 302, headers: { location: `/${search}` } }),
    '/pay': '<p role=status>Zahlung gebucht</p>',
  });
  const taught = await me.teach('tidied', site.url, async (page) => {
    await fill(page.getByLabel('Ort'), 'Lager Nord');
    await page.getByText('Suchen').click();
    await page.getByText('Treffer').waitFor();
    await page.getByText('Zahlen').click();
    await page.getByText('gebucht').waitFor();
  });
  state.heading = 'Gefunden mit';
  await replay(me, site, taught, { 'Lager Nord': 'Halle' });
});
