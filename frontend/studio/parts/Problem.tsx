// An error on the screen: a sentence, the button that mends it, and the rest in a fold.
import { createContext } from 'preact';
import { useContext, useLayoutEffect, useRef, useState } from 'preact/hooks';
import { call } from '../../common/api';
import { useAttempt } from '../live';
import { troubleOf, type Failure, type Mend, type Trouble } from '../trouble';
import { Icon } from './Icon';

export type Mends = Partial<Record<Mend, () => unknown>>;

/** The ways to other screens. Only Studio's own window has them. */
export const Ways = createContext<Mends>({});

/** The sentences that a card above the screen has already, with their mends. */
export const OnCards = createContext<string[]>([]);

const LABELS: Record<Mend, string> = {
  retry: 'Try again', dismiss: 'Dismiss', resume: 'Resume everything', browser: 'Show the browser', file: 'Open the file',
  health: 'Open Health', sites: 'Open Sites', settings: 'Open Settings',
};

export function Details({ text }: { text?: string }) {
  const [isOpen, setOpen] = useState(false);
  if (!text) return null;
  return (
    <details class="fold" onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary>Details</summary>
      {isOpen && <pre>{text}</pre>}
    </details>
  );
}

/** An error's sentence and its fold, for a place that has its own frame. */
export function Explanation({ error }: { error: Failure }) {
  const { sentence, details } = troubleOf(error);
  return <><p>{sentence}</p><Details text={details} /></>;
}

/** The button for a trouble. Where its own mend cannot be had, it is the next best. */
export function MendButton({ trouble: { mend, file }, mends }: { trouble: Pick<Trouble, 'mend' | 'file'>; mends?: Mends }) {
  const { run, error } = useAttempt();
  const all: Mends = {
    resume: () => call('clear_emergency_stop', {}),
    browser: () => call('open_browser', {}),
    file: () => call('open_settings_file', { name: file! }),
    ...useContext(Ways),
    ...mends,
  };
  const chosen = ([mend, 'retry', 'dismiss'] as const).find((one) => all[one]);
  if (!chosen) return null;
  return (
    <>
      <button type="button" onClick={() => run(async () => all[chosen]!())}>{LABELS[chosen]}</button>
      {error && <div class="aside"><Explanation error={error} /></div>}
    </>
  );
}

export function Problem({ error, mends }: { error?: Failure & Mends; mends?: Mends }) {
  const box = useRef<HTMLDivElement>(null);
  // The refusal of what the person has just asked for must not appear out of their sight.
  useLayoutEffect(() => void (error?.dismiss && box.current?.scrollIntoView({ block: 'nearest' })), [error]);
  const onCards = useContext(OnCards);
  if (!error || (!error.dismiss && onCards.includes(troubleOf(error).sentence))) return null;
  return (
    <div ref={box} class="problem" role="alert">
      <Icon name="warn" />
      <div class="grow"><Explanation error={error} /></div>
      <MendButton trouble={troubleOf(error)} mends={{ retry: error.retry, dismiss: error.dismiss, ...mends }} />
    </div>
  );
}
