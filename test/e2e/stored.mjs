// A site shows what it has stored, and a run reads its own values back from there.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { scene, stage } from '../support/scenes.mjs';
import { fill, siteWith, varsFor } from '../support/stage.mjs';

const textOf = async (me, { name, variables }, replacing) =>
  (await me.attempt('run_workflow', { name, vars: varsFor(variables, replacing), timeout: '1s' })).text;
const table = (rows) => `<table><thead><tr><th>Was<th>Wert<tbody>${rows.map((row) => `<tr><td>${row.join('<td>')}`).join('')}</table>`;
const field = (label, held = '') => `<p><label>${label} <input name=${label} value="${held}"></label>`;
const form = (fields, to = '/save') => `<form method=post action="${to}">${fields}<button>Los</button></form>`;
const search = (url) => `<form action=/><input type=search name=q aria-label=Suche value="${url.searchParams.get('q') ?? ''}"></form>`;
const sought = (url, names) => names.filter((name) => name.includes(url.searchParams.get('q') ?? ''));
const messages = [];
const flash = () => messages.pop() ?? '';
const saved = () => void messages.push('<p role=status>Tallennettu</p>');

/**
 * Each site gives its pages, and `save`, which stores what was sent and gives the next address, if that is not the first page.
 * `shown` is what the person types, by label. The site takes `taken`, and fails each of `failed` for its reason.
 */
const SITES = {
  'a number beside its label': (price = '120') => ({
    pages: { '/': () => form(field('Preis', price)), '/tisch': () => `<h2>Tisch</h2><dl><dt>Preis<dd>€${Number(price).toFixed(2)}</dl>` },
    save: ({ Preis }, fails) => (fails || (price = Preis), '/tisch'),
    shown: { Preis: '135' },
    taken: [['149.5'], ['149.5']],
    failed: [[['160'], /At "Preis" the page shows "€149.50", and not "160"/]],
  }),
  'a text that the footer has too': (city = 'Bonn') => ({
    pages: { '/': () => form(field('Ort', city)), '/ada': () => `<h2>Ada</h2><p>Ort: ${city}<footer>Muster GmbH, Hamburg</footer>` },
    save: ({ Ort }, fails) => (fails || (city = Ort), '/ada'),
    shown: { Ort: 'Mainz' },
    taken: [['Ulm']],
    failed: [[['Hamburg'], /At "Ort" the page shows "Ulm"/]],
  }),
  "a record's page, which may be an older record's": (last = {}) => ({
    pages: {
      '/': form(field('Firma') + field('Ort')),
      '/firma': () => `${last.said ?? ''}<h2>${last.Firma}</h2><p>Ort: ${last.Ort}<p>Art: Kunde`,
    },
    save: (sent, fails) => ((last = fails ? { ...last, said: '<p>Tämä on jo olemassa.</p>' } : sent), '/firma'),
    shown: { Firma: 'Acme', Ort: 'Lille' },
    taken: [['Bolt', 'Paris']],
    failed: [[['Bolt', 'Metz'], /and not "Metz"/], [['Bolt', 'Paris'], /Tämä on jo olemassa/]],
  }),
  'a form that comes back': (days = '30') => ({
    pages: { '/': () => flash() + form(field('Tage', days)) },
    save: ({ Tage }, fails) => (fails || (days = Tage), saved()),
    shown: { Tage: '45' },
    taken: [['60'], ['60']],
    failed: [[['14'], /The form has come back without "14"/]],
  }),
  'a row with all of its values': (rows = [['Taxi', '20.00'], ['Hotel', '140.00']]) => ({
    pages: { '/': () => flash() + form(field('Was') + field('Betrag')) + table(rows) },
    save: ({ Was, Betrag }, fails) => (rows.push([Was, (fails ? 0 : Number(Betrag)).toFixed(2)]), saved()),
    shown: { Was: 'Essen', Betrag: '15' },
    taken: [['Taxi', '44.5'], ['Taxi', '44.5']],
    failed: [[['Taxi', '77'], /No row of the list shows "Taxi, 77"/]],
  }),
  'its row, and not from the sum that it was at first': (rows = []) => ({
    pages: { '/': () => `${form(field('Stunden'))}<p>Stunden: ${rows.reduce((sum, [hours]) => sum + hours, 0)}</p>${table(rows)}` },
    save: ({ Stunden }, fails) => void (fails || rows.push([Number(Stunden), 'Team'])),
    shown: { Stunden: '2.5' },
    taken: [['4']],
    failed: [[['3'], /no new row|No row/]],
  }),
  "a new row's state": (rows = [['Planung', 'Vahvistettu'], ['Runde', 'Vahvistettu']]) => ({
    pages: { '/': () => form(field('Termin')) + table(rows) },
    save: ({ Termin }, fails) => void rows.push([Termin, fails ? 'Ei tilaa' : 'Vahvistettu']),
    shown: { Termin: 'Auftakt' },
    taken: [['Abschluss']],
    failed: [[['Runde'], /The new row shows "Ei tilaa"/], [['Probe'], /The new row shows "Ei tilaa"/]],
  }),
  'a number in its message': () => ({
    pages: { '/': () => flash() + form(field('Auftrag') + field('Betrag')) },
    save: ({ Auftrag, Betrag }, fails) => void messages.push(`<p>€${(fails ? 49.9 : Number(Betrag)).toFixed(2)} für ${Auftrag} erstattet.`),
    shown: { Auftrag: 'Sofa', Betrag: '20' },
    taken: [['Tisch', '15.5']],
    failed: [[['Regal', '80'], /The page says "€49.90 für Regal erstattet.", and not "80"/]],
  }),
  'a time in a sentence, in a language that the page does not declare': (said) => ({
    pages: { '/': () => form(field('Jour') + field('Heure')), '/salle': () => `<h2>Salle</h2><p>${said}` },
    save({ Jour, Heure }, fails) {
      const day = new Date(Jour).toLocaleDateString('fr', { dateStyle: 'full', timeZone: 'UTC' });
      said = `${day} à ${fails ? '15h30' : Heure.replace(':', 'h')}`;
      return '/salle';
    },
    shown: { Jour: '2027-02-09', Heure: '10:30' },
    taken: [['2027-08-02', '09:15']],
    failed: [[['2027-03-05', '14:00'], /and not "14:00"/]],
  }),
  'a message that all were done': () => ({
    pages: { '/': () => flash() + form(field('Kunde')) },
    save: ({ Kunde }, fails) => void messages.push(`<p>${Kunde.length - fails} von ${Kunde.length} geschlossen.`),
    shown: { Kunde: 'Acme' },
    taken: [['Globex']],
    failed: [[['Hooli'], /"4 von 5 geschlossen.", so only a part may be done/]],
  }),
  'a name that the site may number': (name = 'Plan') => ({
    pages: { '/': () => `<h2>${name}</h2>${form(field('Name'))}` },
    save: ({ Name }, fails) => void (name = fails ? `${Name} (1)` : Name),
    shown: { Name: 'Budget' },
    taken: [['Saal 2']],
    failed: [[['Roadmap'], /"Roadmap \(1\)", and not just "Roadmap"/]],
  }),
  'a text that comes with no remark': (text = 'Ab neun.') => ({
    pages: { '/': () => `${flash()}<h2>Büro</h2><div>${text}</div>${form(field('Text'))}` },
    save: ({ Text }, fails) => void ((text = Text), fails && messages.push('<div>Muutokset odottavat vielä tarkistusta.</div>')),
    shown: { Text: 'Offen ab acht' },
    taken: [['Freitags zu']],
    failed: [[['Hunde willkommen'], /Muutokset odottavat/]],
  }),
  "a new row's picture": (rows = [['Miete', 'Maksettu'], ['Strom', 'Maksettu']]) => ({
    pages: {
      '/': () => form(field('Empfänger')) +
        table(rows.map(([name, state]) => [name, `<svg role=img aria-label=${state} width=9 height=9></svg>`])),
    },
    save: ({ Empfänger }, fails) => void rows.push([Empfänger, fails ? 'Hylätty' : 'Maksettu']),
    shown: { Empfänger: 'Wasser' },
    taken: [['Telefon']],
    failed: [[['Leasing'], /marks it with "Hylätty", and not with "Maksettu"/]],
  }),
  'what leaves the page, which may change it as its field is left': () => ({
    pages: { '/': () => flash() + form('<label>Menge <input name=q onblur="value = Math.min(99, value)"></label>') },
    save: saved,
    shown: { Menge: '14' },
    taken: [['3'], ['99']],
    failed: [[['250'], /tried to send "99" in the place of "250". That was held back/]],
  }),
  'a new row that begins in a state of its own': (rows = [['Buch', 'Hyväksytty'], ['Taxi', 'Hyväksytty']]) => ({
    pages: { '/': () => form(field('Was')) + table(rows) },
    save: ({ Was }, fails) => void rows.push([Was, fails ? 'Luonnos' : 'Lähetetty']),
    shown: { Was: 'Essen' },
    taken: [['Hotel']],
    failed: [[['Bahn'], /The new row shows "Luonnos"/], [['Flug'], /The new row shows "Luonnos"/]],
  }),
  'a tag in a line, though its word is on the page': (tags = ['Kunde']) => ({
    pages: { '/': () => `<p>Fragt nach Rabatt.<p>${tags.join(' ')}</p>${form(field('Marke'))}` },
    save: ({ Marke }, fails) => void (fails || tags.push(Marke)),
    shown: { Marke: 'wichtig' },
    taken: [['Berlin']],
    failed: [[['Rabatt'], /paused/]],
  }),
  'a number of the picked row that moves, whatever state goes by that': (stock = { Bolzen: 40, Muttern: 15, Scheiben: 7 }) => ({
    pages: {
      '/': (url) => search(url) + table(sought(url, Object.keys(stock)).map((name) =>
        [name, stock[name], stock[name] < 20 ? 'Knapp' : 'Genug', `<a href=/edit?of=${name}>Öffnen</a>`])),
      '/edit': (url) => form(field('Zugang'), `/save${url.search}`),
    },
    save: ({ Zugang, of }, fails) => void (fails || (stock[of] += Number(Zugang))),
    shown: { Suche: 'Muttern', Zugang: '25' },
    taken: [['Scheiben', '3']],
    failed: [[['Bolzen', '5'], /No number in the row of "Bolzen" has changed by 5/]],
  }),
  'a total': (stock = { Bolzen: 40, Muttern: 25, Scheiben: 12 }) => ({
    pages: { '/': () => form(field('Teil') + field('Menge')) + table(Object.entries(stock)) },
    save: ({ Teil, Menge }, fails) => void (fails || (stock[Teil] += Number(Menge))),
    shown: { Teil: 'Bolzen', Menge: '7' },
    taken: [['Muttern', '3']],
    failed: [[['Muttern', '5'], /No total on the page has changed by 5/]],
  }),
  'the row that was picked': (cities = { Anna: 'Berlin', Ben: 'Bonn', Cem: 'Kiel' }) => ({
    pages: {
      '/': (url) => flash() + search(url) +
        table(sought(url, Object.keys(cities)).map((name) => [name, cities[name], `<a href=/edit?of=${name}>Öffnen</a>`])),
      '/edit': (url) => form(field('Ort', cities[url.searchParams.get('of')]), `/save${url.search}`),
    },
    save: ({ Ort, of }, fails) => (fails || (cities[of] = Ort), saved()),
    shown: { Suche: 'Anna', Ort: 'Mainz' },
    taken: [['Ben', 'Ulm'], ['Ben', 'Ulm']],
    failed: [[['Cem', 'Mainz'], /The row of "Cem" does not show "Mainz"/]],
  }),
  'a row that goes after a question on another page': (names = ['Dupont', 'Martin', 'Leroy', 'Petit']) => ({
    pages: {
      '/': (url) => search(url) + table(sought(url, names).map((name) => [name, 'Lyon', `<a href=/drop?of=${name}>Öffnen</a>`])),
      '/drop': (url) => `<h2>${url.searchParams.get('of')} entfernen?</h2>${form('', `/save${url.search}`)}`,
    },
    save: ({ of }, fails) => void (fails || names.splice(names.indexOf(of), 1)),
    shown: { Suche: 'Dupont' },
    taken: [['Martin']],
    failed: [[['Petit'], /The row of "Petit" is still there/]],
  }),
  'a message, once the first page of the list is full': (rows = [['Abel', 'Team'], ['Berg', 'Team']]) => ({
    pages: {
      '/': () => flash() + form(field('Name')) + table(rows.slice(0, 4)) +
        (rows.length > 4 ? '<nav><a rel=next href=/?page=2>Weiter</a></nav>' : ''),
    },
    save: ({ Name }, fails) => (fails ? '/' : (rows.push([Name, 'Team']), saved())),
    shown: { Name: 'Dunn' },
    taken: [['Egan'], ['Ford'], ['Abel']],
    failed: [[['Gray'], /Gray/]],
  }),
  'a list of the latest rows, which cuts long texts': (rows = [['Toner', 1], ['Post', 2], ['Papier', 3], ['Kaffee', 4]]) => ({
    pages: { '/': () => form(field('Artikel')) + table(rows.slice(-4).reverse()) },
    save: ({ Artikel }, fails) => void (fails || rows.push([Artikel.replace(/(?<=.{12}).+/, '...'), rows.length + 1])),
    shown: { Artikel: 'Ordner' },
    taken: [['Post'], ['Umschläge mit Fenster']],
    failed: [[['Post'], /no more often/], [['Umschläge mit Fenster'], /no more often/]],
  }),
};

for (const [place, make] of Object.entries(SITES)) {
  scene(`a write is read back from ${place}`, async (me) => {
    const { pages, save, shown, taken, failed } = make();
    let fails = false;
    const site = await siteWith({
      ...pages,
      '/save': (url, _request, body) => {
        const sent = Object.fromEntries([...url.searchParams, ...new URLSearchParams(body)]);
        return { status: 303, headers: { location: save(sent, fails) ?? '/' } };
      },
    });
    const taught = await me.teach(place.replace(/\W+/g, ' '), site.url, async (page) => {
      for (const [label, value] of Object.entries(shown)) {
        await fill(page.getByLabel(label), value);
        if (label !== 'Suche') continue;
        await Promise.all([page.waitForURL(/q=/), page.keyboard.press('Enter')]);
        await page.getByText('Öffnen').click();
      }
      await Promise.all([page.waitForEvent('load', () => site.posts.length > 0), page.getByText('Los').click()]);
    });
    const run = (values) => textOf(me, taught, Object.fromEntries(Object.values(shown).map((value, at) => [value, values[at]])));
    for (const values of taken) assert.match(await run(values), /^Done/);
    fails = true;
    for (const [values, reason] of failed) assert.match(await run(values), reason);
  });
}

const choice = (options) => `<label>Wahl <select name=wahl>${options.map((option) => `<option>${option}`).join('')}</select></label>`;
const OPTIONS = ['Offen', 'Läuft', 'Fertig'];
const DRAWINGS = {
  'a cell of its row': (records) => table(records.map(([name, state]) => [name, 'Fertig', state, `<button value=${name}>Ändern</button>`])),
  'the heading over its card': (records) => OPTIONS.map((option) => {
    const cards = records.filter(([, state]) => state === option);
    return `<h2>${option}</h2><ul>${cards.map(([name]) => `<li><b>${name}</b> <button value=${name}>Ändern</button>`).join('')}</ul>`;
  }).join(''),
};

for (const [place, draw] of Object.entries(DRAWINGS)) {
  scene(`a choice in a dialog is read back from ${place}`, async (me) => {
    const records = { Logo: 'Offen', Budget: 'Offen', Umfrage: 'Offen', Prüfung: 'Fertig' };
    const site = await siteWith({
      '/': `<input type=search aria-label=Suche id=q oninput=load()><div id=list></div>
        <dialog id=box><form id=form method=dialog>${choice(OPTIONS)}<button>Los</button></form></dialog><script>
        const load = async () => (list.innerHTML = await (await fetch('/list?q=' + q.value)).text());
        list.onclick = ({ target }) => ((form.title = target.value), box.showModal());
        form.onsubmit = () => void fetch('/save?of=' + form.title, { method: 'POST', body: form.wahl.value }).then(load);
        load()</script>`,
      '/list': (url) => draw(sought(url, Object.keys(records)).map((name) => [name, records[name]])),
      '/save': (url, _request, body) => (url.search === '?of=Umfrage' || (records[url.searchParams.get('of')] = body), 'ok'),
    });
    const taught = await me.teach(place, site.url, async (page) => {
      await fill(page.getByLabel('Suche'), 'Logo');
      await page.getByText('Budget').waitFor({ state: 'detached' });
      await page.getByText('Ändern').click();
      await page.getByLabel('Wahl').press('ArrowDown');
      await Promise.all([page.waitForResponse(/list/), page.getByText('Los').click()]);
    });
    assert.match(await textOf(me, taught, { Logo: 'Budget', Läuft: 'Fertig' }), /^Done/);
    assert.match(await textOf(me, taught, { Logo: 'Umfrage', Läuft: 'Fertig' }), /"Umfrage" (does not show|stands under "Offen")/);
  });
}

const REFILL = `<script>document.forms[0].onsubmit = (event) => void (event.preventDefault(),
  fetch('/keep', { method: 'POST', body: new URLSearchParams(new FormData(event.target)) }).then((answer) => answer.text())
    .then((held) => ((event.target.wahl.value = held), document.body.insertAdjacentHTML('beforeend', '<p role=status>Ok'))))</script>`;
const SETTINGS = {
  'radio button': {
    draw: (held) => OPTIONS.map((one) => `<label><input type=radio name=wahl value=${one} ${one === held ? 'checked' : ''}>${one}</label>`),
    set: (page) => page.getByLabel('Läuft').click(),
  },
  box: {
    draw: (held) => [`<label><input type=checkbox name=wahl value=Läuft ${held === 'Läuft' ? 'checked' : ''}>Bericht</label>`],
    set: (page) => page.getByLabel('Bericht').click(),
  },
  'field that a script fills': {
    draw: (held) => [`<input name=wahl aria-label=Wahl value=${held}>`],
    set: (page) => fill(page.getByLabel('Wahl'), 'Läuft'),
    script: REFILL,
  },
};

for (const [control, { draw, set, script = '' }] of Object.entries(SETTINGS)) {
  scene(`a setting is read back from its ${control}`, async (me) => {
    const state = { held: 'Offen', drops: false };
    const keep = (_url, _request, body) => (state.drops ? state.held : (state.held = new URLSearchParams(body).get('wahl')));
    const site = await siteWith({
      '/': () => form(draw(state.held).join('')) + script,
      '/keep': keep,
      '/save': (...request) => (keep(...request), { status: 303, headers: { location: '/' } }),
    });
    const taught = await me.teach(control, site.url, async (page) => {
      await set(page);
      await Promise.all([script ? page.getByText('Ok').waitFor() : page.waitForEvent('load'), page.getByText('Los').click()]);
    });
    for (state.held of ['Läuft', 'Offen']) assert.match(await textOf(me, taught, {}), /^Done/);
    Object.assign(state, { held: 'Offen', drops: true });
    assert.match(await textOf(me, taught, {}), /The form has come back/);
  });
}

scene('what an agent has set by hand is read back too', async (me) => {
  const state = { Preis: '120', Tage: '30', Bericht: '', drops: [] };
  const box = () => `<label><input type=checkbox name=Bericht ${state.Bericht && 'checked'}>Bericht</label>`;
  const site = await siteWith({
    '/': () => `<dl><dt>Preis<dd>€${state.Preis}</dl>${form(field('Preis') + field('Tage', state.Tage) + box())}`,
    '/save': (_url, _request, body) => {
      for (const [name, value] of new URLSearchParams(body)) if (!state.drops.includes(name)) state[name] = value;
      return { status: 303, headers: { location: '/' } };
    },
  });
  await me.use('navigate', { url: site.url });
  const fields = [['Preis', '13'], ['Tage', '45'], ['Bericht', true]].map(([name, value]) => ({ selector: `[name=${name}]`, value }));
  await me.use('fill_form', { fields });
  await me.use('click', { selector: 'button' });
  const saved = await me.use('save_workflow', { name: 'by hand' });
  const reasons = { none: /^Done/, Preis: /At "Preis" the page shows "€120"/, Tage: /without "60"/, Bericht: /with "☐ Bericht"/ };
  for (const [name, reason] of Object.entries(reasons)) {
    Object.assign(state, { Preis: '120', Tage: '30', Bericht: '', drops: [name] });
    assert.match(await textOf(me, saved, { 13: '16', 45: '60' }), reason);
  }
});

scene("a write is read back from its message, though the form keeps what was typed, and a file's name is a value", async (me) => {
  const site = await siteWith({
    '/': `<label>Beleg <input type=file id=file></label> <label>Betrag <input id=sum></label><p><button id=go>Los</button><p id=said></p>
      <script>go.onclick = async () => {
        const paid = await (await fetch('/pay', { method: 'POST', body: sum.value })).json();
        said.textContent = paid + ' € zu ' + file.files[0].name + ' gebucht';
      }</script>`,
    '/pay': (_url, _request, body) => ({ type: '.json', text: body.replace('.', '') }),
  });
  const [shown, other] = ['miete.txt', 'strom.txt'].map((name) => path.join(fs.mkdtempSync(`${stage.env.HOME}/beleg`), name));
  for (const file of [shown, other]) fs.writeFileSync(file, 'Beleg');
  const taught = await me.teach('pay', site.url, async (page) => {
    const [chooser] = await Promise.all([page.waitForEvent('filechooser'), page.getByLabel('Beleg').click()]);
    await chooser.setFiles(shown);
    await fill(page.getByLabel('Betrag'), '120');
    await page.getByText('Los').click();
    await page.getByText('gebucht').waitFor();
  });
  assert.match(await textOf(me, taught, { 'miete.txt': other, 120: '75' }), /^Done/);
  assert.match(await textOf(me, taught, { 'miete.txt': other, 120: '12.50' }), /"1250 € zu strom.txt gebucht", and not "12.50"/);
});
