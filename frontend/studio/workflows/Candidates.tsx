// The elements that come nearest to the one that a paused run seeks, with the numbers that they have in its picture.
import { useState } from 'preact/hooks';
import { Dialog } from '../parts/basics';
import type { Run } from './model';
import { RunPicture } from './RunResult';

export function Candidates({ run, choose }: { run: Run; choose(selector: string): void }) {
  const [open, setOpen] = useState(false);
  if (!run.candidates?.length || run.pointing || run.sent) return null;
  const pick = (ref: string) => {
    setOpen(false);
    choose(ref);
  };
  const title = run.rows?.beside ? 'Which one leads to more rows?' : `Which one does step ${run.step} mean?`;
  return (
    <>
      <button onClick={() => setOpen(true)}>See likely ones</button>
      {open && (
        <Dialog title={title} onClose={() => setOpen(false)}>
          <p class="note">The run goes on with the one that you choose, and remembers it.</p>
          <div class="bar wrap candidates">
            {run.candidates.map(({ ref, name, place }, index) => (
              <button key={ref} onClick={() => pick(ref)}>
                <span class="number">{index + 1}</span> <bdi>{name || 'No name'}</bdi> {place && <bdi class="note">{place}</bdi>}
              </button>
            ))}
          </div>
          {run.screenshot && <RunPicture run={run} />}
        </Dialog>
      )}
    </>
  );
}
