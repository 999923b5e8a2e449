// Drives the app's own window with the keyboard, while MCP, the command line and curl share a browser.
import assert from 'node:assert/strict';
import { execFile, spawn } from 'node:child_process';
import fs from 'node:fs';
import { promisify } from 'node:util';
import { connect, doTodos, eventually, execute, serve } from '../support/index.mjs';

const [program] = process.argv.slice(2);
const { HOME, SCREENSHOTS } = process.env;
const run = async (command, ...args) => (await promisify(execFile)(command, args)).stdout.trim();
const site = await serve({ '/set': () => '<script>document.cookie = "shared=yes"</script>', '/get': () => '<script>document.write(document.cookie)</script>' });
const state = async () => (await execute('studio_state').catch(() => ({}))).result;

function open() {
  const studio = spawn(`${program}-studio`, { stdio: 'ignore' });
  process.on('exit', () => studio.kill());
  return studio;
}
async function findWindow() {
  let id;
  await eventually('the window', async () => (id = await run('xdotool', 'search', '--onlyvisible', '--name', '^Architect Tool$').catch(() => '')));
  return id;
}

let studio = open();
let window = await findWindow();
const click = (x, y) => run('xdotool', 'mousemove', '--window', window, String(x), String(y), 'click', '1');
const keys = (...names) => run('xdotool', 'windowactivate', '--sync', window, 'key', '--delay', '60', ...names);
/** A fingerprint of a part of the window. */
const look = (area) => run('import', '-window', window, '-crop', area, '+repage', '-format', '%#', 'info:');
const save = (name) => SCREENSHOTS && run('import', '-window', window, `${SCREENSHOTS}/window-${name}.png`);
/** A new window cannot be read until the window manager has mapped its frame too. */
const isDrawn = async () => Number(await run('import', '-window', window, '-format', '%k', 'info:').catch(() => 0)) > 500;

await eventually('the welcome', isDrawn);
await save('welcome');
await keys('Tab', 'Return'); // Skip
await eventually('the first run end', async () => (await state())?.progress.finished);

// Where the sentence of the log's newest entry is.
const NEWEST = '420x120+220+190';
const app = await connect(program, ['mcp', '--headless'], { name: 'claude-ai' });
await execute('confirm_interaction_mode', { domain: '127.0.0.1', mode: 'cdp_only' });
let last = await look(NEWEST);
const appears = async (what) => {
  await eventually(`${what} in the window`, async () => (await look(NEWEST)) !== last);
  last = await look(NEWEST);
};
const replies = await doTodos(app.use, site, async (step) => {
  if (step === 4) {
    await run(program, 'navigate', `${site}/set`);
    const daemon = JSON.parse(fs.readFileSync(`${HOME}/.architect-tool/daemon.json`, 'utf8'));
    const body = JSON.stringify({ action: 'navigate', params: { url: `${site}/get` } });
    assert.match(await run('curl', '-s', '--noproxy', '*', '-H', `Authorization: Bearer ${daemon.agent_token}`, '-d', body, `${daemon.url}/execute`), /shared=yes/);
  }
  if (step < 5 || step > 6) await appears(`step ${step}`);
});
assert.match(replies[7], /"3 items left"/);
await new Promise((resolve) => setTimeout(resolve, SCREENSHOTS ? 1500 : 0));
await save('activity');

await click(1120, 30);
await eventually('Stop', async () => (await state()).policy.stopped);
await app.client.close();

await keys('alt+F4');
await eventually('the window close', () => studio.exitCode !== null);
assert.ok(await state(), 'closing the window ended the daemon');

studio = open();
window = await findWindow();
await eventually('the main window', isDrawn);
await keys('shift+Tab', 'Return'); // Quit, in the menu
await save('quit');
await keys('Tab', 'Return');
await eventually('Quit', () => studio.exitCode !== null && !fs.existsSync(`${HOME}/.architect-tool/daemon.json`));
