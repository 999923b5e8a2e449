// The browser's tabs, as the targets that the engine knows. Looking at them wakes none.
import { release } from './popups';
import { emit, ignore, wire } from './wire';

export interface TargetInfo {
  targetId: string;
  type: 'page';
  url: string;
  title: string;
  attached: false;
  openerId?: string;
  openerFrameId?: string;
}

// Beside each page the protocol has a target for its place in the tab strip.
export const STRIP = 'strip-';

const known = new Map<number, TargetInfo>();

/** What is awaited before the engine is told that a tab has come or gone. */
export const watchers = {} as {
  arriving: (tabId: number) => Promise<Partial<TargetInfo>>;
  leaving: (tabId: number) => Promise<void>;
};

export const targetOf = (tabId: number) => known.get(tabId)?.targetId;
export const addressOf = (tabId: number) => known.get(tabId)?.url ?? '';
export const forgetTabs = () => known.clear();

export function findTab(targetId: string): number | undefined {
  return [...known].find(([, info]) => info.targetId === targetId.replace(STRIP, ''))?.[0];
}

export function tabOf(targetId: string): number {
  const tabId = findTab(targetId);
  if (tabId === undefined) throw new Error('No target with given id found');
  return tabId;
}

export function notePage({ id = 0, url, title = '' }: chrome.tabs.Tab): void {
  const targetInfo = known.get(id);
  if (!targetInfo || !url || (url === targetInfo.url && title === targetInfo.title)) return;
  emit('Target.targetInfoChanged', { targetInfo: Object.assign(targetInfo, { url, title }) });
  tellOfChange();
}

async function look(): Promise<void> {
  const asker = wire.now;
  const [targets, tabs] = await Promise.all([chrome.debugger.getTargets(), chrome.tabs.query({})]);
  const pages = targets.filter(({ type, tabId }) => type === 'page' && tabs.some((tab) => tab.id === tabId));
  for (const [tabId, { targetId }] of known) {
    if (pages.some((page) => page.id === targetId && page.tabId === tabId)) continue;
    await watchers.leaving(tabId);
    known.delete(tabId);
    emit('Target.targetDestroyed', { targetId });
  }
  for (const { id = 0, url, pendingUrl, title = '' } of tabs) {
    const page = pages.find(({ tabId }) => tabId === id);
    if (!page || known.has(id)) continue;
    const opener = await watchers.arriving(id);
    const targetInfo: TargetInfo = { targetId: page.id, type: 'page', url: url || pendingUrl || '', title, attached: false, ...opener };
    if (asker !== wire.now) return;
    if (!targetInfo.openerId) release(id);
    known.set(id, targetInfo);
    emit('Target.targetCreated', { targetInfo });
    // What it loaded while it was not yet known was told to nobody.
    await chrome.tabs.get(id).then(notePage, ignore);
  }
}

let looking: Promise<unknown> = Promise.resolve();
let nextLook: Promise<unknown> | undefined;

/** Tells the engine of the tabs that have come and gone. Those who ask during one look share the next. */
export function lookAtTabs(): Promise<unknown> {
  return (nextLook ??= looking =
    looking.then(() => {
      nextLook = undefined;
      return look().catch(ignore);
    }));
}

export async function listTargets(): Promise<object> {
  const targetInfos = (await chrome.tabs.query({})).flatMap(({ id = 0, active }) => {
    const page = known.get(id);
    if (!page) return [];
    const strip = { ...page, type: 'tab', targetId: STRIP + page.targetId, embedderData: { tabActive: active } };
    return [strip, { ...page, parentId: strip.targetId }];
  });
  return { targetInfos };
}

let telling: ReturnType<typeof setTimeout> | undefined;

export function tellOfChange(): void {
  telling ??= setTimeout(() => {
    telling = undefined;
    emit('Architect.tabsChanged', {});
  }, 50);
}
