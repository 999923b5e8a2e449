// The live picture, and who is connected.
import { useState } from 'preact/hooks';
import { call } from '../../common/api';
import { useAttempt, type State } from '../live';
import { usePlace } from '../place';
import { siteOf, whoIs } from '../wording';
import { workflowIn } from '../workflows/model';
import { Choice, Panel, Problem } from './basics';
import { Icon } from './Icon';
import { LiveView } from './LiveView';

const STATES = { connected: 'Open', active: 'Resting', idle: 'Away' };

function Standing({ of: { state, working }, stopped }: { of: State['sessions'][number]; stopped: boolean }) {
  if (stopped && state !== 'idle') return <span class="badge">Stopped</span>;
  return working ? <span class="badge good">Working</span> : <span class="badge">{STATES[state]}</span>;
}

export function Watch({ state }: { state: State }) {
  const [chosen, setChosen] = useState<string>();
  const { run, error } = useAttempt();
  const watched = state.sessions.some(({ tabs }) => tabs.some(({ id }) => id === chosen)) ? chosen : undefined;
  const { go } = usePlace();
  const enlarge = () => go({ screen: 'activity', watching: watched ?? '' });
  const nameOf = (client: string) => (client === 'cli' ? 'Command line' : whoIs(client, 'agent', state.names));
  const takers = Object.fromEntries(state.sessions.map(({ id, client }) => [id, workflowIn(id) ?? nameOf(client)]));
  const own = state.persons_tabs.filter(({ url }) => url.startsWith('http'));
  return (
    <>
      <Panel title="Live view" action={<button class="plain" onClick={enlarge}><Icon name="enlarge" />Enlarge</button>}>
        <LiveView tab={watched} onPress={enlarge} />
      </Panel>
      <Panel title="Who is connected">
        {!state.sessions.length && <p class="note">Nobody just now. An AI app shows here while it is open.</p>}
        {state.sessions.map((session) => (
          <div key={session.id} class="session">
            <div class="bar">
              <strong class="grow clip">{workflowIn(session.id) ?? nameOf(session.client)}</strong>
              {workflowIn(session.id) ? <span class="badge">Workflow</span> : <Standing of={session} stopped={state.policy.stopped} />}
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
