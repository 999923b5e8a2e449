// The AI apps, each with its one switch.
import { call, type Result } from '../../common/api';
import { useAttempt } from '../live';
import { CopyButton, Empty, Row, Switch } from './basics';
import { Explanation, Problem } from './Problem';

export type App = Result<'list_apps'>['apps'][number];

/** Several apps start with the same letter. */
const MARKS: Record<string, [letters: string, hue: number]> = {
  'claude-desktop': ['CD', 20], 'claude-code': ['CC', 45], cursor: ['Cu', 230], windsurf: ['Wi', 170], continue: ['Co', 280],
  codex: ['Cx', 130], vscode: ['VS', 205], gemini: ['Ge', 255], zed: ['Ze', 320], opencode: ['OC', 90],
};

function Mark({ app }: { app: App }) {
  const [letters, hue] = MARKS[app.id] ?? [app.name.slice(0, 2), 0];
  return <span class="monogram tinted" style={{ '--hue': hue }} aria-hidden="true">{letters}</span>;
}

function Standing({ app }: { app: App }) {
  if (app.switched_off) return <>Switched off. It cannot use the browser.</>;
  const fault = { code: 'BAD_REQUEST', message: app.problem, hint: app.fix };
  if (app.problem) return <div class="toned warn"><Explanation error={fault} /></div>;
  if (app.state !== 'connected') return <>{app.settings_only ? 'Not connected. Only its settings were found.' : 'Not connected'}</>;
  if (!app.last_call) return <>Set up, but it has not called yet. {app.take_effect}</>;
  if (app.failure) return <span class="tone warn">Its last try did not work.</span>;
  if (!app.last_use) return <>Set up. It has called, but has not used the browser yet.</>;
  const when = new Date(app.last_use).toLocaleString(undefined, { dateStyle: 'medium', timeStyle: 'short' });
  return <span class="tone good">Connected. Last used {when}.</span>;
}

function AppRow({ app, onChanged }: { app: App; onChanged(): void }) {
  const { run, busy, error } = useAttempt();
  const set = (on: boolean) => run(() => call(on ? 'connect_app' : 'disconnect_app', { app: app.id })).then(onChanged);
  const isSetUp = app.state === 'connected' || app.state === 'needs_repair';
  return (
    <li>
      <Row title={app.name} note={<Standing app={app} />} lead={<Mark app={app} />}>
        {app.state === 'needs_repair' && !app.switched_off && <button onClick={() => set(true)}>Repair</button>}
        {isSetUp && app.switched_off && <button onClick={() => set(false)}>Remove its entry</button>}
        <Switch label={app.name} on={isSetUp && !app.switched_off} disabled={busy} onChange={set} />
      </Row>
      <Problem error={error ?? (isSetUp && !app.switched_off ? app.failure : undefined)} />
    </li>
  );
}

export function AppList({ apps, onChanged }: { apps?: App[]; onChanged(): void }) {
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
