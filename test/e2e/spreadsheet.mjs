// Drops a spreadsheet on a workflow in Studio, matches its columns, tries a row, runs the rest and retries the failures.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import { execute } from '../support/index.mjs';
import { siteWith } from '../support/stage.mjs';
import { openStudio } from '../support/studio.mjs';

const [program] = process.argv.slice(2);
execFileSync(program, ['daemon', 'start', '--headless']);
await execute('save_studio_progress', { step: 3, finished: true, seen: ['tips', 'workflows'], theme: 'system' });
const plants = ['Fern', 'Cactus', 'Ivy'];
const site = await siteWith({
  '/': () => `<form method=post action=/order><input name=code><select name=plant>${plants.map((plant) => `<option>${plant}`).join('')}</select><button>Order</button></form>`,
  '/order': (_url, _request, body) => (body.includes('013') ? { status: 422, text: 'No' } : '<h1>Thanks</h1>'),
});
const steps = [['navigate', { url: site.url }], ['type', { selector: 'input', text: '{{code}}' }], ['select', { selector: 'select', value: '{{plant}}' }], ['click', { selector: 'button' }]];
await execute('save_workflow', { name: 'Order plants', variables: ['code', 'plant'], steps: steps.map(([action, params]) => ({ action, params })) });

const { link, browser, page, faults, button, sees, check, field, dialog } = await openStudio(program);
await page.goto(link());
await button('Workflows').click();
await page.getByText('Order plants').click();
await sees('Drop a spreadsheet here');
await page.evaluate((text) => {
  const dataTransfer = new DataTransfer();
  dataTransfer.items.add(new File([text], 'March <b>.csv'));
  document.body.dispatchEvent(new DragEvent('drop', { dataTransfer, bubbles: true, cancelable: true }));
}, 'Orders for March;\n\nOrder no.;PLANT\n007;Fern\n010;Palm\n013;Ivy\n020;Cactus\n');
await sees('has 4 rows');
assert.equal(await page.getByLabel(/Column for Plant/i).inputValue(), 'PLANT');
await page.getByLabel(/Column for Code/i).selectOption('Order no.');
await sees('First row: 007');
await check('s1-columns');

await button('Try the first row').click();
await sees('The trial is over');
assert.deepEqual(site.posts, ['/order code=007&plant=Fern']);
await check('s2-trial');
await button('Run the rest').click();
await button('Retry 1 failed row').waitFor();
await sees('It was sent, so look on the site first.');
await check('s3-failures');

plants.push('Palm');
await button('Retry 1 failed row').click();
await page.getByRole('status').getByText('3 of 4 rows done, 1 failed').waitFor();
assert.deepEqual(site.posts.map((post) => /\d+/.exec(post)[0]).sort(), ['007', '010', '013', '020']);
await button('Save the results').click();
await sees('Order plants results.csv');
assert.match(fs.readFileSync(`${process.env.HOME}/Downloads/Order plants results.csv`, 'utf8'), /done.*007.*done.*010.*failed.*013.*done.*020/s);
await field('Which rows').selectOption('Failed');
await page.getByRole('cell', { name: '007' }).waitFor({ state: 'detached' });
await button('Correct: row 6').click();
await dialog.getByLabel('Code').fill('014');
await button('Do it again').click();
await page.getByRole('status').getByText('4 of 4 rows done').waitFor();
assert.equal(site.posts.at(-1), '/order code=014&plant=Ivy');

const refused = await execute('dispatch', { script: 'Order plants', items: [{ code: '0130', plant: 'Ivy' }] });
await button('It is done: row 1').click();
await page.getByRole('status').getByText('1 of 1 row done').waitFor();
assert.deepEqual([(await execute('run_status', { run_id: refused.result.run_id })).result.status, site.posts.length], ['done', 6]);
assert.equal((await execute('export_results', { run_id: 'none' })).error.code, 'NOT_FOUND');
assert.deepEqual(faults, []);
await browser.close();
