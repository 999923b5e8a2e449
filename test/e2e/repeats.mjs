// Drops a spreadsheet a second time in Studio, and its results file, and deletes a workflow in the middle of its rows.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import { execute } from '../support/index.mjs';
import { siteWith } from '../support/stage.mjs';
import { openStudio } from '../support/studio.mjs';

const [program] = process.argv.slice(2);
execFileSync(program, ['daemon', 'start', '--headless']);
await execute('save_studio_progress', { step: 3, finished: true, seen: ['tips', 'workflows'], theme: 'system' });
const site = await siteWith({
  '/': () => '<form method=post action=/order><input name=code><button>Order</button></form>',
  '/order': (_url, _request, body) => (body.includes('lost') ? { status: 504, text: 'Gateway timeout' } : '<h1>Thanks</h1>'),
});
const steps = [['navigate', { url: site.url }], ['type', { selector: 'input', text: '{{code}}' }], ['click', { selector: 'button' }]];
await execute('save_workflow', { name: 'Order', variables: ['code'], steps: steps.map(([action, params]) => ({ action, params })) });
const sent = () => site.posts.splice(0).map((post) => post.split('=')[1]).sort();

const { link, browser, page, faults, button, sees, check, panel } = await openStudio(program);
async function runAll(name, text) {
  await sees('Drop a spreadsheet here');
  await page.evaluate(([name, text]) => {
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File([text], name));
    document.body.dispatchEvent(new DragEvent('drop', { dataTransfer, bubbles: true, cancelable: true }));
  }, [name, text]);
  await button('Run all').click();
}
await page.goto(link());
await button('Workflows').click();
await page.getByText('Order', { exact: true }).click();
await runAll('March.csv', 'Code\na\nlost\nb\n');
await sees('2 of 3 rows done, 1 unsure');
await panel('Runs').getByText('Unsure', { exact: true }).waitFor();
await check('r1-unsure');
assert.deepEqual(sent(), ['a', 'b', 'lost']);
const results = fs.readFileSync((await execute('list_runs')).result.runs[0].results_file, 'utf8');

await runAll('March, more.csv', 'Note,Code\nx,b\nx,c\nx,lost\nx,a\n');
await sees('2 rows are done already.');
await check('r2-asked');
await button('Run only the new row').click();
await sees('1 of 4 rows done, 3 skipped as sent before');
assert.deepEqual(sent(), ['c']);

await runAll('Order results.csv', results);
await sees('No row is new.');
await button('Run all 3 again').click();
await page.getByRole('status').getByText('2 of 3 rows done, 1 unsure').waitFor();
assert.deepEqual(sent(), ['a', 'b', 'lost']);

await runAll('Many.csv', ['Code', ...Array.from({ length: 2000 }, (_, n) => `n${n}`)].join('\n'));
await sees('of 2000 rows done');
await button('Delete').click();
await button('Delete it').click();
await sees('Its run was stopped.');
await check('r3-deleted');
assert.equal((await execute('list_runs')).result.runs[0].status, 'stopped');
assert.deepEqual(faults, []);
await browser.close();
