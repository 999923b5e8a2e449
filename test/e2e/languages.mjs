// What tells a command from a record is the same in every language.
import assert from 'node:assert/strict';
import { halts, post, replay, scene } from '../support/scenes.mjs';
import { fill, siteWith } from '../support/stage.mjs';

/** A type-ahead that offers to make what it has not, or with `always` whatever is typed. */
const typeAhead = (offer, { always = false, delay = 0 } = {}) => `<label>Kunde <input id=who></label><ul id=list role=listbox></ul>
  <button onclick="${post('picked')}">OK</button><script>
    const names = ['Bob Ray', 'Cy Dunn', 'Eve Lund'];
    let picked, timer;
    function offer() {
      const found = names.filter((name) => name.includes(who.value));
      const made = ${always} || !found.length ? ['${offer}'.replace('%', who.value)] : [];
      list.innerHTML = [...found, ...made].map((name) => '<li role=option>' + name).join('');
    }
    who.oninput = () => (clearTimeout(timer), (timer = setTimeout(offer, ${delay})));
    list.onclick = ({ target }) => ((picked = who.value = target.textContent), list.replaceChildren());
  </script>`;

const pick = (typed, option) => async (page) => {
  await fill(page.getByLabel('Kunde'), typed);
  await page.getByRole('option', { name: option, exact: true }).click();
  await page.getByText('OK').click();
};

for (const [offer, delay] of [['% anlegen', 300], ['「%」を追加', 0], ['Add %', 0]]) {
  scene(`"${offer}" is not the record that was typed`, async (me) => {
    const site = await siteWith({ '/': typeAhead(offer, { delay }) });
    const taught = await me.teach(`pick ${offer.length}`, site.url, pick('Bob', 'Bob Ray'));
    assert.deepEqual(await replay(me, site, taught, { Bob: 'Eve' }), ['/did Eve Lund']);
    await halts(me, site, taught, { Bob: 'Zed' });
  });
}

scene('an offer to make a record is not a record that is there', async (me) => {
  const site = await siteWith({ '/': typeAhead('% anlegen') });
  const taught = await me.teach('make', site.url, pick('Ida', 'Ida anlegen'));
  assert.deepEqual(await replay(me, site, taught, { Ida: 'Zed' }), ['/did Zed anlegen']);
  await halts(me, site, taught, { Ida: 'Eve' });
});

scene('a search that finds nothing offers no record', async (me) => {
  const found = "'<ul><li><a href=/kunde/' + (q.value == 'Zed' ? 'neu?name=Zed>Zed anlegen' : q.value + '>' + q.value + ' Lund')";
  const customer = `<button onclick="${post('location.pathname')}">Mahnen</button>`;
  const site = await siteWith({
    '/': `<form onsubmit="hits.innerHTML = ${found}; return false"><input id=q type=search aria-label=Kunde></form><div id=hits></div>`,
    '/kunde/Bob': `<h1>Bob</h1>${customer}`, '/kunde/Eve': `<h1>Eve</h1>${customer}`, '/kunde/neu': `<h1>Zed</h1>${customer}`,
  });
  const taught = await me.teach('search', site.url, async (page) => {
    await fill(page.getByLabel('Kunde'), 'Bob');
    await page.keyboard.press('Enter');
    await page.getByText('Bob Lund').click();
    await page.getByText('Mahnen').click();
  });
  assert.deepEqual(await replay(me, site, taught, { Bob: 'Eve' }), ['/did /kunde/Eve']);
  await halts(me, site, taught, { Bob: 'Zed' });
});

scene('a command that names a record keeps its other words', async (me) => {
  const command = "'<a href=#>' + who.value + (who.value == 'Zed' ? ' entfernen' : ' einladen') + '</a>'";
  const site = await siteWith({ '/': `<label>Kunde <input id=who></label><button onclick="offer.innerHTML = ${command}">Weiter</button>
    <p id=offer onclick="${post('event.target.textContent')}; return false"></p>` });
  const taught = await me.teach('invite', site.url, async (page) => {
    await fill(page.getByLabel('Kunde'), 'Bob');
    await page.getByText('Weiter').click();
    await page.getByRole('link').click();
  });
  assert.deepEqual(await replay(me, site, taught, { Bob: 'Eve' }), ['/did Eve einladen']);
  await halts(me, site, taught, { Bob: 'Zed' });
});

for (const [kind, row] of Object.entries({
  list: (name) => `<ul><li><span>${name}</span> <a href=/lager/${name.toLowerCase()}/sperren>Sperren</a></ul>`,
  table: (name) => `<table><tr><th>Lager<th>Aktion<tr><td>${name}<td><a href=/sperren/qwe>Sperren</a></table>`,
  box: (name) => `<table><tr><th>Lager<th>Aktion<tr><td>${name}<td><label><input type=checkbox>Sperren</label></table>`,
})) {
  scene(`a command in the only row of a ${kind} is that row's`, async (me) => {
    const sends = `onclick="if (event.target.matches('a, input')) ${post('1')}; return !event.target.href"`;
    const page = (name) => `<div ${sends}>${row(name)}</div>`;
    const pages = { '/': page('Nord') };
    const site = await siteWith(pages);
    const taught = await me.teach(`only ${kind}`, site.url, (tab) => tab.locator('a, input').click());
    assert.deepEqual(await replay(me, site, taught), ['/did 1']);
    pages['/'] = page('Hafen');
    await halts(me, site, taught);
  });
}

scene('choosing an offer to make a record is for that run only', async (me) => {
  const site = await siteWith({ '/': typeAhead('% anlegen') });
  const taught = await me.teach('once', site.url, pick('Bob Ray', 'Bob Ray'));
  const { run_id } = (await me.attempt('run_workflow', { name: 'once', vars: { kunde: 'Zed' }, timeout: '1s' })).result;
  assert.equal((await me.use('resume_run', { run_id, selector: '[role=option]' })).status, 'done');
  assert.equal(site.posts.at(-1), '/did Zed anlegen');
  await halts(me, site, taught, { 'Bob Ray': 'Zed' });
});

for (const [shown, part, other, longer] of [['Anna Becker', 'Becker', 'Lang', 'Eva Lang-Meier'], ['田中商事', '田中', '山本', '西山本工業']]) {
  scene(`a part of a name stands in a word as "${part}" did in "${shown}"`, async (me) => {
    const page = (names) => `<input type=search oninput="for (const row of rows.rows) row.hidden = !row.textContent.includes(value)">
      <table id=rows>${names.map((name) => `<tr><td>${name}<td><button onclick="${post(`'${name}'`)}">OK</button>`).join('')}</table>`;
    const whole = shown.replace(part, other);
    const site = await siteWith({ '/': page([shown, whole]) });
    const taught = await me.teach(`part ${part.length}`, site.url, async (tab) => {
      await tab.locator('input').click();
      await tab.keyboard.insertText(part);
      await tab.getByRole('button', { name: 'OK' }).click();
    });
    assert.deepEqual(await replay(me, site, taught, { [part]: other }), [`/did ${whole}`]);
    site.pages['/'] = page([shown, longer]);
    await halts(me, site, taught, { [part]: other });
  });
}

scene('variables are called what the person read', async (me) => {
  const site = await siteWith({ '/': `<table><tr><th>予約者名 <span>必須</span><td><input name=f2>
    <tr><th>お茶<td><label><input type=radio name=f4>要</label><label><input type=radio name=f4>不要</label></table>
    <label>Ort (optional) <input></label><hr><input name="box[mailDomain]"><button onclick="${post('1')}">OK</button>` });
  const taught = await me.teach('names', site.url, async (page) => {
    for (const [at, field] of (await page.getByRole('textbox').all()).entries()) await fill(field, `Wert${'xyz'[at]}`);
    await page.getByRole('radio').first().click();
    await page.getByText('OK').click();
  });
  assert.deepEqual(taught.variables.map(({ name }) => name), ['予約者名', 'ort', 'mail_domain', 'お茶']);
  assert.deepEqual(taught.sentences.filter(({ text, can_loop }) => can_loop || text.includes('row')), []);
});

scene('a question that an earlier run left open does not hold up the next', async (me) => {
  const page = (question) => `<button onclick="if (confirm('${question}')) ${post('1')}">OK</button>`;
  const site = await siteWith({ '/': page('Senden?') });
  const taught = await me.teach('asked', site.url, async (tab) => {
    tab.once('dialog', (dialog) => dialog.accept());
    await tab.getByText('OK').click();
  });
  site.pages['/'] = page('Alles löschen?');
  await halts(me, site, taught);
  site.pages['/'] = page('Senden?');
  assert.deepEqual(await replay(me, site, taught), ['/did 1']);
});
