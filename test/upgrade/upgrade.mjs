// Stores one of everything with a released program, kills it, and uses all of it with the current one.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import { after, test } from 'node:test';
import { fill, openStage, siteWith } from '../support/stage.mjs';

const [released, current] = process.argv.slice(2);
const stage = await openStage(released);
after(() => stage.close());
const [me, agent] = [stage.caller('cli'), stage.caller('app', 'agent')];
const text = async (action, params) => JSON.stringify(await me.use(action, params));
const form = (button) => `<h1>Tickets</h1><form method=post action=/file><label>Subject <input name=subject></label><button>${button}</button></form>`;
const site = await siteWith({
  '/': form('Send'),
  '/file': '<h1>Ticket sent</h1>',
  '/login': '<form method=post action=/in><label>Email <input name=email type=email></label><label>Password <input name=pw type=password></label><button>Sign in</button></form>',
  '/shown': '<p>Your key is correct-horse-battery</p>',
});

await me.use('set_settings', { profile: 'default', window: 'headless' });
await me.use('confirm_interaction_mode', { domain: '127.0.0.1', mode: 'cdp_only' });
await me.use('confirm_interaction_mode', { domain: 'example.com', mode: 'denied' });
await me.use('set_policy', { blocked_selectors: ['.danger'] });
await me.use('secret_set', { name: 'desk', domain: '127.0.0.1', value: 'correct-horse-battery' });
await me.use('set_answer', { label: 'Email', answer: 'ada@example.com' });
await me.use('set_answer', { label: 'Password', answer: '{{secret.desk}}' });
await me.use('remember', { key: 'colour', value: 'teal' });
await me.use('tokens_issue', { label: 'laptop' });
await me.teach('Ticket', site.url, async (tab) => {
  await fill(tab.getByLabel('Subject'), 'Lamp');
  await tab.getByRole('button', { name: 'Send' }).click();
  await tab.getByText('Ticket sent').waitFor();
});
await me.use('schedule_workflow', { name: 'Ticket', every: 'week', on: 'sunday', at: '03:00', vars: { subject: 'Weekly' } });
await me.use('pin_workflow', { name: 'Ticket' });
await agent.use('navigate', { url: site.url });
await agent.use('type', { selector: 'input', text: 'Desk', intent: 'the subject' });
const { task_id } = await agent.use('start_task', { goal: 'Look around' });
const items = ['A', 'B', 'C'].map((subject) => ({ vars: { subject } }));
const rows = (await stage.caller('rows').attempt('dispatch', { script: 'Ticket', items, limit: 1, concurrency: 1 })).result;
site.pages['/'] = form('Raise');
const paused = (await me.attempt('run_workflow', { name: 'Ticket', vars: { subject: 'Door' }, timeout: '3s' })).result;
assert.deepEqual([rows.status, paused.status], ['paused', 'paused']);

await stage.restart(current);
site.posts.length = 0;

test('nothing is damaged, and the settings and guards are as they were', async () => {
  assert.deepEqual((await me.use('studio_state')).notices, []);
  assert.deepEqual(fs.readdirSync(stage.home).filter((name) => name.includes('damaged')), []);
  assert.equal((await me.use('get_settings')).window, 'headless');
  const { modes, blocked_selectors, approvals } = await me.use('get_policy');
  assert.deepEqual([modes, blocked_selectors, approvals], [{ '127.0.0.1': 'cdp_only', 'example.com': 'denied' }, ['.danger'], 'owner']);
});

test('the log, notes, tokens, intents, tasks and traces are there', async () => {
  assert.match(await text('get_action_log', { limit: 200 }), /pin_workflow/);
  assert.match(await text('recall', { key: 'colour' }), /teal/);
  assert.match(await text('tokens_list'), /laptop/);
  assert.match(await text('get_selector_cache'), /the subject/);
  assert.match(await text('get_task', { task_id }), /Look around/);
  assert.match(await text('analyze_traces', { task: 'Ticket' }), /subject/i);
});

test('the schedule and the tool stand', async () => {
  const [{ pinned, schedule }] = (await me.use('studio_workflows')).workflows.filter(({ name }) => name === 'Ticket');
  assert.deepEqual([pinned, schedule.every, schedule.vars], [true, 'week', { subject: 'Weekly' }]);
});

test('paused runs go on where they were, and the workflow runs', async () => {
  site.pages['/'] = form('Send');
  assert.equal((await me.use('resume_run', { run_id: paused.run_id })).status, 'done');
  assert.equal((await me.use('resume_run', { run_id: rows.run_id })).status, 'done');
  assert.equal((await agent.use('workflow_ticket', { subject: 'Tool' })).status, 'done');
  assert.deepEqual(site.posts, ['Door', 'B', 'C', 'Tool'].map((subject) => `/file subject=${subject}`));
  assert.equal((await me.attempt('dispatch', { script: 'Ticket', items: items.slice(0, 1) })).status, 'error', 'a row was sent again unasked');
});

test('the workflow has learned from its trace what a success is', async () => {
  site.pages['/file'] = '<h1>Ticket sent to nobody: the desk is shut</h1>';
  const { error } = await me.attempt('run_workflow', { name: 'Ticket', vars: { subject: 'Late' }, timeout: '2s' });
  assert.match(error?.message, /the desk is shut/);
});

test('answers fill a form, and the secret is typed and hidden', async () => {
  assert.doesNotMatch((await agent.attempt('navigate', { url: `${site.url}/shown` })).text, /correct-horse/);
  await agent.use('navigate', { url: `${site.url}/login` });
  await agent.use('autofill');
  await agent.use('click', { selector: 'button' });
  assert.equal(site.posts.at(-1), '/in email=ada%40example.com&pw=correct-horse-battery');
});
