// The same tasks with no agent: by scripts that know each page's markup, and by a workflow that was taught.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import fs from 'node:fs';
import { setTimeout as pause } from 'node:timers/promises';
import { chromium } from 'playwright-core';
import { TOOLS } from './tools.mjs';
import { connect } from '../support/index.mjs';

const PATIENCE = 20_000;

/** The floor: the protocol itself, with no check that an element can be used, and no word of what happened. */
export class RawCDP {
  #waiting = new Map();
  #sent = 0;

  static async start(_, dir, browser) {
    const flags = ['--headless', '--remote-debugging-pipe', '--window-size=1280,890', '--no-first-run', `--user-data-dir=${dir}/data`];
    const raw = Object.assign(new RawCDP(), { browser: spawn(browser, flags, { stdio: ['ignore', 'ignore', 'ignore', 'pipe', 'pipe'] }) });
    let unread = '';
    raw.browser.stdio[4].setEncoding('utf8').on('data', (text) => {
      const messages = (unread + text).split('\0');
      unread = messages.pop();
      for (const message of messages.map((one) => JSON.parse(one))) raw.#waiting.get(message.id)?.(message.result);
    });
    const { targetId } = await raw.call('Target.createTarget', { url: 'about:blank' });
    raw.session = (await raw.call('Target.attachToTarget', { targetId, flatten: true })).sessionId;
    await raw.call('Emulation.setFocusEmulationEnabled', { enabled: true });
    return raw;
  }

  call(method, params) {
    this.browser.stdio[3].write(JSON.stringify({ id: ++this.#sent, method, params, sessionId: this.session }) + '\0');
    // A call that meets a navigation may get no answer.
    return Promise.race([new Promise((resolve) => this.#waiting.set(this.#sent, resolve)), pause(PATIENCE, undefined, { ref: false })]);
  }

  async until(expression) {
    const loadedAndTrue = `document.readyState === 'complete' && (${expression})`;
    for (const until = Date.now() + PATIENCE; ; await pause(10)) {
      const answer = await this.call('Runtime.evaluate', { expression: loadedAndTrue, returnByValue: true });
      if (answer?.result.value && !answer.exceptionDetails) return answer.result.value;
      if (Date.now() < until) continue;
      const page = await this.call('Runtime.evaluate', { expression: '[location, document.readyState, document.body.innerText].join()' });
      assert.fail(`never true: ${expression.slice(-60).replace(/\s+/g, ' ')}\n${page?.result.value}`);
    }
  }

  /** Waits for an element that is not covered, and gives its middle. */
  middleOf(css, andThen = '') {
    return this.until(`((element) => {
      element.scrollIntoView({ block: 'nearest' });
      const box = element.getBoundingClientRect(), x = box.x + box.width / 2, y = box.y + box.height / 2;
      if (!element.contains(document.elementFromPoint(x, y))) return element.scrollIntoView({ block: 'center' });
      ${andThen};
      return { x, y };
    })(document.querySelector(${JSON.stringify(css)}))`);
  }

  open(url) {
    return this.call('Page.navigate', { url });
  }

  async perform(steps) {
    for (const { act, css, value, submit, wakes } of steps) {
      if (wakes) await this.middleOf(css).then(() => pause(wakes));
      if (act === 'click') await this.#click(await this.#atRest(css));
      else if (act === 'type') await this.#type(css, value, submit);
      else {
        const option = `[...element.options].find((option) => option.text === ${JSON.stringify(value)})`;
        await this.middleOf(css, `element.value = ${option}.value; element.dispatchEvent(new Event('change', { bubbles: true }))`);
      }
    }
  }

  /** A page that scrolls itself would move the element from under the press. */
  async #atRest(css) {
    for (let [before, now] = [undefined, await this.middleOf(css)]; ; [before, now] = [now, await this.middleOf(css)]) {
      if (before?.x === now.x && before?.y === now.y) return now;
      await this.call('Runtime.evaluate', { expression: 'new Promise(requestAnimationFrame)', awaitPromise: true });
    }
  }

  #click(point) {
    const events = ['mouseMoved', 'mousePressed', 'mouseReleased'];
    const send = (type, n) => this.call('Input.dispatchMouseEvent', { type, ...point, button: n ? 'left' : 'none', clickCount: 1 });
    return Promise.all(events.map(send));
  }

  async #type(css, text, submit) {
    await this.middleOf(css, 'element.focus(); element.select()');
    await this.call('Input.insertText', { text });
    const enter = { key: 'Enter', code: 'Enter', windowsVirtualKeyCode: 13, text: '\r' };
    if (submit) await Promise.all(['keyDown', 'keyUp'].map((type) => this.call('Input.dispatchKeyEvent', { type, ...enter })));
  }

  confirm(text) {
    return this.until(`document.body.innerText.includes(${JSON.stringify(text)})`);
  }

  close() {
    this.browser.kill();
  }
}

/** As a person would write it for Playwright. */
export class PlaywrightScript {
  static async start(_, dir, executablePath) {
    const context = await chromium.launchPersistentContext(`${dir}/data`, { executablePath, viewport: { width: 1280, height: 800 } });
    context.setDefaultTimeout(PATIENCE);
    return Object.assign(new PlaywrightScript(), { context, page: context.pages()[0] });
  }

  open(url) {
    return this.page.goto(url);
  }

  async perform(steps) {
    await this.page.waitForLoadState();
    for (const { act, css, value, submit, wakes } of steps) {
      const element = this.page.locator(css).first();
      if (wakes) await element.waitFor().then(() => pause(wakes));
      await { click: () => element.click(), type: () => element.fill(value), select: () => element.selectOption({ label: value }) }[act]();
      if (submit) await element.press('Enter');
    }
  }

  confirm(text) {
    return this.page.waitForFunction((wanted) => document.body?.innerText.includes(wanted), text);
  }

  close() {
    return this.context.close();
  }
}

/** The person's side of the program: it shows a task, and runs what was saved. */
export class Taught {
  #variables = new Map();

  static async start(_, dir, browser) {
    const tool = TOOLS['architect-tool'](dir, browser);
    tool.prepare(dir);
    const server = await connect(tool.start[0], tool.start.slice(1), { cwd: dir, env: { PATH: process.env.PATH, HOME: dir, TMPDIR: dir } });
    await server.use('navigate', { url: 'about:blank' });
    await server.use('tabs', { op: 'close' });
    return Object.assign(new Taught(), { server, daemon: JSON.parse(fs.readFileSync(`${dir}/.architect-tool/daemon.json`, 'utf8')) });
  }

  async do(action, params) {
    const headers = { authorization: `Bearer ${this.daemon.owner_token}` };
    const body = JSON.stringify({ action, params });
    const reply = await (await fetch(`${this.daemon.url}/execute`, { method: 'POST', headers, body })).json();
    assert.equal(reply.status, 'ok', reply.text);
    return reply.result;
  }

  open(url) {
    return this.do('navigate', { url });
  }

  async perform(steps) {
    for (const { act, css, value, submit } of steps) {
      const { matches } = await this.do('query', { selector: css });
      const selector = matches[0]?.ref ?? css;
      if (act === 'click') await this.do('click', { selector });
      else if (act === 'type') await this.do('type', { selector, text: value, submit });
      else await this.do('press_key', { selector, key: value[0] });
    }
  }

  confirm(text) {
    return this.do('wait_for', { text });
  }

  /** `show` does the task with a word of its own. */
  async teach(task, url, word, show) {
    await this.open(url);
    await this.do('observe_start', { task, start: true });
    try {
      await show();
      await pause(1000);
      this.#variables.set(task, { word, variables: (await this.do('observe_stop')).variables });
    } finally {
      await this.do('observe_stop', { discard: true }).catch(() => {});
    }
  }

  knows(task) {
    return this.#variables.has(task);
  }

  async run(name, word) {
    const shown = this.#variables.get(name);
    const vars = Object.fromEntries(shown.variables.map((one) => [one.name, one.example.replaceAll(shown.word, word)]));
    assert.equal((await this.do('run_workflow', { name, vars })).status, 'done');
  }

  close() {
    return this.server.client.close();
  }
}
