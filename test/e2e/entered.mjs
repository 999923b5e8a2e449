// An AI app does not lose what the person has entered in its tab.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { stage } from '../support/scenes.mjs';
import { siteWith } from '../support/stage.mjs';

const site = await siteWith({ '/': '<textarea></textarea><button onclick="confirm(`Sure?`)">Ask</button>', '/other': '<h1>Other' });
await stage.caller('owner').use('confirm_interaction_mode', { domain: '127.0.0.1', mode: 'cdp_only' });

test('its own typing may be left, and the person’s may not', async () => {
  const agent = stage.caller('typing', 'agent');
  const page = await agent.open();
  await agent.use('navigate', { url: site.url });
  await agent.use('type', { selector: 'textarea', text: 'Mine' });
  await agent.use('reload');
  await page.locator('textarea').pressSequentially('Dear');
  for (const name of ['navigate', 'reload', 'back']) {
    const { text } = await agent.attempt(name, name === 'navigate' ? { url: `${site.url}/other` } : {});
    assert.match(text, /over what the person has entered/);
  }
  await agent.use('save_workflow', { name: 'other', steps: [{ action: 'navigate', params: { url: `${site.url}/other` } }] });
  await agent.use('save_workflow', { name: 'caller', steps: [{ action: 'run_workflow', params: { name: 'other' } }] });
  await agent.use('run_workflow', { name: 'caller' });
  assert.equal(await page.locator('textarea').inputValue(), 'Dear');
});

test('typing is the person’s after they have answered a question that the agent brought up', async () => {
  const agent = stage.caller('asking', 'agent');
  const page = await agent.open();
  await agent.use('navigate', { url: site.url });
  const [dialog] = await Promise.all([page.waitForEvent('dialog'), agent.use('click', { selector: 'button' })]);
  await dialog.accept();
  await page.locator('textarea').pressSequentially('Dear', { delay: 50 });
  assert.equal((await agent.attempt('reload')).error?.code, 'FORBIDDEN');
});
