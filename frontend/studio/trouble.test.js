import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { readableSites, wholeSite } from './sites';
import { MEANINGS, troubleOf } from './trouble';

const CODES = [...readFileSync('action/errors.go', 'utf8').matchAll(/ Code = "(\w+)"/g)].map(([, code]) => code);
const JARGON = /@e\d|[A-Z]+_[A-Z]+|context canceled|EOF|\dm\d+s|\b[a-z]+_[a-z]+\b|JSON|invalid character|`|--|\btab t\d/i;
const RAW = [
  '', 'context canceled', 'unexpected EOF', 'Tab t3 was busy for 1m30s.', '@e12 is covered by:\n@e3 dialog "Cookies"',
  "invalid character 'x' looking for beginning of value", 'The reply broke off (unexpected EOF).', 'chrome_path names no program.',
  '/home/a/.architect-tool/config.jsonc, line 3: this is not valid JSON.', 'REF_STALE: Step 2 failed.', 'Nothing matches "@e999".',
];

test.each([...CODES, 'UNREACHABLE', 'TOO_MANY_ATTEMPTS'])('%s becomes a plain sentence and a button, whatever it says', (code) => {
  expect(MEANINGS).toHaveProperty(code);
  for (const message of RAW) {
    const { sentence, mend, details } = troubleOf({ code, message, hint: 'Look at it with read_page. Or run `architect-tool doctor`.' });
    expect(sentence).toMatch(/^[A-Z].{10,}[."]$/);
    expect(sentence).not.toMatch(JARGON);
    expect(mend).toBeTruthy();
    if (message) expect(details).toContain(message);
  }
});

test('the walk has the codes', () => expect(CODES).toContain('BROWSER_UNAVAILABLE'));

test.each([
  ['NOT_INTERACTABLE', '@e4 button "Pay" is covered by:\n@e3 dialog "Cookies"', 'The button "Pay" is covered by: the dialog "Cookies"'],
  ['TIMEOUT', 'Tab t3 said nothing for 1m30s.', 'The tab said nothing for 90 seconds.'],
  ['BAD_REQUEST', 'The file could not be saved: write /a: no space left on device.', 'The file could not be saved. The disk is full.'],
  ['NOT_FOUND', 'a.example could not be opened: it is down (ERR_CONNECTION_REFUSED).', 'a.example could not be opened: it is down.'],
  ['BAD_REQUEST', 'a.example refused. It says: “No such model”', 'a.example refused. It says: “No such model”'],
  ['BAD_REQUEST', 'a.example refused. It says: “Missing a thought_signature”', 'a.example refused.'],
  ['NOT_FOUND', 'There is no answer for "my_EOF 5s".', 'There is no answer for "my_EOF 5s".'],
  ['NOT_FOUND', 'There is no file at /home/a_b/my_cv.pdf.', 'There is no file at /home/a_b/my_cv.pdf.'],
  ['INTERNAL', 'the store is closed', 'Something went wrong inside Architect Tool.'],
  [undefined, "Cannot read properties of undefined (reading 'x')", 'Something went wrong inside Architect Tool.'],
])('%s %j', (code, message, sentence) => expect(troubleOf({ code, message }).sentence).toBe(sentence));

test.each([
  ['STOPPED', 'The emergency stop is on.', 'resume'],
  ['NEEDS_HUMAN', 'a.example did not accept the key.', 'settings'],
  ['FORBIDDEN', 'a.example is not among the sites that the person allows.', 'sites'],
  ['BROWSER_UNAVAILABLE', 'The settings cannot be read: /a/config.jsonc, line 2: no.', 'file'],
  ['BROWSER_UNAVAILABLE', 'No browser was found.', 'health'],
])('the button for %s %j', (code, message, mend) => expect(troubleOf({ code, message }).mend).toBe(mend));

test('a name is shown in its own letters, unless it could pass for another', () => {
  const shown = (name) => readableSites(`Allow ${new URL(`http://${name}`).hostname}?`);
  for (const name of ['münchen.de', 'www.例え.jp', 'пример.рф']) expect(shown(name)).toBe(`Allow ${name}?`);
  for (const name of ['аррӏе.com', 'pаypal.com', 'ạpple.com', 'mıcrosoft.com']) expect(shown(name)).toContain('xn--');
  expect(readableSites('xn--!.de xn--a-.de xn--99999999999.de')).toContain('xn--99999999999.de');
});

test('a bare word is no site', () => {
  for (const typed of ['amazon', 'www.amazon', 'a.com, Ebay']) expect(() => wholeSite(typed)).toThrow('not the whole name');
  for (const typed of ['amazon.de', 'localhost', 'http://intranet', 'nas:8080', '::1']) expect(wholeSite(typed)).toBe(typed);
});
