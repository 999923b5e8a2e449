import { expect, test } from 'vitest';
import { pairingOf } from './pairing';

test('an address is taken as people write it', () => {
  const given = [' browser.example.com ', 'https://Browser.example.com/mcp', 'wss://browser.example.com:443/extension', '127.0.0.1:7421', 'ws://localhost:7421'];
  expect(given.map((address) => pairingOf(address, ' atk_abc\n').address)).toEqual([...Array(3).fill('https://browser.example.com'), 'http://127.0.0.1:7421', 'http://localhost:7421']);
});

test('nothing leaves this machine unencrypted', () => {
  for (const address of ['http://example.com', 'ws://10.0.0.2:7421', 'http://127.0.0.1.example.com']) expect(() => pairingOf(address, 'atk_abc')).toThrow(/https/);
  for (const address of ['', 'ftp://example.com', 'https://']) expect(() => pairingOf(address, 'atk_abc')).toThrow(/not an address/);
  expect(() => pairingOf('example.com', 'atk_a, b')).toThrow(/not a token/);
});
