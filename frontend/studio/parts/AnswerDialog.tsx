// Adds or changes an answer, in the way that suits its kind.
import { useState } from 'preact/hooks';
import { isSecretName } from '../../../internal/sensitive/sensitive';
import { call, type Result } from '../../common/api';
import { useAttempt } from '../live';
import { readableSites, wholeSite } from '../sites';
import { pathOf } from '../workflows/model';
import { Choice, Problem, Row } from './basics';
import { Field, FileButton, FormDialog } from './forms';

export type Answer = Result<'list_answers'>['answers'][number];
type Kind = Answer['kind'];

/** `old` is absent for a new answer, which may come with its label. */
export interface Draft {
  label: string;
  old?: Answer;
  site?: string;
}

const KINDS: Record<Kind, string> = { text: 'Text', date: 'A date', list: 'A list', file: 'A file', address: 'An address' };
const NOTES: Record<Exclude<Kind, 'file'>, string> = {
  text: 'Write yes or no for a tick box. With no answer, it is never filled.',
  date: 'Write it like 31 March 1990. Each form gets it in the order that it asks for.',
  list: 'One on each line. A form gets those that it offers.',
  address: 'The street, on one line or two. The city and the postal code are answers of their own.',
};
const USUAL_KINDS: [RegExp, Kind][] = [
  [/\b(date|birthday|dob)\b/i, 'date'],
  [/^(my )?(cv|r[eé]sum[eé]|curriculum vitae|photo)$/i, 'file'],
  [/^((home|street|billing|shipping|delivery|postal) )?address$/i, 'address'],
  [/\b(languages|skills)\b/i, 'list'],
];

export const fileNameOf = (path: string) => path.split(/[/\\]/).at(-1)!;

function valuesOf(text: string, kind: Kind): string[] {
  const isSeveral = kind === 'list' || kind === 'file';
  const lines = isSeveral ? text.split(kind === 'list' && !text.trim().includes('\n') ? ',' : '\n') : [text];
  return lines.map((line) => line.trim()).filter(Boolean);
}

interface ValueProps {
  value: string;
  onChange(value: string): void;
}

function FileField({ value, onChange }: ValueProps) {
  const { run, error } = useAttempt();
  const chosen = value.split('\n').map(fileNameOf).join(', ');
  return (
    <>
      <Row title={chosen || 'No file is chosen'} note="A copy is kept, as the file is now. It goes only into fields that take a file.">
        <FileButton onFile={(file) => run(async () => onChange(await pathOf(file)))}>Choose a file…</FileButton>
      </Row>
      <Problem error={error} />
      <details open={!!error}>
        <summary>Give its location instead</summary>
        <Field label="Where the file is" value={value} onChange={onChange} />
      </details>
    </>
  );
}

interface Props {
  draft: Draft;
  labels: string[];
  onSaved(): Promise<void>;
  onClose(): void;
}

export function AnswerDialog({ draft: { old, label: first, site: wanted }, labels, onSaved, onClose }: Props) {
  const isKept = !!old?.hidden;
  const [label, setLabel] = useState(first);
  const [text, setText] = useState(isKept ? '' : ((old?.days?.length === 1 ? old.days : old?.values)?.join('\n') ?? ''));
  const [chosenKind, setKind] = useState(old?.kind);
  const [site, setSite] = useState(readableSites(wanted ?? old?.sites?.[0] ?? ''));
  const kind = chosenKind ?? USUAL_KINDS.find(([sign]) => sign.test(label.trim()))?.[1] ?? 'text';
  const isSecret = isKept || isSecretName(label, () => labels);
  const save = async () => {
    const given = isSecret ? { answer: text ? [text] : [], site: wholeSite(site) } : { answer: valuesOf(text, kind), kind };
    await call('set_answer', { label: label.trim(), ...given, replaces: old?.label, is_new: !old });
    await onSaved();
  };
  const value = { value: text, onChange: setText };
  const common = { ...value, label: 'Your answer', autofocus: !!first };
  return (
    <FormDialog title={old ? 'Change an answer' : 'Add an answer'} onSubmit={save} onClose={onClose}>
      <Field label="What forms ask" value={label} onChange={setLabel} required autofocus={!first}
        note="Usual wordings are understood: “Last name” also answers “Surname”.">
        {!isSecret && <Choice<Kind> label="Kind of answer" value={kind} options={KINDS} onChange={setKind} />}
      </Field>
      {isSecret && (
        <>
          <Field {...common} type="password" required={!isKept} placeholder={isKept ? 'Kept. Type to use another.' : ''}
            note="It is kept locked on this computer, and AI apps never see it." />
          <Field label="The site that it is for" value={site} onChange={setSite} required placeholder="www.example.com"
            note={`It is typed only on ${old?.sites?.length ? 'this site and its others' : 'this site'}. You can paste the page’s address.`} />
        </>
      )}
      {!isSecret && kind === 'file' && <FileField {...value} />}
      {!isSecret && kind !== 'file' && <Field {...common} type={kind === 'date' ? 'text' : 'lines'} note={NOTES[kind]} />}
    </FormDialog>
  );
}
