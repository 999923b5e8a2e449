import { beforeEach, expect, test, vi } from 'vitest';

const listeners = vi.hoisted(() => {
  const all = [];
  globalThis.chrome = { debugger: { onEvent: { addListener: (listener) => all.push(listener) } } };
  return all;
});
vi.mock('./targets', () => ({ addressOf: (tabId) => ['https://shop.example.com/', 'https://bank.example.org/'][tabId] }));

const { checked, setLimits } = await import('./guard');
const [SHOP, BANK] = [0, 1];
const limit = (limits) => setLimits({ allowlist: [], read_only: false, stopped: false, ...limits });
const mouse = (tabId, type) => () => checked(tabId, 'Input.dispatchMouseEvent', { type });
const go = (url) => () => checked(SHOP, 'Page.navigate', { url });

beforeEach(() => limit({}));

test('read-only permits looking, and no input', () => {
  limit({ read_only: true });
  expect(mouse(SHOP, 'mousePressed')).toThrow('read-only');
  expect(() => checked(SHOP, 'Input.insertText', { text: 'x' })).toThrow('read-only');
  expect(() => checked(SHOP, 'DOM.setFileInputFiles', {})).toThrow('read-only');
  for (const permitted of [mouse(SHOP, 'mouseWheel'), go('https://example.org/')]) expect(permitted).not.toThrow();
});

test('a stop permits only letting go', () => {
  limit({ stopped: true });
  for (const refused of [mouse(SHOP, 'mousePressed'), go('about:blank'), () => checked(SHOP, 'Runtime.evaluate', {})]) expect(refused).toThrow('emergency stop');
  expect(mouse(SHOP, 'mouseReleased')).not.toThrow();
});

test('the allowlist covers subdomains, and no look-alike', () => {
  limit({ allowlist: ['example.com'] });
  for (const url of ['https://example.com.evil.test/', 'https://notexample.com/', 'https://example.com@evil.test/', 'blob:https://evil.test/1']) expect(go(url)).toThrow('not among');
  for (const url of ['https://a.EXAMPLE.com.:8443/', 'about:blank']) expect(go(url)).not.toThrow();
  expect(mouse(BANK, 'mousePressed')).toThrow('not among');
  expect(mouse(SHOP, 'mousePressed')).not.toThrow();
});

test("a document from elsewhere is stopped in spite of the daemon's word", () => {
  limit({ allowlist: ['example.com'] });
  const sent = (resourceType, url) => {
    listeners.forEach((listener) => listener({}, 'Fetch.requestPaused', { requestId: '1', resourceType, request: { url } }));
    return checked(SHOP, 'Fetch.continueRequest', { requestId: '1' })[0];
  };
  expect(sent('Document', 'https://evil.test/')).toBe('Fetch.failRequest');
  expect(sent('Document', 'https://example.com/')).toBe('Fetch.continueRequest');
  expect(sent('Image', 'https://evil.test/')).toBe('Fetch.continueRequest');
});
