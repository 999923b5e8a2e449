// A browser that restores its last session still has the agent's tab in front, and no blank one.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { connect, execute, serve } from '../support/index.mjs';

const [program] = process.argv.slice(2);
const site = await serve({ '/': () => '<title>Shop</title>' });
for (const round of [1, 2, 3, 4]) {
  const app = await connect(program, ['mcp'], { name: round < 3 ? 'claude-ai' : 'cursor-vscode' });
  await app.use('navigate', { url: `${site}/?round=${round}` });
  const { sessions, persons_tabs } = (await execute('sessions')).result;
  const open = [...sessions.flatMap(({ tabs }) => tabs), ...persons_tabs].filter(({ asleep }) => !asleep);
  assert.deepEqual(open.filter(({ focused }) => focused).map(({ url }) => url), [`${site}/?round=${round}`], JSON.stringify(open));
  assert.ok(!open.some(({ url }) => url === 'about:blank'), JSON.stringify(open));
  await app.client.close();
  execFileSync(program, ['daemon', 'stop']);
}
