// Teaches, runs, mends, edits, schedules and shares workflows in Studio. A second connection to the
// daemon's browser plays the person, and the site says what really happened.
import { ToolListChangedNotificationSchema } from '@modelcontextprotocol/sdk/types.js';
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import { connect, eventually, execute } from '../support/index.mjs';
import { openStudio } from '../support/studio.mjs';
import { HOSTILE, mood, orders, site } from './nursery.mjs';
import { attach, banner, leave, tabAt } from './person.mjs';

const [program] = process.argv.slice(2);
const { HOME, SCREENSHOTS } = process.env;
execFileSync(program, ['daemon', 'start']);
await execute('save_studio_progress', { step: 3, finished: false, seen: ['tips', 'workflows'], theme: 'system' });
const { link, browser, page, faults, button, sees, check, dialog, field, panel, toggle, submit, choose } = await openStudio(program);
const paused = page.getByRole('group', { name: / at step / });
const kept = async (name) => (await execute('studio_workflows')).result.workflows.find((one) => one.name === name);
const sentences = async (name) => (await execute('get_workflow', { name })).result.sentences.map(({ text }) => text);

async function run(values) {
  for (const [label, value] of Object.entries(values)) await field(label).fill(value);
  await button('Run').click();
}
/** The site must get this one order, and Studio must say that the run is done. */
async function ordered(order) {
  await eventually(`the order ${JSON.stringify(order)}`, () => orders.length);
  await panel('Run it').getByText(/steps were done/).waitFor();
  assert.deepEqual(orders.splice(0), [order]);
}
async function teach(name, path) {
  await field('Name of the task').fill(name);
  await field('Address where it begins').fill(site.replace('http://', '') + path);
  await page.keyboard.press('Enter');
  await sees(`Ready to record “${name}”`);
  return tabAt(site + path);
}
const photograph = (tab, name) => SCREENSHOTS && tab.screenshot({ path: `${SCREENSHOTS}/${name}.png` });

// Teaching, from the last step of the first run.
await page.goto(link());
await button('Teach a task').click();
await sees('What would you like to teach?');
await check('t1-teach');
await button('Workflows').click();
await sees('No workflows yet');
await check('t1-empty');
await page.getByRole('main').getByRole('button', { name: 'Teach a task' }).click();
await button('Got it').click();
await button('Practise').click();
await sees('Ready to record “Buy a plant”');
await banner(await tabAt('practice.localhost'), 'Start');
await button('Save').click();
await page.getByRole('alert').getByText('Nothing was recorded').waitFor();
const tab = await teach('Order a plant', '/');
await check('t2-ready');
await photograph(tab, 't2-banner-idle');
await banner(tab, 'Start');
await sees('Recording “Order a plant”');
await tab.getByLabel('Message').click();
await tab.keyboard.type('Happy spring');
await panel('Steps so far').getByText('Type “Happy spring” into “Message”').waitFor();
await tab.getByRole('row', { name: 'Cactus' }).getByRole('button').click();
await tab.getByRole('button', { name: 'Place order' }).click();
await tab.getByText('Thank you').waitFor();
for (const [kind, selector] of [['value', '#stock'], ['list', 'li >> nth=0']]) {
  await banner(tab, `Return a ${kind}`);
  await tab.getByText(`Click the ${kind}`).waitFor();
  await tab.locator(selector).click();
}
await panel('Steps so far').getByRole('listitem').nth(5).waitFor();
await check('t2-recording');
await photograph(tab, 't2-banner');
await button('Activity').click();
await sees('6 steps so far');
await banner(tab, 'Done');
await page.getByRole('heading', { name: 'Order a plant' }).waitFor();
await panel('Steps').getByText('in the row of “Cactus”').waitFor();
await check('t3-saved');
orders.length = 0;

// A picked text becomes a variable, and a run gives back what was pointed at.
await button('Edit').click();
await button('Change step 3').press('Enter');
await field('Ask for something in place of “Cactus” at each run').check();
await field('What to call it').fill('Plant');
await check('t4-step');
await submit();
await check('t4-editing');
await button('Done editing').click();
await run({ Message: HOSTILE, Plant: 'Fern' });
await ordered({ plant: 'Fern', message: HOSTILE });
await panel('Run it').getByText('42', { exact: true }).waitFor();
await panel('Run it').getByRole('cell', { name: HOSTILE }).waitFor();
await check('t5-done');

// A mistyped value is put right on the card.
await run({ Message: 'Typo', Plant: 'Sunflour' });
await paused.getByText(/No row shows .Sunflour/).waitFor();
await button('Use another value').click();
await dialog.getByLabel('Plant').fill('Sunflower');
await check('t6-value');
await button('Go on with it').click();
await ordered({ plant: 'Sunflower', message: 'Typo' });

// After a redesign it pauses. It learns from pointing, and unlearns by Undo.
mood.redesigned = true;
await run({ Message: 'Second', Plant: 'Sunflower' });
await paused.getByRole('img').waitFor();
await paused.getByText('Place order').first().waitFor();
await check('t6-paused');
await paused.getByRole('img').click();
await check('t6-picture');
await page.keyboard.press('Escape');
assert.deepEqual(orders, []);
await button('Point at it').click();
await tab.getByText('Click the right thing').waitFor();
await check('t6-pointing');
await photograph(tab, 't6-banner');
await tab.getByRole('button', { name: 'By bicycle' }).click();
await ordered({ plant: 'Sunflower', message: 'Second' });
await panel('Changes').getByText('Learned the element of step 4').waitFor();
await run({ Message: 'Third' });
await ordered({ plant: 'Sunflower', message: 'Third' });
await button('Undo the last').click();
await panel('Changes').getByText('Learned').waitFor({ state: 'detached' });
await run({});
await button('See likely ones').click();
await dialog.getByRole('img').waitFor();
await check('t6-likely');
await dialog.getByRole('button', { name: /By bicycle/ }).click();
await ordered({ plant: 'Sunflower', message: 'Third' });
await panel('Changes').getByText('Learned the element of step 4').waitFor();
await button('Undo the last').click();
await panel('Changes').getByText('Learned').waitFor({ state: 'detached' });
await run({});
await paused.waitFor();
await button('Sites').click();
await paused.getByRole('button', { name: 'Stop this run' }).click();
await paused.waitFor({ state: 'detached' });
await button('Workflows').click();
await page.getByRole('button', { name: /Order a plant.*Stopped/ }).click();
await page.getByRole('button', { name: /^Stopped at step 4 of 6/ }).click();
await dialog.getByRole('img').waitFor();
await check('t7-history');
await page.keyboard.press('Escape');

// A step that was sent is repeated only when the person says so, and a login is theirs.
Object.assign(mood, { redesigned: false, closed: true });
await run({ Message: 'Fourth', Plant: 'Fern' });
await button('It worked, go on').waitFor();
await check('t8-sent');
mood.closed = false;
await button('Do it again').click();
await ordered({ plant: 'Fern', message: 'Fourth' });
mood.signedOut = true;
await run({ Message: 'Fifth' });
await sees('“Order a plant” needs you');
await check('t8-login');
await tab.getByRole('button', { name: 'Sign in' }).click();
await ordered({ plant: 'Fern', message: 'Fifth' });

// The switch makes it a tool, which an AI app is told of.
const app = await connect(program, ['mcp'], { name: 'claude-ai' });
let tools = [];
app.client.setNotificationHandler(ToolListChangedNotificationSchema, async () => (tools = (await app.client.listTools()).tools.map(({ name }) => name)));
await execute('confirm_interaction_mode', { domain: '127.0.0.1', mode: 'cdp_only' });
await toggle('Show it to AI apps as a tool');
await eventually('the tool', () => tools.includes('workflow_order_a_plant'));
assert.match(await app.use('workflow_order_a_plant', { message: 'By tool', plant: 'Cactus' }), /Done: all 6 steps/);
assert.deepEqual(orders.splice(0), [{ plant: 'Cactus', message: 'By tool' }]);

// The schedule and the tool outlast edits, a new name and a deletion that is undone.
const later = `${String((new Date().getHours() + 12) % 24).padStart(2, '0')}:30`;
await toggle('Run it on a schedule');
await field('How often').selectOption('week');
await field('Day').selectOption('friday');
for (const [label, value] of Object.entries({ Time: later, Message: 'Weekly', Plant: 'Fern' })) await field(label).fill(value);
await check('t9-schedule');
await submit();
await sees('Every Friday at');
await button('Edit').click();
await button('Change “Message”').click();
await field('What to call it').fill('Card text');
await check('t9-variable');
await submit();
await button('Change “Plant”').click();
await field('Do not ask: always use the same value').check();
await field('Its value').fill('Sunflower');
await submit();
await button('Move step 2 down').press('Enter');
await page.locator('[aria-label="Move step 3 down"]:focus').waitFor();
await button('Remove step 6').click();
await button('Remove step 5').and(page.locator(':focus')).waitFor();
await button('Change step 1').click();
await field('Address').fill(`${site}/?from=studio`);
await submit();
const checks = async () => (await execute('get_workflow', { name: 'Order a plant' })).result.sentences[3].checks;
const before = await checks();
await button('Change step 4').click();
await dialog.getByRole('group').getByRole('checkbox').first().uncheck();
await submit();
assert.deepEqual((await checks()) ?? [], before.slice(1));
await button('Rename or describe').click();
await field('Name').fill('Send flowers');
await field('Description').fill(HOSTILE);
await submit();
await page.getByRole('heading', { name: 'Send flowers' }).waitFor();
await page.getByRole('button', { name: /^All 6 steps were done/ }).first().waitFor();
await eventually('the renamed tool', () => tools.includes('workflow_send_flowers') && !tools.includes('workflow_order_a_plant'));
await button('Delete').click();
await button('Delete it').click();
await sees('“Send flowers” was deleted');
await check('t10-deleted');
await button('Undo').click();
await sees('Every Friday at');
const { pinned, schedule, description } = await kept('Send flowers');
assert.deepEqual([pinned, schedule.at, schedule.vars, description], [true, later, { card_text: 'Weekly' }, HOSTILE]);
assert.deepEqual((await sentences('Send flowers')).slice(0, 3), [`Open ${site}/?from=studio`, 'Click “Choose” in the row of “Sunflower”', 'Type {{card_text}} into “Message”']);
await run({ 'Card text': 'Edited' });
await ordered({ plant: 'Sunflower', message: 'Edited' });
await check('t10-detail');
await toggle('Show it to AI apps as a tool');
await eventually('the tool go', () => !tools.includes('workflow_send_flowers'));
await toggle('Run it on a schedule');
await eventually('the schedule go', async () => !(await kept('Send flowers')).schedule);

// Export and import. What is imported asks before it acts on another site.
await button('Export').click();
await sees('Saved as');
await button('All workflows').click();
fs.writeFileSync(`${HOME}/notes.json`, 'not a workflow');
await choose('Import', `${HOME}/notes.json`);
await page.getByRole('alert').getByText('not a valid workflow').waitFor();
await choose('Import', `${HOME}/Downloads/Send flowers.json`);
await page.getByRole('heading', { name: 'Send flowers (2)' }).waitFor();
assert.deepEqual(await sentences('Send flowers (2)'), await sentences('Send flowers'));
await page.getByText('Advanced').click();
await run({ 'Card text': 'Imported', 'Run it on another site': site.replace('http://127.0.0.1', 'localhost') });
await sees('A workflow asks for permission');
await check('t11-permission');
await button('Allow').click();
await button('Allow').waitFor({ state: 'detached' });
await run({});
await ordered({ plant: 'Sunflower', message: 'Imported' });

// A secret is kept without harm to another site's, and a file is chosen.
await execute('secret_set', { name: 'password', domain: 'example.com', value: 'of-another-site' });
fs.writeFileSync(`${HOME}/permit.txt`, 'Granted');
await button('Teach a task').click();
const papers = await teach('Hand in papers', '/papers');
await banner(papers, 'Start');
await sees('Recording “Hand in papers”');
await papers.getByLabel('Password').click();
await papers.keyboard.type('first-secret');
await attach(papers, '#permit', `${HOME}/permit.txt`);
await papers.getByRole('button', { name: 'Hand in' }).click();
await papers.getByText('Thank you').waitFor();
await button('Save').click();
await page.getByRole('heading', { name: 'Hand in papers' }).waitFor();
orders.length = 0;
assert.equal(await field('Password').getAttribute('type'), 'password');
await choose('Choose a file for Permit', `${HOME}/permit.txt`);
await sees('A copy of permit.txt');
await page.getByLabel(/^Keep this secret/).check();
await run({ Password: 'second-secret' });
const handedIn = { code: 'second-secret', file: 'permit.txt', text: 'Granted' };
await ordered(handedIn);
await page.getByPlaceholder('Kept.').waitFor();
await check('t12-secret');
await run({});
await ordered(handedIn);
assert.deepEqual((await execute('secret_list')).result.secrets.map(({ domain }) => domain).sort(), ['127.0.0.1', 'example.com']);

// An AI app's demonstration shows too, with its gaps, and waits to be saved.
await app.use('observe_start', { task: 'Look at papers', url: `${site}/papers?again` });
await button('See the steps').click();
const shown = await tabAt('?again');
await banner(shown, 'Start');
await sees('Recording “Look at papers”');
await shown.getByLabel('Password').click();
await shown.keyboard.type('third-secret');
await panel('Steps so far').getByText('into “Password”').waitFor();
await shown.close();
await sees('The tab was closed before Done was pressed');
await check('t14-gap');
assert.match(await app.use('observe_stop'), /^Saved/m);

// What the first run invites the person to try.
await button('Practise').click();
await sees('Ready to record “Buy a plant”');
const shop = await tabAt('practice.localhost');
await banner(shop, 'Start');
await sees('Recording “Buy a plant”');
await shop.getByLabel('Gift note').nth(1).click();
await shop.keyboard.type('For the desk');
await shop.getByRole('button', { name: 'Add to basket' }).nth(1).click();
await banner(shop, 'Done');
await run({ 'Gift note': 'For the hall' });
await shop.getByText('Cactus, with the note “For the hall”').waitFor();
await panel('Run it').getByText(/steps were done/).waitFor();
await photograph(page, 't15-practice');

// What a demonstration could not tell is asked.
await button('Workflows').click();
await page.getByRole('main').getByRole('button', { name: 'Teach a task' }).click();
const doubtful = await teach('Note and order', '/?again');
await banner(doubtful, 'Start');
await sees('Recording “Note and order”');
await doubtful.getByLabel('Message').click();
await doubtful.keyboard.type('Cactus care');
await doubtful.getByRole('row', { name: 'Cactus' }).getByRole('button').click();
await banner(doubtful, 'Done');
const question = page.getByRole('group', { name: 'A question about step' });
await question.waitFor();
await check('t15-question');
await question.getByRole('button', { name: 'No' }).click();
await question.waitFor({ state: 'detached' });
assert.match((await sentences('Note and order')).at(-1), /Cactus/);

await button('Activity').click();
await page.getByRole('searchbox').fill('Hand in papers');
await sees('You ran the steps of “Hand in papers”');
await page.getByRole('searchbox').fill('');
await check('t15-activity');
await app.client.close();
assert.deepEqual(faults, []);
await Promise.all([browser.close(), leave()]);
