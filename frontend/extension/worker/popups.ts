// The debugger can attach to a popup only once that is loading. So while tabs are kept to certain sites, a rule fails
// the first request of each new tab that one of their sites opens. It is made again when the engine's gate is in place,
// or at once for a tab that is the person's.
import { attachedTabs, isAttached } from './attached';
import { ignore } from './wire';

const RULE = 1;

let holding = false;
/** The host names of the documents that each tab in use has had. */
const sites = new Map<number, Set<string>>();
/** The tabs that the rule leaves alone. */
const free = new Set<number>();
/** The new tabs that have loaded nothing yet, each with whether the rule has failed its request. */
const fresh = new Map<number, boolean>();
let updating: Promise<unknown> | undefined;

/** The change to the rule that is under way, if any. Commands wait for it. */
export const ruleUpdate = () => updating;

function rules(): chrome.declarativeNetRequest.Rule[] {
  const initiatorDomains = [...new Set(attachedTabs().flatMap((tabId) => [...(sites.get(tabId) ?? [])]))];
  if (!holding || !initiatorDomains.length) return [];
  return [{ id: RULE, action: { type: 'block' }, condition: { resourceTypes: ['main_frame'], initiatorDomains, excludedTabIds: [...free] } }];
}

function update(prepare?: () => Promise<unknown>): Promise<unknown> {
  const done: Promise<unknown> = Promise.resolve(updating)
    .then(prepare)
    .then(() => chrome.declarativeNetRequest.updateSessionRules({ removeRuleIds: [RULE], addRules: rules() }))
    .catch((error) => console.error('Popups cannot be held', error))
    .finally(() => updating === done && (updating = undefined));
  return (updating = done);
}

/** Says whether the address is on a site that the tab has not had yet. */
function noteSite(tabId: number, address: string): boolean {
  const known = sites.get(tabId) ?? new Set();
  const host = address.startsWith('http') ? new URL(address).hostname : '';
  if (!host || known.has(host)) return false;
  sites.set(tabId, known.add(host));
  return true;
}

async function noteFrames(tabId: number): Promise<void> {
  for (const { url } of (await chrome.webNavigation.getAllFrames({ tabId }).catch(ignore)) ?? []) noteSite(tabId, url);
}

async function retry(tabId: number): Promise<void> {
  await updating;
  if (!fresh.get(tabId) || (holding && !free.has(tabId))) return;
  fresh.delete(tabId);
  await (isAttached(tabId) ? chrome.debugger.sendCommand({ tabId }, 'Page.reload') : chrome.tabs.reload(tabId)).catch(ignore);
}

export function holdPopups(on: boolean): void {
  holding = on;
  update(async () => {
    for (const { id = 0 } of on ? await chrome.tabs.query({}) : []) free.add(id);
    await Promise.all(attachedTabs().map(noteFrames));
  }).then(() => [...fresh.keys()].forEach(retry));
}

/** Lets a tab load: it is behind the engine's gate, or it is the person's. */
export function release(tabId: number): void {
  if (!holding) return;
  free.add(tabId);
  update(async () => isAttached(tabId) && noteFrames(tabId)).then(() => retry(tabId));
}

chrome.debugger.onEvent.addListener(({ tabId = 0 }, method, params) => {
  const event = params as { resourceType: string; request: { url: string } };
  if (holding && method === 'Fetch.requestPaused' && event.resourceType === 'Document' && noteSite(tabId, event.request.url)) update();
});

chrome.tabs.onCreated.addListener(({ id = 0 }) => void (holding && !fresh.has(id) && fresh.set(id, false)));
chrome.webNavigation.onCommitted.addListener(({ tabId, frameId, url }) => void (frameId === 0 && url.startsWith('http') && fresh.delete(tabId)));

chrome.webNavigation.onErrorOccurred.addListener(({ tabId, frameId, error }) => {
  if (frameId !== 0 || !fresh.has(tabId) || !error.includes('BLOCKED_BY_CLIENT')) return;
  fresh.set(tabId, true);
  retry(tabId);
});

chrome.tabs.onRemoved.addListener((tabId) => {
  const wasInUse = sites.delete(tabId);
  free.delete(tabId);
  fresh.delete(tabId);
  if (holding && wasInUse) update();
});

update(); // A worker that was stopped leaves its rule behind.
