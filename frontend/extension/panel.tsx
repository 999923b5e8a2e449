// The side panel: the chat, beside the page that it is about.
import { render } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { call } from '../common/api';
import { Chat } from '../common/chat/Chat';
import { useKept } from '../common/chat/kept';
import { follow, useAttempt, useLive } from '../studio/live';
import { Choice, Empty, Problem, Row, Switch } from '../studio/parts/basics';
import { followTheme, frontTarget, useLink } from './daemon';
import { hasFloatingButton, setFloatingButton } from './floating';
import { Handovers } from './Handovers';
import { ask } from './messages';

const SESSION = 'side-panel';
const REACHES = { front: 'Sees this tab', all: 'Sees all my tabs', none: 'Sees none of my tabs' };
type Reach = keyof typeof REACHES;

function useFrontTitle(): string {
  const [title, setTitle] = useState('');
  useEffect(() => {
    const read = () => chrome.tabs.query({ active: true, currentWindow: true }).then(([tab]) => setTitle(tab?.title ?? ''));
    const events = [chrome.tabs.onActivated, chrome.tabs.onUpdated];
    events.forEach((event) => event.addListener(read));
    read();
    return () => events.forEach((event) => event.removeListener(read));
  }, []);
  return title;
}

function FloatingButton() {
  const { value: on = false, refresh } = useLive(hasFloatingButton);
  const { run, error } = useAttempt();
  return (
    <>
      <Row title="Floating button" note="A small button on each page opens this panel.">
        <Switch label="Floating button" on={on} onChange={(next) => run(() => setFloatingButton(next)).then(refresh)} />
      </Row>
      <Problem error={error} />
    </>
  );
}

function Connected() {
  const [reach, setReach] = useKept<Reach>('reach', 'front');
  const title = useFrontTitle();
  const where = async () => {
    const { tab } = await call('extension_state', { target: reach === 'none' ? undefined : await frontTarget() });
    return { session_id: SESSION, tab: tab?.id, all_tabs: reach === 'all' };
  };
  const aside = (
    <>
      <Handovers session={SESSION} />
      <div class="bar">
        <Choice<Reach> label="Which of your tabs it sees" value={reach} options={REACHES} onChange={setReach} />
        {reach !== 'none' && <span class="note clip">{title}</span>}
      </div>
    </>
  );
  return <Chat where={where} aside={aside} options={<FloatingButton />} />;
}

function SidePanel() {
  const { state } = useLink();
  return (
    <main class="side-panel">
      <h1 class="unseen">Assistant</h1>
      {state === 'connected' ? (
        <Connected />
      ) : (
        <Empty icon="chat" title={state === 'connecting' ? 'Connecting…' : 'Not connected'}>
          {state === 'missing' && <p>Open Architect Tool, and choose to use your own browser.</p>}
          {state !== 'connecting' && <button class="primary" onClick={() => ask('connect')}>Connect</button>}
        </Empty>
      )}
    </main>
  );
}

followTheme();
follow(() => undefined); // The link says how the connection stands.
render(<SidePanel />, document.body);
