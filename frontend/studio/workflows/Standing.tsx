// The ways in which a workflow runs without the form: on a schedule, and as an AI app's tool.
import { useState } from 'preact/hooks';
import { call } from '../../common/api';
import { useAttempt } from '../live';
import { Choice, Panel, Problem, Row, Switch } from '../parts/basics';
import { Field, FormDialog, Tick } from '../parts/forms';
import { sameName, stepsOf } from './edits';
import type { Listed, Schedule, Shown, Values } from './model';
import { isKept, useValues, ValueFields } from './ValueFields';
import { capital, EVERY, inOwnFolder, momentOf, scheduleOf } from './words';

const DAYS = Object.fromEntries(['monday', 'tuesday', 'wednesday', 'thursday', 'friday', 'saturday', 'sunday'].map((day) => [day, `on ${capital(day)}`]));

function ScheduleDialog({ shown, listed, onClose }: { shown: Shown; listed: Listed; onClose(): void }) {
  // One that was imported brings its own along.
  const earlier: Partial<Schedule> = listed.schedule ?? shown.workflow.schedule ?? {};
  const { every = 'day', at = '09:00', on = 'monday', vars, only_new = true, output = '', notify = false } = earlier;
  const [results, setResults] = useState({ only_new, output, notify });
  const [loops, returns] = [!!shown.loops, !!output || stepsOf(shown.workflow).some((step) => step.returns || step.download)];
  const set = (changes: Partial<typeof results>) => setResults({ ...results, ...changes });
  const keep = (on: boolean) => set({ output: on ? `~/Downloads/${shown.name}.xlsx` : '' });
  const [when, setWhen] = useState({ every, at, on });
  const values = useValues({ shown, site: listed.site ?? '', unattended: true }, vars as Values);
  const submit = async () => call('schedule_workflow',
    { name: shown.name, ...when, ...results, output: inOwnFolder(results.output), vars: await values.take() });
  return (
    <FormDialog title="Run it on a schedule" onSubmit={submit} onClose={onClose}>
      <div class="bar">
        <Choice<Schedule['every']> label="How often" value={when.every} options={EVERY} onChange={(every) => setWhen({ ...when, every })} />
        {when.every === 'week' && <Choice<typeof on> label="Day" value={when.on} options={DAYS} onChange={(on) => setWhen({ ...when, on })} />}
      </div>
      <Field label="Time" type="time" required placeholder="09:30" note={when.every === 'hour' ? 'Only the minutes count.' : undefined} value={when.at} onChange={(at) => setWhen({ ...when, at })} />
      <ValueFields values={values} />
      {loops && (
        <Tick label="Skip the rows that it has done before" on={results.only_new} onChange={(only_new) => set({ only_new })} />
      )}
      {(loops || returns) && (
        <>
          <Tick label="Tell me when something is new or changed" on={results.notify} onChange={(notify) => set({ notify })} />
          <Tick label="Add the results to one spreadsheet" on={!!results.output} onChange={keep} />
          {results.output && (
            <Field label="The spreadsheet" note="~ is your own folder." value={results.output} onChange={(output) => set({ output })} />
          )}
        </>
      )}
      <p class="note">It runs while this computer is on and Architect Tool has not been quit. A time that was missed is made up once.</p>
    </FormDialog>
  );
}

/** Whether a schedule's values are still those that the workflow asks for. */
function fits(shown: Shown, { schedule, site = '' }: Listed): boolean {
  const given = Object.keys(schedule?.vars ?? {});
  return (
    given.every((name) => shown.variables.some((one) => sameName(one.name, name))) &&
    shown.variables.every((one) => (one.secret ? isKept({ shown, site }, one) : one.default !== undefined || given.some((name) => sameName(one.name, name))))
  );
}

const REPAIRS = 'Let your model repair it';

export function Standing({ shown, listed }: { shown: Shown; listed: Listed }) {
  const { name, schedule, pinned, tool } = listed;
  const [planning, setPlanning] = useState(false);
  const { run, error } = useAttempt();
  const allowRepairs = (allowed: boolean) => run(() => call('allow_model_repairs', { name, allowed }));
  return (
    <Panel title="Let it run without you">
      <Row title="Show it to AI apps as a tool" note={pinned ? <>They see it as <b>{tool}</b>.</> : 'Then they can pick it by its name.'}>
        <Switch label="Show it to AI apps as a tool" on={pinned} onChange={(on) => run(() => call('pin_workflow', { name, pinned: on }))} />
      </Row>
      <Row title="Run it on a schedule" note={schedule ? <><b>{scheduleOf(schedule)}</b><br />Next: {momentOf(schedule.next!)}</> : 'Every hour, day or week.'}>
        <Switch label="Run it on a schedule" on={!!schedule} onChange={(on) => (on ? setPlanning(true) : run(() => call('schedule_workflow', { name, every: 'never' })))} />
      </Row>
      <Row title={REPAIRS} note="When a button or a field gets a new name, your model is shown the names that it could be.">
        <Switch label={REPAIRS} on={listed.model_repairs} onChange={allowRepairs} />
      </Row>
      {schedule?.output && <p class="note saved">Its results are added to {schedule.output}</p>}
      {schedule && !fits(shown, listed) && <p class="card" role="status">The workflow asks for other values now. It cannot run until you change the schedule.</p>}
      {schedule && <button onClick={() => setPlanning(true)}>Change the schedule</button>}
      <Problem error={error} />
      {planning && <ScheduleDialog shown={shown} listed={listed} onClose={() => setPlanning(false)} />}
    </Panel>
  );
}
