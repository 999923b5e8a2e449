import { expect, test, vi } from 'vitest';

const browser = vi.hoisted(() => {
  const event = (listeners = []) => ({ addListener: (listener) => listeners.push(listener), fire: (...told) => listeners.forEach((listener) => listener(...told)) });
  const open = new Map();
  const events = Object.fromEntries(['onUpdated', 'onCreated', 'onRemoved', 'onReplaced', 'onActivated', 'onAttached'].map((name) => [name, event()]));
  globalThis.chrome = {
    tabs: { ...events, query: async () => [...open.values()], get: async (id) => open.get(id) },
    debugger: { getTargets: async () => [...open.keys()].map((tabId) => ({ type: 'page', id: `target-${tabId}`, tabId })), sendCommand: async () => ({}) },
    webNavigation: { onCreatedNavigationTarget: event() },
    windows: { onFocusChanged: event() },
  };
  return { open, ...globalThis.chrome };
});
vi.mock('./downloads', () => ({ awaitFileOf: vi.fn(), onPopup: vi.fn() }));
vi.mock('./popups', () => ({ release: vi.fn() }));
vi.mock('./sessions', () => ({ attach: vi.fn() }));
vi.mock('./attached', () => ({ isAttached: () => true }));

const { attach } = await import('./sessions');
const { addressOf, listTargets, lookAtTabs } = await import('./targets');
await import('./tabs');

test('a popup that loads while it is being attached to is known by its address', async () => {
  const loaded = { id: 2, url: 'https://example.com/new', title: 'New', active: true };
  browser.open.set(2, { id: 2, url: '', active: true });
  browser.webNavigation.onCreatedNavigationTarget.fire({ sourceTabId: 1, tabId: 2, url: loaded.url });
  attach.mockImplementation(async () => {
    browser.open.set(2, loaded);
    browser.tabs.onUpdated.fire(2, { url: loaded.url }, loaded);
  });

  await lookAtTabs();

  expect(addressOf(2)).toBe(loaded.url);
  expect((await listTargets()).targetInfos).toMatchObject([{ type: 'tab', url: loaded.url }, { type: 'page', title: 'New' }]);
});
