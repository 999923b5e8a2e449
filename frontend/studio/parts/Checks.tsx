// What a check of the health list says, and the buttons that mend it.
import type { ComponentChildren } from 'preact';
import { call } from '../../common/api';
import { useAttempt, type Check } from '../live';
import { troubleOf, type Failure } from '../trouble';
import { Icon } from './Icon';
import { Explanation, MendButton, Problem } from './Problem';

/** A fix is written for `doctor` too, which is not in Studio. */
export const failureOf = ({ message, fix = '' }: Check): Failure =>
  ({ code: 'BROWSER_UNAVAILABLE', message, hint: fix.replace(/ in Studio(, or run: .*)?\.?$/, '.') });

/** The buttons that mend a check on the spot. It is `otherwise` for one that has none. */
export function CheckMends({ check, otherwise }: { check: Check; otherwise?: ComponentChildren }) {
  const { run, error } = useAttempt();
  const trouble = troubleOf(failureOf(check));
  const hasWrongPlace = check.id === 'browser' && !!check.fix?.startsWith('Correct or clear');
  const findOne = () => run(() => call('set_settings', { chrome_path: '' }));
  if (!trouble.file && !hasWrongPlace) return <>{otherwise}</>;
  return (
    <div class="bar wrap mends">
      {trouble.file && <MendButton trouble={trouble} />}
      {check.id === 'settings' && trouble.file === 'config.jsonc' && (
        <button class={check.has_good_copy ? 'primary' : ''} onClick={() => run(() => call('restore_settings', {}))}>
          {check.has_good_copy ? 'Go back to the last good one' : 'Set it aside, and start with the default settings'}
        </button>
      )}
      {hasWrongPlace && <button class="primary" onClick={findOne}>Find one for me</button>}
      <Problem error={error} />
    </div>
  );
}

/** A failed check keeps AI apps from working, so it is shown above every screen. */
export function FailedCard({ check }: { check: Check }) {
  return (
    <div class="card bad wraps" role="group" aria-label={`Problem: ${check.title}`}>
      <Icon name="warn" />
      <div class="grow">
        <strong>Your AI apps cannot work just now.</strong>
        <Explanation error={failureOf(check)} />
      </div>
      <CheckMends check={check} otherwise={<MendButton trouble={{ mend: 'health' }} />} />
    </div>
  );
}
