// The rulebook and another MCP server's tools, as the official SDK sees them through the built program.
import { ToolListChangedNotificationSchema } from '@modelcontextprotocol/sdk/types.js';
import assert from 'node:assert/strict';
import fs from 'node:fs';
import { fileURLToPath } from 'node:url';
import { connect, eventually } from '../support/index.mjs';

const [program] = process.argv.slice(2);
const home = `${process.env.HOME}/.architect-tool`;
const server = fileURLToPath(new URL('../../node_modules/@modelcontextprotocol/server-everything/dist/index.js', import.meta.url));
fs.mkdirSync(`${home}/rules`, { recursive: true });
fs.writeFileSync(`${home}/rules/master.json`, JSON.stringify({ add: [{ id: 'cite', rule: 'Cite your sources.', severity: 'should' }] }));
fs.writeFileSync(`${home}/config.jsonc`, JSON.stringify({ mcpServers: { every: { command: 'sh', args: ['-c', 'echo $$ > pid; exec "$0" "$1" stdio', process.execPath, server] } } }));

const usual = await connect(program, ['mcp']);
const full = await connect(program, ['mcp', '--tools', 'bridges']);
const names = async ({ client }) => (await client.listTools()).tools.map(({ name }) => name);
assert.match(usual.client.getInstructions(), /You must:.*CONFIRMATION_REQUIRED.*\nYou should: Cite your sources/);
const before = await names(usual);
assert.ok(!(await names(full)).includes('every_echo') && !fs.existsSync(`${home}/pid`), 'listing tools starts no server');

let announced = false;
full.client.setNotificationHandler(ToolListChangedNotificationSchema, () => void (announced = true));
assert.match(await usual.use('every_echo', { message: 'hi' }), /Echo: hi/);
await eventually('the tools announced', async () => announced && (await names(full)).includes('every_get_sum'));
assert.match(await full.use('every_get_sum', { a: 2, b: 3 }), /is 5/);
assert.deepEqual(await names(usual), before);

// With a timer running, it would not end by itself.
await usual.use('every_toggle_simulated_logging');
const status = `/proc/${Number(fs.readFileSync(`${home}/pid`, 'utf8'))}/status`;
process.kill(JSON.parse(fs.readFileSync(`${home}/daemon.json`, 'utf8')).pid, 'SIGKILL');
const isOver = () => fs.promises.readFile(status, 'utf8').then((text) => /State:\s+Z/.test(text), () => true);
await eventually('the server end with the daemon', isOver);
await Promise.all([usual.client.close(), full.client.close()]);
