// The small window that the daemon opens for a question while Studio is closed.
import { useEffect } from 'preact/hooks';
import type { State } from '../live';
import { PermissionCards } from '../parts/Cards';

export function Questions({ state }: { state: State }) {
  useEffect(() => void (document.title = 'Architect Tool asks'), []);
  return (
    <main class="questions cards" aria-live="polite">
      <h1 class="brand">
        <img src="icon.svg" alt="" />
        Architect Tool
      </h1>
      <PermissionCards state={state} />
      <p class="note">
        {state.cards.length ? 'You can change your answer later, under Sites in Architect Tool.' : 'Nothing is waiting for you.'}
      </p>
    </main>
  );
}
