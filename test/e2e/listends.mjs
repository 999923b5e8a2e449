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

scene('a list is whole only if it says so, or nothing beside it could lead on', async (me) => {
  const icon = '<svg width=9 height=9></svg>';
  const unsure = {
    '/alone': `${list(0)}<button>Lataa lisää</button>`,
    '/among': `${list(0)}<button>Lisää</button> <button>Lataa lisää</button> <button>Vie</button>`,
    '/in-a-form': `<form method=post>${list(0)}<button>Next</button></form>`,
    '/numbered': `${list(0)}<button>Weitere 20</button>`,
    '/arrows-over': `<button disabled>${icon}</button><button>${icon}</button>${list(0)}`,
    '/cursor': `${list(0)}<a href="?k=c9f1">Vanhemmat</a>`,
    '/marked': `<div class=pagination><button>Eteenpäin</button></div>${list(0)}`,
  };
  const whole = {
    '/plain': `<button>Add</button>${list(0)}<a href=#top>Top</a> <a href=/help>Help</a> <a href="?sort=name">By name</a>`,
    '/counted': `${list(0)}<p>1–2 / 2</p><button>Vie</button>`,
    '/off': `${list(0)}<button disabled>Next</button> <button>Export</button>`,
  };
  const site = await siteWith({ ...unsure, ...whole });
  const extract = (more) => me.attempt('extract', { selector: 'li', list: true, next: 'auto', ...more });
  for (const path of Object.keys(site.pages)) {
    await me.use('navigate', { url: site.url + path });
    const { text } = await extract();
    assert.equal(/The list may go on/.test(text), path in unsure, `${path}: ${text}`);
  }
  await me.use('navigate', { url: `${site.url}/among` });
  assert.match((await extract({ not_next: ['Lisää', 'Vie'] })).text, /\("Lataa lisää"\)/);
  assert.match((await extract({ next: 'text=Older' })).text, /The list may go on/);
  assert.equal((await extract({ not_next: ['Lisää', 'Lataa lisää', 'Vie'] })).status, 'ok');
});

scene('a list that scrolling made longer may still end in a button that leads on', async (me) => {
  const row = '<li style="height:900px">';
  const site = await siteWith({ '/': `<ul>${row}Tea${row}Jam</ul><script>addEventListener('scroll', () => {
    document.querySelector('ul').innerHTML += '${row}Oil';
    document.body.insertAdjacentHTML('beforeend', '<button>Lataa lisää</button>');
  }, { once: true })</script>` });
  await me.use('navigate', { url: site.url });
  assert.match((await me.attempt('extract', { selector: 'li', list: true, next: 'scroll' })).text, /The list may go on.*Lataa lisää/);
});

scene('a run of the new rows ends a paused one in another tab, which would do them again', async (me) => {
  let button = '';
  const site = await siteWith({ '/': () => list(0) + button });
  await me.use('save_workflow', { name: 'rival',
    steps: [open(site.url), { for_each: { rows: 'li' }, steps: [{ action: 'wait_for', params: { text: 'Go', timeout_ms: 200 } }] }] });
  const { result: { run_id, status } } = await me.attempt('run_workflow', { name: 'rival', only_new: true });
  assert.equal(status, 'paused');
  button = '<button>Go</button>';
  await me.use('tabs', { op: 'new' });
  assert.equal((await me.use('run_workflow', { name: 'rival', only_new: true })).rows.done, 2);
  assert.equal((await me.attempt('run_status', { run_id })).result.status, 'stopped');
});

scene('a loop asks once where its list ends, and again when a new control stands there', async (me) => {
  let more = '';
  const site = await siteWith({ '/': () => `${list(0)}<button>Vie</button> ${more}` });
  await me.use('save_workflow', { name: 'ends',
    steps: [open(site.url), { for_each: { rows: 'li', next: 'auto' }, steps: [click('li')] }] });
  const run = (params) => me.attempt('run_workflow', { name: 'ends', ...params });
  assert.match((await run({ dry_run: true })).text, /2 rows to do, on 1 page, unless one of \["Vie"\] leads to more/);
  const { result: asked } = await run();
  assert.deepEqual([asked.status, asked.rows], ['paused', { done: 2, beside: ['Vie'] }]);
  assert.deepEqual((await me.use('resume_run', { run_id: asked.run_id, whole: true })).rows, { done: 2 });
  assert.equal((await run()).result.status, 'done');

  more = `<button onclick="document.querySelector('ul').innerHTML += '<li>Oil'; this.remove()">Lataa lisää</button>`;
  const { result: { run_id, candidates } } = await run();
  assert.deepEqual(candidates.map(({ name }) => name), ['Lataa lisää']);
  assert.deepEqual((await me.use('resume_run', { run_id, selector: candidates[0].ref })).rows, { done: 3 });
  assert.deepEqual((await run()).result.rows, { done: 3 });
});

scene('what stood beside a pager when the row was shown is no pager of a shorter list', async (me) => {
  let pager = '<a href="?page=2">Next</a>';
  const rows = NAMES.slice(0, 3).map((name) => `<tr><td>${name}<td><button onclick="${post(`'${name}'`)}">Go</button>`).join('');
  const site = await siteWith({ '/': () => `<table>${rows}</table><button>Export</button> ${pager}` });
  await me.teach('shorter', site.url, (page) => page.getByRole('button', { name: 'Go' }).first().click());
  await me.use('make_loop', { name: 'shorter', step: 2 });
  pager = '';
  assert.deepEqual((await me.use('run_workflow', { name: 'shorter' })).rows, { done: 3 });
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
