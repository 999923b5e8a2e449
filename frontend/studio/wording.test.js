import { expect, test } from 'vitest';
import catalogue from '../../action/catalogue.json';
import { toThePerson } from './trouble';
import { durationOf, outcomeOf, phraseOf, sentenceOf } from './wording';

const click = { client: 'claude-ai', role: 'agent', action: 'click', target: 'button "Save"', site: 'example.com', status: 'ok' };
const told = (changes) => sentenceOf({ ...click, ...changes }, { 'claude-ai': 'Claude' });

test('an action reads as a sentence', () => {
  expect(told({})).toBe('Claude clicked “Save” on example.com');
  expect(told({ action: 'navigate' })).toBe('Claude opened example.com');
  expect(told({ role: 'owner', target: 'checkbox' })).toBe('You clicked a checkbox on example.com');
  expect(told({ action: 'brand_new', client: 'constructor' })).toBe('constructor used “brand new” on example.com');
});

test('every action that reaches the log has a sentence', () => {
  const logged = catalogue.filter(({ quiet }) => !quiet).map(({ name }) => name);
  expect(logged.filter((action) => told({ action }).includes(`used “${action.replaceAll('_', ' ')}”`))).toEqual([]);
});

test('only what is known to have happened is told as done', () => {
  expect(told({ status: 'error', code: 'FORBIDDEN' })).toBe('Claude could not click “Save” on example.com');
  expect(told({ status: 'error', code: 'OUTCOME_UNKNOWN' })).toBe('Claude tried to click “Save” on example.com');
  expect(outcomeOf({ ...click, status: 'running' }).label).toBe('Working');
});

test('a reload that sent a form again is told as that', () => {
  const resent = { action: 'reload', target: 'form sent again: POST /order' };
  expect(told(resent)).toBe('Claude sent a form again on example.com');
  expect(told({ ...resent, status: 'error', code: 'OUTCOME_UNKNOWN' })).toBe('Claude tried to send a form again on example.com');
});

test('what waits for a yes is not told as a failure', () => {
  expect(told({ status: 'error', code: 'CONFIRMATION_REQUIRED', target: '' })).toBe('Claude asked for permission to click on example.com');
  expect(told({ status: 'error', code: 'CONFIRMATION_REQUIRED', target: '', action: 'type' })).toBe('Claude asked for permission to type on example.com');
});

test('a badge names the control, where that is known', () => {
  expect(phraseOf('click', 'done', 'button "50% $& #1"')).toBe('Clicked “50% $& #1”');
  expect(phraseOf('type', 'waiting')).toBe('Wants to type');
  expect(phraseOf('navigate', 'done', 'example.com')).toBe('Opened');
});

test.each([
  ['Ask the person to unlock it.', 'Please unlock it.'],
  ['The person said no.', 'You said no.'],
  ['The person has refused input on a.example. It can still be read.', 'You have refused clicking and typing on a.example. You can change that under Sites in Studio.'],
  ["The person's browser is closed, or its extension is disconnected.", 'Your browser is closed, or its extension is disconnected.'],
  ['a.example is not among the sites that the person allows.', 'a.example is not among the sites that you allow.'],
  [`The last change to "the person" was the person's, so only they can take it back.`, 'The last change to "the person" was yours, so only you can take it back.'],
  ['The page says “The person has no account”.', 'The page says “The person has no account”.'],
])('the person is spoken to: %s', (written, read) => expect(toThePerson(written)).toBe(read));

test("a page's text is not taken for a placeholder", () => {
  expect(told({ target: 'link "50% off @home $& \\"now\\""' })).toBe('Claude clicked “50% off @home $& "now"” on example.com');
});

test('a workflow is named, and so is a schedule', () => {
  expect(told({ action: 'replay', target: 'billing', site: '', client: 'schedule', role: 'owner' })).toBe('A schedule ran the steps of “billing”');
  expect(told({ action: 'workflow_billing', target: 'billing', site: '' })).toBe('Claude started “billing”');
});

test('durations', () => {
  expect([12, 1500, 180_000].map(durationOf)).toEqual(['12 ms', '1.5 s', '3 min']);
});

test('a link that was blocked is not told as done', () => {
  const blocked = { code: 'FORBIDDEN', message: 'xn--mnchen-3ya.de is not among the allowed sites, so it was not opened.' };
  expect(told(blocked)).toBe('Claude clicked “Save” on example.com, but münchen.de was blocked');
  expect(outcomeOf({ ...click, ...blocked }).label).toBe('Blocked');
});

test('a change of the limits says which', () => {
  expect(told({ role: 'owner', action: 'set_policy', target: 'switched “Read-only” on', site: '' })).toBe('You switched “Read-only” on');
});
