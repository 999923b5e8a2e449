// Labelled fields, and the dialog that holds a few of them.
import type { ComponentChildren } from 'preact';
import { useId, useRef } from 'preact/hooks';
import { useAttempt } from '../live';
import { Dialog, Problem } from './basics';

interface FieldProps {
  label: string;
  value: string;
  onChange(value: string): void;
  type?: 'text' | 'password' | 'time' | 'date' | 'number' | 'lines';
  /** Values to offer. Any other can be typed. */
  options?: string[];
  note?: string;
  placeholder?: string;
  required?: boolean;
  autofocus?: boolean;
  /** Goes beside the box. */
  children?: ComponentChildren;
}

export function Field({ label, onChange, type = 'text', note, options, children, ...rest }: FieldProps) {
  const id = useId();
  const box = { ...rest, id, class: 'grow', autocomplete: 'off', spellcheck: false, 'aria-describedby': note && `${id}-note`, onInput: (event: Event) => onChange((event.target as HTMLInputElement).value) };
  return (
    <div class="field">
      <label for={id}>{label}</label>
      <div class="bar">
        {type === 'lines' ? <textarea rows={3} {...box} /> : <input type={type as 'text'} list={options && `${id}-list`} {...box} />}
        {options && <datalist id={`${id}-list`}>{options.map((one) => <option key={one} value={one} />)}</datalist>}
        {children}
      </div>
      {note && <p id={`${id}-note`} class="note">{note}</p>}
    </div>
  );
}

export function Tick({ label, on, onChange }: { label: ComponentChildren; on: boolean; onChange(on: boolean): void }) {
  return (
    <label class="tick">
      <input type="checkbox" checked={on} onChange={(event) => onChange(event.currentTarget.checked)} />
      <span>{label}</span>
    </label>
  );
}

export function FileButton({ label, accept, onFile, children }: { label?: string; accept?: string; onFile(file: File): void; children: ComponentChildren }) {
  const input = useRef<HTMLInputElement>(null);
  const take = () => {
    const file = input.current!.files?.[0];
    if (file) onFile(file);
    input.current!.value = ''; // Or the same file could not be chosen again.
  };
  return (
    <>
      <button type="button" aria-label={label} onClick={() => input.current!.click()}>{children}</button>
      <input ref={input} type="file" accept={accept} hidden onChange={take} />
    </>
  );
}

/** Another screen would lose what has been entered, and the dialog's own button tries again. */
const IN_A_DIALOG = { settings: undefined, sites: undefined, health: undefined, browser: undefined, dismiss: undefined };

interface FormDialogProps {
  title: string;
  button?: string;
  /** What it says meanwhile, if submitting can take long. */
  waiting?: string;
  onSubmit(): Promise<unknown>;
  onClose(): void;
  children: ComponentChildren;
}

/** It closes once what was entered has been taken, and otherwise says why not. */
export function FormDialog({ title, button = 'Save', waiting, onSubmit, onClose, children }: FormDialogProps) {
  const { run, busy, error } = useAttempt();
  const form = useRef<HTMLFormElement>(null);
  // Closing it by the browser's own way gives the focus back.
  const close = () => form.current?.closest('dialog')?.close();
  const submit = async (event: Event) => {
    event.preventDefault();
    if (!busy && (await run(onSubmit))) close();
  };
  return (
    <Dialog title={title} onClose={onClose}>
      <form ref={form} class="stack" onSubmit={submit}>
        {children}
        <div class="stack foot">
          <Problem error={error} mends={IN_A_DIALOG} />
          <div class="bar end">
            {busy && waiting && <span class="note grow" role="status">{waiting}</span>}
            <button type="button" onClick={close}>Cancel</button>
            <button class="primary" aria-disabled={busy}>{button}</button>
          </div>
        </div>
      </form>
    </Dialog>
  );
}
