// A run that waits for the person, with the ways in which it can go on.
import type { Actions } from '../../common/actions';
import { call } from '../../common/api';
import { useAttempt, useLive } from '../live';
import { Problem } from '../parts/basics';
import { Icon } from '../parts/Icon';
import { Candidates } from './Candidates';
import { correctableAt, Correction } from './Correction';
import { stepsOf } from './edits';
import { unlessHalted, type Run } from './model';
import { RunPicture, Whereabouts } from './RunResult';
import { progressOf } from './words';

type Way = [label: string, params: Omit<Actions['resume_run']['params'], 'run_id'>];

/** What to tell the person, and their choices, the likeliest last. For a step that was sent, none is. */
function choicesFor(run: Run, canPoint: boolean): [string, Way[]] {
  if (run.total && run.code !== 'NEEDS_HUMAN') return [`${progressOf(run)}.`, [['Run the rest', {}]]];
  if (run.work && run.code !== 'NEEDS_HUMAN') return ['It goes on from where it is, and sends nothing twice.', [['Go on', {}]]];
  if (run.pointing) return ['Go to the browser, and click the thing that this step means.', []];
  if (run.rows?.beside) {
    return ['Does one of those lead to more rows? It will remember.',
      [['Point at it', { point: true }], ['No, that is all', { whole: true }]]];
  }
  if (run.asks) return ['It will remember your answer.', [['No, always that one', { follows: false }], ['Yes', { follows: true }]]];
  if (run.held) {
    return ['Nothing was sent. Put the page right, then try again.', [['Always send it so', { anyway: true }], ['Try again', {}]]];
  }
  if (run.unlike) {
    const ways: Way[] = [['Do it again', { retry: true }], ['It worked, go on', { skip: true }]];
    ways.push(['Success now looks like this', { skip: true, worked: true }]);
    return ['This step was sent. Look at the page before you choose.', ways];
  }
  if (run.sent && !run.work) return ['This step was sent, and may have worked. Look at the page before you choose.', [['Do it again', { retry: true }], ['It worked, go on', { skip: true }]]];
  if (run.code === 'NEEDS_HUMAN') return ['See to it in the browser, and the run goes on.', [['I’m done', {}]]];
  if (run.code === 'CONFIRMATION_REQUIRED') return ['Give the permission, then try again.', [['Try again', {}]]];
  if (!canPoint) return ['This step was not done.', [['Try again', {}]]];
  return ['Point at the right thing, and it will remember.', [['Try again', {}], ['Point at it', { point: true }]]];
}

export function PausedCard({ run }: { run: Run }) {
  const { run_id, workflow: name = '', step = 1, steps } = run;
  const { run: attempt, busy, error } = useAttempt();
  const { value: shown } = useLive(() => call('studio_workflow', { name }));
  const recorded = shown && stepsOf(shown.workflow)[step - 1];
  const [advice, ways] = choicesFor(run, !recorded || (recorded.target ? recorded.target.kind !== 'dialog' : !!recorded.params?.selector));
  if (recorded?.for_each && run.code === 'RUN_HALTED' && !run.rows?.dry && !run.rows?.beside) {
    ways.unshift(['Go on without it', { skip: true }]);
  }
  if (run.in_row && !run.pointing) ways.unshift(['Leave this row out', { skip_row: true }]);
  const resume = (params: Way[1]) => busy || attempt(() => call('resume_run', { run_id, wait: 0, ...params }).catch(unlessHalted));
  const isCorrectable = run.code === 'RUN_HALTED' && !run.sent && !run.pointing && !run.total && !run.held && !run.asks;
  const variables = isCorrectable && shown ? correctableAt(shown, step - 1) : [];
  const title = `“${name}” ${run.code === 'NEEDS_HUMAN' ? 'needs you' : 'paused'}${run.total ? '' : ` at step ${step} of ${steps}`}`;
  return (
    <div class="card paused" role="group" aria-label={title}>
      {run.screenshot ? <RunPicture run={run} small /> : <Icon name={run.code === 'NEEDS_HUMAN' ? 'hand' : 'pause'} />}
      <div class="grow">
        <p>
          <strong>{title}</strong>
          <Whereabouts run={run} variables={shown?.variables} />
        </p>
        <div class="bar wrap end">
          <span class="advice grow">{advice}</span>
          <Correction variables={variables} correct={(vars) => resume({ vars })} />
          <Candidates run={run} choose={(selector) => resume({ selector })} />
          <div class="bar wrap">
            <button onClick={() => attempt(() => call('stop_run', { run_id }))}>Stop this run</button>
            {ways.map(([label, params], index) => (
              <button
                key={label}
                class={index === ways.length - 1 && !run.sent && !run.asks && !run.rows?.beside ? 'primary' : ''}
                aria-disabled={busy}
                onClick={() => resume(params)}
              >
                {label}
              </button>
            ))}
          </div>
        </div>
        <Problem error={error} />
      </div>
    </div>
  );
}
