// Measures what a person feels: how soon Stop halts an action, how soon an action shows, and how the
// log scrolls with 100,000 entries.
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import { chromium } from 'playwright-core';
import { execute, ROOT } from '../support/index.mjs';

const ENTRIES = 100_000;
const home = fs.mkdtempSync(`${os.tmpdir()}/bench-`);
Object.assign(process.env, { HOME: home, ARCHITECT_TOOL_HOME: '', DISPLAY: '', WAYLAND_DISPLAY: '', ARCHITECT_TOOL_BROWSER_ARGS: '--disable-background-networking' });
const program = (...args) => String(execFileSync(`${ROOT}/bin/architect-tool`, args));
const report = (what, times) => console.log(`${what}: median ${times.sort((a, b) => a - b)[times.length >> 1].toFixed(0)} ms, worst ${times.at(-1).toFixed(0)} ms`);

program('navigate', 'about:blank');
const stops = [];
for (let n = 0; n < 20; n++) {
  const waiting = execute('wait_for', { text: 'never' });
  await new Promise((resolve) => setTimeout(resolve, 100));
  const started = performance.now();
  await Promise.all([execute('emergency_stop'), waiting]);
  stops.push(performance.now() - started);
  await execute('clear_emergency_stop');
}
report('Stop to a halted action', stops);

await Promise.all(Array.from({ length: 4 }, async () => {
  for (let n = 0; n < ENTRIES / 4; n++) await execute('get_policy');
}));
await execute('save_studio_progress', { step: 0, finished: true, seen: [], theme: 'light' });
const browser = await chromium.launch({ executablePath: '/usr/bin/chromium', args: ['--disable-background-networking'] });
const page = await browser.newPage();
await page.goto(/http\S+/.exec(program('studio'))[0]);
const log = page.getByRole('listbox');
while (await log.evaluate((box, entries) => (box.scrollTop = box.scrollHeight) < entries * 40, ENTRIES)) await page.waitForTimeout(20);

report('A frame while scrolling', await log.evaluate(async (box) => {
  const frames = [];
  for (let last = await new Promise(requestAnimationFrame); frames.length < 300; box.scrollTop -= 300) frames.push(-last + (last = await new Promise(requestAnimationFrame)));
  box.scrollTop = 0;
  return frames;
}));
const delays = [];
for (let n = 0; n < 20; n++) {
  await page.waitForTimeout(200);
  await log.evaluate((box) => void (window.shown = new Promise((resolve) => new MutationObserver(() => requestAnimationFrame(() => resolve(Date.now()))).observe(box, { subtree: true, childList: true }))));
  const started = Date.now();
  await execute('get_policy');
  delays.push((await page.evaluate('window.shown')) - started);
}
report('An action to its line', delays);
await browser.close();
program('daemon', 'stop');
fs.rmSync(home, { recursive: true, force: true });
