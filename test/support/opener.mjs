// Stands in for the desktop's opener, for a daemon that is started afterwards.
import fs from 'node:fs';

/** Gives a function that lists what has been opened. */
export function recordOpenings() {
  const folder = `${process.env.HOME}/opener`;
  fs.mkdirSync(folder);
  fs.writeFileSync(`${folder}/opened`, '');
  fs.writeFileSync(`${folder}/xdg-open`, '#!/bin/sh\nprintf "%s\\n" "$1" >> "$(dirname "$0")/opened"\n', { mode: 0o755 });
  process.env.PATH = `${folder}:${process.env.PATH}`;
  return () => fs.readFileSync(`${folder}/opened`, 'utf8').split('\n').filter(Boolean);
}
