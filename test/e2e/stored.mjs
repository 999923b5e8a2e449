// A site shows what it has stored, and a run reads its own values back from there.
import assert from 'node:assert/strict';
import { scene } from '../support/scenes.mjs';
import { fill, siteWith, varsFor } from '../support/stage.mjs';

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
  "a new row's state": (rows = [['Planung', 'Vahvistettu'], ['Runde', 'Vahvistettu']]) => ({
    pages: { '/': () => form(field('Termin')) + table(rows) },
    save: ({ Termin }, fails) => void rows.push([Termin, fails ? 'Ei tilaa' : 'Vahvistettu']),
    shown: { Termin: 'Auftakt' },
    taken: [['Abschluss']],
    failed: [[['Runde'], /The new row shows "Ei tilaa"/], [['Probe'], /The new row shows "Ei tilaa"/]],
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
    const run = (values) => {
      const vars = varsFor(taught.variables, Object.fromEntries(Object.values(shown).map((value, at) => [value, values[at]])));
      return me.attempt('run_workflow', { name: taught.name, vars, timeout: '1s' });
    };
    for (const values of taken) assert.match((await run(values)).text, /^Done/);
    fails = true;
    for (const [values, reason] of failed) assert.match((await run(values)).text, reason);
  });
}
