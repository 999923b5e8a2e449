import { useState } from 'preact/hooks';
import { call } from '../../common/api';
import { useAttempt, useLive, type State } from '../live';
import { Panel, Problem, Row } from '../parts/basics';
import { Field } from '../parts/forms';
import { Icon } from '../parts/Icon';
import { usePlace } from '../place';
import { beginLesson, lessonsOf, LessonView } from '../workflows/Lesson';

const HOW = [
  'The browser opens. Press Start on its dark bar.',
  'Do the task as you always do, and press Done.',
  'Run it whenever you like. What you typed can be different each time.',
];

function Begin({ practice }: { practice: string }) {
  const [name, setName] = useState('');
  const [address, setAddress] = useState('');
  const { go } = usePlace();
  const { run, busy, error } = useAttempt();
  const { value: library } = useLive(() => call('studio_workflows', {}));
  const isTaken = library?.workflows.some((one) => one.name.toLowerCase() === name.trim().toLowerCase());
  const begin = (task: string, url: string, instruction?: string) => busy || run(() => (go({ screen: 'teach' }), beginLesson(task, url, instruction)));
  const submit = (event: Event) => {
    event.preventDefault();
    begin(name.trim(), address.trim());
  };
  return (
    <div class="column">
      <Panel title="What would you like to teach?">
        <form class="stack" onSubmit={submit}>
          <Field label="Name of the task" required placeholder="Send an invoice" note={isTaken ? 'You have a workflow of this name. Teaching it again replaces its steps, which you can undo.' : undefined} value={name} onChange={setName} />
          <Field label="Address where it begins" required placeholder="example.com/invoices" value={address} onChange={setAddress} />
          <Problem error={error} />
          <div class="bar end">
            <button class="primary" aria-disabled={busy}><Icon name="browser" />{busy ? 'Opening…' : 'Open the browser'}</button>
          </div>
        </form>
      </Panel>
      <Panel title="How it goes">
        <ol class="steps">{HOW.map((text) => <li key={text}><p>{text}</p></li>)}</ol>
        <Row title="First time?" note="Try it in the practice shop, where nothing is real.">
          <button aria-disabled={busy} onClick={() => begin('Buy a plant', practice, 'Write a gift note, and add that plant to the basket.')}>Practise</button>
        </Row>
      </Panel>
    </div>
  );
}

export function Teach({ state }: { state: State }) {
  const lessons = lessonsOf(state);
  return (
    <>
      <Problem error={usePlace().place.failure} />
      {lessons.map((lesson) => <LessonView key={lesson.session} lesson={lesson} />)}
      {!lessons.length && <Begin practice={state.practice_url} />}
    </>
  );
}
