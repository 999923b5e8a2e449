// A large library with odd files stays usable in Studio, and a run can be stopped.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import { execute } from '../support/index.mjs';
import { openStudio } from '../support/studio.mjs';
import { HOSTILE, site } from './nursery.mjs';

const [program] = process.argv.slice(2);
execFileSync(program, ['daemon', 'start']);
await execute('save_studio_progress', { step: 0, finished: true, seen: [], theme: 'system' });
const { link, browser, page, faults, button, sees, check, panel } = await openStudio(program);

const scripts = `${process.env.HOME}/.architect-tool/scripts`;
fs.mkdirSync(scripts, { recursive: true });
const waiting = { description: HOSTILE.repeat(20), steps: [{ action: 'navigate', params: { url: site } }, { action: 'wait_for', params: { text: 'never', timeout_ms: 120_000 } }] };
for (const name of [HOSTILE, 'A'.repeat(80), ...Array.from({ length: 97 }, (_, n) => `Report ${n + 1}`)]) fs.writeFileSync(`${scripts}/${name}.json`, JSON.stringify(waiting));
fs.writeFileSync(`${scripts}/Broken.json`, '{');
await page.goto(link());
await button('Workflows').click();
await page.getByPlaceholder('Search 100 workflows').waitFor();
await page.getByRole('button', { name: /^Broken.*Damaged/ }).waitFor();
await check('t13-library');
await page.getByRole('searchbox').fill('aaaa');
await page.getByRole('list', { name: 'Workflows' }).getByRole('button').press('Enter');
await button('Run').click();
await sees('Running step 2 of 2');
await button('Stop this run').click();
await panel('Run it').getByText('Stopped at step 2 of 2').waitFor();
await check('t13-long');
assert.deepEqual(faults, []);
await browser.close();
