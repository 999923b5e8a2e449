// Keeps Studio in step with the daemon.
import { useEffect, useRef, useState } from 'preact/hooks';
import { call, eventsAfter, Refusal, type DaemonEvent, type Result } from '../common/api';

export type State = Result<'studio_state'>;
export type Entry = Result<'watch_action_log'>['entries'][number];

/** Sent when events may have been lost, so that everything is read afresh. */
export const RESYNC = 'resync';

const listeners = new Set<(events: DaemonEvent[]) => void>();
const tell = (events: DaemonEvent[]) => listeners.forEach((listener) => listener(events));
const pause = (ms: number) => new Promise((resolve) => setTimeout(resolve, ms));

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

/** Loads something, and again at some kinds of event or at an interval. It rests while the window is hidden. */
export function useLive<T>(load: () => Promise<T>, { on = [], every }: { on?: string[]; every?: number } = {}): Live<T> {
  const [outcome, setOutcome] = useState<{ value?: T; error?: Refusal; turn: number }>({ turn: 0 });
  const job = useRef({ running: false, again: false, turn: 0, load }).current;
  job.load = load;
  const refresh = async () => {
    const turn = ++job.turn;
    const now = await job.load().then(
      (value) => ({ value, error: undefined }),
      (error: Refusal) => ({ error }),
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
  useEvents((events) => events.some(({ kind }) => kind === RESYNC || on.includes(kind)) && reload());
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

export const useApps = () => useLive(async () => (await call('list_apps', {})).apps, { on: ['action'], every: 4000 });
export const useHealth = () => useLive(async () => (await call('check_health', {})).checks, { on: ['policy'], every: 10_000 });

interface Attempt {
  busy: boolean;
  error?: Refusal;
  /** Runs something that the person asked for, and says whether it worked. */
  run(work: () => Promise<unknown>): Promise<boolean>;
}

export function useAttempt(): Attempt {
  const [status, setStatus] = useState<{ busy: boolean; error?: Refusal }>({ busy: false });
  return {
    ...status,
    async run(work) {
      setStatus({ busy: true });
      const error = await work().then(
        () => undefined,
        (failure: Refusal) => failure,
      );
      setStatus({ busy: false, error });
      return !error;
    },
  };
}
