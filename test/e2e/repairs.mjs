// What a run does about a page that is no longer as it was shown, and what the person can do about that.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import { host } from '../support/host.mjs';
import { halts, post, replay, scene, stage, texts } from '../support/scenes.mjs';
import { fill, siteWith } from '../support/stage.mjs';

scene('a write with the value of the demonstration is held back', async (me) => {
  const kept = '<input type=hidden id=kept name=firm value="Acme Ltd">';
  const senders = {
    form: (field) => `<form method=post action=/did>${field}${kept}<button>Order</button></form>`,
    script: (field) => `${field}${kept}<button onclick="${post("'firm=' + kept.value")}">Order</button>`,
  };
  for (const [name, page] of Object.entries(senders)) {
    const site = await siteWith({ '/': page('<label>Firm <input oninput="kept.value = value"></label>') });
    const taught = await me.teach(name, site.url, async (tab) => {
      await fill(tab.getByLabel('Firm'), 'Acme Ltd');
      await tab.getByText('Order').click();
    });
    assert.deepEqual(await replay(me, site, taught, { 'Acme Ltd': 'Bolt' }), ['/did firm=Bolt']);
    site.pages['/'] = page('<label>Firm <input></label>');
    site.posts.length = 0;
    const { error, result } = await me.attempt('run_workflow', { name, vars: { firm: 'Bolt' }, timeout: '1s' });
    assert.deepEqual([error?.code, result.held, result.sent, site.posts], ['RUN_HALTED', true, undefined, []], error?.message);
    await me.use('resume_run', { run_id: result.run_id, anyway: true });
    assert.match(site.posts.join(), /^\/did firm=Acme.Ltd$/);
    assert.match((await replay(me, site, taught, { 'Acme Ltd': 'Bolt' })).join(), /Acme/);
  }
});

scene('a write to another address is held back, until one yes teaches it', async (me) => {
  const page = (path) => `<form method=post action=${path}><button name=order value=7>Archive</button></form>`;
  const site = await siteWith({ '/': page('/orders/archive') });
  const taught = await me.teach('archive', site.url, (tab) => tab.getByRole('button', { name: 'Archive' }).click());
  [site.pages['/'], site.posts.length] = [page('/orders/shelve'), 0];
  const { error, result } = await me.attempt('run_workflow', { name: 'archive', timeout: '2s' });
  assert.deepEqual([result.held, result.sent, site.posts], [true, undefined, []], error?.message);
  assert.match(error.message, /POST \/orders\/shelve/);
  await me.use('resume_run', { run_id: result.run_id, anyway: true });
  assert.deepEqual(await replay(me, site, taught), ['/orders/shelve order=7']);
});

scene('one yes is enough for a page that waits for ever for the request that was held', async (me) => {
  const page = (path) => `<button onclick="textContent = 'Wait'; fetch('${path}', { method: 'POST' })
    .then(() => textContent = 'Starred')">Star</button>`;
  const site = await siteWith({ '/': page('/bookmark') });
  const taught = await me.teach('star', site.url, (tab) => tab.getByRole('button', { name: 'Star', exact: true }).click());
  [site.pages['/'], site.posts.length] = [page('/star'), 0];
  const { result } = await me.attempt('run_workflow', { name: taught.name, timeout: '2s' });
  assert.deepEqual([result.held, site.posts], [true, []]);
  assert.equal((await me.use('resume_run', { run_id: result.run_id, anyway: true })).status, 'done');
  assert.deepEqual(site.posts, ['/star']);
});

scene('a menu that the page has closed while it started is opened once more', async (me) => {
  const page = (closings) => `<button onclick="items.hidden = closings-- > 0">More</button><script>let closings = ${closings}</script>
    <ul id=items role=menu hidden><li role=menuitem onclick="${post("'filed'")}">File away</ul>`;
  const site = await siteWith({ '/': page(0) });
  const { name } = await me.teach('menu', site.url, async (tab) => {
    for (const text of ['More', 'File away']) await tab.getByText(text).click();
  });
  for (const [closings, code, posts] of [[1, undefined, ['/did filed']], [2, 'RUN_HALTED', []]]) {
    [site.pages['/'], site.posts.length] = [page(closings), 0];
    assert.deepEqual([(await me.attempt('run_workflow', { name, timeout: '1s' })).error?.code, site.posts], [code, posts]);
  }
});

scene('a step that only leads on may be called something else, but may not then write', async (me) => {
  const page = (label, does) => `<button id=begin onclick="${does}; rest.hidden = false">${label}</button>
    <div id=rest hidden><label>Titel <input></label><button onclick="${post("'filed'")}">Ablegen</button></div>`;
  const site = await siteWith({ '/': page('Neu', '') });
  const taught = await me.teach('file', site.url, async (tab) => {
    await tab.getByText('Neu').click();
    await fill(tab.getByLabel('Titel'), 'Antrag');
    await tab.getByText('Ablegen').click();
  });
  site.pages['/'] = page('Vorgang beginnen', '');
  assert.deepEqual(await replay(me, site, taught), ['/did filed']);
  site.pages['/'] = page('Alles leeren', "fetch('/wipe', { method: 'POST' })");
  await halts(me, site, taught);
});

scene('a press that asks before it writes is no harmless one', async (me) => {
  const page = (label) => `<button id=toggle onclick="confirm('Sicher?') && ${post("'toggled'")}">${label}</button>`;
  const site = await siteWith({ '/': page('Sperren') });
  const taught = await me.teach('bar', site.url, async (tab) => {
    tab.once('dialog', (dialog) => dialog.accept());
    await tab.locator('#toggle').click();
  });
  site.pages['/'] = page('Freigeben');
  await halts(me, site, taught);
});

scene('a value that is typed over another is the whole value, whatever it ends with', async (me) => {
  const page = `<label>Stock <textarea id=n>0</textarea></label><button onclick="${post('n.value')}">Keep</button>`;
  const site = await siteWith({ '/': page });
  const taught = await me.teach('count', site.url, async (tab) => {
    await fill(tab.getByLabel('Stock'), '100');
    await tab.getByText('Keep').click();
  });
  assert.deepEqual(await replay(me, site, taught, { 100: '25' }), ['/did 25']);
});

scene('a model proposes a repair where the person allows it, among the controls that are new', async (me) => {
  const page = (label) => `<button onclick="${post("'dropped'")}">Verwerfen</button><button onclick="${post("'kept'")}">${label}</button>`;
  const asked = [];
  const model = await host({}, (_url, _request, body) => {
    asked.push(JSON.parse(body).messages.at(-1).content);
    const chunk = JSON.stringify({ choices: [{ index: 0, delta: { content: '1' }, finish_reason: 'stop' }] });
    return { text: `data: ${chunk}\n\ndata: [DONE]\n\n`, headers: { 'content-type': 'text/event-stream' } };
  });
  const site = await siteWith({ '/': page('Sichern') });
  const taught = await me.teach('keep', site.url, (tab) => tab.getByText('Sichern').click());
  assert.equal((await me.attempt('allow_model_repairs', { name: 'keep' })).error?.message, 'No model is set up.');
  fs.writeFileSync(`${stage.home}/config.jsonc`, JSON.stringify({ model: { base_url: model, name: 'scripted' } }));
  site.pages['/'] = page('Übernehmen');
  await halts(me, site, taught);
  assert.equal((await stage.caller('app', 'agent').attempt('allow_model_repairs', { name: 'keep' })).error?.code, 'FORBIDDEN');
  await me.use('allow_model_repairs', { name: 'keep' });
  for (let run = 0; run < 2; run++) assert.deepEqual(await replay(me, site, taught), ['/did kept']);
  assert.deepEqual(asked, ['The step: Click “Sichern”\n1. button "Übernehmen"']);
  assert.match((await me.attempt('get_workflow', { name: 'keep', as_json: true })).text, /A model proposed the element of step 2/);
});

scene('what is written above a quotation goes above that of the day', async (me) => {
  const page = (quoted) => `<label>Reply <textarea id=reply>\n\n\n> ${quoted}</textarea></label>
    <button onclick="${post('reply.value')}">Send</button>`;
  const site = await siteWith({ '/': page('Is Monday free?') });
  const taught = await me.teach('reply', site.url, async (tab) => {
    await tab.getByLabel('Reply').press('Control+Home');
    await tab.keyboard.type('It is.');
    await tab.getByText('Send').click();
  });
  assert.equal(texts(taught)[0], 'Add {{reply}} to the start of “Reply”');
  site.pages['/'] = page('And Friday?');
  assert.deepEqual(await replay(me, site, taught, { 'It is.': 'Not then.' }), ['/did Not then.\n\n> And Friday?']);
});

scene('one repair mends every step that uses the control', async (me) => {
  const page = (label) => `<label>Line <input id=line></label><button onclick="${post('line.value')}; line.value = ''">${label}</button>`;
  const site = await siteWith({ '/': page('Append') });
  const taught = await me.teach('lines', site.url, async (tab) => {
    for (const line of ['First', 'Second']) {
      await fill(tab.getByLabel('Line'), line);
      await tab.getByText('Append').click();
    }
  });
  assert.deepEqual(taught.variables.map(({ name }) => name), ['line', 'second_line']);
  site.pages['/'] = page('Enqueue');
  site.posts.length = 0;
  const { result } = await me.attempt('run_workflow', { name: 'lines', vars: { line: 'One', second_line: 'Two' }, timeout: '1s' });
  await me.use('resume_run', { run_id: result.run_id, selector: result.candidates.find(({ name }) => name === 'Enqueue').ref });
  assert.deepEqual(site.posts, ['/did One', '/did Two']);
  assert.deepEqual(await replay(me, site, taught), ['/did First', '/did Second']);
});

scene('the person chooses the part of a row that names its record', async (me) => {
  const rows = [['INV-17 of Maple', 'North'], ['INV-170 of Quartz', 'South'], ['INV-9 of Quartz', 'East']].map(([bill, depot]) =>
    `<tr><td>${bill}<td>${depot}<td><button class="js-hook-a btn-sm" onclick="${post(`'${bill}'`)}">&nbsp;</button>`);
  const site = await siteWith({ '/': `<table>${rows.join('')}</table>` });
  const taught = await me.teach('bills', site.url, (tab) => tab.getByRole('button').nth(1).click());
  assert.deepEqual(texts(taught), ['Click the button in the row of “INV-170 of Quartz”']);
  assert.equal((await me.attempt('make_variable', { name: 'bills', step: 2, part: 'INV-1' })).error?.code, 'BAD_REQUEST');
  await me.use('make_variable', { name: 'bills', step: 2, variable: 'bill', part: 'INV-170' });
  assert.deepEqual(await replay(me, site, taught, {}, { bill: 'INV-17' }), ['/did INV-17 of Maple']);
  await me.use('undo_workflow', { name: 'bills' });
  await me.use('make_variable', { name: 'bills', step: 2, variable: 'depot', part: 'South' });
  assert.deepEqual(await replay(me, site, taught, {}, { depot: 'East' }), ['/did INV-9 of Quartz']);
});

scene('a row that failed on its way to the first write has sent nothing', async (me) => {
  const page = (opening) => `<button onclick="${opening}; order.hidden = false">New order</button>
    <div id=order hidden><label>Size <select id=size><option>Small<option>Large</select></label>
    <button onclick="${post('size.value')}">Order</button></div>`;
  const site = await siteWith({ '/': page('') });
  await me.teach('sizes', site.url, async (tab) => {
    await tab.getByText('New order').click();
    await tab.getByLabel('Size').press('ArrowDown');
    await tab.getByText('Order', { exact: true }).click();
  });
  const failure = async (size) =>
    (await me.attempt('dispatch', { script: 'sizes', items: [{ vars: { size } }], retries: 0 })).result.unfinished[0];
  assert.equal((await failure('Huge')).sent, undefined);
  site.pages['/'] = page(post("'draft'"));
  assert.equal((await failure('Vast')).sent, true);
  assert.equal(site.posts.at(-1), '/did draft');
});
