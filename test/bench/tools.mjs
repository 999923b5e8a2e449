// How each tool is started, and which of its calls do each thing. Telemetry and update checks are off.
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import { ROOT } from '../support/index.mjs';

const PEERS = `${import.meta.dirname}/node_modules`;
const NATIVE = `${PEERS}/agent-browser/bin/agent-browser-${process.platform}-${process.arch}`;
fs.chmodSync(NATIVE, 0o755);

const PROGRAM = process.env.PROGRAM ?? `${ROOT}/bin/architect-tool`;
const OURS = {
  tells: true,
  refs: /@e\d+/,
  // The person has allowed the site on an earlier day, and no daemon is left from then.
  prepare(dir) {
    for (const command of ['confirm-interaction-mode 127.0.0.1 cdp_only', 'daemon stop']) {
      execFileSync(PROGRAM, command.split(' '), { env: { HOME: dir }, stdio: 'pipe' });
    }
  },
  open: (url) => [['navigate', { url }]],
  read: () => [['read_page']],
  click: (selector) => [['click', { selector }]],
  enter: (selector, text) => [['type', { selector, text, submit: true }]],
  submit: (selector, text) => OURS.enter(selector, text),
  fill: (fields) => [['fill_form', { fields: fields.map(({ ref, value }) => ({ selector: ref, value })) }]],
};

/**
 * Ours come first. `tells` is set for a tool whose replies show the result, so that it needs no read after an action.
 * `beside` is a program that is started with the tool. `enter` is for a field that has the focus, and `submit` for any.
 */
export const TOOLS = {
  'architect-tool': (_, browser) => ({ ...OURS, start: [PROGRAM, 'mcp', '--headless', '--chrome-path', browser] }),
  'Through the extension': (dir, browser) => {
    const folder = execFileSync(PROGRAM, ['extension', 'install', '--user-data-dir', `${dir}/data`], { env: { HOME: dir }, stdio: 'pipe', encoding: 'utf8' }).trim();
    // An everyday browser has long finished drawing these in advance, and a managed one never starts to.
    const settled = '--disable-features=WebUIOmniboxPopup,WebUIOmniboxAimPopup,PreloadTopChromeWebUI';
    const beside = [browser, settled, '--headless', '--no-first-run', '--window-size=1280,890', `--user-data-dir=${dir}/data`, `--load-extension=${folder}`, 'about:blank'];
    return { ...OURS, beside, start: [PROGRAM, 'mcp', '--browser', 'extension'] };
  },
  'Playwright MCP': (dir, browser) => ({
    start: [process.execPath, `${PEERS}/@playwright/mcp/cli.js`, '--headless', `--executable-path=${browser}`, `--user-data-dir=${dir}/data`],
    refs: /(?<=ref=)\w+/,
    open: (url) => [['browser_navigate', { url }]],
    read: () => [['browser_snapshot']],
    click: (target) => [['browser_click', { target }]],
    enter: (target, text) => [['browser_type', { target, text, submit: true }]],
    submit: (target, text) => [['browser_type', { target, text, submit: true }]],
    fill: (fields) => [
      ['browser_fill_form', { fields: fields.map(({ ref, role, value }) => ({ target: ref, name: ref, type: role, value })) }],
    ],
  }),
  'chrome-devtools-mcp': (dir, browser) => ({
    start: [
      process.execPath, `${PEERS}/chrome-devtools-mcp/build/src/bin/chrome-devtools-mcp.js`,
      '--no-usage-statistics', '--no-performance-crux', '--headless', `--executablePath=${browser}`, `--userDataDir=${dir}/data`,
    ],
    env: { CHROME_DEVTOOLS_MCP_NO_USAGE_STATISTICS: '1', CHROME_DEVTOOLS_MCP_NO_UPDATE_CHECKS: '1' },
    refs: /(?<=uid=)\S+/,
    open: (url) => [['navigate_page', { url, pageId: 1 }]],
    read: () => [['take_snapshot', { pageId: 1 }]],
    click: (uid) => [['click', { uid, pageId: 1 }]],
    enter: (_, text) => [['type_text', { text, submitKey: 'Enter', pageId: 1 }]],
    submit: (uid, value) => [['fill', { uid, value, pageId: 1 }], ['press_key', { key: 'Enter', pageId: 1 }]],
    fill: (fields) => [['fill_form', { elements: fields.map(({ ref, value }) => ({ uid: ref, value })), pageId: 1 }]],
  }),
  'agent-browser': (dir, browser) => ({
    start: [NATIVE, 'mcp'],
    env: { AGENT_BROWSER_NO_VERSION_CHECK: '1', AGENT_BROWSER_SOCKET_DIR: dir, AGENT_BROWSER_EXECUTABLE_PATH: browser },
    refs: /(?<=ref=)\w+/,
    open: (url) => [['agent_browser_open', { url }]],
    // Its usual snapshot has no text, so it would not show a result.
    read: (withText) => [['agent_browser_snapshot', withText ? { interactive: false, compact: true } : {}]],
    click: (ref) => [['agent_browser_click', { selector: `@${ref}` }]],
    enter: (ref, text) => [['agent_browser_fill', { selector: `@${ref}`, text }], ['agent_browser_press', { key: 'Enter' }]],
    submit(ref, text) {
      return this.enter(ref, text);
    },
    fill: (fields) => fields.map(({ act, ref, value }) =>
      act === 'select' ? ['agent_browser_select', { selector: `@${ref}`, values: [value] }]
        : ['agent_browser_fill', { selector: `@${ref}`, text: value }]),
  }),
};
