// What a step of a replay costs, beyond what the page itself takes to get the input and lay itself out.
import { host } from '../support/host.mjs';
import { fill, varsFor } from '../support/stage.mjs';

const pageOf = (rows) => `<!doctype html><h1>Stock</h1><label>Item <input></label> <button>Add</button><ul></ul><script>
  const [input, list] = document.querySelectorAll('input, ul');
  const add = (text) => list.insertAdjacentHTML('beforeend', '<li><input type=checkbox> <span>' + text + '</span> <button onclick="this.parentNode.remove()">Remove</button></li>');
  for (let n = 0; n < ${rows}; n++) add('Crate ' + n);
  document.querySelector('button').onclick = () => { add(input.value); input.value = '' };
</script>`;
const ITEMS = ['Bolts', 'Hinges', 'Washers', 'Brackets', 'Rivets'];

const median = (times) => times.sort((a, b) => a - b)[times.length >> 1];

/** The same steps with nothing looked for or checked, in milliseconds for each. */
async function bare(page) {
  const press = async (css) => page.mouse.click(...await page.evaluate(`{ const element = document.querySelector('${css}');
    element.scrollIntoView({ block: 'nearest' }); const { x, y } = element.getBoundingClientRect(); [x + 5, y + 5] }`));
  await page.reload();
  const started = performance.now();
  for (const item of ITEMS) {
    await page.evaluate(`document.querySelector('input').focus()`);
    await page.keyboard.insertText(item);
    for (const css of ['button', 'li:last-child input', 'li:last-child button']) await press(css);
  }
  return (performance.now() - started) / (4 * ITEMS.length);
}

/** The median milliseconds for a step, without the loading of the page, and those of the page's own. All else of a run's time counts. */
export async function speed(stage, rows) {
  const me = stage.caller('speed');
  const { variables, workflow, page } = await me.teach(`stock ${rows}`, await host({}, () => pageOf(rows)), async (shown) => {
    for (const item of ITEMS) {
      await fill(shown.locator('label input'), item);
      for (const css of ['label + button', 'li:last-child input', 'li:last-child button']) await shown.locator(css).click();
    }
  });
  const [times, own] = [[], []];
  for (let round = 0; round < 5; round++) {
    const started = performance.now();
    await me.use('run_workflow', { name: `stock ${rows}`, vars: varsFor(variables, {}) });
    const took = performance.now() - started;
    const { duration_ms: loading } = (await me.use('get_action_log', { limit: 40 })).entries.findLast(({ action }) => action === 'navigate');
    times.push((took - loading) / (workflow.steps.length - 1));
  }
  for (let round = 0; round < 5; round++) own.push(await bare(page));
  return { whole: median(times), own: median(own) };
}
