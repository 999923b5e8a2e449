// Runs a workflow once for each row of a spreadsheet.
import { useEffect, useRef, useState } from 'preact/hooks';
import type { Actions } from '../../common/actions';
import { call, type Refusal, type Result } from '../../common/api';
import { useAttempt } from '../live';
import { Panel, Problem } from '../parts/basics';
import { FileButton } from '../parts/forms';
import { explain, pathOf, sessionOf, type Run, type Shown } from './model';
import { ReadAs, Readings } from './Readings';
import { Repeats, type Counts, type Repeat } from './Repeats';
import { count, labelOf } from './words';

/** `asked` is set while the person is asked about the rows that were sent before. */
type Sheet = Result<'preview_items'> & { name: string; path: string; asked?: { counts: Counts; limit?: number } } & Notation;

/** What the person has said of a column that does not tell how it is written. */
type Notation = Pick<Actions['dispatch']['params'], 'date_order' | 'decimal_mark'>;

const NOTATIONS = {
  date_order: { day_first: '03/04 is 3 April', month_first: '03/04 is 4 March' },
  decimal_mark: { point: '1,234 is over a thousand', comma: '1,234 is a little over one' },
};

/** Takes a file that is dropped anywhere on the window, and says whether one is being held over it. */
function useDrop(take: (file: File) => void): boolean {
  const [over, setOver] = useState(false);
  useEffect(() => {
    const follow = (event: DragEvent) => {
      if (!event.dataTransfer?.types.includes('Files')) return;
      event.preventDefault();
      setOver(event.type === 'dragover');
      if (event.type === 'drop' && event.dataTransfer.files[0]) take(event.dataTransfer.files[0]);
    };
    const types = ['dragover', 'dragleave', 'drop'] as const;
    types.forEach((type) => addEventListener(type, follow));
    return () => types.forEach((type) => removeEventListener(type, follow));
  });
  return over;
}

function Columns({ shown, sheet, onChange }: { shown: Shown; sheet: Sheet; onChange(sheet: Sheet): void }) {
  const matches = sheet.matches as Record<string, string>;
  return (
    <>
      {shown.variables.map((variable) => {
        const column = Object.hasOwn(matches, variable.name) ? matches[variable.name] : '';
        const optional = variable.default !== undefined || Object.hasOwn(shown.secrets, variable.name);
        const first = sheet.rows[0]?.[sheet.columns.indexOf(column)];
        return (
          <label key={variable.name} class="field">
            <span>Column for {labelOf(variable)}</span>
            <select required={!optional} value={column} onChange={(event) => onChange({ ...sheet, matches: { ...matches, [variable.name]: event.currentTarget.value } })}>
              <option value="">{optional ? 'None: use what is kept' : 'Choose…'}</option>
              {sheet.columns.filter(Boolean).map((heading) => <option key={heading}>{heading}</option>)}
            </select>
            {column && first && !variable.secret && <span class="note clip">First row: {first}</span>}
          </label>
        );
      })}
    </>
  );
}

export function Spreadsheet({ shown }: { shown: Shown }) {
  const { name, runs, variables } = shown;
  const [sheet, setSheet] = useState<Sheet>();
  const { run: attempt, busy, error } = useAttempt();
  const last = runs.find(({ total }) => total);
  const isLive = last?.status === 'running' || last?.status === 'paused';
  const look = async (file: { name: string; path: string }, encoding?: string) =>
    setSheet({ ...(await call('preview_items', { script: name, items_file: file.path, encoding })), name: file.name, path: file.path });
  const take = (file: File) => attempt(async () => look({ name: file.name, path: await pathOf(file) }));
  const readAs = (file: Sheet, encoding: string) =>
    attempt(async () => {
      await look(file, encoding);
      await call('set_settings', { encoding });
    });
  const isUnread = sheet?.readings && !sheet.encoding;
  const over = useDrop((file) => variables.length > 0 && !isLive && take(file));
  // A file can be dropped anywhere, and what comes of it may be out of view.
  const panel = useRef<HTMLElement>(null);
  useEffect(() => void ((sheet || error) && panel.current?.scrollIntoView({ block: 'nearest' })), [sheet?.path, error]);
  async function dispatch(file: Sheet, limit?: number, repeat?: Repeat) {
    const params = { script: name, items_file: file.path, encoding: file.encoding, columns: file.matches, limit, repeat, wait: 0 };
    const { date_order, decimal_mark } = file;
    const repeatsOf = (refusal: Refusal) => (refusal.result as Run | undefined)?.repeats ?? void explain(refusal);
    const counts = await call('dispatch', { ...params, date_order, decimal_mark }, sessionOf(name)).then(() => undefined, repeatsOf);
    setSheet(counts && { ...file, asked: { counts, limit } });
  }
  const start = (event: SubmitEvent) => {
    event.preventDefault();
    const limit = (event.submitter as HTMLButtonElement | null)?.value === 'all' ? undefined : 1;
    if (!busy && sheet) attempt(() => dispatch(sheet, limit));
  };
  const unclear = (error?.result as Run | undefined)?.unclear as keyof Notation | undefined;
  if (!variables.length || shown.loops) return null;
  return (
    <Panel title="Run it for many rows" box={panel}>
      {isUnread && <Readings file={sheet.name} readings={sheet.readings ?? []} onPick={(encoding) => readAs(sheet, encoding)} onCancel={() => setSheet(undefined)} />}
      {sheet?.asked && (
        <Repeats
          file={sheet.name}
          counts={sheet.asked.counts}
          trial={!!sheet.asked.limit}
          onPick={(repeat) => busy || attempt(() => dispatch(sheet, sheet.asked?.limit, repeat))}
          onCancel={() => setSheet(undefined)}
        />
      )}
      {sheet && !isUnread && !sheet.asked && (
        <form class="stack" onSubmit={start}>
          <p class="clip"><strong><bdi>{sheet.name}</bdi></strong> has {count(sheet.count, 'row')}.</p>
          {sheet.encoding && <ReadAs readings={sheet.readings ?? []} encoding={sheet.encoding} onDoubt={() => setSheet({ ...sheet, encoding: undefined })} />}
          <Columns shown={shown} sheet={sheet} onChange={setSheet} />
          <div class="bar wrap">
            <button class="primary" aria-disabled={busy}>Try the first row</button>
            <button value="all" aria-disabled={busy}>Run all</button>
            <button type="button" class="plain" onClick={() => setSheet(undefined)}>Cancel</button>
          </div>
        </form>
      )}
      <Problem error={error} />
      {sheet && unclear && (
        <fieldset class="stack">
          <legend>Say which, then start it again</legend>
          {Object.entries(NOTATIONS[unclear]).map(([way, label]) => (
            <label key={way} class="tick">
              <input type="radio" name={unclear} checked={sheet[unclear] === way} onChange={() => setSheet({ ...sheet, [unclear]: way })} />
              <span>{label}</span>
            </label>
          ))}
        </fieldset>
      )}
      {!sheet && !isLive && (
        <div class={`dropzone ${over ? 'over' : ''}`}>
          <span class="note">Drop a spreadsheet here, with a column for each value.</span>
          <FileButton accept=".csv,.tsv,.txt,.xlsx,.json,.jsonl" onFile={take}>Choose a spreadsheet</FileButton>
        </div>
      )}
    </Panel>
  );
}
