// A workflow's past: its runs, and its versions.
import { useState } from 'preact/hooks';
import { call } from '../../common/api';
import { useAttempt, type State } from '../live';
import { Dialog, Panel, Problem } from '../parts/basics';
import { Icon } from '../parts/Icon';
import { durationOf, whoIs } from '../wording';
import type { Run, Shown } from './model';
import { hasRows, SaveResults } from './Rows';
import { Outputs, RunPicture, Whereabouts } from './RunResult';
import { Sentence } from './Sentence';
import { badgeOf, momentOf, progressOf } from './words';

const AT_FIRST = 5;

export function Runs({ shown, names, showRows }: { shown: Shown; names: State['names']; showRows(run: Run): void }) {
  const [runs, { variables }] = [shown.runs.filter(({ rows }) => !rows?.dry), shown];
  const [all, setAll] = useState(false);
  const [openedID, setOpenedID] = useState('');
  const stopping = useAttempt();
  const opened = runs.find(({ run_id }) => run_id === openedID);
  const starter = ({ client }: Run) => (client === 'cli' ? 'Command line' : whoIs(client, 'agent', names));
  return (
    <Panel title="Runs" note={runs.length ? undefined : 'It has not been run yet.'}>
      <ul class="lines">
        {runs.slice(0, all ? undefined : AT_FIRST).map((run) => (
          <li key={run.run_id}>
            <button onClick={() => setOpenedID(run.run_id)}>
              <span class="grow">
                <span class="clip">{progressOf(run)}</span>
                <span class="note clip">{momentOf(run.time)} · {starter(run)}</span>
              </span>
              <span class={`badge ${badgeOf(run).tone}`}>{badgeOf(run).label}</span>
            </button>
          </li>
        ))}
      </ul>
      {runs.length > AT_FIRST && <button class="plain" onClick={() => setAll(!all)}>{all ? 'Show fewer' : `Show all ${runs.length}`}</button>}
      {opened && (
        <Dialog title={progressOf(opened)} onClose={() => setOpenedID('')}>
          <p class="note">{[momentOf(opened.time), starter(opened), opened.ended && durationOf(Date.parse(opened.ended) - Date.parse(opened.time))].filter(Boolean).join(' · ')}</p>
          {(opened.sentence || opened.reason) && <p class="quoted"><Whereabouts run={opened} variables={variables} /></p>}
          {opened.status === 'running' && <button onClick={() => stopping.run(() => call('stop_run', { run_id: openedID }))}>Stop this run</button>}
          <Problem error={stopping.error} />
          <Outputs run={opened} />
          <SaveResults run={opened} />
          {hasRows(opened) && <button class="primary" onClick={() => (setOpenedID(''), showRows(opened))}>Show its rows</button>}
          {opened.screenshot && <RunPicture run={opened} />}
        </Dialog>
      )}
    </Panel>
  );
}

export function Changes({ shown, undo }: { shown: Shown; undo(): Promise<unknown> }) {
  const { history, workflow, variables } = shown;
  const { run, busy, error } = useAttempt();
  // A version was made when the one before it was replaced.
  const versions = [workflow, ...history].map(({ note }, at) => (
    <li key={at} class="bar">
      <span class="grow"><Sentence text={note || 'Written'} variables={variables} /></span>
      {history[at] && <span class="note">{momentOf(history[at].replaced)}</span>}
    </li>
  ));
  const able = history.length > 0 && !busy;
  return (
    <Panel title="Changes" action={<button class="plain" aria-disabled={!able} onClick={() => able && run(undo)}><Icon name="undo" />Undo the last</button>}>
      <Problem error={error} />
      <ul class="versions" aria-live="polite">{versions.slice(0, AT_FIRST)}</ul>
      {versions.length > AT_FIRST && (
        <details>
          <summary>Earlier</summary>
          <ul class="versions">{versions.slice(AT_FIRST)}</ul>
        </details>
      )}
    </Panel>
  );
}
