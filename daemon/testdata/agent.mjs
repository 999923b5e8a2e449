// An Agent Client Protocol program that follows the JSON steps on the last line of each prompt.
// It appends what it is told to the file in LOG. With TOOLS=none it refuses MCP servers.
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import fs from 'node:fs';
import readline from 'node:readline';

const log = (what) => fs.appendFileSync(process.env.LOG, `${JSON.stringify(what)}\n`);
const write = (message) => console.log(JSON.stringify({ jsonrpc: '2.0', ...message }));
const update = (update) => write({ method: 'session/update', params: { sessionId: 's', update } });
const say = (text, sessionUpdate = 'agent_message_chunk') => update({ sessionUpdate, content: { type: 'text', text } });
const tools = new Client({ name: 'agent', version: '1' });
let onAnswer, onCancel;

const STEPS = {
  say: (text) => [...text].forEach((letter) => say(letter)),
  flood: (count) => Array.from({ length: count }, () => say('.', 'agent_thought_chunk')),
  think: (text) => say(text, 'agent_thought_chunk'),
  async call([name, params]) {
    update({ sessionUpdate: 'tool_call', toolCallId: `${Math.random()}`, title: `mcp_architect_${name}` });
    log(await tools.callTool({ name, arguments: params }).catch(String));
  },
  use: ([title, kind]) => update({ sessionUpdate: 'tool_call', toolCallId: title, title, kind }),
  async ask([title, kind, rawInput]) {
    const options = ['allow_always', 'allow_once', 'reject_once'].map((kind) => ({ optionId: kind, name: kind, kind }));
    write({ id: 'ask', method: 'session/request_permission', params: { sessionId: 's', toolCall: { toolCallId: title, title, kind, rawInput }, options } });
    const { outcome } = await new Promise((resolve) => (onAnswer = resolve));
    say(`${title}: ${outcome.optionId ?? outcome.outcome}. `);
  },
  fail: (details) => Promise.reject({ message: 'Internal error', data: { details } }),
  tell: (names) => log({ folder: process.cwd(), has: names.filter((name) => name in process.env) }),
  hang: (heeds) => new Promise((resolve) => heeds && (onCancel = resolve)),
  die: (words) => new Promise(() => process.stderr.write(words, () => process.exit(3))),
};

const METHODS = {
  initialize: () => ({ protocolVersion: 1, agentCapabilities: {} }),
  async 'session/new'({ mcpServers: [server] }) {
    if (server && process.env.TOOLS === 'none') throw new Error('No MCP servers, please.');
    if (server) await tools.connect(new StdioClientTransport({ ...server, env: Object.fromEntries(server.env.map(({ name, value }) => [name, value])) }));
    if (server) await tools.listTools();
    return { sessionId: 's' };
  },
  async 'session/prompt'({ prompt: [{ text }] }) {
    const script = text.split('\n').at(-1);
    for (const step of script.startsWith('[{') ? JSON.parse(script) : [{ say: 'Seen.' }]) {
      for (const [name, given] of Object.entries(step)) await STEPS[name](given);
    }
    return { stopReason: 'end_turn' };
  },
  'session/cancel': async () => onCancel?.(),
};

console.log('A banner that is no JSON');
log({ pid: process.pid });
for await (const line of readline.createInterface({ input: process.stdin })) {
  const { id, method, params, result } = JSON.parse(line);
  log({ method, params });
  if (!method) onAnswer(result);
  else Promise.resolve(METHODS[method](params)).then((result) => id && write({ id, result }), ({ message, data }) => write({ id, error: { code: -32602, message, data } }));
}
await tools.close();
