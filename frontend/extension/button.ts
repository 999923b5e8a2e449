// The floating button, in a web page. All that it can ask of the worker is to open the side panel.
(() => {
  const world = globalThis as { hasButton?: boolean };
  if (world.hasButton) return;
  world.hasButton = true;

  const host = document.createElement('architect-tool-button');
  const root = host.attachShadow({ mode: 'closed' });
  const sheet = new CSSStyleSheet();
  sheet.replaceSync(`
    :host { all: initial !important; }
    button { position: fixed; z-index: 2147483647; right: 0; bottom: 96px; width: 40px; height: 40px; padding: 9px; border: 0; border-radius: 20px 0 0 20px; background: #4350dd; box-shadow: 0 2px 10px #0005; cursor: pointer; }
    svg { fill: none; stroke: #fff; stroke-width: 1.8; stroke-linejoin: round; }
    @media print { button { display: none; } }`);
  root.adoptedStyleSheets = [sheet];
  const button = root.appendChild(Object.assign(document.createElement('button'), { title: 'Open the assistant' }));
  const draw = (name: string) => document.createElementNS('http://www.w3.org/2000/svg', name);
  const picture = button.appendChild(draw('svg'));
  picture.setAttribute('viewBox', '0 0 24 24');
  picture.appendChild(draw('path')).setAttribute('d', 'M4 5h16v11H10l-4 4v-4H4z');

  // After an update of the extension this script is cut off, and its button goes.
  const ask = async (name: string): Promise<unknown> => chrome.runtime.sendMessage({ button: name });
  const refresh = () => void ask('shows').then((shows) => (shows ? document.documentElement.append(host) : host.remove()), () => host.remove());
  button.addEventListener('click', ({ isTrusted }) => isTrusted && ask('open').catch(() => host.remove()));
  chrome.runtime.onMessage.addListener(refresh);
  addEventListener('pageshow', refresh);
  refresh();
})();
