// What is waiting for the person, above whichever screen is showing.
import type { ComponentChildren } from 'preact';
import { useState } from 'preact/hooks';
import type { Actions } from '../../common/actions';
import { call } from '../../common/api';
import { useAttempt, type Check, type State } from '../live';
import { usePlace } from '../place';
import { readableSites } from '../sites';
import { siteOf, whoIs } from '../wording';
import { PausedCard } from '../workflows/PausedCard';
import { FailedCard } from './Checks';
import { ConnectCard } from './Connections';
import { Icon } from './Icon';
import { Explanation, Problem } from './Problem';

export function PermissionCards({ state }: { state: State }) {
  const { run, error } = useAttempt();
  // The next card takes an answered one's place, where a second click would answer it unread.
  const [justAnswered, setJustAnswered] = useState(false);
  const answer = (action: string, params: object) => {
    setJustAnswered(true);
    setTimeout(() => setJustAnswered(false), 800);
    return run(() => call(action as keyof Actions, params));
  };
  const asker = (client: string) => (client === 'studio' || client === 'schedule' ? 'A workflow' : whoIs(client, 'agent', state.names));
  return (
    <>
      {state.cards.map(({ subject = '', domain, mode, client, question }, index, { length }) => (
        <div class="card permission" key={subject + domain + mode}>
          <Icon name="lock" />
          <p class="grow">
            <strong>{asker(client)} asks for permission{length > 2 && ` (${index + 1} of ${length})`}</strong>
            <span>{readableSites(question.text)}</span>
          </p>
          <div class="bar">
            {[...question.choices].reverse().map(({ label, action, params, refuses }) => (
              <button
                key={label}
                class={label === question.choices[0].label ? 'primary' : refuses ? '' : 'plain'}
                aria-disabled={justAnswered}
                onClick={({ detail }) => detail > 1 || justAnswered || answer(action, params)}
              >
                {label}
              </button>
            ))}
          </div>
        </div>
      ))}
      <Problem error={error} />
    </>
  );
}

export function Cards({ state, failed = [], children }: { state: State; failed?: Check[]; children?: ComponentChildren }) {
  const { run, error } = useAttempt();
  const { watching } = usePlace().place;
  const taken = state.sessions.flatMap(({ tabs }) => tabs).filter(({ id, taken_over }) => taken_over && id !== watching);
  return (
    <section class="cards" aria-label="Waiting for you" aria-live="polite">
      {state.policy.stopped && (
        <div class="card bad">
          <Icon name="stop" />
          <p class="grow">
            <strong>Everything is stopped.</strong> Your AI apps can do nothing in the browser until you press Resume.
          </p>
        </div>
      )}
      {failed.map((check) => <FailedCard key={check.id} check={check} />)}
      {taken.map(({ id, title, url }) => (
        <div class="card calm" key={id}>
          <Icon name="hand" />
          <p class="grow">You have taken over “<bdi>{title || siteOf(url)}</bdi>”. Work there waits for you.</p>
          <button class="primary" onClick={() => run(() => call('hand_back', { tab: id }))}>Hand back</button>
        </div>
      ))}
      {state.notices.length > 0 && (
        <div class="card">
          <Icon name="warn" />
          <div class="grow">
            {state.notices.map(({ text, time }) => <Explanation key={time} error={{ code: 'BAD_REQUEST', message: text }} />)}
          </div>
          <button onClick={() => run(() => call('dismiss_notices', {}))}>OK</button>
        </div>
      )}
      {state.browser === 'signing_in' && (
        <div class="card">
          <Icon name="lock" />
          <p class="grow">AI apps are waiting while you sign in.</p>
          <button onClick={() => run(() => call('open_browser', {}))}>Let them go on</button>
        </div>
      )}
      {state.handovers.map(({ run_id, client, message, site }) => (
        <div class="card" key={run_id}>
          <Icon name="hand" />
          <p class="grow">
            <strong>
              {whoIs(client, client === 'cli' ? 'owner' : 'agent', state.names).replace(/^You$/, 'Your command')} needs you
              {site && ` on ${readableSites(site)}`}
            </strong>
            <q>{message}</q>
          </p>
          <button onClick={() => run(() => call('stop_run', { run_id }))}>Cancel</button>
          <button class="primary" onClick={() => run(() => call('resume_run', { run_id }))}>
            I’m done
          </button>
        </div>
      ))}
      <PermissionCards state={state} />
      {state.connecting.map((asked) => <ConnectCard key={asked.code} asked={asked} />)}
      {state.runs.map((one) => one.status === 'paused' && <PausedCard key={one.run_id + one.since} run={one} />)}
      {children}
      <Problem error={error} />
    </section>
  );
}

export function StopButton({ stopped }: { stopped: boolean }) {
  const { run, error } = useAttempt();
  const [justStopped, setJustStopped] = useState(false);
  // Resume takes the place of Stop, where the second half of a double-click would press it.
  const press = () => {
    if (stopped) return justStopped || run(() => call('clear_emergency_stop', {}));
    setJustStopped(true);
    setTimeout(() => setJustStopped(false), 1500);
    return run(() => call('emergency_stop', {}));
  };
  return (
    <>
      <Problem error={error} mends={{ resume: undefined }} />
      <button class={stopped ? 'primary' : 'danger'} aria-disabled={stopped && justStopped} onClick={press} onKeyDown={(event) => event.repeat && event.key === 'Enter' && event.preventDefault()}>
        <Icon name={stopped ? 'play' : 'stop'} />
        {stopped ? 'Resume' : 'Stop'}
      </button>
    </>
  );
}
