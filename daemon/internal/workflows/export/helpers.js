import { expect } from '@playwright/test';
const PATIENCE = 15_000;

/** The control in the smallest part of the page that also shows these texts. */
export function inRow(scope, texts, control) {
  let rows = scope.locator('*').filter({ has: control });
  for (const text of texts) rows = rows.filter({ has: text });
  return rows.filter({ hasNot: rows }).locator(control);
}

/** Whatever has this text as a whole. */
export function showing(scope, text) {
  return scope.locator(`text=${JSON.stringify(text)}`).or(scope.getByText(text, { exact: true }));
}

/** The element in whichever frame has it. */
export async function inFrame(page, locate) {
  let found;
  await expect(async () => {
    const counts = await Promise.all(page.frames().slice(1).map(async (frame) => [frame, await locate(frame).count()]));
    found = counts.filter(([, count]) => count > 0);
    expect(found).toHaveLength(1);
  }).toPass({ timeout: PATIENCE });
  return locate(found[0][0]);
}

/** Sets a control of any common kind. Text is typed, since some pages only listen to keys. */
export async function set(control, value) {
  const kind = await control.evaluate((element) => (element.control ?? element).type);
  if (kind?.startsWith('select')) return control.selectOption(value);
  if (kind === 'checkbox' || kind === 'radio') return control.setChecked(value !== 'false');
  if (/^(date|time|month|week|color|range|number)/.test(kind) || !value) return control.fill(value);
  const characters = [...value];
  await control.fill(characters.slice(0, -1).join(''));
  await control.press('ControlOrMeta+End');
  await control.pressSequentially(characters.at(-1));
}

/** Chooses in a select, or in a list of the page's own. */
export async function choose(page, list, labels) {
  if (await list.evaluate((element) => (element.control ?? element).localName === 'select')) return list.selectOption(labels);
  for (const name of [labels].flat()) {
    await list.click();
    await page.getByRole('option', { name, exact: true }).click();
  }
}

/** Does something, and expects the site to take the request that it sends. A * in the path stands for any part. */
export async function expectWrite(page, method, path, status, act) {
  const parts = path.split('/');
  const fits = (now) => now.length === parts.length && parts.every((part, index) => part === '*' || part === now[index]);
  const isIt = (response) => response.request().method() === method && fits(new URL(response.url()).pathname.split('/'));
  await atRest(page);
  const [response] = await Promise.all([page.waitForResponse(isIt, { timeout: PATIENCE }), act()]);
  expect(Math.floor(response.status() / 100), `the kind of status of ${method} ${path}`).toBe(Math.floor(status / 100));
}

/** Waits until the page has not changed for half a second, or for three at most. A control may be drawn before it works. */
export async function atRest(page) {
  let [last, since] = ['', Date.now()];
  for (const until = since + 3000; Date.now() < Math.min(since + 500, until); await page.waitForTimeout(50)) {
    const now = await textOf(page);
    if (now !== last) [last, since] = [now, Date.now()];
  }
}

/** The text that a page shows in all its frames, in lower case. */
export async function textOf(page) {
  const texts = await Promise.all(page.frames().map((frame) => frame.evaluate(() => document.body.innerText).catch(() => '')));
  return texts.join(' ').replace(/\s+/g, ' ').toLowerCase();
}

/** How many times the page shows a text. */
export async function timesShown(page, text) {
  return (await textOf(page)).split(text.replace(/\s+/g, ' ').trim().toLowerCase()).length - 1;
}

/** Whether the page has these words, whatever stands between them. … stands for data. */
export async function says(page, wording) {
  const letters = (text) => text.normalize('NFKD').replace(/[^\p{L}\p{N}]/gu, '');
  return new RegExp(wording.split(/…|\bzero\b/).map(letters).join('.{0,200}'), 'u').test(letters(await textOf(page)));
}

/** Answers the next question of the browser's, and gives its message. */
export async function answerDialog(page, accept, text) {
  const dialog = await page.waitForEvent('dialog', { predicate: (one) => one.type() !== 'alert' || void one.accept(), timeout: PATIENCE });
  await (accept ? dialog.accept(text) : dialog.dismiss());
  return dialog.message();
}

/** The value of a field, or the text of anything else. */
export async function read(element) {
  return (await element.evaluate((node) => (node.matches('input, textarea, select') ? node.value : node.innerText))).trim();
}

/** A value that is kept out of this file. */
export function secret(name) {
  if (process.env[name] === undefined) throw new Error(`Set the environment variable ${name}.`);
  return process.env[name];
}

/** The nth tab, once it has opened. */
export async function tab(page, nth) {
  await expect.poll(() => page.context().pages().length).toBeGreaterThan(nth);
  return page.context().pages()[nth];
}

/** Does something, and expects the site to refuse none of the writes that it sends, of which there are at least so many. */
export async function expectAnswers(page, least, act) {
  const writes = [];
  const note = (request) => request.method() !== 'GET' && writes.push(request);
  page.on('request', note);
  await act();
  await expect.poll(() => writes.length).toBeGreaterThanOrEqual(least);
  page.off('request', note);
  for (const request of writes) expect((await request.response())?.status() ?? 599, `the status of ${request.url()}`).toBeLessThan(400);
}

/** What shows a text as a whole or, failing that, as a part. */
export async function byText(page, text) {
  const part = page.getByText(text).filter({ visible: true });
  const whole = page.getByText(text, { exact: true }).filter({ visible: true });
  await part.first().waitFor({ timeout: 2500 }).catch(() => {});
  return (await whole.count()) ? whole : part;
}

/** The first of some links, if they all lead to one place. */
export async function anyOf(links) {
  await links.first().waitFor();
  const places = await links.evaluateAll((all) => all.map((link) => (link.getAttribute('href') === '#' ? Math.random() : link.href)));
  return new Set(places).size === 1 ? links.first() : links;
}
