// Plays the person in the daemon's own browser, through a second connection. Import it before the daemon starts.
import fs from 'node:fs';
import { chromium } from 'playwright-core';
import { eventually } from '../support/index.mjs';

process.env.ARCHITECT_TOOL_BROWSER_ARGS = `${process.env.ARCHITECT_TOOL_BROWSER_ARGS ?? ''} --remote-debugging-port=0`;
let browser;

export async function tabAt(address) {
  const [port] = fs.readFileSync(`${process.env.HOME}/.architect-tool/profiles/default/DevToolsActivePort`, 'utf8').split('\n');
  browser ??= await chromium.connectOverCDP(`http://127.0.0.1:${port}`);
  const find = () => browser.contexts()[0].pages().find((one) => one.url().includes(address));
  await eventually('the tab', find);
  return find();
}

export const banner = (tab, name) => tab.locator('architect-banner').getByRole('button', { name }).click();

/** Playwright's own way sets files from a script, which the recorder rightly ignores. */
export async function attach(tab, css, path) {
  const cdp = await tab.context().newCDPSession(tab);
  const { result } = await cdp.send('Runtime.evaluate', { expression: `document.querySelector(${JSON.stringify(css)})` });
  await cdp.send('DOM.setFileInputFiles', { objectId: result.objectId, files: [path] });
}

export const leave = () => browser.close();
