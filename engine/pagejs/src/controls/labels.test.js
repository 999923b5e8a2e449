import { expect, it } from 'vitest';
import { fitting } from './labels';

const options =
  [['Female', 'f'], ['North', 'n'], ['North East', 'ne'], ['Paris', '1'], ['Paris', '2'], ['Peru', 'pe'], ['Peru', 'pe'], ['n', 'x']]
  .map(([label, value]) => ({ label, value }));
const values = (wanted, whole) => fitting(options, wanted, whole).map(({ value }) => value);

it('prefers a whole label, in any case, to a part', () => {
  expect(values('north')).toEqual(['n']);
  expect(values('east')).toEqual(['ne']);
  expect(values('east', true)).toEqual([]);
  expect(values('male')).toEqual([]);
});

it('leaves rivals for the caller, but not an option that is only repeated', () => {
  expect(values('Paris')).toEqual(['1', '2']);
  expect(values('n')).toEqual(['n', 'x']);
  expect(values('n', true)).toEqual(['x']);
  expect(values('Peru')).toEqual(['pe']);
});
