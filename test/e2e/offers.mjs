// Studio offers to keep what has been done three times, and saves or drops it.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import http from 'node:http';
import { execute } from '../support/index.mjs';
import { openStudio } from '../support/studio.mjs';

const [program] = process.argv.slice(2);
const server = http.createServer((_, response) => response.setHeader('content-type', 'text/html').end('<label>Plant <input></label><button>Order</button><button>Water</button><button>Prune</button>'));
await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve));
server.unref();
execFileSync(program, ['daemon', 'start']);
await execute('save_studio_progress', { step: 0, finished: true, seen: [], theme: 'system' });
for (const text of ['Fern', 'Ivy', 'Moss']) {
  await execute('navigate', { url: `http://127.0.0.1:${server.address().port}/` });
  await execute('type', { selector: 'input', text });
  await execute('click', { selector: 'text=Order' });
}
for (const name of ['Water', 'Prune', 'Water', 'Prune', 'Water', 'Prune']) await execute('click', { selector: `text=${name}` });

const { link, browser, page, faults, button, sees, check } = await openStudio(program);
await page.goto(link());
await button('Workflows').click();
const offers = page.getByRole('group', { name: 'Repeated steps on 127.0.0.1' });
await offers.first().getByText('Show 3 steps').click();
await offers.first().getByText('Type Plant into “Plant”').waitFor();
await check('t14-offers');
await offers.nth(1).getByRole('button', { name: 'No thanks' }).click();
await offers.nth(1).waitFor({ state: 'detached' });
await offers.getByRole('button', { name: 'Save as workflow' }).click();
await sees('Order on 127.0.0.1');
assert.match(execFileSync(program, ['script', 'candidates'], { encoding: 'utf8' }), /No sequence/);
assert.deepEqual(faults, []);
await browser.close();
server.closeAllConnections();
