// What an agent in the side panel needs the person for, such as a sign-in. In Studio these are on every screen.
import { call } from '../common/api';
import { useAttempt, useLive } from '../studio/live';
import { Problem } from '../studio/parts/basics';

export function Handovers({ session }: { session: string }) {
  const { value: state } = useLive(() => call('studio_state', {}), { on: ['cards', 'run'] });
  const { run, error } = useAttempt();
  return (
    <div class="cards" aria-live="polite">
      {state?.handovers.filter((one) => one.session === session).map(({ run_id, message }) => (
        <div class="card question" key={run_id}>
          <p><strong>The assistant needs you</strong><q>{message}</q></p>
          <div class="bar">
            <button class="primary" onClick={() => run(() => call('resume_run', { run_id }))}>I’m done</button>
            <button onClick={() => run(() => call('stop_run', { run_id }))}>Cancel</button>
          </div>
        </div>
      ))}
      <Problem error={error} />
    </div>
  );
}
