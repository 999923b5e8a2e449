// The chat with an agent, as Studio and the side panel show it.
import type { ComponentChildren } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { useAttempt, useLive } from '../../studio/live';
import { Choice, Dialog, Empty, Problem, Row, Switch } from '../../studio/parts/basics';
import { Icon } from '../../studio/parts/Icon';
import { ModelDialog, ModelPanel } from '../../studio/parts/ModelPanel';
import type { Actions } from '../actions';
import { call, type Result } from '../api';
import { Composer } from './Composer';
import { useConversation } from './conversation';
import { History } from './History';
import { useKept } from './kept';
import type { Mode } from './modes';
import { Transcript, type Sequels } from './Transcript';

interface Props {
  /** Says in which tabs a message is meant, at the moment when it is sent. */
  where?(): Promise<Partial<Actions['send_chat']['params']>>;
  /** Goes above the message box. */
  aside?: ComponentChildren;
  /** More rows for the options. */
  options?: ComponentChildren;
}

function Showing({ id, ...sequels }: { id: string } & Sequels) {
  const { value: view, error } = useConversation(id);
  if (view) return <Transcript view={view} {...sequels} />;
  if (id) return <div class="transcript"><Problem error={error} /></div>;
  return (
    <Empty icon="chat" title="What shall we do?">
      <p>The assistant reads pages and compares them. With “Click and type” it also acts for you, and writes documents.</p>
    </Empty>
  );
}

function Options({ agents, onChange, onClose, children }: { agents: Result<'list_harnesses'>; onChange(): void; onClose(): void; children?: ComponentChildren }) {
  const { run, error } = useAttempt();
  return (
    <Dialog title="Chat options" onClose={onClose}>
      <Row title="Approve browser actions in advance" note="An agent no longer asks before each one. You are still asked before it first acts on a site.">
        <Switch label="Approve browser actions in advance" on={agents.approve_browser} onChange={(approve_browser) => run(() => call('set_chat_options', { approve_browser })).then(onChange)} />
      </Row>
      {children}
      <Problem error={error} />
      <ModelPanel onChange={onChange} />
    </Dialog>
  );
}

export function Chat({ where, aside, options }: Props) {
  const agents = useLive(() => call('list_harnesses', {}), { every: 10_000 });
  const chats = useLive(() => call('list_chats', {}), { on: ['chat'] });
  // "latest" is for a window that has kept nothing, and "" a new conversation.
  const [kept, keep] = useKept<string>('conversation', 'latest');
  const [wanted, want] = useKept<string>('agent', '');
  const [mode, setMode] = useKept<Mode>('mode', 'plan', sessionStorage);
  const [verdict, setVerdict] = useState('');
  const [open, setOpen] = useState<'history' | 'options' | 'model'>();
  const { conversations = [], running } = chats.value ?? {};
  const heading = conversations.find(({ conversation }) => kept === 'latest' || conversation === kept);
  const id = heading?.conversation ?? '';
  useEffect(() => void (chats.value && kept === 'latest' && keep(id)), [chats.value]);
  useEffect(() => void (heading && want(heading.harness)), [id]);

  const error = agents.error ?? chats.error;
  if (!agents.value || !chats.value) return <Problem error={error} />;
  const { harnesses } = agents.value;
  const agent = harnesses.find(({ name }) => name === wanted) ?? harnesses.find(({ problem }) => !problem) ?? harnesses.at(0);
  const titles = Object.fromEntries(harnesses.map(({ name, title }) => [name, title]));
  const send = async (message: string, chosen = mode) => {
    setMode(chosen);
    setVerdict('');
    const params = { ...(await where?.()), message, mode: chosen, harness: agent?.name, conversation: id };
    const { conversation } = await call('send_chat', params);
    await chats.refresh();
    keep(conversation);
  };
  return (
    <section class="chat" aria-label="Chat">
      <div class="bar">
        {agent && <Choice label="Agent" value={agent.name} options={titles} onChange={want} />}
        <span class="grow" />
        <button class="plain" aria-label="New conversation" title="New conversation" onClick={() => keep('')}><Icon name="add" /></button>
        <button class="plain" aria-label="Conversations" title="Conversations" onClick={() => setOpen('history')}><Icon name="history" /></button>
        <button class="plain" aria-label="Chat options" title="Chat options" onClick={() => (agents.reload(), setOpen('options'))}><Icon name="settings" /></button>
      </div>
      {agent?.warning && <p class="card caution" role="note"><Icon name="warn" />{agent.warning}</p>}
      {verdict && <p class="note" role="status">{verdict}</p>}
      <Problem error={error ?? (agent?.problem ? { code: 'BAD_REQUEST', message: agent.problem } : undefined)} />
      {agent || id ? (
        <Showing key={id} id={id} send={running ? undefined : send} changeModel={() => setOpen('model')} />
      ) : (
        <Empty icon="chat" title="The assistant needs a model">
          <p>Nothing is sent to one until you set it up. If you install OpenCode, OpenClaw or Hermes, it appears here by itself.</p>
          <button class="primary" onClick={() => setOpen('model')}>Set up a model</button>
        </Empty>
      )}
      {running && running !== id && (
        <p class="card calm">
          <span class="grow">The assistant is working in another conversation.</span>
          <button onClick={() => keep(running)}>Show it</button>
        </p>
      )}
      {(agent || id) && <Composer isRunning={!!running} mode={mode} onMode={setMode} onSend={send}>{aside}</Composer>}
      {open === 'history' && <History chats={chats.value} onOpen={keep} onClose={() => setOpen(undefined)} />}
      {open === 'model' && <ModelDialog onWorks={setVerdict} onClose={() => (setOpen(undefined), agents.reload())} />}
      {open === 'options' && <Options agents={agents.value} onChange={agents.reload} onClose={() => setOpen(undefined)}>{options}</Options>}
    </section>
  );
}
