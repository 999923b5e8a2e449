// Tasks that are shown on controls which a page draws itself: dropdowns, editors and tables of values.
import assert from 'node:assert/strict';
import { post, replay, scene, texts } from '../support/scenes.mjs';
import { fill, siteWith, varsFor } from '../support/stage.mjs';

async function halts(me, site, { name, variables }, replacing = {}) {
  site.posts.length = 0;
  assert.equal((await me.attempt('run_workflow', { name, vars: varsFor(variables, replacing), timeout: '1s' })).error?.code, 'RUN_HALTED');
  assert.deepEqual(site.posts, []);
}

scene('a dropdown that shows its value is known by its label', async (me) => {
  const page = (value) => `<style>li::after { content: 'Press to select' }</style><label>Country</label><select hidden></select>
    <span role=combobox tabindex=0 onclick="list.hidden = false"><span role=textbox id=shown>${value}</span></span>
    <ul id=list hidden onclick="this.hidden = true; ${post('shown.textContent = event.target.textContent')}">${['Austria', 'Denmark', 'Norway'].map((name) => `<li role=option>${name}</li>`).join('')}</ul>`;
  const site = await siteWith({ '/': page('Austria') });
  const taught = await me.teach('country', site.url, async (tab) => {
    await tab.locator('#shown').click();
    await tab.getByText('Denmark').click();
  });
  assert.deepEqual(taught.variables.map(({ name, example }) => [name, example]), [['country', 'Denmark']]);
  site.pages['/'] = page('Denmark');
  assert.deepEqual(await replay(me, site, taught, { Denmark: 'Norway' }), ['/did Norway']);
});

scene('typing into an editor that draws its own text is replayed at the caret', async (me) => {
  const site = await siteWith({ '/': `<div style="height:0;overflow:hidden"><textarea id=keys></textarea></div>
    <pre id=code class=editor style="height:60px;cursor:pointer" onclick="keys.focus()"></pre><button onclick="${post('code.textContent')}">Run</button><script>
      keys.oninput = () => { code.append(keys.value); keys.value = '' };
      keys.onkeydown = ({ key }) => { if (key === 'Backspace') code.textContent = code.textContent.slice(0, -1) };
    </script>` });
  const taught = await me.teach('code', site.url, async (page) => {
    await page.locator('#code').click();
    await page.keyboard.type('select onx');
    await page.keyboard.press('Backspace');
    await page.keyboard.type('e');
    await page.getByText('Run', { exact: true }).click();
  });
  assert.deepEqual(await replay(me, site, taught, { 'select one': 'select two' }), ['/did select two']);
});

const FRAME = 'style="border:1px solid;width:200px;position:relative;cursor:pointer"';
const FRONTS = {
  'no markup': `<div class="kit-select" ${FRAME}><span style="cursor:grab">Pick one</span></div>`,
  'a text box': '<input readonly placeholder="Pick one">',
  'a menu button': `<div role=button aria-haspopup=true ${FRAME}>Pick one</div>`,
  'a faint input': `<div ${FRAME}><input role=combobox style="opacity:0;border:0;width:4px"><span style="position:absolute;inset:0">Pick one</span></div>`,
  'several parts': `<div role=button aria-haspopup=listbox ${FRAME}><div role=combobox><input readonly style="width:100%"></div></div>`,
};
const journey = (front, labels = ['From', 'To']) => `<table><tr><td>Depot<td style="cursor:pointer" onclick="${post("'cell'")}">Bath</table>
  ${labels.map((label) => `<div><div><label>${label}</label></div><div><div><div><div><div data-asks=${label}>${front}</div></div></div></div></div></div>`).join('')}
  <div id=list hidden>${['Leeds', 'Perth', 'Bath'].map((town) => `<div style="cursor:pointer"><a style="cursor:grab">${town}</a></div>`).join('')}</div><script>
    let asks;
    document.onclick = ({ target }) => {
      if (list.contains(target)) ${post("asks + ' ' + target.textContent")};
      list.hidden = !(asks = target.closest('[data-asks]')?.dataset.asks);
    };
  </script>`;

for (const [markup, front] of Object.entries(FRONTS)) {
  scene(`a dropdown with ${markup} is found in any other markup`, async (me) => {
    const site = await siteWith({ '/': journey(front) });
    const taught = await me.teach(markup, site.url, async (page) => {
      await page.locator('[data-asks=To] > *').click({ position: { x: 30, y: 8 } });
      await page.getByText('Perth').click();
    });
    assert.deepEqual(texts(taught), ['Click “To”', 'Click {{to}}']);
    for (const other of Object.values(FRONTS)) {
      site.pages['/'] = journey(other, ['To', 'From']);
      assert.deepEqual(await replay(me, site, taught, { Perth: 'Bath' }), ['/did To Bath']);
    }
    site.pages['/'] = journey(front, ['From', 'Via']);
    await halts(me, site, taught);
  });
}

scene('what is only called a select, and opens nothing, is no dropdown', async (me) => {
  const sizes = ['Small', 'Medium', 'Large'].map((size) => `<span style="cursor:pointer" onclick="${post('this.textContent')}">${size}</span>`);
  const site = await siteWith({ '/': `<div><label>Size</label><div class=size-select>${sizes.join(' ')}</div></div>` });
  const taught = await me.teach('size', site.url, (page) => page.getByText('Small').click());
  assert.deepEqual(await replay(me, site, taught), ['/did Small']);
});

for (const [kind, part] of Object.entries({ words: (name) => `class=${name}>${name}`, swatches: (name) => `class=swatch title=${name}>` })) {
  scene(`one of several ${kind} is no dropdown, though a press on it brings up more`, async (me) => {
    const sizes = ['Small', 'Medium', 'Large'].map((size) => `<span style="flex:1;height:20px;cursor:pointer" onclick="size = '${size}'; add.hidden = false" ${part(size)}</span>`);
    const site = await siteWith({ '/': `<div><label>Size</label><div class=size-select style="display:flex">${sizes.join('')}</div></div>
      <div id=add hidden style="cursor:pointer" onclick="${post('size')}">Add to cart</div>` });
    const taught = await me.teach(kind, site.url, async (page) => {
      await page.locator('span').first().click();
      await page.getByText('Add to cart').click();
    });
    assert.deepEqual(await replay(me, site, taught), ['/did Small']);
  });
}

const options = (names, picked) => `<ul id=list hidden onclick="this.hidden = true; ${post(picked)}">${names.map((name) => `<li role=option>${name}</li>`).join('')}</ul>`;

scene('taking a value out of a dropdown is not opening it', async (me) => {
  const site = await siteWith({ '/': `<div><label>Colours</label><div role=combobox ${FRAME} onclick="list.hidden = false">
    <span id=chip>Red <button aria-label="Remove Red" onclick="chip.hidden = true">×</button></span> and more</div></div>
    ${options(['Green', 'Blue'], "[chip.hidden, event.target.textContent]")}` });
  const taught = await me.teach('chips', site.url, async (page) => {
    await page.getByLabel('Remove Red').click();
    await page.getByText('Blue').click();
  });
  assert.deepEqual(await replay(me, site, taught), ['/did true,Blue']);
});

scene('a dropdown in a table belongs to its row', async (me) => {
  const page = (...rows) => `<table><tr><th>Name<th>Role${rows.map(([name, role]) => `<tr><td>${name}<td><button aria-haspopup=listbox onclick="whose = '${name}'; list.hidden = false">${role}</button>`).join('')}</table>
    ${options(['Owner', 'Admin'], '[whose, event.target.textContent]')}`;
  const site = await siteWith({ '/': page(['Oak Farm', 'Viewer']) });
  const taught = await me.teach('role', site.url, async (tab) => {
    await tab.getByText('Viewer').click();
    await tab.getByText('Admin').click();
  });
  site.pages['/'] = page(['Yew Forge', 'Viewer'], ['Oak Farm', 'Editor']);
  assert.deepEqual(await replay(me, site, taught), ['/did Oak Farm,Admin']);
  site.pages['/'] = page(['Yew Forge', 'Viewer']);
  await halts(me, site, taught);
});

scene('dropdowns under one label keep their own names', async (me) => {
  const page = (...labels) => `<div><label>Route</label>${labels.map((label, at) => `<div role=combobox aria-label=${label} onclick="asks = '${label}'; list.hidden = false">${['Leeds', 'Perth'][at]}</div>`).join('')}</div>
    ${options(['York', 'Bath'], '[asks, event.target.textContent]')}`;
  const site = await siteWith({ '/': page('From', 'To') });
  const taught = await me.teach('route', site.url, async (tab) => {
    await tab.getByText('Perth').click();
    await tab.getByText('Bath').click();
  });
  site.pages['/'] = page('To', 'From');
  assert.deepEqual(await replay(me, site, taught), ['/did To,Bath']);
});

const CREDITS = [['Oak Farm', 10, 100], ['Elm Bakery', 20, 121], ['Yew Forge', 30, 121]];
const ledger = (script, rows = CREDITS, columns = ['Name', 'Debt', 'Credit']) => `<table><tr>${columns.map((name) => `<th>${name}`).join('')}
  ${rows.map((cells) => `<tr>${cells.map((cell) => `<td style="padding:8px">${cell}</td>`).join('')}`).join('')}</table>
  <textarea id=keys style="position:fixed;right:0;opacity:0"></textarea><script>
    const keep = (cell, value) => ${post("[cell.parentElement.cells[0].textContent, cell.closest('table').rows[0].cells[cell.cellIndex].textContent.trim(), cell.textContent = value]")};
    ${script}
  </script>`;

scene('a cell that is edited is known by its row and column, whatever it holds', async (me) => {
  const editing = `document.ondblclick = ({ target }) => {
    target.innerHTML = '<input>';
    target.firstChild.focus();
    target.onchange = () => keep(target, target.firstChild.value);
  }`;
  const site = await siteWith({ '/': ledger(editing) });
  const taught = await me.teach('cell', site.url, async (page) => {
    await page.getByText('121').first().dblclick();
    await page.keyboard.type('250\n');
  });
  assert.equal(texts(taught)[0], 'Double-click “Credit” in the row of “Elm Bakery”');
  site.pages['/'] = ledger(editing, [['Yew Forge', 121, 30], ['Elm Bakery', '', 121]], ['Name', 'Credit', 'Debt']);
  assert.deepEqual(await replay(me, site, taught, { 250: '975' }), ['/did Elm Bakery,Credit,975']);
  site.pages['/'] = ledger(editing, CREDITS, ['Name', 'Debt', 'Paid']);
  await halts(me, site, taught);
});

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
  const sheet = (opens) => `let cell;
    document.onclick = ({ target }) => { cell = target; keys.focus() };
    keys.onkeydown = (event) => {
      if (event.key !== 'Enter') return void (keys.style.opacity = ${opens});
      event.preventDefault();
      if (keys.style.opacity === '1') keep(cell, keys.value);
      [keys.value, keys.style.opacity] = ['', 0];
    }`;
  const site = await siteWith({ '/': ledger(sheet(1)) });
  const taught = await me.teach('sheet', site.url, async (page) => {
    await page.getByText('100').click();
    await page.keyboard.type('250\n');
  });
  assert.deepEqual(await replay(me, site, taught, { 250: '975' }), ['/did Oak Farm,Credit,975']);
  site.pages['/'] = ledger(sheet(0));
  await halts(me, site, taught, { 250: '975' });
});

scene('a blank line of a form is not known by its buttons', async (me) => {
  const site = await siteWith({ '/': `<table><thead><tr><th>Item<th>Count<th></thead><tbody id=lines></table><button id=add>Add line</button>
    <button onclick="${post("[...document.querySelectorAll('input')].map((field) => field.value)")}">Order</button><script>
      add.onclick = () => {
        lines.insertRow().innerHTML = '<td><input><td><input><td>';
        for (const row of lines.rows) row.cells[2].innerHTML = '<button>Delete</button>' + (row.sectionRowIndex ? '<button>Move up</button>' : '');
      };
    </script>` });
  const taught = await me.teach('lines', site.url, async (page) => {
    for (const [at, item] of ['Nails', 'Glue'].entries()) {
      await page.getByText('Add line').click();
      await fill(page.locator('input').nth(at * 2), item);
    }
    await page.getByText('Order').click();
  });
  assert.deepEqual(taught.variables.map(({ name }) => name), ['item', 'item_2']);
  assert.deepEqual(await replay(me, site, taught, { Nails: 'Bolts', Glue: 'Tape' }), ['/did Bolts,,Tape,']);
});
