import { useState } from 'preact/hooks';
import type { Actions } from '../../common/actions';
import { call, type Result } from '../../common/api';
import { useAttempt, useLive, type State } from '../live';
import { AddForm, Choice, Panel, Problem, Row, Switch } from '../parts/basics';
import { ModelPanel } from '../parts/ModelPanel';
import { OwnBrowserGuide } from '../parts/OwnBrowser';
import { Profiles } from '../parts/Profiles';
import { whoIs } from '../wording';

export type Remember = (changes: Partial<State['progress']>) => void;

type Browser = Result<'get_settings'>['browser'];

const BROWSERS: Record<Browser, string> = { managed: 'A separate browser', extension: 'My own, with an extension', attach: 'My own, by remote debugging' };
const BROWSER_NOTES: Record<Browser, string> = {
  managed: 'A separate one keeps your everyday tabs and sign-ins apart.',
  extension: 'AI apps work in tab groups of their own, signed in as you are.',
  attach: 'In Chrome 144 or later, first open chrome://inspect/#remote-debugging and switch it on.',
};

const FOUND = 'Chrome, Brave, Edge or Chromium is found by itself.';
const HOLDOUT_REASONS = {
  busy: 'keeps the earlier browser and its sign-ins until the work that it has begun is finished or stopped.',
  pinned: 'was started with a browser or profile of its own, and keeps it.',
};

/** Says where the choice of browser has not taken effect, and what it waits for. */
function Holdouts({ settings, names }: { settings: Result<'get_settings'>; names: State['names'] }) {
  const who = (client: string) => ({ studio: 'A workflow', cli: 'The command line' })[client] ?? whoIs(client, 'agent', names);
  const lines = settings.overridden
    ? ['These choices are not in use, because the settings file, or the way Architect Tool was started, names a particular browser.']
    : settings.holdouts.map(({ client, reason }) => `${who(client)} ${HOLDOUT_REASONS[reason]}`);
  return <>{lines.map((line) => <p key={line} class="tone warn" role="status">{line}</p>)}</>;
}

export function Settings({ state, remember }: { state: State; remember: Remember }) {
  const { value: settings, error, reload } = useLive(() => call('get_settings', {}), { on: ['sessions', 'run'], every: 5000 });
  const change = useAttempt();
  const [guiding, setGuiding] = useState(false);
  const set = (changes: Actions['set_settings']['params']) => change.run(() => call('set_settings', changes)).finally(reload);
  return (
    <div class="column">
      <Problem error={change.error ?? error} />
      {settings && (
        <Panel title="Browser" note="AI apps and the assistant move to the browser and profile that you choose at their next step.">
          <Row title="Which browser" note={BROWSER_NOTES[settings.browser]}>
            <Choice<Browser> label="Which browser" value={guiding ? 'extension' : settings.browser} options={BROWSERS} onChange={(browser) => (browser === 'extension' ? setGuiding(true) : set({ browser }))} />
          </Row>
          {guiding && <OwnBrowserGuide onClose={() => (setGuiding(false), reload())} />}
          {settings.browser === 'managed' && (
            <>
              <Row title="Show it while it works" note="From the next time that it opens. It always shows when it needs you.">
                <Switch label="Show it while it works" on={settings.window !== 'headless'} onChange={(on) => set({ window: on ? '' : 'headless' })} />
              </Row>
              <Profiles onChoose={(profile) => set({ profile })} />
              <details open={!!settings.chrome_path}>
                <summary>Use a particular browser program</summary>
                <Row title="Location" note={settings.chrome_path ? `${settings.chrome_path}, from the next time that it opens.` : FOUND}>
                  {settings.chrome_path && <button onClick={() => set({ chrome_path: '' })}>Find it for me</button>}
                </Row>
                <AddForm label="Location of the browser" placeholder="Where the program is" button="Use it" onAdd={(chrome_path) => set({ chrome_path })} />
              </details>
            </>
          )}
          <Holdouts settings={settings} names={state.names} />
        </Panel>
      )}
      <ModelPanel />
      <Panel title="This app">
        {settings && (
          <Row title="Start when I log in" note="It starts in the background, so your AI app’s first request is quicker.">
            <Switch label="Start when I log in" on={settings.start_at_login} onChange={(start_at_login) => set({ start_at_login })} />
          </Row>
        )}
        <Row title="Appearance">
          <Choice label="Appearance" value={state.progress.theme} options={{ system: 'Like the system', light: 'Light', dark: 'Dark' }} onChange={(theme) => remember({ theme })} />
        </Row>
        <Row title="Help and tips">
          <button onClick={() => remember({ seen: [] })}>Show them again</button>
        </Row>
        <Row title={`Version ${state.version.split('+')[0]}`} note={settings && `Your settings, sign-ins and workflows are kept in ${settings.home}`} />
      </Panel>
    </div>
  );
}
