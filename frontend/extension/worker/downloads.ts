// Tells the engine of the downloads that its tabs start. The browser saves them as it saves the
// person's own, which nothing here touches.
import { lookAtTabs, targetOf } from './tabs';
import { emit, ignore } from './wire';

type Item = chrome.downloads.DownloadItem;

interface Begun {
  guid: string;
  frameId?: string;
  url: string;
  suggestedFilename?: string;
}

const POPUP_WAIT = 60_000;
const ITEM_WAIT = 5000;

/** The debugger hears of a download just before extensions do, but only they learn where the file is. */
const announced = new Map<string, Begun>();
const followed = new Set<number>();
/** The popups that have shown no page yet. One whose address is a file starts it before the debugger is there. */
const popups = new Map<number, { url: string; opener: number }>();

async function settle(id: number): Promise<void> {
  const [item] = await chrome.downloads.search({ id });
  if (item?.state === 'in_progress' || !followed.delete(id)) return;
  const done = item?.state === 'complete';
  emit('Browser.downloadProgress', { guid: String(id), state: done ? 'completed' : 'canceled', filePath: item?.filename, receivedBytes: item?.bytesReceived ?? 0, totalBytes: 0 });
  // The daemon moves the file, and the person's list would be left with a dead entry.
  if (done) chrome.downloads.erase({ id }).catch(ignore);
}

function follow({ id }: Item, { frameId, url, suggestedFilename = '' }: Begun): void {
  followed.add(id);
  emit('Browser.downloadWillBegin', { guid: String(id), frameId, url, suggestedFilename });
  settle(id);
}

export function onDownloadBegun(begun: Begun): void {
  announced.set(begun.guid, begun);
  setTimeout(() => announced.delete(begun.guid), ITEM_WAIT);
}

export function onPopup(url: string, tabId: number, opener: number): void {
  popups.set(tabId, { url, opener });
  setTimeout(() => popups.delete(tabId), POPUP_WAIT);
}

chrome.downloads.onCreated.addListener(async (item) => {
  const begun = [...announced.values()].find(({ url }) => url === item.finalUrl);
  const [tabId = 0, popup] = [...popups].find(([, { url }]) => url === item.url) ?? [];
  popups.delete(tabId);
  if (begun && announced.delete(begun.guid)) return follow(item, begun);
  if (!popup) return;
  if (!targetOf(tabId)) await lookAtTabs();
  follow(item, { guid: '', frameId: targetOf(tabId) ?? targetOf(popup.opener), url: item.finalUrl });
});

chrome.downloads.onChanged.addListener(({ id, state }) => void (state && followed.has(id) && settle(id)));
chrome.webNavigation.onCommitted.addListener(({ tabId, frameId, url }) => void (frameId === 0 && url !== 'about:blank' && popups.delete(tabId)));
