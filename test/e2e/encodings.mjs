// Drops a spreadsheet that is not UTF-8 on a workflow in Studio, picks how it reads, and finds the choice remembered.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { execute } from '../support/index.mjs';
import { siteWith } from '../support/stage.mjs';
import { openStudio } from '../support/studio.mjs';

const [program] = process.argv.slice(2);
execFileSync(program, ['daemon', 'start', '--headless']);
await execute('save_studio_progress', { step: 3, finished: true, seen: ['tips', 'workflows'], theme: 'system' });
const site = await siteWith({
  '/': () => '<meta charset=utf-8><form method=post action=/add><input name=name><button>Add</button></form>',
  '/add': () => '<h1>Thanks</h1>',
});
const steps = [['navigate', { url: site.url }], ['type', { selector: 'input', text: '{{name}}' }], ['click', { selector: 'button' }]];
await execute('save_workflow', { name: 'Add a guest', variables: ['name'], steps: steps.map(([action, params]) => ({ action, params })) });

const { link, browser, page, faults, button, sees, check } = await openStudio(program);
const choose = (bytes) => page.locator('.dropzone input').setInputFiles({ name: 'Guests.csv', mimeType: 'text/csv', buffer: Buffer.from(bytes, 'latin1') });
await page.goto(link());
await button('Workflows').click();
await page.getByText('Add a guest').click();

await choose('Name;Town\nWa\xb3\xeasa;Gda\xf1sk\n');
await sees('Which of these reads correctly?');
await check('e1-readings');
await page.getByRole('button', { name: 'Wałęsa;Gdańsk' }).click();
await sees('First row: Wałęsa');
await button('Run all').click();
await page.getByRole('status').getByText(/1 (of 1 )?row/).waitFor();
await page.locator('.dropzone').waitFor();
assert.deepEqual(site.posts.map(decodeURIComponent), ['/add name=Wałęsa']);

await choose('Name\nCaf\x8e\n');
await sees('First row: CafŽ');
await check('e2-remembered');
await button('The letters are wrong').click();
await page.getByRole('button', { name: 'Café' }).click();
await sees('First row: Café');
assert.deepEqual(faults, []);
await browser.close();
