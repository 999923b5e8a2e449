import { useState } from 'preact/hooks';
import type { Actions } from '../../common/actions';
import { call } from '../../common/api';
import { useAttempt, type State } from '../live';
import { AddForm, Choice, Dialog, Panel, Problem, Row, Switch } from '../parts/basics';
import { Allowlist, ReadOnly, type SetPolicy } from '../parts/limits';
import { SignIn } from '../parts/SignIn';

type Mode = Actions['confirm_interaction_mode']['params']['mode'];

const MODES: Record<Mode, string> = { cdp_only: 'Click and type', js_first: 'Click, type and run scripts', denied: 'Only read', unset: 'Ask me again' };

function Permissions({ modes }: { modes: State['policy']['modes'] }) {
  const { run, error } = useAttempt();
  const [trusting, setTrusting] = useState('');
  const set = (domain: string, mode: Mode) => run(() => call('confirm_interaction_mode', { domain, mode }));
  return (
    <Panel title="What AI apps may do on each site" note="Any site can be opened and read. You are asked before the first click on a new one.">
      {Object.entries(modes).map(([domain, mode]) => (
        <Row key={domain} title={domain}>
          <Choice label={`Permission for ${domain}`} value={mode as Mode} options={MODES} onChange={(next) => (next === 'js_first' ? setTrusting(domain) : set(domain, next))} />
        </Row>
      ))}
      <AddForm label="Site to allow clicking and typing on" placeholder="example.com" button="Allow clicking and typing" onAdd={(domain) => set(domain, 'cdp_only')} />
      <Problem error={error} />
      {trusting && (
        <Dialog title={`Allow scripts on ${trusting}?`} onClose={() => setTrusting('')}>
          <p>Scripts can change anything there, and can see the site’s secrets: its cookies, stored data and passwords.</p>
          <form method="dialog" class="bar end">
            <button autofocus>Cancel</button>
            <button class="primary" onClick={() => set(trusting, 'js_first')}>
              Allow scripts
            </button>
          </form>
        </Dialog>
      )}
    </Panel>
  );
}

function Limits({ policy }: { policy: State['policy'] }) {
  const { run, error } = useAttempt();
  const set: SetPolicy = (changes) => run(() => call('set_policy', changes));
  return (
    <Panel title="Limits">
      <ReadOnly on={policy.read_only} set={set} />
      <Row title="Always ask me directly" note="Otherwise an AI app may pass on the yes that you gave it in your chat.">
        <Switch label="Always ask me directly" on={policy.approvals === 'owner'} onChange={(on) => set({ approvals: on ? 'owner' : 'agent' })} />
      </Row>
      <Row title="Let AI apps use my tabs" note="Otherwise they use only tabs that they opened, or that you share.">
        <Switch label="Let AI apps use my tabs" on={policy.share_tabs} onChange={(share_tabs) => set({ share_tabs })} />
      </Row>
      <Allowlist sites={policy.allowlist} set={set} />
      <Problem error={error} />
    </Panel>
  );
}

export function Sites({ state }: { state: State }) {
  return (
    <div class="column">
      <Permissions modes={state.policy.modes} />
      <Limits policy={state.policy} />
      <Panel title="Your sign-ins">
        <SignIn browser={state.browser} />
      </Panel>
    </div>
  );
}
