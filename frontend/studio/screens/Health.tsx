import { call } from '../../common/api';
import { useAttempt, useHealth, type Check } from '../live';
import { Panel, Problem, Row } from '../parts/basics';
import { failureOf, CheckMends } from '../parts/Checks';
import { Icon } from '../parts/Icon';
import { Explanation } from '../parts/Problem';
import { SelfTest } from '../parts/SelfTest';

const ORDER = ['failed', 'warning', 'ok'];
const worstFirst = (a: Check, b: Check) => ORDER.indexOf(a.level) - ORDER.indexOf(b.level);
const LEVELS = { ok: ['good', 'Fine'], warning: ['warn', 'Notice'], failed: ['bad', 'Problem'] };

export function Health() {
  const { value: checks, error, reload } = useHealth();
  const repair = useAttempt();
  const recheck = useAttempt();
  const failed = checks?.some(({ level, repair }) => level === 'failed' || repair);
  const settled = checks?.every(({ level }) => level === 'ok') ? 'Architect Tool is ready to work' : 'Almost ready';
  return (
    <div class="column">
      <Panel title={!checks ? 'Checking…' : failed ? 'Something needs your attention' : settled}>
        {checks && [...checks].sort(worstFirst).map(({ id, title, level, repair: app }, at, sorted) => (
          <Row
            key={id}
            title={title}
            lead={<span class={`tone ${LEVELS[level][0]}`}><Icon name={level === 'ok' ? 'check' : 'warn'} /></span>}
            note={<><Explanation error={failureOf(sorted[at])} /><CheckMends check={sorted[at]} /></>}
          >
            {app && <button onClick={() => repair.run(() => call('connect_app', { app })).then(reload)}>Repair</button>}
            <span class={`badge ${LEVELS[level][0]}`}>{LEVELS[level][1]}</span>
          </Row>
        ))}
        <Problem error={error ?? repair.error ?? recheck.error} />
        <div class="bar">
          <button disabled={recheck.busy} onClick={() => recheck.run(() => call('check_health', { afresh: true })).then(reload)}>
            Check again
          </button>
        </div>
      </Panel>
      <SelfTest />
    </div>
  );
}
