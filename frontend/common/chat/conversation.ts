// The conversation that is showing, kept in step with the daemon.
import { useRef } from 'preact/hooks';
import { useLive } from '../../studio/live';
import { call, type Result } from '../api';

export type View = Result<'get_chat'>;
export type Part = View['parts'][number];

/** The daemon's name for the person's own model, which means nothing to them. */
export const OWN_MODEL = 'Built-in';

/** Adds what has changed to what is known. */
export function merged(known: View | undefined, news: View): View {
  if (known?.conversation !== news.conversation) return news;
  if (news.revision <= known.revision) return known;
  const parts = [...known.parts];
  for (const part of news.parts) parts[part.index] = part;
  return { ...news, parts };
}

export function useConversation(id: string) {
  const known = useRef<View>(undefined);
  return useLive(async () => {
    if (!id) return undefined;
    const news = await call('get_chat', { conversation: id, after: known.current?.revision });
    return (known.current = merged(known.current, news));
  }, { on: ['chat'] });
}
