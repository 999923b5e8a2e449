import { PLACEHOLDER, sameName } from './edits';
import type { Variable } from './model';
import { labelOf, spoken } from './words';

/** A step's words, with each variable set off under its label. */
export function Sentence({ text, variables = [] }: { text: string; variables?: Variable[] }) {
  const label = (name: string) => variables.filter((one) => sameName(one.name, name)).map(labelOf)[0] ?? spoken(name);
  const parts = text.replace(/the row of (?=\{\{row\d*\}\})/g, '').split(PLACEHOLDER);
  return <bdi>{parts.map((part, index) => (index % 2 ? <var key={index}>{label(part)}</var> : part))}</bdi>;
}
