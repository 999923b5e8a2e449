// The popup's way to the side panel.
import { Icon } from '../studio/parts/Icon';

export function OpenChat() {
  const open = () => chrome.windows.getCurrent(({ id = 0 }) => chrome.sidePanel.open({ windowId: id }).then(() => close()));
  return (
    <button class="primary" onClick={open}>
      <Icon name="chat" />
      Open the assistant
    </button>
  );
}
