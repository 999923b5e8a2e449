// The stored conversations.
import { useState } from 'preact/hooks';
import { useAttempt } from '../../studio/live';
import { Dialog, Problem } from '../../studio/parts/basics';
import { Icon } from '../../studio/parts/Icon';
import { call, type Result } from '../api';
import { OWN_MODEL } from './conversation';

const when = new Intl.DateTimeFormat(undefined, { dateStyle: 'medium', timeStyle: 'short' });

export function History({ chats, onOpen, onClose }: { chats: Result<'list_chats'>; onOpen(id: string): void; onClose(): void }) {
  const [doomed, setDoomed] = useState('');
  const { run, error } = useAttempt();
  return (
    <Dialog title="Conversations" onClose={onClose}>
      {!chats.conversations.length && <p class="note">There are none yet.</p>}
      <ul class="history">
        {chats.conversations.map(({ conversation, title, harness, updated }) => (
          <li key={conversation} class="bar">
            <button class="plain grow" onClick={() => (onOpen(conversation), onClose())}>
              <strong class="clip">{title}</strong>
              <span class="note clip">
                {harness !== OWN_MODEL && `${harness} · `}{conversation === chats.running ? 'working now' : when.format(new Date(updated))}
              </span>
            </button>
            {doomed === conversation ? (
              <button class="danger" onBlur={() => setDoomed('')} onClick={({ detail }) => detail > 1 || run(() => call('delete_chat', { conversation }))}>Delete for good</button>
            ) : (
              <button class="plain" aria-label={`Delete ${title}`} title="Delete" onClick={() => setDoomed(conversation)}><Icon name="remove" /></button>
            )}
          </li>
        ))}
      </ul>
      <Problem error={error} />
    </Dialog>
  );
}
