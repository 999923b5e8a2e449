// Keeps each session's tabs in a tab group of their own.
import { findTab } from './targets';
import { ignore } from './wire';

export interface Group {
  session: string;
  title: string;
  idle: boolean;
  targets: string[];
}

/** It outlives the worker, though not the browser. */
interface Placed {
  /** The session of each group that was made here, and whether it was last shown as idle. */
  groups: Record<number, { session: string; idle?: boolean }>;
  /** A tab is placed once, so one that the person takes out stays out. */
  tabs: number[];
}

const COLOURS = ['blue', 'green', 'purple', 'orange', 'cyan', 'pink', 'yellow', 'red'] as const;

const colourOf = (session: string) => COLOURS[[...session].reduce((sum, letter) => sum + letter.charCodeAt(0), 0) % COLOURS.length];

let working: Promise<unknown> = Promise.resolve();

function withPlaced(change: (placed: Placed, open: chrome.tabGroups.TabGroup[]) => Promise<void>): void {
  working = working
    .then(async () => {
      const { placed = { groups: {}, tabs: [] } } = await chrome.storage.session.get<{ placed?: Placed }>('placed');
      const open = (await chrome.tabGroups.query({})).filter(({ id }) => placed.groups[id]);
      placed.groups = Object.fromEntries(open.map(({ id }) => [id, placed.groups[id]]));
      await change(placed, open).finally(() => chrome.storage.session.set({ placed }));
    })
    .catch(ignore);
}

async function show(placed: Placed, groupId: number, idle: boolean): Promise<void> {
  const group = placed.groups[groupId];
  if (group.idle === idle) return;
  // Collapsing the group that the person is looking at would send them to another tab.
  const watched = (await chrome.tabs.query({ groupId, active: true })).length > 0;
  await chrome.tabGroups.update(groupId, { color: idle ? 'grey' : colourOf(group.session), collapsed: idle && !watched });
  group.idle = idle;
}

async function place(placed: Placed, open: chrome.tabGroups.TabGroup[], { session, title }: Group, tabId: number): Promise<void> {
  const { windowId } = await chrome.tabs.get(tabId);
  // A popup window has no tab strip to show a group in.
  if ((await chrome.windows.get(windowId)).type !== 'normal') return;
  const own = open.find((group) => group.windowId === windowId && placed.groups[group.id].session === session);
  const groupId = await chrome.tabs.group(own ? { tabIds: tabId, groupId: own.id } : { tabIds: tabId, createProperties: { windowId } });
  placed.tabs.push(tabId);
  if (own) return;
  placed.groups[groupId] = { session };
  open.push((await chrome.tabGroups.update(groupId, { title })) as chrome.tabGroups.TabGroup);
}

export function arrangeGroups(groups: Group[]): void {
  withPlaced(async (placed, open) => {
    const tabsOf = (group: Group) => group.targets.flatMap((target) => findTab(target) ?? []);
    const wanted = groups.flatMap(tabsOf);
    placed.tabs = placed.tabs.filter((tabId) => wanted.includes(tabId));
    for (const group of groups) {
      for (const tabId of tabsOf(group)) if (!placed.tabs.includes(tabId)) await place(placed, open, group, tabId).catch(ignore);
    }
    for (const { id } of open) await show(placed, id, groups.find(({ session }) => session === placed.groups[id].session)?.idle ?? true).catch(ignore);
  });
}

export function restGroups(): void {
  withPlaced(async (placed, open) => {
    for (const { id } of open) await show(placed, id, true).catch(ignore);
  });
}
