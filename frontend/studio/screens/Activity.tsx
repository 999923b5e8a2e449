import { useState } from 'preact/hooks';
import { exportActivity, type Filter } from '../activity';
import { useAttempt, type State } from '../live';
import { Choice, CopyButton, Panel, Problem } from '../parts/basics';
import { LargeView } from '../parts/LiveView';
import { Log } from '../parts/Log';
import { Watch } from '../parts/Watch';
import { usePlace } from '../place';
import { whoIs } from '../wording';

const THINGS_TO_ASK = [
  'Open my inbox and tell me what needs an answer today.',
  'Compare the price of this product on three shops.',
  'Fill in this form with my details, and let me check it first.',
  'Find my latest invoice and download it.',
  'Summarise the page at this address in five points.',
  'Open my calendar and find a free hour next week.',
];

export function Activity({ state }: { state: State }) {
  const [filter, setFilter] = useState<Filter>({ search: '', client: '' });
  const [saved, setSaved] = useState('');
  const { run, busy, error } = useAttempt();
  const { watching } = usePlace().place;
  const shows = { '': 'Everything', error: 'Problems only', ...Object.fromEntries(Object.keys(state.names).map((client) => [`by ${client}`, client === 'cli' ? 'Command line' : whoIs(client, 'agent', state.names)])) };
  const show = (key: string) =>
    setFilter({ search: filter.search, onlyProblems: key === 'error', client: key.startsWith('by ') ? key.slice(3) : '' });
  const save = () => busy || run(async () => (setSaved(''), setSaved(await exportActivity(filter, state.names))));
  if (watching !== undefined) return <LargeView state={state} tab={watching} />;
  return (
    <div class="activity">
      <section class="panel journal" aria-label="What has happened">
        <div class="bar">
          <input class="grow" type="search" aria-label="Search the activity" placeholder="Search" value={filter.search}
            onInput={(event) => setFilter({ ...filter, search: event.currentTarget.value })} />
          <Choice label="Show" value={filter.onlyProblems ? 'error' : filter.client && `by ${filter.client}`}
            options={shows} onChange={show} />
          <button aria-disabled={busy} onClick={save}>Export</button>
        </div>
        <p class="note saved" role="status">{saved && `Saved as ${saved}`}</p>
        <Problem error={error} />
        <Log filter={filter} names={state.names} />
      </section>
      <div class="side">
        <Watch state={state} />
        <Panel title="Things to ask">
          <ul class="asks">
            {THINGS_TO_ASK.map((text) => (
              <li key={text} class="bar">
                <span class="grow">{text}</span>
                <CopyButton compact text={`Use my browser (the architect tools). ${text}`} what={`“${text}”`} />
              </li>
            ))}
          </ul>
        </Panel>
      </div>
    </div>
  );
}
