// Asks how the letters of a file are meant, when its bytes do not say.
import type { Result } from '../../common/api';

export type Reading = NonNullable<Result<'preview_items'>['readings']>[number];

/** The rest are behind a press, so that the usual answer is found at a glance. */
const SHOWN_FIRST = 4;

export function Readings({ file, readings, onPick, onCancel }: { file: string; readings: Reading[]; onPick(encoding: string): void; onCancel(): void }) {
  const buttons = readings.map(({ encoding, label, row }) => (
    <button key={encoding} class="reading" onClick={() => onPick(encoding)}>
      <bdi>{row}</bdi>
      <span class="note">{label}</span>
    </button>
  ));
  return (
    <div class="stack" role="group" aria-label="Which of these reads correctly?">
      <p>
        <strong>Which of these reads correctly?</strong> <bdi>{file}</bdi> does not say how its letters are saved. Your choice is kept for the next file.
      </p>
      {buttons.slice(0, SHOWN_FIRST)}
      <details>
        <summary>None of these</summary>
        <div class="stack">
          {buttons.slice(SHOWN_FIRST)}
          <p class="note">If none is right, open the file in your spreadsheet program and save it as an Excel workbook or as “CSV UTF-8”.</p>
        </div>
      </details>
      <div class="bar">
        <button class="plain" onClick={onCancel}>Cancel</button>
      </div>
    </div>
  );
}

/** A remembered choice may be wrong for this file, so the person sees what it makes of a row. */
export function ReadAs({ readings, encoding, onDoubt }: { readings: Reading[]; encoding: string; onDoubt(): void }) {
  const row = readings.find((reading) => reading.encoding === encoding)?.row;
  return (
    <p class="note">
      {row && <>A row reads <q><bdi>{row}</bdi></q>. </>}
      <button type="button" onClick={onDoubt}>The letters are wrong</button>
    </p>
  );
}
