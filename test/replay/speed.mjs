// What a step of a replay costs, on a page that answers at once and so has no time of its own.
import { host } from '../support/host.mjs';
import { fill, varsFor } from '../support/stage.mjs';

const pageOf = (rows) => `<!doctype html><h1>Stock</h1><label>Item <input></label> <button>Add</button><ul></ul><script>
  const [input, list] = document.querySelectorAll('input, ul');
  const add = (text) => list.insertAdjacentHTML('beforeend', '<li><input type=checkbox> <span>' + text + '</span> <button onclick="this.parentNode.remove()">Remove</button></li>');
  for (let n = 0; n < ${rows}; n++) add('Crate ' + n);
  document.querySelector('button').onclick = () => { add(input.value); input.value = '' };
</script>`;
const ITEMS = ['Bolts', 'Hinges', 'Washers', 'Brackets', 'Rivets'];

/** The median milliseconds for a step, without the loading of the page. All else of a run's time counts. */
export async function speed(stage, rows) {
  const me = stage.caller('speed');
  const { variables, workflow } = await me.teach(`stock ${rows}`, await host({}, () => pageOf(rows)), async (page) => {
    for (const item of ITEMS) {
      await fill(page.getByLabel('Item'), item);
      await page.getByText('Add', { exact: true }).click();
      await page.locator('li', { hasText: item }).locator('input').click();
      await page.locator('li', { hasText: item }).getByText('Remove').click();
    }
  });
  const times = [];
  for (let round = 0; round < 5; round++) {
    const started = performance.now();
    await me.use('run_workflow', { name: `stock ${rows}`, vars: varsFor(variables, {}) });
    const took = performance.now() - started;
    const { duration_ms: loading } = (await me.use('get_action_log', { limit: 40 })).entries.findLast(({ action }) => action === 'navigate');
    times.push((took - loading) / (workflow.steps.length - 1));
  }
  return times.sort((a, b) => a - b)[2];
}
