// A run does what the person meant, and not each gesture by which they did it.
import assert from 'node:assert/strict';
import { halts, post, replay, scene, texts } from '../support/scenes.mjs';
import { banner, fill, siteWith } from '../support/stage.mjs';

const save = (what) => `<p><button onclick="${post(what)}">Save</button>`;
const press = (page, name) => page.getByRole('button', { name, exact: true }).click();

const CALENDAR = `<p><label>Due <input id=due class=datepicker readonly onclick="pane.hidden = false"></label>
  <div id=pane hidden style="position:absolute;width:240px;background:#eee"><button onclick="turn(-1)">Prev</button> <b id=heading></b>
  <button onclick="turn(1)">Next</button>
  <div id=days style="display:grid;grid-template:auto/repeat(7,1fr);line-height:28px;cursor:pointer"></div></div>
  <script>const shown = new Date(2026, 4, 1);
    function turn(by) { shown.setMonth(shown.getMonth() + by);
      heading.textContent = shown.toLocaleString('en', { month: 'long', year: 'numeric' });
      days.innerHTML = Array.from({ length: 30 }, (_, day) => '<span>' + (day + 1) + '</span>').join('') }
    days.onclick = ({ target }) => {
      due.value = new Date(shown.getFullYear(), shown.getMonth(), target.textContent).toLocaleDateString('sv');
      pane.hidden = true };
    turn(0)</script>`;

scene('a calendar, a spinner and a slider are each set once', async (me) => {
  const spinner = `<p><label for=seats>Seats</label> <button onclick="seats.value--">−</button><input id=seats value=1>
    <button onclick="seats.value++">+</button>`;
  const slider = `<div style="width:400px;height:20px;background:#ccc"
    onclick="knob.ariaValueNow = Math.round((event.x - offsetLeft) / 40)">
    <div id=knob role=slider tabindex=0 aria-label=Volume aria-valuemin=0 aria-valuemax=10 aria-valuenow=0 style="width:9px;height:20px"
      onkeydown="ariaValueNow = +ariaValueNow + ({ ArrowRight: 1, ArrowUp: 1, ArrowLeft: -1, ArrowDown: -1 }[event.key] ?? 0)"
    ></div></div>`;
  const site = await siteWith({ '/': `<meta charset=utf-8>${spinner}${slider}
    ${save('[seats.value, knob.ariaValueNow, due.value]')}${CALENDAR}` });
  const taught = await me.teach('set', site.url, async (page) => {
    for (const name of ['+', '−', '+', '+', '+', '−']) await press(page, name);
    const { x, y } = await page.getByRole('slider').boundingBox();
    await page.mouse.click(x + 280, y + 10);
    await page.getByLabel('Due').click();
    for (const name of ['Prev', 'Prev']) await press(page, name);
    await page.getByText('17', { exact: true }).click();
    await press(page, 'Save');
  });
  assert.deepEqual(taught.variables.map(({ name, kind, example }) => `${name} ${kind} ${example}`),
    ['seats number 3', 'volume number 7', 'due date 2026-03-17']);
  assert.equal(texts(taught).length, 4);
  assert.deepEqual(await replay(me, site, taught, {}, { seats: 12, volume: 2, due: '9 Aug 2026' }), ['/did 12,2,2026-08-09']);
});

scene('a press that sends a number and resets it is no spinner', async (me) => {
  const site = await siteWith({ '/': `<meta charset=utf-8><p><input id=count aria-label=Count value=1>
    <button onclick="${post('count.value')}; basket.textContent = count.value; count.value = 1">🛒</button><p id=basket>9</p>` });
  const taught = await me.teach('basket', site.url, async (page) => {
    await fill(page.getByLabel('Count'), '3');
    await press(page, '🛒');
  });
  assert.deepEqual(await replay(me, site, taught, { 3: '5' }), ['/did 5']);
});

scene('what was copied is read again', async (me) => {
  const page = (number) => `<p id=order>Order no. <span></span>${number} of today</p>
    <label>Reference <input id=reference></label>${save('reference.value')}`;
  const site = await siteWith({ '/': page('A4711') });
  const taught = await me.teach('copy', site.url, async (tab) => {
    const { x, y } = await tab.locator('#order span').boundingBox();
    await tab.mouse.dblclick(x + 10, y + 8);
    await tab.keyboard.press('ControlOrMeta+c');
    await fill(tab.getByLabel('Reference'), 'Re ');
    await tab.keyboard.press('ControlOrMeta+v');
    await press(tab, 'Save');
  });
  site.pages['/'] = page('B9');
  assert.deepEqual([taught.variables, await replay(me, site, taught)], [[], ['/did Re B9']]);
  site.pages['/'] = page('B9').replace('of today', 'was withdrawn');
  await halts(me, site, taught);
});

scene('a choice is a variable, whatever its list is made of', async (me) => {
  const links = ['Rail', 'Road', 'Sea'].map((name) => `<a href=# style=display:block>${name}</a>`).join('');
  const site = await siteWith({ '/': `<select id=depot size=3 multiple aria-label=Depot><option>Bath<option>Hull<option>York</select>
    <div><div role=combobox tabindex=0 aria-label=Route onclick="list.hidden = !list.hidden">Choose
      <div id=list hidden onclick="event.preventDefault(); route.textContent = event.target.textContent">${links}</div></div>
    <p id=route>None</div>
    ${save('[depot.value, route.textContent]')}` });
  const taught = await me.teach('choices', site.url, async (page) => {
    for (const text of ['Hull', 'Choose', 'Sea', 'Save']) await page.getByText(text).click();
  });
  assert.deepEqual(await replay(me, site, taught, { Hull: 'York', Sea: 'Rail' }), ['/did York,Rail']);
});

scene('a press on the margin only closes what is open', async (me) => {
  const site = await siteWith({ '/': `<div style="height:700px;padding:0 150px;position:relative"><label>Name <input id=who></label>
    <div id=more><button onclick="panel.hidden = false">More</button><p id=panel hidden>Open late</div>${save('[who.value, panel.hidden]')}
    <button style="position:absolute;inset:40%" onclick="${post("'wrong'")}">Wipe</button></div>
    <script>onclick = ({ target }) => { panel.hidden ||= !target.closest('#more') }</script>` });
  const taught = await me.teach('margin', site.url, async (page) => {
    await fill(page.getByLabel('Name'), 'Ada');
    await press(page, 'More');
    await page.mouse.click(60, 300);
    await press(page, 'Save');
  });
  assert.equal(texts(taught)[2], 'Close what is open');
  assert.deepEqual(await replay(me, site, taught), ['/did Ada,true']);
});

scene('a sign-in is passed over for the one who is signed in', async (me) => {
  const signedIn = (request) => request.headers.cookie?.includes('club=1');
  const site = await siteWith({
    '/': (_url, request) => (signedIn(request) ? `<label>Day <input id=day></label>${save('day.value')}` : '<a href=/door>Members</a>'),
    '/door': `<form method=post action=/in><label>Member <input name=who></label>
      <label>Password <input type=password></label><button>Enter</button></form>`,
    '/in': { status: 303, text: '', headers: { 'set-cookie': 'club=1', location: '/' } },
  });
  const signingIn = async (page) => {
    await page.getByText('Members').click();
    await fill(page.getByLabel('Member'), 'ada');
    await fill(page.getByLabel('Password'), 'long-secret-1');
    await press(page, 'Enter');
    await fill(page.getByLabel('Day'), 'Monday');
    await press(page, 'Save');
  };
  const taught = await me.teach('club', site.url, signingIn);
  taught.variables.find(({ secret }) => secret).example = 'long-secret-1';
  assert.deepEqual(await replay(me, site, taught, { Monday: 'Friday' }), ['/did Friday']);
  assert.match(await halts(me, site, taught, { ada: 'bo' }), /signed in under another name/);
  await taught.page.context().clearCookies({ name: 'club' });
  assert.deepEqual(await replay(me, site, taught, { ada: 'bo' }), ['/in who=bo', '/did Monday']);
  await halts(me, site, taught);
  await taught.page.context().clearCookies({ name: 'club' });
  await me.teach('club again', site.url, signingIn);
  await halts(me, site, taught, { ada: 'bo' });
});

scene('what is taught is found again among its twins, and by its column', async (me) => {
  const rule = (n) => `<div><select><option>is</select><input type=search name="rule[${n}]"></div>`;
  const rows = [['Bolts', 'Ada', 43], ['Nuts', 'Bo', 77]];
  const site = await siteWith({ '/': ({ searchParams }) => `<form><fieldset><legend>Rules</legend><div>${rule(0)}${rule(1)}</div></fieldset>
    <fieldset><legend>Limit</legend><div><input name=most></div></fieldset><button>Apply</button></form>
    <table><thead><tr><td><th>Part<th>Buyer<th>Stock</thead>
    ${rows.filter(([part]) => part.includes(searchParams.get('rule[0]') ?? ''))
      .map((row) => `<tr><td><td>${row.join('<td>')}`).join('')}</table>` });
  const taught = await me.teach('stock', site.url, async (page) => {
    await fill(page.getByRole('searchbox').first(), 'Bolts');
    await press(page, 'Apply');
    await page.getByText('Nuts').waitFor({ state: 'detached' });
    await banner(page, 'Return a value').click();
    await banner(page, 'Never mind').waitFor();
    await page.getByText('43').click();
    await banner(page, 'Done').waitFor();
  });
  const { outputs } = await me.use('run_workflow', { name: 'stock', vars: { [taught.variables[0].name]: 'Nuts' } });
  assert.deepEqual(outputs, { stock: '77' });
});

scene('a value that was the same twice is asked about, and not frozen', async (me) => {
  const site = await siteWith({ '/': `<label>Desk <input id=desk></label><label>Item <input id=item></label>
    ${save('[desk.value, item.value]')}` });
  const show = (item) => async (page) => {
    await fill(page.getByLabel('Desk'), 'Front');
    await fill(page.getByLabel('Item'), item);
    await press(page, 'Save');
  };
  await me.teach('twice', site.url, show('Lamp'));
  const taught = await me.teach('twice', site.url, show('Door'));
  assert.match(taught.sentences[1].question, /“Front” both times/);
  assert.deepEqual(await replay(me, site, taught, { Front: 'Back' }), ['/did Back,Door']);
  assert.deepEqual(await replay(me, site, await me.use('answer_question', { name: 'twice', step: 2, yes: true })), ['/did Front,Door']);
});
