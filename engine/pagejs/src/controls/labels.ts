// Which of a list's options a value means.
import { fold } from '../dom';

export interface Labelled {
  label: string;
  value: string | null;
}

export const wordsOf = (text: string) => fold(text.replace(/\p{P}/gu, ' '));

/** A part of a label counts only as whole words: "male" is not "Female". */
export const hasWords = (text: string, part: string) => !!wordsOf(part) && ` ${wordsOf(text)} `.includes(` ${wordsOf(part)} `);

/** The options that fit best. With `whole`, a part of a label is not enough, and a label goes before a value. */
export function fitting<T extends Labelled>(options: T[], wanted: string, whole = false): T[] {
  const byLabel = ({ label }: T) => label === wanted.trim();
  const byValue = ({ value }: T) => value === wanted;
  const inAnyCase = ({ label }: T) => fold(label) === fold(wanted);
  const byPart = ({ label }: T) => hasWords(label, wanted);
  const fits = whole ? [byLabel, inAnyCase, byValue] : [(option: T) => byLabel(option) || byValue(option), inAnyCase, byPart];
  const found = fits.map((fit) => options.filter(fit)).find((some) => some.length) ?? [];
  // Lists often repeat their popular options at the top.
  const repeats = found.every(({ label, value }) => label === found[0].label && !!value && value === found[0].value);
  return repeats ? found.slice(0, 1) : found;
}
