// The live log. Only the rows in view are drawn, and older entries load as they are reached.
import { useEffect, useLayoutEffect, useRef, useState } from 'preact/hooks';
import { call, type Refusal } from '../../common/api';
import { RESYNC, useEvents, type Entry, type State } from '../live';
import { durationOf, outcomeOf, sentenceOf, timeOf, toThePerson, whoIs } from '../wording';
import { Dialog, Empty, Problem } from './basics';

export interface Filter {
  search: string;
  status?: 'ok' | 'error';
  client: string;
}

const ROW_HEIGHT = 40;
const SPARE_ROWS = 6;

/** Adds or updates entries in a list that is newest first. */
export function merge(entries: Entry[], arrivals: Entry[]): Entry[] {
  const merged = [...entries];
  for (const entry of arrivals) {
    const found = merged.findIndex((other) => other.id <= entry.id);
    const at = found < 0 ? merged.length : found;
    // A list that was read later may already know how it ended.
    if (merged[at]?.id !== entry.id) merged.splice(at, 0, entry);
    else if (entry.status !== 'running') merged[at] = entry;
  }
  return merged;
}

function useEntries(filter: Filter) {
  const [log, setLog] = useState<{ entries?: Entry[]; more?: boolean; error?: Refusal }>({});
  const job = useRef({ turn: 0, loading: false, arrivals: [] as Entry[] }).current;
  const filtered = !!(filter.search || filter.status || filter.client);

  async function load(older?: Entry[]) {
    const turn = ++job.turn;
    const limit = older ? Math.min(Math.max(older.length, 200), 5000) : 200;
    Object.assign(job, { loading: true, arrivals: [] });
    try {
      const page = (await call('watch_action_log', { ...filter, limit, before: older?.at(-1)?.id })).entries.reverse();
      if (turn === job.turn) setLog({ entries: merge([...(older ?? []), ...page], job.arrivals), more: page.length === limit });
    } catch (error) {
      setLog((last) => ({ ...last, error: error as Refusal }));
    }
    if (turn === job.turn) job.loading = false;
  }

  useEffect(() => void load(), [filter.search, filter.status, filter.client]);
  useEvents((events) => {
    const arrivals = events.flatMap(({ kind, data }) => (kind === 'action' ? [data as Entry] : []));
    if (events.some(({ kind }) => kind === RESYNC) || (filtered && arrivals.length && !job.loading)) return void load();
    if (filtered || !arrivals.length) return;
    if (job.loading) job.arrivals.push(...arrivals);
    setLog((last) => (last.entries ? { ...last, entries: merge(last.entries, arrivals) } : last));
  });
  return { ...log, filtered, loadOlder: () => log.more && !job.loading && load(log.entries) };
}

function Detail({ entry, names, onClose }: { entry: Entry; names: State['names']; onClose(): void }) {
  const facts = {
    Outcome: outcomeOf(entry).label, Why: toThePerson(entry.message ?? ''), When: new Date(entry.time).toLocaleString(), Took: durationOf(entry.duration_ms),
    Who: whoIs(entry.client, entry.role, names), Site: entry.site, Element: entry.target,
    'For experts': [`#${entry.id}`, entry.action, entry.code, entry.tab && `tab ${entry.tab}`, `session ${entry.session}`].filter(Boolean).join(' · '),
  };
  return (
    <Dialog title={sentenceOf(entry, names)} onClose={onClose}>
      <dl>{Object.entries(facts).map(([name, fact]) => fact && [<dt key={name}>{name}</dt>, <dd key={name + fact}>{fact}</dd>])}</dl>
      <p class="note">What was typed is never kept.</p>
    </Dialog>
  );
}

export function Log({ filter, names }: { filter: Filter; names: State['names'] }) {
  const { entries, error, filtered, loadOlder } = useEntries(filter);
  const [top, setTop] = useState(0);
  const [activeID, setActiveID] = useState<number>();
  const [opened, setOpened] = useState<Entry>();
  const view = useRef<HTMLDivElement>(null);
  const newest = useRef<number>(undefined);

  // New entries must not move the rows that someone is reading.
  useLayoutEffect(() => {
    const added = entries?.findIndex((entry) => entry.id === newest.current) ?? 0;
    if (view.current?.scrollTop && added > 0) view.current.scrollTop += added * ROW_HEIGHT;
    newest.current = entries?.[0]?.id;
  }, [entries]);

  const first = Math.max(0, Math.floor(top / ROW_HEIGHT) - SPARE_ROWS);
  const count = Math.ceil(innerHeight / ROW_HEIGHT) + 2 * SPARE_ROWS;
  useEffect(() => void (entries && first + count + 50 > entries.length && loadOlder()));

  if (!entries) return <Problem error={error} />;
  if (!entries.length) {
    return (
      <Empty icon="activity" title={filtered ? 'Nothing matches' : 'Nothing has happened yet'}>
        <p>{filtered ? 'Try other words, or show everything.' : 'Ask your AI app to do something on the web. Each step appears here as it happens.'}</p>
      </Empty>
    );
  }

  function onKey(event: KeyboardEvent) {
    const box = view.current!;
    const all = entries!;
    const at = all.findIndex((entry) => entry.id === activeID);
    const page = Math.floor(box.clientHeight / ROW_HEIGHT);
    const step = { ArrowDown: 1, ArrowUp: -1, PageDown: page, PageUp: -page, Home: -all.length, End: all.length, Enter: 0, ' ': 0 }[event.key];
    if (step === undefined) return;
    event.preventDefault();
    const next = Math.min(Math.max(at + step, 0), all.length - 1);
    setActiveID(all[next].id);
    box.scrollTop = Math.min(Math.max(box.scrollTop, (next + 1) * ROW_HEIGHT - box.clientHeight), next * ROW_HEIGHT);
    if (!step) setOpened(all[next]);
  }

  const shown = entries.slice(first, first + count);
  const active = shown.some((entry) => entry.id === activeID) ? `entry-${activeID}` : undefined;
  return (
    <>
      <div ref={view} class="log" role="listbox" aria-label="Activity, newest first" aria-activedescendant={active} tabIndex={0} onKeyDown={onKey} onScroll={(event) => setTop(event.currentTarget.scrollTop)}>
        <div style={{ height: `${entries.length * ROW_HEIGHT}px`, paddingTop: `${first * ROW_HEIGHT}px` }}>
          {shown.map((entry) => {
            const { label, tone } = outcomeOf(entry);
            return (
              <div key={entry.id} id={`entry-${entry.id}`} class="entry" role="option" aria-selected={entry.id === activeID} onClick={() => (setActiveID(entry.id), setOpened(entry))}>
                <time class="note">{timeOf(entry.time)}</time>
                <bdi class="grow clip">{sentenceOf(entry, names)}</bdi>
                <span class="note took">{entry.status !== 'running' && durationOf(entry.duration_ms)}</span>
                <span class={`badge ${tone}`}>{label}</span>
              </div>
            );
          })}
        </div>
      </div>
      {opened && <Detail entry={opened} names={names} onClose={() => setOpened(undefined)} />}
    </>
  );
}
