// What was said and done, in the order in which it came.
import { useLayoutEffect, useRef } from 'preact/hooks';
import { useAttempt } from '../../studio/live';
import { Problem } from '../../studio/parts/basics';
import { Icon } from '../../studio/parts/Icon';
import { call } from '../api';
import { Badge } from './Badge';
import type { Part, View } from './conversation';
import { Markdown } from './Markdown';

const ANSWERS: Record<string, string> = { allowed: 'Allowed', refused: 'Not allowed', skipped: 'Not answered' };
const ENDS: Record<string, string> = { failed: 'Failed.', timed_out: 'Timed out.' };

/** A value's members, one a line, each under what it belongs to. */
function linesOf(value: object): string[] {
  return Object.entries(value).flatMap(([key, member]: [string, unknown]) => {
    const name = Array.isArray(value) ? `${Number(key) + 1}.` : `${key}:`;
    return member && typeof member === 'object' ? [name, ...linesOf(member).map((line) => `  ${line}`)] : `${name} ${member}`;
  });
}

/** A request's parameters. */
function readable(detail: string): string {
  try {
    const value: unknown = JSON.parse(detail);
    return value && typeof value === 'object' ? linesOf(value).join('\n') : detail;
  } catch {
    return detail; // It was cut short.
  }
}

function Card({ conversation, part: { index, text, detail, status = 'skipped', choices = [] } }: { conversation: string; part: Part }) {
  const { run, busy, error } = useAttempt();
  if (status !== 'waiting') return <p class="note"><b>{ANSWERS[status]}:</b> {text}</p>;
  return (
    <div class="card question" role="group" aria-label="Permission">
      <p class="bar top"><Icon name="lock" />{text}</p>
      {detail && detail !== '{}' && <pre tabIndex={0}>{readable(detail)}</pre>}
      <div class="bar wrap">
        {choices.map(({ id, label }, i) => (
          <button key={id} class={i ? '' : 'primary'} aria-disabled={busy} onClick={() => busy || run(() => call('answer_chat', { conversation, part: index, choice: id }))}>{label}</button>
        ))}
      </div>
      <Problem error={error} />
    </div>
  );
}

function End({ part: { status = 'done', text } }: { part: Part }) {
  if (!ENDS[status]) return <p class={text ? 'note' : 'unseen'} data-end={status}>{text ?? 'Done.'}</p>;
  return (
    <p class="problem" data-end={status}>
      <Icon name="warn" />
      <span><b>{ENDS[status]}</b> {text}</span>
    </p>
  );
}

function Entry({ view, part }: { view: View; part: Part }) {
  switch (part.kind) {
    case 'user':
      return (
        <div class="said">
          <p class="verbatim">{part.text}</p>
          <span class="note">{part.mode === 'build' ? 'Build' : 'Plan'} · {part.harness}</span>
        </div>
      );
    case 'thought':
      return (
        <details class="thought" open={part === view.parts.at(-1)}>
          <summary>Thinking</summary>
          <Markdown text={part.text ?? ''} />
        </details>
      );
    case 'text':
      return <Markdown text={part.text ?? ''} />;
    case 'action':
      return <Badge part={part} />;
    case 'permission':
      return <Card conversation={view.conversation} part={part} />;
    case 'end':
      return <End part={part} />;
  }
}

export function Transcript({ view }: { view: View }) {
  const box = useRef<HTMLDivElement>(null);
  // It follows the end, unless the person has scrolled up to read.
  const place = useRef({ follows: true, top: 0 }).current;
  const messages = view.parts.filter(({ kind }) => kind === 'user').length;
  useLayoutEffect(() => void (place.follows = true), [messages]);
  const follow = () => void (place.follows && box.current?.scrollTo(0, box.current.scrollHeight));
  useLayoutEffect(follow, [view]);
  useLayoutEffect(() => {
    const sizes = new ResizeObserver(follow);
    sizes.observe(box.current as Element);
    return () => sizes.disconnect();
  }, []);
  const onScroll = ({ currentTarget: { scrollTop, scrollHeight, clientHeight } }: { currentTarget: HTMLElement }) => {
    place.follows = scrollHeight - scrollTop - clientHeight < 40 || (place.follows && scrollTop >= place.top);
    place.top = scrollTop;
  };
  const isAsking = view.parts.some(({ kind, status }) => kind === 'permission' && status === 'waiting');
  const isWorking = view.status === 'running' && !isAsking;
  return (
    <div class="transcript" ref={box} role="log" aria-label="Conversation" aria-busy={isWorking} tabIndex={0} onScroll={onScroll}>
      {view.parts.map((part) => <Entry key={part.index} view={view} part={part} />)}
      {isWorking && <p class="bar note busy"><span class="pulse" />{view.harness} is working…</p>}
    </div>
  );
}
