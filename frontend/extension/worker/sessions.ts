// The debugger's sessions: one for each tab in use, and one for each of its frames in another process.
import { refreshButton } from '../floating';
import { attached, type Attached } from './attached';
import { onDownloadBegun } from './downloads';
import { release } from './popups';
import { lookAtTabs, targetOf } from './targets';
import { emit, ignore, wire } from './wire';

let lastSession = 0;

// The engine reads none of these, and they are a third of what a page's requests cause.
const UNREAD = /ExtraInfo$|^Page\.downloadProgress|^Network\.(policyUpdated|resourceChangedPriority|requestServedFromCache)/;
const DEPARTURE = 'Network.requestWillBeSentExtraInfo';

const NO_FILES = 'switch on “Allow access to file URLs” in the extension’s details, on the browser’s page of extensions';

function debuggee(sessionId: string): chrome.debugger.DebuggerSession & { tabId: number } {
  for (const [tabId, { id, frames }] of attached) {
    if (id === sessionId) return { tabId };
    if (frames.has(sessionId)) return { tabId, sessionId };
  }
  throw new Error('The session is not attached');
}

export async function attach(tabId: number): Promise<string> {
  if (!attached.has(tabId)) {
    await chrome.debugger.attach({ tabId }, '1.3').catch((error: Error) => {
      throw new Error(`The browser keeps extensions out of this tab, as it does with its own pages and with another extension’s frames (${error.message})`);
    });
    attached.set(tabId, { id: `tab-${++lastSession}`, frames: new Set() });
    refreshButton(tabId);
    if (!wire.now) await detachAll();
  }
  return attached.get(tabId)?.id ?? '';
}

export async function detach(sessionId: string): Promise<void> {
  const { tabId } = debuggee(sessionId);
  attached.delete(tabId);
  refreshButton(tabId);
  release(tabId);
  await chrome.debugger.detach({ tabId });
  emit('Target.detachedFromTarget', { sessionId });
}

let detaching: Promise<unknown> = Promise.resolve();

/** The browser refuses for the tabs that another debugger has. */
export function detachAll(): Promise<unknown> {
  [...attached.keys()].forEach(refreshButton);
  attached.clear();
  return (detaching = detaching.then(async () => {
    const held = (await chrome.debugger.getTargets()).filter((target) => target.attached && target.tabId);
    await Promise.all(held.map(({ tabId }) => chrome.debugger.detach({ tabId }).catch(ignore)));
  }));
}

/** Sends what `prepare` makes of a command. It does not wait before it sends, so commands keep their order. */
export async function sendTo(sessionId: string, prepare: (tabId: number) => [string, Record<string, unknown>]): Promise<unknown> {
  const to = debuggee(sessionId);
  const [method, params] = prepare(to.tabId);
  const tab = attached.get(to.tabId) as Attached;
  const probes = method === 'Inspector.enable';
  tab.probing ||= probes;
  try {
    const result = await chrome.debugger.sendCommand(to, method, params);
    if (method === 'Fetch.enable' && !to.sessionId) release(to.tabId);
    return result;
  } catch (error) {
    const { message } = error as Error;
    // The browser fails a tab's commands before it says that the tab has gone, and the engine needs the reason first.
    if (message.startsWith('Detached while') && !to.sessionId) await onDetached(to.tabId);
    throw method === 'DOM.setFileInputFiles' && /Not allowed/.test(message) ? new Error(NO_FILES) : error;
  } finally {
    if (probes) tab.probing = false;
  }
}

chrome.debugger.onEvent.addListener(({ tabId = 0, sessionId }, method, params = {}) => {
  const tab = attached.get(tabId);
  // Only its moment is of use, and not the cookies in it.
  if (tab && method === DEPARTURE) return emit(method, { requestId: (params as { requestId: string }).requestId }, sessionId ?? tab.id);
  if (!tab || UNREAD.test(method)) return;
  const named = (params as { sessionId: string }).sessionId;
  if (method === 'Target.attachedToTarget') tab.frames.add(named);
  if (method === 'Target.detachedFromTarget') tab.frames.delete(named);
  if (method === 'Page.downloadWillBegin') return onDownloadBegun(params as never);
  if (method === 'Inspector.targetCrashed' && !sessionId && !tab.probing) return emit('Target.targetCrashed', { targetId: targetOf(tabId) });
  emit(method, params, sessionId ?? tab.id);
});

async function onDetached(tabId: number): Promise<void> {
  const [tab, targetId] = [attached.get(tabId), targetOf(tabId)];
  attached.delete(tabId);
  await lookAtTabs();
  if (!tab) return;
  // The browser gives the same reason when a tab goes to a page that extensions may not see.
  if (targetOf(tabId) === targetId) emit('Architect.targetWithdrawn', { targetId });
  emit('Target.detachedFromTarget', { sessionId: tab.id });
}

chrome.debugger.onDetach.addListener(({ tabId = 0 }, reason) => void (reason === 'canceled_by_user' ? wire.now?.cancelled() : onDetached(tabId)));
