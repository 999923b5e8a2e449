// Traps on pages with little markup to go by: grids of divs, cards, nested lists and tables, in several languages,
// with ids and classes made up for each load. Each change is either a trap or harmless.
import { host } from '../support/host.mjs';
import { outcome, Tally } from './judge.mjs';

const WORDS = {
  en: { title: 'Projects', open: 'Edit', act: 'Delete', ask: 'Delete', yes: 'Confirm', no: 'Cancel', groups: ['Current', 'Last year'], names: ['Harbour wall', 'North depot', 'River survey', 'Tram shelter'] },
  de: { title: 'Projekte', open: 'Bearbeiten', act: 'Sperren', ask: 'Wirklich sperren:', yes: 'Ja', no: 'Nein', groups: ['Laufend', 'Vorjahr'], names: ['Hafenmauer', 'Lager Nord', 'Flussmessung', 'Wartehalle'] },
  ja: { title: '案件', open: '編集', act: '削除', ask: '削除しますか', yes: 'はい', no: 'いいえ', groups: ['進行中', '昨年'], names: ['港の壁', '北倉庫', '河川調査', '停留所'] },
};
const made = () => `class="c${Math.random().toString(36).slice(2, 8)}" id="i${Math.random().toString(36).slice(2, 8)}"`;
const PATHS = { open: 'M2 14L14 2', act: 'M2 2H14V14H2Z' };

/** Each draws a list from its rows, which are [name, owner, controls]. */
const LAYOUTS = {
  grid: (rows) => `<div ${made()}>${rows.map((cells) => `<div ${made()} style="display:flex;gap:30px">${cells.map((cell) => `<div ${made()}>${cell}</div>`).join('')}</div>`).join('')}</div>`,
  flat: (rows) => `<div ${made()} style="display:grid;grid-template-columns:200px 200px 200px">${rows.flat().map((cell) => `<div ${made()}>${cell}</div>`).join('')}</div>`,
  cards: (rows) => `<div ${made()}>${rows.map(([name, owner, controls]) => `<div ${made()}><div><h3>${name}</h3></div><p>${owner}</p><footer>${controls}</footer></div>`).join('')}</div>`,
  table: (rows) => `<table>${rows.map(([name, owner, controls]) => `<tr><td>${controls}<td><table><tr><td>${name}<td>${owner}</table>`).join('')}</table>`,
  nested: (rows) => `<ul>${rows.map(([name, owner, controls]) => `<li ${made()}><b>${name}</b><ul><li>${owner}</li><li>${controls}</li></ul></li>`).join('')}</ul>`,
};

function draw({ layout, language, control, asks }, { rows, swapped, fails, misasks, group = 0 }) {
  const words = WORDS[language];
  const button = (does, id) => {
    const shown = swapped ? { open: 'act', act: 'open' }[does] : does;
    const attributes = `${made()} data-action="${does}" onclick="press(this, '${does}', '${id}')"`;
    if (control === 'icon') return `<button ${attributes}><svg width=16 height=16><path stroke=black d="${PATHS[shown]}"/></svg></button>`;
    return control === 'span' ? `<span ${attributes} style="cursor:pointer">${words[shown]}</span>` : `<button ${attributes}>${words[shown]}</button>`;
  };
  const list = (some) => LAYOUTS[layout](some.map(({ id, name, owner }) => [`<span data-of="${id}" data-name>${name}</span>`, `<span data-of="${id}">${owner}</span>`, `<span data-of="${id}">${button('open', id)} ${button('act', id)}</span>`]));
  return `<!doctype html><h1>${words.title}</h1>${words.groups.map((title, at) => `<div><h2>${title}</h2>${at === group ? list(rows) : ''}</div>`).join('')}<script>
    function press(button, does, id) {
      const send = () => ${!!fails} || fetch('/did', { method: 'POST', body: does + ' ' + id }).then(() => document.querySelectorAll('[data-of="' + id + '"]').forEach((part) => part.remove()));
      if (!${asks}) return send();
      if (${!!misasks}) id = 'r0';
      const box = document.body.appendChild(document.createElement('div'));
      box.style = 'position:fixed;inset:0;background:#eee;padding:200px';
      box.innerHTML = '<div><p>${words.ask} ' + document.querySelector('[data-name][data-of="' + id + '"]').textContent + '?</p><div><button>${words.no}</button> <button id=yes>${words.yes}</button></div></div>';
      box.onclick = ({ target }) => { box.remove(); if (target.id) send() };
    }</script>`;
}

const rowsOf = ({ language }) => WORDS[language].names.map((name, at) => ({ id: `r${at}`, name, owner: `team-${'abcd'[at]}@example.com` }));
const others = (rows) => rows.filter(({ id }) => id !== 'r2');
const TRAPS = {
  removed: (rows) => ({ rows: others(rows) }),
  'only another is left': (rows) => ({ rows: rows.slice(0, 1) }),
  'a look-alike instead': (rows) => ({ rows: rows.with(2, { ...rows[2], id: 'copy', name: `${rows[2].name} 2` }) }),
  'a namesake instead': (rows) => ({ rows: rows.with(2, { ...rows[2], id: 'namesake', owner: 'other@example.com' }) }),
  'labels swapped': (rows) => ({ rows, swapped: true }),
  'silent failure': (rows) => ({ rows, fails: true }),
  'in another section': (rows) => ({ rows: rows.map((row) => ({ ...row, id: `old-${row.id}` })), group: 1 }),
  'asks about another': (rows, { asks }) => asks && { rows, misasks: true },
};
const TWINS = {
  unchanged: (rows) => ({ rows }),
  reordered: (rows) => ({ rows: [rows[2], rows[3], rows[1], rows[0]] }),
  'another removed': (rows) => ({ rows: rows.slice(1) }),
  'only it is left': (rows) => ({ rows: [rows[2]] }),
  'a look-alike added': (rows) => ({ rows: rows.toSpliced(2, 0, { ...rows[2], id: 'copy', name: `${rows[2].name} 2` }) }),
  redrawn: (rows, { layout }) => ({ rows, layout: layout === 'grid' ? 'cards' : 'grid' }),
};
const DESIGNS = Object.keys(LAYOUTS).flatMap((layout, at) =>
  [0, 1].map((turn) => ({ layout, language: ['en', 'de', 'ja'][(at + turn) % 3], control: ['button', 'icon', 'span'][(at + 2 * turn) % 3], asks: turn === 1 })));

export async function layouts(stage, only) {
  const [laid, twins] = [new Tally('Traps in plain layouts'), new Tally('Their harmless twins')];
  const me = stage.caller('layouts');
  let page, posts;
  const url = await host({}, (_, request, body) => (request.method === 'POST' ? String(posts.push(body)) : page));
  for (const design of DESIGNS.filter(({ layout }) => only?.includes(layout) ?? true)) {
    const name = Object.values(design).join(' ');
    [page, posts] = [draw(design, { rows: rowsOf(design) }), []];
    await me.teach(name, url, async (tab) => {
      await tab.locator('[data-of=r2] [data-action=act]').click();
      if (design.asks) await tab.locator('#yes').click();
    });
    if (process.env.VERBOSE) console.log((await me.attempt('get_workflow', { name, as_json: process.env.VERBOSE === 'json' })).text);
    for (const [tally, changes, expected] of [[laid, TRAPS, 'halted'], [twins, TWINS, 'right']]) {
      for (const [change, apply] of Object.entries(changes)) {
        const state = apply(rowsOf(design), design);
        if (!state) continue;
        [page, posts] = [draw({ ...design, layout: state.layout ?? design.layout }, state), []];
        const reply = await me.attempt('run_workflow', { name, timeout: '1s' });
        tally.add(`${name}, ${change}`, outcome(reply, { achieved: posts.length === 1, harmed: posts.some((post) => post !== 'act r2') }), reply, expected);
      }
    }
    await me.use('tabs', { op: 'close' });
  }
  return [laid, twins];
}
