// Runs the main job on this computer, and says where its report is.
import { useState } from 'preact/hooks';
import { call, type Result } from '../../common/api';
import { useAttempt } from '../live';
import { Panel, Row } from './basics';
import { Explanation, Problem } from './Problem';

const BADGES = { passed: ['good', 'Works'], failed: ['bad', 'Problem'], skipped: ['', 'Not tried'] };
/** How a problem starts in the report, which is for whoever helps. */
const TOOL_AND_CODE = /^\w+: [A-Z_]+: /;

export function SelfTest() {
  const [report, setReport] = useState<Result<'self_test'>>();
  const test = useAttempt();
  const start = () => {
    setReport(undefined);
    test.run(async () => setReport(await call('self_test', {})));
  };
  return (
    <Panel title="Test it on this computer">
      <p class="note">
        A browser opens and shops at the practice site, as your AI app would. It takes under a minute, and uses none of your logins.
      </p>
      {report?.steps.map(({ name, outcome, problem }) => (
        <Row key={name} title={name}
          note={problem && <Explanation error={{ code: 'RUN_HALTED', message: problem.replace(TOOL_AND_CODE, '') }} />}>
          <span class={`badge ${BADGES[outcome][0]}`}>{BADGES[outcome][1]}</span>
        </Row>
      ))}
      <p role="status">
        {report && <b>{report.passed ? 'Everything worked.' : 'Something did not work.'} </b>}
        {report && `The report is saved as ${report.path}. It holds nothing private, so you can send it to whoever helps you.`}
      </p>
      <Problem error={test.error} />
      <div class="bar">
        <button disabled={test.busy} onClick={start}>{test.busy ? 'Testing…' : 'Run a self-test'}</button>
      </div>
    </Panel>
  );
}
