// Runs in the page's own world, with the tracker. It tells the engine when the page has the browser ask the person something.
import { questions } from './channel';
import { wrap } from './wrap';

/** The engine knows this question, and answers it. Once it has let go of the tab, the person does. */
const PRINT_QUESTION = 'Print this page?\u2063';
/** A request that needs no one's answer is over sooner. */
const ANSWER_TIME = 150;
const JOINING_TIME = 2000;

const signal = console.debug.bind(console, questions);

function guardPrinting(view: Window): void {
  const [own, openers, since] = [view.confirm.bind(view), confirm.bind(window), Date.now()];
  // A question in a window that the engine has not joined yet would never be answered, and would stop its opener too.
  const ask = (question: string) => (Date.now() - since < JOINING_TIME ? openers : own)(question);
  let refused = -Infinity;
  wrap(view, 'print', (original, self, args) => {
    if (!ask(PRINT_QUESTION)) return void (refused = Date.now());
    Reflect.apply(original, self, args);
    signal('printed');
  });
  // A window that was opened only to be printed must stay, so that it can be saved.
  wrap(view, 'close', (original, self, args) => (Date.now() - refused < 1000 ? undefined : Reflect.apply(original, self, args)));
}

/** Signals a permission if the request for it is still unanswered after a moment, and has not been granted before. */
function expectAnswer(permission: string): () => void {
  const timer = setTimeout(async () => {
    const status = await navigator.permissions?.query({ name: permission as PermissionName }).catch(() => undefined);
    if ((status?.state ?? 'prompt') === 'prompt') signal(permission);
  }, ANSWER_TIME);
  return () => clearTimeout(timer);
}

function watchRequests(owner: object | undefined, name: string, permissionFor: (options: Record<string, unknown>) => string): void {
  if (!owner || !(name in owner)) return;
  wrap(owner, name, (original, self, args) => {
    const result = Reflect.apply(original, self, args);
    const permission = permissionFor((args[0] ?? {}) as Record<string, unknown>);
    const answered = permission ? expectAnswer(permission) : undefined;
    return answered && result instanceof Promise ? result.finally(answered) : result;
  });
}

export function watchPrompts(): void {
  guardPrinting(window);
  // A page may write into a new window, and print that, before anything of ours is there.
  wrap(window, 'open', (original, self, args) => {
    const opened = Reflect.apply(original, self, args) as Window | null;
    if (opened && !args[0]) guardPrinting(opened);
    return opened;
  });
  const types = globalThis as unknown as Record<string, { prototype: object } | undefined>;
  for (const name of ['getCurrentPosition', 'watchPosition']) watchRequests(types.Geolocation?.prototype, name, () => 'geolocation');
  for (const name of ['read', 'readText']) watchRequests(types.Clipboard?.prototype, name, () => 'clipboard-read');
  for (const name of ['showOpenFilePicker', 'showSaveFilePicker', 'showDirectoryPicker']) watchRequests(window, name, () => 'file-system');
  for (const type of ['USB', 'HID', 'Bluetooth']) watchRequests(types[type]?.prototype, 'requestDevice', () => 'device');
  watchRequests(types.Serial?.prototype, 'requestPort', () => 'device');
  watchRequests(types.Notification, 'requestPermission', () => 'notifications');
  watchRequests(types.MediaDevices?.prototype, 'getUserMedia', ({ video }) => (video ? 'camera' : 'microphone'));
  watchRequests(types.MediaDevices?.prototype, 'getDisplayMedia', () => 'display-capture');
  const passkey = ({ publicKey, mediation }: Record<string, unknown>) => (publicKey && mediation !== 'conditional' ? 'passkey' : '');
  for (const name of ['get', 'create']) watchRequests(types.CredentialsContainer?.prototype, name, passkey);
}
