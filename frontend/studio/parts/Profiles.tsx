// The browser's profiles: choosing, adding and deleting one.
import { useState } from 'preact/hooks';
import { call } from '../../common/api';
import { useAttempt, useLive } from '../live';
import { AddForm, Choice, Problem, Row } from './basics';
import { FormDialog } from './forms';
import { Icon } from './Icon';

export function Profiles({ onChoose }: { onChoose(profile: string): Promise<unknown> }) {
  const { value: profiles = [], refresh } = useLive(async () => (await call('profile_list', {})).profiles, { every: 5000 });
  const { run, error } = useAttempt();
  const [doomed, setDoomed] = useState('');
  const chosen = profiles.find((profile) => profile.default)?.name ?? '';
  const options = Object.fromEntries(profiles.map(({ name }) => [name, name]));
  const add = (name: string) => run(() => call('profile_create', { name }).then(refresh));
  const remove = () => call('profile_delete', { name: doomed, close_tabs: true }).then(refresh);
  return (
    <>
      <Row title="Profile" note="Each profile has its own sign-ins, say one for work and one for home.">
        <Choice label="Profile" value={chosen} options={options} onChange={(name) => onChoose(name).then(refresh)} />
      </Row>
      <ul class="chips" aria-label="Other profiles">
        {profiles.map(({ name }) => name !== chosen && (
          <li key={name}>
            {name}
            <button class="plain" aria-label={`Delete the profile ${name}`} title="Delete" onClick={() => setDoomed(name)}>
              <Icon name="remove" />
            </button>
          </li>
        ))}
      </ul>
      <AddForm label="Name of a new profile" placeholder="Work" button="Add a profile" onAdd={add} />
      <Problem error={error} />
      {doomed && (
        <FormDialog title={`Delete the profile “${doomed}”?`} button="Delete it" onSubmit={remove} onClose={() => setDoomed('')}>
          <p>Its tabs are closed, and its sign-ins are gone for good.</p>
        </FormDialog>
      )}
    </>
  );
}
