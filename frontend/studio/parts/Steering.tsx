// Passes the person's clicks, scrolling and keys from the picture on to its tab.
import { useRef } from 'preact/hooks';
import type { Actions } from '../../common/actions';
import { call } from '../../common/api';

type Gesture = Omit<Actions['steer_tab']['params'], 'tab'>;

interface Props {
  tab: string;
  /** That of the page, in its own pixels. */
  width: number;
  attempt(work: () => Promise<unknown>): Promise<boolean>;
  onSent(): void;
}

/** The name of a key that types nothing, or ''. Pasting is left to the box, which has the clipboard. */
function commandOf(event: KeyboardEvent): string {
  const { key, ctrlKey, metaKey, altKey, shiftKey } = event;
  const isShortcut = (ctrlKey || metaKey) && !altKey && key.toLowerCase() !== 'v';
  const isNamed = /^(Enter|Tab|Backspace|Delete|Home|End|Page\w+|Arrow\w+)$/.test(key);
  if (event.isComposing || !(isNamed || (isShortcut && key.length === 1))) return '';
  return [ctrlKey && 'Control', metaKey && 'Meta', altKey && 'Alt', shiftKey && 'Shift', key].filter(Boolean).join('+');
}

/** It is a text box that lies over the picture unseen, so that accents, other keyboards and pasting work. */
export function Steering({ tab, width, attempt, onSent }: Props) {
  const queue = useRef<Gesture[]>([]).current;
  // One at a time, in order. What follows a failure was meant for a page that the person has not seen.
  const drain = async () => {
    try {
      for (; queue.length; queue.shift()) await call('steer_tab', { tab, ...queue[0] });
    } finally {
      queue.length = 0;
      onSent();
    }
  };
  const send = (gesture: Gesture) => void (queue.push(gesture) === 1 && attempt(drain));
  const pointOf = ({ clientX, clientY, currentTarget }: MouseEvent) => {
    const box = (currentTarget as HTMLElement).getBoundingClientRect();
    return { x: ((clientX - box.left) * width) / box.width, y: ((clientY - box.top) * width) / box.width };
  };
  const onWheel = (event: WheelEvent) => {
    event.preventDefault();
    if (queue.length < 3) send({ kind: 'wheel', ...pointOf(event), across: event.deltaX, down: event.deltaY });
  };
  const onKeyDown = (event: KeyboardEvent) => {
    if (event.key === 'Escape') (event.currentTarget as HTMLElement).closest<HTMLElement>('.screen')?.focus();
    const text = commandOf(event);
    if (!text) return;
    event.preventDefault();
    send({ kind: 'key', text });
  };
  const onText = (event: Event) => {
    const box = event.currentTarget as HTMLTextAreaElement;
    if ((event as InputEvent).isComposing || !box.value) return;
    send({ kind: 'text', text: box.value });
    box.value = '';
  };
  return (
    <textarea
      class="steering" aria-label="What you click and type here goes to the page" autocomplete="off" spellcheck={false}
      onClick={(event) => send({ kind: 'click', ...pointOf(event) })}
      onWheel={onWheel} onKeyDown={onKeyDown} onInput={onText} onCompositionEnd={onText}
    />
  );
}
