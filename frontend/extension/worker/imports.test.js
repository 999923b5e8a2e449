import { readdirSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';

const importsOf = (name) =>
  [...readFileSync(`${import.meta.dirname}/${name}.ts`, 'utf8').matchAll(/^import .*'\.\/(\w+)';$/gm)].map((found) => found[1]);

// In a circle, what a module sees as it starts depends on which was imported first.
test('no module of the worker imports itself through others', () => {
  const follow = (path) => {
    for (const next of importsOf(path.at(-1))) {
      expect(path, `then ${next}`).not.toContain(next);
      follow([...path, next]);
    }
  };
  expect(importsOf('main')).not.toEqual([]);
  for (const file of readdirSync(import.meta.dirname)) if (file.endsWith('.ts')) follow([file.replace('.ts', '')]);
});
