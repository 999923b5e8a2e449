// What the tests and the benchmark that run in Node share.
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import assert from 'node:assert/strict';
import fs from 'node:fs';
import http from 'node:http';
import path from 'node:path';

export const ROOT = path.resolve(import.meta.dirname, '../..');
const FOLDERS = { todo: `${ROOT}/node_modules/todomvc/examples`, manual: '/usr/share/doc/python3/html' };
const TYPES = { '.html': 'text/html; charset=utf-8', '.css': 'text/css', '.js': 'text/javascript', '.svg': 'image/svg+xml' };

/** Serves TodoMVC at /todo, Python's manual at /manual, and the given pages. */
export async function serve(pages = {}) {
  const server = http.createServer((request, response) => {
    const { pathname } = new URL(request.url, 'http://host');
    const [, folder, ...rest] = pathname.split('/');
    const page = pages[pathname]?.(response);
    if (page !== undefined) return response.writeHead(response.statusCode, { 'content-type': TYPES['.html'] }).end(page);
    fs.readFile(path.join(FOLDERS[folder] ?? '/nowhere', ...rest), (error, body) => {
      response.writeHead(error ? 404 : 200, { 'content-type': TYPES[path.extname(pathname)] ?? 'text/plain' }).end(body);
    });
  });
  // A browser that stays open must not keep this process alive.
  server.on('connection', (socket) => socket.unref());
  await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve).unref());
  return `http://127.0.0.1:${server.address().port}`;
}

/** Connects the official SDK's client. `use` calls a tool that must succeed, and returns its text. */
export async function connect(command, args, { name = 'test', capabilities = {}, env = process.env, cwd } = {}) {
  const client = new Client({ name, version: '1' }, { capabilities });
  const transport = new StdioClientTransport({ command, args, env, cwd, stderr: 'ignore' });
  const faults = [];
  client.onerror = (error) => faults.push(error);
  await client.connect(transport);
  const textOf = (result) => result.content.map((block) => block.text ?? '').join('\n');
  const attempt = async (name, args = {}) => {
    const result = await client.callTool({ name, arguments: args }, undefined, { timeout: 180_000 });
    return { ...result, text: textOf(result) };
  };
  const use = async (name, args) => {
    const { isError, text } = await attempt(name, args);
    assert.ok(!isError, `${name}: ${text}`);
    return text;
  };
  return { client, attempt, use, faults, pid: transport.pid };
}

export function refOf(text, pattern) {
  const line = text.split('\n').find((one) => pattern.test(one));
  assert.ok(line, `nothing fits ${pattern} in:\n${text}`);
  return /@e\d+/.exec(line)[0];
}

/** Adds five to-dos, completes two and filters, from the replies alone. Returns them. */
export async function doTodos(use, site, between = async () => {}) {
  const replies = [];
  const step = async (name, args) => {
    replies.push(await use(name, args));
    await between(replies.length);
  };
  const ref = (pattern) => refOf(replies.join('\n'), pattern);
  await step('navigate', { url: `${site}/todo/react/index.html` });
  for (const text of ['Alpha', 'Bravo', 'Charlie', 'Delta', 'Echo']) await step('type', { selector: ref(/textbox "What/), text, submit: true });
  for (const item of [/checkbox.*Alpha/, /checkbox.*Charlie/]) await step('click', { selector: ref(item) });
  await step('click', { selector: ref(/link "Active"/) });
  return replies;
}

export async function eventually(what, holds) {
  for (const until = Date.now() + 45_000; !(await holds()); await new Promise((resolve) => setTimeout(resolve, 100))) {
    assert.ok(Date.now() < until, `never saw ${what}`);
  }
}

/** Sends an action over REST, with the owner's token or an agent's. */
export async function execute(action, params, role = 'owner') {
  const daemon = JSON.parse(fs.readFileSync(`${process.env.HOME}/.architect-tool/daemon.json`, 'utf8'));
  const response = await fetch(`${daemon.url}/execute`, { method: 'POST', headers: { authorization: `Bearer ${daemon[role + '_token']}` }, body: JSON.stringify({ action, params }) });
  return response.json();
}
