// Times 200 rows at 8 tabs beside a Playwright script in 8 pages. Each row opens a form, types and saves, on a server that counts.
import assert from 'node:assert/strict';
import { serve } from '../support/index.mjs';
import { endAll, newFolder } from './machine.mjs';
import { PlaywrightScript, Taught } from './scripts.mjs';

const [ROWS, TABS] = [200, 8];
let arrived = [];
const site = await serve({
  '/form': () => `<input aria-label=Title><p id=out></p><button
    onclick="fetch('/save?' + document.querySelector('input').value, {method: 'POST'})
      .then(() => (out.textContent = 'Saved'))">Save</button>`,
  '/save': (response) => String(arrived.push(response.req.url)),
});
const titles = Array.from({ length: ROWS }, (_, n) => `row${n}`);
const stepsFor = (value) => [{ act: 'type', css: 'input', value }, { act: 'click', css: 'button' }];

async function timed(Kind, prepare, work) {
  const dir = newFolder();
  const doer = await Kind.start('', dir, `${dir}/browser`);
  try {
    await prepare(doer);
    arrived = [];
    const started = performance.now();
    await work(doer);
    assert.deepEqual([arrived.length, new Set(arrived).size], [ROWS, ROWS]);
    return (performance.now() - started) / 1000;
  } finally {
    await doer.close();
    endAll(dir);
  }
}

const ours = await timed(
  Taught,
  (person) => person.teach('enter', `${site}/form`, 'shown', () => person.perform(stepsFor('shown'))),
  (person) => person.do('dispatch', { script: 'enter', items: titles.map((title) => ({ title })), concurrency: TABS, wait: 600 }),
);
const script = await timed(PlaywrightScript, (first) => first.open(`${site}/form`), ({ context }) => {
  const left = [...titles];
  return Promise.all(Array.from({ length: TABS }, async () => {
    const tab = Object.assign(new PlaywrightScript(), { page: await context.newPage() });
    while (left.length) {
      const steps = stepsFor(left.pop());
      await tab.open(`${site}/form`);
      await tab.perform(steps);
      await tab.confirm('Saved');
    }
  }));
});
const verdict = ours > script ? ', **missed**' : '';
const times = `${ours.toFixed(1)} s to ${script.toFixed(1)} s`;
console.log(`| ${ROWS} rows at ${TABS} tabs | ${(ours / script).toFixed(2)} ×: ${times} | 1 ×${verdict} |`);
