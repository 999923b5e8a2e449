// What the extension's pages and its worker say to each other.

/** How the link to the daemon stands. `elsewhere` means that another browser has it, and `off` that the person ended it. */
export interface Link {
  state: 'connecting' | 'connected' | 'waiting' | 'elsewhere' | 'missing' | 'failed' | 'off';
  reason?: string;
}

export interface Asks {
  /** A request to the control API. The answer is its JSON body, or null if there is no daemon. */
  request(asked: { path: string; body?: unknown }): unknown;
  /** Fills a tab's form, and gives the answer as `request` does. It finishes also if the popup closes. */
  fill(tab: { id: string; session?: string; offered: boolean }): unknown;
  connect(): void;
  disconnect(): void;
  /** Stops at once, and tells the daemon until it has heard. */
  halt(): void;
  /** The debugger's id for a tab. */
  target(tabId: number): string | undefined;
}

export function ask<Name extends keyof Asks>(name: Name, ...given: Parameters<Asks[Name]>): Promise<ReturnType<Asks[Name]>> {
  return chrome.runtime.sendMessage({ name, given });
}
