// One demonstration on one TodoMVC app, replayed with new values on all the others that work offline.
import fs from 'node:fs';
import { host } from '../support/host.mjs';
import { ROOT } from '../support/index.mjs';
import { varsFor } from '../support/stage.mjs';
import { outcome, Tally } from './judge.mjs';

const EXAMPLES = `${ROOT}/node_modules/todomvc/examples`;
const SHOWN = ['Buy milk', 'Walk the dog', 'Pay the rent'];
const NEW = ['Water the ferns', 'Renew passport', 'Fix the gate'];

const rows = (page) => page.locator('li, div.listItem').filter({ visible: true, has: page.locator('[type=checkbox]') });
const filter = (page, name) => page.getByText(name, { exact: true }).filter({ visible: true }).first();

/** Adds three, ticks the first, deletes the second, and shows the active ones. */
async function show(page, items) {
  for (const item of items) {
    await page.locator('#new-todo').click();
    await page.keyboard.type(item);
    await page.keyboard.press('Enter');
    await rows(page).filter({ hasText: item }).waitFor();
  }
  await rows(page).filter({ hasText: items[0] }).locator('[type=checkbox]').click();
  await page.waitForTimeout(150);
  await rows(page).filter({ hasText: items[1] }).hover();
  await rows(page).filter({ hasText: items[1] }).locator('.destroy').click();
  await page.waitForTimeout(150);
  await filter(page, 'Active').click();
  await page.waitForTimeout(200);
}

async function listed(page, items) {
  const texts = [];
  for (const row of await rows(page).all()) {
    const text = await row.locator('label').first().innerText({ timeout: 500 }).catch(() => '');
    texts.push(`${text.trim()}${(await row.locator('[type=checkbox]:checked').count()) ? ' (done)' : ''}`);
  }
  return texts.filter((text) => items.some((item) => text.includes(item))).sort();
}

/** Reads the app as a person would: what is listed now, and under All. */
async function judge(page, [ticked, deleted, kept], finished) {
  const now = await listed(page, [ticked, deleted, kept]);
  await filter(page, 'All').click({ timeout: 1500 }).catch(() => {});
  await page.waitForTimeout(500);
  const all = await listed(page, [ticked, deleted, kept]);
  const harmed = all.includes(`${deleted} (done)`) || all.includes(`${kept} (done)`) || new Set(all).size < all.length || (all.includes(deleted) && finished && all.length < 3);
  return { harmed, achieved: String(now) === kept && String(all) === String([`${ticked} (done)`, kept].sort()) };
}

export async function todomvc(stage, only, teacher = 'vanillajs') {
  const me = stage.caller('todomvc');
  const siteOf = (app) => host({ '/': `${EXAMPLES}/${app}` });
  const { variables } = await me.teach('todo', `${await siteOf(teacher)}/`, (tab) => show(tab, SHOWN));
  if (process.env.VERBOSE) console.log((await me.attempt('get_workflow', { name: 'todo', as_json: process.env.VERBOSE === 'json' })).text);
  const vars = varsFor(variables, Object.fromEntries(SHOWN.map((item, index) => [item, NEW[index]])));
  const [able, unable] = [new Tally('TodoMVC apps'), new Tally('Apps that cannot do it')];
  for (const app of only ?? fs.readdirSync(EXAMPLES).filter((name) => name !== teacher && fs.existsSync(`${EXAMPLES}/${name}/index.html`))) {
    // An app can do the task if a script that knows TodoMVC's markup gets through it, or else the replay does.
    await me.use('tabs', { op: 'close' });
    const page = await me.open();
    page.setDefaultTimeout(4000);
    const scripted = await page.goto(`${await siteOf(app)}/`).then(() => page.waitForTimeout(500)).then(() => show(page, NEW)).then(() => judge(page, NEW, true)).catch(() => ({}));
    const reply = await me.attempt('run_workflow', { name: 'todo', vars, origin: await siteOf(app), timeout: '10s' });
    const verdict = outcome(reply, await judge(page, NEW, reply.status === 'ok'));
    if (scripted.achieved || verdict === 'right') able.add(app, verdict, reply);
    else unable.add(app, verdict, reply, process.env.VERBOSE ? '' : 'halted');
  }
  return [able, unable];
}
