// The link to a daemon elsewhere, over a WebSocket. To link.ts it looks like the native host's port,
// but it has none of the owner's rights there, and so answers no request.
import type { Link } from '../messages';
import type { Pairing } from '../pairing';

const RETRY = 3000;
/** The daemon asks something every 15 seconds, so a line that is quiet for this long is dead. */
const SILENCE = 60_000;

interface ToHost {
  hello?: { browser: string; claim: string };
  cdp?: unknown;
  link?: number;
  request?: { id: number };
}

/** A WebSocket is not told why it was refused, so this asks. `final` says that trying again is of no use. */
async function whyRefused(url: string, token: string): Promise<Link & { final?: boolean }> {
  const response = await fetch(url, { headers: { Authorization: `Bearer ${token}` }, credentials: 'omit', redirect: 'error', signal: AbortSignal.timeout(10_000) }).catch(() => undefined);
  if (response?.status === 409) return { state: 'elsewhere', reason: 'It uses another browser. Connect moves it to this one.' };
  const { error } = ((await response?.json().catch(() => null)) ?? {}) as { error?: { message: string; hint?: string } };
  const reason = error ? `${error.message} ${error.hint ?? ''}` : 'It cannot be reached. Check the address, and that it is running.';
  return { state: 'failed', reason, final: response?.status === 401 || response?.status === 403 };
}

export function pairedPort({ address, token }: Pairing): chrome.runtime.Port {
  let tell: (message: object) => void;
  let socket: WebSocket | undefined;
  let timer: ReturnType<typeof setTimeout>;
  let number = 0;
  let ended = false;
  const report = (link: Link) => tell({ link: { ...link, number: ++number, browser_pid: 0 } });

  function hangUp(): void {
    clearTimeout(timer);
    if (socket) socket.onopen = socket.onmessage = socket.onclose = null;
    socket?.close();
    socket = undefined;
  }

  function dial(browser: string, claim: string): void {
    const url = `${address}/extension?${new URLSearchParams({ browser, claim })}`;
    let opened = false;
    const lost = async () => {
      hangUp();
      const { final, ...link } = opened ? { state: 'connecting' as const, final: false } : await whyRefused(url, token);
      if (ended) return;
      report(link);
      // Only the person's own act may take the daemon from another browser, and only once.
      if (!final) timer = setTimeout(dial, opened ? RETRY / 10 : RETRY, browser, opened ? '' : claim);
    };
    const listenOn = () => {
      clearTimeout(timer);
      timer = setTimeout(lost, SILENCE);
    };
    socket = new WebSocket(url.replace(/^http/, 'ws'), ['architect.1', `bearer.${token}`]);
    socket.onclose = lost;
    socket.onopen = () => {
      opened = true;
      report({ state: 'connected' });
    };
    socket.onmessage = ({ data }) => {
      listenOn();
      tell({ cdp: JSON.parse(data) });
    };
    listenOn();
  }

  const port = {
    onMessage: { addListener: (listener: typeof tell) => (tell = listener) },
    onDisconnect: { addListener: () => undefined }, // It tries again by itself.
    postMessage({ hello, cdp, link, request }: ToHost) {
      if (hello) dial(hello.browser, hello.claim);
      if (request) tell({ answer: { id: request.id, body: null } });
      if (cdp && link === number) socket?.send(JSON.stringify(cdp));
    },
    disconnect() {
      ended = true;
      hangUp();
    },
  };
  return port as unknown as chrome.runtime.Port;
}
