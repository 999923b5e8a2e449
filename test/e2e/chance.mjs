// Tasks in whose demonstration one value equals another by chance.
import assert from 'node:assert/strict';
import { halts, post, replay, scene } from '../support/scenes.mjs';
import { fill, siteWith } from '../support/stage.mjs';

const form = (fields) => `<form onsubmit="event.preventDefault(); ${post('new URLSearchParams(new FormData(this))')}">${fields}<button>Save</button></form>`;
const table = (headings, rows) => `<table><thead><tr>${headings.map((name) => `<th>${name}`).join('')}<tbody id=rows>${rows.map((cells) => `<tr>${cells.map((cell) => `<td>${cell}`).join('')}`).join('')}</table>`;
const command = (name, record) => `<button onclick="${post(`'${name} ${record}'`)}">${name}</button>`;
const dropdown = (label) => `<div><label>${label}</label><div id=${label} role=combobox onclick="asks = this; list.hidden = false">Choose</div></div>`;
const list = (names) => `<ul id=list hidden onclick="this.hidden = true; asks.textContent = event.target.textContent">${names.map((name) => `<li role=option>${name}`).join('')}</ul>`;
const narrows = 'oninput="for (const row of rows.children) row.hidden = !row.textContent.includes(this.value)"';
const save = (page) => page.getByText('Save').click();

async function choose(page, label, keys) {
  await page.getByLabel(label).focus();
  await page.keyboard.type(keys);
}

scene('two questions with one answer are two variables', async (me) => {
  const question = (name) => `<fieldset><legend>${name}</legend>${['Yes', 'No'].map((answer) => `<label><input type=radio name=${name} value=${answer}>${answer}</label>`).join('')}</fieldset>`;
  const site = await siteWith({ '/': form(question('taxed') + question('mailed')) });
  const taught = await me.teach('answers', site.url, async (page) => {
    for (const yes of await page.getByLabel('Yes').all()) await yes.click();
    await save(page);
  });
  assert.deepEqual(await replay(me, site, taught, {}, { taxed: 'No' }), ['/did taxed=No&mailed=Yes']);
});

scene('a choice follows neither another choice nor a word of it that was typed', async (me) => {
  const site = await siteWith({ '/': `<label>Town <input></label>${dropdown('Pickup')}${dropdown('Return')}${list(['Leeds North', 'York Central'])}
    <button onclick="${post('[Pickup.textContent, Return.textContent]')}">Save</button>` });
  const taught = await me.teach('depots', site.url, async (page) => {
    await fill(page.getByLabel('Town'), 'Leeds');
    for (const id of ['#Pickup', '#Return']) {
      await page.locator(id).click();
      await page.getByRole('option').first().click();
    }
    await save(page);
  });
  assert.deepEqual(await replay(me, site, taught, { Leeds: 'Otley' }, { pickup: 'York Central' }), ['/did York Central,Leeds North']);
});

scene('a row does not follow a number that was typed for another', async (me) => {
  const stock = [['Bolts', 35], ['Nuts', 20], ['Washers', 50]].map(([name, count]) => [name, count, `<input name=${name} oninput="total.textContent = this.value + ' pieces'">`]);
  const site = await siteWith({ '/': `${form(table(['Product', 'Stock', 'Order'], stock))}<p id=total></p>` });
  const taught = await me.teach('stock', site.url, async (page) => {
    await fill(page.locator('[name=Bolts]'), '20');
    await fill(page.locator('[name=Nuts]'), '40');
    await save(page);
  });
  assert.deepEqual(await replay(me, site, taught, { 20: '50', 40: '60' }), ['/did Bolts=50&Nuts=60&Washers=']);
});

scene('a row does not follow what was chosen in the dialog of another', async (me) => {
  const staff = [['Ann Lee', 'Sales'], ['Bob Ray', 'Support'], ['Cy Dunn', 'Finance']].map(([name, team]) => [name, team, `<button onclick="who = '${name}'; team.value = '${team}'; box.showModal()">Edit</button>`]);
  const site = await siteWith({ '/': `${table(['Name', 'Team', ''], staff)}<dialog id=box><label>Team <select id=team><option>Sales<option>Support<option>Finance<option>Legal</select></label>
    <button onclick="${post('[who, team.value]')}; box.close()">Save</button></dialog>` });
  const taught = await me.teach('teams', site.url, async (page) => {
    for (const [at, keys] of ['Su', 'Le'].entries()) {
      await page.getByText('Edit').nth(at).click();
      await choose(page, 'Team', keys);
      await save(page);
    }
  });
  assert.deepEqual(await replay(me, site, taught, { Support: 'Finance' }), ['/did Ann Lee,Finance', '/did Bob Ray,Legal']);
});

scene('a row follows the choice that made it, and the one that narrowed its list', async (me) => {
  const choices = '<option><option>Oak Farm<option>Elm Bakery</select></label>';
  const adds = `<label>Member <select id=who>${choices}
    <button onclick="rows.insertAdjacentHTML('beforeend', '<li>' + who.value + ' <button>Notify</button>'); who.selectedOptions[0].remove()">Add</button>
    <ul id=rows onclick="${post('event.target.parentElement.firstChild.data.trim()')}"><li>Yew Forge <button>Notify</button></ul>`;
  const filters = `<label>Member <select ${narrows}>${choices}${table(['Invoice', 'Customer', ''], [['A-7', 'Oak Farm'], ['A-8', 'Elm Bakery']].map((row) => [...row, command('Notify', row[0])]))}`;
  for (const [name, page, sent] of [['made', adds, 'Elm Bakery'], ['narrowed', filters, 'Notify A-8']]) {
    const site = await siteWith({ '/': page });
    const taught = await me.teach(name, site.url, async (tab) => {
      await choose(tab, 'Member', 'O');
      for (const add of await tab.getByText('Add').all()) await add.click();
      await tab.getByRole('button', { name: 'Notify' }).last().click();
    });
    assert.deepEqual(await replay(me, site, taught, { 'Oak Farm': 'Elm Bakery' }), [`/did ${sent}`]);
  }
});

scene('a row follows its own name, though it was there before that was typed', async (me) => {
  const site = await siteWith({ '/': form('<label>Customer <input name=paid></label>') + table(['Name', ''], ['Bob Ray', 'Cy Dunn'].map((name) => [name, command('Settle', name)])) });
  const taught = await me.teach('settle', site.url, async (page) => {
    await fill(page.getByLabel('Customer'), 'Bob Ray');
    await save(page);
    await page.getByText('Settle').first().click();
  });
  assert.deepEqual(await replay(me, site, taught, { 'Bob Ray': 'Cy Dunn' }), ['/did paid=Cy+Dunn', '/did Settle Cy Dunn']);
});

scene('a checkbox follows the choice that brought it up', async (me) => {
  const site = await siteWith({ '/': `<label>Member <select id=who><option><option>Bob Ray<option>Cy Dunn</select></label><button onclick="add(who.value)">Add</button>
    <div id=members onchange="${post('event.target.value')}"></div><script>
      const add = (name) => members.insertAdjacentHTML('beforeend', '<div><label><input type=checkbox value="' + name + '">' + name + '</label></div>');
      add('Ann Lee');
    </script>` });
  const taught = await me.teach('member', site.url, async (page) => {
    await choose(page, 'Member', 'B');
    await page.getByText('Add').click();
    await page.getByRole('checkbox').last().click();
  });
  assert.deepEqual(await replay(me, site, taught, { 'Bob Ray': 'Cy Dunn' }), ['/did Cy Dunn']);
});

scene('a row follows a part of its name that a form of several fields looked up', async (me) => {
  const looksUp = `${post("'list'")}; for (const row of rows.children) row.hidden = !row.textContent.includes(who.value)`;
  const site = await siteWith({ '/': `<label>Kunde <input id=who></label><label>Jahr <input></label><button onclick="${looksUp}">Los</button>
    ${table(['Name', ''], ['Ann Lee', 'Bob Ray', 'Cy Dunn'].map((name) => [name, command('Mahnen', name)]))}` });
  const taught = await me.teach('lookup', site.url, async (page) => {
    await fill(page.getByLabel('Kunde'), 'Ray');
    await fill(page.getByLabel('Jahr'), '2024');
    await page.getByText('Los').click();
    await page.getByRole('button', { name: 'Mahnen' }).click();
  });
  assert.deepEqual(await replay(me, site, taught, { Ray: 'Dunn' }), ['/did list', '/did Mahnen Cy Dunn']);
});

scene('an option follows the record that was made for it', async (me) => {
  const site = await siteWith({ '/': `<label>Customer <input id=who></label><button onclick="${post("'made'")}; list.insertAdjacentHTML('beforeend', '<li role=option>' + who.value + ' (York)')">Create</button>
    ${dropdown('Payer')}${list(['Ann Lee (Leeds)'])}<button onclick="${post('Payer.textContent')}">Save</button>` });
  const taught = await me.teach('payer', site.url, async (page) => {
    await fill(page.getByLabel('Customer'), 'Bob Ray');
    await page.getByText('Create').click();
    await page.locator('#Payer').click();
    await page.getByRole('option').last().click();
    await save(page);
  });
  assert.deepEqual(await replay(me, site, taught, { 'Bob Ray': 'Cy Dunn' }), ['/did made', '/did Cy Dunn (York)']);
});

for (const [kind, field, keys] of [['chosen', '<select><option>All<option>Open<option>Archive</select>', 'O'], ['typed', '<input type=search>', 'Open']]) {
  scene(`a command does not follow a filter of its name that was ${kind}`, async (me) => {
    const site = await siteWith({ '/': `<label>Status ${field}</label>${table(['Subject', ''], ['Printer jam', 'Network down'].map((name) => [name, command('Open', name) + command('Archive', name)]))}` });
    const taught = await me.teach(kind, site.url, async (page) => {
      await choose(page, 'Status', keys);
      await page.getByRole('button', { name: 'Open' }).last().click();
    });
    assert.deepEqual(await replay(me, site, taught, { Open: 'Archive' }), ['/did Open Network down']);
  });
}

scene('a checkbox and a heading that were there before do not follow what is typed', async (me) => {
  const boxes = ['Sales', 'Admin'].map((name) => `<label><input type=checkbox name=access value=${name}>${name}</label>`).join('');
  const offices = ['Sales', 'Admin'].map((name) => `<h2>${name} office</h2><label>Street <input name=${name}></label>`).join('');
  const site = await siteWith({ '/': form(`<label>Department <input></label><fieldset><legend>Access</legend>${boxes}</fieldset>${offices}`) });
  const taught = await me.teach('access', site.url, async (page) => {
    await fill(page.getByLabel('Department'), 'Sales');
    await page.locator('[value=Sales]').click();
    await fill(page.locator('[name=Sales]'), 'Quay');
    await save(page);
  });
  assert.deepEqual(await replay(me, site, taught, { Sales: 'Admin' }), ['/did access=Sales&Sales=Quay&Admin=']);
});

scene('the same amount on a later page is a variable of its own', async (me) => {
  const step = (name, next) => `<form method=post action=${next}><label>${name} <input name=${name}></label><button>Next</button></form>`;
  const site = await siteWith({ '/': step('rent', '/two'), '/two': step('deposit', '/end'), '/end': '<p>Lease saved</p>' });
  const taught = await me.teach('lease', site.url, async (page) => {
    for (const name of ['rent', 'deposit']) {
      await fill(page.getByLabel(name), '1200');
      await page.getByText('Next').click();
    }
  });
  assert.deepEqual(await replay(me, site, taught, {}, { rent: '900' }), ['/two rent=900', '/end deposit=1200']);
});

scene('a record is sought in the column in which it was found', async (me) => {
  const customers = [['Ann Lee', 'Ed Gray'], ['Cy Dunn', 'Di Fox'], ['Ed Gray', 'Flo Hart']].map((row) => [...row, command('Suspend', row[0])]);
  const site = await siteWith({ '/': `<input aria-label=Kunde ${narrows}>${table(['Name', 'Contact', ''], customers)}` });
  const taught = await me.teach('suspend', site.url, async (page) => {
    await fill(page.getByLabel('Kunde'), 'Ann Lee');
    await page.getByText('Suspend').first().click();
  });
  assert.deepEqual(await replay(me, site, taught, { 'Ann Lee': 'Ed Gray' }), ['/did Suspend Ed Gray']);
  await halts(me, site, taught, { 'Ann Lee': 'Di Fox' });
});
