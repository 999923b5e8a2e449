// Keeps Studio in step with the daemon.
import { useEffect, useRef, useState } from 'preact/hooks';
import { call, eventsAfter, Refusal, type DaemonEvent, type Result } from '../common/api';

export type State = Result<'studio_state'>;
export type Check = Result<'check_health'>['checks'][number];
export type Entry = Result<'watch_action_log'>['entries'][number];

/** Sent when events may have been lost, so that everything is read afresh. */
export const RESYNC = 'resync';

/** Sent when a check of the health list that had failed passes again. */
const MENDED = 'mended';

const listeners = new Set<(events: DaemonEvent[]) => void>();
const tell = (events: DaemonEvent[]) => listeners.forEach((listener) => listener(events));
export const pause = (ms: number) => new Promise((resolve) => setTimeout(resolve, ms));

/** Follows the daemon's events for good, and says whenever the connection breaks or mends. */
export async function follow(onConnection: (broken?: Refusal) => void): Promise<never> {
  for (let after = -1; ; ) {
    try {
      const page = await eventsAfter(after);
      tell(after < 0 || page.missed ? [{ kind: RESYNC, data: null }] : page.events);
      if (after < 0) onConnection();
      after = page.next;
    } catch (error) {
      if (after < 0) onConnection(error as Refusal);
      after = -1;
      await pause(700);
    }
  }
}

export function useEvents(listener: (events: DaemonEvent[]) => void): void {
  const latest = useRef(listener);
  latest.current = listener;
  useEffect(() => {
    const relay = (events: DaemonEvent[]) => latest.current(events);
    listeners.add(relay);
    return () => void listeners.delete(relay);
  }, []);
}

interface Live<T> {
  value?: T;
  error?: Refusal;
  reload(): void;
  /** Loads it at once, for whoever must wait until it is fresh. */
  refresh(): Promise<void>;
}

interface Occasions {
  /** Kinds of event, or tests of one. */
  on?: (string | ((event: DaemonEvent) => boolean))[];
  every?: number;
}

/** Loads something, and again at some kinds of event or at an interval. It rests while the window is hidden. */
export function useLive<T>(load: () => Promise<T>, { on = [], every }: Occasions = {}): Live<T> {
  const [outcome, setOutcome] = useState<{ value?: T; error?: Refusal; turn: number }>({ turn: 0 });
  const job = useRef({ running: false, again: false, turn: 0, load }).current;
  job.load = load;
  const refresh = async (): Promise<void> => {
    const turn = ++job.turn;
    const now = await job.load().then(
      (value) => ({ value, error: undefined }),
      (error: Refusal) => ({ error: Object.assign(error, { retry: refresh }) }),
    );
    // An earlier load may be answered later.
    setOutcome((last) => (turn < last.turn ? last : { ...last, ...now, turn }));
  };
  const reload = async () => {
    job.again = true;
    if (job.running) return;
    for (job.running = true; job.again && !document.hidden; await pause(60)) {
      job.again = false;
      await refresh();
    }
    job.running = false;
  };
  const isDue = (event: DaemonEvent) => [RESYNC, ...on].some((one) => (typeof one === 'string' ? one === event.kind : one(event)));
  useEvents((events) => (events.some(isDue) || (outcome.error && events.some(({ kind }) => kind === MENDED))) && reload());
  useEffect(() => {
    reload();
    const timer = every ? setInterval(reload, every) : undefined;
    document.addEventListener('visibilitychange', reload);
    return () => {
      job.again = false;
      clearInterval(timer);
      document.removeEventListener('visibilitychange', reload);
    };
  }, []);
  return { ...outcome, reload, refresh };
}

export const useApps = () => useLive(async () => (await call('list_apps', {})).apps, { on: ['action', 'policy', MENDED], every: 4000 });

/** A call that fails may have met a fault, and one of the person's own may have mended it. */
function bearsOnHealth({ kind, data }: DaemonEvent): boolean {
  const entry = data as Entry;
  return kind === 'action' && (entry.status === 'error' || (entry.status === 'ok' && entry.role === 'owner' && !entry.parent));
}

let wasUnwell = false;

async function checkHealth(): Promise<Check[]> {
  const { checks } = await call('check_health', {});
  const isUnwell = checks.some(({ level }) => level === 'failed');
  if (wasUnwell && !isUnwell) tell([{ kind: MENDED, data: null }]);
  wasUnwell = isUnwell;
  return checks;
}

export const useHealth = () => useLive(checkHealth, { on: ['policy', MENDED, bearsOnHealth], every: 10_000 });

interface Attempt {
  busy: boolean;
  error?: Refusal;
  /** Runs something that the person asked for, and says whether it worked. */
  run(work: () => Promise<unknown>): Promise<boolean>;
}

/** Sent when the person asks for something, which makes earlier refusals old news. */
const ATTEMPT = 'attempt';

/** The events after which a refusal with a code no longer holds. */
const OUTDATED_BY: Record<string, string[]> = {
  STOPPED: ['policy'], FORBIDDEN: ['policy'], CONFIRMATION_REQUIRED: ['policy'], UNREACHABLE: [RESYNC],
};

export function useAttempt(): Attempt {
  const [status, setStatus] = useState<{ busy: boolean; error?: Refusal }>({ busy: false });
  const dismiss = () => setStatus((last) => (last.error ? { busy: last.busy } : last));
  const outdaters = status.error ? [ATTEMPT, MENDED, ...(OUTDATED_BY[status.error.code] ?? [])] : [];
  useEvents((events) => events.some(({ kind }) => outdaters.includes(kind)) && dismiss());
  useEffect(() => {
    if (!status.error) return;
    addEventListener('input', dismiss);
    return () => removeEventListener('input', dismiss);
  }, [status.error]);
  return {
    ...status,
    async run(work) {
      tell([{ kind: ATTEMPT, data: null }]);
      setStatus({ busy: true });
      try {
        await work();
        setStatus({ busy: false });
        return true;
      } catch (failure) {
        setStatus({ busy: false, error: Object.assign(failure as Refusal, { dismiss }) });
        return false;
      }
    },
  };
}
