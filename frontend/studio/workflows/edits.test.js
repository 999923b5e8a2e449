import { expect, test } from 'vitest';
import { askForValue, canFix, dropChecks, fixVariable, nameFor, removeStep, renameVariable, setValue } from './edits';

const todo = (text) => ({
  variables: text.includes('{{') ? [{ name: 'item', secret: false }] : [],
  steps: [
    { action: 'type', params: { text }, expect: [{ kind: 'text_appears', value: `Added ${text}` }, { kind: 'text_present', value: 'Milkshake' }] },
    { action: 'click', target: { name: 'Delete', row: [text] } },
  ],
});
const edited = (draft, edit, ...args) => (edit(draft, ...args), draft);

test('the checks and rows that came from a value follow it', () => {
  expect(edited(todo('Milk'), setValue, 0, '$& (2)')).toEqual(todo('$& (2)'));
  expect(edited(todo('Milk'), askForValue, 0, 'Item').steps).toEqual(todo('{{item}}').steps);
});

test('a variable is fixed or renamed wherever it is used, however it is spelled', () => {
  expect(edited(todo('{{ I-tem }}'), fixVariable, 'item', 'Milk')).toEqual(todo('Milk'));
  expect(edited(todo('{{item}}'), renameVariable, 'item', 'thing').steps).toEqual(todo('{{thing}}').steps);
  expect(nameFor(todo('{{item}}'), 'Item!')).toBe('second_item');
});

test('a fixed value stays data', () => {
  const search = { variables: [{ name: 'q' }], steps: [{ action: 'navigate', params: { url: 'https://example.com/?q={{q}}' } }] };
  expect(edited(search, fixVariable, 'q', 'a&b').steps[0].params.url).toBe('https://example.com/?q=a%26b');
  expect(canFix({ steps: [{ action: 'evaluate', params: { expr: 'find({{q}})' } }] }, 'q')).toBe(false);
});

test('a variable goes with its last use', () => {
  const draft = edited(todo('{{item}}'), removeStep, 1);
  expect(draft.variables).toHaveLength(1);
  expect(edited(draft, setValue, 0, 'Milk').variables).toEqual([]);
});

test('signs are dropped together', () => {
  const draft = { steps: [{ expect: [{ kind: 'a', sign: true }, { kind: 'b' }, { kind: 'c', sign: true }] }] };
  expect(edited(draft, dropChecks, 0, [1]).steps[0].expect).toEqual([{ kind: 'b' }]);
});
