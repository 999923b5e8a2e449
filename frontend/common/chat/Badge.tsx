// One action of the agent's, with a preview of its page.
import { useEffect, useId, useRef, useState } from 'preact/hooks';
import { useAttempt } from '../../studio/live';
import { Icon } from '../../studio/parts/Icon';
import { Explanation, Problem } from '../../studio/parts/Problem';
import { readableSites } from '../../studio/sites';
import { phraseOf, siteOf } from '../../studio/wording';
import { call, type Result } from '../api';
import type { Part } from './conversation';

/** The pointer rests this long before a picture is taken. */
const REST = 200;

const LOOKS = {
  done: ['good', 'check'], failed: ['bad', 'warn'], unknown: ['warn', 'warn'], skipped: ['', 'close'], waiting: ['warn', 'pause'],
} as const;

function Preview({ part: { tab = '', url, title }, id, above }: { part: Part; id: string; above: boolean }) {
  const [page, setPage] = useState<Result<'preview_chat_page'>>({});
  useEffect(() => void call('preview_chat_page', { tab, url }).then(setPage, () => undefined), [tab, url]); // The title and host are enough.
  return (
    <div class={`preview ${above ? 'above' : ''}`} role="tooltip" id={id}>
      {page.picture && <img class="shot" src={page.picture} alt="The page" />}
      <span class="bar note">
        {page.icon ? <img class="icon" src={page.icon} alt="" /> : <Icon name="browser" />}
        <span class="clip">{siteOf(url)}</span>
      </span>
      <strong>{title || url}</strong>
      {page.description && <span class="note">{page.description}</span>}
    </div>
  );
}

export function Badge({ part }: { part: Part }) {
  const { action = '', status = 'running', target, tab, url, title, text, code = 'RUN_HALTED', missing, blocked } = part;
  const [side, setSide] = useState<'above' | 'below'>();
  const timer = useRef<ReturnType<typeof setTimeout>>(undefined);
  const { run, error } = useAttempt();
  const id = useId();
  const hide = () => (clearTimeout(timer.current), setSide(undefined));
  const show = ({ currentTarget }: { currentTarget: HTMLElement }) => {
    clearTimeout(timer.current);
    if (url) timer.current = setTimeout(() => setSide(currentTarget.getBoundingClientRect().top > innerHeight * 0.4 ? 'above' : 'below'), REST);
  };
  const fellShort = status === 'done' && (missing || blocked || text);
  const [tone, icon] = LOOKS[(fellShort ? 'unknown' : status) as keyof typeof LOOKS] ?? ['busy'];
  const label = (
    <>
      {icon ? <span class="tone"><Icon name={icon} /></span> : <span class="pulse" />}
      <span class="clip">
        {phraseOf(action, status, target)} {url && <span class="note">{action !== 'navigate' && '· '}{title || siteOf(url)}</span>}
      </span>
    </>
  );
  const hover = { 'aria-describedby': side && id, onMouseEnter: show, onMouseLeave: hide };
  return (
    <div class={`deed ${tone}`} data-action={action} data-status={status}>
      {tab ? (
        <button class="pill" {...hover} onFocus={show} onBlur={hide} onKeyDown={({ key }) => key === 'Escape' && hide()} onClick={() => (hide(), run(() => call('show_chat_tab', { tab })))}>{label}</button>
      ) : (
        <span class="pill" {...hover}>{label}</span>
      )}
      {side && <Preview part={part} id={id} above={side === 'above'} />}
      {text && <div class="reason"><Explanation error={{ code, message: text }} /></div>}
      {blocked && <p class="reason">It led to {readableSites(blocked)}, which was blocked, since it is not among the allowed sites.</p>}
      {missing && <p class="reason">Required, and left for you: {missing.map((label) => `“${label}”`).join(', ')}.</p>}
      <Problem error={error} />
    </div>
  );
}
