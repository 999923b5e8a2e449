// Tasks that are shown on tables of values.
import assert from 'node:assert/strict';
import { halts, post, replay, scene, texts } from '../support/scenes.mjs';
import { fill, siteWith } from '../support/stage.mjs';

const CREDITS = [['Oak Farm', 10, 100], ['Elm Bakery', 20, 121], ['Yew Forge', 30, 121]];
const ledger = (script, rows = CREDITS, columns = ['Name', 'Debt', 'Credit']) => `<table><tr>${columns.map((name) => `<th>${name}`).join('')}
  ${rows.map((cells) => `<tr>${cells.map((cell) => `<td style="padding:8px">${cell}</td>`).join('')}`).join('')}</table>
  <textarea id=keys style="position:fixed;right:0;opacity:0"></textarea><script>
    const keep = (cell, value) => ${post("[cell.parentElement.cells[0].textContent, cell.closest('table').rows[0].cells[cell.cellIndex].textContent.trim(), cell.textContent = value]")};
    ${script}
  </script>`;

const editing = `document.ondblclick = ({ target }) => {
  target.innerHTML = '<input>';
  target.firstChild.focus();
  target.onchange = () => keep(target, target.firstChild.value);
}`;

/** A spreadsheet, in which a key opens the cell that was clicked. */
const sheet = (takes = 'keep(cell, keys.value)', opens = 1) => `let cell;
  document.onclick = ({ target }) => { cell = target; keys.focus() };
  keys.onkeydown = (event) => {
    if (event.key !== 'Enter') return void (keys.style.opacity = event.key === 'F2' ? 0 : ${opens});
    event.preventDefault();
    if (keys.style.opacity === '1') ${takes};
    [keys.value, keys.style.opacity] = ['', 0];
  }`;

scene('a cell that is edited is known by its row and column, whatever it holds', async (me) => {
  const site = await siteWith({ '/': ledger(editing) });
  const taught = await me.teach('cell', site.url, async (page) => {
    await page.getByText('121').first().dblclick();
    await page.keyboard.type('250\n');
  });
  assert.equal(texts(taught)[0], 'Double-click “Credit” in the row of “Elm Bakery”');
  for (const held of ['', ' ', 'Re: invoice']) {
    site.pages['/'] = ledger(editing, [['Yew Forge', 121, 30], ['Elm Bakery', held, 121]], ['Name', 'Credit', 'Debt']);
    assert.deepEqual(await replay(me, site, taught, { 250: '975' }), ['/did Elm Bakery,Credit,975']);
  }
  site.pages['/'] = ledger(editing, CREDITS, ['Name', 'Debt', 'Paid']);
  await halts(me, site, taught);
  site.pages['/'] = ledger(editing, [CREDITS[0], ['Elm Bakery', 20, `<button onclick="${post("'approved'")}">Approve request</button>`]]);
  await halts(me, site, taught);
});

scene('a merged cell does not shift the columns', async (me) => {
  const page = (...names) => `<table><tr><th colspan=4>From ${names[0]} on<tr><th rowspan=2>Region<th rowspan=2>Name<th colspan=2>Balance<tr><th>Debt<th>Credit
    ${names.map((name, at) => `<tr>${at ? '' : '<td rowspan=2>North'}<td>${name}<td data-of="${name} debt">1${name.length}.00<td data-of="${name} credit">2${name.length}.00`).join('')}</table>
    <script>const keep = (cell, value) => ${post('[cell.dataset.of, cell.textContent = value]')}; ${editing}</script>`;
  const site = await siteWith({ '/': page('Oak Farm', 'Elm Bakery') });
  const taught = await me.teach('merged', site.url, async (tab) => {
    await tab.getByText('210.00').dblclick();
    await tab.keyboard.type('250\n');
  });
  assert.equal(texts(taught)[0], 'Double-click “Balance Credit” in the row of “Elm Bakery”');
  site.pages['/'] = page('Elm Bakery', 'Oak Farm');
  assert.deepEqual(await replay(me, site, taught, { 250: '975' }), ['/did Elm Bakery credit,975']);
});

for (const [held, typed] of [['140', '160'], ['Late', 'Paid']]) {
  scene(`a cell that holds ${held}, as was typed into another, keeps its row`, async (me) => {
    const site = await siteWith({ '/': ledger(sheet(), [['Oak Farm', 10, 100], ['Yew Forge', 30, held]]) });
    const taught = await me.teach(`same ${held}`, site.url, async (page) => {
      await page.getByText('100').click();
      await page.keyboard.type(`${held}\n`);
      await page.locator('td').last().click();
      await page.keyboard.type(`${typed}\n`);
    });
    assert.deepEqual(await replay(me, site, taught, { [held]: '975', [typed]: '555' }), ['/did Oak Farm,Credit,975', '/did Yew Forge,Credit,555']);
  });
}

scene('an icon in a cell is not the cell', async (me) => {
  const editing = `document.querySelector('i').onclick = ({ target: { parentElement: cell } }) => {
    cell.innerHTML = '<input>';
    cell.firstChild.focus();
    cell.onchange = () => keep(cell, cell.firstChild.value);
  }`;
  const site = await siteWith({ '/': ledger(editing, [['Oak Farm', '<a href=/bank>Northern</a> <i class=pencil style="cursor:pointer;padding:6px"></i>']], ['Name', 'Bank']) });
  const taught = await me.teach('pencil', site.url, async (page) => {
    await page.locator('i').click();
    await page.keyboard.type('Southern\n');
  });
  assert.deepEqual(await replay(me, site, taught, { Southern: 'Western' }), ['/did Oak Farm,Bank,Western']);
});

scene('a row may have the name of an icon', async (me) => {
  const stock = (pens, rulers) => ledger('document.onchange = ({ target }) => keep(target.parentElement, target.value)', [['Pen', pens, '<input>'], ['Ruler', rulers, '<input>']], ['Item', 'Stock', 'Order']);
  const site = await siteWith({ '/': stock(120, 300) });
  const taught = await me.teach('stock', site.url, async (page) => {
    await page.locator('input').first().click();
    await page.keyboard.type('25\n');
  });
  site.pages['/'] = stock(90, 120);
  assert.deepEqual(await replay(me, site, taught), ['/did Pen,Order,25']);
});

scene('typing at a cell of a spreadsheet opens it, and must show in it', async (me) => {
  const site = await siteWith({ '/': ledger(sheet()) });
  const taught = await me.teach('sheet', site.url, async (page) => {
    await page.getByText('100').click();
    await page.keyboard.type('250\n');
  });
  assert.deepEqual(await replay(me, site, taught, { 250: '975' }), ['/did Oak Farm,Credit,975']);
  site.pages['/'] = ledger(sheet('keep(cell, keys.value)', 0));
  await halts(me, site, taught, { 250: '975' });
});

scene('a number that the sheet prints its own way must show too, after a key that opens the cell', async (me) => {
  const printing = sheet("cell.textContent = Number(keys.value).toLocaleString('en', { minimumFractionDigits: 2 })");
  const site = await siteWith({ '/': ledger(printing) });
  const taught = await me.teach('amount', site.url, async (page) => {
    await page.getByText('100').click();
    await page.keyboard.press('F2');
    await page.keyboard.type('2500\n');
  });
  assert.deepEqual(taught.variables.map(({ name }) => name), ['credit']);
  for (const amount of ['75', '1234567.5']) await replay(me, site, taught, { 2500: amount });
  site.pages['/'] = ledger(sheet("cell.style.outline = '1px solid red'"));
  await halts(me, site, taught, { 2500: '9750' });
});

scene('a blank line of a form is not known by its buttons', async (me) => {
  const site = await siteWith({ '/': `<table><thead><tr><th>Item<th>Count<th></thead><tbody id=lines></table><button id=add>Add line</button>
    <button onclick="${post("[...document.querySelectorAll('input')].map((field) => field.value)")}">Order</button><script>
      add.onclick = () => {
        lines.insertRow().innerHTML = '<td><input><td><input><td>';
        for (const row of lines.rows) row.cells[2].innerHTML = '<button>Weg</button>' + (row.sectionRowIndex ? '<button>Auf</button>' : '');
      };
    </script>` });
  const taught = await me.teach('lines', site.url, async (page) => {
    for (const [at, item] of ['Nails', 'Glue'].entries()) {
      await page.getByText('Add line').click();
      await fill(page.locator('input').nth(at * 2), item);
    }
    await page.getByText('Order').click();
  });
  assert.deepEqual(taught.variables.map(({ name }) => name), ['item', 'second_item']);
  assert.deepEqual(await replay(me, site, taught, { Nails: 'Bolts', Glue: 'Tape' }), ['/did Bolts,,Tape,']);
});
