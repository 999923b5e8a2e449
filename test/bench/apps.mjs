// Does the tasks on real apps with each tool, and prints tables of medians. docs/performance.md has the method.
// TestBesidePeers in test/apps starts the apps, and describes them in BED. ROUNDS, TASKS and DOERS choose what is run.
import { countTokens } from 'gpt-tokenizer';
import assert from 'node:assert/strict';
import fs from 'node:fs';
import { setTimeout as pause } from 'node:timers/promises';
import { Ours, Peer } from './agents.mjs';
import { endAll, median, newFolder } from './machine.mjs';
import { PlaywrightScript, RawCDP, Taught } from './scripts.mjs';
import { LOGINS, TASKS } from './tasks.mjs';

const BED = JSON.parse(process.env.BED);
const [OURS, FLOOR, TAUGHT, SCRIPT] = ['architect-tool', 'Raw CDP', 'Taught workflow', 'Playwright script'];
const PEERS = ['Playwright MCP', 'chrome-devtools-mcp', 'agent-browser'];
const KINDS = {
  [OURS]: Ours, ...Object.fromEntries(PEERS.map((name) => [name, Peer])), [FLOOR]: RawCDP, [TAUGHT]: Taught, [SCRIPT]: PlaywrightScript,
};
const isChosen = (variable, name) => new RegExp(process.env[variable] ?? '', 'i').test(name);
const names = Object.keys(KINDS).filter((name) => isChosen('DOERS', name));
const tasks = TASKS.filter(({ app, name }) => BED[app] && isChosen('TASKS', `${app} ${name}`));

const given = (part, word) => (typeof part === 'function' ? part(word) : part);
const ask = async (app, query) => (await fetch(`${BED[app].ask}?${new URLSearchParams({ query })}`)).text();
const newWord = () => 'try' + Array.from({ length: 6 }, () => 'bcdfghklmnpr'[Math.floor(Math.random() * 12)]).join('');

async function signIn(doer, app) {
  const login = LOGINS[app];
  const field = (css, name, value, more) => ({ act: 'type', role: 'textbox', name: login.unnamed ? /^/ : name, css, value, ...more });
  doer.replies = [];
  await doer.open(BED[app].url + login.path);
  await pause(1500); // Some apps move the focus a moment after they have loaded.
  const last = { submit: true, skip: login.unnamed ? 1 : 0 };
  await doer.perform([field(login.user, /^(Login|User)/, 'admin'), field(login.password, /^Password/, BED[app].password, last)]);
  await doer.confirm(login.inside);
}

async function doTask(doer, task, word) {
  for (const steps of task.screens(word)) await doer.perform(steps);
  await doer.confirm(given(task.says, word));
}

/** The app's own data judges a try. It may take a moment to save. */
async function judge({ app, proof }, word) {
  for (const until = Date.now() + 5000; !(await ask(app, given(proof, word))).includes(word); await pause(100)) {
    assert.ok(Date.now() < until, 'the app does not have what was entered');
  }
}

/** Each try starts from the task's first page, so that its files are in the cache and no earlier page is known. */
async function attempt(doer, task) {
  const [url, word, shown] = [BED[task.app].url + task.path, newWord(), newWord()];
  if (doer instanceof Taught && !doer.knows(task.name)) await doer.teach(task.name, url, shown, () => doTask(doer, task, shown));
  if (task.undo) await (typeof task.undo === 'string' ? ask(task.app, task.undo) : task.undo(BED[task.app].url));
  await doer.open(url);
  await pause(500);
  doer.replies = [];
  const started = performance.now();
  await (doer instanceof Taught ? doer.run(task.name, word) : doer.open(url).then(() => doTask(doer, task, word)));
  const figures = { ms: performance.now() - started, calls: doer.replies.length, tokens: countTokens(doer.replies.join('')) };
  await judge(task, word);
  return figures;
}

const samples = new Map();
const figure = (name, task, measure) => median(samples.get(name + task.name)?.map((one) => one[measure]));

async function measure(doers, task) {
  for (const [name, doer] of doers) {
    try {
      samples.set(name + task.name, [...(samples.get(name + task.name) ?? []), await attempt(doer, task)]);
    } catch (error) {
      console.error(`${name} failed at "${task.name}": ${error.message.split('\n')[0].slice(0, 300)}`);
      doer.replies?.push(error.message);
      process.exitCode ||= Number(name === OURS);
    }
    if (process.env.REPLIES) fs.writeFileSync(`${process.env.REPLIES}/${task.name} - ${name}.txt`, doer.replies?.join('\n=====\n') ?? '');
    await doer.open('about:blank').catch(() => {}); // A page that polls would take the next one's time.
  }
}

function printTable(measure, columns) {
  const shown = columns.filter((name) => names.includes(name));
  if (!shown.length) return;
  const cell = (value) => (value === undefined ? 'failed' : Math.round(value).toLocaleString('en'));
  console.log(`\n| ${measure} | ${shown.join(' | ')} |\n|${'---|'.repeat(shown.length + 1)}`);
  const cellsOf = (task) => shown.map((name) => cell(figure(name, task, measure))).join(' | ');
  for (const task of tasks) console.log(`| ${task.app}: ${task.name} | ${cellsOf(task)} |`);
  const common = tasks.filter((task) => shown.every((name) => figure(name, task, measure) !== undefined));
  const sums = shown.map((name) => common.reduce((sum, task) => sum + figure(name, task, measure), 0));
  console.log(`| The ${common.length} that all did | ${sums.map(cell).join(' | ')} |`);
}

/** Of the tasks that both did. With several rivals, the least favourable. */
function printRatio(what, measure, name, rivals, target) {
  const ratios = rivals.map((rival) => {
    const common = tasks.filter((task) => [name, rival].every((one) => figure(one, task, measure) !== undefined));
    const sum = (one) => common.reduce((all, task) => all + figure(one, task, measure), 0);
    return { rival, ratio: sum(name) / sum(rival), count: common.length };
  });
  const [worst] = ratios.filter(({ count }) => count).toSorted((a, b) => b.ratio - a.ratio);
  if (!worst) return;
  const verdict = worst.ratio > target ? ', **missed**' : '';
  console.log(`| ${what} | ${worst.ratio.toFixed(2)} × ${worst.rival}, over ${worst.count} tasks | ${target} ×${verdict} |`);
}

const folders = names.map(newFolder);
const doers = new Map();
try {
  for (const [index, name] of names.entries()) {
    doers.set(name, await KINDS[name].start(name, folders[index], `${folders[index]}/browser`));
    for (const app of new Set(tasks.map((task) => task.app).filter((one) => LOGINS[one]))) {
      await signIn(doers.get(name), app).catch((error) => console.error(`${name} is not in ${app}: ${error.message.slice(0, 600)}`));
    }
  }
  for (let round = 0; round < Number(process.env.ROUNDS); round++) for (const task of tasks) await measure(doers, task);
} finally {
  await Promise.allSettled([...doers.values()].map((doer) => doer.close()));
  folders.forEach(endAll);
}

printTable('ms', Object.keys(KINDS));
printTable('tokens', [OURS, ...PEERS]);
printTable('calls', [OURS, ...PEERS]);
console.log('\n| | Ratio | Target |\n|---|---|---|');
printRatio('Time, to the best peer', 'ms', OURS, PEERS, 0.5);
printRatio('Time, to the floor', 'ms', OURS, [FLOOR], 1.3);
printRatio('Reply tokens, to the best peer', 'tokens', OURS, PEERS, 0.2);
printRatio('Calls, to the best peer', 'calls', OURS, PEERS, 0.5);
printRatio('A taught workflow, to a script', 'ms', TAUGHT, [SCRIPT], 1);
