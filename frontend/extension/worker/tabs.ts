// The browser's tabs, as the targets that the engine knows. Looking at them wakes none.
import { awaitFileOf, onPopup } from './downloads';
import { release } from './popups';
import { attach, isAttached } from './sessions';
import { emit, ignore, wire } from './wire';

interface TargetInfo {
  targetId: string;
  type: 'page';
  url: string;
  title: string;
  attached: false;
  openerId?: string;
  openerFrameId?: string;
}

// Beside each page the protocol has a target for its place in the tab strip.
const STRIP = 'strip-';

const known = new Map<number, TargetInfo>();
/** The opener of each tab that a page in use has just opened. A tab's own openerTabId is set for Ctrl+T too. */
const openers = new Map<number, number>();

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

/** A popup is attached to at once, since its page is already loading. */
async function openedBy(tabId: number): Promise<Partial<TargetInfo>> {
  const opener = openers.get(tabId);
  if (!openers.delete(tabId)) return {};
  const asked = await attach(tabId).then(() => chrome.debugger.sendCommand({ tabId }, 'Target.getTargetInfo')).catch(ignore);
  return { openerId: targetOf(opener as number), openerFrameId: (asked as { targetInfo?: TargetInfo })?.targetInfo?.openerFrameId };
}

function notePage({ id = 0, url, title = '' }: chrome.tabs.Tab): void {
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
    await awaitFileOf(tabId);
    known.delete(tabId);
    emit('Target.targetDestroyed', { targetId });
  }
  for (const { id = 0, url, pendingUrl, title = '' } of tabs) {
    const page = pages.find(({ tabId }) => tabId === id);
    if (!page || known.has(id)) continue;
    const targetInfo: TargetInfo = { targetId: page.id, type: 'page', url: url || pendingUrl || '', title, attached: false, ...(await openedBy(id)) };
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

export async function createTab(url: string, background: boolean): Promise<string | undefined> {
  const window = await chrome.windows.getLastFocused({ windowTypes: ['normal'] }).catch(ignore);
  const tab = window ? await chrome.tabs.create({ url, windowId: window.id, active: !background }) : (await chrome.windows.create({ url, focused: !background }))?.tabs?.[0];
  await lookAtTabs();
  return targetOf(tab?.id ?? 0);
}

export const windowOf = async (targetId: string) => (await chrome.tabs.get(tabOf(targetId))).windowId;

export async function activate(targetId: string): Promise<void> {
  const tab = await chrome.tabs.update(tabOf(targetId), { active: true });
  if (tab && !targetId.startsWith(STRIP)) await chrome.windows.update(tab.windowId, { focused: true });
}

export async function closeTab(targetId: string): Promise<void> {
  const tabId = tabOf(targetId);
  // chrome.tabs would let the page ask whether to leave.
  if (isAttached(tabId)) await chrome.debugger.sendCommand({ tabId }, 'Target.closeTarget', { targetId }).catch(() => chrome.tabs.remove(tabId));
  else await chrome.tabs.remove(tabId);
}

let telling: ReturnType<typeof setTimeout> | undefined;

function tellOfChange(): void {
  telling ??= setTimeout(() => {
    telling = undefined;
    emit('Architect.tabsChanged', {});
  }, 50);
}

const onTabsChanged = () => void (wire.now && lookAtTabs().then(tellOfChange));

chrome.webNavigation.onCreatedNavigationTarget.addListener(({ sourceTabId, tabId, url }) => {
  if (!isAttached(sourceTabId)) return;
  openers.set(tabId, sourceTabId);
  onPopup(url, tabId, sourceTabId);
});

chrome.tabs.onUpdated.addListener((tabId, change, tab) => {
  notePage(tab);
  // A tab that is discarded, or shows a page that was rendered in advance, becomes another target.
  if (!isAttached(tabId) && (change.url || 'discarded' in change)) onTabsChanged();
});

for (const event of [chrome.tabs.onCreated, chrome.tabs.onRemoved, chrome.tabs.onReplaced]) event.addListener(onTabsChanged);
for (const event of [chrome.tabs.onActivated, chrome.tabs.onAttached, chrome.windows.onFocusChanged]) event.addListener(tellOfChange);
