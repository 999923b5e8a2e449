// The daemon's guards, applied a second time, so that no fault there lets through what the person forbade.
import { addressOf } from './targets';

export interface Limits {
  allowlist: string[];
  read_only: boolean;
  stopped: boolean;
}

type Params = Record<string, unknown>;

// Until the daemon has said, nothing may be done.
let limits: Limits = { allowlist: [], read_only: false, stopped: true };
/** The address of each document request that waits for the daemon's word. */
const paused = new Map<unknown, string>();

const CHANGES = /^(Input\.(dispatch|insertText|emulate|synthesize|imeSet)|DOM\.(set|remove|move|copy)|Network\.(set|delete|clear).*Cookie|WebMCP\.invokeTool)/;
const USES = /^(Page\.(navigate|reload|printToPDF)|Runtime\.(evaluate|callFunctionOn)|Network\.get)/;
// Letting go of a key or a button must always be possible, and pointing and scrolling are looking.
const HARMLESS = ['mouseReleased', 'keyUp', 'dragCancel'];
const LOOKING = ['mouseMoved', 'mouseWheel'];
const REFUGE = 'about:blank#stuck';

export function setLimits(next: Limits): void {
  limits = next;
}

let halts = 0;

/** Refuses everything until `told` has made sure that the daemon does. */
export async function haltUntil(told: () => Promise<void>): Promise<void> {
  halts++;
  await told().finally(() => halts--);
}

function allows(address: string): boolean {
  const { protocol, hostname } = URL.canParse(address) ? new URL(address.replace(/^blob:/, '')) : { protocol: '', hostname: '' };
  const host = hostname.replace(/^\[|[\].]$/g, '');
  return !limits.allowlist.length || !protocol.startsWith('http') || limits.allowlist.some((site) => host === site || host.endsWith(`.${site}`));
}

export function checkAddress(address: string): void {
  if (limits.stopped || halts) throw new Error('The extension refused: the emergency stop is on');
  if (!allows(address)) throw new Error('The extension refused: that site is not among those that the person allows');
}

/** The command to send in the place of the one that was asked for. It throws for one that is forbidden. */
export function checked(tabId: number, method: string, params: Params): [string, Params] {
  // The engine ends a script by reloading its page or by leaving for an empty one, and must be able to during a stop.
  if (method === 'Architect.reload') return ['Page.reload', params];
  if (method === 'Page.navigate' && params.url === REFUGE) return [method, params];
  const type = String(params.type);
  const changes = CHANGES.test(method) && !HARMLESS.includes(type);
  if (changes && limits.read_only && !LOOKING.includes(type)) throw new Error('The extension refused: the browser is read-only');
  if (changes) checkAddress(addressOf(tabId));
  if (USES.test(method)) checkAddress(method === 'Page.navigate' ? String(params.url) : '');
  if (!method.startsWith('Fetch.')) return [method, params];
  const document = paused.get(params.requestId);
  paused.delete(params.requestId);
  if (method === 'Fetch.continueRequest' && document && !allows(String(params.url ?? document))) return ['Fetch.failRequest', { requestId: params.requestId, errorReason: 'Aborted' }];
  return [method, params];
}

chrome.debugger.onEvent.addListener((_, method, params) => {
  const event = params as { requestId: string; resourceType: string; request: { url: string } };
  if (method === 'Fetch.requestPaused' && event.resourceType === 'Document') paused.set(event.requestId, event.request.url);
});
