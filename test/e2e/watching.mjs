// The person watches in the large view, takes a tab over from it, and hands it back.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { connect, eventually, execute, serve } from '../support/index.mjs';
import { openStudio } from '../support/studio.mjs';

const [program] = process.argv.slice(2);
const at = (left, top) => `style="position: absolute; left: ${left}%; top: ${top}%; width: 10%; height: 10%; box-sizing: border-box"`;
let orders = 0;
const site = await serve({
  '/': () => `<title>Kettles</title><body style="height: 300vh"><h1>Blue kettle, £55</h1><input aria-label=Note ${at(15, 25)}>
    <button ${at(65, 45)} onclick="fetch('/order')">Order</button><a href=/next ${at(35, 75)}>Next</a>`,
  '/next': () => '<title>Teapots</title><button onclick="fetch(\'/order\')">Order</button>',
  '/order': () => String(++orders),
});
execFileSync(program, ['daemon', 'start']);
await execute('save_studio_progress', { step: 0, finished: true, seen: [], theme: 'system' });
await execute('confirm_interaction_mode', { domain: '127.0.0.1', mode: 'cdp_only' });
const { link, browser, page, faults, button, sees, check } = await openStudio(program);
const claude = await connect(program, ['mcp'], { name: 'claude-ai' });
await claude.use('navigate', { url: site });
await page.goto(link());
await button('Enlarge').click();
const picture = page.getByRole('img', { name: 'The page that is being worked on' });
assert.ok((await picture.boundingBox()).width > 800);

/** Where a mark is, in hundredths of the picture. */
async function landed(thing, across, down) {
  const mark = await page.getByRole('img', { name: `An action landed here, on “${thing}”` }).boundingBox();
  const { x, y, width, height } = await picture.boundingBox();
  const place = [(mark.x + mark.width / 2 - x) / width, (mark.y + mark.height / 2 - y) / height].map((part) => part * 100);
  assert.ok(Math.hypot(place[0] - across, place[1] - down) < 2, `${thing} is marked at ${place}`);
}
async function press(across, down) {
  const { x, y, width, height } = await picture.boundingBox();
  await page.mouse.click(x + (width * across) / 100, y + (height * down) / 100);
}
await claude.use('type', { selector: 'input', text: 'Gift' });
await landed('Note', 20, 30);
await claude.use('click', { selector: 'button' });
await landed('Order', 70, 50);
await check('live-large');

// The agent waits while the person has the tab, and then goes on.
await button('Take over').click();
await button('Hand back').waitFor();
await check('live-taken');
const [{ id: tab }] = (await execute('sessions')).result.sessions.flatMap(({ tabs }) => tabs);
const waiting = claude.use('click', { selector: 'button' });
await press(24, 30);
await page.keyboard.type(' for Zoë!');
await page.keyboard.press('Backspace');
assert.equal((await execute('steer_tab', { tab, kind: 'text', text: 'x' }, 'agent')).error.code, 'FORBIDDEN');
await button('Back').click();
await sees('You have taken over “Kettles”');
await check('live-card');
assert.equal(orders, 1);
await button('Hand back').click();
assert.match(await waiting, /The person took this tab over/);
assert.equal(orders, 2);
assert.match(await claude.use('read_page'), /"Gift for Zoë"/);
assert.equal((await execute('steer_tab', { tab, kind: 'text', text: 'x' })).error.code, 'FORBIDDEN');

// What was meant for one page is not done on the one where the person left the tab.
await button('Enlarge').click();
await button('Take over').click();
await button('Hand back').waitFor();
assert.match((await claude.attempt('tabs', { op: 'close', tab })).text, /^NEEDS_HUMAN.*taken this tab over/);
const stale = claude.attempt('click', { selector: 'button' });
await press(40, 77);
await sees(/Teapots|\/next/);
await button('Hand back').click();
assert.match((await stale).text, /^REF_STALE.*another page/);
assert.equal(orders, 2);

await claude.use('navigate', { url: site });
await sees('Kettles');
await claude.use('click', { selector: 'text=Next' });
await landed('Next', 40, 80);
await eventually('the mark go with its page', async () => !(await page.locator('.mark').count()));

// A workflow waits between its steps, and then goes on.
const steps = [
  { action: 'navigate', params: { url: site } }, { action: 'wait_for', params: { url: '/next', timeout_ms: 60_000 } },
  { action: 'click', params: { selector: 'button' } },
];
await execute('save_workflow', { name: 'Order', steps });
const { run_id } = (await execute('run_workflow', { name: 'Order', wait: 0 })).result;
const standing = async (wait = 0) => (await execute('run_status', { run_id, wait })).result;
await eventually('its second step', async () => (await standing()).step === 2);
await sees('Kettles');
await button('Take over').click();
await button('Hand back').waitFor();
await press(40, 77);
await sees(/Teapots|\/next/);
assert.deepEqual([(await standing(3)).status, orders], ['running', 2]);
await button('Hand back').click();
assert.deepEqual([(await standing(30)).status, orders], ['done', 3]);

// But not on another page than its last step left.
steps[1] = { action: 'wait_for', params: { selector: 'body:not([style]) > button', timeout_ms: 60_000 } };
await execute('save_workflow', { name: 'Order', steps });
const other = (await execute('run_workflow', { name: 'Order', wait: 0 })).result.run_id;
await eventually('its second step', async () => (await execute('run_status', { run_id: other, wait: 0 })).result.step === 2);
await sees('Kettles');
await button('Take over').click();
await button('Hand back').waitFor();
await press(40, 77);
await sees(/Teapots|\/next/);
await button('Hand back').click();
assert.match((await execute('run_status', { run_id: other, wait: 30 })).text, /handed it back on another page/);
assert.equal(orders, 3);
await execute('stop_run', { run_id: other });
await claude.client.close();
assert.deepEqual(faults, []);
await browser.close();
