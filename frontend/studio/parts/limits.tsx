// The limits that both Studio and the extension's popup set.
import type { Actions } from '../../common/actions';
import { AddForm, Row, Switch } from './basics';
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
  return (
    <>
      <Row title="Allowed sites" note={sites.length ? 'No other site can be opened.' : 'The list is empty, so any site can be opened. Add one to allow only those listed.'} />
      <ul class="chips">
        {sites.map((site) => (
          <li key={site}>
            {site}
            <button class="plain" aria-label={`Remove ${site}`} onClick={() => set({ allowlist: sites.filter((other) => other !== site) })}>
              <Icon name="close" />
            </button>
          </li>
        ))}
      </ul>
      <AddForm label="Site to add to the list" placeholder="example.com" button="Add to the list" onAdd={(site) => set({ allowlist: [...sites, site] })} />
    </>
  );
}
