import { useState } from 'preact/hooks';
import { call } from '../../common/api';
import { useAttempt, type State } from '../live';
import { Choice, CopyButton, Panel, Problem } from '../parts/basics';
import { Log, type Filter } from '../parts/Log';
import { Watch } from '../parts/Watch';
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
  const { run, error } = useAttempt();
  const shows = { '': 'Everything', error: 'Problems only', ...Object.fromEntries(Object.keys(state.names).map((client) => [`by ${client}`, client === 'cli' ? 'Command line' : whoIs(client, 'agent', state.names)])) };
  const show = (key: string) => setFilter({ search: filter.search, status: key === 'error' ? key : undefined, client: key.startsWith('by ') ? key.slice(3) : '' });
  return (
    <div class="activity">
      <section class="panel journal" aria-label="What has happened">
        <div class="bar">
          <input class="grow" type="search" aria-label="Search the activity" placeholder="Search by site or button" value={filter.search} onInput={(event) => setFilter({ ...filter, search: event.currentTarget.value })} />
          <Choice label="Show" value={filter.status ?? (filter.client && `by ${filter.client}`)} options={shows} onChange={show} />
          <button onClick={() => run(async () => setSaved((await call('export_action_log', { ...filter })).path))}>Export</button>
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
