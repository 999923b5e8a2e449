// Small pieces that every screen uses.
import type { ComponentChildren, Ref } from 'preact';
import { useEffect, useId, useLayoutEffect, useRef, useState } from 'preact/hooks';
import { Icon, type IconName } from './Icon';

export { Problem } from './Problem';

type Children = { children?: ComponentChildren };

export function Panel({ title, note, action, box, children }: Children & { title: string; note?: string; action?: ComponentChildren; box?: Ref<HTMLElement> }) {
  const id = useId();
  return (
    <section ref={box} class="panel" aria-labelledby={id}>
      <h2 id={id}>{title}</h2>
      {action && <div class="corner">{action}</div>}
      {note && <p class="note">{note}</p>}
      {children}
    </section>
  );
}

export function Empty({ icon, title, children }: Children & { icon: IconName; title: string }) {
  return (
    <div class="empty">
      <Icon name={icon} />
      <strong>{title}</strong>
      {children}
    </div>
  );
}

export function Switch({ label, on, disabled, onChange }: { label: string; on: boolean; disabled?: boolean; onChange(on: boolean): void }) {
  return <button type="button" class="switch" role="switch" aria-label={label} aria-checked={on} aria-disabled={disabled} onClick={() => disabled || onChange(!on)} />;
}

/** A line of a list: what it is on the left, and its control on the right. */
export function Row({ title, note, lead, children }: Children & { title: string; note?: ComponentChildren; lead?: ComponentChildren }) {
  return (
    <div class="row">
      {lead}
      <div class="grow">
        <strong>{title}</strong>
        {note && <div class="note">{note}</div>}
      </div>
      {children}
    </div>
  );
}

export function Choice<T extends string>({ label, value, options, onChange }: { label: string; value: T; options: Record<string, string>; onChange(value: T): void }) {
  return (
    <select aria-label={label} value={value} onChange={(event) => onChange(event.currentTarget.value as T)}>
      {Object.entries(options).map(([key, text]) => (
        <option key={key} value={key}>
          {text}
        </option>
      ))}
    </select>
  );
}

/** A box with a button. It empties once what was entered has been taken. */
export function AddForm({ label, placeholder, button, onAdd }: { label: string; placeholder: string; button: string; onAdd(text: string): Promise<boolean> }) {
  const [text, setText] = useState('');
  const submit = async (event: Event) => {
    event.preventDefault();
    if (text.trim() && (await onAdd(text.trim()))) setText('');
  };
  return (
    <form class="bar" onSubmit={submit}>
      <input class="grow" aria-label={label} placeholder={placeholder} value={text} spellcheck={false} onInput={(event) => setText(event.currentTarget.value)} />
      <button>{button}</button>
    </form>
  );
}

function copy(text: string): Promise<unknown> {
  // The app's own window is no secure context, so it has a clipboard of its own.
  return window.runtime ? window.runtime.ClipboardSetText(text) : navigator.clipboard.writeText(text);
}

export function CopyButton({ text, what, compact }: { text: string; what: string; compact?: boolean }) {
  const [said, setSaid] = useState('');
  useEffect(() => {
    const timer = setTimeout(() => setSaid(''), 2000);
    return () => clearTimeout(timer);
  }, [said]);
  const click = () => copy(text).then(() => setSaid('Copied'), () => setSaid('Not copied'));
  return (
    <button class={compact ? 'plain' : ''} aria-label={`${said || 'Copy'} ${what}`} title={said || 'Copy'} onClick={click}>
      <Icon name={said === 'Copied' ? 'check' : 'copy'} />
      <span class={compact ? 'unseen' : ''} aria-live="polite">
        {said || 'Copy'}
      </span>
    </button>
  );
}

export function Dialog({ title, onClose, children }: Children & { title: string; onClose(): void }) {
  const dialog = useRef<HTMLDialogElement>(null);
  const id = useId();
  useLayoutEffect(() => dialog.current?.showModal(), []);
  return (
    <dialog ref={dialog} aria-labelledby={id} onClose={onClose}>
      <div class="bar">
        <h2 id={id} class="grow">
          {title}
        </h2>
        <button class="plain" aria-label="Close" onClick={() => dialog.current?.close()}>
          <Icon name="close" />
        </button>
      </div>
      {children}
    </dialog>
  );
}

/** A screen's title. It takes the focus, so that the keyboard and screen readers follow the change. */
export function Title({ children }: Children) {
  const heading = useRef<HTMLHeadingElement>(null);
  useLayoutEffect(() => heading.current?.focus(), [children]);
  return (
    <h1 ref={heading} tabIndex={-1}>
      {children}
    </h1>
  );
}
