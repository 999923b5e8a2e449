import { useState } from 'preact/hooks';
import type { Actions } from '../../common/actions';
import { call, type Result } from '../../common/api';
import { useAttempt, useLive, type State } from '../live';
import { AddForm, Choice, Panel, Problem, Row, Switch } from '../parts/basics';
import { ModelPanel } from '../parts/ModelPanel';
import { OwnBrowserGuide } from '../parts/OwnBrowser';

export type Remember = (changes: Partial<State['progress']>) => void;

type Browser = Result<'get_settings'>['browser'];

const BROWSERS: Record<Browser, string> = { managed: 'A separate browser', extension: 'My own, with an extension', attach: 'My own, by remote debugging' };
const BROWSER_NOTES: Record<Browser, string> = {
  managed: 'A separate one keeps your everyday tabs and sign-ins apart.',
  extension: 'AI apps work in tab groups of their own, signed in as you are.',
  attach: 'In Chrome 144 or later, first open chrome://inspect/#remote-debugging and switch it on.',
};

export function Settings({ state, remember }: { state: State; remember: Remember }) {
  const { value: settings, error, reload } = useLive(() => call('get_settings', {}));
  const profiles = useLive(async () => (await call('profile_list', {})).profiles);
  const change = useAttempt();
  const [guiding, setGuiding] = useState(false);
  const set = (changes: Actions['set_settings']['params']) => change.run(() => call('set_settings', changes)).finally(reload);
  const addProfile = (name: string) => change.run(() => call('profile_create', { name })).finally(profiles.reload);
  return (
    <div class="column">
      <Problem error={change.error ?? error} />
      {settings && (
        <Panel title="Browser" note="Changes apply to AI apps that have no tabs open, and to the rest once theirs are closed.">
          <Row title="Which browser" note={BROWSER_NOTES[settings.browser]}>
            <Choice<Browser> label="Which browser" value={guiding ? 'extension' : settings.browser} options={BROWSERS} onChange={(browser) => (browser === 'extension' ? setGuiding(true) : set({ browser }))} />
          </Row>
          {guiding && <OwnBrowserGuide onClose={() => (setGuiding(false), reload())} />}
          {settings.browser === 'managed' && (
            <>
              <Row title="Show it while it works" note="From the next time that it opens. It always shows when it needs you.">
                <Switch label="Show it while it works" on={settings.window !== 'headless'} onChange={(on) => set({ window: on ? '' : 'headless' })} />
              </Row>
              <Row title="Profile" note="Each profile has its own sign-ins, say one for work and one for home.">
                <Choice label="Profile" value={settings.profile} options={Object.fromEntries((profiles.value ?? []).map(({ name }) => [name, name]))} onChange={(profile) => set({ profile })} />
              </Row>
              <AddForm label="Name of a new profile" placeholder="work" button="Add a profile" onAdd={addProfile} />
              <details open={!!settings.chrome_path}>
                <summary>Use a particular browser program</summary>
                <Row title="Location" note={settings.chrome_path || 'Chrome, Brave, Edge or Chromium is found by itself.'}>
                  {settings.chrome_path && <button onClick={() => set({ chrome_path: '' })}>Find it for me</button>}
                </Row>
                <AddForm label="Location of the browser" placeholder="Where the program is" button="Use it" onAdd={(chrome_path) => set({ chrome_path })} />
              </details>
            </>
          )}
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
