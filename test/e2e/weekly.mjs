// "Every week, download each new invoice and list them in a sheet", from an empty home and in Studio alone.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import { billing, invoice } from '../support/billing.mjs';
import { eventually, execute } from '../support/index.mjs';
import { openStudio } from '../support/studio.mjs';
import { banner, leave, tabAt } from './person.mjs';

const [program] = process.argv.slice(2);
const { HOME } = process.env;
// Nothing says that this button leads to the next page.
const site = await billing(12, (at, last) => (at < last ? `<button onclick="location.search = 'page=${at + 1}'">Onward</button>` : ''));
execFileSync(program, ['daemon', 'start']);
await execute('save_studio_progress', { step: 3, finished: false, seen: ['tips', 'workflows'], theme: 'system' });
const { link, browser, page, faults, button, sees, check, field, panel, toggle, submit } = await openStudio(program);
const save = async () => {
  await page.getByRole('dialog').last().getByRole('button', { name: 'Save' }).click();
  await button('Save').waitFor({ state: 'detached' });
};

await page.goto(link());
await button('Teach a task').click();
await field('Name of the task').fill('Invoices');
await field('Address where it begins').fill(site.url);
await page.keyboard.press('Enter');
await sees('Ready to record');
const tab = await tabAt(site.url);
await banner(tab, 'Start');
await sees('Recording “Invoices”');
await tab.getByText('Download').first().click();
await panel('Steps so far').getByText('save the file').waitFor();
await banner(tab, 'Do this for every row');

await sees('It is about to go through 5 rows');
await sees('If “Onward” shows more rows, point at it first.');
await check('w0-unsure');
await button('Point at “Next”').click();
await tab.getByText('Click what leads to the next page').waitFor();
await tab.getByText('Onward').click();
await sees('It is about to go through 12 rows');
await button('Only some rows…').click();
await page.getByLabel('Only where…').check();
await field('Column').selectOption('Status');
await field('Value').fill('unpaid');
await check('w1-rows');
await save();
await sees('It is about to go through 8 rows');
await page.getByRole('img', { name: /framed in blue/ }).waitFor();
await check('w2-preview');
assert.deepEqual(site.did.splice(0), ['download 1001']);
await button('Try the first row').click();
await panel('Run it').getByText('1 row done').waitFor();

// The row that was tried before the files had a name and a place is filed like the rest, and a file that is there stays one.
await button('Show the rows').click();
await sees('It is about to go through 8 rows');
await button('Files…').click();
await page.getByLabel('Number').check();
await field('Put it in this folder').fill('Bills');
await save();
await panel('Changes').getByText('Changed step 4').waitFor();
await button('Close').click();
await button('Try one row').click();
await eventually('the first file', () => fs.existsSync(`${HOME}/Bills/INV-1001.txt`));
await panel('Run it').getByText('1 row done').waitFor();
assert.deepEqual(site.did.splice(0), ['download 1001', 'download 1001']);
await button('Run').click();
await panel('Run it').getByText('8 rows done, 4 filtered out').waitFor();
await page.getByRole('cell', { name: 'INV-1011', exact: true }).waitFor();
await check('w3-results');
const unpaid = site.all.filter(({ status }) => status === 'Unpaid');
assert.deepEqual(fs.readdirSync(`${HOME}/Bills`), unpaid.map(({ number }) => `${number}.txt`));

await toggle('Run it on a schedule');
await field('How often').selectOption('Every week');
await page.getByLabel('Add the results to one spreadsheet').check();
await check('w4-schedule');
await submit();
await page.reload();
await sees('Every Monday');
const { schedule } = (await execute('studio_workflows')).result.workflows[0];
assert.deepEqual([schedule.only_new, schedule.output], [true, '~/Downloads/Invoices.xlsx']);
site.all.unshift(invoice(13));
await button('Run').click();
await panel('Run it').getByText('1 row done, 8 done before').waitFor();
assert.deepEqual(site.did.sort(), [...unpaid, invoice(13)].map(({ id }) => `download ${id}`));
const kept = (await execute('studio_files')).result.files.map(({ name }) => name);
assert.deepEqual(['INV-1013.txt', 'Invoices.xlsx'].filter((name) => !kept.includes(name)), []);
const { path } = (await execute('export_workflow', { name: 'Invoices' })).result;
await execute('save_workflow', { workflow: JSON.parse(fs.readFileSync(path, 'utf8')), name: 'Copy' });
assert.equal((await execute('get_workflow', { name: 'Copy' })).result.workflow.schedule.every, 'week');
assert.equal((await execute('studio_workflows')).result.workflows.find(({ name }) => name === 'Copy').schedule, undefined);

// A loop that writes says how many rows it will change, and where its list ends is asked once for each button under it.
let foot = '<button>Print</button>';
const short = await billing(3, () => foot);
await execute('save_workflow', { name: 'Reminders', steps: [{ action: 'navigate', params: { url: short.url } },
  { for_each: { rows: 'table', next: 'auto' }, steps: [{ action: 'click', params: { selector: 'text=Remind' } }] }] });
await page.goto('about:blank');
await page.goto(link());
await button('Workflows').click();
await page.getByRole('button', { name: /^Reminders/ }).click();
await button('Run').click();
await sees('It is about to change 3 rows');
await button('Do all 3').click();
await panel('Run it').getByText('3 rows done').waitFor();
// The count is there before the list's end has been looked at.
await button('Run').and(page.locator('[aria-disabled=false]')).waitFor();
foot += ' <button>Help</button>';
await button('Run').click();
await sees('Does one of those lead to more rows?');
await check('w5-unended');
await button('No, that is all').click();
await panel('Run it').getByText('0 rows done, 3 done before').waitFor();
await button('No, that is all').waitFor({ state: 'detached' });
assert.deepEqual((await execute('get_workflow', { name: 'Reminders' })).result.workflow.steps[1].for_each.not_next, ['Print', 'Help']);
assert.deepEqual(faults, []);
await Promise.all([browser.close(), leave()]);
