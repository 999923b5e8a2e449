// The extension's worker. The browser may stop it at any time, and each listener here starts it again.
import type { Asks } from '../messages';
import { haltUntil } from './guard';
import { connect, disconnect, keepConnected, request } from './link';
import './panel';
import { lookAtTabs, targetOf } from './targets';

const execute = (action: string, tab: string, session?: string) => request({ path: '/execute', body: { action, params: { tab }, session } });

async function fill(...[{ id, session, offered }]: Parameters<Asks['fill']>): Promise<unknown> {
  const answer = await execute('autofill', id, session);
  // One of the person's own was borrowed for this.
  if (!session) await execute('unshare_tab', id);
  if (!session && offered) await execute('share_tab', id);
  return answer;
}

const halt = () =>
  haltUntil(async () => {
    while (!(await request({ path: '/execute', body: { action: 'emergency_stop' } }))) await new Promise((resolve) => setTimeout(resolve, 1000));
  });

const answers: { [Name in keyof Asks]: (...given: Parameters<Asks[Name]>) => unknown } = {
  request,
  fill,
  connect,
  disconnect,
  halt,
  target: (tabId) => lookAtTabs().then(() => targetOf(tabId)),
};

chrome.runtime.onMessage.addListener(({ name, given }: { name: keyof Asks; given: [never] }, sender, respond) => {
  // A script in a web page has that page's origin, and must not speak for the person.
  if (sender.origin !== location.origin || !(name in answers)) return false;
  Promise.resolve(answers[name](...given)).then(respond, () => respond(null));
  return true;
});

chrome.runtime.onInstalled.addListener(keepConnected);
chrome.runtime.onStartup.addListener(keepConnected);
chrome.alarms.onAlarm.addListener(keepConnected);
// A browser rounds this up to 30 seconds for an extension from its store.
chrome.alarms.create('link', { periodInMinutes: 5 / 60 });
keepConnected();
