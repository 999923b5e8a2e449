// The AI apps, each with its one switch.
import { call, type Result } from '../../common/api';
import { useAttempt } from '../live';
import { CopyButton, Empty, Problem, Row, Switch } from './basics';

export type App = Result<'list_apps'>['apps'][number];

function Standing({ app }: { app: App }) {
  if (app.switched_off) return <>Switched off. It cannot use the browser.</>;
  if (app.problem) return <span class="tone warn">{`${app.problem} ${app.fix ?? ''}`}</span>;
  if (app.state !== 'connected') return <>{app.settings_only ? 'Not connected. Only its settings were found.' : 'Not connected'}</>;
  if (!app.last_call) return <>Set up, but it has not called yet. {app.take_effect}</>;
  return <span class="tone good">Connected. Last used {new Date(app.last_call).toLocaleString(undefined, { dateStyle: 'medium', timeStyle: 'short' })}.</span>;
}

function AppRow({ app, onChanged }: { app: App; onChanged(id: string): void }) {
  const { run, busy, error } = useAttempt();
  const set = (on: boolean) => run(() => call(on ? 'connect_app' : 'disconnect_app', { app: app.id })).then(() => onChanged(app.id));
  const isSetUp = app.state === 'connected' || app.state === 'needs_repair';
  return (
    <li>
      <Row title={app.name} note={<Standing app={app} />} lead={<span class="monogram" aria-hidden="true">{app.name[0]}</span>}>
        {app.state === 'needs_repair' && !app.switched_off && <button onClick={() => set(true)}>Repair</button>}
        {isSetUp && app.switched_off && <button onClick={() => set(false)}>Remove its entry</button>}
        <Switch label={app.name} on={isSetUp && !app.switched_off} disabled={busy} onChange={set} />
      </Row>
      <Problem error={error} />
    </li>
  );
}

export function AppList({ apps, onChanged }: { apps?: App[]; onChanged(id: string): void }) {
  if (!apps) return <p class="note">Looking for AI apps…</p>;
  const found = apps.filter((app) => app.installed);
  const others = apps.filter((app) => !app.installed);
  return (
    <>
      <ul class="rows">
        {found.map((app) => (
          <AppRow key={app.id} app={app} onChanged={onChanged} />
        ))}
      </ul>
      {!found.length && (
        <Empty icon="apps" title="No AI app was found on this computer">
          <p>Install one, and it appears here by itself. Claude Desktop is the easiest to start with.</p>
        </Empty>
      )}
      {others.length > 0 && (
        <details open={!found.length}>
          <summary>{found.length ? 'Get another AI app' : 'How to get one'}</summary>
          {others.map((app) => (
            <Row key={app.id} title={app.name} note={app.install_guide} />
          ))}
        </details>
      )}
      <details>
        <summary>Set up by hand (for experts)</summary>
        <p class="note">Most apps that speak MCP take this in their settings.</p>
        <div class="bar top">
          <pre class="grow">{apps[0].snippet}</pre>
          <CopyButton text={apps[0].snippet} what="the settings" />
        </div>
      </details>
    </>
  );
}
