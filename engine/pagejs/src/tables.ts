// Says the rows of a long list in a line each. The controls that all of them have are said once.
import { tidy } from './dom';
import { isActionable, shownNameOf, shownRoleOf, type Item } from './items';
import type { Worded } from './lines';

const LEAST_ROWS = 5;
/** Folding hides refs, so it must save this many lines a row, and in all. */
const LEAST_SAVED = { each: 2, all: 24 };
const LEAST_KEY = 3;
/** Of the controls with these roles, the name says all. */
const PRESSED = /^(link|button|clickable|img|heading)$/;
const HAS_VALUE = /\b(value|options)=/;

interface Row {
  parts: Worded[];
  /** The control that stands for the row, and the text by which its other controls may name it. */
  lead: Worded;
  key: string;
}

const textOf = ({ item }: Worded) => tidy(item.element.textContent);
const lettersIn = (text: string) => text.match(/\p{L}/gu)?.length ?? 0;

/** The items of each list, by row. A row that another list interrupts is left out. */
function listsIn(all: Worded[]): Worded[][][] {
  const lists = Map.groupBy(all.filter(({ item }) => item.list), ({ item }) => item.list);
  const places = new Map(all.map((one, index) => [one, index]));
  const isWhole = (row: Worded[]) => places.get(row.at(-1)!)! - places.get(row[0])! === row.length - 1;
  return [...lists.values()].map((list) => [...Map.groupBy(list, ({ item }) => item.nth).values()].filter(isWhole));
}

const columnOf = ({ item }: Worded) => item.element.closest<HTMLTableCellElement>('td, th')?.cellIndex;
const commonest = <T>(all: T[]) => [...Map.groupBy(all, (one) => one)].toSorted(([, a], [, b]) => b.length - a.length)[0]?.[0];

/** A lead is the wordiest control whose text no other row has. All are from one column, or the cells after them would not line up. */
function withLeads(rows: Worded[][]): Row[] {
  const pressed = (row: Worded[]) => row.filter(({ item }) => isActionable(item) && PRESSED.test(shownRoleOf(item)!));
  const uses = Map.groupBy(rows.flatMap((row) => [...new Set(pressed(row).map(textOf))]), (text) => text);
  const isOwn = (one: Worded) => !!textOf(one) && uses.get(textOf(one))!.length === 1;
  const wordiest = (some: Worded[]) => some.toSorted((a, b) => lettersIn(textOf(b)) - lettersIn(textOf(a))).at(0);
  const naming = rows.flatMap((row) => wordiest(pressed(row).filter(isOwn)) ?? []);
  const column = commonest(naming.map(columnOf));
  return rows.flatMap((parts) => {
    const choices = 2 * naming.length > rows.length ? pressed(parts).filter((one) => columnOf(one) === column) : undefined;
    const named = choices && wordiest(choices.some(isOwn) ? choices.filter(isOwn) : choices);
    const lead = choices ? named : (pressed(parts)[0] ?? parts.find(({ item }) => isActionable(item)));
    const cells = parts.filter(({ item }) => !item.role).flatMap(({ item }) => item.name.split(' | '));
    const key = named ? textOf(named) : (cells.find(lettersIn) ?? '');
    return lead ? { parts, lead, key: lettersIn(key) < LEAST_KEY ? '' : key } : [];
  });
}

/** An item's name, with … where it names its row. */
function wordingOf({ item }: Worded, { key }: Row): string {
  return key && item.role && shownNameOf(item) !== key ? shownNameOf(item).replaceAll(key, '…') : shownNameOf(item);
}

function kindOf(one: Worded, row: Row): string {
  return [shownRoleOf(one.item), JSON.stringify(wordingOf(one, row)), one.line.state].filter(Boolean).join(' ');
}

/** A cell that can be clicked shows data, even where every row has the same. */
const isData = ({ item }: Worded) => !item.role || (item.role === 'clickable' && !!item.name) || HAS_VALUE.test(item.state ?? '');
const isInRowsText = (item: Item) => !item.role || (PRESSED.test(shownRoleOf(item)!) && !!shownNameOf(item));

/** The kinds of control that nearly all rows have. */
function sharedBy(rows: Row[]): string[] {
  const controlsOf = (row: Row) => row.parts.filter((one) => !isData(one) && one !== row.lead);
  const kinds = rows.flatMap((row) => [...new Set(controlsOf(row).map((one) => kindOf(one, row)))]);
  return [...Map.groupBy(kinds, (kind) => kind)].filter(([, uses]) => uses.length >= 0.8 * rows.length).map(([kind]) => kind);
}

/** What becomes of a row: its text, and the parts that need no line of their own. It has none if it lacks what the others share. */
function foldingOf(row: Row, shared: string[]): { row: Row; text: string; covered: Worded[] } | undefined {
  const lacking = new Set(shared);
  const [cells, covered]: [string[], Worded[]] = [[], []];
  for (const one of row.parts.filter((part) => part !== row.lead)) {
    const isShared = lacking.delete(kindOf(one, row));
    if (!isShared && isInRowsText(one.item)) cells.push([wordingOf(one, row), one.item.state].filter(Boolean).join(' '));
    if (isShared || isInRowsText(one.item)) covered.push(one);
  }
  return lacking.size ? undefined : { row, text: cells.join(' | '), covered };
}

function noteOn(shared: string[]): string {
  const others = shared.length ? `Each also has ${shared.join(', ')}. ` : '';
  return `[One line a row. ${others}role=link[name="…"][row="…"] picks any control in one.]`;
}

/** Marks the lines of long lists. `shown` are those that would have a line each, and the first row stays so, as the pattern. */
export function foldRows(all: Worded[], shown: Set<Worded>): void {
  for (const list of listsIn(all).filter((rows) => rows.length >= LEAST_ROWS)) {
    const rows = withLeads(list);
    const shared = sharedBy(rows);
    const foldings = rows.flatMap((row) => foldingOf(row, shared) ?? []).slice(1);
    const saved = foldings.flatMap(({ covered }) => covered).filter((one) => shown.has(one)).length;
    if (saved < Math.max(LEAST_SAVED.all, LEAST_SAVED.each * foldings.length)) continue;
    for (const { row, text, covered } of foldings) {
      for (const { line } of row.parts) line.place = row.lead.line.place;
      for (const { line } of covered) line.covered = true;
      Object.assign(row.lead.line, { whole: text, note: noteOn(shared) });
    }
  }
}
