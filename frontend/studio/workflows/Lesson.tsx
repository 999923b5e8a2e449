// A demonstration while it is given, and its saving.
import { useEffect, useRef } from 'preact/hooks';
import { call, type Refusal } from '../../common/api';
import { comeForward } from '../front';
import { useAttempt, type State } from '../live';
import { Empty, Panel, Problem } from '../parts/basics';
import { Icon } from '../parts/Icon';
import { LiveView } from '../parts/LiveView';
import { usePlace } from '../place';
import { isOwn, sessionOf, type Lesson } from './model';
import { Sentence } from './Sentence';
import { count } from './words';

export const lessonsOf = (state: State) => state.lessons.filter(({ status }) => status !== 'cancelled');

/** The sessions whose saving has begun, since Save and the bar's Done can both ask for it. */
const saving = new Set<string | undefined>();

export async function beginLesson(task: string, url: string, instruction?: string): Promise<void> {
  saving.delete(sessionOf(task));
  await call('observe_start', { task, url, instruction }, sessionOf(task));
}

function useSave() {
  const { go } = usePlace();
  return ({ session }: Lesson) => {
    saving.add(session);
    comeForward(); // Done is pressed in the browser, and what comes of it shows here.
    return call('observe_stop', {}, session).then(
      ({ name, gaps }) => go({ screen: 'workflows', workflow: name, gaps }),
      (failure: Refusal) => go({ screen: 'teach', failure }),
    );
  };
}

export function Gaps({ gaps }: { gaps: string[] }) {
  if (!gaps.length) return null;
  return (
    <div class="card" role="status">
      <Icon name="warn" />
      <p class="grow">
        <strong>Not everything could be recorded.</strong>
        {gaps.map((gap) => <span key={gap}>{gap}</span>)}
      </p>
    </div>
  );
}

/**
 * Saves at Done, on whichever screen. An AI app's demonstration is left for that app, which waits to save it. One from
 * before a restart may be half of the task, so the person decides.
 */
export function LessonCards({ state }: { state: State }) {
  const { place, go } = usePlace();
  const save = useSave();
  const lessons = lessonsOf(state);
  const finished = lessons.find((one) => isOwn(one) && one.status === 'done_received' && !one.recovered);
  useEffect(() => void (finished && !saving.has(finished.session) && save(finished)), [finished?.session]);
  return (
    <>
      {place.screen !== 'teach' &&
        lessons.map(({ session, task, status, steps, recovered }) => (
          <div key={session} class="card calm">
            <Icon name="teach" />
            <p class="grow">
              <strong>{status === 'done_received' ? `“${task}” is not saved yet` : `Teaching “${task}”`}</strong>
              {recovered && <span>Architect Tool closed while you were teaching it. What you had shown was kept: {count(steps.length, 'step')}.</span>}
              {!recovered && <span>{status === 'idle' ? 'Press Start in the browser when you are ready.' : `${count(steps.length, 'step')} so far.`}</span>}
            </p>
            <button onClick={() => go({ screen: 'teach' })}>See the steps</button>
          </div>
        ))}
    </>
  );
}

const ADVICE: Record<string, string> = {
  idle: 'Go to the browser. Sign in first if you need to, then press Start on the dark bar.',
  observing: 'Do the task in the browser as you always do. Press Done on the dark bar at the end.',
  done_received: 'The recording has ended.',
};

export function LessonView({ lesson }: { lesson: Lesson }) {
  const { task, status, steps, gaps, session, tab, recovered } = lesson;
  const save = useSave();
  const { run, busy, error } = useAttempt();
  const list = useRef<HTMLOListElement>(null);
  useEffect(() => void list.current?.scrollTo(0, list.current.scrollHeight), [steps.length]);
  return (
    <>
      <div class="card calm">
        {status === 'observing' ? <span class="pulse bad" /> : <Icon name="teach" />}
        <p class="grow" role="status">
          <strong>{status === 'observing' ? 'Recording' : status === 'idle' ? 'Ready to record' : 'Recorded'} “{task}”</strong>
          <span>{recovered ? 'This was kept when Architect Tool closed. Save it if the steps are all there, or discard it and show the task again.' : ADVICE[status]}</span>
        </p>
        <button onClick={() => run(() => call('observe_stop', { discard: true }, session))}>{status === 'idle' ? 'Cancel' : 'Discard'}</button>
        {status !== 'idle' && <button class="primary" aria-disabled={busy} onClick={() => busy || run(() => save(lesson))}>Save</button>}
      </div>
      <Problem error={error} />
      <Gaps gaps={gaps} />
      <div class="lesson">
        <Panel title="Steps so far">
          {steps.length ? (
            <ol ref={list} class="steps" tabIndex={0} aria-label="Steps so far" aria-live="polite">
              {steps.map((text, index) => <li key={index}><p class="grow"><Sentence text={text} /></p></li>)}
            </ol>
          ) : (
            <Empty icon="teach" title="No steps yet"><p>Each click and each thing that you type appears here. Passwords are never recorded.</p></Empty>
          )}
        </Panel>
        {!recovered && (
          <Panel title="Live view">
            <LiveView tab={tab} />
            <p class="note">To get something back from each run, such as a total, press “Return a value” or “Return a list” on the bar, then click it.</p>
          </Panel>
        )}
      </div>
    </>
  );
}
