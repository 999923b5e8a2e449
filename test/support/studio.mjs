// Opens Studio in a browser for a test. With SCREENSHOTS set to a folder, `check` saves each screen
// there, in both themes and at two sizes.
import axe from 'axe-core';
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { chromium } from 'playwright-core';

const { SCREENSHOTS } = process.env;

const JARGON =
  /@e\d|\b[A-Z]{3,}_[A-Z]{3,}|context (canceled|deadline)|\bEOF\b|\dm\d+s\b|valid JSON|\b(base_url|chrome_path|cdp_only|js_first)/;

/** All that can be read without opening a fold. */
const ownWords = () =>
  [...document.querySelectorAll('details[open] > pre')].reduce((text, raw) => text.replace(raw.innerText, ''), document.body.innerText);

export async function openStudio(program) {
  const link = () => /http\S+/.exec(execFileSync(program, ['studio'], { env: { ...process.env, DISPLAY: '' } }))[0];

  const browser = await chromium.launch({ executablePath: '/usr/bin/chromium', args: ['--disable-background-networking'] });
  const context = await browser.newContext({ viewport: { width: 1180, height: 780 }, permissions: ['clipboard-read', 'clipboard-write'], reducedMotion: 'reduce' });
  const page = await context.newPage();
  const faults = [];
  page.on('pageerror', (error) => faults.push(error)).on('dialog', (dialog) => faults.push(dialog.message()));
  const button = (name) => page.getByRole('button', { name, exact: true });
  const sees = (text) => page.getByText(text).first().waitFor().catch(async (error) => {
    throw new Error(`The page says:\n${await page.locator('body').innerText()}`, { cause: error });
  });
  const dialog = page.getByRole('dialog');
  const field = (label) => page.getByLabel(label, { exact: true }).last();
  const panel = (name) => page.getByRole('region', { name, exact: true });
  const toggle = (name) => page.getByRole('switch', { name }).press('Space');

  async function submit() {
    await dialog.getByRole('button', { name: 'Save' }).press('Enter');
    await dialog.waitFor({ state: 'detached' });
  }
  async function choose(trigger, path) {
    const [chooser] = await Promise.all([page.waitForEvent('filechooser'), button(trigger).click()]);
    await chooser.setFiles(path);
  }

  /** Checks a screen in both themes, and at the smallest size of the window. */
  async function check(name) {
    await page.evaluate(axe.source);
    assert.doesNotMatch(await page.evaluate(ownWords), JARGON, `${name} shows what belongs in a Details fold`);
    for (const [width, height] of [[720, 520], [1180, 780]]) {
      for (const colorScheme of ['dark', 'light']) {
        await page.setViewportSize({ width, height });
        await page.emulateMedia({ colorScheme });
        await page.waitForFunction((theme) => document.documentElement.dataset.theme === theme, colorScheme);
        const { violations } = await page.evaluate('axe.run()');
        assert.deepEqual(violations.map(({ id, nodes }) => `${name} ${colorScheme}: ${id} ${nodes[0].html}`), []);
        const stop = await page.getByRole('button', { name: /^(Stop|Resume)$/, includeHidden: true }).boundingBox();
        assert.ok(stop.y >= 0 && stop.y + stop.height <= height && stop.x + stop.width <= width, `Stop is out of view on ${name}`);
        assert.ok(await page.evaluate(() => [...document.querySelectorAll('html, main, dialog')].every((box) => box.scrollWidth <= box.clientWidth)), `${name} scrolls sideways`);
        assert.ok(await page.evaluate(() => [...document.querySelectorAll('nav')].every((menu) => menu.scrollHeight <= menu.clientHeight)), `the menu overflows on ${name}`);
        assert.ok(await page.evaluate(() => [...document.querySelectorAll('dialog .foot')].every((foot) => foot.getBoundingClientRect().bottom <= foot.closest('dialog').getBoundingClientRect().bottom + 1)), `a dialog's buttons are out of view on ${name}`);
        if (SCREENSHOTS) await page.screenshot({ path: `${SCREENSHOTS}/${name}-${colorScheme}-${width}.png` });
      }
    }
  }

  return { link, browser, page, faults, button, sees, check, dialog, field, panel, toggle, submit, choose };
}
