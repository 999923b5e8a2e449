// The toolbar's popup: the connection, who is working, and the person's guards.
import { render } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { call, type Result } from '../common/api';
import { follow, useAttempt, useLive } from '../studio/live';
import { Panel, Problem, Row } from '../studio/parts/basics';
import { Icon } from '../studio/parts/Icon';
import { Allowlist, ReadOnly, type SetPolicy } from '../studio/parts/limits';
import { followTheme, frontTarget, useLink } from './daemon';
import { Elsewhere, usePairing } from './Elsewhere';
import { ask, type Link } from './messages';
import { OpenChat } from './OpenChat';
import { ThisTab } from './ThisTab';

export type State = Result<'extension_state'>;

const LINKS: Record<Link['state'], [badge: string, tone: string, note: string]> = {
  connected: ['Connected', 'good', ''],
  connecting: ['Connecting', 'busy', ''],
  off: ['Disconnected', '', 'No AI app can use this browser until you press Connect.'],
  waiting: ['Not running', 'warn', 'Architect Tool is not running. Connect starts it.'],
  elsewhere: ['Not in use', 'warn', 'Architect Tool uses another browser or profile. Connect moves it to this one.'],
  missing: ['Not set up', 'bad', 'Open Architect Tool, and under Sites choose to use your own browser.'],
  failed: ['Not connected', 'bad', 'Architect Tool could not be reached. Open it, and look at Health.'],
};

const DOING = { working: 'Working', waiting: 'Waiting', idle: 'Idle' };

function Sessions({ sessions }: State) {
  const { run, error } = useAttempt();
  return (
    <Panel title="Who is working">
      {!sessions.length && <p class="note">No AI app has a tab open here.</p>}
      {sessions.map(({ id, title, state, tabs }) => (
        <Row key={id} title={title} note={tabs === 1 ? '1 tab' : `${tabs} tabs`}>
          <span class={`badge ${state === 'working' ? 'busy' : ''}`}>{DOING[state]}</span>
        </Row>
      ))}
      {sessions.some(({ state }) => state === 'idle') && <button onClick={() => run(() => call('cleanup_sessions', {}))}>Close idle groups</button>}
      <Problem error={error} />
    </Panel>
  );
}

function Limits({ policy: { allowlist, read_only } }: State) {
  const { run, error } = useAttempt();
  const set: SetPolicy = (changes) => run(() => call('set_policy', changes));
  return (
    <section class="panel" aria-label="Limits">
      <ReadOnly on={read_only} set={set} />
      <Allowlist sites={allowlist} set={set} />
      <Problem error={error} />
    </section>
  );
}

function Connected() {
  const { value: state, error, refresh } = useLive(async () => call('extension_state', { target: await frontTarget() }), { on: ['sessions', 'policy', 'action'], every: 2000 });
  const attempt = useAttempt();
  const run = (work: () => Promise<unknown>) => attempt.run(work).then(refresh);
  const stop = () => run(() => ask('halt'));
  return (
    <>
      {state?.policy.stopped ? (
        <section class="panel" aria-label="Stopped">
          <Row title="Everything is stopped">
            <button class="primary" onClick={() => run(() => call('clear_emergency_stop', {}))}>Resume</button>
          </Row>
        </section>
      ) : (
        <button class="danger" onClick={stop}>
          <Icon name="stop" />
          Stop
        </button>
      )}
      <Problem error={attempt.error ?? error} />
      {state && !state.selected && (
        <section class="panel" aria-label="Which browser">
          <Row title="AI apps use another browser">
            <button onClick={() => run(() => call('set_settings', { browser: 'extension' }))}>Use this one</button>
          </Row>
        </section>
      )}
      <OpenChat />
      {state?.tab && <ThisTab key={state.tab.id} tab={state.tab} />}
      {state && <Sessions {...state} />}
      {state && <Limits {...state} />}
    </>
  );
}

function Popup() {
  const link = useLink();
  const pairing = usePairing();
  const [following, setFollowing] = useState(false);
  const [badge, tone, note] = LINKS[link.state];
  const connected = link.state === 'connected';
  useEffect(() => {
    if (connected && !following) follow(() => undefined);
    setFollowing(following || connected);
  }, [connected]);
  return (
    <main class="popup">
      <header class="bar">
        <h1>Architect Tool</h1>
        <span role="status" class={`badge ${tone}`}>{badge}</span>
        <span class="grow" />
        {connected ? <button onClick={() => ask('disconnect')}>Disconnect</button> : <button class="primary" onClick={() => ask('connect')}>Connect</button>}
      </header>
      {note && !pairing && <p class="note" title={link.reason}>{note}</p>}
      {connected && !pairing && <Connected />}
      <Elsewhere pairing={pairing} link={link} />
    </main>
  );
}

followTheme();
render(<Popup />, document.body);
