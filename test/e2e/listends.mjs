// Where a list ends, and which of its rows are new, when the page does not make it plain.
import assert from 'node:assert/strict';
import { post, scene } from '../support/scenes.mjs';
import { siteWith } from '../support/stage.mjs';

const open = (url) => ({ action: 'navigate', params: { url } });
const click = (selector) => ({ action: 'click', params: { selector } });
const NAMES = ['Tea', 'Jam', 'Oil', 'Rye', 'Gin', 'Ham'];
const list = (from) => `<ul>${NAMES.slice(from, from + 2).map((name) => `<li>${name}`).join('')}</ul>`;

scene('pages are turned by their addresses, in any language', async (me) => {
  const linked = (name, step, first) => (url) => {
    const at = Number(url.searchParams.get(name) ?? first);
    const link = (to, words) => (to >= first && to < first + 3 * step ? `<a href="?q=x&${name}=${to}">${words}</a> ` : '');
    return `${list(((at - first) / step) * 2)}${link(at - step, 'Edellinen')}${link(at + step, 'Seuraava')}`;
  };
  const site = await siteWith({ '/pages': linked('page', 1, 1), '/rows': linked('offset', 2, 0) });
  for (const path of ['/pages?q=x', '/rows?q=x']) {
    await me.use('navigate', { url: site.url + path });
    assert.deepEqual((await me.use('extract', { selector: 'li', list: true, next: 'auto' })).rows.flat(), NAMES);
  }
  await me.use('save_workflow', { name: 'from the middle',
    steps: [open(`${site.url}/pages?q=x&page=2`), { for_each: { rows: 'li', next: 'auto' }, steps: [click('li')] }] });
  assert.equal((await me.use('run_workflow', { name: 'from the middle', dry_run: true })).rows.due, 6);
});

scene('a link to another week is no pager', async (me) => {
  const site = await siteWith({ '/': (url) =>
    `<a href="?start=20260222">Edellinen</a> <a href="?start=20260301&week_offset=1">Seuraava</a>
    ${list(url.search === '?start=20260301' ? 0 : 2)}` });
  await me.use('save_workflow', { name: 'week',
    steps: [open(`${site.url}/?start=20260301`), { for_each: { rows: 'li', next: 'auto' }, steps: [click('li')] }] });
  assert.deepEqual((await me.use('run_workflow', { name: 'week' })).table.rows.flat(), ['Tea', 'Jam']);
});

scene('a control that may lead on is not taken for the end, and an ordinary one is', async (me) => {
  const icon = '<svg width=9 height=9></svg>';
  const feet = {
    '/more': '<p style="text-align:center"><button>Lataa lisää</button>',
    '/more-at-left': '<button>Lataa lisää</button>',
    '/arrows': `<button disabled>${icon}</button><button>${icon}</button>`,
    '/cursor': '<a href="?k=c9f1">Vanhemmat</a>',
    '/marked': '<div class=pagination><button>Eteenpäin</button></div>',
    '/plain': '<a href=#top>Top</a> <button>Add</button> <button>Export</button> <a href=/help>Help</a> <a href="?sort=name">By name</a>',
  };
  const full = `<ul>${[...'ABCDEFGHIJ'].map((name) => `<li>Shelf ${name}`).join('')}</ul>`;
  const pages = Object.entries(feet).map(([path, foot]) => [path, (path === '/more' ? list(0) : full) + foot]);
  const site = await siteWith(Object.fromEntries(pages));
  for (const path of Object.keys(feet)) {
    await me.use('navigate', { url: site.url + path });
    const { text } = await me.attempt('extract', { selector: 'li', list: true, next: 'auto' });
    assert.equal(/may lead to more rows/.test(text), path !== '/plain', `${path}: ${text}`);
  }
});

scene('a row just like one that has gone is new if the loop took that one away, and else is said to be left out', async (me) => {
  let queue = ['Tea', 'Jam'];
  const table = (path) => () => `<table>${queue.map((name) =>
    `<tr><td>${name}<td><form method=post action=${path}><button name=it value=${name}>Go</button></form>`).join('')}</table>`;
  const did = [];
  const take = (path, leaves) => (url, request, body) => {
    if (body) did.push(body.slice(3));
    if (body && leaves) queue = queue.filter((name) => name !== body.slice(3));
    return table(path)();
  };
  const site = await siteWith({ '/queue': take('/queue', true), '/log': take('/log', false) });
  const again = async (name, rows) => {
    [queue, did.length] = [rows, 0];
    return [(await me.use('run_workflow', { name, only_new: true })).rows, [...did]];
  };
  for (const name of ['queue', 'log']) {
    await me.use('save_workflow', { name, steps: [open(`${site.url}/${name}`),
      { for_each: { rows: 'table' }, steps: [click('button')] }] });
    await again(name, ['Tea', 'Jam']);
  }
  assert.deepEqual(await again('queue', ['Tea']), [{ done: 1 }, ['Tea']]);
  assert.deepEqual(await again('log', ['Jam', 'Oil']), [{ done: 1, earlier: 1 }, ['Oil']]);
  assert.deepEqual(await again('log', ['Tea', 'Jam']), [{ done: 0, earlier: 1, left_out: 1 }, []]);
});

scene('a threshold from a variable is not read as the site writes its numbers', async (me) => {
  const rows = ['1,10', '1,20'].map((rate) => `<tr><td>${rate}<td><button onclick="${post(`'${rate}'`)}">Go</button>`);
  const site = await siteWith({ '/': `<html lang=de><table>${rows.join('')}</table>` });
  const choice = { if: { kind: 'more', of: '{{row.1}}', value: '{{least}}' }, steps: [click('button')] };
  await me.use('save_workflow', { name: 'rates', variables: ['least'],
    steps: [open(site.url), { for_each: { rows: 'tr' }, steps: [choice] }] });
  assert.match((await me.attempt('run_workflow', { name: 'rates', vars: { least: '1.125' } })).text, /cannot be compared/);
  await me.use('run_workflow', { name: 'rates', vars: { least: '1.15' } });
  assert.deepEqual(site.posts, ['/did 1,20']);
});
