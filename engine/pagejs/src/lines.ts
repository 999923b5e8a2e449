// Words items as lines. A control whose name does not tell it from its like carries the text of its row.
import { clip, contains } from './dom';
import { surfaceOf } from './editors';
import { isActionable, shownNameOf, shownRoleOf, type Item } from './items';
import { nearbyText } from './rows';
import { hintOf } from './state';
import { foldRows } from './tables';
import type { Line } from './types';

const ROW_LENGTH = 70;
/** The longest line that moves into a control's. */
const ABSORBED_LENGTH = 160;

const labelOf = (item: Item) => `${item.role} ${shownNameOf(item)}`;

/** The fewest first runs of a row that hold a word, and that no other of the rows starts with. */
export function leadAmong(rows: string[][]): (runs: string[]) => string {
  const counts = new Map<string, number>();
  const starts = (runs: string[]) => runs.map((_, index) => runs.slice(0, index + 1).join(' '));
  for (const start of rows.flatMap(starts)) counts.set(start, (counts.get(start) ?? 0) + 1);
  return (runs) => starts(runs).find((start) => /\p{L}/u.test(start) && (counts.get(start) ?? 0) < 2) ?? runs.join(' ');
}

function needsRow(item: Item, twins: number): boolean {
  const name = shownNameOf(item);
  // The other headings say nothing of a column's own.
  if (/\p{L}/u.test(name) && item.element.closest('thead th, tfoot th')) return false;
  const saysItsRow = shownRoleOf(item) === 'link' || item.row?.runs.includes(name);
  return isActionable(item) && (!/[\p{L}\p{N}]/u.test(name) || twins > 1 || !saysItsRow);
}

function worded(item: Item, twins: number, tell: (runs: string[]) => string): Line {
  const { id, groups, list, nth, place, score } = item;
  const [role, name] = [shownRoleOf(item), shownNameOf(item)];
  const beside = () => (item.row ? tell(item.row.runs) : name || surfaceOf(item.element) ? '' : nearbyText(item.element));
  const row = needsRow(item, twins) ? clip(beside(), ROW_LENGTH) : '';
  const isMute = isActionable(item) && !name && role !== 'listbox' && (!row || /^(button|link|clickable)$/.test(role ?? ''));
  const state = [item.state, isMute && hintOf(item.element)].filter(Boolean).join(' ');
  return { id, role, name, state: state || undefined, row: row || undefined, groups, list, nth, place, score };
}

/** A line that stands alone, so with all of its row. */
export const lineOf = (item: Item) => worded(item, 2, (runs) => runs.join(' '));

/** Makes the lines of items that are shown together. Each says only as much of its row as tells it from the others. */
export function lineMaker(among: Item[]): (item: Item) => Line {
  const twins = Map.groupBy(among.filter(isActionable), labelOf);
  const leads = new Map<Item[], (runs: string[]) => string>();
  return (item) => {
    const like = twins.get(labelOf(item)) ?? [item];
    return worded(item, like.length, (runs) => {
      const rows = () => [...new Map(like.map(({ row }) => [row?.element, row?.runs ?? []])).values()];
      if (!leads.has(like)) leads.set(like, leadAmong(rows()));
      return leads.get(like)!(runs);
    });
  };
}

export interface Worded {
  item: Item;
  line: Line;
}

const bare = (text: string) => text.replace(/[\s|]+/g, '');

/** The plain text of a control's row that stands right beside it, on one side. */
function textBeside(all: Worded[], index: number, side: -1 | 1, said: Set<Worded>): Worded[] {
  const { item, line } = all[index];
  const isText = (one?: Worded) => !!one && !one.line.role && !one.line.state && !said.has(one) && one.line.place === line.place;
  const belongs = (one: Worded) => (item.row ? contains(item.row.element, one.item.element) : one.line.name === line.row);
  const found: Worded[] = [];
  for (let at = index + side; isText(all[at]) && belongs(all[at]) && all[at].line.nth === line.nth; at += side) found.push(all[at]);
  return side < 0 ? found.reverse() : found;
}

/** Moves the text beside a control into its line, behind the lead of the row, if that is short enough. */
function absorb({ line }: Worded, texts: Worded[]): boolean {
  const text = texts.map((one) => one.line.name).join(' ');
  const lead = bare(line.row!.replace(/…$/, ''));
  if (!text || text.length > (texts.length > 1 ? ROW_LENGTH : ABSORBED_LENGTH) || text.includes('\n')) return false;
  if (!lead.includes(bare(text))) line.row = bare(text).includes(lead) ? text : `${line.row} ${text}`;
  return true;
}

/** The lines of items that are shown together, with long lists folded. */
export function condensed<One extends Worded>(all: One[], mayFold: (item: Item) => boolean = () => true): One[] {
  const shown = withoutEchoes(all);
  foldRows(all.filter(({ item }) => mayFold(item)), new Set(shown));
  return shown;
}

/** Drops the text that a control beside it says, as its name or as its row. */
export function withoutEchoes<One extends Worded>(all: One[]): One[] {
  const said = new Set<Worded>();
  all.forEach((one, index) => {
    if (!one.line.role) return;
    for (const beside of [all[index - 1], all[index + 1]]) {
      if (beside && !beside.line.role && !beside.line.state && beside.line.name === one.line.name) said.add(beside);
    }
    if (!one.line.row) return;
    const texts = [textBeside(all, index, -1, said), textBeside(all, index, 1, said)].find((side) => absorb(one, side));
    for (const text of texts ?? []) said.add(text);
  });
  return all.filter((one) => !said.has(one));
}
