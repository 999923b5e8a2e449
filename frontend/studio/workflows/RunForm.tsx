// Starts a run, and follows it.
import { useState } from 'preact/hooks';
import { call, Refusal } from '../../common/api';
import { useAttempt } from '../live';
import { Panel, Problem } from '../parts/basics';
import { Field } from '../parts/forms';
import { Icon } from '../parts/Icon';
import { sessionOf, unlessHalted, type Run, type Shown } from './model';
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

export function explain(refusal: Refusal): Run {
  if (refusal.code === 'CONFIRMATION_REQUIRED' && !refusal.result) throw new Refusal(refusal.code, 'This workflow needs your permission for the site.', 'Answer the card at the top, then press Run again.');
  return unlessHalted(refusal);
}

export function RunForm({ shown, site }: { shown: Shown; site: string }) {
  const { name, runs } = shown;
  const values = useValues({ shown, site });
  const [origin, setOrigin] = useState('');
  const [started, setStarted] = useState('');
  const { run: attempt, busy, error } = useAttempt();
  const live = runs.find(({ status, session, total }) => !total && session === sessionOf(name) && (status === 'running' || status === 'paused'));
  const followed = live ?? runs.find(({ run_id }) => run_id === started);
  const waits = busy || !!live;
  const start = async () => {
    setStarted('');
    setStarted((await call('run_workflow', { name, vars: await values.take(), origin: origin.trim() || undefined, wait: 0 }, sessionOf(name)).catch(explain)).run_id);
    values.forgetSecrets();
  };
  return (
    <Panel title="Run it">
      <form class="stack" onSubmit={(event) => (event.preventDefault(), waits || attempt(start))}>
        <ValueFields values={values} />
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
      </form>
      {followed && <Progress run={followed} shown={shown} />}
    </Panel>
  );
}
