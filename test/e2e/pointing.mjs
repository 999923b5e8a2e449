// A press that only points at something never reaches the page.
import assert from 'node:assert/strict';
import { scene } from '../support/scenes.mjs';
import { banner, siteWith } from '../support/stage.mjs';

const PRESSES = ['pointerdown', 'mousedown', 'pointerup', 'mouseup', 'click', 'dblclick'];
// The page listens as early as it can, and tells of every part of a press.
const listening = `<script>for (const type of ${JSON.stringify(PRESSES)}) {
  addEventListener(type, () => navigator.sendBeacon('/heard', type), true) }</script>`;
const ONE_CLICK = PRESSES.slice(0, -1).map((type) => `/heard ${type}`).sort();

async function pressTwice(page, target) {
  await target.click({ delay: 100 });
  await page.waitForTimeout(150);
  await page.mouse.down({ clickCount: 2 });
  await page.mouse.up({ clickCount: 2 });
}

const ways = {
  'a short press': (_, target) => target.click({ delay: 100 }),
  'a long press': (_, target) => target.click({ delay: 800 }),
  'a doubled press': pressTwice,
};

for (const [way, press] of Object.entries(ways)) {
  scene(`${way} in a frame teaches a paused run, which then clicks once`, async (me) => {
    const site = await siteWith({
      '/': '<h1>Orders</h1><iframe src=OTHER/order></iframe>',
      '/order': `${listening}<button onclick="this.after('Saved')">Raise</button><button>Drop</button>`,
    });
    const page = await me.open();
    const steps = [{ action: 'navigate', params: { url: site.url } }, { action: 'click', params: { selector: 'button' } }];
    await me.use('save_workflow', { name: way, steps });
    const { run_id } = (await me.attempt('run_workflow', { name: way, timeout: '3s' })).result;
    const pointed = me.use('resume_run', { run_id, point: true });
    await banner(page, 'Cancel').waitFor();
    await press(page, page.frameLocator('iframe').getByText('Raise'));
    assert.equal((await pointed).status, 'done');
    await page.waitForTimeout(200);
    assert.deepEqual(site.posts.toSorted(), ONE_CLICK);
    assert.match(JSON.stringify((await me.use('get_workflow', { name: way })).workflow.steps[1]), /Raise/);
  });
}

scene('a doubled press on a value to return is not a step of the task', async (me) => {
  const site = await siteWith({ '/': `${listening}<h1>Stock</h1><p>In stock: <a href=/elsewhere>40 boxes</a></p>` });
  const taught = await me.teach('counting', site.url, async (page) => {
    await banner(page, 'Return a value').click();
    await banner(page, 'Never mind').waitFor();
    await pressTwice(page, page.getByText('40 boxes'));
    await banner(page, 'Done').waitFor();
  });
  assert.deepEqual(site.posts, []);
  assert.equal(taught.sentences.length, 2);
});
