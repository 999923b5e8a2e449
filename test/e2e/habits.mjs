// Ways in which real apps are built, each on a page that has nothing else.
import assert from 'node:assert/strict';
import { halts, post, replay, scene, texts } from '../support/scenes.mjs';
import { fill, siteWith } from '../support/stage.mjs';

const press = (page, name) => page.getByRole('button', { name, exact: true }).click();
const named = ({ variables }) => variables.map(({ name }) => name);

scene('Enter in an editor of one line searches, and the whole row that it finds follows the search', async (me) => {
  const rows = [['k3x9', 'Oak Mill', 'Leeds'], ['p7q2', 'Elm Works', 'Oak Mill'], ['z5r8', 'Ash Farm', 'York']];
  const site = await siteWith({ '/': `<div id=box contenteditable role=textbox aria-label=Haku style="border:1px solid"></div>
    <table><thead><tr><th>Id<th>Name<th>Town</thead><tbody id=list>${rows.map((cells) =>
    `<tr style="cursor:pointer" onclick="${post(`'${cells[0]}'`)}"><td>${cells.join('<td>')}`).join('')}</table>
    <script>box.onkeydown = (event) => { if (event.key !== 'Enter') return; event.preventDefault();
      for (const row of list.rows) row.hidden = !row.textContent.includes(box.textContent) }</script>` });
  const taught = await me.teach('row', site.url, async (page) => {
    await page.getByRole('textbox').pressSequentially('Ash Farm');
    await page.keyboard.press('Enter');
    await page.getByText('York').click();
  });
  assert.deepEqual(texts(taught), ['Type {{haku}} into “Haku”, and press Enter', 'Click the row of {{haku}}']);
  assert.deepEqual(await replay(me, site, taught, { 'Ash Farm': 'Oak Mill' }), ['/did k3x9']);
  await halts(me, site, taught, { 'Ash Farm': 'Leeds' });
});

scene('a tall card with an icon is still a record', async (me) => {
  const feed = (...names) => names.map((name) => `<div class=post style="height:90vh"><p><b>${name}</b></p>
    ${'<div>'.repeat(4)}<button onclick="${post(`'${name}'`)}"><svg width=9 height=9></svg></button>
    ${'</div>'.repeat(5)}`).join('');
  const site = await siteWith({ '/': feed('Spring fair', 'Open day', 'Year end') });
  const taught = await me.teach('tall', site.url, (page) => page.getByRole('button').nth(1).click());
  site.pages['/'] = feed('Office move', 'Spring fair', 'Open day');
  assert.deepEqual(await replay(me, site, taught), ['/did Open day']);
});

scene('a press on a frame is a press', async (me) => {
  const site = await siteWith({ '/': '<iframe srcdoc="<body contenteditable style=height:100px>"></iframe>' });
  await me.use('navigate', { url: site.url });
  assert.equal((await me.attempt('click', { selector: 'iframe' })).status, 'ok');
});

for (const role of ['combobox', 'button']) {
  scene(`links that are ticked in the open list of a ${role} are choices`, async (me) => {
    const items = ['Urgent', 'Travel', 'Finance'].map((name, id) => `<p><a href="?label=${id}">${name}</a>`);
    const site = await siteWith({ '/': `<label>Title <input id=subject></label>
      <button onclick="${post('chosen.textContent')}">Save</button>
      <div id=opener role=${role} tabindex=0 onclick="menu.hidden = false">Labels</div>
      <div id=menu hidden>${items.join('')}</div><p id=chosen></p>
      <script>let picked; menu.onclick = (event) => { event.preventDefault(); picked = event.target.textContent };
        subject.onclick = () => { menu.hidden = true; chosen.textContent = picked }</script>` });
    const taught = await me.teach(role, site.url, async (page) => {
      for (const text of ['Labels', 'Urgent']) await page.getByText(text).click();
      await page.getByLabel('Title').click();
      await press(page, 'Save');
    });
    assert.deepEqual(named(taught), ['labels']);
    assert.deepEqual(await replay(me, site, taught, { Urgent: 'Finance' }), ['/did Finance']);
  });
}

scene('a draft that is posted while a field is typed in need not come again', async (me) => {
  const page = (delay) => `<label>Text <textarea id=text></textarea></label><button onclick="${post('text.value')}">Save</button>
    <script>let timer; text.oninput = () => { clearTimeout(timer);
      timer = setTimeout(() => fetch('/stash', { method: 'POST', body: text.value }), ${delay}) }</script>`;
  const site = await siteWith({ '/': page(50), '/stash': 'kept' });
  const taught = await me.teach('draft', site.url, async (shown) => {
    await Promise.all([shown.waitForResponse('**/stash'), shown.getByLabel('Text').pressSequentially('Open at nine')]);
    await press(shown, 'Save');
  });
  assert.equal(taught.workflow.steps[1].outcomes, undefined);
  site.pages['/'] = page(60_000);
  assert.deepEqual(await replay(me, site, taught, { 'Open at nine': 'Shut at six' }), ['/did Shut at six']);
});

scene('a date and a choice that an action sets are recorded', async (me) => {
  const site = await siteWith({ '/': `<label>Due <input id=due type=date></label>
    <label>Size <select id=size><option>S<option>M<option>L</select></label>
    <button onclick="${post('[due.value, size.value]')}">Save</button>` });
  const taught = await me.teach('by actions', site.url, async () => {
    await me.use('type', { selector: '#due', text: '2027-03-15' });
    await me.use('select', { selector: '#size', value: 'M' });
    await me.use('click', { selector: 'button' });
  });
  assert.deepEqual(await replay(me, site, taught, { '2027-03-15': '2027-06-05', M: 'L' }), ['/did 2027-06-05,L']);
});

scene('the cells of a grid of boxes are known by the words over them, and reached with Tab', async (me) => {
  const line = (kind, ...cells) => `<div class=${kind}>${cells.map((cell) => `<div>${cell}</div>`).join('')}</div>`;
  const site = await siteWith({ '/': `<style>.head,.entry{display:flex} .head>*,.entry>*{width:150px;height:24px}
    .entry>*{cursor:pointer}</style>
    ${line('head', 'Date', 'Notes', 'Kind', 'Sum')}<div>${line('entry', 'Today', '', '', '', '')}</div>
    <button onclick="putBack(); ${post('cells.slice(1, 4).map((cell) => cell.textContent)')}">Add</button>
    <script>const cells = [...document.querySelector('.entry').children];
      function putBack() { const field = document.querySelector('input');
        if (field) field.parentNode.innerHTML = field.value.split(' ').map((word) => '<span>' + word + '</span>').join(' ') }
      function edit(cell) { putBack(); cell.innerHTML = '<input size=9>'; cell.firstChild.focus() }
      for (const cell of cells) { cell.onclick = (event) => event.target.localName === 'input' || edit(cell);
        cell.onkeydown = (event) => { if (event.key === 'Tab') event.preventDefault(), edit(cell.nextSibling) } }</script>` });
  const taught = await me.teach('boxes', site.url, async (page) => {
    await page.locator('.entry > div').nth(1).click();
    await page.keyboard.type('Lunch for four');
    for (const text of ['Food', '48']) await page.keyboard.press('Tab').then(() => page.keyboard.type(text));
    await press(page, 'Add');
  });
  assert.deepEqual(named(taught), ['notes', 'kind', 'sum']);
  assert.deepEqual(await replay(me, site, taught, { 'Lunch for four': 'A new stapler', Food: 'Office', 48: '13' }),
    ['/did A new stapler,Office,13']);
});

scene('an app that is still starting is waited for, and a link is the same with another balance', async (me) => {
  const link = (id, name, sum) =>
    `<p><a href=/accounts/${id} onclick="event.preventDefault(); ${post(id)}"><b>${name}</b> <i>${sum}</i></a>`;
  const app = (...links) => `<body>Käynnistetään…
    <script>fetch('/ready').then(() => document.body.innerHTML = \`${links.join('')}\`)</script>`;
  const site = await siteWith({ '/': app(link(71, 'Current', '250.00'), link(72, 'Reserve', '90.00')), '/ready': 'yes' });
  const taught = await me.teach('balance', site.url, (page) => page.getByText('Current').click());
  site.pages['/'] = app(link(71, 'Current', '202.00')).replace("fetch('/ready')",
    "new Promise((go) => new Worker(URL.createObjectURL(new Blob(['setTimeout(postMessage, 3500, 1)']))).onmessage = go)");
  assert.deepEqual(await replay(me, site, taught), ['/did 71']);
  site.pages['/'] = app(link(73, 'Current', '9.00'));
  await halts(me, site, taught);
});

scene('a heading that the rows under it repeat is data, and a refusal is not', async (me) => {
  const posts = (name) => `<ul>${['One', 'Two'].map((title) => `<li>${title} in The ${name} post today`).join('')}</ul>`;
  const made = (heading, name) => `<h1>${heading}</h1><p>Mark all as read</p>${posts(name)}`;
  const site = await siteWith({
    '/': '<form method=post action=/feed><label>Code <input name=code></label><button>Follow</button></form>',
    '/feed': made('The market post (2)', 'market'),
  });
  const taught = await me.teach('follow', site.url, async (page) => {
    await fill(page.getByLabel('Code'), 'ab-1');
    await press(page, 'Follow');
    await page.getByText('Mark all').waitFor();
  });
  site.pages['/feed'] = made('The airport post (2)', 'airport');
  await replay(me, site, taught, { 'ab-1': 'cd-2' });
  site.pages['/feed'] = `<h1>Ei onnistunut</h1>${posts('airport')}`;
  assert.equal((await me.attempt('run_workflow', { name: 'follow', vars: { code: 'ef-3' }, timeout: '1s' })).error?.code, 'RUN_HALTED');
});

scene('a draft that is posted only now, as its field is left, is held back and the write goes on', async (me) => {
  const page = (first) => `<label>Text <textarea id=text></textarea></label>
    <button onclick="${first}; ${post('text.value')}">Save</button>`;
  const also = (body) => `fetch('/stash', { method: 'POST', body: ${body} }).catch(() => {})`;
  const site = await siteWith({ '/': page('') });
  const taught = await me.teach('late draft', site.url, (shown) =>
    fill(shown.getByLabel('Text'), 'Open at nine').then(() => press(shown, 'Save')));
  site.pages['/'] = page(also('text.value'));
  assert.deepEqual(await replay(me, site, taught, { 'Open at nine': 'Shut at six' }), ['/did Shut at six']);
  for (const first of [also('`something else`'), `${also('text.value')}; ${also('`the other half`')}`]) {
    site.pages['/'] = page(first);
    await halts(me, site, taught);
  }
});

scene('a draft may name the record that the write has in its address', async (me) => {
  const page = (first) => `<label>Page <input id=sheet></label><label>Text <textarea id=text></textarea></label>
    <button onclick="${first}; fetch('/did?' + sheet.value, { method: 'POST', body: text.value })">Save</button>`;
  const site = await siteWith({ '/': page('') });
  const taught = await me.teach('named draft', site.url, async (shown) => {
    await fill(shown.getByLabel('Page'), 'Canteen');
    await fill(shown.getByLabel('Text'), 'Open at nine');
    await press(shown, 'Save');
  });
  site.pages['/'] = page(`fetch('/stash', { method: 'POST', body: [sheet.value, text.value] }).catch(() => {})`);
  assert.equal((await replay(me, site, taught, { Canteen: 'Garage', 'Open at nine': 'Shut at six' })).length, 1);
});

scene('a tab that the site has remembered need not be fetched again', async (me) => {
  const page = (isOpen) => `<div role=tablist><button role=tab>General</button>
      <button role=tab id=feeds aria-selected=${isOpen} onclick="panel.hidden && fetch('/panel', { method: 'POST' }).then(() => {
        panel.hidden = false; this.ariaSelected = true })">Feeds</button></div>
    <div id=panel ${isOpen ? '' : 'hidden'}><h2>Your feeds</h2><button onclick="${post('1')}">Renew</button></div>`;
  const site = await siteWith({ '/': page(false), '/panel': 'panel' });
  const taught = await me.teach('lazy tab', site.url, (shown) => shown.locator('#feeds').click().then(() => press(shown, 'Renew')));
  site.pages['/'] = page(true);
  assert.deepEqual(await replay(me, site, taught), ['/did 1']);
  site.pages['/'] = page(true).replace('Your feeds', 'Your account');
  await halts(me, site, taught);
});

scene('a trail of visited pages says nothing new', async (me) => {
  const trail = (...names) => `<p>Trail: ${names.map((name) => `• ${name}`).join(' ')}</p>`;
  const form = '<form method=post action=/page><label>Name <input name=name></label><button>Make</button></form>';
  const site = await siteWith({ '/': trail('start') + form, '/page': trail('start', 'Bikes') });
  const taught = await me.teach('trail', site.url, (page) => fill(page.getByLabel('Name'), 'Bikes').then(() => press(page, 'Make')));
  Object.assign(site.pages, { '/': trail('start', 'garden') + form, '/page': trail('garden', 'start', 'Keys') });
  await replay(me, site, taught, { Bikes: 'Keys' });
});

scene('a record is not known by what the task changes in it, and a namesake is said to be one', async (me) => {
  const row = (...cells) => `<tr><td>${cells.join('<td>')}<td><button onclick="${post(`'${cells[0]}'`)};
    this.closest('tr').cells[2].textContent = note.value">Set</button>`;
  const page = (aisle, note) =>
    `<label>Note <input id=note></label><table>${row('Whisk', aisle, note)}${row('Rake', 'garden', 'Long')}</table>`;
  const site = await siteWith({ '/': page('kitchen', 'Bent') });
  const taught = await me.teach('changed', site.url, (shown) =>
    fill(shown.getByLabel('Note'), 'Mended').then(() => shown.getByText('Set').first().click()));
  site.pages['/'] = page('kitchen', 'Lent out');
  assert.deepEqual(await replay(me, site, taught), ['/did Whisk']);
  site.pages['/'] = page('office', 'Bent');
  const { text } = await me.attempt('run_workflow', { name: 'changed', vars: { note: 'Sold' }, timeout: '1s' });
  assert.match(text, /The row of "Whisk" no longer shows "kitchen"/);
});

scene('the next page may post to the address of the write, and be answered otherwise', async (me) => {
  const json = (answer) => ({ type: '.json', text: JSON.stringify(answer) });
  let isTaken = true;
  const site = await siteWith({
    '/': `<label>Name <input id=who></label>
      <button onclick="fetch('/app?do=save', { method: 'POST', body: who.value })
        .then((answer) => answer.json()).then(() => location = '/list')">Add</button>`,
    '/app': (url) => json(url.search === '?do=save' ? { [isTaken ? 'success' : 'error']: 1 } : { settings: 1 }),
    '/list': `<h1>Hosts</h1><script>fetch('/app?do=poll', { method: 'POST' })</script>`,
  });
  const taught = await me.teach('poll', site.url, (page) => fill(page.getByLabel('Name'), 'Dock').then(() => press(page, 'Add')));
  await replay(me, site, taught, { Dock: 'Yard' });
  isTaken = false;
  assert.match((await me.attempt('run_workflow', { name: 'poll', vars: { name: 'Attic' }, timeout: '1s' })).text, /has "error"/);
});

scene('the shapes of a diagram are known by their words', async (me) => {
  const shape = (name, at) => `<g transform="translate(${20 + 150 * at}, 20)" ondblclick="${post(`'${name}'`)}">
    <rect width=120 height=40 fill=tan /><g><text x=9 y=25 pointer-events=none>${name}</text></g><circle r=5 /></g>`;
  const diagram = (...names) =>
    `<svg width=600 height=200><g><rect width=600 height=200 fill=snow /><g>${names.map(shape).join('')}</g></g></svg>`;
  const site = await siteWith({ '/': diagram('Order', 'Pack', 'Ship') });
  const taught = await me.teach('shape', site.url, (page) => page.locator('rect').nth(2).dblclick());
  assert.deepEqual(texts(taught), ['Double-click “Pack”']);
  site.pages['/'] = diagram('Pack', 'Order', 'Ship');
  assert.deepEqual(await replay(me, site, taught), ['/did Pack']);
  site.pages['/'] = diagram('Order', 'Weigh', 'Ship');
  await halts(me, site, taught);
});

scene('a question may name its record in pieces, and the buttons of a form are no row', async (me) => {
  const page = (named) => `<label>Who <input id=who></label><div><div><p>Roles <span><button>Remove</button></span></p></div>
    <div><button onclick="confirm('Remove ' + ${named} + '?') && ${post('who.value')}">Remove</button> <button>Cancel</button></div></div>`;
  const site = await siteWith({ '/': page(`who.value.split(' ').reverse().join(', ')`) });
  const taught = await me.teach('pieces', site.url, async (shown) => {
    shown.once('dialog', (dialog) => dialog.accept());
    await fill(shown.getByLabel('Who'), 'Ada Frost');
    await shown.getByText('Remove').last().click();
  });
  assert.doesNotMatch(texts(taught)[1], /row of/);
  assert.deepEqual(await replay(me, site, taught, { 'Ada Frost': 'Bo van Ray' }), ['/did Bo van Ray']);
  site.pages['/'] = page(`'Frost, Ada'`);
  await halts(me, site, taught, { 'Ada Frost': 'Bo Ray' });
});

scene('a question may name other cells of the row that a value has picked, and no other row', async (me) => {
  const rows = [['Raffle', 'bakery'], ['Picnic', 'garage']];
  const page = (said) => `<label>Search <input type=search 
    oninput="for (const row of things.rows) row.hidden = !row.textContent.includes(value)"></label>
    <table id=things>${rows.map(([name, firm]) => `<tr><td>${name}<td>${firm}<td>
    <button onclick="confirm('${said(name, firm)}') && ${post(`'${name}'`)}">Delete</button> <button>Archive</button>`).join('')}</table>`;
  const site = await siteWith({ '/': page((name, firm) => `Delete ${name} of the ${firm}?`) });
  const taught = await me.teach('cells', site.url, async (shown) => {
    shown.once('dialog', (dialog) => dialog.accept());
    await fill(shown.getByLabel('Search'), 'Raffle');
    await press(shown, 'Delete');
  });
  assert.deepEqual(await replay(me, site, taught, { Raffle: 'Picnic' }), ['/did Picnic']);
  for (const said of [(name) => `Delete ${name} of the bakery?`, (name, firm) => `Archive ${name} of the ${firm}?`]) {
    site.pages['/'] = page(said);
    await halts(me, site, taught, { Raffle: 'Picnic' });
  }
});

scene('a press under the text of an editor in a frame is on the editor, and leaving a field needs no sign', async (me) => {
  const site = await siteWith({ '/': `<label>Due <input onclick="hint.hidden = false" onblur="hint.hidden = true"></label>
    <p id=hint hidden>Pick a day</p><iframe srcdoc="<body contenteditable>"></iframe>
    <button onclick="${post('frames[0].document.body.textContent')}">Send</button>` });
  const taught = await me.teach('under', site.url, async (page) => {
    await page.locator('iframe').click({ position: { x: 100, y: 120 } });
    await page.keyboard.type('On Friday');
    await fill(page.getByLabel('Due'), 'soon');
    await page.keyboard.press('Shift+Tab');
    await press(page, 'Send');
  });
  assert.deepEqual(await replay(me, site, taught, { 'On Friday': 'At noon' }), ['/did At noon']);
});

scene('a question is the same though a value had some of its words, and a write that is blocked is not done', async (me) => {
  const site = await siteWith({ '/': `<label>Text <input id=text></label>
    <button onclick="confirm('Send the message?') && ${post('text.value')}">Send</button>` });
  const taught = await me.teach('same words', site.url, async (page) => {
    page.once('dialog', (dialog) => dialog.accept());
    await fill(page.getByLabel('Text'), 'Open the door');
    await press(page, 'Send');
  });
  assert.deepEqual(await replay(me, site, taught, { 'Open the door': 'Shut at six' }), ['/did Shut at six']);
  await me.use('intercept', { url: '/did' });
  await halts(me, site, taught);
});

scene('Enter picks the option that is drawn, where a list keeps another for screen readers', async (me) => {
  const site = await siteWith({ '/': `<label>Key <input id=key role=combobox aria-activedescendant=spoken></label>
    <div><div role=listbox style="height:0;overflow:hidden"><div role=option id=spoken></div></div>
    <div id=drawn class=item-active style="cursor:pointer" onclick="${post('key.value')}"></div></div>
    <script>key.oninput = () => { spoken.textContent = key.value; drawn.textContent = 'New: ' + key.value };
      key.onkeydown = (event) => event.key === 'Enter' && drawn.onclick() || true</script>` });
  const taught = await me.teach('spoken', site.url, (page) =>
    fill(page.getByLabel('Key'), 'owner').then(() => page.keyboard.press('Enter')));
  assert.deepEqual(await replay(me, site, taught, { owner: 'budget' }), ['/did budget']);
});

scene('Enter stays Enter where a list that has closed is still named by its field', async (me) => {
  const site = await siteWith({ '/': `<a class=active href=/home style="display:block">Home</a>
    <label>Key <input id=key role=combobox aria-activedescendant=last></label><ul hidden><li role=option id=last>Old</ul>
    <script>key.onkeydown = (event) => { if (event.key === 'Enter') ${post('key.value')} }</script>` });
  const taught = await me.teach('closed', site.url, (page) =>
    fill(page.getByLabel('Key'), 'owner').then(() => page.keyboard.press('Enter')));
  assert.deepEqual(await replay(me, site, taught, { owner: 'budget' }), ['/did budget']);
});

scene('a press that is lost as its button is drawn anew, and then repeated, is one step', async (me) => {
  const site = await siteWith({
    '/': `<div id=box></div><p id=said></p><script>
      const draw = () => (box.innerHTML = '<button onclick=send()>Senden</button>');
      const send = () => fetch('/send', { method: 'POST' }).then(() => (said.textContent = 'Gesendet'));
      draw()</script>`,
  });
  const taught = await me.teach('lost press', site.url, async (page) => {
    await page.getByText('Senden').hover();
    await page.mouse.down();
    await page.evaluate('draw()');
    await page.mouse.up();
    await page.getByText('Senden').click();
    await page.getByText('Gesendet').waitFor();
  });
  assert.deepEqual(await replay(me, site, taught), ['/send']);
});

scene("a question may have its command's word, and a record's name more than was sought", async (me) => {
  const people = { 'ben@example.org': 'Ben Okafor', 'eva@example.org': 'Eva Novak' };
  const rowOf = (address) => `<tr><td><label><input type=checkbox> <a href=/of/${address}>${people[address]} ${address}</a></label>
    <td>Regular<td>
    <button onclick="confirm('Delete this user?') && fetch('/drop', { method: 'POST', body: '${address}' })">Delete</button>`;
  const site = await siteWith({
    '/': (url) => `<form><input type=search name=q aria-label=Address></form><table><thead><tr><th>Who<th>Mode<th><tbody>
      ${Object.keys(people).filter((address) => address.includes(url.searchParams.get('q') ?? '')).map(rowOf).join('')}</table>`,
  });
  const taught = await me.teach('leaver', site.url, async (page) => {
    page.once('dialog', (question) => question.accept());
    await fill(page.getByLabel('Address'), 'ben@example.org');
    await Promise.all([page.waitForURL(/q=/), page.keyboard.press('Enter')]);
    await page.getByRole('checkbox').click();
    await Promise.all([page.waitForResponse(/drop/), page.getByText('Delete').click()]);
  });
  assert.deepEqual(await replay(me, site, taught, { 'ben@example.org': 'eva@example.org' }), ['/drop eva@example.org']);
});

scene('a dialog may make up a part of its title, and a state that most rows have names none', async (me) => {
  const rows = ['Photos', 'Faxes', 'Minutes', 'Payroll', 'Scans'].map((name, at) =>
    `<li><span>${at === 0 ? 'Paused' : 'Idle'}</span> <b>${name}</b> <button value=${name}>Copy</button>`);
  const site = await siteWith({ '/': `<ul id=list>${rows.join('')}</ul>
    <dialog id=box><h2 id=head></h2><label>Label <input id=label name=label></label></dialog><script>
    list.onclick = ({ target }) => {
      box.title = target.value, head.textContent = 'Add folder (' + crypto.randomUUID().replace(/[^a-f]/g, '') + ')', box.show();
    }</script>` });
  await me.teach('copy', site.url, async (page) => {
    await page.locator('[value=Faxes]').click();
    await fill(page.getByLabel('Label'), 'Old');
  });
  const varied = await me.use('make_variable', { name: 'copy', step: 2 });
  assert.deepEqual(varied.variables.map(({ example }) => example), ['Old', 'Faxes']);
  await replay(me, site, varied, { Faxes: 'Scans', Old: 'New' });
  assert.equal((await me.use('evaluate', { expr: `box.title + ' ' + label.value` })).value, 'Scans New');
});

scene('a field in a menu that drops down finds a row, which is opened by its own number', async (me) => {
  const clients = { '2e45f6': 'Okafor', f408fe: 'Fischer', '5b7699': 'Patel' };
  const rowOf = ([code, name]) => `<tr><td><a href=/client/${code}>${code}</a><td>${name}<td><a href=/drop/${code}>weg</a>`;
  const site = await siteWith({
    '/': `<style>li { position: relative } ul ul { visibility: hidden; position: absolute; top: 16px } li:hover ul { visibility: visible }
      </style><table><tr><td>Hotel<td>
      <ul><li><a href=/list>Kunden</a><ul><li><form action=/list><input name=name></form></ul></ul></table>`,
    '/list': (url) => `<table>${rowOf(Object.entries(clients).find(([, name]) => name === url.searchParams.get('name')))}</table>`,
    ...Object.fromEntries(Object.keys(clients).map((code) =>
      [`/client/${code}`, `<p>${clients[code]}<p><button onclick="${post(`'${code}'`)}">Merken</button>`])),
  });
  const taught = await me.teach('client', site.url, async (page) => {
    await page.getByText('Kunden').hover();
    await fill(page.getByRole('textbox'), 'Okafor');
    await page.keyboard.press('Enter');
    await page.getByText('2e45f6').click();
    await Promise.all([page.waitForResponse(/did/), press(page, 'Merken')]);
  });
  assert.deepEqual(await replay(me, site, taught, { Okafor: 'Fischer' }), ['/did f408fe']);
});
