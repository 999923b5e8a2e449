import { render } from 'preact';
import { useEffect, useLayoutEffect, useState } from 'preact/hooks';
import { call, shutDown, signIn, type Refusal } from '../common/api';
import { followFocus } from './front';
import { follow, useLive, type State } from './live';
import { PlaceProvider } from './place';
import { FirstRun } from './screens/FirstRun';
import { Main } from './screens/Main';
import { Questions } from './screens/Questions';
import type { Remember } from './screens/Settings';

/** Read before signing in, which clears the address. */
const onlyQuestions = new URLSearchParams(location.hash.slice(1)).has('questions');

function Notice({ title, text }: { title: string; text: string }) {
  return (
    <main class="column welcome">
      <img src="icon.svg" alt="" />
      <h1>{title}</h1>
      <p class="lead">{text}</p>
    </main>
  );
}

function Studio() {
  const [broken, setBroken] = useState<Refusal>();
  const [quit, setQuit] = useState(false);
  const [chosen, setChosen] = useState<State['progress']>();
  const { value: state, error } = useLive(() => call('studio_state', {}), { on: ['sessions', 'policy', 'cards', 'observe', 'run'], every: 5000 });
  const progress = chosen ?? state?.progress;

  useEffect(() => void follow(setBroken), []);
  useLayoutEffect(() => {
    const dark = matchMedia('(prefers-color-scheme: dark)');
    const apply = () => (document.documentElement.dataset.theme = progress && progress.theme !== 'system' ? progress.theme : dark.matches ? 'dark' : 'light');
    apply();
    dark.addEventListener('change', apply);
    return () => dark.removeEventListener('change', apply);
  }, [progress?.theme]);

  if (quit) return <Notice title="Architect Tool has quit" text="You can close this window." />;
  if (broken?.code === 'UNAUTHORIZED' || broken?.code === 'UNREACHABLE') return <Notice title="This window is no longer connected" text="Close it, and open Architect Tool again. Nothing has been lost." />;
  if (broken) return <Notice title="Architect Tool could not start" text={broken.message} />;
  if (!state || !progress) return error ? <Notice title="Architect Tool could not start" text={error.message} /> : null;
  if (onlyQuestions) return <Questions state={state} />;

  const remember: Remember = (changes) => {
    setChosen({ ...progress, ...changes });
    call('save_studio_progress', { ...progress, ...changes }).catch(() => undefined); // Then it holds for this window only.
  };
  const now = { ...state, progress };
  return progress.finished ? <Main state={now} remember={remember} onQuit={() => shutDown().then(() => setQuit(true))} /> : <FirstRun state={now} remember={remember} />;
}

followFocus();
// A code that fails leaves no token, which the first call then reports.
signIn()
  .catch(() => undefined)
  .then(() => render(<PlaceProvider><Studio /></PlaceProvider>, document.body));
