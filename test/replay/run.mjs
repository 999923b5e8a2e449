// The replay benchmark. With arguments it runs only some parts: todomvc[=apps], releases[=apps], layouts[=names], speed, loops[=rows],
// traps[=count[,first seed]] and outcomes[=count[,first seed]].
import { ROOT } from '../support/index.mjs';
import { openStage } from '../support/stage.mjs';
import { layouts } from './layouts.mjs';
import { loop } from './loops.mjs';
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
  async loops(stage, [count] = [50]) {
    const [few, many] = [await loop(stage, Number(count)), await loop(stage, count * 10)];
    const [time, memory] = ['seconds', 'megabytes'].map((what) => `${few[what].toFixed(1)} and ${many[what].toFixed(1)} ${what}`);
    const met = few.isRight && many.isRight && many.seconds <= 11 * few.seconds && many.megabytes < 1.2 * few.megabytes;
    rows.push({ part: `A loop over ${count} and ${count * 10} rows: ${time}, ${memory}`, goal: '11 times as long, memory flat', met });
  },
  async speed(stage) {
    const each = {};
    for (const count of [30, 300, 3000]) each[count] = await speed(stage, count);
    for (const [count, { whole, own }] of Object.entries(each)) {
      const most = count > 300 ? 80 : 40;
      const part = `A step among ${count} rows: ${whole.toFixed(0)} ms, of which ${own.toFixed(0)} are the page's own`;
      rows.push({ part, goal: `under ${most} ms more`, met: whole - own < most });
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
