// The editors of a loop, of a condition, and of where a step's file goes.
import { useState } from 'preact/hooks';
import { Choice } from '../parts/basics';
import { Field, FormDialog, Tick } from '../parts/forms';
import type { Props } from './EditDialogs';
import { columnsAt, stepsOf, type Step } from './edits';
import { spoken } from './words';

type Condition = NonNullable<Step['if']>;
type Download = NonNullable<Step['download']>;

const COMPARISONS = {
  equals: 'is', 'not equals': 'is not', contains: 'has in it', 'not contains': 'does not have in it',
  more: 'is more than', less: 'is less than', before: 'is before', after: 'is after',
};

const asOptions = (columns: string[]) => Object.fromEntries(columns.map((name) => [`{{${name}}}`, spoken(name)]));

function ConditionFields({ condition, columns, onChange }: { condition: Condition; columns: string[]; onChange(to: Condition): void }) {
  const { of = '', kind, not, value = '' } = condition;
  const options = { ...asOptions(columns), [of]: spoken(of.replace(/[{}]/g, '')) };
  const compare = (how: string) => onChange({ ...condition, kind: how.replace('not ', '') as typeof kind, not: how.startsWith('not ') });
  const setValue = (value: string) => onChange({ ...condition, value });
  const hint = { before: 'Such as 2026-03-31, or today', after: 'Such as 2026-03-31, or today' }[kind as string];
  return (
    <>
      <div class="bar wrap">
        <Choice label="Column" value={of} options={options} onChange={(of) => onChange({ ...condition, of })} />
        <Choice label="Comparison" value={not ? `not ${kind}` : kind} options={COMPARISONS} onChange={compare} />
      </div>
      <Field label="Value" required={kind !== 'equals'} placeholder={hint} value={value} onChange={setValue} />
    </>
  );
}

export function ConditionDialog({ shown, index, change, onClose }: Props & { index: number }) {
  const [condition, setCondition] = useState(stepsOf(shown.workflow)[index].if!);
  const setValue = (value: string) => setCondition({ ...condition, value });
  const submit = () => change((draft) => void (stepsOf(draft)[index].if = condition));
  return (
    <FormDialog title={`Change step ${index + 1}`} onSubmit={submit} onClose={onClose}>
      {condition.of ? <ConditionFields condition={condition} columns={columnsAt(shown.workflow, index)} onChange={setCondition} /> : (
        <>
          <Field label="What it looks for" required value={condition.value ?? ''} onChange={setValue} />
          <Tick label="The other way round" on={!!condition.not} onChange={(not) => setCondition({ ...condition, not })} />
        </>
      )}
    </FormDialog>
  );
}

/** The condition that all of a loop's steps are under. */
function filterOf(loop: Step): Step | undefined {
  const [only, ...rest] = loop.steps as Step[];
  return only.if?.of && !only.else && !rest.length ? only : undefined;
}

export function LoopDialog({ shown, index, change, onClose }: Props & { index: number }) {
  const [step, columns] = [stepsOf(shown.workflow)[index], columnsAt(shown.workflow, index)];
  const own = step.for_each!.next ?? '';
  const [next, setNext] = useState(own);
  const [limit, setLimit] = useState(String(step.for_each!.limit ?? ''));
  const [condition, setCondition] = useState(filterOf(step)?.if);
  const ways = { [own]: 'On all pages, as shown', auto: 'On all pages', scroll: 'By scrolling to the end',
    '': 'On the first page only' };
  const filter = (on: boolean) => setCondition(on ? { kind: 'equals', of: `{{${columns[0]}}}`, value: '' } : undefined);
  const submit = () =>
    change((draft) => {
      const loop = stepsOf(draft)[index];
      const steps = filterOf(loop)?.steps ?? loop.steps;
      Object.assign(loop.for_each!, { next, limit: Number(limit) || undefined });
      loop.steps = condition ? [{ if: condition, steps, tab: loop.tab }] : steps;
    });
  return (
    <FormDialog title="Which rows" onSubmit={submit} onClose={onClose}>
      <Choice label="Pages" value={next} options={ways} onChange={setNext} />
      {(columns.length > 0 || condition) && <Tick label="Only where…" on={!!condition} onChange={filter} />}
      {condition && <ConditionFields condition={condition} columns={columns} onChange={setCondition} />}
      <Field label="At most so many rows" type="number" placeholder="10000" value={limit} onChange={setLimit} />
    </FormDialog>
  );
}

export function FileFields({ download, columns, onChange }: { download: Download; columns: string[]; onChange(to: Download): void }) {
  const { name = '', folder = '' } = download;
  const parts = columns.map((column) => `{{${column}}}`);
  const toggle = (part: string, on: boolean) =>
    onChange({ folder, name: parts.filter((one) => (one === part ? on : name.includes(one))).join(' ') });
  return (
    <>
      {parts.length > 0 && (
        <fieldset class="stack">
          <legend>Name the file after</legend>
          {parts.map((part, at) => (
            <Tick key={part} label={spoken(columns[at])} on={name.includes(part)} onChange={(on) => toggle(part, on)} />
          ))}
        </fieldset>
      )}
      <Field
        label="Put it in this folder"
        placeholder="Documents/Invoices"
        note="It is in your own folder, and is made if it is not there yet."
        value={folder}
        onChange={(folder) => onChange({ name, folder })}
      />
    </>
  );
}
