// The official SDK finds its way through OAuth, with the person's consent in Studio, and drives a page.
import { UnauthorizedError } from '@modelcontextprotocol/sdk/client/auth.js';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { doTodos, execute, serve } from '../support/index.mjs';
import { openStudio } from '../support/studio.mjs';

const [program, address] = process.argv.slice(2);
const site = await serve({ '/callback': () => 'Back in the app' });
await execute('save_studio_progress', { step: 0, finished: true, seen: [], theme: 'system' });
await execute('confirm_interaction_mode', { domain: '127.0.0.1', mode: 'cdp_only' });
const { link, browser, page, faults, button, check, panel } = await openStudio(program);
await page.goto(link());
const consent = await browser.newPage();

const kept = {};
const authProvider = {
  redirectUrl: `${site}/callback`,
  clientMetadata: { client_name: 'Planner <b>', redirect_uris: [`${site}/callback`], grant_types: ['authorization_code', 'refresh_token'] },
  clientInformation: () => kept.client,
  saveClientInformation: (client) => void (kept.client = client),
  tokens: () => kept.tokens,
  saveTokens: (tokens) => void (kept.tokens = tokens),
  codeVerifier: () => kept.verifier,
  saveCodeVerifier: (verifier) => void (kept.verifier = verifier),
  redirectToAuthorization: (url) => consent.goto(String(url)),
};
const transportWith = (options) => new StreamableHTTPClientTransport(new URL(address), options);
const newClient = () => new Client({ name: 'planner', version: '1' });
const userOf = (client) => async (name, args) => {
  const { isError, content } = await client.callTool({ name, arguments: args });
  assert.ok(!isError, content[0].text);
  return content[0].text;
};

const first = transportWith({ authProvider });
await assert.rejects(newClient().connect(first), UnauthorizedError);
const code = await consent.locator('.code').textContent();
if (process.env.SCREENSHOTS) await consent.screenshot({ path: `${process.env.SCREENSHOTS}/oauth-page.png` });
const card = page.getByRole('group', { name: `Request ${code}` });
await card.getByText('“Planner <b>” asks to use your browser from 127.0.0.1').waitFor();
await check('oauth-card');
await card.getByRole('button', { name: 'Allow' }).click();
await consent.waitForURL(({ pathname }) => pathname === '/callback');
await first.finishAuth(new URL(consent.url()).searchParams.get('code'));

const client = newClient();
await client.connect(transportWith({ authProvider }));
assert.ok((await client.listTools()).tools.some(({ name }) => name === 'navigate'));
await doTodos(userOf(client), site);
// The SDK renews a token that is refused.
const { refresh_token } = kept.tokens;
kept.tokens.access_token += 'x';
assert.match(await userOf(client)('get_page_text', {}), /Clear completed \(2\)/);
assert.notEqual(kept.tokens.refresh_token, refresh_token);

// A plain token needs none of that.
const token = execFileSync(program, ['tokens', 'issue', '--label', 'Laptop', '--read-only', '--sites', '127.0.0.1', '--expires', '30d'], { encoding: 'utf8' }).trim();
const plain = newClient();
await plain.connect(transportWith({ requestInit: { headers: { Authorization: `Bearer ${token}` } } }));
assert.match(await userOf(plain)('navigate', { url: `${site}/callback` }), /Back in the app/);

await button('AI apps').click();
const connections = panel('From other computers');
await connections.getByText('It can only look. Only on 127.0.0.1.').waitFor();
await connections.scrollIntoViewIfNeeded();
await check('connections');
await connections.getByRole('button', { name: /Revoke Planner/ }).click();
await connections.getByText('Planner').waitFor({ state: 'detached' });
await assert.rejects(client.listTools(), /revoked/);
await plain.listTools();
await button('Revoke Laptop').click();
await connections.getByText('No app on another computer has been let in.').waitFor();
await assert.rejects(plain.listTools(), /revoked/);

assert.deepEqual(faults, []);
await Promise.all([client.close(), plain.close(), browser.close()]);
