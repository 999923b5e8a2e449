// Switches the floating button on and off. Only while it is on may the extension put a script in pages.
const SITES = ['http://*/*', 'https://*/*'];
const SCRIPT = { id: 'floating-button', js: ['button.js'], matches: SITES };

export const hasFloatingButton = () => chrome.permissions.contains({ origins: SITES });

/** The permission is the setting, so the browser keeps it, and the person can also take it back there. */
export const setFloatingButton = (on: boolean) => (on ? chrome.permissions.request({ origins: SITES }) : chrome.permissions.remove({ origins: SITES }));

/** Brings the pages that are open, and those to come, in line with the setting. */
export async function applyFloatingButton(): Promise<void> {
  const [on, registered, tabs] = await Promise.all([hasFloatingButton(), chrome.scripting.getRegisteredContentScripts({ ids: [SCRIPT.id] }), chrome.tabs.query({ url: SITES })]);
  if (on === registered.length > 0) return;
  await (on ? chrome.scripting.registerContentScripts([SCRIPT]) : chrome.scripting.unregisterContentScripts({ ids: [SCRIPT.id] }));
  await Promise.allSettled(tabs.map(({ id = 0 }) => (on ? chrome.scripting.executeScript({ target: { tabId: id }, files: SCRIPT.js }) : refreshButton(id))));
}

/** Has a tab's button, if there is one, ask again whether it should show. */
export const refreshButton = (tabId: number) => void chrome.tabs.sendMessage(tabId, 'refresh').catch(() => undefined);
