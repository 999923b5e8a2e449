// A write is done when what comes of it is like what came of it in the demonstration, in any language.
import assert from 'node:assert/strict';
import { halts, post, replay, scene } from '../support/scenes.mjs';
import { fill, siteWith, varsFor } from '../support/stage.mjs';

const run = (me, { name, variables }, replacing = {}) =>
  me.attempt('run_workflow', { name, vars: varsFor(variables, replacing), timeout: '2s' });
const json = (answer, status = 200) =>
  ({ status, text: JSON.stringify(answer), headers: { 'content-type': 'application/json', 'access-control-allow-origin': '*' } });

async function book(page) {
  await fill(page.getByLabel('Guest'), 'Ada Frost');
  await page.getByRole('button', { name: 'Book' }).click();
  await page.getByText('Ada Frost').waitFor();
}

scene('a page of status 200 is a success only in the wording that was shown', async (me) => {
  const site = await siteWith({ '/': `<form method=post action=/book><label>Guest <input name=guest></label>
    <button>Book</button></form>` });
  const answers = (words) => (site.pages['/book'] = (_url, _request, body) =>
    `<html lang=de><meta charset=utf-8><h1>Stadthalle</h1><p>${words.replace('NAME', new URLSearchParams(body).get('guest'))}</p>`);
  answers('Platz 12 am 3. März gehört NAME');
  const taught = await me.teach('seat', site.url, book);
  answers('Platz 7b am 21. Oktober gehört NAME');
  assert.deepEqual(await replay(me, site, taught, { 'Ada Frost': 'Bo' }), ['/book guest=Bo']);
  for (const refusal of ['Leider ausverkauft, NAME', 'Platz 12 am 3. März gehört nicht NAME', 'NAME様、満席です']) {
    answers(refusal);
    const { error, result } = await run(me, taught, { 'Ada Frost': 'Cy Dunn' });
    assert.deepEqual([error?.code, result.sent], ['RUN_HALTED', true], refusal);
    assert.ok(error.message.includes(refusal.replace('NAME', 'Cy Dunn')), error.message);
    await me.use('resume_run', { run_id: result.run_id, skip: true });
  }
  answers('Reserviert für NAME');
  await me.use('resume_run', { run_id: (await run(me, taught)).result.run_id, skip: true, worked: true });
  assert.deepEqual(await replay(me, site, taught, { 'Ada Frost': 'Di Fox' }), ['/book guest=Di+Fox']);
});

scene('a page that shows a row at once is not believed before its server, on any host', async (me) => {
  const adds = `guests.insertAdjacentHTML('beforeend', '<li>' + guest.value);
    fetch('OTHER/guests', { method: 'POST', body: guest.value }).then((answer) => answer.json())`;
  const site = await siteWith({
    '/': `<label>Guest <input id=guest></label><button onclick="${adds}">Book</button><ul id=guests><li>Eve Hart</ul>`,
    '/guests': json({ ok: true, id: 1 }),
  });
  const taught = await me.teach('guests', site.url, book);
  site.pages['/guests'] = json({ ok: true, id: 2 });
  assert.deepEqual(await replay(me, site, taught, { 'Ada Frost': 'Bo Ray' }), ['/guests Bo Ray']);
  for (const [answer, code] of [[json({}, 500), 'OUTCOME_UNKNOWN'], [json({}, 409), 'RUN_HALTED'], [json({ ok: false }), 'RUN_HALTED']]) {
    site.pages['/guests'] = answer;
    assert.equal((await run(me, taught, { 'Ada Frost': 'Bo Ray' })).error?.code, code, answer.text);
  }
});

scene('only the question that was shown is answered', async (me) => {
  const asks = {
    native: (question) => `<button onclick="confirm('${question}') && ${post("'ok'")}">Close</button>`,
    drawn: (question) => `<button onclick="box.showModal()">Close</button>
      <dialog id=box><h2>Notice</h2><p>${question}</p><button onclick="box.close(); ${post("'ok'")}">OK</button></dialog>`,
  };
  for (const [name, page] of Object.entries(asks)) {
    const site = await siteWith({ '/': page('Discard changes?') });
    const taught = await me.teach(name, site.url, async (tab) => {
      tab.once('dialog', (dialog) => dialog.accept());
      await tab.getByText('Close').click();
      if (name === 'drawn') await tab.getByText('OK').click();
    });
    assert.deepEqual(await replay(me, site, taught), ['/did ok']);
    site.pages['/'] = page('Delete this?');
    await halts(me, site, taught);
    await me.attempt('handle_dialog', { accept: false });
  }
});

scene('whether a row goes with a value that has its name is asked', async (me) => {
  const rows = ['Acme', 'Umbrella', 'Initech']
    .map((name) => `<tr><td>${name}<td>Open<td><button onclick="${post(`'${name}'`)}">Cancel</button>`);
  const site = await siteWith({ '/': `<label>Note <input></label><table>${rows.join('')}</table>` });
  const taught = await me.teach('cancel', site.url, async (page) => {
    await fill(page.getByLabel('Note'), 'Acme Ltd');
    await page.getByText('Cancel').first().click();
  });
  assert.match(taught.sentences[2].question, /row of \{\{note\}\}.*“Acme”/);
  assert.deepEqual(await replay(me, site, taught), ['/did Acme']);
  site.posts.length = 0;
  const { result } = await run(me, taught, { 'Acme Ltd': 'Umbrella' });
  assert.deepEqual([result.asks, site.posts], [true, []]);
  await me.use('resume_run', { run_id: result.run_id, follows: true });
  assert.deepEqual(site.posts, ['/did Umbrella']);
  assert.deepEqual(await replay(me, site, taught, { 'Acme Ltd': 'Initech' }), ['/did Initech']);
  await me.use('undo_workflow', { name: 'cancel' });
  await me.use('answer_question', { name: 'cancel', step: 3, yes: false });
  assert.deepEqual(await replay(me, site, taught, { 'Acme Ltd': 'Initech' }), ['/did Acme']);
});

scene('an app that sends no request must bring up the message that it did when shown', async (me) => {
  const saying = (words) => `<meta charset=utf-8><label>Guest <input id=guest></label>
    <button onclick="told.textContent = '${words}'.replace('NAME', guest.value)">Book</button><p id=told role=status></p>`;
  for (const [name, shown, alike, refusal] of [
    ['german', 'Platz 12 gehört NAME', 'Platz 7 gehört NAME', 'Ausverkauft, NAME'],
    ['english', 'Order 12 saved for NAME', 'Order 13 saved for NAME', 'Draft saved for NAME'],
  ]) {
    const site = await siteWith({ '/': saying(shown) });
    const taught = await me.teach(name, site.url, book);
    site.pages['/'] = saying(alike);
    await replay(me, site, taught, { 'Ada Frost': 'Bo Ray' });
    site.pages['/'] = saying(refusal);
    await halts(me, site, taught, { 'Ada Frost': 'Bo Ray' });
  }
});

scene('a write may end on a login page only if it did when shown, whatever its button says', async (me) => {
  const to = (location) => ({ status: 303, text: '', headers: { location } });
  const site = await siteWith({
    '/': `<form method=post action=/save><button>Save account</button></form>
      <form method=post action=/out><button>Abmelden</button></form>`,
    '/list': '<ul><li>Acme<li>Umbrella</ul>', '/door': '<input type=password>', '/save': to('/list'), '/out': to('/door'),
  });
  const teach = (name, ending) => me.teach(name, site.url, async (page) => {
    await page.getByRole('button', { name }).click();
    await page.locator(ending).waitFor();
  });
  assert.deepEqual(await replay(me, site, await teach('Abmelden', 'input')), ['/out']);
  const save = await teach('Save account', 'ul');
  assert.deepEqual(await replay(me, site, save), ['/save']);
  site.pages['/save'] = to('/door');
  assert.equal((await run(me, save)).error?.code, 'NEEDS_HUMAN');
});

scene('a page may say back a field that was left as it came', async (me) => {
  const form = (clerk) => `<form method=post action=/book><label>Guest <input name=guest></label>
    <select name=clerk><option>${clerk}</select><input type=hidden name=was value=nobody><button>Book</button></form>`;
  const site = await siteWith({ '/': form('Front desk') });
  const answers = (field) => (site.pages['/book'] = (_url, _request, body) =>
    `<p>${new URLSearchParams(body).get('guest')} goes to ${new URLSearchParams(body).get(field)}</p>`);
  answers('clerk');
  const taught = await me.teach('clerk', site.url, book);
  site.pages['/'] = form('Porter');
  assert.deepEqual(await replay(me, site, taught, { 'Ada Frost': 'Bo Ray' }), ['/book guest=Bo+Ray&clerk=Porter&was=nobody']);
  answers('was');
  assert.match((await run(me, taught, { 'Ada Frost': 'Bo Ray' })).error.message, /Bo Ray goes to nobody/);
});

scene('the page of a record that a value names may show any text', async (me) => {
  const notes = { North: 'Stocktaking in May', South: 'Closed on Sundays' };
  const links = Object.entries(notes)
    .map(([name, note]) => `<li><a href=#${name} onclick="pane.textContent = '${note}'">${name} depot</a>`);
  const site = await siteWith({
    '/': `<label>Find <input oninput="found.innerHTML = depots.innerHTML; for (const one of [...found.children])
      if (!one.textContent.includes(value)) one.remove()"></label><template id=depots>${links.join('')}</template><ul id=found></ul>
      <p id=pane></p><button onclick="${post('location.hash')}">Shut</button>`,
  });
  const taught = await me.teach('depot', site.url, async (page) => {
    await fill(page.getByLabel('Find'), 'North');
    await page.getByRole('link', { name: 'North' }).click();
    await page.getByText('Shut').click();
  });
  assert.deepEqual(await replay(me, site, taught, { North: 'South' }), ['/did #South']);
});

scene('a message may have a date, and still be up from the step before', async (me) => {
  const drops = `localStorage[parentNode.id] = 'gone'; parentNode.remove(); told.textContent = 'Vermerkt am 3. März'`;
  const rows = ['Acme', 'Umbrella', 'Initech', 'Hooli'].map((name) => `<li id=${name}>${name} <button onclick="${drops}">Weg</button>`);
  const site = await siteWith({
    '/': `<html lang=de><meta charset=utf-8><p id=told role=status></p><ul>${rows.join('')}</ul>
      <script>for (const row of document.querySelectorAll('li')) if (localStorage[row.id]) row.remove()</script>`,
  });
  const { name, page } = await me.teach('dropped', site.url, (tab) => tab.getByText('Weg').first().click());
  await me.use('make_loop', { name, step: 2 });
  site.pages['/'] = site.pages['/'].replaceAll('3. März', '9. Oktober');
  assert.equal((await me.use('run_workflow', { name })).status, 'done');
  assert.equal(await page.evaluate('localStorage.length'), 4);
});
