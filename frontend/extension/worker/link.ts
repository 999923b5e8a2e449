// The link to the daemon, through the native host (extension/host.go), which lives as long as the port.
import type { Link } from '../messages';
import { keptPairing } from '../pairing';
import { pairedPort } from './paired';
import { startRelaying, stopRelaying, relay, type Command } from './relay';

const HOST = 'architect_tool';

/** A message from the host has one of these. */
interface FromHost {
  /** A piece, in base64, of a message that is too long for the port. */
  part?: string;
  last?: boolean;
  link?: Link & { number: number; browser_pid: number };
  cdp?: Command;
  answer?: { id: number; body: unknown };
  /** The files of the extension were replaced by a newer program's. */
  reload?: boolean;
}

interface Kept {
  off?: boolean;
  /** Tells this browser profile from the person's others. */
  browser?: string;
  /** Set once a daemon has taken or refused this profile. From then on only Connect moves a daemon here. */
  known?: boolean;
}

let port: chrome.runtime.Port | undefined;
let lastRequest = 0;
const unanswered = new Map<number, (body: unknown) => void>();

let changing: Promise<unknown> = Promise.resolve();
const inTurn = (change: () => Promise<void>) => (changing = changing.then(change, change));

function show(link: Link): void {
  chrome.storage.session.set({ link });
  chrome.action.setBadgeText({ text: { connected: '', connecting: '', off: 'off', waiting: 'off', elsewhere: 'off', missing: '!', failed: '!' }[link.state] });
}

function joiner(whole: (message: FromHost) => void): (message: FromHost) => void {
  let decoder = new TextDecoder();
  let text = '';
  return (message) => {
    if (message.part === undefined) return whole(message);
    const bytes = atob(message.part);
    text += decoder.decode(new Uint8Array(bytes.length).map((_, i) => bytes.charCodeAt(i)), { stream: !message.last });
    if (!message.last) return;
    const joined = text;
    [decoder, text] = [new TextDecoder(), ''];
    whole(JSON.parse(joined));
  };
}

function receive(from: chrome.runtime.Port, { link, cdp, answer, reload }: FromHost): void {
  if (from !== port) return;
  if (cdp) relay(cdp);
  if (answer) unanswered.get(answer.id)?.(answer.body);
  if (reload) chrome.runtime.reload();
  if (!link) return;
  show({ state: link.state, reason: link.reason });
  if (link.state === 'connected' || link.state === 'elsewhere') chrome.storage.local.set<Kept>({ known: true });
  if (link.state !== 'connected') return stopRelaying();
  startRelaying({ send: (message) => from.postMessage({ cdp: message, link: link.number }), browserPid: link.browser_pid, cancelled: disconnect });
}

function close(link: Link): void {
  port?.disconnect();
  port = undefined;
  stopRelaying();
  unanswered.forEach((answer) => answer(null));
  show(link);
}

/** `insist` takes the daemon from any other browser. */
async function open(insist: boolean): Promise<void> {
  const { off, known, browser = crypto.randomUUID() } = await chrome.storage.local.get<Kept>();
  if (off) return close({ state: 'off' });
  await chrome.storage.local.set<Kept>({ browser });
  const pairing = await keptPairing();
  const opened = (port = pairing ? pairedPort(pairing) : chrome.runtime.connectNative(HOST));
  opened.onMessage.addListener(joiner((message) => receive(opened, message)));
  opened.onDisconnect.addListener(() => {
    const reason = chrome.runtime.lastError?.message ?? '';
    if (opened === port) close({ state: /not found|forbidden/.test(reason) ? 'missing' : 'failed', reason });
  });
  opened.postMessage({ hello: { browser, claim: insist ? 'always' : known ? '' : 'if_free' } });
}

export const keepConnected = () => inTurn(async () => (port ? undefined : open(false)));

export const connect = () =>
  inTurn(async () => {
    await chrome.storage.local.set<Kept>({ off: false });
    close({ state: 'connecting' });
    await open(true);
  });

export const disconnect = () =>
  inTurn(async () => {
    close({ state: 'off' });
    await chrome.storage.local.set<Kept>({ off: true });
  });

export async function request({ path, body }: { path: string; body?: unknown }): Promise<unknown> {
  await keepConnected();
  const id = ++lastRequest;
  return new Promise((resolve) => {
    if (!port) return resolve(null);
    unanswered.set(id, resolve);
    port.postMessage({ request: { id, path, body } });
  }).finally(() => unanswered.delete(id));
}
