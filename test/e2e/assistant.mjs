// A person sets up a model in Studio, and chats with it.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { eventually, execute, serve } from '../support/index.mjs';
import { chatOn, scriptedModel } from '../support/model.mjs';
import { openStudio } from '../support/studio.mjs';

const [program] = process.argv.slice(2);
const hits = { picture: 0, order: 0 };
const site = await serve({
  '/': () => `<title>Blue kettle</title><meta name=description content="It boils a litre in two minutes."><h1>Blue kettle</h1><button onclick="fetch('/order')">Order</button>`,
  '/order': () => String(++hits.order),
  '/picture': () => String(++hits.picture),
});
const model = Object.assign(await scriptedModel(), { isStrict: true });
execFileSync(program, ['daemon', 'start']);
await execute('save_studio_progress', { step: 0, finished: true, seen: [], theme: 'system' });

const { link, browser, page, faults, button, sees, check, dialog, field, panel } = await openStudio(program);
const chat = chatOn(page, model);
await page.goto(link());
await button('Assistant').click();
await sees('The assistant needs a model');
await page.setViewportSize({ width: 720, height: 520 });
const [offer, tips] = await Promise.all([button('Set up a model').boundingBox(), page.locator('.tips').boundingBox()]);
assert.ok(offer.y + offer.height <= tips.y, 'the smallest window hides the way to a model');
await button('Got it').click();
await button('Set up a model').click();
await field('Service').selectOption('openai-compatible');
await field('Address').fill(model.url);
await field('Model').fill('m');
model.key = 'the-right-key';
await field('Key').fill('a-wrong-key');
await button('Test and save').click();
await dialog.getByRole('alert').getByText(/did not accept the key.*Check the key\.$/).waitFor();
await check('chat-wrong-key');
await field('Key').fill(model.key);
await button('Test and save').click();
await dialog.waitFor({ state: 'detached' });
await button('Chat options').click();
await button('Change').click();
await button('Test and save').click();
await sees('It works.');
await button('Test and save').waitFor({ state: 'detached' });
await check('chat-options');
await button('Close').click();
await field('Agent').selectOption({ label: 'm' });
await check('chat-empty');

await chat.send('Click and type', 'Order the kettle.', [
  { think: 'The shop comes first.', say: 'Opening the shop.', call: ['navigate', { url: site }] },
  { call: ['click', { selector: 'text=Order' }] },
  { call: ['click', { selector: '@e999' }] },
  { say: `## Ordered\n\n- One **kettle**, from [the shop](${site})\n- ![a picture](${site}/picture) <img src="${site}/picture" onerror="alert(1)">\n\n\`\`\`\nreceipt 17\n\`\`\`` },
]);
const card = page.getByRole('group', { name: 'Permission' });
await card.waitFor();
await check('chat-card');
await card.getByRole('button').first().click();
assert.equal(await chat.ending(), 'done: Done.');
assert.equal(await chat.outline(), 'said thought markdown navigate click note click markdown done');
assert.match(await page.locator('[data-action=click]').first().innerText(), /^Clicked “Order” · Blue kettle/);
assert.match(await chat.badge('click').innerText(), /^Could not click[^@]*Details$/s);
assert.deepEqual([hits, await page.locator('.transcript img').count()], [{ picture: 0, order: 1 }, 0]);
await check('chat-done');
await chat.badge('navigate').getByRole('button').hover();
await page.getByRole('tooltip').getByText('It boils a litre').waitFor();

await chat.send('Only read', 'Tell me more.', [{ say: 'Once upon a time', hang: true }]);
await sees('Once upon a time');
await page.reload();
await button('Assistant').click();
await button('Stop answering').click();
assert.equal(await chat.ending(), 'stopped: Stopped.');
await eventually('the model let go', () => model.hanging === 0);

await button('New conversation').click();
await sees('What shall we do?');
await button('Conversations').click();
await check('chat-history');
await dialog.getByRole('button', { name: /^Order the kettle/ }).click();
await sees('receipt 17');
await button('Conversations').click();
await button('Delete Order the kettle.').click();
await button('Delete for good').click();
await sees('There are none yet.');
await button('Close').click();
await button('Activity').click();
await sees('The assistant clicked “Order”');
await sees('The assistant asked for permission to click on 127.0.0.1');
await panel('Who is connected').getByText('The assistant', { exact: true }).waitFor();
assert.deepEqual(faults, []);
await browser.close();
