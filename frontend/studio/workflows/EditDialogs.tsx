// The dialogs that change one step, or one variable.
import { useState } from 'preact/hooks';
import { call } from '../../common/api';
import { Field, FormDialog, Tick } from '../parts/forms';
import { askForValue, canFix, columnsAt, dropChecks, fixVariable, nameFor, renameVariable, setValue, stepsOf, valueOf } from './edits';
import { FileFields } from './LoopDialogs';
import type { Shown, Variable, Workflow } from './model';
import { Sentence } from './Sentence';
import { capital, inOwnFolder, labelOf } from './words';

/** Saves an edit. */
export type Change = (edit: (draft: Workflow) => void) => Promise<void>;

export interface Props {
  shown: Shown;
  change: Change;
  onClose(): void;
}

const VALUES: Record<string, string> = { navigate: 'Address', type: 'What it types', select: 'What it chooses', set_files: 'Where the file is' };

const partNote = (others: string[]) =>
  `Keep only the words that you will give at each run${others.length ? `, or use ${others.map((text) => `“${text}”`).join(' or ')}` : ''}.`;

export function StepDialog({ shown, index, change, onClose }: Props & { index: number }) {
  const { name, workflow, variables } = shown;
  const [step, { text, picked, others = [], checks = [] }] = [stepsOf(workflow)[index], shown.sentences[index]];
  const [old, valueName] = [valueOf(step), VALUES[step.action ?? ''] ?? 'Its text'];
  const isAsked = /^\{\{[^{}]*\}\}$/.test(old ?? '');
  const [value, setText] = useState(old);
  const [valueLabel, setValueLabel] = useState<string>();
  const [pickedLabel, setPickedLabel] = useState<string>();
  const [part, setPart] = useState(picked);
  const [dropped, setDropped] = useState<number[]>([]);
  const [download, setDownload] = useState(step.download);
  const submit = async () => {
    if (value !== old || valueLabel || dropped.length || download !== step.download) {
      await change((draft) => {
        stepsOf(draft)[index].download = download && { ...download, folder: inOwnFolder(download.folder) };
        dropChecks(draft, index, dropped);
        if (value !== old) setValue(draft, index, value!);
        if (valueLabel) askForValue(draft, index, valueLabel);
      });
    }
    if (pickedLabel) await call('make_variable', { name, step: index + 1, variable: nameFor(workflow, pickedLabel), part });
  };
  const ask = (what: string, label: string | undefined, set: (label?: string) => void) => (
    <>
      <Tick label={`Ask for ${what} at each run`} on={label !== undefined} onChange={(on) => set(on ? '' : undefined)} />
      {label !== undefined && <Field label="What to call it" required value={label} onChange={set} />}
    </>
  );
  return (
    <FormDialog title={`Change step ${index + 1}`} onSubmit={submit} onClose={onClose}>
      <p class="quoted"><Sentence text={text} variables={variables} /></p>
      {value !== undefined && !isAsked && (
        <Field label={valueName} type={old!.includes('\n') ? 'lines' : 'text'} autofocus value={value} onChange={setText} />
      )}
      {value !== undefined && !old!.includes('{{') && ask('this', valueLabel, setValueLabel)}
      {isAsked && <p class="note">Its value is asked for at each run. To change that, look under “What it asks for”.</p>}
      {picked && ask(`something in place of “${picked}”`, pickedLabel, setPickedLabel)}
      {pickedLabel !== undefined && (
        <Field label="The part that tells it from the others" required value={part!} onChange={setPart} note={partNote(others)} />
      )}
      {download && <FileFields download={download} columns={columnsAt(workflow, index)} onChange={setDownload} />}
      {checks.length > 0 && (
        <fieldset class="stack">
          <legend>Afterwards it checks that</legend>
          {checks.map((check, at) => (
            <Tick key={at} label={<Sentence text={capital(check)} variables={variables} />} on={!dropped.includes(at)} onChange={(on) => setDropped(on ? dropped.filter((one) => one !== at) : [...dropped, at])} />
          ))}
        </fieldset>
      )}
    </FormDialog>
  );
}

export function VariableDialog({ shown, variable, change, onClose }: Props & { variable: Variable }) {
  const { name, secret, example = '' } = variable;
  const [label, setLabel] = useState(labelOf(variable));
  const [fixed, setFixed] = useState<string>();
  const [optional, setOptional] = useState(variable.default !== undefined);
  const submit = () => {
    if (fixed !== undefined) return change((draft) => fixVariable(draft, name, fixed));
    // A kept secret is found by its variable's name.
    const to = secret || label === labelOf(variable) ? name : nameFor(shown.workflow, label, name);
    return change((draft) => {
      draft.variables!.find((one) => one.name === name)!.default = optional ? (variable.default ?? '') : undefined;
      renameVariable(draft, name, to, label.trim());
    });
  };
  return (
    <FormDialog title={`Change “${labelOf(variable)}”`} onSubmit={submit} onClose={onClose}>
      {fixed === undefined ? <Field label="What to call it" required autofocus value={label} onChange={setLabel} /> : <Field label="Its value" type={example.includes('\n') ? 'lines' : 'text'} value={fixed} onChange={setFixed} />}
      {!secret && canFix(shown.workflow, name) && <Tick label="Do not ask: always use the same value" on={fixed !== undefined} onChange={(on) => setFixed(on ? (variable.default || example) : undefined)} />}
      {!secret && fixed === undefined && <Tick label="It may be left empty" on={optional} onChange={setOptional} />}
      {secret && <p class="note">A secret is never written into a workflow. You can keep it when you run this one.</p>}
    </FormDialog>
  );
}
