// The extension's worker. The browser may stop it at any time, and each listener here starts it again.
import type { Asks } from '../messages';
import { halt } from './guard';
import { connect, disconnect, keepConnected, request } from './link';
import { lookAtTabs, targetOf } from './tabs';

const answers: { [Name in keyof Asks]: (...given: Parameters<Asks[Name]>) => unknown } = {
  request,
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
