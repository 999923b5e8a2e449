// Kills the daemon during a demonstration in the person's own browser, whose page lives on.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import { chromium } from 'playwright-core';
import { eventually, execute, serve } from '../support/index.mjs';
import { openStudio } from '../support/studio.mjs';
import { banner } from './person.mjs';

const [program, port] = process.argv.slice(2);
const { HOME, SCREENSHOTS } = process.env;
const home = `${HOME}/.architect-tool`;
const start = () => execFileSync(program, ['daemon', 'start', '--connect-port', port]);
const site = await serve({
  '/': () => `<!doctype html><label>Customer <input></label> <label>Password <input type=password oninput="echo.textContent = value"></label>
    <button onclick="echo.textContent = 'Saved'">Save</button><p id=echo></p>`,
});
start();
await execute('save_studio_progress', { step: 3, finished: true, seen: ['tips', 'workflows'], theme: 'system' });
const { link, browser, page, faults, button, sees, check } = await openStudio(program);
await page.goto(link());
await button('Teach a task').click();
await page.getByLabel('Name of the task').fill('Add customer');
await page.getByLabel('Address where it begins').fill(site);
await button('Open the browser').click();
await sees('Ready to record');

const own = await chromium.connectOverCDP(`http://127.0.0.1:${port}`);
const tab = own.contexts()[0].pages().find((one) => one.url().startsWith(site));
await banner(tab, 'Start');
await tab.getByText('Recording “Add customer”').waitFor();
for (const [label, text] of [['Customer', 'Maple Dairy'], ['Password', 'hunter2-hunter2']]) {
  await tab.getByLabel(label).click();
  await tab.keyboard.type(text);
}
await tab.getByRole('button', { name: 'Save' }).click();
const folder = `${home}/traces/.unsaved`;
const drafts = () => fs.readdirSync(folder).filter((name) => name.endsWith('.json')).map((name) => fs.readFileSync(`${folder}/${name}`, 'utf8'));
await eventually('the draft', () => fs.existsSync(folder) && drafts().join().includes('"added":["Saved"]'));
assert.doesNotMatch(drafts().join(), /hunter/);

process.kill(JSON.parse(fs.readFileSync(`${home}/daemon.json`, 'utf8')).pid, 'SIGKILL');
await tab.getByText('no longer being recorded').waitFor();
assert.equal(await tab.getByText('Recording “').count(), 0);
if (SCREENSHOTS) await tab.screenshot({ path: `${SCREENSHOTS}/u1-banner.png` });
await tab.getByRole('button', { name: 'Close' }).click();
await tab.getByText('no longer being recorded').waitFor({ state: 'detached' });

start();
await page.goto(link());
await sees('“Add customer” is not saved yet');
await check('u2-offer');
await button('See the steps').click();
await sees('Type “Maple Dairy” into “Customer”');
await check('u3-steps');
assert.deepEqual((await execute('list_workflows')).result.workflows, []);
await button('Save').click();
await page.getByRole('heading', { name: 'Add customer' }).waitFor();
const { sentences, variables } = (await execute('get_workflow', { name: 'Add customer' })).result;
assert.equal(sentences.at(-1).text, 'Click “Save”');
assert.deepEqual(variables.map(({ name, secret }) => [name, secret]), [['customer', false], ['password', true]]);
assert.deepEqual(drafts(), []);
assert.deepEqual(faults, []);
await Promise.all([browser.close(), own.close()]);
