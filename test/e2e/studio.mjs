// Walks Studio as a new user would, against the real daemon.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import { connect, eventually, execute, refOf, serve } from '../support/index.mjs';
import { openStudio } from '../support/studio.mjs';

const [program] = process.argv.slice(2);
const { HOME } = process.env;
const HOSTILE = '<img src=x onerror=alert(1)>';
const site = await serve({
  '/login': (response) => response.setHeader('set-cookie', 'user_session=abc; HttpOnly') && 'In',
  '/hostile': () => `<title>${HOSTILE}</title><button>=${HOSTILE.replace('<', '&lt;')}</button>`,
});
execFileSync(program, ['daemon', 'start']);
const { link, browser, page, faults, button, sees, check } = await openStudio(program);
const policy = async () => (await execute('studio_state')).result.policy;

// The first run.
await page.goto(link());
await sees('Welcome to Architect Tool');
await check('1-welcome');
await button('Get started').press('Enter');
await button('Open the browser').click();
await execute('open_browser', { url: `${site}/login` });
await page.getByRole('listitem').filter({ hasText: '127.0.0.1' }).waitFor();
await check('2-sign-in');
await button('Sign in another way').click();
await sees('The browser is all yours');
await check('2-plain');
await button('I’m signed in').click();
await page.getByRole('listitem').filter({ hasText: '127.0.0.1' }).waitFor();
await button('Skip').click();
await page.getByText('Set up by hand').waitFor();
await check('3-none');

const settings = `${HOME}/.config/Claude/claude_desktop_config.json`;
for (const folder of ['.config/Claude', '.cursor']) fs.mkdirSync(`${HOME}/${folder}`, { recursive: true });
fs.writeFileSync(`${HOME}/.cursor/mcp.json`, '{\n  "mcpServers": oops\n}');
await page.goto('about:blank');
await page.goto(link());
await page.getByRole('switch', { name: 'Claude Desktop' }).click();
await sees('it has not called yet');
await sees(/line 2/i);
await check('3-apps');
await button('Back').click();
await button('Continue').click();
await button('Continue').click();
await sees('Waiting for Claude Desktop');
await check('4-waiting');

await page.getByRole('button', { name: 'Copy the prompt “Browse”' }).click();
const practice = /http\S+/.exec(await page.evaluate(() => navigator.clipboard.readText()))[0];
const { command, args } = JSON.parse(fs.readFileSync(settings, 'utf8')).mcpServers.architect;
const claude = await connect(command, args, { name: 'claude-ai' });
const shop = await claude.use('navigate', { url: practice });
await sees('It works!');
const cactus = { selector: refOf(shop, /button "Add to basket".*Cactus/) };
assert.ok((await claude.attempt('click', cactus)).isError);
await sees('asks for permission');
await check('4-works');
const asking = claude.use('confirm_interaction_mode', { domain: 'practice.localhost', mode: 'cdp_only' });
await button('Allow').click();
assert.match(await asking, /is cdp_only/);
await eventually('the permission', async () => (await policy()).modes['practice.localhost'] === 'cdp_only');
await button('Finish').click();

// The main window.
await claude.use('type', { selector: refOf(shop, /textbox "Gift note".*Cactus/), text: 'For you' });
assert.match(await claude.use('click', cactus), /It holds 1 plant/);
await sees('Claude Desktop clicked “Add to basket” on practice.localhost');
await page.getByRole('img', { name: 'The page that is being worked on' }).waitFor();
await check('5-activity-help');
await button('Got it').click();
await check('5-activity');
await page.getByRole('listbox').focus();
await page.keyboard.press('ArrowDown');
await page.keyboard.press('Enter');
await page.getByRole('dialog').getByText('Details').waitFor();
await check('5-detail');
await page.keyboard.press('Escape');

const waiting = claude.use('ask_human', { message: `Please solve ${HOSTILE}` });
await sees(`Please solve ${HOSTILE}`);
await check('5-needs-you');
await button('I’m done').click();
assert.match(await waiting, /The person is done/);
await execute('confirm_interaction_mode', { domain: '127.0.0.1', mode: 'cdp_only' });
await claude.use('navigate', { url: `${site}/hostile` });
await claude.use('click', { selector: 'button' });
await sees(`clicked “=${HOSTILE}”`);
await button(HOSTILE).waitFor();

await page.getByRole('searchbox').fill('basket');
await eventually('the search', async () => (await page.getByRole('listbox').getByRole('option').count()) === 1);
await button('Export').click();
await sees('Saved as');
const exported = fs.readFileSync(`${HOME}/Downloads/${fs.readdirSync(`${HOME}/Downloads`)[0]}`, 'utf8');
assert.deepEqual([exported.trim().split('\n').length, exported.includes('Add to basket')], [2, true]);
await page.getByRole('searchbox').fill('');

await button('Stop').dblclick({ delay: 80 });
await sees('Everything is stopped');
assert.match((await claude.attempt('read_page')).text, /^STOPPED/);
await check('5-stopped');
await button('Resume').click();

let glimpses = 0;
await button('Sites').click();
await page.getByRole('switch', { name: 'Read-only' }).click();
page.on('request', (request) => (glimpses += Number(request.postData()?.includes('"glimpse"') ?? 0)));
await page.getByLabel('Site to add to the list').fill('https://Example.com/path');
await button('Add to the list').click();
await page.getByLabel('Permission for 127.0.0.1').selectOption('js_first');
await button('Allow scripts').click();
await eventually('the policy', async () => JSON.stringify([(await policy()).modes['127.0.0.1'], (await policy()).read_only, (await policy()).allowlist]) === '["js_first",true,["example.com"]]');
await page.getByLabel('Site to add', { exact: true }).fill('bank.example');
await page.getByLabel('What may be done there').selectOption('Only read');
await button('Add site').click();
await page.getByRole('switch', { name: 'Allow on every site' }).click();
await eventually('the refusal and every site', async () => (await policy()).modes['bank.example'] === 'denied' && (await policy()).every_site);
await page.getByLabel('Site to add to the list').fill('not a site');
await button('Add to the list').click();
await page.getByRole('alert').getByText('not a site').waitFor();
await check('6-sites');

fs.writeFileSync(settings, '{"preferences": {}}');
await button('AI apps').click();
await button('Repair').waitFor();
await check('7-apps');
await page.getByRole('button', { name: 'Health' }).click();
await button('Repair').waitFor();
await check('8-health');
await button('Repair').click();
await eventually('the repair', () => fs.readFileSync(settings, 'utf8').includes('architect'));

await button('AI apps').click();
await page.getByRole('switch', { name: 'Claude Desktop' }).click();
await sees('Switched off. It cannot use the browser.');
assert.match((await claude.attempt('read_page')).text, /^STOPPED.*switched/);
await page.getByRole('switch', { name: 'Claude Desktop' }).click();
await sees('it has not called yet');
await execute('set_policy', { allowlist: [] });
await claude.use('navigate', { url: practice });
await claude.use('ask_human', { message: 'Please look', wait: 0 });

await button('Settings').click();
await page.getByRole('switch', { name: 'Start when I log in' }).click();
await eventually('the login item', () => fs.existsSync(`${HOME}/.config/autostart/architect-tool.desktop`));
await page.getByLabel('Name of a new profile').fill('work');
await button('Add a profile').click();
await page.getByLabel('Profile', { exact: true }).selectOption('work');
await eventually('the setting', async () => (await execute('get_settings')).result.profile === 'work');
await sees('Claude Desktop keeps the earlier browser');
await check('9-settings');
await button('Cancel').click();
await page.getByText('keeps the earlier browser').waitFor({ state: 'detached' });
assert.equal(glimpses, 0, 'pictures were taken while nobody watched');

await button('Setup guide').click();
await button('Skip').click();
await claude.client.close();
await button('Quit').click();
await check('9-quit');
await page.getByRole('dialog').getByRole('button', { name: 'Quit' }).click();
await sees('Architect Tool has quit');
await eventually('the daemon end', () => !fs.existsSync(`${HOME}/.architect-tool/daemon.json`));
assert.deepEqual(faults, []);
await browser.close();
