// What is waiting for the person, above whichever screen is showing.
import type { ComponentChildren } from 'preact';
import { useState } from 'preact/hooks';
import type { Actions } from '../../common/actions';
import { call } from '../../common/api';
import { useAttempt, type State } from '../live';
import { whoIs } from '../wording';
import { PausedCard } from '../workflows/PausedCard';
import { Problem } from './basics';
import { ConnectCard } from './Connections';
import { Icon } from './Icon';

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
            <span>{question.text}</span>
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

export function Cards({ state, children }: { state: State; children?: ComponentChildren }) {
  const { run, error } = useAttempt();
  return (
    <div class="cards" aria-live="polite">
      {state.policy.stopped && (
        <div class="card bad">
          <Icon name="stop" />
          <p class="grow">
            <strong>Everything is stopped.</strong> Your AI apps can do nothing in the browser until you press Resume.
          </p>
        </div>
      )}
      {state.notices.length > 0 && (
        <div class="card">
          <Icon name="warn" />
          <p class="grow">{state.notices.map(({ text, time }) => <span key={time}>{text}</span>)}</p>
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
              {whoIs(client, client === 'cli' ? 'owner' : 'agent', state.names).replace(/^You$/, 'Your command')} needs you{site && ` on ${site}`}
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
    </div>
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
      <Problem error={error} />
      <button class={stopped ? 'primary' : 'danger'} aria-disabled={stopped && justStopped} onClick={press} onKeyDown={(event) => event.repeat && event.key === 'Enter' && event.preventDefault()}>
        <Icon name={stopped ? 'play' : 'stop'} />
        {stopped ? 'Resume' : 'Stop'}
      </button>
    </>
  );
}
