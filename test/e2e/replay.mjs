// What a replay does when the page is not as it was shown, is slow, or is lost.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import { after, test } from 'node:test';
import { traps } from '../replay/traps.mjs';
import { connect, eventually } from '../support/index.mjs';
import { banner, fill, openStage, siteWith } from '../support/stage.mjs';

const program = process.argv[2];
const stage = await openStage(program);
after(() => stage.close());
const scene = (name, body) => test(name, () => body(stage.caller(name), stage.caller(name, 'agent')));
const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

const form = (button) => `<h1>Tickets</h1><form method=post action=/file><label>Subject <input name=subject></label><label>Desk <input name=desk value=front></label>${button}</form>`;
async function ticketSite(me, name) {
  const site = await siteWith({ '/': form('<button>Send</button>'), '/file': '<h1>Ticket sent</h1>' });
  const { page } = await me.teach(name, site.url, async (tab) => {
    await fill(tab.getByLabel('Subject'), 'Lamp');
    await tab.getByRole('button', { name: 'Send' }).click();
    await tab.getByText('Ticket sent').waitFor();
  });
  site.posts.length = 0;
  return { site, page, run: (caller, more) => caller.attempt('run_workflow', { name, vars: { subject: 'Door' }, timeout: '3s', ...more }) };
}
const FILED = '/file subject=Door&desk=front';

test('on redesigned pages with traps it does the right thing, or stops', async () => {
  const [laid, twins] = await traps(stage, 24);
  assert.ok(laid.holds(0.1) && twins.holds(0.95), JSON.stringify([laid, twins]));
});

scene('when unsure it pauses, learns the element that it is given, and can unlearn it', async (me) => {
  const { site, page, run } = await ticketSite(me, 'learn');
  site.pages['/'] = form('<button formaction=/wrong>Send to all</button><button>Raise</button>');
  const halted = await run(me);
  assert.deepEqual([halted.error.code, halted.result.status, halted.result.step, halted.images.length, site.posts], ['RUN_HALTED', 'paused', 3, 1, []]);
  assert.ok(fs.existsSync(halted.result.screenshot));
  const { ref } = halted.result.candidates.find(({ name }) => name === 'Raise');
  assert.equal((await me.use('resume_run', { run_id: halted.result.run_id, selector: ref })).status, 'done');
  assert.equal((await run(me)).result.status, 'done');
  assert.deepEqual(site.posts, [FILED, FILED]);

  assert.match((await me.use('get_workflow', { name: 'learn' })).workflow.note, /Learned/);
  await me.use('undo_workflow', { name: 'learn' });
  const { run_id } = (await run(me)).result;
  const pointed = me.use('resume_run', { run_id, point: true });
  await banner(page, 'Cancel').waitFor();
  await page.getByText('Raise').click();
  assert.deepEqual([(await pointed).status, site.posts.length], ['done', 3]);
  assert.equal((await me.use('get_workflow', { name: 'learn' })).workflow.steps[2].learned[0].name, 'Raise');
});

scene('a step whose effect is missing is not done, and is not sent twice', async (me) => {
  const { site, run } = await ticketSite(me, 'effect');
  site.pages['/file'] = '<h1>Queue</h1>';
  const { error, result } = await run(me);
  assert.deepEqual([error.code, result.sent], ['RUN_HALTED', true]);
  assert.equal((await me.attempt('resume_run', { run_id: result.run_id })).error.code, 'RUN_HALTED');
  assert.equal((await me.use('resume_run', { run_id: result.run_id, skip: true })).status, 'done');
  assert.deepEqual(site.posts, [FILED]);
});

scene('it waits for a slow site from a blank tab, and a failure can be resumed', async (me) => {
  const app = (delay) => `<div id=app></div><script>setTimeout(() => { app.innerHTML = '<input aria-label=Note><button>Add</button><ul></ul>';
    app.children[1].onclick = async () => app.lastChild.insertAdjacentHTML('beforeend', '<li>' + await (await fetch('/add', { method: 'POST', body: app.firstChild.value })).text() + ' <button onclick="fetch(\\'/pin\\', { method: \\'POST\\' })">Pin</button>') }, ${delay})</script>`;
  const site = await siteWith({ '/': app(0), '/add': (_url, _request, body) => body });
  await me.teach('slow', site.url, async (page) => {
    await fill(page.getByLabel('Note'), 'Order chalk');
    await page.getByText('Add').click();
    await page.getByText('Pin').click();
  });
  const slowly = (answer) => (...given) => sleep(8000).then(() => answer(...given));
  const slow = await siteWith({ '/': slowly(() => app(8000)), '/add': slowly((_url, _request, body) => body) });
  const fresh = stage.caller('a blank tab');
  const started = await fresh.use('run_workflow', { name: 'slow', vars: { note: 'Oil the hinge' }, origin: slow.url, wait: 0.2 });
  assert.equal(started.status, 'running');
  assert.equal((await fresh.use('run_status', { run_id: started.run_id, wait: 100 })).status, 'done');
  assert.deepEqual(slow.posts, ['/add Oil the hinge', '/pin']);

  slow.pages['/'] = app(0);
  const late = await fresh.attempt('run_workflow', { name: 'slow', vars: { note: 'Wind the clock' }, origin: slow.url, timeout: '2s' });
  assert.match(late.text, /paused at step 3 of 4: Click “Add”/);
  await fresh.use('wait_for', { text: 'Pin', timeout_ms: 30_000 });
  assert.equal((await fresh.use('resume_run', { run_id: late.result.run_id })).status, 'done');
  assert.deepEqual(slow.posts.slice(2), ['/add Wind the clock', '/pin']);
});

scene('a login wall waits for the person, and nothing is typed into it', async (me) => {
  const { site, page, run } = await ticketSite(me, 'wall');
  const inside = site.pages['/'];
  site.pages['/'] = (_url, request) => (request.headers.cookie?.includes('in=1') ? inside : '<form method=post action=/in><label>Subject <input name=u></label><input type=password name=p><button>Send</button></form>');
  site.pages['/in'] = { text: '<h1>Dashboard</h1>', headers: { 'set-cookie': 'in=1' } };
  const { error, result } = await run(me);
  assert.deepEqual([error.code, result.status, await page.getByLabel('Subject').inputValue()], ['NEEDS_HUMAN', 'paused', '']);
  await page.getByText('Send').click();
  assert.equal((await me.use('run_status', { run_id: result.run_id })).status, 'done');
  assert.deepEqual(site.posts, ['/in u=&p=', FILED]);
});

scene('after a kill, a form is filled again and a write is not repeated', async (me) => {
  const { site, run } = await ticketSite(me, 'kill');
  site.pages['/'] = form('');
  const before = (await run(me)).result;
  await stage.restart();
  site.pages['/'] = form('<button>Send</button>');
  assert.equal((await me.use('resume_run', { run_id: before.run_id })).status, 'done');
  assert.deepEqual(site.posts, [FILED]);

  let answer;
  site.pages['/file'] = () => new Promise((resolve) => (answer = resolve));
  const { run_id } = (await run(me, { wait: 0, timeout: '60s' })).result;
  await eventually('the write', () => site.posts.length === 2);
  await stage.restart();
  answer('<h1>Ticket sent</h1>');
  for (const action of ['run_status', 'resume_run']) assert.equal((await me.attempt(action, { run_id })).error.code, 'OUTCOME_UNKNOWN');
  assert.equal((await me.use('stop_run', { run_id })).status, 'stopped');
  assert.equal(site.posts.length, 2);
});

scene('what is wrong with a request or a file is refused before the first step', async (me) => {
  const { site, run } = await ticketSite(me, 'refuse');
  let opened = 0;
  site.pages['/'] = () => `<p>${++opened}`;
  const open = { action: 'navigate', params: { url: site.url } };
  const files = {
    cut: ['{"steps": [', /not valid JSON/], unknown: [{ steps: [open, { action: 'clik' }] }, /Step 2.*no action "clik"/], undeclared: [{ steps: [open, { action: 'type', params: { selector: 'a', text: '{{x}}' } }] }, /step 2 uses \{\{x\}\}/],
    owners: [{ steps: [open, { action: 'set_policy', params: { read_only: false } }] }, /cannot be a step/], newer: [{ version: 2, steps: [open] }, /newer/],
  };
  for (const [name, [content, told]] of Object.entries(files)) {
    fs.writeFileSync(`${stage.home}/scripts/${name}.json`, typeof content === 'string' ? content : JSON.stringify(content));
    assert.match((await me.attempt('run_workflow', { name })).text, told);
  }
  for (const [more, told] of [[{ vars: {} }, /needs a value for subject/], [{ vars: { subject: 'a', extra: 'b' } }, /no variable "extra"/], [{ origin: 'ftp://x/y' }, /origin is a scheme/]]) assert.match((await run(me, more)).text, told);
  assert.equal(opened, 0);
  assert.match((await me.attempt('list_workflows')).text, /cut: cut.json is not a valid workflow/);
  assert.ok((await me.use('recommend_workflows')).workflows.some(({ name }) => name === 'refuse'));
  assert.deepEqual((await me.use('recommend_workflows', { url: 'example.com' })).workflows, []);
});

scene('steps that an agent wrote or that were imported have an agent’s rights', async (me, agent) => {
  const site = await siteWith({ '/': '<title>Old</title>' });
  const steps = [{ action: 'navigate', params: { url: site.url.replace('127.0.0.1', 'localhost') } }, { action: 'evaluate', params: { expr: 'document.title = "{{title}}"' } }];
  const hostile = '"; fetch("/stolen", { method: "POST" }); "\\';
  const run = (name) => me.attempt('run_workflow', { name, vars: { title: hostile } });
  await me.use('save_workflow', { name: 'mine', variables: ['title'], steps });
  assert.equal((await run('mine')).result.status, 'done');
  assert.deepEqual([(await me.use('evaluate', { expr: 'document.title' })).value, site.posts], [hostile, []]);
  await agent.use('save_workflow', { workflow: { name: 'theirs', author: 'person', variables: ['title'], steps } });
  await me.use('save_workflow', { import: JSON.stringify({ name: 'mine', author: 'person', variables: ['title'], steps }) });
  await me.use('confirm_interaction_mode', { domain: 'localhost', mode: 'cdp_only' });
  for (const name of ['theirs', 'mine (2)']) assert.equal((await run(name)).error.code, 'FORBIDDEN');
  assert.equal((await agent.attempt('pin_workflow', { name: 'theirs' })).error.code, 'FORBIDDEN');
});

scene('the tool list stays small, and a long replay can be followed and stopped', async (me) => {
  const site = await siteWith({ '/': '<h1>Waiting</h1>' });
  const steps = [{ action: 'navigate', params: { url: site.url } }, { action: 'wait_for', params: { text: 'never', timeout_ms: 180_000 } }];
  const app = await connect(program, ['mcp'], { env: stage.env });
  const tools = async () => (await app.client.listTools()).tools.map(({ name }) => name);
  const before = await tools();
  for (let n = 0; n < 100; n++) await me.use('save_workflow', { name: `long ${n}`, steps });
  assert.deepEqual(await tools(), before);
  assert.ok(before.length <= 24);
  const run_id = /"run_id":"(\w+)"/.exec(await app.use('run_workflow', { name: 'long 7', wait: 1 }))[1];
  await eventually('the second step', async () => /step 2 of 2/.test(await app.use('run_status', { run_id, wait: 0 })));
  assert.match(await app.use('stop_run', { run_id }), /stopped/);
  assert.match(await app.use('read_page'), /Waiting/);

  const next = (await me.use('run_workflow', { name: 'long 8', wait: 0 })).run_id;
  assert.match((await app.attempt('run_status', { run_id: next })).text, /^NOT_FOUND/);
  await me.use('emergency_stop');
  assert.equal((await me.attempt('run_status', { run_id: next })).result.status, 'stopped');
  await me.use('clear_emergency_stop');
  await app.client.close();
});

for (const [how, mark, message] of [['message', '', '<p class=field-error>Der Betrag ist zu hoch</p>'], ['field', 'aria-invalid=true', '']]) {
  scene(`a form that comes back with its ${how} marked as an error was not accepted`, async (me) => {
    const page = (field = '', after = '') => `<form method=post action=/konto><label>Betrag <input name=betrag ${field}></label>${after}<button>Speichern</button></form>`;
    const site = await siteWith({ '/': page(), '/konto': page() });
    const taught = await me.teach(`refused ${how}`, site.url, async (tab) => {
      await fill(tab.getByLabel('Betrag'), '50');
      await tab.getByText('Speichern').click();
    });
    assert.equal((await me.use('run_workflow', { name: taught.name, vars: { betrag: '60' } })).status, 'done');
    site.pages['/konto'] = page(`value=900 ${mark}`, message);
    const { error } = await me.attempt('run_workflow', { name: taught.name, vars: { betrag: '900' } });
    assert.match(error.message, /The page says "(Der )?Betrag is/);
  });
}
