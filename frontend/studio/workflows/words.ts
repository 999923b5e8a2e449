// Plain words for variables, runs and schedules.
import { plainWords } from '../trouble';
import type { Run, Schedule, Variable } from './model';

export const capital = (text: string) => text.charAt(0).toUpperCase() + text.slice(1);
/** A cell of a loop's row, such as row.due_date, is called after its column. */
export const spoken = (name: string) =>
  /^row\d*$/.test(name) ? 'this row' : capital(name.replace(/^[^.]+\.(?=\D)|\.label$/g, '').replace(/[_.]/g, ' '));
export const labelOf = (variable: Variable) => variable.label || spoken(variable.name);
export const count = (n: number, thing: string) => `${n} ${thing}${n === 1 ? '' : 's'}`;

const moment = new Intl.DateTimeFormat(undefined, { weekday: 'short', day: 'numeric', month: 'short', hour: 'numeric', minute: '2-digit' });
const clock = new Intl.DateTimeFormat(undefined, { hour: 'numeric', minute: '2-digit' });

export const momentOf = (stamp: string) => moment.format(new Date(stamp));

const STATUSES: Record<Run['status'], { label: string; tone: string }> = {
  running: { label: 'Running', tone: 'busy' },
  done: { label: 'Done', tone: 'good' },
  paused: { label: 'Paused', tone: 'warn' },
  failed: { label: 'Failed', tone: 'bad' },
  stopped: { label: 'Stopped', tone: '' },
};

/** A run whose only trouble is a write with no known outcome has not failed, and has not simply been stopped. */
export function badgeOf({ status, unknown, failed }: Run): { label: string; tone: string } {
  const isUnsure = unknown && !failed && (status === 'failed' || status === 'stopped');
  return isUnsure ? { label: 'Unsure', tone: 'warn' } : STATUSES[status];
}

function rowsOf({ done, due = 0, pages = 0, dry, earlier, unmet, lacking, left_out }: NonNullable<Run['rows']>): string {
  const own = dry ? `${count(due, 'row')} to do, on ${count(pages, 'page')}` : `${count(done, 'row')} done`;
  const others = [[earlier, 'done before'], [unmet, 'filtered out'], [lacking, 'had nothing to press'], [left_out, 'left out']];
  return [own, ...others.flatMap(([n, words]) => (n ? `${n} ${words}` : []))].join(', ');
}

/** Why a row is not done, without the words that are only for AI apps. */
export const reasonOf = (message = '') => message && (plainWords(message) || 'It was cut short.');

export function progressOf({ status, step, steps, total, done = 0, skipped, failed, unknown, rows }: Run): string {
  if (rows) return rowsOf(rows);
  const others = [skipped && `${skipped} skipped as sent before`, failed && `${failed} failed`, unknown && `${unknown} unsure`];
  if (total) return [`${done} of ${count(total, 'row')} done`, ...others].filter(Boolean).join(', ');
  if (unknown) return `Step ${step} of ${steps} may have worked`;
  if (!steps) return 'It could not start';
  if (status === 'done') return steps === 1 ? 'Its step was done' : `All ${steps} steps were done`;
  return `${STATUSES[status].label} ${status === 'running' ? '' : 'at '}step ${step} of ${steps}`;
}

export const EVERY = { day: 'Every day', weekday: 'Every weekday', week: 'Every week', hour: 'Every hour' };

export function scheduleOf({ every, at = '09:00', on = 'monday' }: Schedule): string {
  const [hours, minutes] = at.split(':').map(Number);
  if (every === 'hour') return minutes ? `Every hour at ${minutes} past` : 'Every hour';
  return `Every ${every === 'week' ? capital(on) : every} at ${clock.format(new Date(2000, 0, 1, hours, minutes))}`;
}

/** A person who types "Documents/Bills" means their own. */
export const inOwnFolder = (path = '') => path.trim().replace(/^(?=[^~/\\])(?![a-z]:)/i, '~/');
