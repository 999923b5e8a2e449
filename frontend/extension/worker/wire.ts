// The way out to the daemon's engine, which takes the extension for a browser.

export interface Wire {
  send(message: object): void;
  browserPid: number;
  /** Called when the person ends the debugging in the browser's own bar. */
  cancelled(): void;
}

export const wire: { now?: Wire } = {};

export function emit(method: string, params: unknown, sessionId?: string): void {
  try {
    wire.now?.send({ method, params, sessionId });
  } catch {
    // The port has just closed, or the event is more than it carries.
  }
}

/** For a change to a tab or window that may have closed meanwhile. */
export const ignore = (): undefined => undefined;
