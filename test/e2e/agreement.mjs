// Compares the outline's roles and names with Chrome's own accessibility tree, on real pages.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { chromium } from 'playwright-core';
import { execute, serve } from '../support/index.mjs';

const GOAL = 0.99;
const CONTROLS = /^(button|link|checkbox|radio|switch|textbox|searchbox|combobox|listbox|option|slider|spinbutton|tab|menuitem\w*|treeitem)$/;
const PAGES = [
  ...['index', 'search', 'glossary', 'library/functions', 'library/argparse', 'tutorial/classes', 'howto/logging', 'py-modindex', 'reference/datamodel'].map((name) => `manual/${name}.html`),
  ...['react', 'vue', 'angularjs', 'backbone', 'emberjs', 'knockoutjs', 'jquery', 'dojo', 'mithril', 'vanillajs'].map((name) => `todo/${name}/index.html`),
  'widgets',
];
const WIDGETS = `<style>.star::before { content: "★ " }</style><form><label>First <b>name</b> <input required></label><label for=e>Mail</label><input id=e type=email>
  <input placeholder=Town><input title=Zip type=number><input type=search aria-label=Look><input type=range aria-labelledby="v u"><span id=v>Volume</span><span id=u hidden>(dB)</span>
  <label><input type=checkbox> Repeat <input value=3 aria-label=times> times</label><label><input type=radio name=r> Tea</label><textarea aria-label=Notes></textarea>
  <label>Size <select><option>S</select></label><input type=submit><input type=reset value=Undo><input type=image alt=Go><input list=l aria-label=Pick><datalist id=l><option>x</datalist></form>
  <button class=star>Keep</button><button><svg width=9 height=9><title>Close</title></svg></button><button title=Print></button><button>Buy<span hidden> not</span><span aria-hidden=true>!</span></button>
  <a href=#><img alt=Home width=9 height=9></a><a href=#><div>Two</div><div>blocks</div></a><details><summary>More</summary></details><div contenteditable role=textbox aria-label=Body></div>
  <div role=tablist><div role=tab>One</div></div><div role=switch aria-checked=true>Wi-Fi</div><ul role=tree><li role=treeitem>Root<ul role=group><li role=treeitem>Leaf</ul></ul>
  <div role=menu><div role=menuitem>Cut</div><div role=menuitemcheckbox aria-checked=false>Wrap</div></div><div role=listbox aria-label=Fruit><div role=option>Fig</div></div>`;

const site = await serve({ '/widgets': () => WIDGETS });
execFileSync(process.argv[2], ['daemon', 'start']);
const browser = await chromium.launch({ executablePath: '/usr/bin/chromium', args: ['--disable-background-networking', '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1'] });
const page = await browser.newPage({ viewport: { width: 1280, height: 720 } });
const devtools = await page.context().newCDPSession(page);
// The outline cuts long names, and names these two by what they do.
const label = (role, name) => `${role.replace('DisclosureTriangle', 'button').replace(/^doc-.*(ref|link)$/, 'link')} ${name.replace(/\s+/g, ' ').trim().slice(0, 140)}`;

async function ours(url) {
  let reply = await execute('navigate', { url, max_tokens: 100_000 });
  const elements = [];
  for (; ; reply = await execute('read_page', { cursor: reply.result.cursor, max_tokens: 100_000 })) {
    assert.equal(reply.status, 'ok', reply.text);
    elements.push(...(reply.result.elements ?? []));
    if (!reply.result.cursor) return [...new Map(elements.map(({ ref, role, name }) => [ref, label(role, name)])).values()];
  }
}

async function chromes(url) {
  // The network can be idle while a long page is still being parsed.
  await page.goto(url, { waitUntil: 'load' });
  await page.waitForLoadState('networkidle');
  const { nodes } = await devtools.send('Accessibility.getFullAXTree');
  const popups = new Set(nodes.filter(({ role }) => role?.value === 'MenuListPopup').map(({ nodeId }) => nodeId));
  return nodes.filter((node) => !node.ignored && !popups.has(node.parentId)).map(({ role, name }) => label(role.value, name?.value ?? ''));
}

let [agreed, all] = [0, 0];
const differences = [];
for (const path of PAGES) {
  const isControl = (line) => CONTROLS.test(line.split(' ')[0]);
  const listed = (await ours(`${site}/${path}`)).filter(isControl);
  for (const control of (await chromes(`${site}/${path}`)).filter(isControl)) {
    const at = listed.indexOf(control);
    all++;
    if (at < 0) differences.push(`${path}: only Chrome has ${control}`);
    else agreed += listed.splice(at, 1).length;
  }
  differences.push(...listed.map((control) => `${path}: only the outline has ${control}`));
}
await browser.close();
const extra = differences.length - (all - agreed);
console.log(`${agreed} of Chrome's ${all} controls agree on ${PAGES.length} pages, and the outline has ${extra} more.\n${differences.slice(0, 40).join('\n')}`);
assert.ok(all > 1000 && agreed / all >= GOAL && extra / all <= 1 - GOAL);
