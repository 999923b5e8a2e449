// What was said and done, in the order in which it came.
import { useEffect, useLayoutEffect, useRef, useState } from 'preact/hooks';
import { useAttempt } from '../../studio/live';
import { Icon } from '../../studio/parts/Icon';
import { Explanation, Problem } from '../../studio/parts/Problem';
import { readableSites } from '../../studio/sites';
import { plainWords, troubleOf } from '../../studio/trouble';
import { call } from '../api';
import { Badge } from './Badge';
import { OWN_MODEL, type Part, type View } from './conversation';
import { Markdown } from './Markdown';
import { MODES, type Mode } from './modes';

/** What the buttons at the end of a turn do. */
export interface Sequels {
  /** Absent while a turn is going on. */
  send?(message: string, mode?: Mode): Promise<unknown>;
  changeModel(): void;
}

const ANSWERS: Record<string, string> = { allowed: 'Allowed', refused: 'Not allowed', skipped: 'Not answered' };
const GO_ON = 'Go on from where you stopped. Do not repeat what has been done.';
const QUIET_SECONDS = 10;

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
  if (status !== 'waiting') return <p class="note"><b>{ANSWERS[status]}:</b> {readableSites(text ?? '')}</p>;
  return (
    <div class="card question" role="group" aria-label="Permission">
      <p class="bar top"><Icon name="lock" />{readableSites(text ?? '')}</p>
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

const lastTurnOf = ({ parts }: View) => parts.slice(parts.map(({ kind }) => kind).lastIndexOf('user'));

function End({ view, part, send, changeModel }: { view: View; part: Part } & Sequels) {
  const { status = 'done', text, code = 'RUN_HALTED' } = part;
  const { run, busy, error } = useAttempt();
  const [asked, ...sequel] = lastTurnOf(view);
  const isLast = !!send && part === view.parts.at(-1);
  if (status === 'done' || status === 'stopped') {
    const wantsMore = sequel.some((one) => one.needs_build || (one.kind === 'text' && one.text?.includes(MODES.build.label)));
    return (
      <>
        <p class={text ? 'note' : 'unseen'} data-end={status}>{plainWords(text) || 'Done.'}</p>
        {isLast && asked.mode === 'plan' && wantsMore && (
          <button class="primary sequel" onClick={() => busy || run(() => send('You may click and type now. Go on.', 'build'))}>
            Let it click and type, and go on
          </button>
        )}
        <Problem error={error} />
      </>
    );
  }
  // The same message again could have it do twice what it has already done. Another program may have acted unseen.
  const hasActed = asked.mode === 'build' && (asked.harness !== OWN_MODEL || sequel.some((one) => one.kind === 'action'));
  const failure = { code, message: text?.replace(' under Settings in Studio', '') };
  const isModelsFault = asked.harness === OWN_MODEL && troubleOf(failure).mend === 'settings';
  return (
    <>
      <div class="problem" data-end={status}>
        <Icon name="warn" />
        <div class="grow"><Explanation error={failure} /></div>
        {isLast && isModelsFault && <button onClick={changeModel}>Change the model</button>}
        {isLast && <button onClick={() => busy || run(() => send(hasActed ? GO_ON : asked.text!))}>Try again</button>}
      </div>
      <Problem error={error} />
    </>
  );
}

/** Says when nothing has come for a while, so that a model which hangs does not look busy. */
function Waiting({ view }: { view: View }) {
  const [seconds, setSeconds] = useState(0);
  useEffect(() => {
    const since = Date.parse(view.updated);
    const count = () => setSeconds(Math.floor((Date.now() - since) / 5000) * 5);
    const timer = setInterval(count, 1000);
    count();
    return () => clearInterval(timer);
  }, [view.updated]);
  const isOwn = view.harness === OWN_MODEL;
  const isExplained = lastTurnOf(view).some(({ status }) => status === 'running') || view.parts.at(-1)?.kind === 'note';
  const silence = `${isOwn ? 'The model' : view.harness} has said nothing for ${seconds} seconds. It may be slow, or stuck.`;
  const words = seconds >= QUIET_SECONDS && !isExplained ? `${silence} You can wait, or press “Stop answering”.` : undefined;
  return <p class="bar note busy"><span class="pulse" />{words ?? `${isOwn ? 'The assistant' : view.harness} is working…`}</p>;
}

function Entry({ view, part, ...sequels }: { view: View; part: Part } & Sequels) {
  switch (part.kind) {
    case 'user':
      return (
        <div class="said">
          <p class="verbatim">{part.text}</p>
          <span class="note">{MODES[part.mode ?? 'plan'].label}{part.harness !== OWN_MODEL && ` · ${part.harness}`}</span>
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
    case 'note':
      return <p class="note">{part.text}</p>;
    case 'end':
      return <End view={view} part={part} {...sequels} />;
  }
}

export function Transcript({ view, ...sequels }: { view: View } & Sequels) {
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
      {view.parts.map((part) => <Entry key={part.index} view={view} part={part} {...sequels} />)}
      {isWorking && <Waiting view={view} />}
    </div>
  );
}
