// The worker's part in the floating button.
import { applyFloatingButton, hasFloatingButton } from '../floating';
import { isAttached } from './attached';

chrome.runtime.onMessage.addListener(({ button }: { button?: string }, { tab }, respond) => {
  if (!button || !tab?.id) return false;
  // The panel opens only while the click is fresh, so nothing is awaited first.
  if (button === 'open') chrome.sidePanel.open({ windowId: tab.windowId });
  // In a tab that an agent is using it would be read as the page's, and could cover a control.
  hasFloatingButton().then((on) => respond(on && !isAttached(tab.id as number)));
  return true;
});

for (const event of [chrome.permissions.onAdded, chrome.permissions.onRemoved, chrome.runtime.onInstalled]) event.addListener(() => void applyFloatingButton());
