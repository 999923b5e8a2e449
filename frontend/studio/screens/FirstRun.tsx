// The four steps from a double-click to a working assistant.
import { useState } from 'preact/hooks';
import { useApps, type State } from '../live';
import { AppList, type App } from '../parts/AppList';
import { CopyButton, Problem, Row, Title } from '../parts/basics';
import { Cards, StopButton } from '../parts/Cards';
import { Icon } from '../parts/Icon';
import { SignIn } from '../parts/SignIn';
import { usePlace } from '../place';
import type { Remember } from './Settings';

const STEPS = ['Welcome', 'Sign in to your sites', 'Connect your AI app', 'Try it'];

function promptsFor(practice: string): [string, string][] {
  return [
    ['Browse', `Use the architect tools to open ${practice} and put the cheapest plant in my basket.`],
    ['Work across sites', 'Use the architect tools to find today’s top story on two news sites, and tell me how their reports differ.'],
  ];
}

function TryIt({ app, practice, onTeach }: { app?: App; practice: string; onTeach(): void }) {
  return (
    <>
      <p class="lead">{app ? `Paste one of these into ${app.name}.` : 'No AI app is connected yet. Go back a step to connect one, then paste one of these into it.'}</p>
      {app && (
        <div class={`card ${app.last_call ? 'good' : 'calm'}`} role="status">
          {app.last_call ? <Icon name="check" /> : <span class="pulse" />}
          <p class="grow">
            <strong>{app.last_call ? `It works! ${app.name} is using your browser.` : `Waiting for ${app.name}…`}</strong>
            {!app.last_call && <span>{app.take_effect}</span>}
          </p>
        </div>
      )}
      <div class="panel">
        {promptsFor(practice).map(([title, text]) => (
          <Row key={title} title={title} note={text.replace(practice, 'the practice shop')}>
            <CopyButton text={text} what={`the prompt “${title}”`} />
          </Row>
        ))}
        <Row title="Teach a task" note="Show it once, and it repeats the task for you. This one needs no AI app.">
          <button onClick={onTeach}>Teach a task</button>
        </Row>
      </div>
    </>
  );
}

export function FirstRun({ state, remember }: { state: State; remember: Remember }) {
  const step = Math.min(state.progress.step, STEPS.length - 1);
  const apps = useApps();
  const { go } = usePlace();
  const [latest, setLatest] = useState('');
  const connected = apps.value?.filter((app) => app.state === 'connected' && !app.switched_off) ?? [];
  const app = connected.find(({ id }) => id === latest) ?? connected.find(({ last_call }) => last_call) ?? connected[0];
  const isLast = step === STEPS.length - 1;
  const finish = () => remember({ finished: true, step: 0 });
  const next = () => (isLast ? finish() : remember({ step: step + 1 }));
  return (
    <div class="first-run">
      <header class="bar">
        <span class="brand grow">
          <img src="icon.svg" alt="" />
          Architect Tool
        </span>
        <StopButton stopped={state.policy.stopped} />
      </header>
      <main>
        <div class={step ? 'column' : 'column welcome'}>
          <Cards state={state} />
          {step === 0 && <img src="icon.svg" alt="" />}
          <Title>{step ? STEPS[step] : 'Welcome to Architect Tool'}</Title>
          {step === 0 && <p class="lead">It lets your AI app use a browser on this computer for you, while you watch and stay in charge.</p>}
          {step === 1 && (
            <>
              <p class="lead">Sign in once to the sites that you want help with. You stay signed in, and your AI app never sees your passwords.</p>
              <div class="panel"><SignIn browser={state.browser} /></div>
            </>
          )}
          {step === 2 && (
            <>
              <p class="lead">Switch on the app that you chat with.</p>
              <Problem error={apps.error} />
              <div class="panel"><AppList apps={apps.value} onChanged={(id) => (setLatest(id), apps.reload())} /></div>
            </>
          )}
          {isLast && <TryIt app={app} practice={state.practice_url} onTeach={() => (go({ screen: 'teach' }), finish())} />}
        </div>
      </main>
      <footer>
        <div class="bar">
          <button disabled={!step} onClick={() => remember({ step: step - 1 })}>Back</button>
        </div>
        <div class="dots" role="img" aria-label={`Step ${step + 1} of ${STEPS.length}`}>
          {STEPS.map((title, index) => <span key={title} class={index === step ? 'now' : index < step ? 'past' : ''} />)}
        </div>
        <div class="bar end">
          <button class="plain" onClick={step ? next : finish}>Skip</button>
          <button class="primary" onClick={next}>{isLast ? 'Finish' : step ? 'Continue' : 'Get started'}</button>
        </div>
      </footer>
    </div>
  );
}
