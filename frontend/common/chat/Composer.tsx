// Where the person writes, chooses the mode, and stops a turn.
import type { ComponentChildren } from 'preact';
import { useEffect, useRef } from 'preact/hooks';
import { useAttempt } from '../../studio/live';
import { Problem } from '../../studio/parts/basics';
import { Icon } from '../../studio/parts/Icon';
import { call } from '../api';
import { useKept } from './kept';

export type Mode = 'plan' | 'build';

const MODES: [Mode, label: string, note: string][] = [
  ['plan', 'Plan', 'Only reads and manages tabs'],
  ['build', 'Build', 'May click, type and write'],
];

export function Composer({ isRunning, onSend, children }: { isRunning: boolean; onSend(message: string, mode: Mode): Promise<unknown>; children?: ComponentChildren }) {
  const [draft, setDraft] = useKept<string>('draft', '', sessionStorage);
  const [mode, setMode] = useKept<Mode>('mode', 'plan', sessionStorage);
  const { run, busy, error } = useAttempt();
  const box = useRef<HTMLTextAreaElement>(null);
  useEffect(() => box.current?.focus(), []);
  const canSend = !!draft.trim() && !busy && !isRunning;
  const send = async () => {
    box.current?.focus();
    if (canSend && (await run(() => onSend(draft, mode)))) setDraft(box.current?.value.replace(draft, '') ?? '');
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
        <div class="modes" role="group" aria-label="Mode">
          {MODES.map(([one, label, note]) => <button key={one} title={note} aria-pressed={one === mode} onClick={() => setMode(one)}>{label}</button>)}
        </div>
        <span class="note grow">{MODES.find(([one]) => one === mode)?.[2]}</span>
        {isRunning ? (
          // It takes the place of Send, where the second half of a double-click would press it.
          <button class="danger" aria-label="Stop this turn" onClick={({ detail }) => detail > 1 || run(() => call('stop_chat', {}))}><Icon name="stop" />Stop</button>
        ) : (
          <button class="primary" aria-disabled={!canSend} onClick={send}>Send</button>
        )}
      </div>
    </div>
  );
}
