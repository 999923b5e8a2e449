// A run's steps read a list's rows from memory. A change in one counts all the same, though no text shows it.
import assert from 'node:assert/strict';
import { scene } from '../support/scenes.mjs';
import { siteWith } from '../support/stage.mjs';

const CHANGES = {
  'a box that a script ticks': "rows.querySelector('input').checked = true",
  'a class of the page': "document.body.className = 'open'",
  'a style sheet': "document.head.insertAdjacentHTML('beforeend', '<style>li button { visibility: visible }</style>')",
  'an attribute': "rows.querySelector('input').disabled = true",
  nothing: '',
};

for (const count of [5, 200]) {
  scene(`a step notices what it changed among ${count} rows`, async (me) => {
    const rows = Array.from({ length: count }, (_, n) => `<li><input type=checkbox> Crate ${n} <button aria-label=Undo></button>`);
    for (const [kind, script] of Object.entries(CHANGES)) {
      const site = await siteWith({
        '/': `<style>li button { visibility: hidden } .open li button { visibility: visible }</style>
          <button id=idle>Wait</button><button id=act onclick="${script}">Act</button><ul id=rows>${rows.join('')}</ul>`,
      });
      const click = (selector, expect) => ({ action: 'click', params: { selector }, expect });
      const open = { action: 'navigate', params: { url: site.url } };
      const name = `${kind} ${count}`;
      await me.use('save_workflow', { name, steps: [open, click('#idle'), click('#idle'), click('#act', [{ kind: 'page_reacts' }])] });
      const { error } = await me.attempt('run_workflow', { name, timeout: '1s' });
      assert.equal(error?.code, script ? undefined : 'RUN_HALTED', kind);
    }
  });
}
