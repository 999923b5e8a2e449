// Whether a loop's time grows only with its rows, and the daemon's memory not at all.
import { execFile } from 'node:child_process';
import fs from 'node:fs';
import { promisify } from 'node:util';
import { endAll, newFolder } from '../bench/machine.mjs';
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
  const figures = await runAlone(stage, name);
  return { ...figures, isRight: new Set(site.did).size === rows && site.did.length === rows + 1 };
}

/** The stage's browser, which a second connection watches, slows down over hundreds of pages. So the run is in the product's own. */
async function runAlone(stage, name) {
  const dir = newFolder();
  const home = `${dir}/.architect-tool`;
  fs.cpSync(`${stage.home}/scripts`, `${home}/scripts`, { recursive: true });
  const command = (...args) => promisify(execFile)(stage.program, args, { env: { PATH: process.env.PATH, HOME: dir, TMPDIR: dir } });
  try {
    await command('navigate', 'about:blank', '--headless');
    const started = performance.now();
    await command('run_workflow', name);
    const { pid } = JSON.parse(fs.readFileSync(`${home}/daemon.json`));
    return { seconds: (performance.now() - started) / 1000, megabytes: megabytesOf(pid) };
  } finally {
    endAll(dir);
  }
}
