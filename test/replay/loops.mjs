// Whether a loop's time grows only with its rows, and the daemon's memory not at all.
import fs from 'node:fs';
import { billing } from '../support/billing.mjs';

const megabytesOf = (pid) => Number(/VmRSS:\s+(\d+)/.exec(fs.readFileSync(`/proc/${pid}/status`, 'utf8'))[1]) / 1024;

/** Opens each row of a list with five on a page, and saves a note there. */
export async function loop(stage, rows) {
  const [me, site, name] = [stage.caller('loops'), await billing(rows), `notes ${rows}`];
  await me.teach(name, site.url, async (page) => {
    await page.getByText('INV-1002').click();
    await page.getByText('Save', { exact: true }).click();
    await page.getByText('The note was saved.').waitFor();
  });
  await me.use('make_loop', { name, step: 2 });
  const started = performance.now();
  let run = await me.use('run_workflow', { name });
  while (run.status === 'running') run = await me.use('run_status', { run_id: run.run_id });
  const { pid } = JSON.parse(fs.readFileSync(`${stage.home}/daemon.json`));
  const isRight = new Set(site.did).size === rows && site.did.length === rows + 1;
  return { seconds: (performance.now() - started) / 1000, megabytes: megabytesOf(pid), isRight };
}
