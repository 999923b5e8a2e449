// Answers the engine's commands: those for a tab through chrome.debugger, and those for the
// browser as a whole, which chrome.debugger refuses, from the extension's other APIs.
import { forgetDownload } from './downloads';
import { arrangeGroups, restGroups, type Group } from './groups';
import { checked, checkAddress, setLimits, type Limits } from './guard';
import { holdPopups, ruleUpdate } from './popups';
import { attach, detach, detachAll, sendTo } from './sessions';
import { activate, closeTab, createTab, windowOf } from './tabs';
import { forgetTabs, listTargets, lookAtTabs, tabOf } from './targets';
import { wire, type Wire } from './wire';

export interface Command {
  id: number;
  sessionId?: string;
  method: string;
  params?: Record<string, unknown>;
}

type Target = { targetId: string };

const bounds = async (windowId: number) => ({ windowId, bounds: { windowState: (await chrome.windows.get(windowId)).state } });

const browser: Record<string, (params: never) => unknown> = {
  'Target.setDiscoverTargets': async () => {
    await detachAll(); // A worker that was stopped leaves its sessions behind.
    await lookAtTabs();
  },
  'Target.getTargets': listTargets,
  'Target.createTarget': async ({ url, background = false }: { url: string; background?: boolean }) => {
    if (background) checkAddress(url); // One in front is for the person.
    return { targetId: await createTab(url, background) };
  },
  'Target.attachToTarget': async ({ targetId }: Target) => ({ sessionId: await attach(tabOf(targetId)) }),
  'Target.detachFromTarget': ({ sessionId }: { sessionId: string }) => detach(sessionId),
  'Target.activateTarget': ({ targetId }: Target) => activate(targetId),
  'Target.closeTarget': ({ targetId }: Target) => closeTab(targetId),
  'Browser.getWindowForTarget': async ({ targetId }: Target) => bounds(await windowOf(targetId)),
  'Browser.getWindowBounds': ({ windowId }: { windowId: number }) => bounds(windowId),
  'Browser.setWindowBounds': async (given: { windowId: number; bounds: { windowState: 'normal' | 'minimized' } }) => {
    await chrome.windows.update(given.windowId, { state: given.bounds.windowState });
  },
  'SystemInfo.getProcessInfo': () => ({ processInfo: [{ type: 'browser', id: wire.now?.browserPid, cpuTime: 0 }] }),
  'Fetch.enable': () => holdPopups(true),
  'Fetch.disable': () => holdPopups(false),
  'Architect.letGo': async ({ targetId }: Target) => detach(await attach(tabOf(targetId))),
  'Architect.forgetDownload': ({ guid }: { guid: string }) => forgetDownload(guid),
  'Architect.setLimits': (limits: Limits) => setLimits(limits),
  'Architect.setGroups': ({ groups }: { groups: Group[] }) => arrangeGroups(groups),
};

function perform({ sessionId, method, params = {} }: Command): unknown {
  if (sessionId) return sendTo(sessionId, (tabId) => checked(tabId, method, params));
  if (!(method in browser)) throw new Error('That cannot be done through the extension');
  return browser[method](params as never);
}

/** chrome.debugger gives the browser's own refusals as JSON. */
function refusal({ message }: Error): object {
  try {
    return JSON.parse(message);
  } catch {
    return { code: /not attached|Detached while|No tab with/.test(message) ? -32001 : -32000, message };
  }
}

export async function relay(command: Command): Promise<void> {
  const asker = wire.now;
  const reply = (outcome: object) => asker === wire.now && asker?.send({ id: command.id, ...outcome });
  try {
    if (ruleUpdate()) await ruleUpdate();
    // A reply above the port's 64 MiB throws too.
    reply({ result: (await perform(command)) ?? {} });
  } catch (error) {
    reply({ error: refusal(error as Error) });
  }
}

export function startRelaying(opened: Wire): void {
  forgetTabs();
  holdPopups(false);
  wire.now = opened;
}

/** With nobody to let their requests go on, tabs would hang if they stayed attached. */
export function stopRelaying(): void {
  wire.now = undefined;
  holdPopups(false);
  detachAll();
  restGroups();
}
