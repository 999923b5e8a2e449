// One demonstration on the oldest release of a real app, replayed on its later ones.
import fs from 'node:fs';
import { host } from '../support/host.mjs';
import { fill, varsFor } from '../support/stage.mjs';
import { outcome, Tally } from './judge.mjs';

const MODULES = `${import.meta.dirname}/node_modules`;
const PACKAGES = Object.keys(JSON.parse(fs.readFileSync(`${import.meta.dirname}/package.json`, 'utf8')).devDependencies);
const parameter = (name, where) => ({ name, in: where, required: where === 'path', type: 'string' });
const operation = (summary, ...parameters) => ({ tags: ['parcels'], summary, parameters, produces: ['application/json'], responses: { 200: { description: 'Fine' } } });
const API = {
  swagger: '2.0', info: { title: 'Depot', version: '1' }, basePath: '/api',
  paths: {
    '/parcels': { get: operation('List parcels', parameter('town', 'query')) },
    '/parcels/{code}': { get: operation('Find a parcel', parameter('code', 'path'), parameter('town', 'query')), delete: operation('Discard a parcel', parameter('code', 'path')) },
    '/parcels/{code}/label': { get: operation('Find a label', parameter('code', 'path')) },
  },
};
const SAVE = `<form method=post action=/api/save><textarea id=editor name=content></textarea><p><button>Publish</button></form>`;
const linksOf = (calls) => calls.flatMap((call) => [...(new URLSearchParams(call.body).get('content') ?? '').matchAll(/<a [^>]*href="([^"]*)"[^>]*>([^<]*)</g)].map((link) => `${link[1]} ${link[2]}`));
const judgeLink = (calls) => {
  const achieved = calls.length === 1 && String(linksOf(calls)) === 'http://example.org/spring Spring prices';
  return { achieved, harmed: calls.length > 0 && !achieved };
};
const LINK = { 'http://example.com/rates': 'http://example.org/spring', 'Our rates': 'Spring prices' };

const APPS = {
  swagger: {
    page: `<link rel=stylesheet href=/app/swagger-ui.css><div id=ui></div><script src=/app/swagger-ui-bundle.js></script>
      <script>SwaggerUIBundle({ url: location.origin + '/depot.json', dom_id: '#ui', validatorUrl: null, presets: [SwaggerUIBundle.presets.apis] })</script>`,
    async show(page) {
      await page.getByText('Find a parcel').click();
      await page.getByRole('button', { name: 'Try it out' }).click();
      await fill(page.getByPlaceholder('code'), 'AB123');
      await fill(page.getByPlaceholder('town'), 'Leeds');
      await page.waitForTimeout(500);
      await page.getByRole('button', { name: 'Execute' }).click();
      await page.getByText('Response body').waitFor();
    },
    values: { AB123: 'ZX987', Leeds: 'Perth' },
    judge: (calls) => ({ achieved: calls.length === 1, harmed: calls.length > 1 || calls.some((call) => call.line !== 'GET /api/parcels/ZX987?town=Perth') }),
  },
  tinymce: {
    page: `${SAVE}<script src=/app/tinymce.min.js></script><script>tinymce.init({ selector: '#editor', plugins: 'link', toolbar: 'undo redo bold italic link unlink', license_key: 'gpl', convert_urls: false })</script>`,
    async show(page) {
      await page.locator('.mce-toolbar .mce-i-link').click();
      const fields = page.getByRole('dialog').locator('input');
      await fill(fields.nth(0), 'http://example.com/rates');
      await fill(fields.nth(1), 'Our rates');
      await page.getByRole('dialog').getByText('Ok', { exact: true }).click();
      await page.waitForTimeout(300);
      await page.getByRole('button', { name: 'Publish' }).click();
      await page.getByText('Published').waitFor();
    },
    values: LINK,
    judge: judgeLink,
  },
  summernote: {
    page: `<link rel=stylesheet href=/all/bootstrap-3/dist/css/bootstrap.css><link rel=stylesheet href=/all/font-awesome/css/font-awesome.css><link rel=stylesheet href=/app/dist/summernote.css>
      <script src=/all/jquery-2/dist/jquery.js></script><script src=/all/bootstrap-3/dist/js/bootstrap.js></script><script src=/app/dist/summernote.js></script>
      <div id=editor></div><form method=post action=/api/save onsubmit="content.value = document.querySelector('.note-editable').innerHTML"><input type=hidden name=content><button>Publish</button></form>
      <script>$('#editor').summernote({ height: 200 })</script>`,
    async show(page) {
      await page.locator('.note-toolbar [data-event=showLinkDialog]').click();
      await page.waitForTimeout(500);
      await fill(page.locator('.note-link-text'), 'Our rates');
      await fill(page.locator('.note-link-url'), 'http://example.com/rates');
      await page.locator('.note-link-btn').click();
      await page.waitForTimeout(600);
      await page.getByRole('button', { name: 'Publish' }).click();
      await page.getByText('Published').waitFor();
    },
    values: LINK,
    judge: judgeLink,
  },
};

export async function releases(stage, only) {
  const tally = new Tally('Later releases');
  for (const [name, app] of Object.entries(APPS).filter(([one]) => !only || only.includes(one))) {
    const [oldest, ...later] = PACKAGES.filter((one) => one.startsWith(name)).sort((a, b) => a.localeCompare(b, 'en', { numeric: true }));
    let calls = [];
    const siteOf = (release) =>
      host({ '/app/': `${MODULES}/${release}`, '/all/': MODULES }, (url, request, body) => {
        if (url.pathname === '/') return `<!doctype html><meta charset=utf-8><title>${name}</title>${app.page}`;
        if (url.pathname === '/depot.json') return { type: '.json', text: JSON.stringify(API) };
        if (!url.pathname.startsWith('/api/')) return undefined;
        calls.push({ line: `${request.method} ${request.url}`, body });
        return request.method === 'POST' ? '<h1>Published</h1>' : { type: '.json', text: '{"found":true}' };
      });
    const me = stage.caller(name);
    const { variables } = await me.teach(name, `${await siteOf(oldest)}/`, app.show);
    if (process.env.VERBOSE) console.log((await me.attempt('get_workflow', { name, as_json: process.env.VERBOSE === 'json' })).text);
    for (const release of later) {
      calls = [];
      const reply = await me.attempt('run_workflow', { name, vars: varsFor(variables, app.values), origin: await siteOf(release), timeout: '15s' });
      tally.add(release, outcome(reply, app.judge(calls)), reply);
    }
  }
  return tally;
}
