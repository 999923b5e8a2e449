// One workflow's page.
import { useEffect, useLayoutEffect, useRef, useState } from 'preact/hooks';
import { call } from '../../common/api';
import { useAttempt, useLive, type State } from '../live';
import { Problem } from '../parts/basics';
import { Field, FormDialog } from '../parts/forms';
import { Icon } from '../parts/Icon';
import { usePlace } from '../place';
import type { Change } from './EditDialogs';
import { Changes, Runs } from './History';
import { Gaps } from './Lesson';
import { LoopOffer } from './Loop';
import { save, type Listed, type Run, type Shown } from './model';
import { Questions } from './Questions';
import { hasRows, Rows } from './Rows';
import { RunForm } from './RunForm';
import { Spreadsheet } from './Spreadsheet';
import { Standing } from './Standing';
import { Steps } from './Steps';

const AUTHORS: Record<string, string> = { agent: 'An AI app had a hand in it, so it may do only what AI apps may.', imported: 'It was imported, so it may do only what AI apps may.' };

function AboutDialog({ shown, change, onClose }: { shown: Shown; change: Change; onClose(): void }) {
  const { go } = usePlace();
  const was = shown.workflow.description ?? '';
  const [name, setName] = useState(shown.name);
  const [description, setDescription] = useState(was);
  const submit = async () => {
    if (description !== was) await change((draft) => void (draft.description = description));
    if (name.trim() !== shown.name) go({ screen: 'workflows', workflow: (await call('rename_workflow', { name: shown.name, to: name.trim() })).name });
  };
  return (
    <FormDialog title="Name and description" onSubmit={submit} onClose={onClose}>
      <Field label="Name" required autofocus value={name} onChange={setName} />
      <Field label="Description" type="lines" note="AI apps read this to know when to use it." value={description} onChange={setDescription} />
    </FormDialog>
  );
}

export function Detail({ state, listed }: { state: State; listed: Listed }) {
  const { name, site = '', description, author = '' } = listed;
  const { place, go } = usePlace();
  const load = () => call('studio_workflow', { name });
  const { value: shown, error, refresh } = useLive(load, { on: ['workflows', 'run'] });
  const [describing, setDescribing] = useState(false);
  const [exported, setExported] = useState('');
  const [deleting, setDeleting] = useState(false);
  const [isNewLoop, setNewLoop] = useState(!!place.gaps);
  // A later run takes the place of one that was chosen.
  const [chosen, setChosen] = useState<{ id: string; over?: string }>();
  const latest = shown?.runs.find(hasRows);
  const tabled = (chosen?.over === latest?.run_id && shown?.runs.find(({ run_id }) => run_id === chosen?.id)) || latest;
  const table = useRef<HTMLElement>(null);
  const showRows = ({ run_id }: Run) => setChosen({ id: run_id, over: latest?.run_id });
  const isUnderWay = tabled?.status === 'running' && !!tabled.total;
  useEffect(() => void ((chosen || isUnderWay) && table.current?.scrollIntoView({ block: 'nearest' })), [chosen, isUnderWay]);
  const attempt = useAttempt();
  const heading = useRef<HTMLHeadingElement>(null);
  useLayoutEffect(() => heading.current?.focus(), []);

  // The next edit must start from this one.
  const change: Change = async (edit) => void (await save(shown!, edit).then(refresh));
  const remove = async () => {
    const live = shown?.runs.find(({ status }) => status === 'running' || status === 'paused');
    await call('delete_workflow', { name });
    const stopped = live && (await call('list_runs', { name })).runs.find(({ run_id, status }) => run_id === live.run_id && status === 'stopped');
    go({ screen: 'workflows', deleted: listed, stopped });
  };

  return (
    <div class="workflow">
      <div class="bar top wrap heading">
        <button class="plain" aria-label="All workflows" title="All workflows" onClick={() => go({ screen: 'workflows' })}><Icon name="back" /></button>
        <div class="grow">
          <h2 ref={heading} tabIndex={-1}><bdi>{name}</bdi></h2>
          <p class="note">{[site, AUTHORS[author], description].filter(Boolean).join(' · ')}</p>
        </div>
        <div class="bar">
          {shown && <button onClick={() => setDescribing(true)}>Rename or describe</button>}
          {shown && <button onClick={() => attempt.run(async () => setExported((await call('export_workflow', { name })).path))}>Export</button>}
          <button onClick={() => setDeleting(true)}>Delete</button>
        </div>
      </div>
      <p class="note saved" role="status">{exported && `Saved as ${exported}. It holds the example values, and no secrets.`}</p>
      <Problem error={attempt.error ?? error} />
      {place.gaps && !shown?.runs.length && <p class="card good" role="status"><Icon name="check" /><span class="grow"><strong>Saved.</strong> Read the steps, then try it with other values.</span></p>}
      <Gaps gaps={place.gaps ?? []} />
      {shown && <Questions shown={shown} />}
      {shown && tabled && <Rows key={tabled.run_id} run={tabled} shown={shown} box={table} />}
      {shown && (
        <div class="halves">
          <div class="stack">
            <RunForm shown={shown} site={site} change={change} isNewLoop={isNewLoop} />
            <Spreadsheet shown={shown} />
            <Standing shown={shown} listed={listed} />
          </div>
          <div class="stack">
            <Steps shown={shown} change={change}>
              <LoopOffer shown={shown} onMade={() => setNewLoop(true)} />
            </Steps>
            <Runs shown={shown} names={state.names} showRows={showRows} />
            <Changes shown={shown} undo={() => call('undo_workflow', { name }).then(refresh)} />
          </div>
        </div>
      )}
      {deleting && (
        <FormDialog title={`Delete “${name}”?`} button="Delete it" onSubmit={remove} onClose={() => setDeleting(false)}>
          <p>A run that is under way is stopped, and its schedule ends.</p>
        </FormDialog>
      )}
      {shown && describing && <AboutDialog shown={shown} change={change} onClose={() => setDescribing(false)} />}
    </div>
  );
}
