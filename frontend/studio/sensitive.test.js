import { expect, test } from 'vitest';
import cases from '../../internal/sensitive/cases.json';
import { isSecretName } from '../../internal/sensitive/sensitive';

test('the scripts and the daemon agree on which names are secret', () => {
  expect(cases.secret.filter((name) => !isSecretName(name))).toEqual([]);
  expect(cases.ordinary.filter((name) => isSecretName(name))).toEqual([]);
});
