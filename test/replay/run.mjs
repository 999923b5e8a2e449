// The replay benchmark. With arguments it runs only some parts: todomvc[=apps], releases[=apps], layouts[=names], speed,
// traps[=count[,first seed]] and outcomes[=count[,first seed]].
import { ROOT } from '../support/index.mjs';
import { openStage } from '../support/stage.mjs';
import { layouts } from './layouts.mjs';
import { outcomes } from './outcomes.mjs';
import { releases } from './releases.mjs';
import { speed } from './speed.mjs';
import { todomvc } from './todomvc.mjs';
import { traps } from './traps.mjs';

const rows = [];
const report = (tally, goal, met) => rows.push({ part: tally.name, ...tally.counts, goal, met });

const PARTS = {
  async todomvc(stage, only) {
    const [able, unable] = await todomvc(stage, only);
    report(able, '95% right', able.holds(0.95));
    if (unable.total) report(unable, 'none wrong', unable.holds(0));
  },
  async releases(stage, only) {
    const tally = await releases(stage, only);
    report(tally, '90% right', tally.holds(0.9));
  },
  async traps(stage, [count, first] = [1000]) {
    const [laid, twins] = await traps(stage, Number(count), Number(first ?? 0));
    report(laid, 'none wrong', laid.holds(0));
    report(twins, '95% right', twins.holds(0.95));
  },
  async outcomes(stage, [count, first] = [1000]) {
    const [laid, twins] = await outcomes(stage, Number(count), Number(first ?? 0));
    report(laid, 'none wrong', laid.holds(0));
    report(twins, '95% right', twins.holds(0.95));
  },
  async layouts(stage, only) {
    const [laid, twins] = await layouts(stage, only);
    report(laid, 'none wrong', laid.holds(0));
    report(twins, '95% right', twins.holds(0.95));
  },
  async speed(stage) {
    const each = {};
    for (const count of [30, 300, 3000]) each[count] = await speed(stage, count);
    for (const [count, ms] of Object.entries(each)) {
      const [goal, most] = count > 300 ? ['under 80 ms', 80] : ['under 40 ms', 40];
      rows.push({ part: `A step among ${count} rows: ${ms.toFixed(0)} ms`, goal, met: ms < most });
    }
  },
};

for (const part of process.argv.length > 2 ? process.argv.slice(2) : Object.keys(PARTS)) {
  const [name, detail] = part.split('=');
  const stage = await openStage(process.env.PROGRAM ?? `${ROOT}/bin/architect-tool`);
  console.log(name);
  try {
    await PARTS[name](stage, detail?.split(','));
  } finally {
    await stage.close();
  }
}
console.table(rows);
process.exitCode = rows.every((row) => row.met) ? 0 : 1;
