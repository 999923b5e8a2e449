// Opens the browser, and shows which sites look signed in.
import { call } from '../../common/api';
import { useAttempt, useHealth, useLive, type State } from '../live';
import { Empty, Problem } from './basics';
import { Icon } from './Icon';

export function SignIn({ browser }: { browser: State['browser'] }) {
  const { run, busy, error } = useAttempt();
  const sites = useLive(async () => (await call('signed_in_sites', {})).sites, { every: 1500 }).value ?? [];
  const health = useHealth();
  const missing = health.value?.find((check) => check.id === 'browser' && check.level === 'failed');
  const open = () => run(() => call('open_browser', {}));
  if (missing) {
    return (
      <Empty icon="browser" title="A browser is needed">
        <p>{`${missing.message} ${missing.fix}`}</p>
        <button onClick={health.reload}>Look again</button>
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
              {site}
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
