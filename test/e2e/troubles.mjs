// Things go wrong in the first run, Activity, Health and Sites, and Studio says so.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import { connect, eventually, execute, serve } from '../support/index.mjs';
import { recordOpenings } from '../support/opener.mjs';
import { openStudio } from '../support/studio.mjs';

const [program] = process.argv.slice(2);
const { HOME } = process.env;
const config = `${HOME}/.architect-tool/config.jsonc`;
const elsewhere = (await serve({ '/': () => 'Elsewhere' })).replace('127.0.0.1', 'localhost');
const site = await serve({
  '/': () => `<title>Shop</title><a href="${elsewhere}/">Partner</a><button>Buy</button>`,
  '/away': (response) => ((response.statusCode = 302), response.setHeader('location', `${elsewhere}/`), ''),
});
const opened = recordOpenings();
for (const folder of ['.config/Claude', '.cursor']) fs.mkdirSync(`${HOME}/${folder}`, { recursive: true });
execFileSync(program, ['daemon', 'start']);
await execute('save_studio_progress', { step: 2, finished: false, seen: ['activity', 'sites', 'apps', 'health', 'tips'], theme: 'system' });
const { link, browser, page, faults, button, sees, check, dialog, field, panel, toggle } = await openStudio(program);
const lacks = (text) => page.getByText(text).first().waitFor({ state: 'detached' });
const rows = page.getByRole('listbox').getByRole('option');

// The first run is green only once an app has used the browser.
await page.goto(link());
for (const app of ['Claude Desktop', 'Cursor']) await toggle(app);
await eventually('both apps', async () => (await page.getByText('it has not called yet').count()) === 2);
assert.equal(new Set(await page.locator('.monogram').allInnerTexts()).size, 2);
await button('Continue').click();
await sees('Waiting for Claude Desktop or Cursor…');
const claude = await connect(program, ['mcp'], { name: 'claude-ai' });
const failsToOpen = async () => assert.ok((await claude.attempt('navigate', { url: site })).isError);
const isNotGreen = async () => assert.equal(await page.getByText(/It works|Connected/).count(), 0);

await claude.use('capabilities');
await button('Stop').click();
await sees('Everything is stopped');
await failsToOpen();
await check('trouble-stopped');
await isNotGreen();
await eventually('Resume', async () => (await button('Resume').getAttribute('aria-disabled')) === 'false');
await button('Resume').click();
await sees('Waiting for Claude Desktop');

fs.writeFileSync(config, '{"chrome_path": "/nowhere/chrome"}');
await failsToOpen();
await sees('Your AI apps cannot work just now');
await check('trouble-no-browser');
await isNotGreen();
await button('Find one for me').click();
await lacks('Your AI apps cannot work just now');
await sees('Waiting for Claude Desktop');
fs.writeFileSync(config, JSON.stringify({ cdp_url: site })); // No check finds that this is no browser.
await failsToOpen();
await sees('Claude Desktop reached Architect Tool, but could not use the browser');
await check('trouble-first-call');
await button('Back').click();
await sees('Its last try did not work');
await isNotGreen();
await check('trouble-apps');
await button('Continue').click();
fs.writeFileSync(config, '{}');
await claude.use('navigate', { url: site });
await sees('It works! Claude Desktop');
await button('Finish').click();

// A broken settings file turns the header red, and can be opened or taken back.
const good = '// Mine\n{"idle_minutes": 77}\n';
fs.writeFileSync(config, good);
await execute('check_health');
fs.writeFileSync(config, '{\n  "idle_minutes": 77 oops\n}');
await failsToOpen();
await page.getByRole('banner').getByText('Not working').waitFor();
await sees('The file of your settings has a mistake in it, on line 2.');
await check('trouble-settings');
await page.getByText('Details', { exact: true }).click();
await sees(`${config}, line 2`);
await button('Open the file').click();
await eventually('the editor', () => opened().includes(config));
for (const screen of ['Assistant', 'Teach a task', 'Workflows', 'Files', 'Answers', 'Sites', 'AI apps', 'Settings', /^Health/]) {
  await page.getByRole('navigation').getByRole('button', { name: screen }).click();
  await page.waitForTimeout(300);
  assert.equal(await page.getByText('has a mistake in it').count(), 1);
  await check(`trouble-settings-${String(screen).replace(/\W/g, '')}`);
}
await button('Go back to the last good one').click();
await page.getByRole('banner').getByText('Ready').waitFor();
await lacks('has a mistake in it');
assert.equal(fs.readFileSync(config, 'utf8'), good);
assert.ok(fs.readdirSync(`${HOME}/.architect-tool/backups`).some((name) => name.startsWith('config.broken')));

// Sites.
await button('Sites').click();
await sees('Any site can be opened');
await field('Site to add to the list').fill('amazon');
await button('Add to the list').click();
await sees('“amazon” is not the whole name of a site');
await check('trouble-site');
await toggle('Let AI apps use my tabs');
await lacks('is not the whole name');
for (const name of ['münchen.de', '127.0.0.1']) {
  await field('Site to add to the list').fill(name);
  await button('Add to the list').click();
  await button(`Remove ${name}`).waitFor();
}
await sees('Only the allowed sites');
assert.doesNotMatch(await page.getByRole('main').innerText(), /xn--|Any site can be/i);

// Activity.
await execute('confirm_interaction_mode', { domain: '127.0.0.1', mode: 'cdp_only' });
await claude.use('navigate', { url: site });
await claude.use('click', { selector: 'text=Buy' });
await claude.use('click', { selector: 'text=Partner' });
await claude.attempt('navigate', { url: `${site}/away` });
await claude.attempt('click', { selector: '@e9999' });
await button('Activity').click();
await sees('You added münchen.de to the allowed sites');
await sees('You switched “Let AI apps use my tabs” on');
await check('trouble-activity');
async function finds(words, ...sentences) {
  await page.getByRole('searchbox').fill(words);
  const found = () => rows.locator('bdi').allInnerTexts();
  await eventually(`${sentences} for ${words}`, async () => String(await found()) === String(sentences));
}
const partner = 'Claude Desktop clicked “Partner” on 127.0.0.1, but localhost was blocked';
await finds('claude desktop clicked', partner, 'Claude Desktop clicked “Buy” on 127.0.0.1');
await finds('Blocked', 'Claude Desktop could not open localhost', partner);
assert.deepEqual(await rows.locator('.badge').allInnerTexts(), ['Blocked', 'Blocked']);
await rows.first().click();
await dialog.getByText('127.0.0.1 led there.').first().waitFor();
await check('trouble-detail');
await page.keyboard.press('Escape');
await button('Export').click();
await sees('Saved as');
const exported = fs.readFileSync(`${HOME}/Downloads/${fs.readdirSync(`${HOME}/Downloads`)[0]}`, 'utf8');
assert.match(exported, /^\uFEFFWhen,Who.*\n[\d-]{10} [\d:]+,Claude Desktop,Claude Desktop could not open localhost,Blocked,/);
assert.doesNotMatch(exported, /FORBIDDEN|claude-ai/);
for (let i = 0; i < 900; i++) await execute('get_policy');
await finds('munchen', 'You added münchen.de to the allowed sites');

// After a restart, an app that has closed is not working.
await claude.client.close();
execFileSync(program, ['daemon', 'stop']);
await sees('This window is no longer connected');
await page.goto('about:blank');
await page.goto(link());
await panel('Who is connected').getByText('Away').waitFor();
assert.equal(await panel('Who is connected').locator('.good').count(), 0);
await button('AI apps').click();
await sees('Connected. Last used');
assert.deepEqual(faults, []);
await browser.close();
