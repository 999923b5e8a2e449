// A page in the person's own browser outlives the daemon, and is not told when that has gone. So the engine says
// every second that it is still there, and silence ends the recording.
import { showNotice, type BannerState } from './banner';
import { tell } from './telling';

/** Ticks are counted, not the time, which also passes while the computer sleeps or a dialog is open. */
const MOST_MISSED = 4;
const TICK = 1000;
const NOT_RECORDING = 'Architect Tool has closed, so this is no longer being recorded. Open it again to save what you have shown.';
const CLOSED = 'Architect Tool has closed. Open it again to go on.';

let ticking: number | undefined;
let wasCutOff = false;

/** Takes a state as a sign of life, and calls `stop` if no other follows. */
export function expectHeartbeat(state: BannerState | null, stop: () => void): void {
  clearInterval(ticking);
  if (!state) return;
  if (wasCutOff && state.recording) tell({ type: 'gap', text: 'The recording was cut off for a while, so steps may be missing.' });
  wasCutOff = false;
  let missed = 0;
  ticking = setInterval(() => {
    missed++;
    if (missed < MOST_MISSED) return;
    stop();
    wasCutOff = true;
    if (window === top) showNotice(state.recording ? NOT_RECORDING : CLOSED);
  }, TICK);
}
