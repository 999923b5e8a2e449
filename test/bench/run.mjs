// Measures architect-tool beside its peers, and prints a table of medians. docs/performance.md has the method.
//   node test/bench/run.mjs [rounds]
import { countTokens } from 'gpt-tokenizer';
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import fs from 'node:fs';
import { connect, serve } from '../support/index.mjs';
import { endAll, median, newFolder, processesOf } from './machine.mjs';
import { TOOLS } from './tools.mjs';

const ROUNDS = Number(process.argv[2] ?? 5);
/** A target is a ratio to the best peer, or a limit. */
const TARGETS = {
  'To-do task, ms': { ratio: 0.45 }, 'To-do task, calls': { most: 9 }, 'To-do task, reply tokens': { most: 700 },
  'Click, ms': { ratio: 0.5 }, 'Start to first read, ms': { ratio: 0.75 },
  'Huge page: open, ms': {}, 'Huge page: read, ms': { ratio: 0.05 }, 'Huge page: tokens': { most: 3500 },
  'Huge page: click, ms': { most: 150 }, 'Tool list, tokens': { most: 2000 }, 'Memory without the browser, MB': { most: 60 },
};
/** How many times the pipe's time the extension may take. */
const RELAYED_GOAL = 2;
const COUNTER = '<button onclick="this.nextSibling.data++">Raise</button>0';
const site = await serve({
  '/counter': () => COUNTER,
  '/huge': () => fs.readFileSync('/usr/share/doc/python3/html/genindex-all.html', 'utf8').replace('<head>', '<head><base href="/manual/">').replace('<body>', `<body><p>${COUNTER}</p>`),
});

async function round(describe, note) {
  const dir = newFolder();
  const tool = describe(dir, `${dir}/browser`);
  const timed = async (name, work) => {
    const started = performance.now();
    const result = await work();
    note(name, performance.now() - started);
    return result;
  };
  let server;
  let replies = [];
  const send = async (calls) => {
    for (const call of calls) replies.push(await server.use(...call));
    return replies.at(-1);
  };
  /** Does something, and returns what lets an agent see the result. */
  const see = async (calls) => {
    await send(calls);
    return tool.tells ? replies.join('\n') : send(tool.read(true));
  };
  // Some tools put a row's text on the line after its checkbox.
  const ref = (text, control, near = control) => {
    const lines = text.split('\n');
    return tool.refs.exec(lines.slice(0, lines.findIndex((line) => near.test(line)) + 1).findLast((line) => control.test(line)))[0];
  };
  const raise = async (name, page) => {
    const button = ref(page, /button "Raise"/);
    for (let count = 1; count <= 9; count++) {
      const reply = await timed(name, () => send(tool.click(button)));
      if (tool.tells) assert.ok(reply.includes(`-> "${count}"`), reply);
    }
  };
  try {
    tool.prepare?.(dir);
    const counter = await timed('Start to first read, ms', async () => {
      const where = { cwd: dir, env: { PATH: process.env.PATH, HOME: dir, TMPDIR: dir, ...tool.env } };
      if (tool.beside) spawn(tool.beside[0], tool.beside.slice(1), { ...where, stdio: 'ignore' });
      server = await connect(tool.start[0], tool.start.slice(1), where);
      return see(tool.open(`${site}/counter`));
    });
    await raise('Click, ms', counter);
    const tools = [];
    for (let page = { nextCursor: undefined }, first = true; first || page.nextCursor; first = false) tools.push(...(page = await server.client.listTools({ cursor: page.nextCursor })).tools);
    note('Tool list, tokens', countTokens(JSON.stringify(tools)));

    replies = [];
    await timed('To-do task, ms', async () => {
      let page = await see(tool.open(`${site}/todo/react/index.html`));
      for (const item of ['Alpha', 'Bravo', 'Charlie', 'Delta', 'Echo']) page = await see(tool.enter(ref(page, /textbox "What/), item));
      for (const item of [/Alpha/, /Charlie/]) page = await see(tool.click(ref(page, /checkbox/, item)));
      await see(tool.click(ref(page, /link "Active"/)));
    });
    note('To-do task, calls', replies.length);
    note('To-do task, reply tokens', countTokens(replies.join('')));
    assert.doesNotMatch(await send(tool.read(true)), /Alpha|Charlie/);

    await timed('Huge page: open, ms', () => send(tool.open(`${site}/huge`)));
    const huge = await timed('Huge page: read, ms', () => send(tool.read(false)));
    note('Huge page: tokens', countTokens(huge));
    note('Memory without the browser, MB', processesOf(dir).reduce((sum, { isBrowser, megabytes }) => sum + (isBrowser ? 0 : megabytes), 0));
    if (tool.tells) await raise('Huge page: click, ms', huge);
  } finally {
    await server?.client.close();
    endAll(dir);
  }
}

const names = Object.keys(TOOLS);
const samples = new Map();
for (let n = 0; n < ROUNDS; n++) {
  for (const name of names) await round(TOOLS[name], (measure, value) => samples.set(name + measure, [...(samples.get(name + measure) ?? []), value]));
}

console.log(`| | ${names.join(' | ')} | To the best peer | Target |\n|${'---|'.repeat(names.length + 3)}`);
for (const [measure, { ratio, most }] of Object.entries(TARGETS)) {
  const [ours, relayed, ...peers] = names.map((name) => median(samples.get(name + measure)));
  const share = ours / Math.min(...peers);
  const missed = share > ratio || ours > most;
  const cells = [ours, relayed, ...peers].map((value) => (value === undefined ? '' : Math.round(value).toLocaleString('en')));
  if (measure.endsWith(', ms')) cells[1] += ` (${(relayed / ours).toFixed(1)} ×${relayed > RELAYED_GOAL * ours ? ', **missed**' : ''})`;
  console.log(`| ${measure} | ${cells.join(' | ')} | ${share ? share.toFixed(share < 0.1 ? 3 : 2) + ' ×' : ''} | ${ratio ? ratio + ' ×' : (most?.toLocaleString('en') ?? '')}${missed ? ', **missed**' : ''} |`);
}
