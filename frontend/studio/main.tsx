import { render } from 'preact';
import { useEffect, useLayoutEffect, useState } from 'preact/hooks';
import { call, shutDown, signIn, type Refusal } from '../common/api';
import { followFocus } from './front';
import { follow, useLive, type State } from './live';
import { Problem, Ways } from './parts/Problem';
import { PlaceProvider, usePlace } from './place';
import { FirstRun } from './screens/FirstRun';
import { Main } from './screens/Main';
import { Questions } from './screens/Questions';
import type { Remember } from './screens/Settings';

/** Read before signing in, which clears the address. */
const onlyQuestions = new URLSearchParams(location.hash.slice(1)).has('questions');

function Notice({ title, text, error }: { title: string; text?: string; error?: Refusal }) {
  return (
    <main class="column welcome">
      <img src="icon.svg" alt="" />
      <h1>{title}</h1>
      {text && <p class="lead">{text}</p>}
      <Problem error={error} mends={{ retry: () => location.reload() }} />
    </main>
  );
}

function Studio() {
  const [broken, setBroken] = useState<Refusal>();
  const [quit, setQuit] = useState(false);
  const [chosen, setChosen] = useState<State['progress']>();
  const { value: state, error } = useLive(() => call('studio_state', {}), { on: ['sessions', 'policy', 'cards', 'observe', 'run'], every: 5000 });
  const { place, go } = usePlace();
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
  if (broken) return <Notice title="Architect Tool could not start" error={broken} />;
  if (!state || !progress) return error ? <Notice title="Architect Tool could not start" error={error} /> : null;
  if (onlyQuestions) return <Questions state={state} />;

  const remember: Remember = (changes) => {
    setChosen({ ...progress, ...changes });
    call('save_studio_progress', { ...progress, ...changes }).catch(() => undefined); // Then it holds for this window only.
  };
  const now = { ...state, progress };
  const wayTo = (screen: string) => [screen, () => (go({ screen }), progress.finished || remember({ finished: true, step: 0 }))];
  const others = ['health', 'sites', 'settings'].filter((screen) => !progress.finished || screen !== place.screen);
  const onQuit = () => shutDown().then(() => setQuit(true));
  return (
    <Ways.Provider value={Object.fromEntries(others.map(wayTo))}>
      {progress.finished ? <Main state={now} remember={remember} onQuit={onQuit} /> : <FirstRun state={now} remember={remember} />}
    </Ways.Provider>
  );
}

followFocus();
// A code that fails leaves no token, which the first call then reports.
signIn()
  .catch(() => undefined)
  .then(() => render(<PlaceProvider><Studio /></PlaceProvider>, document.body));
