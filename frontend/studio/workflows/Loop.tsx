// Offers to do a shown row for every row, and shows the rows that a loop would do before it does any.
import { useEffect, useState } from 'preact/hooks';
import { call } from '../../common/api';
import { useAttempt } from '../live';
import { Dialog, Problem } from '../parts/basics';
import { Icon } from '../parts/Icon';
import { StepDialog, type Change } from './EditDialogs';
import { stepsOf } from './edits';
import { LoopDialog } from './LoopDialogs';
import { explain, sessionOf, type Run, type Shown, type Values } from './model';
import { RunPicture } from './RunResult';
import { count, progressOf, reasonOf } from './words';

/** The index of the first loop, or -1. */
export const loopOf = ({ workflow }: Shown) => stepsOf(workflow).findIndex((step) => step.for_each);

/** A step that was written by hand may change anything. */
export function changesRows({ workflow }: Shown): boolean {
  const inLoops = stepsOf(workflow).flatMap((step) => (step.for_each ? stepsOf({ steps: [step] }) : []));
  return inLoops.some(({ action, target, outcomes }) => outcomes?.length || (action && !target && !/^(extract|navigate)$/.test(action)));
}

export function LoopOffer({ shown, onMade }: { shown: Shown; onMade(): void }) {
  const { run, busy, error } = useAttempt();
  const index = shown.sentences.findIndex(({ can_loop }) => can_loop);
  if (index < 0 || loopOf(shown) >= 0) return null;
  const make = () => call('make_loop', { name: shown.name, step: index + 1 }).then(onMade);
  return (
    <div class="stack">
      <div class="bar wrap offer">
        <span class="note grow">Step {index + 1} picks one row of a list.</span>
        <button aria-disabled={busy} onClick={() => busy || run(make)}><Icon name="workflows" />Do this for every row</button>
      </div>
      <Problem error={error} />
    </div>
  );
}

const FRAMED = 'The list, with its rows framed in blue and the way to its next page in orange';

const anyOf = (names: string[]) =>
  new Intl.ListFormat('en', { type: 'disjunction' }).format(new Set(names.map((name) => (name ? `“${name}”` : 'a button with no name'))));

interface PreviewProps {
  shown: Shown;
  /** Those of the run that may follow. */
  params: { vars: Values; origin?: string; only_new: boolean };
  change: Change;
  onRun(trial: boolean): void;
  onClose(): void;
}

export function Preview({ shown, params, change, onRun, onClose }: PreviewProps) {
  const { name, runs, workflow } = shown;
  const [id, setID] = useState('');
  const [editing, setEditing] = useState<'rows' | 'files'>();
  const download = stepsOf(workflow).findIndex((step) => step.download);
  const { run: attempt, busy, error } = useAttempt();
  const counted: Run | undefined = runs.find(({ run_id }) => run_id === id);
  const look = async () => setID((await call('run_workflow', { name, ...params, dry_run: true, wait: 0 },
    sessionOf(name)).catch(explain)).run_id);
  useEffect(() => void (setID(''), attempt(look)), [JSON.stringify(workflow.steps)]);
  const point = (at: 'rows' | 'next') => busy || attempt(() => call('point_loop', { name, step: loopOf(shown) + 1, at }, sessionOf(name)));
  const close = () => {
    if (counted?.status === 'running' || counted?.status === 'paused') call('stop_run', { run_id: id }).catch(() =>
      undefined); // It has ended.
    onClose();
  };
  const due = counted?.status === 'done' ? (counted.rows?.due ?? 0) : undefined;
  const verb = changesRows(shown) ? 'change' : 'go through';
  const title = due === undefined ? (counted?.reason || error ?
    'The rows could not be counted' : 'Counting the rows…') : `It is about to ${verb} ${count(due, 'row')}`;
  const standing = counted && (reasonOf(counted.reason) || `${progressOf(counted)}. Nothing has been done yet.`);
  const isAtRest = !busy && counted?.status !== 'running';
  const beside = counted?.rows?.beside;
  // Whoever has seen the count and says to do them all has seen the list's end.
  const runAll = () => attempt(async () => {
    if (beside) await call('make_loop', { name, step: loopOf(shown) + 1, not_next: beside });
    onRun(false);
  });
  return (
    <Dialog title={title} onClose={close}>
      <p class="note" role="status">
        {busy && counted ? 'Go to the browser, and click it there.' : standing}
      </p>
      {beside && !busy && <p>No way to a next page was found. If {anyOf(beside)} shows more rows, point at it first.</p>}
      {counted?.screenshot && <RunPicture key={id} run={counted} alt={FRAMED} />}
      <Problem error={error} />
      <div class="stack foot">
        <div class="bar wrap">
          <button aria-disabled={!isAtRest} onClick={() => isAtRest && setEditing('rows')}>Only some rows…</button>
          {download >= 0 && <button aria-disabled={!isAtRest} onClick={() => isAtRest && setEditing('files')}>Files…</button>}
          <button aria-disabled={!isAtRest} onClick={() => isAtRest && point('rows')}>Point at a row</button>
          <button aria-disabled={!isAtRest} onClick={() => isAtRest && point('next')}>Point at “Next”</button>
        </div>
        <div class="bar wrap">
          <span class="grow" />
          {!!due && <button onClick={() => onRun(true)}>Try the first row</button>}
          {isAtRest && due !== 0 && <button class="primary" onClick={runAll}>{due ? `Do all ${due}` : 'Run it anyway'}</button>}
        </div>
      </div>
      {editing === 'rows' && <LoopDialog shown={shown} index={loopOf(shown)} change={change} onClose={() => setEditing(undefined)} />}
      {editing === 'files' && <StepDialog shown={shown} index={download} change={change} onClose={() => setEditing(undefined)} />}
    </Dialog>
  );
}
