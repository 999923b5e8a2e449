// The assistant meets stale pages, a full context and a busy model, and what it leaves behind can be found again.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import { eventually, execute, serve } from '../support/index.mjs';
import { chatOn, scriptedModel } from '../support/model.mjs';
import { recordOpenings } from '../support/opener.mjs';
import { openStudio } from '../support/studio.mjs';

const [program] = process.argv.slice(2);
const { HOME } = process.env;
let price = 42;
const download = (name) => (response) => response.setHeader('content-disposition', `attachment; filename=${name}`) && 'Its content';
const site = await serve({
  '/': (response) => response.setHeader('cache-control', 'max-age=600') && `<title>Kettle</title><input aria-label=Note> £${price}`,
  '/draft': () => '<title>Draft</title><input autofocus oninput="defaultValue = value; document.title = value"><button>Send</button>',
  '/form': () => '<label>Email <input required></label><label>Passport number <input required></label><label>Hobby <input></label>',
  '/long': () => 'Lorem ipsum dolor sit amet. '.repeat(2000),
  '/invoice': download('invoice.csv'),
  '/program': download('setup.sh'),
});
const opened = recordOpenings();
const model = Object.assign(await scriptedModel(), { isStrict: true });
execFileSync(program, ['daemon', 'start']);
await execute('save_studio_progress', { step: 0, finished: true, seen: ['chat', 'files', 'tips'], theme: 'system' });
await execute('set_policy', { every_site: true });
const { link, browser, page, faults, button, sees, check, dialog, field } = await openStudio(program);
const chat = chatOn(page, model);
const lastOutcome = () => model.requests.at(-1).messages.at(-1).content;
async function turn(mode, message, ...calls) {
  await chat.send(mode, message, [...calls.map((call) => ({ think: 'Hm.', call })), { say: 'There.' }]);
  assert.equal(await chat.ending(), 'done: Done.');
}

// Cancel saves nothing, however the test ends.
await page.goto(link());
await button('Assistant').click();
async function enterModel() {
  await button('Set up a model').click();
  await field('Service').selectOption('openai-compatible');
  await field('Address').fill(model.url);
  await field('Model').fill('small-model');
  await button('Test and save').click();
}
let answerTest;
model.onTest = () => new Promise((resolve) => (answerTest = resolve));
await enterModel();
await eventually('the test', () => answerTest);
await button('Cancel').click();
await dialog.waitFor({ state: 'detached' });
const answered = page.waitForResponse((response) => response.request().postData()?.includes('test_model'));
answerTest({ call: ['read_sign'] });
await answered;
await page.waitForTimeout(500);
assert.equal((await execute('get_model')).result.provider, 'none');
model.onTest = undefined;
await enterModel();
await sees('It works.');

// A page that is open is loaded again, unless the person has entered something there.
for (const url of [`${site}/`, `${site}/#price`]) {
  await turn('Only read', 'The price?', ['navigate', { url }]);
  price += 13;
  await turn('Only read', 'And now?', ['navigate', { url }]);
  assert.match(lastOutcome(), new RegExp(`£${price}`));
}
await turn('Click and type', 'Note it.', ['navigate', { url: site }], ['type', { selector: 'input', text: 'its own' }]);
price += 13;
await turn('Only read', 'And now?', ['navigate', { url: site }]);
assert.match(lastOutcome(), new RegExp(`£${price}`));
const tabs = async () => (await execute('sessions')).result.sessions.find(({ id }) => id === 'assistant').tabs;
const [{ id: tab }] = await tabs();
await execute('take_over', { tab });
await execute('steer_tab', { tab, kind: 'click', x: 30, y: 18 });
await execute('steer_tab', { tab, kind: 'text', text: 'mine' });
await execute('hand_back', { tab });
await turn('Only read', 'Once more?', ['navigate', { url: site }]);
assert.match(lastOutcome(), /NOT loaded again[^]*"mine"/);
assert.match(await chat.badge('read_page').innerText(), /^Read the page[^]*not loaded again, since you would lose/);
await turn('Only read', 'The form?', ['navigate', { url: `${site}/form` }]);
assert.deepEqual((await tabs()).map(({ url }) => url), [`${site}/`, `${site}/form`]);

// So is what they typed in a tab of their own before they lent it, even where the page hides that as React does.
const xdotool = (...args) => String(execFileSync('xdotool', args));
await execute('open_browser', { url: `${site}/draft` });
const window = xdotool('search', '--sync', '--onlyvisible', '--name', '^Draft').trim();
xdotool('windowactivate', '--sync', window, 'type', 'Dear\t');
xdotool('search', '--sync', '--name', '^Dear');
const own = (await execute('sessions')).result.persons_tabs.find(({ url }) => url.endsWith('/draft'));
model.steps = [{ call: ['navigate', { url: own.url }] }, { say: 'There.' }];
await execute('send_chat', { message: 'Look.', tab: own.id, wait: 60 });
assert.match(lastOutcome(), /NOT loaded again[^]*"Dear"/);
model.steps = [{ call: ['batch', { steps: [{ action: 'navigate', params: { url: `${site}/` } }] }] }, { say: 'There.' }];
await execute('send_chat', { message: 'Look again.', tab: own.id, wait: 60 });
assert.match(lastOutcome(), /over what the person has entered/);

// A refusal has a button that switches, and the chat names the required fields that were left.
await execute('set_answer', { label: 'Email', answer: 'ada@example.com' });
await button('New conversation').click();
await turn('Only read', 'Fill it in.', ['navigate', { url: `${site}/form` }], ['autofill']);
assert.doesNotMatch(await page.getByRole('main').innerText(), /Built-in|\bPlan\b|\bBuild\b/);
await check('chat-refused');
model.steps = [{ call: ['autofill'] }, { say: 'Filled in.' }];
await button('Let it click and type, and go on').click();
await sees('Required, and left for you: “Passport number”.');
await sees('Filled in.');
assert.equal(await button('Click and type').getAttribute('aria-pressed'), 'true');
await check('chat-left');

// A full context is shortened, in the turn and after it.
await chat.send('Only read', 'Tell a story.', [{ say: 'Once upon a time. '.repeat(700) }]);
await chat.ending();
model.context = 9000;
await turn('Only read', 'hi');
await sees('too long for the model');
await turn('Only read', 'Read the long page.', ['navigate', { url: `${site}/long` }], ['get_page_text']);
assert.match(JSON.stringify(model.requests.at(-1).messages), /Read the long page\..*Lorem ipsum.*left out for room/);
model.context = Infinity;

// A busy model is asked again, and a failure can be.
await button('New conversation').click();
await chat.send('Only read', 'Hello', [{ refuse: [429, 'Slow down', { 'retry-after': '1' }] }, { say: 'Hello to you.' }]);
assert.equal(await chat.ending(), 'done: Done.');
await sees('The model is busy. Trying again in 1 second.');
await chat.send('Only read', 'How are you?', Array(4).fill({ refuse: [502, 'upstream: unexpected EOF', { 'retry-after': '0' }] }));
assert.match(await chat.ending(), /^failed: .*in trouble/);
await check('chat-failed');
model.steps = [{ say: 'Very well.' }];
await button('Try again').click();
await sees('Very well.');
assert.match(lastOutcome(), /How are you\?$/);
await chat.send('Only read', 'Are you there?', [{ hang: true }]);
await sees('The model has said nothing for 10 seconds');
assert.equal(await page.locator('button.danger').count(), 1);
await check('chat-silent');
await button('Stop answering').click();
assert.equal(await chat.ending(), 'stopped: Stopped.');

// What was written, downloaded and found is under Files.
await turn('Click and type', 'Write it up.', ['create_doc', { name: 'Kettles', content: '# The kettles' }], ['tabs', { op: 'close' }],
  ['navigate', { url: `${site}/invoice` }], ['navigate', { url: `${site}/program` }]);
const steps = [{ action: 'navigate', params: { url: '{{url}}' } }];
await execute('save_workflow', { name: 'Prices', steps, variables: [{ name: 'url' }] });
assert.equal((await execute('dispatch', { name: 'Prices', items: [{ url: site }] })).status, 'ok');
await button('Files').click();
await sees(/^Prices results/);
await check('files');
await button('Open Kettles.md').click();
const shown = async () => (await execute('sessions')).result.persons_tabs.find(({ url }) => url.endsWith('/Kettles'));
await eventually('the document', shown);
assert.match(await (await fetch((await shown()).url)).text(), /<h1.*The kettles/);
await button('Open invoice.csv').click();
await button('Show its folder: setup.sh').click();
const downloads = `${HOME}/.architect-tool/downloads`;
await eventually('the opener', () => String(opened().sort()) === `${downloads},${downloads}/invoice.csv`);
await button('Save a copy of Kettles.md').click();
await sees('Saved as');
assert.equal(fs.readFileSync(`${HOME}/Downloads/Kettles.md`, 'utf8'), '# The kettles');
assert.equal((await execute('save_kept_file', { path: `${HOME}/.architect-tool/config.jsonc` })).error.code, 'NOT_FOUND');

// Removing the model asks.
await button('Settings').click();
await button('Remove').click();
await check('model-remove');
assert.equal((await execute('get_model')).result.name, 'small-model');
await button('Remove it').click();
await button('Set up a model').waitFor();
assert.deepEqual(faults, []);
await browser.close();
