// A browser with a daemon attached to it, and a second connection through which a test plays the person.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { chromium } from 'playwright-core';
import { host } from './host.mjs';
import { eventually } from './index.mjs';

const QUIET = ['--disable-background-networking', '--disable-component-update', '--no-proxy-server', '--no-first-run', '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost'];

export async function openStage(program) {
  const user = fs.mkdtempSync(path.join(os.tmpdir(), 'architect-stage-'));
  const [home, profile] = ['.architect-tool', 'browser'].map((name) => path.join(user, name));
  const env = { ...process.env, HOME: user, ARCHITECT_TOOL_HOME: home };
  const browser = spawn('chromium', ['--headless=new', '--no-sandbox', '--remote-debugging-port=0', '--window-size=1280,900', `--user-data-dir=${profile}`, ...QUIET, 'about:blank'], { env, stdio: 'ignore' });
  let daemon, address;
  process.once('exit', () => [browser, daemon].forEach((child) => child?.kill()));
  const read = (file) => (fs.existsSync(file) ? fs.readFileSync(file, 'utf8') : '');
  await eventually('the debugging port', () => read(`${profile}/DevToolsActivePort`).includes('/devtools'));
  const port = read(`${profile}/DevToolsActivePort`).split('\n')[0];
  const hands = await chromium.connectOverCDP(`http://127.0.0.1:${port}`, { noDefaults: true });
  const [context] = hands.contexts();
  context.setDefaultTimeout(20_000);
  context.on('dialog', () => {}); // Left to itself, the library would dismiss each one.

  async function startDaemon() {
    daemon = spawn(program, ['serve', '--connect-port', port], { env, stdio: ['ignore', 'ignore', fs.openSync(`${user}/daemon.txt`, 'a')] });
    await eventually('the daemon', () => (address = JSON.parse(read(`${home}/daemon.json`) || '{}')).pid === daemon.pid);
  }
  async function end(child, signal) {
    if (child.exitCode === null && child.signalCode === null && child.kill(signal)) await once(child, 'exit');
  }
  await startDaemon();

  /** A caller in a session. `attempt` gives the reply, and `use` the result of one that must succeed. */
  function caller(session, role = 'owner') {
    const attempt = async (action, params = {}) => {
      const response = await fetch(`${address.url}/execute`, { method: 'POST', headers: { authorization: `Bearer ${address[role + '_token']}` }, body: JSON.stringify({ action, params, session }) });
      return response.json();
    };
    const use = async (action, params) => {
      const reply = await attempt(action, params);
      assert.equal(reply.status, 'ok', `${action}: ${reply.text}`);
      return reply.result;
    };
    /** Opens the session's tab, and gives the person's hold on it. */
    const open = async () => {
      const blank = `about:blank#${Math.random()}`;
      await use('navigate', { url: 'about:blank' });
      await use('navigate', { url: blank });
      await eventually('the tab', () => context.pages().some((page) => page.url() === blank));
      const page = context.pages().find((one) => one.url() === blank);
      await page.bringToFront();
      return page;
    };
    /** Has the person show a task, pressing the banner's own buttons. */
    const teach = async (task, url, show, options = {}) => {
      const page = await open();
      await use('navigate', { url });
      await use('observe_start', { task, ...options });
      await banner(page, 'Start').click();
      await banner(page, 'Done').waitFor();
      await show(page);
      await page.waitForTimeout(300);
      await banner(page, 'Done').click();
      assert.equal((await use('observe_status', { wait: 20 })).status, 'done_received');
      return { page, ...(await use('observe_stop')) };
    };
    return { attempt, use, open, teach };
  }

  return {
    home, env, context, caller, program,
    /** Kills the daemon, and starts it again or starts another program in its place. */
    async restart(next = program) {
      await end(daemon, 'SIGKILL');
      program = next;
      await startDaemon();
    },
    async close() {
      await hands.close();
      await Promise.all([end(daemon, 'SIGTERM'), end(browser, 'SIGTERM')]);
      const told = read(`${user}/daemon.txt`);
      // The browser's other processes write for a moment longer.
      await eventually('the folder go', () => fs.promises.rm(user, { recursive: true, force: true }).then(() => true, () => false));
      assert.doesNotMatch(told, /DATA RACE|panic/, told);
    },
  };
}

export const banner = (page, name) => page.locator('architect-banner').getByRole('button', { name, exact: true });

/** Clicks a field and types into it, key by key. */
export async function fill(field, text) {
  await field.click();
  await field.press('ControlOrMeta+a');
  await field.pressSequentially(text);
}

/** The vars of a run, from what the demonstration's values are to become. */
export const varsFor = (variables, replacing) => Object.fromEntries(variables.map(({ name, example }) => [name, replacing[example] ?? example]));

/** Serves pages by path, as two sites: OTHER in a page is the second. It keeps what is posted. */
export async function siteWith(pages) {
  const site = { pages, posts: [] };
  site.url = await host({}, async (url, request, body) => {
    if (request.method === 'POST') site.posts.push(`${url.pathname} ${body}`.trim());
    const entry = site.pages[url.pathname];
    const page = typeof entry === 'function' ? await entry(url, request, body) : (entry ?? (request.method === 'POST' ? 'Saved' : undefined));
    return typeof page === 'string' && page.startsWith('<') ? `<!doctype html>${page.replaceAll('OTHER', site.url.replace('127.0.0.1', 'localhost'))}` : page;
  });
  return site;
}

/** All that is in a folder's files, as one text. */
export function contentsOf(folder) {
  const files = fs.readdirSync(folder, { recursive: true }).map((name) => path.join(folder, name));
  return files.filter((file) => fs.statSync(file, { throwIfNoEntry: false })?.isFile()).map((file) => fs.readFileSync(file, 'latin1')).join('\n');
}
