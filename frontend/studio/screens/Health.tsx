import { call } from '../../common/api';
import { useAttempt, useHealth } from '../live';
import { Panel, Problem, Row } from '../parts/basics';
import { Icon } from '../parts/Icon';
import { SelfTest } from '../parts/SelfTest';

const ORDER = ['failed', 'warning', 'ok'];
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
        {checks && [...checks].sort((a, b) => ORDER.indexOf(a.level) - ORDER.indexOf(b.level)).map(({ id, title, level, message, fix, repair: app }) => (
          <Row
            key={id}
            title={title}
            lead={<span class={`tone ${LEVELS[level][0]}`}><Icon name={level === 'ok' ? 'check' : 'warn'} /></span>}
            note={<>{message} {fix && <b>{fix.replace(/ in Studio(, or run: .*)?\.?$/, '.')}</b>}</>}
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
