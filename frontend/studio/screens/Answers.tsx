// The answers that forms are filled with.
import { useState } from 'preact/hooks';
import { call } from '../../common/api';
import { useAttempt, useLive } from '../live';
import { AnswerDialog, fileNameOf, type Answer, type Draft } from '../parts/AnswerDialog';
import { Empty, Panel, Problem, Row } from '../parts/basics';
import { FormDialog } from '../parts/forms';
import { Icon } from '../parts/Icon';
import { readableSites } from '../sites';

const USUAL = [
  'First name', 'Last name', 'Email', 'Phone', 'Address', 'City', 'Postal code', 'Country', 'Date of birth', 'Company', 'Job title',
  'Languages', 'CV',
];
const SEARCH_FROM = 12;

function valueOf({ kind, values, days = [], hidden, sites, is_lost }: Answer): string {
  if (hidden) return `•••••• ${sites?.length ? `only on ${readableSites(sites.join(', '))}` : 'needs its site before AI apps can use it'}`;
  if (days.length > 1) return `${values[0]} can be read in two ways, so it is not filled in. Which is it?`;
  if (kind === 'file') return `The file ${values.map(fileNameOf).join(', ')}${is_lost ? ' is not there. Choose it again.' : ''}`;
  return days[0] ?? (values.join(', ').replaceAll('\n', ', ') || 'Never filled');
}

function told(answer: Answer): string {
  const text = valueOf(answer);
  return (text.length > 200 ? text.slice(0, 200) + '…' : text) + (answer.nested ? ' (part of a group, which is changed in the file)' : '');
}

interface RowProps {
  answer: Answer;
  isRemoved: boolean;
  onDraft(draft: Draft): void;
  onRemove(): Promise<unknown>;
  onChanged(): Promise<unknown>;
}

/** One that was removed keeps its place, so that Undo is where the person is looking, and no other bin moves under the pointer. */
function AnswerRow({ answer, isRemoved, onDraft, onRemove, onChanged }: RowProps) {
  const { label, values, hidden, nested, sites, wanted_by: site, days = [], is_lost } = answer;
  const { run, busy, error } = useAttempt();
  // Undo takes the place of the bin, where the second half of a double-click would press it.
  const once = (work: () => Promise<unknown>) => (event: MouseEvent) => event.detail > 1 || busy || run(work);
  const set = (answer: string[]) => call('set_answer', { label, answer, is_new: isRemoved }).then(onChanged);
  const choose = (day: string) => call('set_answer', { label, answer: [day], kind: 'date' }).then(onChanged);
  const tone = !isRemoved && (days.length > 1 || is_lost) ? 'tone warn' : '';
  const note = isRemoved ? `“${label}” was removed.` : told(answer);
  return (
    <li class={isRemoved ? 'removed' : ''}>
      <Row title={label} note={<span class={tone} aria-live="polite">{note}</span>}>
        {hidden && (site || !sites?.length) && (
          <button onClick={() => onDraft({ label, old: answer, site })}>
            {site ? `Use on ${readableSites(site)}…` : 'Choose its site…'}
          </button>
        )}
        {!isRemoved && !nested && (
          <button class="plain" aria-label={`Change ${label}`} title="Change" onClick={() => onDraft({ label, old: answer })}>
            <Icon name="edit" />
          </button>
        )}
        {!nested && (
          <button
            key="bin" class={isRemoved ? '' : 'plain'} title={isRemoved ? undefined : 'Remove'}
            aria-label={isRemoved ? undefined : `Remove ${label}`} onClick={once(isRemoved ? () => set(values) : onRemove)}
          >
            <Icon name={isRemoved ? 'undo' : 'remove'} />{isRemoved && 'Undo'}
          </button>
        )}
      </Row>
      {!isRemoved && !nested && days.length > 1 && (
        <div class="bar wrap">{days.map((day) => <button key={day} onClick={once(() => choose(day))}>{day}</button>)}</div>
      )}
      <Problem error={error} />
    </li>
  );
}

/** The answers, with the removed ones back where they were. */
function withRemoved(answers: Answer[], removed: [place: number, Answer][]): Answer[] {
  const all = [...answers];
  for (const [place, answer] of [...removed].sort(([a], [b]) => a - b)) {
    const at = all.findIndex(({ label }) => label === answer.label);
    all.splice(place, 0, ...(at < 0 ? [answer] : all.splice(at, 1)));
  }
  return all;
}

export function Answers() {
  const { value, error, refresh } = useLive(() => call('list_answers', {}), { every: 4000 });
  const [draft, setDraft] = useState<Draft>();
  const [removed, setRemoved] = useState<[place: number, Answer][]>([]);
  const [doomed, setDoomed] = useState<Answer>();
  const [search, setSearch] = useState('');
  if (!value) return <Problem error={error} />;

  const { answers, path } = value;
  const listed = withRemoved(answers, removed);
  const shown = listed.filter(({ label }) => label.toLowerCase().includes(search.trim().toLowerCase()));
  const lacking = USUAL.filter((usual) => !answers.some(({ label }) => label.toLowerCase() === usual.toLowerCase()));
  const remove = async (answer: Answer) => {
    if (answer.hidden) return setDoomed(answer);
    setRemoved((last) => [...last.filter(([, { label }]) => label !== answer.label), [listed.indexOf(answer), answer]]);
    await call('set_answer', { label: answer.label, remove: true }).then(refresh);
  };
  // One that is back and then gets another label would look removed again.
  const edit = (next: Draft) => (setRemoved(removed.filter(([, { label }]) => label !== next.label)), setDraft(next));
  const add = <button class="primary" onClick={() => setDraft({ label: '' })}>Add an answer</button>;
  const note = 'Only empty fields are filled. An AI app that fills a form sees what went into it, except secrets.';
  return (
    <div class="column">
      <Problem error={error} />
      <Panel title="Your answers" note={note} action={add}>
        {(listed.length >= SEARCH_FROM || search) && (
          <input type="search" aria-label="Search the answers" placeholder="Search" value={search}
            onInput={(event) => setSearch(event.currentTarget.value)} />
        )}
        {!shown.length && <Empty icon="answers" title={listed.length ? 'No answer has that in its name' : 'No answers yet'} />}
        <ul class="rows">
          {shown.map((answer) => (
            <AnswerRow key={answer.label} answer={answer} isRemoved={!answers.includes(answer)}
              onDraft={edit} onRemove={() => remove(answer)} onChanged={refresh} />
          ))}
        </ul>
      </Panel>
      {lacking.length > 0 && (
        <Panel title="Forms often ask for">
          <div class="bar wrap">
            {lacking.map((label) => <button key={label} aria-label={`Add ${label}`} onClick={() => setDraft({ label })}>{label}</button>)}
          </div>
        </Panel>
      )}
      <p class="note">They are kept on this computer, in {path}</p>
      {draft && (
        <AnswerDialog draft={draft} labels={answers.map(({ label }) => label)} onSaved={refresh} onClose={() => setDraft(undefined)} />
      )}
      {doomed && (
        <FormDialog title={`Remove “${doomed.label}”?`} button="Remove" onClose={() => setDoomed(undefined)}
          onSubmit={() => call('set_answer', { label: doomed.label, remove: true }).then(refresh)}>
          <p>A secret cannot be brought back once it is removed.</p>
        </FormDialog>
      )}
    </div>
  );
}
