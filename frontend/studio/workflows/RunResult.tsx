// How a run went: where it is or ended, its picture, and what it gave back.
import { useState } from 'preact/hooks';
import { call } from '../../common/api';
import { useLive } from '../live';
import { CopyButton, Dialog } from '../parts/basics';
import type { Run, Variable } from './model';
import { Sentence } from './Sentence';
import { count, reasonOf, spoken } from './words';

const HALTED = 'The page where the run could not go on';

export function RunPicture({ run, small, alt = HALTED }: { run: Run; small?: boolean; alt?: string }) {
  const { value } = useLive(() => call('run_picture', { run_id: run.run_id }));
  const [large, setLarge] = useState(false);
  if (!value) return null;
  const image = <img class="shot" src={`data:image/jpeg;base64,${value.data}`} alt={alt} />;
  if (!small) return image;
  return (
    <>
      <button class="thumb" title="Enlarge the picture" onClick={() => setLarge(true)}>{image}</button>
      {large && <Dialog title={`The page at step ${run.step}`} onClose={() => setLarge(false)}>{image}</Dialog>}
    </>
  );
}

const MOST_ROWS = 200;

function Output({ name, value }: { name: string; value: unknown }) {
  const rows = Array.isArray(value) ? (value as string[][]) : undefined;
  // A spreadsheet takes tabs as columns, and would run a cell that starts like a formula.
  const cell = (text: string) => text.replace(/\s+/g, ' ').replace(/^ ?(?=[=@"]|[+-](?![\d.,]+$))/, "'");
  return (
    <div class="output">
      <div class="bar">
        <span class="note grow">{spoken(name)}{rows && ` · ${count(rows.length, 'row')}`}</span>
        <CopyButton compact what={spoken(name)} text={rows?.map((row) => row.map(cell).join('\t')).join('\n') ?? String(value)} />
      </div>
      <div class="value" role="group" aria-label={spoken(name)} tabIndex={0}>
        {rows ? (
          <table>
            <tbody>{rows.slice(0, MOST_ROWS).map((row, at) => <tr key={at}>{row.map((text, column) => <td key={column}>{text}</td>)}</tr>)}</tbody>
          </table>
        ) : (
          <strong>{String(value)}</strong>
        )}
      </div>
      {rows && rows.length > MOST_ROWS && <p class="note">The first {MOST_ROWS} are shown. Copy takes them all.</p>}
    </div>
  );
}

export const Outputs = ({ run }: { run: Run }) => <>{Object.entries(run.outputs ?? {}).map(([name, value]) => <Output key={name} name={name} value={value} />)}</>;

/** The step that a run is at, and why it does not go on. */
export function Whereabouts({ run, variables }: { run: Run; variables?: Variable[] }) {
  return (
    <>
      {run.sentence && <span><Sentence text={run.sentence} variables={variables} /></span>}
      {run.reason && <span class="reason"><Sentence text={reasonOf(run.reason)} variables={variables} /></span>}
    </>
  );
}
