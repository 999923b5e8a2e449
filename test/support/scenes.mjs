// Tests in which a person shows a task, each in a session of its own, on one stage.
import assert from 'node:assert/strict';
import { after, test } from 'node:test';
import { openStage, varsFor } from './stage.mjs';

export const stage = await openStage(process.argv[2]);
after(() => stage.close());
export const texts = ({ sentences }) => sentences.slice(1).map(({ text }) => text);
export const post = (what) => `fetch('/did', { method: 'POST', body: ${what} })`;

export function scene(name, body) {
  test(name, async () => {
    const me = stage.caller(name);
    await body(me).finally(() => me.attempt('observe_stop', { discard: true }));
    await me.use('cleanup_sessions', { session_id: name });
  });
}

/** Replays with other values, and gives what the site was sent. */
export async function replay(me, site, { name, variables }, replacing = {}, more = {}) {
  site.posts.length = 0;
  assert.equal((await me.use('run_workflow', { name, vars: { ...varsFor(variables, replacing), ...more } })).status, 'done');
  return site.posts;
}

/** Replays, and expects a pause before the site is sent anything. It gives the reply. */
export async function halts(me, site, { name, variables }, replacing = {}) {
  site.posts.length = 0;
  const { error, text } = await me.attempt('run_workflow', { name, vars: varsFor(variables, replacing), timeout: '1s' });
  assert.equal(error?.code, 'RUN_HALTED');
  assert.deepEqual(site.posts, []);
  return text;
}
