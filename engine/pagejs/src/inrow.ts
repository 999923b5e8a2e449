// Picks among like controls by the row that the outline shows beside each.
import { closest, fold } from './dom';
import { nameOf } from './names';
import { isRow, nearbyText, rowOf, runsIn } from './rows';
import { isSensitive } from './sensitive';
import type { Selector } from './types';

const MOST_RUNS = 60;
/** A text that the outline cut is known by its start, if that is this long. */
const LEAST_START = 30;
/** What parts one text as cells are parted, and the value after a label, as in "Weight: 72 kg". A comma or a bracket is a name's own. */
const PHRASE_END = /:(?:\s.*)?$|\s[·•|]\s/;
const WORD = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]|[\p{L}\p{N}]+/gu;

/** Without what an outline puts between cells, or writes otherwise. */
const bare = (text: string) => fold(text).replace(/[\s|()[\]:,;·•–—-]+/g, '');

/** The texts of a control's row in order, and apart from them the names of its other controls. */
function textsAround(control: Element): string[][] {
  const row = rowOf(control)?.element ?? closest(control, isRow);
  if (!row) return [[nearbyText(control)]];
  const isOwn = (other: Element) => closest(other, (one) => one === row || isRow(one)) === row;
  const others = [...row.querySelectorAll('a[href], button, [aria-label]')].filter(isOwn);
  const fields = [...row.querySelectorAll<HTMLInputElement>('input[type=text], input:not([type])')].filter((field) => !isSensitive(field));
  const apart = [...others.slice(0, MOST_RUNS).map((other) => nameOf(other)), ...fields.map((field) => field.value)];
  return [runsIn(row, control, MOST_RUNS), runsIn(row, null, MOST_RUNS), ...apart.map((text) => [text])];
}

/** Whether some parts that follow one another are the wanted text. */
function spells(parts: string[], wanted: string, isCut = false): boolean {
  return parts.some((_, first) => {
    let text = '';
    for (let at = first; at < parts.length && text.length < wanted.length; at++) text += parts[at];
    return isCut ? text.startsWith(wanted) : text === wanted;
  });
}

const wordsOf = (text: string) => fold(text).match(WORD) ?? [];

/** From the strictest way in which a row may show a text to the loosest. "Acme" is never "Acme Ltd", unless words will do. */
function waysToShow(wanted: string, inWords: boolean): ((texts: string[]) => boolean)[] {
  const isCut = wanted.endsWith('…') && wanted.length > LEAST_START;
  const sought = bare(isCut ? wanted.slice(0, -1) : wanted);
  return [
    (texts) => texts.some((text) => fold(text) === fold(wanted)),
    (texts) => texts.length > 1 && spellsAcross(texts, wanted, isCut),
    (texts) => !!sought && /\p{L}/u.test(sought) && spells(texts.flatMap((text) => text.split(PHRASE_END)).map(bare), sought, isCut),
    (texts) => inWords && spells(wordsOf(texts.join(' ')).map((word) => word + ' '), wordsOf(wanted).join(' ') + ' '),
  ];
}

/** Whether the wanted text is several whole cells. A space must stand where one ends, or 1 and 2 would be 12. */
function spellsAcross(texts: string[], wanted: string, isCut: boolean): boolean {
  const spaced = (text: string) => fold(text.replace(/[|()[\]]/g, ' ')) + ' ';
  return spells(texts.map(spaced), isCut ? spaced(wanted.slice(0, -1)).trim() : spaced(wanted), isCut);
}

/** The controls whose rows show a selector's texts. */
export function inRows(controls: Element[], { rows = [], rowWords = [] }: Selector): Element[] {
  if (!rows.length && !rowWords.length) return controls;
  let found = controls.map((control) => ({ control, around: textsAround(control) }));
  for (const ways of [...rows.map((text) => waysToShow(text, false)), ...rowWords.map((text) => waysToShow(text, true))]) {
    found = ways.map((shows) => found.filter(({ around }) => around.some(shows))).find((some) => some.length) ?? [];
  }
  return found.map(({ control }) => control);
}
