// The library, or the one workflow that is open.
import { useState } from 'preact/hooks';
import { call } from '../../common/api';
import { useAttempt, useLive, type State } from '../live';
import { Empty, Problem } from '../parts/basics';
import { FileButton } from '../parts/forms';
import { Icon } from '../parts/Icon';
import { usePlace } from '../place';
import { readableSites } from '../sites';
import { Detail } from '../workflows/Detail';
import type { Listed, Run } from '../workflows/model';
import { Offers } from '../workflows/Offers';
import { SaveResults } from '../workflows/Rows';
import { badgeOf, count, momentOf, progressOf, scheduleOf } from '../workflows/words';

function Line({ listed }: { listed: Listed }) {
  const { go } = usePlace();
  const { name, site, steps, description, problem, pinned, schedule, last_run: last } = listed;
  const facts = [readableSites(site ?? ''), count(steps, 'step'), schedule && scheduleOf(schedule), description];
  return (
    <li>
      <button onClick={() => go({ screen: 'workflows', workflow: name })}>
        <span class="monogram" aria-hidden="true">{[...name][0].toUpperCase()}</span>
        <span class="grow">
          <strong class="clip"><bdi>{name}</bdi></strong>
          <span class="note clip">{problem ? 'Its file cannot be read.' : facts.filter(Boolean).join(' · ')}</span>
        </span>
        {problem && <span class="badge bad">Damaged</span>}
        {pinned && <span class="badge calm">AI tool</span>}
        {last && <span class={`badge ${badgeOf(last).tone}`} title={`Last run: ${momentOf(last.time)}`}>{badgeOf(last).label}</span>}
      </button>
    </li>
  );
}

/** Deleting drops the schedule and the tool, so they are put back too. */
async function restore({ name, pinned, schedule }: Listed): Promise<void> {
  await call('undo_workflow', { name });
  if (pinned) await call('pin_workflow', { name });
  if (schedule) await call('schedule_workflow', { ...schedule, name, next: undefined });
}

/** A run over many rows that has no workflow's page to show on, as when the file was removed by hand. */
function Unlisted({ run }: { run: Run }) {
  const { run: attempt, error } = useAttempt();
  return (
    <>
      <div class="card calm" role="status">
        <span class="pulse" />
        <p class="grow"><strong>“{run.workflow}” is running</strong><span>{progressOf(run)}</span></p>
        <button onClick={() => attempt(() => call('stop_run', { run_id: run.run_id }))}>Stop this run</button>
      </div>
      <Problem error={error} />
    </>
  );
}

function Library({ all, runs }: { all: Listed[]; runs: Run[] }) {
  const isListed = ({ workflow = '' }: Run) => all.some(({ name }) => name.toLowerCase() === workflow.toLowerCase());
  const { place: { deleted, stopped }, go } = usePlace();
  const [search, setSearch] = useState('');
  const { run, busy, error } = useAttempt();
  const open = (workflow: string) => go({ screen: 'workflows', workflow });
  const take = (file: File) => run(async () => open((await call('save_workflow', { import: (await file.text()) || ' ' })).name));
  const found = all.filter(({ name, site, description }) => [name, site, description].join(' ').toLowerCase().includes(search.trim().toLowerCase()));
  found.sort((a, b) => a.name.localeCompare(b.name, undefined, { numeric: true }));
  const buttons = (
    <>
      <FileButton accept=".json" onFile={take}>Import</FileButton>
      <button class="primary" onClick={() => go({ screen: 'teach' })}><Icon name="teach" />Teach a task</button>
    </>
  );
  return (
    <div class="column">
      {deleted && !all.some(({ name }) => name === deleted.name) && (
        <div class="card calm" role="status">
          <Icon name="remove" />
          <p class="grow">“{deleted.name}” was deleted.{stopped && <span>Its run was stopped. {progressOf(stopped)}.</span>}</p>
          {stopped && <SaveResults run={stopped} />}
          <button ref={(button) => void (document.activeElement === document.body && button?.focus())} onClick={() => busy || run(() => restore(deleted).then(() => open(deleted.name)))}>Undo</button>
        </div>
      )}
      {runs.map((one) => one.status === 'running' && !!one.total && !isListed(one) && <Unlisted key={one.run_id} run={one} />)}
      <Offers />
      {all.length > 0 && (
        <div class="bar">
          <input class="grow" type="search" aria-label="Search the workflows" placeholder={`Search ${count(all.length, 'workflow')}`} value={search} onInput={(event) => setSearch(event.currentTarget.value)} />
          {buttons}
        </div>
      )}
      {/* The daemon's advice on a bad file is a piece of JSON. */}
      <Problem error={error && (error.hint.includes('{') ? { ...error, message: error.message, hint: 'Choose a file that was exported from Architect Tool.' } : error)} />
      <div class="panel library">
        <ul class="lines" aria-label="Workflows">{found.map((listed) => <Line key={listed.name} listed={listed} />)}</ul>
        {all.length > 0 && !found.length && <Empty icon="workflows" title="Nothing matches" />}
        {!all.length && (
          <Empty icon="workflows" title="No workflows yet">
            <p>Show a task once, and it is kept here as plain steps that you can run again.</p>
            <div class="bar">{buttons}</div>
          </Empty>
        )}
      </div>
    </div>
  );
}

export function Workflows({ state }: { state: State }) {
  const { place } = usePlace();
  const { value, error } = useLive(() => call('studio_workflows', {}), { on: ['workflows', 'run'] });
  if (!value) return <Problem error={error} />;
  const listed = value.workflows.find(({ name }) => name === place.workflow);
  return listed ? <Detail state={state} listed={listed} /> : <Library all={value.workflows} runs={state.runs} />;
}
