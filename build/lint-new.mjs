// Holds the lines that were written since this check began to a length, and the functions that start
// on them to a cognitive complexity. Older code meets these rules when it is rewritten.
import { execFileSync, spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { relative } from 'node:path';
import { ESLint } from 'eslint';
import sonarjs from 'eslint-plugin-sonarjs';

const LONGEST_LINE = 140;
const MOST_COMPLEX = 20; // .golangci.yml has the same for Go.
const SOURCES = ['*.go', '*.ts', '*.tsx', '*.js', '*.mjs', ':!*/dist/*', ':!frontend/common/actions.ts'];

/** @param {string[]} args */
const git = (...args) => execFileSync('git', args, { encoding: 'utf8', maxBuffer: 1 << 28 }).trim();

/**
 * The numbers of the lines that each file has gained. A line that was only moved or indented is not new.
 * @param {string} base
 */
function newLines(base) {
  const diff = git('diff', '--unified=0', '--find-renames', '--no-prefix', base, '--', ...SOURCES).split('\n');
  const removed = new Set(diff.filter((line) => line.startsWith('-')).map((line) => line.slice(1).trim()));
  /** @type {Map<string, number[]>} */
  const files = new Map();
  /** @type {number[]} */
  let lines = [];
  let next = 0;
  for (const line of diff) {
    if (line.startsWith('+++ ')) files.set(line.slice(4), (lines = []));
    else if (line.startsWith('@@')) next = Number(/\+(\d+)/.exec(line)?.[1]);
    else if (line.startsWith('+')) {
      if (!removed.has(line.slice(1).trim())) lines.push(next);
      next++;
    }
  }
  return new Map([...files].filter(([, numbers]) => numbers.length));
}

/** @param {Map<string, number[]>} files */
function longLines(files) {
  return [...files].flatMap(([file, numbers]) => {
    const lines = readFileSync(file, 'utf8').split('\n');
    // Go has no way to break a field's tag, so the values that one lists do not count.
    const isLong = (/** @type {number} */ n) => [...lines[n - 1].replace(/ enum:"[^"]*"/, '')].length > LONGEST_LINE;
    return numbers.filter(isLong).map((n) => `${file}:${n}: over ${LONGEST_LINE} columns`);
  });
}

/** @param {Map<string, number[]>} files */
async function complexScripts(files) {
  const rule = 'sonarjs/cognitive-complexity';
  const eslint = new ESLint({
    overrideConfig: { plugins: { sonarjs }, rules: { [rule]: ['error', MOST_COMPLEX] } },
    ruleFilter: ({ ruleId }) => ruleId === rule,
    passOnNoPatterns: true,
  });
  const results = await eslint.lintFiles([...files.keys()].filter((file) => !file.endsWith('.go')));
  return results.flatMap(({ filePath, messages }) => {
    const file = relative('.', filePath);
    const faults = messages.filter(({ ruleId, line }) => ruleId === rule && files.get(file)?.includes(line));
    return faults.map(({ line, message }) => `${file}:${line}: ${message}`);
  });
}

const base = git('log', '--diff-filter=A', '--format=%H', '--', 'build/lint-new.mjs').split('\n').at(-1) || 'HEAD';
const files = newLines(base);
const faults = [...longLines(files), ...(await complexScripts(files))];
faults.forEach((fault) => console.error(fault));
const go = spawnSync('golangci-lint', ['run', '--enable-only', 'gocognit', '--new-from-rev', base, './...'], { stdio: 'inherit' });
process.exit(faults.length || go.status !== 0 ? 1 : 0);
