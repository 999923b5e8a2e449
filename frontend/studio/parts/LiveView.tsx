// The live picture of a tab, small or large, with a mark where each action landed.
import type { ComponentChildren } from 'preact';
import { useEffect, useRef, useState } from 'preact/hooks';
import { call, type Result } from '../../common/api';
import { pause, useAttempt, useLive, type State } from '../live';
import { usePlace } from '../place';
import { siteOf, thingIn } from '../wording';
import { Empty, Problem } from './basics';
import { Icon } from './Icon';
import { Steering } from './Steering';

type Shot = Result<'glimpse'>;

const SMALL_EVERY = 1000;
const LARGE_EVERY = 200;
/** How long the page before a click stays up, and how long a mark stays once there is a later one. */
const LINGER = 1000;
const TRAIL = 8000;
/** A tab has no picture while it changes pages. */
const BETWEEN_PAGES = 2000;

/** Asks for pictures only while it is on screen, so it costs nothing while nobody watches. */
function useShot(tab: string | undefined, every: number) {
  const last = useRef<{ shot?: Shot; at: number; lingeredOn?: string; until: number }>({ at: 0, until: 0 }).current;
  return useLive(async () => {
    if (last.until > Date.now()) await pause(last.until - Date.now());
    const next = await call('glimpse', { tab });
    const before = last.shot?.tab === next.tab ? last.shot : undefined;
    if (!next.jpeg) return before && Date.now() - last.at < BETWEEN_PAGES ? before : next;
    const mark = next.marks?.at(-1);
    // A click that left its page is shown on the last picture of that page.
    if (mark?.gone && before?.url === mark.url && last.lingeredOn !== mark.time && Date.now() - Date.parse(mark.time) < TRAIL) {
      Object.assign(last, { lingeredOn: mark.time, until: Date.now() + LINGER });
      return { ...before, marks: [{ ...mark, gone: false }] };
    }
    return Object.assign(last, { shot: next, at: Date.now() }).shot;
  }, { on: ['action'], every });
}

function Marks({ shot: { marks = [], width = 1, height = 1 } }: { shot: Shot }) {
  return (
    <>
      {marks.map(({ x, y, time, target, gone }, at) => {
        const isLatest = at === marks.length - 1;
        if (gone || x < 0 || y < 0 || x > width || y > height || (!isLatest && Date.now() - Date.parse(time) > TRAIL)) return null;
        const label = `An action landed here, on ${thingIn(target)}`;
        const place = { left: `${(100 * x) / width}%`, top: `${(100 * y) / height}%` };
        return <span key={time} class={isLatest ? 'mark latest' : 'mark'} style={place} role="img" aria-label={label} title={label} />;
      })}
    </>
  );
}

function Picture({ shot, children }: { shot?: Shot; children?: ComponentChildren }) {
  if (!shot?.jpeg) return <Empty icon="eye" title={shot?.tab ? 'The page is busy' : 'No page is open'} />;
  return (
    <div class="stage" style={{ '--width': `${shot.width}px`, '--ratio': shot.width! / shot.height! }}>
      <img src={`data:image/jpeg;base64,${shot.jpeg}`} alt="The page that is being worked on" />
      <Marks shot={shot} />
      {children}
    </div>
  );
}

const Caption = ({ shot }: { shot: Shot }) => <><bdi>{siteOf(shot.url)}</bdi> · <bdi>{shot.title}</bdi></>;

function SmallPicture({ tab, onPress }: { tab?: string; onPress?(): void }) {
  const { value: shot } = useShot(tab, SMALL_EVERY);
  if (!shot?.jpeg) return <Picture shot={shot} />;
  return (
    <figure class={onPress && 'enlarges'} onClick={onPress}>
      <Picture shot={shot} />
      <figcaption class="note clip"><Caption shot={shot} /></figcaption>
    </figure>
  );
}

export function LiveView({ tab, onPress }: { tab?: string; onPress?(): void }) {
  const frame = useRef<HTMLDivElement>(null);
  const [inView, setInView] = useState(false);
  useEffect(() => {
    const observer = new IntersectionObserver((changes) => setInView(changes.at(-1)!.isIntersecting));
    observer.observe(frame.current!);
    return () => observer.disconnect();
  }, []);
  return <div ref={frame} class="picture">{inView && <SmallPicture key={tab} tab={tab} onPress={onPress} />}</div>;
}

function standingOf(shot: Shot | undefined, isTaken: boolean): string {
  if (isTaken) return 'It is yours: click and type in the picture. Work in this tab waits until you hand it back. Esc leaves the picture.';
  const mark = shot?.marks?.at(-1);
  return mark && !mark.gone ? `The ring shows where the last action landed: on ${thingIn(mark.target)}.` : 'You are watching.';
}

/** `tab` is '' for whichever is being worked in. */
export function LargeView({ state, tab }: { state: State; tab: string }) {
  const { go } = usePlace();
  const { value: shot, error, reload } = useShot(tab || undefined, LARGE_EVERY);
  const attempt = useAttempt();
  const [isFullSize, setFullSize] = useState(false);
  const id = shot?.tab ?? tab;
  const shown = state.sessions.flatMap(({ tabs }) => tabs).find((one) => one.id === id);
  const isTaken = !!shown?.taken_over;
  // One button does both, so the second half of a double-click would undo the first.
  const change = (action: 'take_over' | 'hand_back', watching: string) => (event: MouseEvent) =>
    event.detail > 1 || attempt.run(() => call(action, { tab: id }).then(() => go({ screen: 'activity', watching })));
  const showWindow = () => attempt.run(() => call('show_chat_tab', { tab: id }));
  return (
    <section class="large stack" aria-label="Live view">
      <div class="bar">
        <button onClick={() => go({ screen: 'activity' })}><Icon name="back" />Back</button>
        <span class="note grow clip">{shot?.tab && <Caption shot={shot} />}</span>
        {shot?.jpeg && <button class="plain" onClick={() => setFullSize(!isFullSize)}>{isFullSize ? 'Fit' : 'Full size'}</button>}
        {isTaken && <button onClick={showWindow}>Go to its window</button>}
        {shown && (
          <button class="primary" onClick={isTaken ? change('hand_back', '') : change('take_over', id)}>
            <Icon name="hand" />{isTaken ? 'Hand back' : 'Take over'}
          </button>
        )}
      </div>
      {shot?.tab && <p class="note" role="status">{standingOf(shot, isTaken)}</p>}
      <Problem error={attempt.error ?? error} />
      <div class={`screen ${isFullSize ? 'full' : ''} ${isTaken ? 'taken' : ''}`} role="group" aria-label="The page" tabIndex={0}>
        <Picture shot={shot && isTaken ? { ...shot, marks: [] } : shot}>
          {isTaken && <Steering tab={id} width={shot?.width ?? 0} attempt={attempt.run} onSent={reload} />}
        </Picture>
      </div>
    </section>
  );
}
