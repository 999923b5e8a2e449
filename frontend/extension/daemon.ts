// How a page of the extension reaches the daemon: through the worker.
import { useEffect, useState } from 'preact/hooks';
import { carryBy } from '../common/api';
import { ask, type Link } from './messages';

carryBy((path, body) => ask('request', { path, body }));

export function useLink(): Link {
  const [link, setLink] = useState<Link>({ state: 'connecting' });
  useEffect(() => {
    const read = () => chrome.storage.session.get<{ link?: Link }>('link').then((stored) => stored.link && setLink(stored.link));
    chrome.storage.session.onChanged.addListener(read);
    read();
    return () => chrome.storage.session.onChanged.removeListener(read);
  }, []);
  return link;
}

/** The debugger's id for the web page that the person has in front. */
export async function frontTarget(): Promise<string | undefined> {
  const tabs = await chrome.tabs.query({ currentWindow: true });
  // A page of the extension can be open as a tab, and then it means the one before it.
  const [tab] = tabs.filter(({ url }) => !url?.startsWith(location.origin)).sort((a, b) => +b.active - +a.active || b.lastAccessed - a.lastAccessed);
  return tab?.id === undefined ? undefined : ask('target', tab.id);
}

export function followTheme(): void {
  document.documentElement.dataset.theme = matchMedia('(prefers-color-scheme: dark)').matches ? 'dark' : 'light';
}
