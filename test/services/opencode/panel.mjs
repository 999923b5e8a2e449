// Types in the side panel, and has OpenCode work over the Agent Client Protocol and over HTTP.
// With SCREENSHOTS set to a folder, it saves the whole screen there at each stage.
import axe from 'axe-core';
import assert from 'node:assert/strict';
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import { chromium } from 'playwright-core';
import { eventually, execute, serve } from '../../support/index.mjs';
import { chatOn, scriptedModel } from '../../support/model.mjs';

const { HOME, SCREENSHOTS } = process.env;
const home = `${HOME}/.architect-tool`;
const shoot = (name) => SCREENSHOTS && execFileSync('import', ['-window', 'root', `${SCREENSHOTS}/panel-${name}.png`]);

const ICON = `data:image/svg+xml,${encodeURIComponent('<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 2 2"><circle cx="1" cy="1" r="1" fill="teal"/></svg>')}`;
let orders = 0;
const shop = (name, price) => () =>
  `<title>${name}</title><meta name=description content="All about the ${name}"><link rel=icon href="${ICON}"><h1>${name}</h1><p>It costs ${price} euros.</p><button onclick="fetch('/order')">Order</button>`;
const site = await serve({ '/kettle': shop('Blue kettle', 41), '/teapot': shop('Red teapot', 27), '/order': () => String(++orders) });

const model = await scriptedModel();
fs.mkdirSync(`${HOME}/.config/opencode`, { recursive: true });
fs.writeFileSync(`${HOME}/.config/opencode/opencode.json`, JSON.stringify({
  autoupdate: false, share: 'disabled', enabled_providers: ['mock'], model: 'mock/m',
  provider: { mock: { npm: '@ai-sdk/openai-compatible', options: { baseURL: model.url, apiKey: 'none' }, models: { m: { name: 'm' } } } },
}));
const server = spawn('opencode', ['serve', '--hostname', '127.0.0.1', '--port', '0'], { env: { ...process.env, OPENCODE_SERVER_PASSWORD: 'sesame' }, stdio: ['ignore', 'pipe', 'inherit'] });
process.on('exit', () => server.kill('SIGKILL'));
const [url] = /http\S+/.exec((await once(server.stdout, 'data'))[0]);
fs.writeFileSync(`${home}/config.jsonc`, JSON.stringify({ harnesses: { Server: { type: 'opencode', url, auth: { type: 'basic', password: 'sesame' } } } }));

const portFile = `${process.argv[2]}/DevToolsActivePort`;
await eventually('the browser and the daemon', () => fs.existsSync(portFile) && fs.existsSync(`${home}/daemon.json`));
process.env.PW_CHROMIUM_ATTACH_TO_OTHER = '1';
const browser = await chromium.connectOverCDP(`http://127.0.0.1:${parseInt(fs.readFileSync(portFile, 'utf8'))}`);
const [context] = browser.contexts();
context.setDefaultTimeout(90_000);
const pagesAt = (path) => context.pages().filter((page) => page.url().endsWith(path));
const pageAt = (path) => eventually(path, () => pagesAt(path).length).then(() => pagesAt(path)[0]);
await eventually('the worker', () => context.serviceWorkers().length);
const [worker] = context.serviceWorkers();
const frontTitle = () => worker.evaluate('chrome.tabs.query({ active: true }).then(([tab]) => tab.title)');
const [kettle] = context.pages();
await kettle.goto(`${site}/kettle`);
const { targetInfo } = await (await context.newCDPSession(kettle)).send('Target.getTargetInfo');

await worker.evaluate('chrome.action.openPopup()');
await (await pageAt('/popup.html')).getByRole('button', { name: 'Open the assistant' }).click();
let panel = await pageAt('/panel.html');
let chat = chatOn(panel, model);
assert.equal(await worker.evaluate("chrome.runtime.getContexts({ contextTypes: ['SIDE_PANEL'] }).then((all) => all.length)"), 1);
await panel.getByLabel('Message').waitFor();
shoot('empty');

const isLent = async () => !!(await execute('extension_state', { target: targetInfo.targetId })).result.tab.session;
const told = (request) => JSON.stringify(request.messages);
const lastOutcome = (request) => JSON.stringify(request.messages.at(-1));

async function readsTwoTabsAndWrites(agent) {
  await chat.send('Click and type', 'Compare this kettle with the teapot, and write it up.', [
    { think: 'First the page in front.', say: 'I will read both.', call: ['get_page_text'] },
    { call: ['tabs', { op: 'new', url: `${site}/teapot` }] },
    { call: ['get_page_text'] },
    (request) => ({ call: ['create_doc', { name: agent, format: 'markdown', content: `# Prices\n\n${[...new Set(told(request).match(/\d+ euros/g))].join(' and ')}` }] }),
    { say: '| Item | Price |\n|---|--:|\n| Kettle | 41 |\n| Teapot | 27 |\n\nThe **teapot** is cheaper.' },
  ]);
  await panel.getByText('wants to use “create doc”').waitFor();
  assert.match(await panel.getByRole('group', { name: 'Permission' }).innerText(), /41 euros/);
  shoot(`${agent}-card`);
  await chat.button('Allow').click();
  assert.equal(await chat.ending(), 'done: Done.');
  assert.match(await chat.outline(), /^said thought markdown get_page_text tabs get_page_text (note )?create_doc (note )?markdown done$/);
  assert.match(fs.readFileSync(`${home}/media/side-panel/${agent}.md`, 'utf8'), /41 euros and 27 euros/);
  assert.match(told(model.requests[0]), /Current tab: \S+ \\"Blue kettle/);
  assert.deepEqual(model.requests[0].tools.map((tool) => tool.function.name).filter((name) => !name.startsWith('architect_')), []);
  assert.equal(pagesAt('/teapot').length, 1, 'an open tab was opened again');
  await eventually('the tab handed back', async () => !(await isLent()));

  for (const [place, title] of [[1, 'Red teapot'], [0, 'Blue kettle']]) {
    const badge = panel.locator('[data-action=get_page_text] button').nth(place);
    await badge.hover();
    await panel.getByRole('tooltip').getByText(`All about the ${title}`).waitFor();
    assert.equal(await panel.getByRole('tooltip').locator('img[src^="data:image/"]').count(), 2);
    shoot(`${agent}-preview-${place}`);
    await badge.click();
    await eventually(`${title} in front`, async () => (await frontTitle()) === title);
  }
}

async function planModeRefuses() {
  await execute('confirm_interaction_mode', { domain: '127.0.0.1', mode: 'cdp_only' });
  const before = orders;
  const steps = () => [{ call: ['click', { selector: 'text=Order' }] }, { call: ['bash', { command: `touch ${HOME}/ran`, description: 'x' }] }, { say: 'That is all.' }];
  await chat.send('Only read', 'Order it.', steps());
  assert.equal(await chat.ending(), 'done: Done.');
  assert.match(await chat.badge('click').innerText(), /Could not click.*needs “Click and type”/s);
  assert.match(lastOutcome(model.requests[1]), /needs “Click and type”/);
  assert.match(told(model.requests[0]), /teapot\*\* is cheaper/, 'the earlier turn was forgotten');
  assert.deepEqual([orders, fs.existsSync(`${HOME}/ran`)], [before, false]);
  shoot('plan');

  await chat.send('Click and type', 'Now order it.', steps());
  await panel.getByText('wants to use “click” on the button “Order” at 127.0.0.1.').waitFor();
  shoot('click-card');
  await chat.button("Don't allow").click();
  await chat.ending();
  assert.equal(orders, before);
  await chat.send('Click and type', 'Yes, do.', steps());
  await chat.button('Allow').click();
  assert.equal(await chat.ending(), 'done: Done.');
  assert.deepEqual([orders, fs.existsSync(`${HOME}/ran`)], [before + 1, false]);
}

async function hangs(words) {
  await chat.send('Only read', 'Take your time.', [{ say: words, hang: true }]);
  await panel.getByText(words).waitFor();
}

async function stops() {
  const before = orders;
  await chat.send('Click and type', 'Order another.', [{ call: ['click', { selector: 'text=Order' }] }]);
  await chat.button('Allow').waitFor();
  await chat.button('Stop answering').click();
  assert.equal(await chat.ending(), 'stopped: Stopped.');

  await hangs('This will be long');
  await chat.button('Stop answering').click();
  assert.equal(await chat.ending(), 'stopped: Stopped.');
  await eventually('OpenCode hang up on its model', () => model.hanging === 0);
  assert.equal(orders, before);
}

async function dies(pid) {
  await hangs('My last words');
  process.kill(pid(), 'SIGKILL');
  assert.match(await chat.ending(), /^failed: .*ended unexpectedly/);
  shoot('died');
}

const daemonsOpenCode = () => Number(execFileSync('pgrep', ['-P', String(JSON.parse(fs.readFileSync(`${home}/daemon.json`)).pid), 'opencode']));
for (const [agent, pid] of [['OpenCode', daemonsOpenCode], ['Server', () => server.pid]]) {
  await chat.button('New conversation').click();
  await panel.getByLabel('Agent').selectOption(agent);
  for (const stage of [() => readsTwoTabsAndWrites(agent), planModeRefuses, stops, () => dies(pid)]) {
    await stage().catch(async (error) => {
      shoot('failure');
      throw new Error(`with ${agent}, the panel shows:\n${await panel.locator('main').innerText()}`, { cause: error });
    });
  }
  assert.equal(await panel.locator('[data-end]').count(), await panel.locator('.said').count());
}

// The floating button reopens the panel, where the conversation is as it was.
// No protocol reaches the browser's question about access to all sites. It is not asked once its own settings page has given that.
const settings = await context.newPage();
await settings.goto('chrome://extensions');
for (const sites of ['http://*/*', 'https://*/*']) await settings.evaluate(`chrome.developerPrivate.addHostPermission('${new URL(worker.url()).host}', '${sites}')`);
await settings.close();
await kettle.bringToFront();
await chat.button('Chat options').click();
await panel.getByRole('switch', { name: 'Floating button', checked: false }).click();
await panel.getByRole('switch', { name: 'Floating button', checked: true }).waitFor();
const outline = await chat.outline();
await panel.evaluate('setTimeout(close)');
await eventually('the panel close', () => panel.isClosed());
await kettle.locator('architect-tool-button').waitFor({ state: 'attached' });
assert.equal(await pagesAt('/teapot')[0].locator('architect-tool-button').count(), 0, 'an agent’s tab has the button');
await eventually('the page fill the window', () => kettle.evaluate('outerWidth - innerWidth < 60'));
shoot('floating');
await kettle.mouse.click(...(await kettle.evaluate('[innerWidth - 20, innerHeight - 116]')));
panel = await pageAt('/panel.html');
chat = chatOn(panel, model);
await panel.getByText('My last words').waitFor();
assert.equal(await chat.outline(), outline);

// An agent that is swapped in is started afresh and told what was said. It sees no other tab unless it may.
await (await context.newPage()).goto(`${site}/kettle?private`);
await kettle.bringToFront();
await panel.getByLabel('Agent').selectOption('OpenCode');
for (const [reach, sees] of [['front', false], ['all', true]]) {
  await panel.getByLabel('Which of your tabs it sees').selectOption(reach);
  await chat.send('Only read', 'Which was cheaper?', [{ call: ['tabs'] }, { say: 'The teapot.' }]);
  assert.equal(await chat.ending(), 'done: Done.');
  assert.match(told(model.requests[0]), /teapot\*\* is cheaper/);
  assert.equal(told(model.requests[1]).includes('?private'), sees);
}

await chat.send('Only read', 'Sign me in.', [{ call: ['ask_human', { message: 'Please sign in.' }] }, { say: 'Thank you.' }]);
await chat.button('I’m done').waitFor();
shoot('handover');
await chat.button('I’m done').click();
assert.equal(await chat.ending(), 'done: Done.');

// A tab stays lent for work that outlasts the turn, and no longer.
await chat.send('Only read', 'Ask, and do not wait.', [
  { call: ['ask_human', { message: 'Please sign in.', wait: 0 }] }, { say: 'Over to you.' },
]);
assert.equal(await chat.ending(), 'done: Done.');
assert.equal(await isLent(), true);
await chat.button('I’m done').click();
await eventually('the tab handed back at last', async () => !(await isLent()));

await chat.button('Chat options').click();
await panel.getByRole('switch', { name: 'Floating button', checked: true }).click();
await panel.getByRole('switch', { name: 'Floating button', checked: false }).waitFor();
await kettle.locator('architect-tool-button').waitFor({ state: 'detached' });
await chat.button('Close').click();

await panel.evaluate(axe.source);
assert.deepEqual((await panel.evaluate('axe.run()')).violations.filter(({ impact }) => /serious|critical/.test(impact)).map(({ id, nodes }) => `${id} ${nodes[0].html}`), []);
process.exit(0);
