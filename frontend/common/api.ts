// Calls the daemon. In the app's own window a proxy adds the token; in a browser it comes from a code.
import type { Actions } from './actions';

export type Result<Name extends keyof Actions> = Actions[Name]['result'];

export interface DaemonEvent {
  kind: string;
  data: unknown;
}

/** A refusal in the daemon's words, or the lack of an answer. */
export class Refusal extends Error {
  /** Whoever shows it may offer these. */
  retry?: () => unknown;
  dismiss?: () => void;

  constructor(
    readonly code: string,
    message: string,
    readonly hint = '',
    /** Long work that does not go on still says how it stands. */
    readonly result?: { code?: string },
  ) {
    super(message);
  }
}

const TOKEN = 'token';

/** Takes a request to the daemon, and brings back the JSON of its answer. */
type Carrier = (path: string, body?: unknown) => Promise<unknown>;

let carry: Carrier = async (path, body) => {
  const token = sessionStorage.getItem(TOKEN);
  const response = await fetch(path, {
    method: body === undefined ? 'GET' : 'POST',
    headers: token ? { Authorization: `Bearer ${token}` } : {},
    body: body === undefined ? undefined : JSON.stringify(body),
  });
  return response.json();
};

/** For pages that the daemon does not serve. */
export function carryBy(carrier: Carrier): void {
  carry = carrier;
}

const request = <T>(path: string, body?: unknown) => answerOf<T>(carry(path, body));

/** Throws if the daemon refused, or did not answer. */
export async function answerOf<T>(asked: Promise<unknown>): Promise<T> {
  const answer = (await asked.catch(() => null)) as (T & { error?: { code: string; message: string; hint?: string }; result?: object }) | null;
  if (!answer) throw new Refusal('UNREACHABLE', 'Architect Tool is not running.', 'Open it again.');
  if (answer.error) throw new Refusal(answer.error.code, answer.error.message, answer.error.hint, answer.result);
  return answer;
}

/** Trades the code in the address, if there is one, for a token that lasts as long as the window. */
export async function signIn(): Promise<void> {
  const code = new URLSearchParams(location.hash.slice(1)).get('code');
  if (!code) return;
  history.replaceState(null, '', location.pathname);
  sessionStorage.setItem(TOKEN, (await request<{ token: string }>('/studio/token', { code })).token);
}

export async function call<Name extends keyof Actions>(action: Name, params: Actions[Name]['params'], session?: string): Promise<Result<Name>> {
  return (await request<{ result: Result<Name> }>('/execute', { action, params, session })).result;
}

export function eventsAfter(after: number): Promise<{ events: DaemonEvent[]; next: number; missed?: boolean }> {
  return request(`/events?after=${after}`);
}

export async function shutDown(): Promise<void> {
  await request('/shutdown', {}).catch(() => undefined); // It may end before it answers.
}
