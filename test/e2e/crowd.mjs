// Three MCP clients work through the extension at once, and one is killed midway.
import assert from 'node:assert/strict';
import { connect } from '../support/index.mjs';

const [program, site] = process.argv.slice(2);
const agents = await Promise.all(['a', 'b', 'c'].map((name) => connect(program, ['mcp', '--browser', 'extension'], { name })));

await Promise.all(
  agents.map(async ({ use, pid, client }, n) => {
    await use('navigate', { url: `${site}/?${n}` });
    for (let clicks = 1; clicks <= 10; clicks++) {
      assert.ok((await use('click', { selector: 'button' })).includes(`-> "Add${'+'.repeat(clicks)}"`));
      if (n === 0 && clicks === 3) return process.kill(pid, 'SIGKILL');
    }
    assert.deepEqual((await use('tabs')).match(/\?\d/g), [`?${n}`]);
    await client.close();
  }),
);
