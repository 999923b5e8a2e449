// Searches and exports the log by the words that are on the screen, which the daemon does not have.
import { call } from '../common/api';
import type { Entry, State } from './live';
import { readableSites } from './sites';
import { outcomeOf, sentenceOf, whoIs, whyOf } from './wording';

export interface Filter {
  search: string;
  onlyProblems?: boolean;
  client: string;
}

type Names = State['names'];

const FIRST_PAGE = 200;
const LARGEST_PAGE = 5000;

const folded = (text: string) => text.normalize('NFD').replace(/[\p{M}“”"]/gu, '').replaceAll('’', "'").toLowerCase();

export function fits(entry: Entry, { search, onlyProblems, client }: Filter, names: Names): boolean {
  const { label, tone } = outcomeOf(entry);
  if ((client && entry.client !== client) || (onlyProblems && (tone === 'good' || tone === 'busy'))) return false;
  if (!search) return true;
  const text = folded([sentenceOf(entry, names), label, whyOf(entry), entry.action, entry.code].join(' '));
  return folded(search).split(/\s+/).every((word) => text.includes(word));
}

/** The entries that fit, newest first, in ever larger pages. */
export async function* pagesOf(filter: Filter, names: Names): AsyncGenerator<Entry[], void> {
  let before: number | undefined;
  for (let limit = FIRST_PAGE; ; limit = Math.min(limit * 3, LARGEST_PAGE)) {
    const { entries } = await call('watch_action_log', { client: filter.client, limit, before });
    before = entries[0]?.id;
    yield entries.reverse().filter((entry) => fits(entry, filter, names));
    if (entries.length < limit) return;
  }
}

const HEADINGS = ['When', 'Who', 'What happened', 'Outcome', 'Why', 'Site', 'Seconds'];
/** Swedish writes a time as spreadsheets everywhere read it. */
const stamp = new Intl.DateTimeFormat('sv', { dateStyle: 'short', timeStyle: 'medium' });

function rowOf(entry: Entry, names: Names): string[] {
  const { time, client, role, site = '', duration_ms } = entry;
  const told = [whoIs(client, role, names), sentenceOf(entry, names), outcomeOf(entry).label, whyOf(entry)];
  return [stamp.format(new Date(time)), ...told, readableSites(site), (duration_ms / 1000).toFixed(2)];
}

/** Saves what a filter shows, and gives the file's path. */
export async function exportActivity(filter: Filter, names: Names): Promise<string> {
  const { path } = await call('export_activity', { rows: [HEADINGS] });
  for await (const page of pagesOf(filter, names)) {
    if (page.length) await call('export_activity', { path, rows: page.map((entry) => rowOf(entry, names)) });
  }
  return path;
}
