// Guides the person to the extension, through which AI apps work in the browser that they already use.
import { useEffect } from 'preact/hooks';
import { call } from '../../common/api';
import { useAttempt, useLive } from '../live';
import { CopyButton, Dialog, Problem } from './basics';
import { Icon } from './Icon';

const EXTENSIONS = 'chrome://extensions';
// On Linux, Enter cancels the browser's dialog.
const CHOOSERS = { Mac: ['press ⌘⇧G and paste', 'Select'], Win: ['paste', 'Select Folder'], Linux: ['press Ctrl+L and paste', 'Open'] };
const [PASTE, CONFIRM] = CHOOSERS[(['Mac', 'Win'] as const).find((system) => navigator.platform.includes(system)) ?? 'Linux'];

export const useExtension = () => useLive(() => call('extension_state', {}), { on: ['sessions', 'action'], every: 3000 });

export function OwnBrowserGuide({ onClose }: { onClose(): void }) {
  const { value: installed, error } = useLive(() => call('install_extension', {}));
  const { value: link, refresh } = useExtension();
  const select = useAttempt();
  const ready = link?.connected && link.selected;
  useEffect(() => {
    if (installed && link?.connected && !link.selected) select.run(() => call('set_settings', { browser: 'extension' })).then(refresh);
  }, [!installed, link?.connected]);
  return (
    <Dialog title="Use your own browser" onClose={onClose}>
      <p class="note">AI apps get tabs of their own there, signed in as you are. They cannot see your other tabs.</p>
      <Problem error={error ?? select.error} />
      {installed && !ready && (
        <ol class="steps">
          <li>
            <p class="grow">In your browser, go to <strong>{EXTENSIONS}</strong></p>
            <CopyButton text={EXTENSIONS} what="that address" />
          </li>
          <li>
            <p class="grow">Switch on <strong>Developer mode</strong>, and press <strong>Load unpacked</strong>.</p>
          </li>
          <li>
            <p class="grow">
              When it asks for a folder, {PASTE} this one. Then click <strong>{CONFIRM}</strong>.
              <span class="note">{installed.folder}</span>
            </p>
            <CopyButton text={installed.folder} what="the folder" />
          </li>
        </ol>
      )}
      {installed && (
        <div class={`card ${ready ? 'good' : 'calm'}`} role="status">
          {ready ? <Icon name="check" /> : <span class="pulse" />}
          <p class="grow">
            <strong>{ready ? 'Connected. AI apps now use your own browser.' : 'Waiting for your browser…'}</strong>
            <span>{ready ? 'While they work, it shows a bar that says it is being debugged.' : 'If it has the extension already, open that from the toolbar and press Connect.'}</span>
          </p>
          {ready && <button class="primary" onClick={onClose}>Done</button>}
        </div>
      )}
      {ready && <p class="note">To share a tab, fill a form or chat beside a page, press the puzzle piece in the browser’s toolbar, and then Architect Tool. The pin there keeps it in view.</p>}
    </Dialog>
  );
}
