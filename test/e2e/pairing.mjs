// A browser with the extension and no native host pairs by address and token, as one on another computer would.
import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import fs from 'node:fs';
import { promisify } from 'node:util';
import { chromium } from 'playwright-core';
import { eventually, execute, ROOT, serve } from '../support/index.mjs';

const [program, address] = process.argv.slice(2);
const { HOME, SCREENSHOTS } = process.env;
const run = async (...args) => (await promisify(execFile)(program, args)).stdout.trim();
const site = await serve({
  '/': () => `<button onclick="this.textContent = 'Pressed'">Press</button><a href=/file download=notes.txt>Notes</a><input type=file>`,
  '/file': () => 'notes',
});
const extension = `${ROOT}/frontend/extension/dist`;
const browser = await chromium.launchPersistentContext(`${HOME}/own`, {
  executablePath: '/usr/bin/chromium',
  headless: false,
  ignoreDefaultArgs: ['--disable-extensions'],
  args: [`--load-extension=${extension}`, '--disable-background-networking'],
  viewport: { width: 404, height: 420 },
});
const worker = browser.serviceWorkers()[0] ?? (await browser.waitForEvent('serviceworker'));
const popup = await browser.newPage();
await popup.goto(worker.url().replace('worker.js', 'popup.html'));
const press = (name) => popup.getByRole('button', { name, exact: true }).click();
const shows = (state) => popup.getByRole('status').getByText(state, { exact: true }).waitFor();
async function pair(token, says, picture) {
  await popup.getByText('Pair with another computer').click();
  await popup.getByLabel('Address').fill(`${address}/mcp`);
  await popup.getByLabel('Token').fill(token);
  if (SCREENSHOTS) await popup.screenshot({ path: `${SCREENSHOTS}/pairing-form.png` });
  await press('Pair');
  await popup.getByText(says).waitFor();
  if (SCREENSHOTS) await popup.screenshot({ path: `${SCREENSHOTS}/${picture}.png` });
}

await pair('atk_wrong', 'The token is wrong', 'pairing-wrong');
await press('Unpair');
await pair(await run('tokens', 'issue', '--label', 'agent'), 'may not bring a browser', 'pairing-refused');
await press('Unpair');
await pair(await run('tokens', 'issue', '--label', 'laptop', '--allow-browser'), /^Connected$/, 'paired');

assert.match(await run('navigate', site), /button "Press"/);
assert.match(await run('click', 'button'), /Pressed/);
assert.ok(browser.pages().some((page) => page.url() === `${site}/`));

// No file passes between the two machines, whatever path the browser names.
let told = await run('click', 'a');
await eventually('the download', async () => /own machine, where it stays/.test((told += await run('read-page'))));
assert.deepEqual(fs.readdirSync(`${HOME}/.architect-tool/downloads`), []);
assert.match((await execute('set_files', { selector: 'input', paths: [program] })).text, /on another machine/);
// Nor does the popup have the owner's rights there.
assert.equal(await popup.evaluate(`chrome.runtime.sendMessage({ name: 'request', given: [{ path: '/execute', body: { action: 'tokens_list' } }] })`), null);

await run('daemon', 'stop');
await run('daemon', 'start');
assert.match(await run('read-page'), /Pressed/);

await press('Disconnect');
await eventually('the daemon lose it', async () => !(await execute('extension_state', {})).result.connected);
await press('Connect');
await shows('Connected');
await run('tokens', 'revoke', 'laptop');
await popup.getByText('has been revoked').waitFor();
assert.equal((await execute('extension_state', {})).result.connected, false);
await browser.close();
