// Starts a run, and follows it.
import { useEffect, useState } from 'preact/hooks';
import { call } from '../../common/api';
import { useAttempt } from '../live';
import { Panel, Problem } from '../parts/basics';
import { Field, Tick } from '../parts/forms';
import { Icon } from '../parts/Icon';
import type { Change } from './EditDialogs';
import { changesRows, loopOf, Preview } from './Loop';
import { explain, sessionOf, type Run, type Shown, type Values } from './model';
import { Outputs, Whereabouts } from './RunResult';
import { useValues, ValueFields } from './ValueFields';
import { badgeOf, progressOf } from './words';

function Progress({ run, shown }: { run: Run; shown: Shown }) {
  return (
    <>
      <div class={`card ${badgeOf(run).tone || 'calm'}`} role="status">
        {run.status === 'running' ? <span class="pulse" /> : <Icon name={run.status === 'done' ? 'check' : run.status === 'paused' ? 'pause' : 'warn'} />}
        <p class="grow">
          <strong>{progressOf(run)}</strong>
          {run.status === 'paused' ? <span>The card at the top says why.</span> : <Whereabouts run={run} variables={shown.variables} />}
        </p>
      </div>
      <Outputs run={run} />
    </>
  );
}

interface Props {
  shown: Shown;
  site: string;
  change: Change;
  /** Its loop has just been made, so its rows are shown at once. */
  isNewLoop: boolean;
}

export function RunForm({ shown, site, change, isNewLoop }: Props) {
  const { name, runs } = shown;
  const values = useValues({ shown, site });
  const [origin, setOrigin] = useState('');
  const [started, setStarted] = useState('');
  const { run: attempt, busy, error } = useAttempt();
  const live = runs.find(({ status, session, total }) => !total && session === sessionOf(name) && (status === 'running' || status === 'paused'));
  const followed = live ?? runs.find(({ run_id }) => run_id === started);
  const waits = busy || !!live;
  const [onlyNew, setOnlyNew] = useState(true);
  const [previewed, setPreviewed] = useState<Values>();
  const loops = loopOf(shown) >= 0;
  const paramsWith = (vars: Values) => ({ vars, origin: origin.trim() || undefined, only_new: !!shown.loops && onlyNew });
  const start = async (vars: Values, trial = false) => {
    setStarted('');
    setPreviewed(undefined);
    const params = { name, ...paramsWith(vars), trial, rehearse: trial, wait: 0 };
    setStarted((await call('run_workflow', params, sessionOf(name)).catch(explain)).run_id);
    values.forgetSecrets();
  };
  const hasRunWhole = runs.some(({ session, rows }) => session === sessionOf(name) && (rows?.done ?? 0) > 1);
  const submit = async ({ submitter }: SubmitEvent) => {
    const [way, vars] = [(submitter as HTMLButtonElement | null)?.value, await values.take()];
    if (way === 'preview' || (way !== 'trial' && loops && changesRows(shown) && !hasRunWhole)) setPreviewed(vars);
    else await start(vars, way === 'trial');
  };
  useEffect(() => {
    // One that asks for values waits for those.
    if (isNewLoop && loops && !shown.variables.length) setPreviewed({});
  }, [isNewLoop && loops]);
  return (
    <Panel title="Run it">
      <form class="stack" onSubmit={(event) => (event.preventDefault(), waits || attempt(() => submit(event)))}>
        <ValueFields values={values} />
        {shown.loops && <Tick label="Skip the rows that it has done before" on={onlyNew} onChange={setOnlyNew} />}
        {site && (
          <details>
            <summary>Advanced</summary>
            <Field label="Run it on another site" value={origin} onChange={setOrigin} placeholder="https://test.example.com" note={`This takes the place of ${site}, say for a test copy of it.`} />
          </details>
        )}
        <Problem error={error} />
        <div class="bar">
          <button class="primary grow" aria-disabled={waits}><Icon name="play" />Run</button>
          {live?.status === 'running' && <button type="button" onClick={() => attempt(() => call('stop_run', { run_id: live.run_id }))}>Stop this run</button>}
        </div>
        {loops && (
          <div class="bar">
            <button class="grow" value="preview" aria-disabled={waits}>Show the rows</button>
            <button class="grow" value="trial" aria-disabled={waits}>Try one row</button>
          </div>
        )}
      </form>
      {followed && !followed.rows?.dry && <Progress run={followed} shown={shown} />}
      {previewed && (
        <Preview
          shown={shown}
          params={paramsWith(previewed)}
          change={change}
          onRun={(trial) => attempt(() => start(previewed, trial))}
          onClose={() => setPreviewed(undefined)}
        />
      )}
    </Panel>
  );
}
