// Compares builds of the program: node test/bench/weigh.mjs PROGRAM... It needs Linux's /proc.
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import { setTimeout as pause } from 'node:timers/promises';

const ROUNDS = 15;
const COMMANDS = 20;
const builds = process.argv.slice(2).map((program) => ({ program, home: fs.mkdtempSync(`${os.tmpdir()}/architect-weigh-`), command: [], start: [], memory: [] }));
const median = (values) => +values.toSorted((a, b) => a - b)[values.length >> 1].toFixed(1);

function timed({ program, home }, ...args) {
  const began = performance.now();
  execFileSync(program, args, { env: { ...process.env, ARCHITECT_TOOL_HOME: home } });
  return performance.now() - began;
}

// They take turns, so that a busy moment falls on all alike.
for (let round = 0; round < ROUNDS; round++) {
  for (let n = 0; n < COMMANDS; n++) builds.forEach((build) => build.command.push(timed(build, '--version')));
  for (const build of builds) {
    build.start.push(timed(build, 'get-policy'));
    await pause(1500);
    const { pid } = JSON.parse(fs.readFileSync(`${build.home}/daemon.json`, 'utf8'));
    build.memory.push(/VmRSS:\s+(\d+)/.exec(fs.readFileSync(`/proc/${pid}/status`, 'utf8'))[1] / 1024);
    timed(build, 'daemon', 'stop');
  }
}
builds.forEach(({ home }) => fs.rmSync(home, { recursive: true }));
console.table(builds.map(({ program, command, start, memory }) => ({ program, '--version, ms': median(command), 'first action, ms': median(start), 'idle daemon, MB': median(memory) })));
