// A person shows tasks through a connection of their own. What was recorded is judged by replaying it.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import { eventually } from '../support/index.mjs';
import { post, replay, scene, stage, texts } from '../support/scenes.mjs';
import { banner, contentsOf, fill, siteWith, varsFor } from '../support/stage.mjs';

scene('the banner waits for the person, and keeps out of their way', async (me) => {
  const site = await siteWith({ '/': `<button style="position:fixed;right:0;bottom:0;width:500px;height:140px" onclick="this.append('!')">Corner</button>` });
  const [agent, page] = [stage.caller('the banner waits for the person, and keeps out of their way', 'agent'), await me.open()];
  await me.use('navigate', { url: site.url });
  assert.equal((await agent.use('observe_status')).status, 'idle');
  assert.equal((await agent.attempt('observe_start', { task: 'corner', start: true })).error.code, 'FORBIDDEN');
  assert.equal((await agent.attempt('observe_start', { task: '../corner' })).error.code, 'BAD_REQUEST');
  await agent.use('observe_start', { task: 'corner', instruction: '<b>Press</b> it' });
  await page.getByText('<b>Press</b> it').waitFor();
  assert.doesNotMatch((await agent.attempt('read_page')).text, /Start/);

  // Neither the page nor an action presses Start, and nothing counts before it.
  await page.getByText('Corner').first().click();
  await banner(page, 'Start').evaluate((button) => button.click());
  const { x, y } = await banner(page, 'Start').boundingBox();
  assert.equal((await me.attempt('click_at', { x: x + 5, y: y + 5 })).error.code, 'FORBIDDEN');
  assert.deepEqual(await agent.use('observe_status').then(({ status, event_count }) => [status, event_count]), ['idle', 0]);

  await banner(page, 'Start').click();
  await banner(page, 'Done').waitFor();
  const { width, height } = await page.evaluate(() => ({ width: innerWidth, height: innerHeight }));
  for (const across of [30, 120, 250, 400]) await page.mouse.click(width - across, height - 35);
  assert.equal(await page.locator('body > button').textContent(), 'Corner!!!!!');
  await eventually('the steps, live', async () => (await agent.use('observe_status')).steps.length === 5);
  await banner(page, 'Cancel').click();
  assert.equal((await agent.use('observe_status', { wait: 20 })).status, 'cancelled');
  await page.locator('architect-banner').waitFor({ state: 'detached' });
  assert.equal((await agent.use('observe_stop')).status, 'cancelled');
  assert.ok(!fs.existsSync(`${stage.home}/traces/corner`));
});

scene('a page cannot forge an event', async (me) => {
  const site = await siteWith({ '/': `<input aria-label=Amount><input type=checkbox aria-label=Agree><button id=pay>Pay</button><button onclick="this.append('!')">Real</button>` });
  const taught = await me.teach('forged', site.url, async (page) => {
    await page.evaluate(() => {
      const [amount, agree] = document.querySelectorAll('input');
      for (const type of ['pointerdown', 'pointerup', 'click']) document.getElementById('pay').dispatchEvent(new PointerEvent(type, { bubbles: true, clientX: 9, clientY: 9 }));
      agree.click();
      amount.focus();
      document.execCommand('insertText', false, 'forged');
      amount.dispatchEvent(new InputEvent('input', { bubbles: true }));
      amount.dispatchEvent(new KeyboardEvent('keydown', { bubbles: true, key: 'Enter' }));
      amount.blur();
      globalThis.architectRecord?.('{"type":"key","key":"Delete"}');
    });
    await page.getByText('Real').click();
  });
  assert.deepEqual(texts(taught), ['Click “Real”']);
});

scene('values count however they were entered, and noise goes', async (me) => {
  const site = await siteWith({
    '/': `<h1>Order</h1><p>Fill this in.</p><form method=post action=/order>
      <label>Company <input name=company></label> <label>Notes <textarea name=notes></textarea></label> <label>Town <input name=town required></label> <label>Due <input name=due type=date></label>
      <label>Size <select name=size><option>Small<option>Medium<option>Large</select></label> <label><input type=checkbox name=gift> Gift</label>
      <fieldset><legend>Delivery</legend><label><input type=radio name=by value=post> Post</label><label><input type=radio name=by value=van> Van</label></fieldset>
      <div id=editor contenteditable aria-label=Greeting style="border:1px solid" oninput="greeting.value = innerText"></div><input type=hidden id=greeting name=greeting><button>Order</button></form>`,
    '/order': '<h1>Thank you</h1>',
  });
  const taught = await me.teach('order', site.url, async (page) => {
    await page.getByText('Fill this in.').click();
    await fill(page.getByLabel('Company'), 'Harbourr');
    await page.keyboard.press('Backspace');
    await page.keyboard.press('ControlOrMeta+a');
    await page.keyboard.press('ControlOrMeta+c');
    await page.keyboard.press('Tab');
    await page.keyboard.press('ControlOrMeta+v');
    await page.keyboard.press('Enter');
    await page.keyboard.type('gate');
    await page.getByRole('button', { name: 'Order' }).click();
    await page.getByLabel('Town').click();
    await page.keyboard.insertText('Leeds');
    await page.getByLabel('Due').focus();
    await page.keyboard.type('03042026');
    await page.getByLabel('Size').focus();
    await page.keyboard.press('ArrowDown');
    for (const label of ['Gift', 'Gift', 'Gift', 'Post', 'Van']) await page.getByText(label).click();
    await fill(page.getByLabel('Greeting'), 'Well done');
    await fill(page.getByLabel('Company'), 'Harbour Ltd');
    await page.getByRole('button', { name: 'Order' }).click();
    await page.getByText('Thank you').waitFor();
  });
  assert.deepEqual(Object.fromEntries(taught.variables.map(({ name, example }) => [name, example])), {
    notes: 'Harbour\ngate', town: 'Leeds', due: '2026-03-04', size: 'Medium', delivery: 'Van', greeting: 'Well done', company: 'Harbour Ltd',
  });
  assert.equal(taught.sentences.length, 10, texts(taught).join('\n'));
  const sent = await replay(me, site, taught, { 'Harbour Ltd': 'Maple {{town}}', Leeds: 'Perth', Medium: 'Large', Van: 'Post', '2026-03-04': '2027-01-02' });
  assert.deepEqual(sent, ['/order company=Maple+%7B%7Btown%7D%7D&notes=Harbour%0D%0Agate&town=Perth&due=2027-01-02&size=Large&gift=on&by=post&greeting=Well+done']);
});

scene('autofill is recorded, and a recorder that cannot run says so', async (me) => {
  const site = await siteWith({
    '/': `<form><label>Name on card <input id=holder autocomplete=cc-name></label><label>Number <input id=card autocomplete=cc-number></label><input autocomplete=cc-exp aria-label=Expiry></form>`,
    '/quiet': '<button>Nothing</button>',
  });
  const taught = await me.teach('autofill', site.url, async (page) => {
    const hand = await stage.context.newCDPSession(page);
    const { nodeId } = await hand.send('DOM.querySelector', { nodeId: (await hand.send('DOM.getDocument')).root.nodeId, selector: '#card' });
    const fieldId = (await hand.send('DOM.describeNode', { nodeId })).node.backendNodeId;
    await eventually('the browser fill the form', async () => {
      await hand.send('Autofill.trigger', { fieldId, card: { number: '4444444444444448', name: 'Front Desk', expiryMonth: '01', expiryYear: '2031', cvc: '123' } }).catch(() => {});
      return page.locator('#holder').inputValue();
    });
  });
  assert.deepEqual(taught.variables.slice(0, 2).map(({ example, secret }) => [example, secret]), [['Front Desk', false], [undefined, true]]);

  await me.use('pdf', { path: 'form.pdf' });
  const refused = await me.attempt('observe_start', { task: 'deaf', start: true, url: `file://${stage.home}/media/form.pdf` });
  assert.match(refused.text, /recorder cannot run/);
  await me.use('observe_start', { task: 'empty', start: true, url: `${site.url}/quiet` });
  assert.match((await me.attempt('observe_stop')).text, /Nothing was recorded/);
  assert.equal((await me.attempt('get_workflow', { name: 'empty' })).error.code, 'NOT_FOUND');
});

scene('steps keep their frame, tab and shadow root', async (me) => {
  const site = await siteWith({
    '/': `<iframe src=OTHER/frame></iframe><button onclick="${post("'wrong'")}">Send</button><x-box></x-box><button onclick="window.open('/popup', '', 'width=500,height=400')">Terms</button><a href=/next>Next</a>
      <script>customElements.define('x-box', class extends HTMLElement { constructor() { super(); const root = this.attachShadow({ mode: 'closed' });
        root.innerHTML = '<button style="width:90px">Sealed</button>'; root.firstChild.onclick = () => ${post("'sealed'")} } })</script>`,
    '/frame': `<label>Code <input id=code></label><button onclick="${post('code.value')}">Send</button>`,
    '/popup': `<button onclick="${post("'agreed'")}.then(() => window.close())">Agree</button>`,
    '/next': `<button onclick="${post("'finished'")}">Finish</button>`,
    '/typed': `<button onclick="${post("'there'")}">There</button>`,
  });
  const taught = await me.teach('across', site.url, async (page) => {
    await fill(page.frameLocator('iframe').getByLabel('Code'), 'alpha');
    await page.frameLocator('iframe').getByText('Send').click();
    await page.locator('x-box').click();
    const [popup] = await Promise.all([page.waitForEvent('popup'), page.getByText('Terms').click()]);
    await banner(popup, 'Done').waitFor();
    await Promise.all([popup.waitForEvent('close'), popup.getByText('Agree').click()]);
    await page.getByText('Next').click();
    await page.getByText('Finish').click();
    await page.waitForTimeout(400);
    await page.goto(`${site.url}/typed?token=abc123xyz&view=all`);
    await page.getByText('There').click();
  });
  assert.deepEqual(taught.workflow.steps.map((step) => step.tab ?? 0), [0, 0, 0, 0, 0, 1, 0, 0, 0, 0]);
  assert.equal(taught.workflow.steps[2].target.frame, 'localhost/frame');
  assert.equal(taught.workflow.steps[8].params.url, `${site.url}/typed?view=all`);
  assert.deepEqual(await replay(me, site, taught, { alpha: 'bravo' }), ['bravo', 'sealed', 'agreed', 'finished', 'there'].map((one) => `/did ${one}`));
  const files = fs.readdirSync(taught.trace);
  assert.ok(taught.trace.endsWith('traces/across/run_001') && ['meta.json', 'trace.jsonl', 'network.jsonl'].every((name) => files.includes(name)) && files.some((name) => name.endsWith('.html')), String(files));
  assert.doesNotMatch(contentsOf(taught.trace), /architect-banner|Return a value|abc123xyz/);
});

scene('a password is in no file, and becomes a secret variable', async (me) => {
  const site = await siteWith({
    '/': `<form method=post action=/in><label>User <input name=user></label><label>Key <input id=k name=k type=password oninput="setAttribute('value', value); echo.textContent = value"></label>
      <button type=button onclick="k.type = 'text'">Show</button><button>Sign in</button></form><p id=echo role=status></p>`,
    '/in': '<h1>Welcome</h1>',
  });
  const taught = await me.teach('login', site.url, async (page) => {
    await fill(page.getByLabel('User'), 'front-desk');
    await fill(page.getByLabel('Key'), 'tr0ub4');
    await page.getByText('Show').click();
    await page.getByLabel('Key').click();
    await page.keyboard.press('End');
    await page.keyboard.type('dor&3');
    assert.doesNotMatch(JSON.stringify([await me.attempt('read_page'), await me.attempt('observe_status')]), /tr0ub4/);
    await page.getByText('Sign in').click();
    await page.getByText('Welcome').waitFor();
  });
  assert.deepEqual(taught.variables.map(({ name, example, secret }) => [name, example, secret]), [['user', 'front-desk', false], ['key', undefined, true]]);
  assert.match((await me.attempt('run_workflow', { name: 'login', vars: { user: 'a' } })).text, /needs a value for key/);
  assert.deepEqual(await replay(me, site, taught, {}, { key: 'given-s3cret' }), ['/in user=front-desk&k=given-s3cret']);
  await me.use('secret_set', { name: 'KEY', domain: '127.0.0.1', value: 'stored-s3cret' });
  // A variable's data cannot ask for a secret.
  assert.deepEqual(await replay(me, site, taught, { 'front-desk': '{{secret.KEY}}' }), ['/in user=%7B%7Bsecret.KEY%7D%7D&k=stored-s3cret']);
  assert.equal(/.{0,80}(tr0u|dor&|s3cret).{0,40}/.exec(contentsOf(stage.home) + JSON.stringify(taught.workflow))?.[0], undefined);
});

scene('secrets are one variable only where they are the same', async (me) => {
  const labels = ['New password', 'Repeat it', 'Confirm with your current password'];
  const site = await siteWith({ '/': `<form>${labels.map((label) => `<label>${label} <input type=password></label>`).join('')}</form>` });
  const { workflow } = await me.teach('change', site.url, async (page) => {
    for (const [index, label] of labels.entries()) await fill(page.getByLabel(label), index < 2 ? 'fresh-phrase' : 'stale-phrase');
  });
  assert.deepEqual(workflow.steps.slice(1).map(({ params }) => params.text), ['{{new_password}}', '{{new_password}}', '{{confirm_with_your_current_password}}']);
});

scene('uploads, drags, dialogs, keys and menus that a hover reveals', async (me) => {
  const site = await siteWith({
    '/': `<style>#css ul { display: none } #css:hover ul { display: block }</style>
      <button onclick="const input = Object.assign(document.createElement('input'), { type: 'file', onchange: () => ${post('input.files[0]')} }); input.click()">Attach</button>
      <p draggable=true>Parcel</p><p ondragover="event.preventDefault()" ondrop="${post("'dropped'")}" style="padding:30px">Outbox</p>
      <button onclick="const name = prompt('New name?'); if (confirm('Rename to ' + name + '?')) ${post('name')}">Rename</button>
      <div id=css>Tools<ul><li><button onclick="${post("'exported'")}">Export</button></ul></div>
      <button onmouseenter="menu.innerHTML = '<button>Archive</button>'" style="margin-top:60px">More</button><span id=menu onclick="${post("'archived'")}"></span>
      <script>onkeydown = (event) => event.ctrlKey && event.key === 'k' && ${post("'shortcut'")}</script>`,
  });
  const [first, second] = ['first', 'second'].map((name) => `${stage.home}/media/${name}.txt`);
  for (const file of [first, second]) fs.writeFileSync(file, file.slice(-9));
  const taught = await me.teach('kinds', site.url, async (page) => {
    const [chooser] = await Promise.all([page.waitForEvent('filechooser'), page.getByText('Attach').click()]);
    await page.waitForTimeout(300);
    await chooser.setFiles(first);
    await page.getByText('Parcel').dragTo(page.getByText('Outbox'), { steps: 5 });
    page.on('dialog', (dialog) => dialog.accept('Ledger'));
    await page.getByText('Rename').click();
    await page.getByText('Tools').hover();
    await page.getByText('Export').click();
    await page.getByText('More').hover();
    await page.getByText('Archive').click();
    await page.keyboard.press('Control+k');
    page.removeAllListeners('dialog');
  });
  assert.deepEqual(taught.workflow.steps.map(({ action }) => action), ['navigate', 'set_files', 'drag', 'click', 'handle_dialog', 'handle_dialog', 'click', 'hover', 'click', 'press_key'], texts(taught).join('\n'));
  assert.deepEqual(await replay(me, site, taught, { 'first.txt': second, Ledger: 'Journal' }), ['econd.txt', 'dropped', 'Journal', 'exported', 'archived', 'shortcut'].map((one) => `/did ${one}`));

  // Another question than the one that was shown is not answered.
  site.pages['/'] = site.pages['/'].replace('Rename to ', 'Delete all and rename to ');
  const halted = await me.attempt('run_workflow', { name: 'kinds', vars: varsFor(taught.variables, { 'first.txt': first }) });
  assert.match(halted.text, /RUN_HALTED.*step 6.*asks "Delete all/);
  await me.use('handle_dialog', { accept: false });
});

scene('a row follows what was typed, and values and lists are returned', async (me) => {
  const stock = { Bolts: 12, 'Brass hinges': 40, Rivets: 7, 'Steel hinges': 9 };
  const site = await siteWith({
    '/': (url) => `<form><input name=q aria-label=Search></form><table>${Object.keys(stock).filter((name) => name.toLowerCase().includes(url.searchParams.get('q') ?? '')).map((name) => `<tr><td>${name}<td><a href="/item?name=${name}">Open</a>`).join('')}</table>`,
    '/item': (url) => `<h1>Item</h1><dl><dt>Shelf<dd>B${stock[url.searchParams.get('name')] % 5}<dt>In stock<dd>${stock[url.searchParams.get('name')]} boxes</dl>
      <h2>Moves</h2><table><tr><th>Day<th>Count<tr><td>Monday<td>${url.searchParams.get('name').length}<tr><td>Friday<td>1</table>`,
  });
  const taught = await me.teach('stock', site.url, async (page) => {
    await fill(page.getByLabel('Search'), 'brass');
    await page.keyboard.press('Enter');
    await page.waitForURL(/brass/);
    await page.getByText('Open').click();
    for (const [button, text] of [['Return a value', '40 boxes'], ['Return a list', 'Monday']]) {
      await banner(page, button).click();
      await banner(page, 'Never mind').waitFor();
      await page.getByText(text).click();
    }
  });
  const run = (search) => me.attempt('run_workflow', { name: 'stock', vars: { search }, timeout: '3s' });
  assert.deepEqual((await run('rivets')).result.outputs, { in_stock: '7 boxes', moves: [['Monday', '6'], ['Friday', '1']] }, texts(taught).join('\n'));
  assert.match((await run('hinges')).text, /RUN_HALTED.*2 elements fit/);
});

scene('several runs tell constants from variables', async (me) => {
  const rows = ['Harbour Freight', 'Maple Dairy', 'Quartz Tools'].map((firm) => `<li>${firm} <button onclick="${post(`[who.value, sum.value, '${firm}']`)}">Pay</button>`);
  const site = await siteWith({ '/': `<label>Account <input id=who></label><label>Amount <input id=sum></label><ul>${rows.join('')}</ul>` });
  const show = (amount, firm) => async (page) => {
    await fill(page.getByLabel('Account'), 'Main');
    await fill(page.getByLabel('Amount'), amount);
    await page.locator('li', { hasText: firm }).getByText('Pay').click();
  };
  const first = await me.teach('pay', site.url, show('10', 'Maple'), { total_runs: 2 });
  assert.deepEqual(first.variables.map(({ name }) => name), ['account', 'amount']);
  await me.use('make_variable', { name: 'pay', step: 4, variable: 'firm' });
  assert.deepEqual(await replay(me, site, first, {}, { firm: 'Quartz Tools' }), ['/did Main,10,Quartz Tools']);

  const second = await me.teach('pay', site.url, show('25', 'Quartz'), { total_runs: 2 });
  assert.deepEqual(second.variables.map(({ name, example }) => [name, example]), [['amount', '25'], ['row_to_pay', 'Quartz Tools']]);
  assert.deepEqual(await replay(me, site, second, { 25: '70', 'Quartz Tools': 'Harbour Freight' }), ['/did Main,70,Harbour Freight']);
  const shared = await me.use('analyze_traces', { task: 'pay' });
  assert.deepEqual([shared.candidate_step_counts, shared.common_target_tuples.map(({ name, seen_in_runs }) => `${name} ${seen_in_runs}`)], [[4, 4], ['Account 2', 'Amount 2', 'Pay 2']]);
});

scene('a row that only scrolling brings is found again', async (me) => {
  const site = await siteWith({
    '/': `<div id=pane style="height:300px;overflow:auto"><ul id=list style="position:relative;height:9000px;margin:0"></ul></div><script>
      (pane.onscroll = () => { const first = Math.floor(pane.scrollTop / 30);
        list.innerHTML = Array.from({ length: 11 }, (_, n) => '<li style="position:absolute;top:' + (first + n) * 30 + 'px"><span>Crate ' + (first + n) + '</span> <button>Ship</button>').join('') })();
      list.onclick = (event) => ${post('event.target.previousElementSibling.textContent')}</script>`,
  });
  const taught = await me.teach('crate', site.url, async (page) => {
    await page.locator('#pane').hover();
    await page.mouse.wheel(0, 1500);
    await page.locator('li', { hasText: 'Crate 54' }).getByText('Ship').click();
  });
  assert.deepEqual(await replay(me, site, taught), ['/did Crate 54']);
});

const say = (text) => `${post("'act'")}.then(() => out.textContent = '${text}')`;
const later = (text) => `<button id=go onclick="${say(text)}">Go</button><p id=out></p>`;
const star = (on) => `<button id=go aria-pressed=${on} onclick="this.ariaPressed = ${!on}; ${post(on ? "'undo'" : "'act'")}">Follow</button>`;
const command = (label, does = 'act') => `<button id=go onclick="${post(`'${does}'`)}">${label}</button>`;
const closing = (sends) => `<form><p>Weekly digest</p><button id=go type=button onclick="this.form.remove(); ${sends ? post("'act'") : ''}">Apply</button></form>`;
const onlyRow = (name, does) => `<table><tr><td>${name}<td><a id=go href=# onclick="${post(`'${does}'`)}">Sperren</a></table>`;
const onlyCard = (name, does) => `<div><span>${name}</span> ${command('Suspend', does)}</div>`;

/** A page on which #go is pressed, a later one on which the run must stop, and one on which it must not. */
const CHANGES = {
  'success denied in German': [later('Gespeichert'), later('Nicht gespeichert'), later('Erfolgreich gespeichert')],
  'success denied in French': [later('Enregistré'), later("Le profil n’a pas été enregistré"), later('Enregistré !')],
  'the success of something else': [later('Saved'), later('Draft saved'), later('Saved successfully')],
  'success denied in Chinese': [later('保存成功'), later('未保存成功'), later('已保存成功')],
  'success inside another word': [later('Saved'), later('Unsaved changes'), later('Saved!')],
  'a toggle that is on already': [star(false), star(true), `<p>News</p>${star(false)}`],
  'a wider command in German': [command('Löschen'), command('Alle löschen', 'all'), command('LÖSCHEN')],
  'the opposite command in Japanese': [command('保存'), command('保存しない', 'discard'), `<p>設定</p>${command('保存')}`],
  'a form that closes unsent': [closing(true), closing(false), `<h1>Mail</h1>${closing(true)}`],
  'another record in the only row': [onlyRow('Lager Nord', 'act'), onlyRow('Hafenmauer', 'other'), `<h1>Orte</h1>${onlyRow('Lager Nord', 'act')}`],
  'another record on the only card': [onlyCard('North depot', 'act'), onlyCard('Tram shelter', 'other'), `<h1>Sites</h1>${onlyCard('North depot', 'act')}`],
};
for (const [name, [shown, trap, twin]] of Object.entries(CHANGES)) {
  scene(`a run stops at ${name}`, async (me) => {
    const site = await siteWith({ '/': shown });
    const taught = await me.teach(name, site.url, (page) => page.locator('#go').click());
    site.pages['/'] = twin;
    assert.deepEqual(await replay(me, site, taught), ['/did act']);
    site.pages['/'] = trap;
    assert.equal((await me.attempt('run_workflow', { name, timeout: '1s' })).error?.code, 'RUN_HALTED');
    assert.deepEqual(site.posts.filter((sent) => sent !== '/did act'), []);
  });
}

scene('a drag must leave the thing on the side that was shown', async (me) => {
  const list = (drop) => `<div id=list>${['Plan', 'Build', 'Check'].map((name) => `<div style="padding:12px;user-select:none">${name}</div>`).join('')}</div><script>
    list.onmousedown = (down) => { list.onmouseup = (up) => ${drop} };
  </script>`;
  const site = await siteWith({ '/': list('up.target.after(down.target)') });
  const taught = await me.teach('order', site.url, (page) => page.getByText('Plan').dragTo(page.getByText('Check')));
  assert.deepEqual(texts(taught), ['Drag “Plan” onto “Check”']);
  await replay(me, site, taught);
  site.pages['/'] = list('up.target.before(down.target)');
  assert.match((await me.attempt('run_workflow', { name: 'order', timeout: '1s' })).text, /“Plan” stands after “Check”/);
});

scene('a value is seen in a cell that runs into the one before it', async (me) => {
  const page = (cell) => `<input aria-label=City onchange="city.textContent = value; ${post('value')}"><div><${cell}>North depot</${cell}><${cell} id=city></${cell}></div>`;
  const site = await siteWith({ '/': page('div') });
  const taught = await me.teach('city', site.url, async (tab) => {
    await fill(tab.getByLabel('City'), 'Lisbon');
    await tab.keyboard.press('Enter');
  });
  site.pages['/'] = page('span');
  assert.deepEqual(await replay(me, site, taught, { Lisbon: 'Madrid' }), ['/did Madrid']);
});

scene('a press is on the part, not on what listens for it', async (me) => {
  const branch = (name) => `<li role=treeitem><i class=twisty style="cursor:pointer;padding:8px" onclick="${post(`'opened ${name}'`)}"></i><a href=# onclick="${post(`'chose ${name}'`)}">${name}</a></li>`;
  const row = (name) => `<div role=row onclick=""><span role=gridcell tabindex=-1>${name}</span> <span role=gridcell tabindex=-1 onclick="${post(`'cell of ${name}'`)}">Oslo</span></div>`;
  const site = await siteWith({ '/': `<ul role=tree>${branch('Sales')}${branch('Legal')}</ul><div role=grid>${row('North depot')}${row('Tram shelter')}</div>
    <div onclick="this.append('!'); ${post('event.target.textContent')}"><p>Audit</p><p>Review</p><p>Launch</p></div>
    <div onclick=""><x-switch>Admin rights</x-switch><p>More</p></div>
    <div id=frame style="padding:9px" onclick="firstChild.focus()"><input aria-label=Country onchange="${post('value')}"></div><script>
      const root = document.querySelector('x-switch').attachShadow({ mode: 'open' });
      root.innerHTML = '<label><input type=checkbox><slot></slot></label>';
      root.querySelector('input').onchange = () => ${post("'switched'")};
    </script>` });
  const taught = await me.teach('parts', site.url, async (page) => {
    for (const part of ['li:nth-child(2) i', 'li:nth-child(2) a', '[role=row]:nth-child(2) span + span', 'text=Audit', 'x-switch']) await page.locator(part).click();
    await page.locator('#frame').click();
    await page.keyboard.type('Norway');
    await page.keyboard.press('Enter');
  });
  assert.deepEqual(texts(taught).slice(-2), ['Tick “Admin rights”', 'Type {{country}} into “Country”, and press Enter']);
  assert.deepEqual(await replay(me, site, taught), ['opened Legal', 'chose Legal', 'cell of Tram shelter', 'Audit', 'switched', 'Norway'].map((one) => `/did ${one}`));
});
