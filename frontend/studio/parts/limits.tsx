// The limits that both Studio and the extension's popup set.
import type { Actions } from '../../common/actions';
import { call } from '../../common/api';
import { useAttempt } from '../live';
import { readableSites, wholeSite } from '../sites';
import { AddForm, Problem, Row, Switch } from './basics';
import { Icon } from './Icon';

export type SetPolicy = (changes: Actions['set_policy']['params']) => Promise<boolean>;

export function ReadOnly({ on, set }: { on: boolean; set: SetPolicy }) {
  return (
    <Row title="Read-only" note="AI apps can open and read pages, but not click or type on any site.">
      <Switch label="Read-only" on={on} onChange={(read_only) => set({ read_only })} />
    </Row>
  );
}

export function Allowlist({ sites, set }: { sites: string[]; set: SetPolicy }) {
  const { run, error } = useAttempt();
  const add = (site: string) => run(async () => call('set_policy', { allowlist: [...sites, wholeSite(site)] }));
  return (
    <>
      <Row title="Allowed sites" note={sites.length ? 'No other site can be opened.' : 'The list is empty, so any site can be opened. Add one to allow only those listed.'} />
      <ul class="chips">
        {sites.map((site) => (
          <li key={site}>
            {readableSites(site)}
            <button class="plain" aria-label={`Remove ${readableSites(site)}`}
              onClick={() => set({ allowlist: sites.filter((other) => other !== site) })}>
              <Icon name="close" />
            </button>
          </li>
        ))}
      </ul>
      <AddForm label="Site to add to the list" placeholder="example.com" button="Add to the list" onAdd={add} />
      <Problem error={error} />
    </>
  );
}
