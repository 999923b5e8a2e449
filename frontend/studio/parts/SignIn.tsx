// Opens the browser, and shows which sites look signed in.
import { useState } from 'preact/hooks';
import { call } from '../../common/api';
import { useAttempt, useHealth, useLive, type State } from '../live';
import { readableSites } from '../sites';
import { Empty, Problem, Row } from './basics';
import { CheckMends, failureOf } from './Checks';
import { Icon } from './Icon';
import { OwnBrowserGuide, useExtension } from './OwnBrowser';
import { Explanation } from './Problem';

function SeparateBrowser({ browser }: { browser: State['browser'] }) {
  const { run, busy, error } = useAttempt();
  const sites = useLive(async () => (await call('signed_in_sites', {})).sites, { every: 1500 }).value ?? [];
  const health = useHealth();
  const missing = health.value?.find((check) => check.id === 'browser' && check.level === 'failed');
  const open = () => run(() => call('open_browser', {}));
  if (missing) {
    return (
      <Empty icon="browser" title="A browser is needed">
        <Explanation error={failureOf(missing)} />
        <CheckMends check={missing} otherwise={<button onClick={health.reload}>Look again</button>} />
      </Empty>
    );
  }
  if (browser === 'signing_in') {
    return (
      <Empty icon="lock" title="The browser is all yours">
        <p>No AI app can see or control it now. Sign in, then come back here.</p>
        <button class="primary" disabled={busy} onClick={open}>
          I’m signed in
        </button>
        <Problem error={error} />
      </Empty>
    );
  }
  return (
    <div class="stack">
      <div class="bar">
        <button class={browser === 'visible' ? '' : 'primary'} aria-disabled={busy} onClick={() => busy || open()}>
          <Icon name="browser" />
          {busy ? 'Opening…' : 'Open the browser'}
        </button>
      </div>
      <Problem error={error} />
      <div aria-live="polite">
        <p class="note">{sites.length ? 'These look signed in:' : 'Sites appear here as you sign in to them.'}</p>
        <ul class="chips">
          {sites.map((site) => (
            <li key={site} class="tone good">
              <Icon name="check" />
              {readableSites(site)}
            </li>
          ))}
        </ul>
      </div>
      <div class="row">
        <p class="note grow">Does a site, such as Google, say that the browser is not secure?</p>
        <button onClick={() => run(() => call('sign_in', {}))}>Sign in another way</button>
      </div>
    </div>
  );
}

export function SignIn({ browser }: { browser: State['browser'] }) {
  const { value: link, refresh } = useExtension();
  const [guiding, setGuiding] = useState(false);
  const { run, error } = useAttempt();
  return (
    <div class="stack">
      {link?.selected ? (
        <Row title="Your own browser is used" note={link.connected ? 'Wherever you are signed in there, your AI app is too.' : 'It is closed, or its extension is not connected.'}>
          {!link.connected && <button onClick={() => setGuiding(true)}>Set it up</button>}
          <button onClick={() => run(() => call('set_settings', { browser: 'managed' })).then(refresh)}>Use a separate one</button>
        </Row>
      ) : (
        <>
          <SeparateBrowser browser={browser} />
          <div class="row">
            <p class="note grow">Already signed in, in the Chrome, Edge or Brave that you use every day?</p>
            <button onClick={() => setGuiding(true)}>Use my own browser</button>
          </div>
        </>
      )}
      <Problem error={error} />
      {guiding && <OwnBrowserGuide onClose={() => setGuiding(false)} />}
    </div>
  );
}
