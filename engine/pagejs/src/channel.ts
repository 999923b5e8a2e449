// What the isolated world and the tracker say to each other. Only strings cross between worlds.

export type Question = 'begin' | 'end' | 'source' | 'pending' | 'slow';

export interface Pending {
  /** Timers and reads of a response that the action started, and that have not ended. */
  timers: number;
  /** Whether it has also set one that is too long to wait for. */
  later: boolean;
  /** Addresses requested by something that was already running. */
  background: string[];
}

/** What is running right now: the action's work, something that repeats, one render for both, or anything else. */
export type Source = 'action' | 'clock' | 'both' | 'other';

declare const CHANNEL: string;
export const questions = CHANNEL;
export const answers = CHANNEL + '!';
