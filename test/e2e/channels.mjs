// A page may show a change at once, and send it late or by another way, or take no notice of the answer.
import assert from 'node:assert/strict';
import { setTimeout as sleep } from 'node:timers/promises';
import { scene } from '../support/scenes.mjs';
import { hostSocket } from '../support/socket.mjs';
import { fill, siteWith, varsFor } from '../support/stage.mjs';

const json = (answer, status) => ({ status, type: '.json', text: JSON.stringify(answer) });
const run = (me, { name, variables }, value) =>
  me.attempt('run_workflow', { name, vars: varsFor(variables, { Angebot: value }), timeout: '1s' });
const POST = `fetch('/save', { method: 'POST', body: text })`;
const list = (send, start = '') => `<form id=form><input id=what aria-label=Aufgabe><button>Los</button></form>
  <ul id=list><li>Bank<li>Raum</ul><script>${start};
  form.onsubmit = async (event) => {
    const text = what.value;
    event.preventDefault(), form.reset(), (list.innerHTML += '<li>' + text);
    ${send};
  }</script>`;
const add = (wait) => async (page) => {
  await fill(page.getByLabel('Aufgabe'), 'Angebot');
  await page.getByText('Los').click();
  await sleep(wait);
};

/** Each page sends in its own way. The site takes "Miete" with `good`, and refuses "Tinte" with `bad`. */
const WAYS = {
  'errors deep in an answer': {
    good: json({ data: { add: { task: { id: '1' }, userErrors: [] } } }),
    bad: json({ data: { add: { task: null, userErrors: [{ message: 'Limit' }] } } }),
    reason: /data\.add\.userErrors/,
  },
  'JSON that is served as a page': { good: { text: '{"success":true}' }, bad: { text: '{"success":false}' }, reason: /success=false/ },
  'a plain word': { good: 'OK', bad: 'Das geht nicht.', reason: /of another kind/ },
  'an answer that passes a service worker': {
    start: `navigator.serviceWorker.register('/relay.js')`,
    send: `await (await ${POST}).text()`,
  },
  'a post that waits for an undo': {
    send: `const offer = document.body.appendChild(Object.assign(document.createElement('p'), { role: 'status', textContent: 'Peru' }));
      setTimeout(() => (offer.remove(), ${POST}), 1600)`,
    wait: 2000,
  },
  'a late post after a check': {
    send: `await fetch('/check', { method: 'POST', body: text }); setTimeout(() => ${POST}, 1300)`,
    wait: 1700,
  },
  'a post from a worker': { start: `const worker = new Worker('/worker.js')`, send: 'worker.postMessage(text)' },
  'a beacon': { send: `navigator.sendBeacon('/save', text)`, bad: json({}, 500), reason: /^OUTCOME_UNKNOWN/ },
  'a read that is a command': { send: `fetch('/save?text=' + text)` },
};

for (const [way, { send = POST, start, wait = 400, ...answers }] of Object.entries(WAYS)) {
  const { good = json({ ok: true }), bad = json({ ok: false }), reason = /ok=false/ } = answers;
  scene(`a refusal that the page ignores pauses - ${way}`, async (me) => {
    const stored = [];
    const site = await siteWith({
      '/': list(send, start),
      '/worker.js': { type: '.js', text: `onmessage = ({ data: text }) => ${POST}.then((answer) => answer.text())` },
      '/relay.js': {
        type: '.js',
        text: 'onactivate = (event) => event.waitUntil(clients.claim()); onfetch = (event) => event.respondWith(fetch(event.request))',
      },
      '/save'(url, _request, body) {
        const text = url.searchParams.get('text') ?? body;
        return text === 'Tinte' ? bad : (stored.push(text), good);
      },
    });
    const taught = await me.teach(way, site.url, add(wait));
    assert.match((await run(me, taught, 'Miete')).text, /^Done/);
    assert.deepEqual(stored, ['Angebot', 'Miete']);
    assert.match((await run(me, taught, 'Tinte')).text, reason);
  });
}

scene('a message on a socket waits for its reply', async (me) => {
  const socket = await hostSocket(async (text, reply) => {
    await sleep(600);
    if (text !== 'Stille') reply(`431[{"ok":${text !== 'Tinte'}}]`);
  });
  const site = await siteWith({ '/': list('socket.send(text)', `const socket = new WebSocket('${socket}')`) });
  const taught = await me.teach('socket', site.url, add(1000));
  assert.match((await run(me, taught, 'Miete')).text, /^Done/);
  assert.match((await run(me, taught, 'Tinte')).text, /ok=false/);
  assert.equal((await run(me, taught, 'Stille')).error?.code, 'OUTCOME_UNKNOWN');
});

scene('a job is followed to its end', async (me) => {
  let job;
  const site = await siteWith({
    '/': list(`await ${POST}; const poll = setInterval(async () =>
      (await (await fetch('/job')).json()).state === 'running' || clearInterval(poll), 400)`),
    '/save': (_url, _request, body) => ((job = ['running', 'running', body === 'Tinte' ? 'aborted' : 'done']), json({ job: 7 }, 202)),
    '/job': () => json({ state: job.shift() }),
  });
  const taught = await me.teach('job', site.url, add(1800));
  assert.match((await run(me, taught, 'Miete')).text, /^Done/);
  assert.deepEqual(job, []);
  assert.match((await run(me, taught, 'Tinte')).text, /state=aborted/);
});

scene('a field that saves itself after the person has pressed Done is waited for', async (me) => {
  let note;
  const site = await siteWith({
    '/': `<input id=note aria-label=Notiz oninput="const text = value; setTimeout(() => ${POST}, 2500)">`,
    '/save': (_url, _request, body) => (body === 'Tinte' ? json({}, 409) : ((note = body), 'OK')),
  });
  const taught = await me.teach('unseen', site.url, (page) => page.getByLabel('Notiz').fill('Angebot'));
  assert.match((await run(me, taught, 'Miete')).text, /^Done/);
  assert.equal(note, 'Miete');
  assert.match((await run(me, taught, 'Tinte')).text, /status 409/);
});

scene('a field that saves itself late is waited for, unless it had its value', async (me) => {
  let [note, saves] = ['alt', true];
  const site = await siteWith({
    '/': () => `<input id=note aria-label=Notiz value="${note}"><script>let timer;
      note.oninput = () => {
        const text = note.value;
        clearTimeout(timer);
        if (${saves} && text !== note.defaultValue) timer = setTimeout(() => ${POST}, 1500);
      }</script>`,
    '/save': (_url, _request, body) => ((note = body), 'OK'),
  });
  const taught = await me.teach('autosave', site.url, async (page) => {
    await Promise.all([page.waitForResponse(/save/), fill(page.getByLabel('Notiz'), 'Angebot')]);
  });
  assert.match((await run(me, taught, 'Miete')).text, /^Done/);
  assert.equal(note, 'Miete');
  assert.match((await run(me, taught, 'Miete')).text, /^Done/);

  saves = false;
  const { text } = await run(me, taught, 'Tinte');
  assert.match(text, /has not sent this to its site/);
  await me.use('resume_run', { run_id: /"run_id":"(\w+)"/.exec(text)[1], skip: true, worked: true });
  assert.match((await run(me, taught, 'Tinte')).text, /^Done/);
});
