// The tabs that the debugger is attached to. Only sessions.ts changes the list.

export interface Attached {
  id: string;
  frames: Set<string>;
  /** While the engine asks whether the tab has a process, the lack of one is no crash. */
  probing?: boolean;
}

export const attached = new Map<number, Attached>();

export const isAttached = (tabId: number) => attached.has(tabId);
export const attachedTabs = () => [...attached.keys()];
