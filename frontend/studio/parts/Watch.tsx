// The live picture, and who is connected.
import { useEffect, useRef, useState } from 'preact/hooks';
import { call } from '../../common/api';
import { useAttempt, useLive, type State } from '../live';
import { siteOf, whoIs } from '../wording';
import { workflowIn } from '../workflows/model';
import { Choice, Empty, Panel, Problem } from './basics';

/** Asks for pictures only while it is on screen, so it costs nothing while nobody watches. */
function Picture({ tab }: { tab?: string }) {
  const { value } = useLive(() => call('glimpse', { tab }), { on: ['action'], every: 1000 });
  if (!value?.jpeg) return <Empty icon="eye" title={value?.tab ? 'The page is busy' : 'No page is open'} />;
  return (
    <figure>
      <img src={`data:image/jpeg;base64,${value.jpeg}`} alt="The page that is being worked on" />
      <figcaption class="note clip">
        <bdi>{siteOf(value.url)}</bdi> · <bdi>{value.title}</bdi>
      </figcaption>
    </figure>
  );
}

export function LiveView({ tab }: { tab?: string }) {
  const frame = useRef<HTMLDivElement>(null);
  const [inView, setInView] = useState(false);
  useEffect(() => {
    const observer = new IntersectionObserver((changes) => setInView(changes.at(-1)!.isIntersecting));
    observer.observe(frame.current!);
    return () => observer.disconnect();
  }, []);
  return <div ref={frame} class="picture">{inView && <Picture key={tab} tab={tab} />}</div>;
}

const STATES = { connected: 'Connected', active: 'Working', idle: 'Away' };

function Standing({ of, stopped }: { of: keyof typeof STATES; stopped: boolean }) {
  if (stopped && of === 'active') return <span class="badge">Stopped</span>;
  return <span class={`badge ${of === 'idle' ? '' : 'good'}`}>{STATES[of]}</span>;
}

export function Watch({ state }: { state: State }) {
  const [chosen, setChosen] = useState<string>();
  const { run, error } = useAttempt();
  const watched = state.sessions.some(({ tabs }) => tabs.some(({ id }) => id === chosen)) ? chosen : undefined;
  const nameOf = (client: string) => (client === 'cli' ? 'Command line' : whoIs(client, 'agent', state.names));
  const takers = Object.fromEntries(state.sessions.map(({ id, client }) => [id, workflowIn(id) ?? nameOf(client)]));
  const own = state.persons_tabs.filter(({ url }) => url.startsWith('http'));
  return (
    <>
      <Panel title="Live view">
        <LiveView tab={watched} />
      </Panel>
      <Panel title="Who is connected">
        {!state.sessions.length && <p class="note">Nobody just now. An AI app shows here while it is open.</p>}
        {state.sessions.map((session) => (
          <div key={session.id} class="session">
            <div class="bar">
              <strong class="grow clip">{workflowIn(session.id) ?? nameOf(session.client)}</strong>
              {workflowIn(session.id) ? <span class="badge">Workflow</span> : <Standing of={session.state} stopped={state.policy.stopped} />}
            </div>
            {session.tabs.map(({ id, title, url }) => (
              <button key={id} class="tab" aria-pressed={id === watched} title="Watch this tab" onClick={() => setChosen(id === watched ? undefined : id)}>
                <bdi class="clip">{title || siteOf(url)}</bdi>
              </button>
            ))}
          </div>
        ))}
        {own.length > 0 && state.sessions.length > 0 && (
          <details>
            <summary>Share one of your tabs</summary>
            {own.map(({ id, title, url }) => (
              <div key={id} class="bar">
                <bdi class="grow clip">{title || siteOf(url)}</bdi>
                <Choice label={`Share ${title}`} value="" options={{ '': 'Share with…', ...takers }} onChange={(session_id) => run(() => call('share_tab', { tab: id, session_id }))} />
              </div>
            ))}
          </details>
        )}
        <Problem error={error} />
      </Panel>
    </>
  );
}
