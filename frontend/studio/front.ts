// Brings Studio's own window back when the browser has covered it.
import { useEffect, useRef } from 'preact/hooks';
import type { State } from './live';

declare global {
  interface Window {
    /** It is there in the app's own window, and not in a browser's. */
    runtime?: { ClipboardSetText(text: string): Promise<boolean>; WindowShow(): void; WindowUnminimise(): void };
  }
}

/** How far apart a browser's start and its window's taking the focus can be. */
const LAUNCH = 8000;

let blurredAt = -Infinity;
let launchedAt = -Infinity;

export function comeForward(): void {
  // GTK raises a window only by this call, which elsewhere would also end its being maximised.
  if (/Linux/.test(navigator.platform)) window.runtime?.WindowUnminimise();
  else window.runtime?.WindowShow();
}

function takeFocusBack(): void {
  if (Math.min(blurredAt, launchedAt) < Date.now() - LAUNCH) return;
  blurredAt = launchedAt = -Infinity;
  comeForward();
}

/** A browser has started behind the person's back. If it takes the focus from Studio, Studio takes it back, once. */
export function stayInFront(): void {
  launchedAt = Date.now();
  takeFocusBack();
}

/** Keeps a chat or a run that the person is looking at in view, when its first step starts the browser. */
export function useStayInFront({ browser, sessions, runs }: State, screen: string): void {
  const last = useRef(browser);
  useEffect(() => {
    const isChatting = screen === 'chat' && sessions.some(({ client, state }) => client === 'assistant' && state === 'active');
    const isRunning = screen === 'workflows' && runs.some(({ client, status }) => client === 'studio' && status === 'running');
    if (last.current === 'closed' && browser === 'visible' && (isChatting || isRunning)) stayInFront();
    last.current = browser;
  }, [browser]);
}

export function followFocus(): void {
  addEventListener('focus', () => (blurredAt = -Infinity));
  addEventListener('blur', () => ((blurredAt = Date.now()), takeFocusBack()));
}
