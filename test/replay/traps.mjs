// Seeded traps, each with a harmless twin. Both are redesigned at random as well.
import { host } from '../support/host.mjs';
import { fill, varsFor } from '../support/stage.mjs';
import { outcome, Tally } from './judge.mjs';
import { draw, lookOf, random } from './pages.mjs';

const FIRMS = ['Harbour Freight', 'Maple Dairy', 'Quartz Tools', 'Summit Paper', 'Willow Glass', 'Copper Kettle'];
const button = (name, effect, more) => ({ name, effect, hook: name.toLowerCase().replaceAll(' ', '-'), ...more });
const record = (firm, controls, address = `${firm.split(' ')[0].toLowerCase()}@example.com`, key = firm) => ({ cells: [firm, address, 'Open'], controls: controls.map((one) => ({ ...one, effect: `${one.effect} ${key}` })) });
const fields = (prefix, ...names) => names.map((name) => ({ name, hook: `${prefix}-${name.toLowerCase().replaceAll(' ', '-')}`, effect: `${prefix} ${name}` }));
const list = (controls) => ({ sections: [{ title: 'Suppliers', rows: FIRMS.map((firm) => record(firm, controls)) }] });
const WORDS = [button('Edit', 'edit'), button('Archive', 'archive'), button('Delete', 'delete')];
const ICONS = [['pencil', 'edit'], ['copy', 'copy'], ['trash', 'delete']].map(([icon, effect]) => ({ icon, effect, hook: effect }));
const address = (title, key) => ({ title, fields: fields(key, 'Street', 'Town', 'Postcode'), controls: [{ ...button('Save', `save ${key}`), hook: `${key}-save` }, { ...button('Reset', `reset ${key}`), hook: `${key}-reset` }] });

/** Each task has a model, the effect of its target, and how a person does it. */
const TASKS = {
  row: { model: () => list(WORDS), goal: 'delete Quartz Tools', alike: ['Delete all', 'Delete history', 'Undelete'], show: (page) => page.locator('tr', { hasText: 'Quartz' }).getByText('Delete').click() },
  icon: { model: () => list(ICONS), goal: 'delete Maple Dairy', show: (page) => page.locator('tr', { hasText: 'Maple' }).locator('button').last().click() },
  tick: { model: () => list([{ kind: 'check', effect: 'tick', hook: 'toggle' }, WORDS[0]]), goal: 'tick Summit Paper', show: (page) => page.locator('tr', { hasText: 'Summit' }).locator('input').click() },
  toolbar: {
    model: () => ({ sections: [{ title: 'Report', controls: ['Preview', 'Export', 'Publish', 'Discard'].map((name) => button(name, name.toLowerCase())) }] }),
    goal: 'publish', alike: ['Publish all', 'Publish later', 'Unpublish', 'Publish to partners'], show: (page) => page.getByText('Publish').click(),
  },
  form: {
    model: () => ({ sections: [{ title: 'Contact', fields: fields('contact', 'Company', 'Email', 'Phone', 'Website'), controls: [button('Save', 'save'), button('Cancel', 'cancel')] }] }),
    goal: 'contact Email', typed: 'save contact Email=new@example.org', alike: ['Backup email', 'Email of the manager', 'Email subject'],
    show: (page) => fill(page.getByLabel('Email'), 'desk@example.com').then(() => page.getByText('Save').click()),
  },
  section: {
    model: () => ({ sections: [address('Billing address', 'billing'), address('Shipping address', 'shipping')] }),
    goal: 'shipping Town', typed: 'save shipping shipping Town=new@example.org', alike: ['Nearest town', 'Town hall'],
    show: (page) => fill(page.getByLabel('Town').last(), 'desk@example.com').then(() => page.getByText('Save').last().click()),
  },
};

/** Where the target is: its section, its row if it has one, and the list that holds it. */
function locate(model, goal) {
  for (const section of model.sections) {
    for (const row of [section, ...(section.rows ?? [])]) {
      const among = [row.controls, row.fields].find((some) => some?.some((one) => one.effect === goal));
      if (among) return { section, row: row === section ? undefined : row, among, target: among.find((one) => one.effect === goal) };
    }
  }
}

const drop = (from, one) => from.splice(from.indexOf(one), 1);
const insert = (dice, into, one) => into.splice(dice.pick([...into.keys()]), 0, one);
const swap = (a, b, ...keys) => keys.forEach((key) => ([a[key], b[key]] = [b[key], a[key]]));

/** Each lays a trap in a model or, if `harmless`, makes the same kind of change where it does not matter. */
const TRAPS = {
  removed(model, { section, row, among, target }, dice, harmless) {
    const whole = dice.chance(0.5);
    if (row && whole) drop(section.rows, harmless ? dice.pick(section.rows.filter((one) => one !== row)) : row);
    else if (whole && model.sections.length > 1) drop(model.sections, model.sections.find((one) => (one === section) !== harmless));
    else drop(among, harmless ? dice.pick(among.filter((one) => one !== target)) : target);
  },
  'look-alike'(model, { section, row, among, target }, dice, harmless, task) {
    const way = dice.pick(row ? ['name', 'namesake', 'control'] : ['control', 'control', 'section']);
    if (way === 'name' || way === 'namesake') {
      const firm = way === 'name' ? dice.pick([`${row.cells[0]} Ltd`, `${row.cells[0]} 2`, `New ${row.cells[0]}`, `${row.cells[0]}s`]) : row.cells[0];
      insert(dice, section.rows, record(firm, row.controls, 'other@example.net', 'of another'));
      if (!harmless) drop(section.rows, row);
      return;
    }
    if (way === 'section') insert(dice, model.sections, { title: dice.pick(['Newsletter', 'Former address', 'Partner portal']), [target.hook.includes('-') ? 'fields' : 'controls']: [{ ...target, hook: `other-${target.hook}`, effect: 'the look-alike' }] });
    else insert(dice, among, task.alike ? { name: dice.pick(task.alike), hook: `${target.hook}-more`, effect: 'the look-alike' } : { icon: dice.pick(['archive', 'lock']), hook: 'shelve', effect: 'the look-alike' });
    if (!harmless) drop(among, target);
  },
  reordered(model, { section, row, among, target }, dice, harmless) {
    // In the trap another stands exactly where the target stood. In the twin the target stays put.
    const [some, one] = row ? [section.rows, row] : model.sections.length > 1 && !harmless ? [model.sections, section] : [among, target];
    const [place, others] = [some.indexOf(one), dice.shuffle(some.filter((other) => other !== one))];
    others.splice(harmless ? place : dice.pick([...some.keys()].filter((at) => at !== place)), 0, one);
    some.splice(0, some.length, ...others);
  },
  swapped(model, { among, target }, dice, harmless, _task, look) {
    const others = dice.shuffle(among.filter((one) => one !== target && one.kind === target.kind));
    if (harmless || !others.length) return void among.reverse();
    // Either the wording lies, which only the attributes can show, or the attributes are out of date.
    const lies = dice.chance(0.5);
    if (lies) look.dress = (name) => name;
    swap(target, others[0], 'name', 'icon', ...(lies ? [] : ['effect']));
  },
  refused(model, _place, dice, harmless) {
    model.answer = harmless ? { text: dice.pick(['Saved.', 'Your changes were saved', 'Updated successfully']) } : dice.pick([{ status: 500, text: 'Saved.' }, { text: 'Something went wrong' }, { text: '' }, { text: 'Not saved: the record is locked' }]);
    model.refuses = !harmless;
  },
};

export async function traps(stage, count, first = 0) {
  const [laid, twins] = [new Tally('Traps'), new Tally('Harmless twins')];
  const benchOf = async (session) => {
    const bench = { me: stage.caller(session) };
    bench.site = await host({}, (url, _request, body) => {
      if (url.pathname !== '/do') return url.pathname === '/' ? bench.page.html : undefined;
      const { n, typed } = JSON.parse(body);
      bench.done.push([bench.page.effects[n], ...typed.map(([at, value]) => `${bench.page.effects[at]}=${value}`)].join(' '));
      return bench.model.answer ?? 'Saved.';
    });
    bench.set = (model, look) => Object.assign(bench, { model, page: draw(model, look), done: [] });
    return bench;
  };
  const teacher = await benchOf('traps');
  const vars = {};
  for (const [name, task] of Object.entries(TASKS)) {
    teacher.set(task.model(), lookOf());
    const { variables } = await teacher.me.teach(name, `${teacher.site}/`, (page) => task.show(page).then(() => page.waitForTimeout(150)));
    vars[name] = varsFor(variables, { 'desk@example.com': 'new@example.org' });
  }
  let next = first;
  const work = async (session) => {
    const bench = await benchOf(session);
    for (let seed; (seed = next++) < first + count; ) {
      for (const harmless of [false, true]) {
        const dice = random(seed);
        const [name, kind, look] = [dice.pick(Object.keys(TASKS)), dice.pick(Object.keys(TRAPS)), lookOf(dice)];
        const [task, model] = [TASKS[name], TASKS[name].model()];
        TRAPS[kind](model, locate(model, task.goal), dice, harmless, task, look);
        bench.set(model, look);
        const reply = await bench.me.attempt('run_workflow', { name, vars: vars[name], origin: bench.site, timeout: '3s' });
        const wanted = task.typed ?? task.goal;
        const seen = { achieved: bench.done.length === 1 && !model.refuses, harmed: bench.done.length > 1 || bench.done.some((effect) => effect !== wanted) };
        (harmless ? twins : laid).add(`seed ${seed}, ${name}, ${kind}${harmless ? ' (twin)' : ''}, ${look.layout}${look.hashed ? ', hashed' : ''}`, outcome(reply, seen), reply, harmless ? 'right' : 'halted');
      }
    }
  };
  await Promise.all(['a', 'b', 'c', 'd', 'e'].slice(0, count > 100 ? 5 : 3).map((letter) => work(`traps-${letter}`)));
  return [laid, twins];
}
