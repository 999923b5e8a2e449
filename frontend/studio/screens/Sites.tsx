import { useState } from 'preact/hooks';
import type { Actions } from '../../common/actions';
import { call } from '../../common/api';
import { useAttempt, type State } from '../live';
import { Choice, Dialog, Panel, Problem, Row, Switch } from '../parts/basics';
import { Allowlist, ReadOnly, type SetPolicy } from '../parts/limits';
import { SignIn } from '../parts/SignIn';
import { readableSites, wholeSite } from '../sites';

type Mode = Actions['confirm_interaction_mode']['params']['mode'];

const MODES: Record<Mode, string> = { cdp_only: 'Click and type', js_first: 'Click, type and run scripts', denied: 'Only read', unset: 'Ask me again' };

const FIRST_MODES = { cdp_only: MODES.cdp_only, denied: MODES.denied };
const NOTES: Partial<Record<Mode, string>> = { denied: 'This covers its subdomains, unless they are listed here.' };

/** Takes a site that nobody has asked about yet. */
function AddSite({ onAdd }: { onAdd(domain: string, mode: Mode): Promise<boolean> }) {
  const [text, setText] = useState('');
  const [mode, setMode] = useState<Mode>('cdp_only');
  const submit = async (event: Event) => {
    event.preventDefault();
    if (text.trim() && (await onAdd(text.trim(), mode))) setText('');
  };
  return (
    <form class="bar" onSubmit={submit}>
      <input
        class="grow"
        aria-label="Site to add"
        placeholder="example.com"
        value={text}
        spellcheck={false}
        onInput={(event) => setText(event.currentTarget.value)}
      />
      <Choice<Mode> label="What may be done there" value={mode} options={FIRST_MODES} onChange={setMode} />
      <button>Add site</button>
    </form>
  );
}

function standingOf({ allowlist, read_only }: State['policy']): string {
  const opening = allowlist.length ? 'Only the allowed sites, listed under Limits, can be opened.' : 'Any site can be opened and read.';
  return read_only ? `${opening} “Read-only” is on, so nothing can be clicked or typed, whatever is set here.` : opening;
}

function Permissions({ policy }: { policy: State['policy'] }) {
  const { modes, every_site } = policy;
  const { run, error } = useAttempt();
  const [trusting, setTrusting] = useState('');
  const set = (domain: string, mode: Mode) => run(() => call('confirm_interaction_mode', { domain, mode }));
  const options = every_site ? { ...MODES, unset: 'Like every site' } : MODES;
  const elsewhere = every_site
    ? 'AI apps click and type without asking, except on sites that are set to “Only read”.'
    : 'Otherwise you are asked before the first click on a new site.';
  return (
    <Panel title="What AI apps may do on each site" note={standingOf(policy)}>
      <Row title="Allow on every site" note={elsewhere}>
        <Switch label="Allow on every site" on={every_site} onChange={(on) => run(() => call('set_policy', { every_site: on }))} />
      </Row>
      {Object.entries(modes).map(([domain, mode]) => (
        <Row key={domain} title={readableSites(domain)} note={NOTES[mode as Mode]}>
          <Choice
            label={`Permission for ${readableSites(domain)}`}
            value={mode as Mode}
            options={options}
            onChange={(next) => (next === 'js_first' ? setTrusting(domain) : set(domain, next))}
          />
        </Row>
      ))}
      <AddSite onAdd={(typed, mode) => run(async () => call('confirm_interaction_mode', { domain: wholeSite(typed), mode }))} />
      <Problem error={error} />
      {trusting && (
        <Dialog title={`Allow scripts on ${readableSites(trusting)}?`} onClose={() => setTrusting('')}>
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
      <Row title="Always ask me directly" note="Otherwise an AI app can allow itself a site, by saying that you agreed in your chat.">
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
      <Permissions policy={state.policy} />
      <Limits policy={state.policy} />
      <Panel title="Your sign-ins">
        <SignIn browser={state.browser} />
      </Panel>
    </div>
  );
}
