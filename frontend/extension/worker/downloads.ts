// Tells the engine of the downloads that its tabs start. The browser saves them as it saves the
// person's own, which nothing here touches.
import { lookAtTabs, targetOf } from './targets';
import { emit } from './wire';

type Item = chrome.downloads.DownloadItem;

interface Begun {
  guid: string;
  url: string;
}

const POPUP_WAIT = 60_000;
const ITEM_WAIT = 15_000;
const FILE_WAIT = 1500;

/** The debugger hears of a download just before extensions do, but only they learn where the file is. */
const announced = new Map<string, string>();
const followed = new Map<number, string>();
const ended = new Map<string, number>();
/** The popups that have shown no page yet. One whose address is a file starts it before the debugger is there. */
const popups = new Map<number, { url: string; opener: number }>();

const tellEnd = (guid: string, item?: Item) =>
  emit('Browser.downloadProgress', { guid, state: item?.state === 'complete' ? 'completed' : 'canceled', filePath: item?.filename, receivedBytes: item?.bytesReceived ?? 0, totalBytes: 0 });

async function settle(id: number): Promise<void> {
  const [item] = await chrome.downloads.search({ id });
  const guid = followed.get(id);
  if (item?.state === 'in_progress' || !guid) return;
  followed.delete(id);
  ended.set(guid, id);
  setTimeout(() => ended.delete(guid), POPUP_WAIT);
  tellEnd(guid, item);
}

export async function forgetDownload(guid: string): Promise<void> {
  const id = ended.get(guid);
  if (id !== undefined) await chrome.downloads.erase({ id });
}

function follow(id: number, guid: string): void {
  followed.set(id, guid);
  settle(id);
}

export function onDownloadBegun(begun: Begun): void {
  emit('Browser.downloadWillBegin', begun);
  announced.set(begun.guid, begun.url);
  setTimeout(() => announced.delete(begun.guid) && tellEnd(begun.guid), ITEM_WAIT);
}

async function until(holds: () => unknown): Promise<void> {
  for (const last = Date.now() + FILE_WAIT; !holds() && Date.now() < last; ) await new Promise((resolve) => setTimeout(resolve, 10));
}

/** The browser closes a popup whose address is a file, and may tell of the file only after that. */
export const awaitFileOf = (tabId: number) => until(() => !popups.has(tabId));

export function onPopup(url: string, tabId: number, opener: number): void {
  popups.set(tabId, { url, opener });
  setTimeout(() => popups.delete(tabId), POPUP_WAIT);
}

chrome.downloads.onCreated.addListener(async ({ id, url, finalUrl }) => {
  const [guid] = [...announced].find(([, address]) => address === finalUrl) ?? [];
  const [tabId = 0, popup] = [...popups].find(([, opened]) => opened.url === url) ?? [];
  if (guid && announced.delete(guid)) {
    follow(id, guid);
  } else if (popup) {
    await Promise.race([lookAtTabs(), until(() => targetOf(tabId))]);
    emit('Browser.downloadWillBegin', { guid: String(id), frameId: targetOf(tabId) ?? targetOf(popup.opener), url: finalUrl, suggestedFilename: '' });
    follow(id, String(id));
  }
  popups.delete(tabId);
});

chrome.downloads.onChanged.addListener(({ id, state }) => void (state && followed.has(id) && settle(id)));
chrome.webNavigation.onCommitted.addListener(({ tabId, frameId, url }) => void (frameId === 0 && url !== 'about:blank' && popups.delete(tabId)));
