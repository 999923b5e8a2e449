// Apps on other computers: their requests to connect, and the connections that they hold.
import { call, type Result } from '../../common/api';
import { useAttempt, useLive, type State } from '../live';
import { CopyButton, Panel, Problem, Row } from './basics';
import { Icon } from './Icon';

type Token = Result<'tokens_list'>['tokens'][number];

const COMMANDS = 'architect-tool tokens issue --label laptop\narchitect-tool mcp --http';

export function ConnectCard({ asked: { app, code, returns_to, read_only } }: { asked: State['connecting'][number] }) {
  const { run, error } = useAttempt();
  const allow = (readOnly: boolean) => run(() => call('tokens_approve', { code, read_only: readOnly }));
  return (
    <div class="card" role="group" aria-label={`Request ${code}`}>
      <Icon name="lock" />
      <div class="grow">
        <p>
          <strong>“{app}” asks to {read_only ? 'read' : 'use'} your browser from {returns_to}</strong>
        </p>
        <p>
          Allow it only if you began this yourself, and its page shows <b>{code}</b>.
        </p>
        <Problem error={error} />
      </div>
      <button onClick={() => run(() => call('tokens_deny', { code }))}>Refuse</button>
      {!read_only && <button onClick={() => allow(true)}>Only to look</button>}
      <button class="primary" onClick={() => allow(false)}>Allow</button>
    </div>
  );
}

function termsOf({ created, expires, expired, read_only, sites, allow_browser }: Token): string {
  const when = (stamp: string) => new Date(stamp).toLocaleString(undefined, { dateStyle: 'medium', timeStyle: 'short' });
  return [
    `Since ${when(created)}.`,
    expires && `${expired ? 'Ended' : 'Ends'} ${when(expires)}.`,
    read_only && 'It can only look.',
    sites?.length && `Only on ${sites.join(', ')}.`,
    allow_browser && 'It may bring its own browser.',
  ].filter(Boolean).join(' ');
}

export function Connections() {
  const { value: tokens, error, refresh } = useLive(async () => (await call('tokens_list', {})).tokens, { on: ['tokens'], every: 15_000 });
  const attempt = useAttempt();
  return (
    <Panel title="From other computers" note={tokens?.length ? 'Revoking one ends its work at once, and it cannot come back without asking you.' : tokens && 'No app on another computer has been let in.'}>
      <Problem error={attempt.error ?? error} />
      {tokens?.map((token) => (
        <Row key={token.id} title={token.label} note={termsOf(token)}>
          <button aria-label={`Revoke ${token.label}`} onClick={() => attempt.run(() => call('tokens_revoke', { id: token.id })).then(refresh)}>
            Revoke
          </button>
        </Row>
      ))}
      <details>
        <summary>Let one in (for experts)</summary>
        <p class="note">In a terminal, the first command makes a token for the app, and the second listens for it until you end it. An app that signs in by itself, as ChatGPT does, needs no token: it asks you here.</p>
        <div class="bar top">
          <pre class="grow">{COMMANDS}</pre>
          <CopyButton text={COMMANDS} what="the commands" />
        </div>
        <p class="note">Another computer reaches it only through a tunnel or over TLS. The manual has both, under “Beyond this machine”.</p>
      </details>
    </Panel>
  );
}
