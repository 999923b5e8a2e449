// Times autofill on a form of 30 fields, with every kind of control.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import { execute, ROOT, serve } from '../support/index.mjs';

const ROUNDS = 11;
const FIXTURES = `${ROOT}/daemon/testdata/forms`;
const home = fs.mkdtempSync(`${os.tmpdir()}/bench-`);
Object.assign(process.env, { HOME: home, ARCHITECT_TOOL_HOME: '', DISPLAY: '', WAYLAND_DISPLAY: '', ARCHITECT_TOOL_BROWSER_ARGS: '--disable-background-networking --disable-component-update' });
const program = (...args) => execFileSync(`${ROOT}/bin/architect-tool`, args);
const url = `${await serve({ '/form': () => '<!doctype html>' + fs.readFileSync(`${FIXTURES}/every-control.html`) })}/form`;

program('navigate', 'about:blank');
try {
  fs.copyFileSync(`${FIXTURES}/answers.jsonc`, `${home}/.architect-tool/answers.jsonc`);
  fs.mkdirSync(`${home}/.architect-tool/media`, { recursive: true });
  fs.writeFileSync(`${home}/.architect-tool/media/cv.txt`, 'Notes');
  const times = [];
  for (let n = 0; n < ROUNDS; n++) {
    await execute('navigate', { url });
    const started = performance.now();
    const { result, text } = await execute('autofill');
    times.push(performance.now() - started);
    assert.equal(result.filled.length, 30, text);
  }
  times.sort((a, b) => a - b);
  console.log(`Autofill of 30 fields: median ${times[ROUNDS >> 1].toFixed(0)} ms, worst ${times.at(-1).toFixed(0)} ms (target: under 1,000)`);
} finally {
  program('daemon', 'stop');
  fs.rmSync(home, { recursive: true, force: true, maxRetries: 10 });
}
