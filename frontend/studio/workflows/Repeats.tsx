// Asks what to do with the rows of a file that the workflow has sent before.
import { useLayoutEffect, useRef } from 'preact/hooks';
import type { Actions } from '../../common/actions';
import type { Run } from './model';
import { count } from './words';

export type Counts = NonNullable<Run['repeats']>;
export type Repeat = NonNullable<Actions['dispatch']['params']['repeat']>;

interface Props {
  file: string;
  counts: Counts;
  /** Only the first of the chosen rows is run, to begin with. */
  trial: boolean;
  onPick(repeat: Repeat): void;
  onCancel(): void;
}

const rowsAre = (n: number) => `${count(n, 'row')} ${n === 1 ? 'is' : 'are'}`;

export function Repeats({ file, counts: { done, unsure, new: fresh }, trial, onPick, onCancel }: Props) {
  const question = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => question.current?.focus(), []);
  const all = done + unsure + fresh;
  return (
    <div ref={question} class="stack" role="group" aria-label="Rows that were sent before" tabIndex={-1}>
      <div class="card">
        <p class="grow">
          <strong>{fresh ? 'Some' : 'All'} rows of <bdi>{file}</bdi> were sent before.</strong>
          {done > 0 && <span>{rowsAre(done)} done already.</span>}
          {unsure > 0 && <span>{rowsAre(unsure)} unsure: sent, but not known to have worked. Look on the site first.</span>}
          <span>{fresh ? `${rowsAre(fresh)} new.` : 'No row is new.'}</span>
        </p>
      </div>
      {trial && <p class="note">It tries the first of the rows that you choose, and then waits for you.</p>}
      <div class="bar wrap">
        {fresh > 0 && <button class="primary" onClick={() => onPick('none')}>Run only the {fresh === 1 ? 'new row' : `${fresh} new rows`}</button>}
        {unsure > 0 && done > 0 && <button onClick={() => onPick('unsure')}>{fresh ? 'Run the new and the unsure' : 'Run the unsure again'}</button>}
        <button onClick={() => onPick('all')}>{all === 1 ? 'Run it again' : `Run all ${all} again`}</button>
        <button class="plain" onClick={onCancel}>Cancel</button>
      </div>
    </div>
  );
}
