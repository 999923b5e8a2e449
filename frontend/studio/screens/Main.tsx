// The main window: its menu, its header with Stop, and the screen that is showing.
import { useState } from 'preact/hooks';
import { Chat } from '../../common/chat/Chat';
import { useStayInFront } from '../front';
import { useHealth, type State } from '../live';
import { Dialog, Title } from '../parts/basics';
import { Cards, StopButton } from '../parts/Cards';
import { failureOf } from '../parts/Checks';
import { Icon, type IconName } from '../parts/Icon';
import { OnCards } from '../parts/Problem';
import { usePlace } from '../place';
import { troubleOf } from '../trouble';
import { LessonCards } from '../workflows/Lesson';
import { Activity } from './Activity';
import { Answers } from './Answers';
import { Apps } from './Apps';
import { Files } from './Files';
import { Health } from './Health';
import { Settings, type Remember } from './Settings';
import { Sites } from './Sites';
import { Teach } from './Teach';
import { Workflows } from './Workflows';

/** A new screen is a new entry. `help` shows the first time that it is opened. */
const SCREENS = [
  { icon: 'activity', title: 'Activity', View: Activity, help: 'Each step that an AI app takes appears here as it happens. Click one for its details. Stop halts everything at once.' },
  {
    icon: 'chat', title: 'Assistant', View: () => <Chat />,
    help: 'Say what you want done in the browser. Below the message, you choose whether it may click and type.',
  },
  { icon: 'teach', title: 'Teach a task', View: Teach, help: 'Do a task once in the browser. It becomes a workflow that you, a schedule or an AI app can repeat.' },
  { icon: 'workflows', title: 'Workflows', View: Workflows, help: 'A workflow checks each step as it goes. When it is unsure, it pauses and asks you.' },
  { icon: 'files', title: 'Files', View: Files, help: 'What the assistant writes, what AI apps download and what workflows find is here.' },
  { icon: 'answers', title: 'Answers', View: Answers, help: 'Write down once what forms keep asking. Then choose “Fill this form” in the browser extension, or ask your AI app to fill one.' },
  { icon: 'sites', title: 'Sites', View: Sites, help: 'You decide where AI apps may go and what they may do there. Only you can change these.' },
  { icon: 'apps', title: 'AI apps', View: Apps, help: 'An app says “Connected” once it has really used the browser, and not before.' },
  { icon: 'health', title: 'Health', View: Health, help: 'If something does not work, look here first. Each problem comes with its fix.' },
  { icon: 'settings', title: 'Settings', View: Settings, help: 'The usual choices suit most people. Changes are saved as you make them.' },
] as const;

const TIPS = [
  'You can close this window. Your AI apps keep working until you choose Quit.',
  'If a site asks for a password or a puzzle, your AI app hands the tab to you.',
  'Trying something new? “Read-only” under Sites makes it safe to watch.',
  'Name the site in your request, and your AI app gets there in fewer steps.',
  'What is typed into pages is never kept in the activity.',
];

function MenuItem({ icon, title, current, alert, onClick }: { icon: IconName; title: string; current?: boolean; alert?: boolean; onClick(): void }) {
  return (
    <button aria-current={current ? 'page' : undefined} title={title} onClick={onClick}>
      <Icon name={icon} />
      <span class="label">{title}</span>
      {alert && <span class="alert" role="img" aria-label="needs attention" />}
    </button>
  );
}

function TipBar({ onHide }: { onHide(): void }) {
  const [tip, setTip] = useState(new Date().getDate());
  return (
    <footer class="tips bar">
      <Icon name="tip" />
      <span class="grow">{TIPS[tip % TIPS.length]}</span>
      <button class="plain" onClick={() => setTip(tip + 1)}>Next tip</button>
      <button class="plain" aria-label="Hide tips" onClick={onHide}><Icon name="close" /></button>
    </footer>
  );
}

function Status({ state, isUnwell }: { state: State; isUnwell?: boolean }) {
  const count = state.sessions.filter((session) => session.state === 'connected').length;
  if (state.policy.stopped) return <span class="badge bad">Stopped</span>;
  if (isUnwell === undefined) return null;
  if (isUnwell) return <span class="badge bad">Not working</span>;
  if (state.policy.read_only) return <span class="badge warn">Looking only</span>;
  return <span class="badge good">{count ? `Ready · ${count} ${count > 1 ? 'apps' : 'app'} open` : 'Ready'}</span>;
}

export function Main({ state, remember, onQuit }: { state: State; remember: Remember; onQuit(): void }) {
  const { place, go } = usePlace();
  const screen = SCREENS.find(({ icon }) => icon === place.screen) ?? SCREENS[0];
  const [quitting, setQuitting] = useState(false);
  const checks = useHealth().value;
  const failed = checks?.filter(({ level }) => level === 'failed');
  const unwell = checks?.some(({ level, repair }) => level === 'failed' || repair);
  const cards = state.cards.filter(({ client }) => screen.icon !== 'chat' || client !== 'assistant');
  useStayInFront(state, screen.icon);
  const { seen } = state.progress;
  const dismiss = (what: string) => remember({ seen: [...seen, what] });
  return (
    <div class="main">
      <nav aria-label="Menu">
        <span class="brand">
          <img src="icon.svg" alt="" />
          <span class="label">Architect Tool</span>
        </span>
        {SCREENS.map((one) => (
          <MenuItem key={one.icon} icon={one.icon} title={one.title} current={one === screen} alert={one.icon === 'health' && unwell} onClick={() => go({ screen: one.icon })} />
        ))}
        <span class="grow" />
        <MenuItem icon="guide" title="Setup guide" onClick={() => remember({ finished: false, step: 0 })} />
        <MenuItem icon="quit" title="Quit" onClick={() => setQuitting(true)} />
      </nav>
      <header class="bar">
        <Title>{screen.title}</Title>
        <Status state={state} isUnwell={failed && failed.length > 0} />
        <span class="grow" />
        <StopButton stopped={state.policy.stopped} />
      </header>
      <Cards state={{ ...state, cards }} failed={screen.icon === 'health' ? [] : failed}>
        <LessonCards state={state} />
      </Cards>
      <main key={screen.icon + place.workflow}>
        {!seen.includes(screen.icon) && place.watching === undefined && (
          <div class="card calm">
            <Icon name="tip" />
            <p class="grow">{screen.help}</p>
            <button onClick={() => dismiss(screen.icon)}>Got it</button>
          </div>
        )}
        <OnCards.Provider value={failed?.map((check) => troubleOf(failureOf(check)).sentence) ?? []}>
          <screen.View state={state} remember={remember} />
        </OnCards.Provider>
      </main>
      {!seen.includes('tips') && place.watching === undefined && <TipBar onHide={() => dismiss('tips')} />}
      {quitting && (
        <Dialog title="Quit Architect Tool?" onClose={() => setQuitting(false)}>
          <p>This closes its browser and ends any work in progress. Your sign-ins are kept, and it starts again when an AI app needs it.</p>
          <form method="dialog" class="bar end">
            <button autofocus>Keep running</button>
            <button class="danger" onClick={onQuit}>Quit</button>
          </form>
        </Dialog>
      )}
    </div>
  );
}
