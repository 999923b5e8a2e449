// What the benchmarks do with this machine: a folder and an offline browser for each tool, and the processes that it starts.
import fs from 'node:fs';
import os from 'node:os';

const OFFLINE = `#!/bin/sh
exec chromium --no-sandbox --disable-background-networking --disable-component-update '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1' "$@"
`;

export const median = (values) => values?.toSorted((a, b) => a - b)[values.length >> 1];

/** A home for a tool. The file `browser` in it starts Chromium. */
export function newFolder() {
  const dir = fs.mkdtempSync(`${os.tmpdir()}/bench-`);
  fs.writeFileSync(`${dir}/browser`, OFFLINE, { mode: 0o700 });
  return dir;
}

/** The processes of a run. Each has the run's folder in its environment or, for the browser's helpers, its command. */
export function processesOf(dir) {
  return fs.readdirSync('/proc').filter(Number).flatMap((pid) => {
    try {
      const [environment, command, status] = ['environ', 'cmdline', 'status'].map((file) => fs.readFileSync(`/proc/${pid}/${file}`, 'utf8'));
      const isBrowser = fs.readlinkSync(`/proc/${pid}/exe`).includes('chromium');
      return (environment + command).includes(dir) ? { pid: Number(pid), isBrowser, megabytes: Number(/VmRSS:\s+(\d+)/.exec(status)[1]) / 1024 } : [];
    } catch {
      return []; // It has just ended.
    }
  });
}

/** Ends the processes of a run, and removes its folder. */
export function endAll(dir) {
  for (const { pid } of processesOf(dir)) {
    try {
      process.kill(pid, 'SIGKILL');
    } catch {
      // It went with another.
    }
  }
  fs.rmSync(dir, { recursive: true, force: true, maxRetries: 10 });
}
