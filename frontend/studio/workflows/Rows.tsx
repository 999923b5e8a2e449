// A run over many rows as a table, and what can be done about the rows that are not done.
import type { ComponentChildren, Ref } from 'preact';
import { useState } from 'preact/hooks';
import type { Actions } from '../../common/actions';
import { call, type Result } from '../../common/api';
import { useAttempt, useLive } from '../live';
import { Choice, Panel, Problem } from '../parts/basics';
import { Field, FormDialog } from '../parts/forms';
import { unlessHalted, type Run, type Shown, type Values, type Variable } from './model';
import { Sentence } from './Sentence';
import { count, labelOf, momentOf, progressOf, reasonOf, spoken } from './words';

type Item = Result<'studio_rows'>['rows'][number];
type Resume = (params: Omit<Actions['resume_run']['params'], 'run_id'>) => Promise<unknown>;
type Filter = NonNullable<Actions['studio_rows']['params']['status']> | '';

const MOST_LISTED = 200;
const STATES: Record<Item['status'], [label: string, tone: string]> = {
  done: ['Done', 'good'], failed: ['Failed', 'bad'], unknown: ['Unsure', 'warn'],
  pending: ['Waiting', ''], sending: ['Sending', 'busy'], skipped: ['Sent before', ''],
};
const FILTERS = { '': 'All rows', failed: 'Failed', unknown: 'Unsure', done: 'Done', pending: 'Waiting' };

export const hasRows = ({ total, rows }: Run) => !!total || (!!rows && !rows.dry);

/** The results are kept in a hidden folder, so the person gets a copy where they will find it. */
export function SaveResults({ run: { run_id, status, results_file } }: { run: Run }) {
  const { run, busy, error } = useAttempt();
  const [saved, setSaved] = useState('');
  if (!results_file || status === 'running') return null;
  const save = async () => setSaved((await call('export_results', { run_id })).path);
  return (
    <div class="stack">
      <div class="bar"><button aria-disabled={busy} onClick={() => busy || run(save)}>Save the results</button></div>
      <p class="note saved" role="status">{saved && `Saved as ${saved}`}</p>
      <Problem error={error} />
    </div>
  );
}

function Correction({ item, variables, resume, onClose }: { item: Item; variables: Variable[]; resume: Resume; onClose(): void }) {
  const [vars, setVars] = useState((item.vars ?? {}) as Values);
  const submit = () => resume({ items: [item.item], vars });
  return (
    <FormDialog title={`Correct row ${item.row ?? item.item}`} button="Do it again" onSubmit={submit} onClose={onClose}>
      {item.sent && <p class="note">It was sent, so look on the site first.</p>}
      {variables.map((variable) => (
        <Field
          key={variable.name}
          label={labelOf(variable)}
          type={vars[variable.name].includes('\n') ? 'lines' : 'text'}
          value={vars[variable.name]}
          onChange={(value) => setVars({ ...vars, [variable.name]: value })}
        />
      ))}
    </FormDialog>
  );
}

function Mends({ item, resume, correct }: { item: Item; resume: Resume; correct(): void }) {
  const [row, items] = [`row ${item.row ?? item.item}`, [item.item]];
  const mend = (label: string, press: () => void) => <button class="plain" aria-label={`${label}: ${row}`} onClick={press}>{label}</button>;
  return (
    <>
      {mend('Correct', correct)}
      {item.sent && mend('Do it again', () => resume({ items }))}
      {item.sent && mend('It is done', () => resume({ items, skip: true }))}
    </>
  );
}

interface ItemsProps {
  run: Run;
  shown: Shown;
  search: string;
  status: Filter;
  /** `press` shows a refusal itself. */
  resume: Resume;
  press: Resume;
}

function Items({ run, shown, search, status, resume, press }: ItemsProps) {
  const load = () => call('studio_rows', { run_id: run.run_id, search, status: status || undefined });
  const { value } = useLive(load, { on: ['run'] });
  const [correcting, setCorrecting] = useState<Item>();
  const items = value?.rows ?? [];
  const variablesOf = (some: Item[]) => shown.variables.filter(({ name }) => some.some(({ vars }) => Object.hasOwn(vars ?? {}, name)));
  const variables = variablesOf(items);
  const isMendable = ({ status }: Item) => run.status !== 'running' && (status === 'failed' || status === 'unknown');
  return (
    <>
      <Grid headings={['Row', 'State', ...variables.map(labelOf), 'Why']} more={(value?.count ?? 0) - items.length}>
        {items.map((item) => (
          <tr key={item.item}>
            <th scope="row">{item.row ?? item.item}</th>
            <td><span class={`badge ${STATES[item.status][1]}`}>{STATES[item.status][0]}</span></td>
            {variables.map(({ name }) => <td key={name}><bdi>{(item.vars as Values)?.[name]}</bdi></td>)}
            <td class="why">
              <Sentence text={reasonOf(item.message)} variables={shown.variables} />
              {isMendable(item) && item.sent && ' It was sent, so look on the site first.'}
              {isMendable(item) && <div class="bar wrap"><Mends item={item} resume={press} correct={() => setCorrecting(item)} /></div>}
            </td>
          </tr>
        ))}
      </Grid>
      {correcting && (
        <Correction item={correcting} variables={variablesOf([correcting])} resume={resume} onClose={() => setCorrecting(undefined)} />
      )}
    </>
  );
}

function Grid({ headings, more, children }: { headings: string[]; more: number; children: ComponentChildren }) {
  return (
    <>
      <div class="grid" role="group" aria-label="The rows" tabIndex={0}>
        <table>
          <thead><tr>{headings.map((heading, at) => <th key={at} scope="col"><bdi>{heading}</bdi></th>)}</tr></thead>
          <tbody>{children}</tbody>
        </table>
      </div>
      {more > 0 && <p class="note">{count(more, 'more row')} can be searched for. The saved results have all.</p>}
    </>
  );
}

/** What a loop has done. Its links are in the saved results, and would only crowd this. */
function Results({ run, search }: { run: Run; search: string }) {
  const { value } = useLive(() => call('run_status', { run_id: run.run_id, wait: 0 }).catch(unlessHalted));
  if (!value?.table) return null;
  const { headings, rows } = value.table;
  const isShown = (_: string, column: number) => !headings[column].endsWith(' link') && !/^Column \d+$/.test(headings[column]);
  const shown = headings.some(isShown) ? isShown : () => true;
  const found = rows.filter((row) => row.join(' ').toLowerCase().includes(search.toLowerCase()));
  return (
    <Grid headings={headings.filter(shown).map(spoken)} more={found.length - MOST_LISTED}>
      {found.slice(0, MOST_LISTED).map((row, at) => (
        <tr key={at}>{row.filter(shown).map((text, n) => <td key={n}><bdi>{text}</bdi></td>)}</tr>
      ))}
    </Grid>
  );
}

export function Rows({ run, shown, box }: { run: Run; shown: Shown; box: Ref<HTMLElement> }) {
  const { run_id, status, total = 0, pending = 0 } = run;
  const { run: attempt, busy, error } = useAttempt();
  const [search, setSearch] = useState('');
  const [filter, setFilter] = useState<Filter>('');
  const failures = useLive(async () => (total ? (await call('studio_rows', { run_id, status: 'failed' })).rows : []), { on: ['run'] });
  const safe = failures.value?.filter(({ sent }) => !sent).length ?? 0;
  const resume: Resume = (params) => call('resume_run', { run_id, wait: 0, ...params }).catch(unlessHalted);
  const press: Resume = async (params) => busy || attempt(() => resume(params));
  return (
    <Panel title={`Rows of the run of ${momentOf(run.time)}`} box={box}>
      <div class="bar top wrap">
        <p class="grow" role="status"><strong>{progressOf(run)}</strong></p>
        {safe > 0 && status !== 'running' && <button onClick={() => press({ retry: true })}>Retry {count(safe, 'failed row')}</button>}
        {status === 'stopped' && pending > 0 && <button onClick={() => press({})}>Run the other {count(pending, 'row')}</button>}
        {status === 'running' && total > 0 && <button onClick={() => attempt(() => call('stop_run', { run_id }))}>Stop this run</button>}
        <SaveResults key={status} run={run} />
      </div>
      {total > 0 && <progress aria-label="Rows that have been tried" max={total} value={total - pending} />}
      <Problem error={error} />
      {(total > 0 || (status !== 'running' && !!run.rows?.done)) && (
        <div class="bar">
          <input
            class="grow"
            type="search"
            aria-label="Search the rows"
            placeholder="Search the rows"
            value={search}
            onInput={(event) => setSearch(event.currentTarget.value)}
          />
          {total > 0 && <Choice<Filter> label="Which rows" value={filter} options={FILTERS} onChange={setFilter} />}
        </div>
      )}
      {total > 0 ? (
        <Items key={search + filter} run={run} shown={shown} search={search.trim()} status={filter} resume={resume} press={press} />
      ) : (
        status !== 'running' && <Results key={status + run.rows?.done} run={run} search={search.trim()} />
      )}
    </Panel>
  );
}
