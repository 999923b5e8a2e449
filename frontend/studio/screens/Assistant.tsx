import { useEffect, useRef } from 'preact/hooks';
import { Chat } from '../../common/chat/Chat';
import { stayInFront } from '../front';
import type { State } from '../live';

/** The chat, which stays in view when its first action starts the browser. */
export function Assistant({ state }: { state: State }) {
  const isShown = state.browser === 'visible';
  const wasShown = useRef(isShown);
  useEffect(() => {
    const isWorking = state.sessions.some(({ client, state }) => client === 'assistant' && state === 'active');
    if (isShown && !wasShown.current && isWorking) stayInFront();
    wasShown.current = isShown;
  }, [isShown]);
  return <Chat />;
}
