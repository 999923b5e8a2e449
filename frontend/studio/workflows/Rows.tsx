// How a run over many rows stands, and what can be done about those that failed.
import { useState } from 'preact/hooks';
import type { Actions } from '../../common/actions';
import { call } from '../../common/api';
import { useAttempt, useLive } from '../live';
import { Problem } from '../parts/basics';
import { unlessHalted, type Run } from './model';
import { Sentence } from './Sentence';
import { count, progressOf } from './words';

const MOST_LISTED = 50;

function Failures({ run, resume }: { run: Run; resume(params: Partial<Actions['resume_run']['params']>): void }) {
  const { value } = useLive(() => call('studio_failures', { run_id: run.run_id }), { on: ['run'] });
  const failures = value?.unfinished ?? [];
  const safe = failures.filter(({ sent }) => !sent).length;
  const resting = run.status !== 'running';
  return (
    <>
      <ul class="failures" aria-label="Rows that are not done" tabIndex={0}>
        {failures.slice(0, MOST_LISTED).map(({ item, row, status, message, sent }) => (
          <li key={item}>
            <strong>Row {row ?? item}</strong> {status === 'unknown' && <span class="badge warn">Unsure</span>} <span class="note"><Sentence text={message ?? ''} />{sent && ' It was sent, so look on the site first.'}</span>
            {sent && resting && <button class="plain" aria-label={`Do it again: row ${row ?? item}`} onClick={() => resume({ items: [item] })}>Do it again</button>}
          </li>
        ))}
        {failures.length > MOST_LISTED && <li class="note">The results have the rest.</li>}
      </ul>
      {safe > 0 && resting && <button onClick={() => resume({ retry: true })}>Retry {count(safe, 'failed row')}</button>}
    </>
  );
}

/** The results are kept in a hidden folder, so the person gets a copy where they will find it. */
export function SaveResults({ run: { run_id, status, results_file } }: { run: Run }) {
  const { run, busy, error } = useAttempt();
  const [saved, setSaved] = useState('');
  if (!results_file || status === 'running') return null;
  return (
    <div class="stack">
      <button aria-disabled={busy} onClick={() => busy || run(async () => setSaved((await call('export_results', { run_id })).path))}>Save the results</button>
      <p class="note saved" role="status">{saved && `Saved as ${saved}`}</p>
      <Problem error={error} />
    </div>
  );
}

export function Rows({ run }: { run: Run }) {
  const { run_id, status, total = 0, pending = 0, failed = 0, unknown = 0 } = run;
  const { run: attempt, busy, error } = useAttempt();
  const resume = (params: object) => busy || attempt(() => call('resume_run', { run_id, wait: 0, ...params }).catch(unlessHalted));
  return (
    <div class="stack">
      <p role="status"><strong>{progressOf(run)}</strong></p>
      <progress aria-label="Rows that have been tried" max={total} value={total - pending} />
      {failed + unknown > 0 && <Failures key={run_id} run={run} resume={resume} />}
      <SaveResults key={run_id + status} run={run} />
      <Problem error={error} />
      {status === 'running' && <button onClick={() => attempt(() => call('stop_run', { run_id }))}>Stop this run</button>}
      {status === 'stopped' && pending > 0 && <button onClick={() => resume({})}>Run the other {count(pending, 'row')}</button>}
    </div>
  );
}
