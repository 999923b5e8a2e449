// The four steps from a double-click to a working assistant.
import { useApps, useHealth, type State } from '../live';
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

const either = new Intl.ListFormat('en', { type: 'disjunction' });

/** It is green only once an app has really worked on a page, and nothing stands in the way now. */
function Verdict({ apps, isHindered }: { apps: App[]; isHindered: boolean }) {
  const working = apps.find(({ last_use, failure }) => last_use && !failure);
  const failing = apps.find(({ failure }) => failure);
  if (isHindered) return null; // A card above says why, and has the mend.
  if (!working && failing) {
    const message = `${failing.name} reached Architect Tool, but could not use the browser. ${failing.failure!.message}`;
    return <Problem error={{ ...failing.failure, message }} />;
  }
  const silent = apps.filter(({ last_call }) => !last_call);
  return (
    <div class={`card ${working ? 'good' : 'calm'}`} role="status">
      {working ? <Icon name="check" /> : <span class="pulse" />}
      <p class="grow">
        <strong>
          {working ? `It works! ${working.name} is using your browser.` : `Waiting for ${either.format(apps.map(({ name }) => name))}…`}
        </strong>
        {!working && silent.map(({ id, name, take_effect }) => <span key={id}>{apps.length > 1 && `${name}: `}{take_effect}</span>)}
      </p>
    </div>
  );
}

function TryIt({ apps, isHindered, practice, onTeach }: { apps: App[]; isHindered: boolean; practice: string; onTeach(): void }) {
  const none = 'No AI app is connected yet. Go back a step to connect one, then paste one of these into it.';
  return (
    <>
      <p class="lead">{apps.length ? `Paste one of these into ${either.format(apps.map(({ name }) => name))}.` : none}</p>
      {apps.length > 0 && <Verdict apps={apps} isHindered={isHindered} />}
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
  const failed = useHealth().value?.filter(({ level }) => level === 'failed') ?? [];
  const connected = apps.value?.filter((app) => app.state === 'connected' && !app.switched_off) ?? [];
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
          <Cards state={state} failed={failed.filter(({ id }) => step > 1 || id !== 'browser')} />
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
              <div class="panel"><AppList apps={apps.value} onChanged={apps.reload} /></div>
            </>
          )}
          {isLast && (
            <TryIt
              apps={connected}
              isHindered={state.policy.stopped || failed.length > 0}
              practice={state.practice_url}
              onTeach={() => (go({ screen: 'teach' }), finish())}
            />
          )}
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
