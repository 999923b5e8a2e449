// Where the person writes, chooses the mode, and stops a turn.
import type { ComponentChildren } from 'preact';
import { useEffect, useRef } from 'preact/hooks';
import { useAttempt } from '../../studio/live';
import { Problem } from '../../studio/parts/basics';
import { call } from '../api';
import { useKept } from './kept';
import { MODES, type Mode } from './modes';

interface Props {
  isRunning: boolean;
  mode: Mode;
  onMode(mode: Mode): void;
  onSend(message: string): Promise<unknown>;
  children?: ComponentChildren;
}

export function Composer({ isRunning, mode, onMode, onSend, children }: Props) {
  const [draft, setDraft] = useKept<string>('draft', '', sessionStorage);
  const { run, busy, error } = useAttempt();
  const box = useRef<HTMLTextAreaElement>(null);
  useEffect(() => box.current?.focus(), []);
  const canSend = !!draft.trim() && !busy && !isRunning;
  const send = async () => {
    box.current?.focus();
    if (canSend && (await run(() => onSend(draft)))) setDraft(box.current?.value.replace(draft, '') ?? '');
  };
  const onKeyDown = (event: KeyboardEvent) => {
    if (event.key !== 'Enter' || event.shiftKey || event.isComposing) return;
    event.preventDefault();
    send();
  };
  return (
    <div class="composer">
      <Problem error={error} />
      {children}
      <textarea ref={box} aria-label="Message" placeholder="Ask about a page, or say what to do" rows={Math.min(8, draft.split('\n').length + 1)} value={draft} onInput={(event) => setDraft(event.currentTarget.value)} onKeyDown={onKeyDown} />
      <div class="bar">
        <div class="modes" role="group" aria-label="What it may do">
          {(Object.keys(MODES) as Mode[]).map((one) => (
            <button key={one} title={MODES[one].note} aria-pressed={one === mode} onClick={() => onMode(one)}>{MODES[one].label}</button>
          ))}
        </div>
        <span class="note grow meaning">{MODES[mode].note}</span>
        {isRunning ? (
          // It takes the place of Send, where the second half of a double-click would press it.
          <button onClick={({ detail }) => detail > 1 || run(() => call('stop_chat', {}))}>Stop answering</button>
        ) : (
          <button class="primary" aria-disabled={!canSend} onClick={send}>Send</button>
        )}
      </div>
    </div>
  );
}
