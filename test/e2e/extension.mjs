// Sets the extension up from Studio, and uses its popup and tab groups as the person would.
/* global chrome */
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import { chromium } from 'playwright-core';
import { connect, eventually, execute, serve } from '../support/index.mjs';
import { openStudio } from '../support/studio.mjs';

const [program] = process.argv.slice(2);
const { HOME, SCREENSHOTS } = process.env;
const site = await serve({
  '/': () => '<title>Counter</title><button onclick="this.append(\'+\')">Add</button>',
  '/mine': () => '<title>Mine</title><form><label>Email <input type=email></label><label>Shoe size <input></label></form>',
});
const owner = async (action, params) => {
  const reply = await execute(action, params);
  assert.ok(!reply.error, reply.text);
  return reply.result;
};

execFileSync(program, ['daemon', 'start']);
await owner('save_studio_progress', { step: 1, finished: false, seen: [], theme: 'system' });
await owner('confirm_interaction_mode', { domain: '127.0.0.1', mode: 'cdp_only' });
const studio = await openStudio(program);
await studio.page.goto(studio.link());
await studio.button('Use my own browser').click();
await studio.button('Copy the folder').click();
await studio.check('own-browser-guide');
const folder = await studio.page.evaluate(() => navigator.clipboard.readText());
const browser = await chromium.launchPersistentContext(`${HOME}/.config/chromium`, {
  executablePath: '/usr/bin/chromium',
  args: ['--disable-background-networking', `--load-extension=${folder}`],
  ignoreDefaultArgs: ['--disable-extensions'],
  viewport: null,
});
await studio.sees('Connected. AI apps now use your own browser.');
await studio.button('Done').click();
await studio.sees('Wherever you are signed in there');
await studio.check('own-browser-used');
assert.deepEqual(studio.faults, []);
await studio.browser.close();

const [mine] = browser.pages();
await mine.goto(`${site}/mine`);
const popup = await browser.newPage();
await popup.goto(`chrome-extension://${JSON.parse(fs.readFileSync(`${HOME}/.config/chromium/NativeMessagingHosts/architect_tool.json`)).allowed_origins[0].split('/')[2]}/popup.html`);
const press = (name) => popup.getByRole('button', { name, exact: true }).click();
const sees = (text) => popup.getByText(text, { exact: true }).waitFor();
const shoot = (name) => SCREENSHOTS && popup.locator('main').screenshot({ path: `${SCREENSHOTS}/${name}.png` });
const groups = () => popup.evaluate(async () => (await chrome.tabGroups.query({})).map(({ title, color, collapsed }) => `${title} ${color === 'grey' ? 'grey' : 'coloured'} ${collapsed ? 'shut' : 'open'}`).sort().join());
const awaitGroups = (want) => eventually(`the groups ${want}`, async () => (await groups()) === want);
const agentOf = (session) => connect(program, ['mcp', '--session', session]);
const refused = async (agent, name, args, says) => assert.match((await agent.attempt(name, args)).text, says);

// Each session has a group, which rests when its agent leaves and wakes when it returns.
let [first, second] = [await agentOf('first'), await agentOf('second')];
await first.use('navigate', { url: site });
await second.use('navigate', { url: site });
await second.use('tabs', { op: 'new', url: site });
await awaitGroups('first coloured open,second coloured open');
await second.client.close();
await awaitGroups('first coloured open,second grey shut');
await sees('Idle');
await shoot('popup');
second = await agentOf('second');
assert.match(await second.use('click', { selector: 'button' }), /Add\+/);
await awaitGroups('first coloured open,second coloured open');
await second.client.close();
await press('Close idle groups');
await awaitGroups('first coloured open');

// The person's tab is out of reach until it is shared, and its changes are known as they happen.
const ownTab = async () => (await owner('sessions')).persons_tabs.find(({ url }) => url.endsWith('/mine'));
const own = (await ownTab()).id;
await refused(first, 'read_page', { tab: own }, /FORBIDDEN/);
await mine.evaluate(() => (document.title = 'Still mine'));
await eventually('the new title', async () => (await ownTab()).title === 'Still mine');
await mine.bringToFront();
await popup.bringToFront();
await sees('It is yours. No AI app can see it.');
await press('Fill this form');
await sees(/^Nothing was filled.*under Answers/);
fs.writeFileSync(`${HOME}/.architect-tool/answers.jsonc`, '{"Email": "ada@example.com"}');
await press('Fill this form');
await sees('Filled 1 field. Check the form, and send it yourself.');
await popup.getByText('1 left for you').click();
assert.equal(await mine.getByLabel('Email').inputValue(), 'ada@example.com');
await sees('It is yours. No AI app can see it.');
await shoot('popup-filled');
await press('Share this tab');
await eventually('the offer', async () => (await first.use('tabs')).includes('Still mine'));
await mine.goto(`${site.replace('127.0.0.1', 'localhost')}/mine`);
await eventually('the offer end with the site', async () => !/mine/i.test(await first.use('tabs')));
await mine.goto(`${site}/mine`);
await eventually('the offer again', async () => (await first.use('tabs')).includes(`${site}/mine`));
await first.use('tabs', { op: 'select', tab: own });
assert.match(await first.use('read_page'), /Shoe size/);
await sees('first has it.');
await awaitGroups('first coloured open');
const [theirs] = await Promise.all([mine.waitForEvent('popup'), mine.evaluate(() => void window.open('/?theirs'))]);
await eventually("the person's popup", async () => (await owner('sessions')).persons_tabs.some(({ url }) => url.endsWith('?theirs')));
assert.doesNotMatch(await first.use('tabs'), /theirs/);
await sees('It is yours. No AI app can see it.');
await theirs.close();
await mine.bringToFront();
await popup.bringToFront();
// The popup follows the tab in front, and is back at the shared one only now.
await sees('first has it.');
await press('Stop sharing');
await sees('It is yours. No AI app can see it.');
await refused(first, 'read_page', { tab: own }, /FORBIDDEN/);
assert.notEqual((await owner('glimpse')).tab, own, 'the live view stays on a tab that was taken back');

// The popup's guards are the daemon's.
const awaitPolicy = (holds) => eventually(String(holds), async () => holds(await owner('get_policy')));
await first.use('navigate', { url: site });
await popup.getByRole('switch', { name: 'Read-only' }).click();
await awaitPolicy((policy) => policy.read_only);
await refused(first, 'click', { selector: 'button' }, /FORBIDDEN/);
await popup.getByRole('switch', { name: 'Read-only', checked: true }).click();
await popup.getByLabel('Site to add to the list').fill('127.0.0.1');
await press('Add to the list');
await awaitPolicy((policy) => policy.allowlist.length && !policy.read_only);
await refused(first, 'navigate', { url: site.replace('127.0.0.1', 'localhost') }, /FORBIDDEN/);
await press('Stop');
await awaitPolicy((policy) => policy.stopped);
await refused(first, 'read_page', {}, /stop/i);
await press('Resume');
await awaitPolicy((policy) => !policy.stopped);

// A Stop that a hung daemon never heard reaches the next one.
const { pid } = JSON.parse(fs.readFileSync(`${HOME}/.architect-tool/daemon.json`));
await sees('Stop');
process.kill(pid, 'SIGSTOP');
await press('Stop');
process.kill(pid, 'SIGKILL');
await press('Resume');
await awaitPolicy((policy) => !policy.stopped);
await eventually('the tab again', async () => !(await first.attempt('read_page')).isError);
await press('Remove 127.0.0.1');
await awaitPolicy((policy) => !policy.allowlist.length);

// A stopped worker comes back by itself, unless the person has disconnected.
const protocol = await browser.newCDPSession(popup);
await protocol.send('ServiceWorker.enable');
const stopWorker = () => protocol.send('ServiceWorker.stopAllWorkers');
const linked = async () => (await owner('extension_state', {})).connected;
assert.match(await first.use('click', { selector: 'button' }), /"Add\+"/);
await stopWorker();
await eventually('the link come back', async () => /link to the browser broke/.test((await first.attempt('read_page')).text));
assert.match(await first.use('click', { selector: 'button' }), /"Add\+\+"/);
await awaitGroups('first coloured open');

await press('Disconnect');
await eventually('the link end', async () => !(await linked()));
await awaitGroups('first grey shut');
await stopWorker();
await popup.reload();
await popup.evaluate(() => chrome.runtime.sendMessage({ name: 'request', given: [{ path: '/health' }] }));
await sees('Disconnected');
await shoot('popup-off');
await refused(first, 'read_page', {}, /press Connect/);
await press('Connect');
await eventually('the link', linked);
assert.match(await first.use('read_page'), /"Add\+\+"/);

await first.client.close();
await browser.close();
