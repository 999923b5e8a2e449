// The button under Health runs the self-test, and says what came of it.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import { execute } from '../support/index.mjs';
import { openStudio } from '../support/studio.mjs';

const [program] = process.argv.slice(2);
execFileSync(program, ['daemon', 'start']);
await execute('save_studio_progress', { step: 0, finished: true, seen: [], theme: 'system' });
const { link, browser, page, faults, button, sees, check } = await openStudio(program);

await page.goto(link());
await page.getByRole('button', { name: 'Health' }).click();
await sees('It starts, from');
await button('Run a self-test').click();
await page.getByText('Everything worked.').waitFor({ timeout: 120_000 });
await button('Run a self-test').scrollIntoViewIfNeeded();
await check('8-self-test');
const downloads = `${process.env.HOME}/Downloads`;
assert.match(fs.readFileSync(`${downloads}/${fs.readdirSync(downloads)[0]}`, 'utf8'), /passed {3}A workflow replays/);

await execute('set_settings', { chrome_path: '/bin/false' });
await button('Check again').click();
await sees('/bin/false does not start.');
await button('Run a self-test').click();
await page.getByText('Something did not work.').waitFor({ timeout: 120_000 });
await button('Run a self-test').scrollIntoViewIfNeeded();
await check('8-self-test-failed');
assert.deepEqual(faults, []);
await browser.close();
