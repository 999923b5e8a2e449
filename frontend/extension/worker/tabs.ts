// Opens, raises and closes the browser's tabs, and follows what happens to them.
import { isAttached } from './attached';
import { awaitFileOf, onPopup } from './downloads';
import { attach } from './sessions';
import { STRIP, lookAtTabs, notePage, tabOf, targetOf, tellOfChange, watchers, type TargetInfo } from './targets';
import { ignore, wire } from './wire';

/** The opener of each tab that a page in use has just opened. A tab's own openerTabId is set for Ctrl+T too. */
const openers = new Map<number, number>();

/** A popup is attached to at once, since its page is already loading. */
async function openedBy(tabId: number): Promise<Partial<TargetInfo>> {
  const opener = openers.get(tabId);
  if (!openers.delete(tabId)) return {};
  const asked = await attach(tabId).then(() => chrome.debugger.sendCommand({ tabId }, 'Target.getTargetInfo')).catch(ignore);
  return { openerId: targetOf(opener as number), openerFrameId: (asked as { targetInfo?: TargetInfo })?.targetInfo?.openerFrameId };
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

watchers.arriving = openedBy;
watchers.leaving = awaitFileOf;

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
