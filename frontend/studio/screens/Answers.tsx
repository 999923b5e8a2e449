// The answers that forms are filled with.
import { useState } from 'preact/hooks';
import { isSecretName } from '../../../internal/sensitive/sensitive';
import { call, type Result } from '../../common/api';
import { useAttempt, useLive } from '../live';
import { Empty, Panel, Problem, Row } from '../parts/basics';
import { Field, FormDialog, Tick } from '../parts/forms';
import { Icon } from '../parts/Icon';

type Answer = Result<'list_answers'>['answers'][number];

const USUAL = ['First name', 'Last name', 'Email', 'Phone', 'Address', 'City', 'Postal code', 'Country', 'Date of birth', 'Company', 'Job title'];
const SEARCH_FROM = 12;

/** `old` is absent for a new answer, which may come with its label. */
interface Draft {
  label: string;
  old?: Answer;
  site?: string;
}

interface DialogProps {
  draft: Draft;
  labels: string[];
  onSaved(): Promise<void>;
  onClose(): void;
}

function AnswerDialog({ draft: { old, label: first, site: wanted }, labels, onSaved, onClose }: DialogProps) {
  const isKept = !!old?.hidden;
  const [label, setLabel] = useState(first);
  const [text, setText] = useState(isKept ? '' : (old?.values.join('\n') ?? ''));
  const [isList, setIsList] = useState(!isKept && (old?.values.length ?? 0) > 1);
  const [site, setSite] = useState(wanted ?? old?.sites?.[0] ?? '');
  const isSecret = isKept || isSecretName(label, () => labels);
  const save = async () => {
    const lines = (isList ? text.split('\n') : [text]).map((value) => value.trim()).filter(Boolean);
    const given = isSecret ? { answer: text ? [text] : [], site } : { answer: lines };
    await call('set_answer', { label: label.trim(), ...given, replaces: old?.label, is_new: !old });
    await onSaved();
  };
  return (
    <FormDialog title={old ? 'Change an answer' : 'Add an answer'} onSubmit={save} onClose={onClose}>
      <Field label="What forms ask" value={label} onChange={setLabel} required autofocus={!first}
        note="Usual wordings are understood: “Last name” also answers “Surname”." />
      {isSecret ? (
        <>
          <Field label="Your answer" type="password" value={text} onChange={setText} required={!isKept} autofocus={!!first}
            placeholder={isKept ? 'Kept. Type to use another.' : ''} note="It is kept locked on this computer, and AI apps never see it." />
          <Field label="The site that it is for" value={site} onChange={setSite} required placeholder="www.example.com"
            note={`It is typed only on ${old?.sites?.length ? 'this site and its others' : 'this site'}. You can paste the page’s address.`} />
        </>
      ) : (
        <>
          <Field label="Your answer" type="lines" value={text} onChange={setText} autofocus={!!first}
            note="Write a date like 31 March 1990, and yes or no for a tick box. With no answer, it is never filled." />
          <Tick label="Each line is a choice of its own" on={isList} onChange={setIsList} />
        </>
      )}
    </FormDialog>
  );
}

function told({ values, nested, hidden, sites }: Answer): string {
  const where = sites?.length ? `only on ${sites.join(', ')}` : 'needs its site before AI apps can use it';
  const text = hidden ? `•••••• ${where}` : values.join(', ') || 'Never filled';
  return (text.length > 200 ? text.slice(0, 200) + '…' : text) + (nested ? ' (part of a group, which is changed in the file)' : '');
}

/** Offers a secret the site that has asked for it, or any site if it has none. */
function SiteButton({ answer, onDraft }: { answer: Answer; onDraft(draft: Draft): void }) {
  const { label, hidden, sites, wanted_by: site } = answer;
  if (!hidden || (sites?.length && !site)) return null;
  return <button onClick={() => onDraft({ label, old: answer, site })}>{site ? `Use on ${site}…` : 'Choose its site…'}</button>;
}

export function Answers() {
  const { value, error, refresh } = useLive(() => call('list_answers', {}), { every: 4000 });
  const attempt = useAttempt();
  const [draft, setDraft] = useState<Draft>();
  const [removed, setRemoved] = useState<Answer>();
  const [doomed, setDoomed] = useState<Answer>();
  const [search, setSearch] = useState('');
  if (!value) return <Problem error={error} />;

  const { answers, path } = value;
  const shown = answers.filter(({ label }) => label.toLowerCase().includes(search.trim().toLowerCase()));
  const lacking = USUAL.filter((usual) => !answers.some(({ label }) => label.toLowerCase() === usual.toLowerCase()));
  const remove = async (answer: Answer) => (await attempt.run(() => call('set_answer', { label: answer.label, remove: true }).then(refresh))) && setRemoved(answer);
  const restore = async ({ label, values }: Answer) => (await attempt.run(() => call('set_answer', { label, answer: values, is_new: true }).then(refresh))) && setRemoved(undefined);
  return (
    <div class="column">
      <Problem error={error ?? attempt.error} />
      {removed && (
        <div class="card calm" role="status">
          <p class="grow">“{removed.label}” was removed.</p>
          <button onClick={() => restore(removed)}><Icon name="undo" />Undo</button>
        </div>
      )}
      <Panel title="Your answers" note="Only empty fields are filled. An AI app that fills a form sees what went into it, except secrets." action={<button class="primary" onClick={() => setDraft({ label: '' })}>Add an answer</button>}>
        {(answers.length >= SEARCH_FROM || search) && <input type="search" aria-label="Search the answers" placeholder="Search" value={search} onInput={(event) => setSearch(event.currentTarget.value)} />}
        {!shown.length && <Empty icon="answers" title={answers.length ? 'No answer has that in its name' : 'No answers yet'} />}
        {shown.map((answer) => (
          <Row key={answer.label} title={answer.label} note={told(answer)}>
            <SiteButton answer={answer} onDraft={setDraft} />
            {!answer.nested && (
              <>
                <button class="plain" aria-label={`Change ${answer.label}`} title="Change" onClick={() => setDraft({ label: answer.label, old: answer })}><Icon name="edit" /></button>
                <button class="plain" aria-label={`Remove ${answer.label}`} title="Remove"
                  onClick={() => (answer.hidden ? setDoomed : remove)(answer)}><Icon name="remove" /></button>
              </>
            )}
          </Row>
        ))}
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
