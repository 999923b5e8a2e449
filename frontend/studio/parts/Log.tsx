// The live log. Only the rows in view are drawn, and older entries load as they are reached.
import { useEffect, useLayoutEffect, useRef, useState } from 'preact/hooks';
import type { Refusal } from '../../common/api';
import { fits, pagesOf, type Filter } from '../activity';
import { RESYNC, useEvents, type Entry, type State } from '../live';
import { readableSites } from '../sites';
import { troubleOf } from '../trouble';
import { durationOf, outcomeOf, sentenceOf, timeOf, whoIs, whyOf } from '../wording';
import { Dialog, Empty } from './basics';
import { Details, MendButton, Problem } from './Problem';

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

function useEntries(filter: Filter, names: State['names']) {
  const [log, setLog] = useState<{ entries?: Entry[]; more?: boolean; error?: Refusal }>({});
  const job = useRef({ pages: pagesOf(filter, names), loading: false, arrivals: [] as Entry[] }).current;
  const withArrivals = (entries: Entry[], arrivals: Entry[]) => {
    const unfit = new Set(arrivals.filter((entry) => !fits(entry, filter, names)).map(({ id }) => id));
    return merge(entries, arrivals).filter((entry) => !unfit.has(entry.id) || fits(entry, filter, names));
  };

  /** Adds the next page to the entries that are shown, or begins again. */
  async function load(isAfresh: boolean) {
    if (isAfresh) job.pages = pagesOf(filter, names);
    const { pages } = Object.assign(job, { loading: true, arrivals: [] });
    try {
      const { value: page = [], done } = await pages.next();
      if (pages !== job.pages) return;
      const arrivals = isAfresh ? job.arrivals : [];
      setLog((last) => ({ entries: withArrivals([...(isAfresh ? [] : (last.entries ?? [])), ...page], arrivals), more: !done }));
    } catch (error) {
      if (pages !== job.pages) return;
      setLog((last) => ({ entries: last.entries, error: Object.assign(error as Refusal, { retry: () => load(true) }) }));
    }
    job.loading = false;
  }

  useEffect(() => void load(true), [filter.search, filter.onlyProblems, filter.client]);
  useEvents((events) => {
    const arrivals = events.flatMap(({ kind, data }) => (kind === 'action' ? [data as Entry] : []));
    if (events.some(({ kind }) => kind === RESYNC)) return void load(true);
    if (!arrivals.length) return;
    if (job.loading) job.arrivals.push(...arrivals);
    setLog((last) => (last.entries ? { ...last, entries: withArrivals(last.entries, arrivals) } : last));
  });
  return { ...log, loadOlder: () => log.more && !job.loading && load(false) };
}

function Detail({ entry, names, onClose }: { entry: Entry; names: State['names']; onClose(): void }) {
  const { id, action, code, tab, session, target, message } = entry;
  const facts = {
    Outcome: outcomeOf(entry).label, Why: whyOf(entry), When: new Date(entry.time).toLocaleString(), Took: durationOf(entry.duration_ms),
    Who: whoIs(entry.client, entry.role, names), Site: readableSites(entry.site ?? ''),
  };
  const raw = [[`#${id}`, action, target, code, tab && `tab ${tab}`, `session ${session}`].filter(Boolean).join(' · '), message];
  const trouble = troubleOf(entry);
  return (
    <Dialog title={sentenceOf(entry, names)} onClose={onClose}>
      <dl>{Object.entries(facts).map(([name, fact]) => fact && [<dt key={name}>{name}</dt>, <dd key={name + fact}>{fact}</dd>])}</dl>
      <p class="note">What was typed is never kept.</p>
      <Details text={raw.join('\n').trim()} />
      {code && trouble.mend !== 'resume' && <MendButton trouble={trouble} />}
    </Dialog>
  );
}

export function Log({ filter, names }: { filter: Filter; names: State['names'] }) {
  const { entries, more, error, loadOlder } = useEntries(filter, names);
  const filtered = !!(filter.search || filter.onlyProblems || filter.client);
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

  if (!entries || error) return <Problem error={error} />;
  if (!entries.length && more && filtered) return <Empty icon="activity" title="Searching…" />;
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
