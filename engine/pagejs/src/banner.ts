// The bar through which a person starts and ends a demonstration. It keeps off the page's controls.
import { closest, parentOf } from './dom';

export interface BannerState {
  text: string;
  /** Each button's id and label. The first is the one to press next. */
  buttons: [string, string][];
  recording?: boolean;
  /** The next press on the page is not sent to it, but names an element of this kind. */
  picking?: string;
}

const GAP = 12;
const STYLE = `
  :host { all: initial !important; position: fixed !important; z-index: 2147483647 !important; pointer-events: none !important; inset: 0 !important; }
  .bar { position: fixed; display: flex; flex-wrap: wrap; gap: 8px; align-items: center; box-sizing: border-box; width: max-content; max-width: min(460px, 94vw); padding: 10px 12px;
    border-radius: 12px; background: #1d2433f2; color: #fff; font: 13px/1.4 system-ui, sans-serif; box-shadow: 0 4px 20px #0005, 0 0 0 1px #fff3; }
  p { margin: 0; flex: 1 1 100%; overflow-wrap: anywhere; }
  .recording p::before { content: ''; display: inline-block; width: 9px; height: 9px; margin-right: 7px; border-radius: 50%; background: #ff5d5d; }
  button { pointer-events: auto; cursor: pointer; padding: 6px 12px; border: 0; border-radius: 7px; background: #414b61; color: inherit; font: inherit; font-weight: 600; }
  button:first-of-type { background: #3563e9; }
  button:focus-visible { outline: 2px solid #fff; }
  .mark { position: fixed; display: none; box-sizing: border-box; border: 2px solid #3563e9; border-radius: 4px; background: #3563e922; }`;

let host: HTMLElement | undefined;
let bar: HTMLElement;
let mark: HTMLElement;
let shown = '';
let spot = 0;

function build(): HTMLElement {
  // An earlier daemon's script may have left its notice.
  for (const left of document.querySelectorAll('architect-banner')) left.remove();
  const made = Object.assign(document.createElement('architect-banner'), { popover: 'manual' });
  const root = made.attachShadow({ mode: 'open' });
  const sheet = new CSSStyleSheet();
  sheet.replaceSync(STYLE);
  root.adoptedStyleSheets = [sheet];
  bar = Object.assign(document.createElement('div'), { role: 'region', ariaLabel: 'architect-tool' });
  mark = Object.assign(document.createElement('div'), { className: 'mark' });
  root.append(mark, bar);
  shown = '';
  return made;
}

const buttons = () => (host ? [...bar.querySelectorAll('button')] : []);

function takesClicks(element: Element): boolean {
  const parent = parentOf(element);
  return element.matches('a[href], button, input, select, textarea, label, summary, iframe, [onclick], [contenteditable], [role=button]') || (!!parent && getComputedStyle(element).cursor === 'pointer');
}

/** How much of the page's own controls the buttons would cover, were the bar moved by this much. */
function cover(dx: number, dy: number): number {
  const points = buttons().flatMap((button) => {
    const { left, top, width, height } = button.getBoundingClientRect();
    return [0, 0.25, 0.5, 0.75, 1].flatMap((across) => [0, 0.5, 1].map((down) => [left + dx + width * across, top + dy + height * down]));
  });
  return points.filter(([x, y]) => closest(document.elementsFromPoint(x, y).find((element) => element !== host) ?? null, takesClicks)).length;
}

/** Keeps the bar on the page, on top, and where its buttons cover no control. */
export function placeBanner(): void {
  if (!host || !document.documentElement) return;
  if (!host.isConnected) document.documentElement.append(host);
  if (!host.matches(':popover-open')) host.showPopover();
  const { left, top, width, height } = bar.getBoundingClientRect();
  const [right, bottom] = [document.documentElement.clientWidth - width - GAP, innerHeight - height - GAP];
  const spots = [bottom, GAP, bottom / 2, bottom * 0.75, bottom / 4].flatMap((y) => [right, GAP, right / 2].map((x) => [x, y]));
  const covered = (index: number) => cover(spots[index][0] - left, spots[index][1] - top);
  if (covered(spot)) spot = spots.map((_, index) => [covered(index), index]).sort((a, b) => a[0] - b[0])[0][1];
  Object.assign(bar.style, { left: `${spots[spot][0]}px`, top: `${spots[spot][1]}px` });
}

export function showBanner(state: BannerState | null): void {
  if (!state) {
    host?.remove();
    host = undefined;
    return;
  }
  host ??= build();
  if (shown !== JSON.stringify(state)) {
    shown = JSON.stringify(state);
    bar.className = state.recording ? 'bar recording' : 'bar';
    bar.replaceChildren(
      Object.assign(document.createElement('p'), { role: 'status', textContent: state.text }),
      ...state.buttons.map(([id, label]) => Object.assign(document.createElement('button'), { value: id, textContent: label })),
    );
  }
  placeBanner();
}

/** Leaves a message that needs no recorder, until the person closes it. */
export function showNotice(text: string): void {
  showBanner({ text, buttons: [['close', 'Close']] });
  buttons()[0].addEventListener('click', () => showBanner(null));
}

/** Frames what a press would pick. */
export function highlight(element: Element | null): void {
  if (!host) return;
  const { left, top, width, height } = element?.getBoundingClientRect() ?? new DOMRect();
  Object.assign(mark.style, { display: element ? 'block' : 'none', left: `${left}px`, top: `${top}px`, width: `${width}px`, height: `${height}px` });
}

/** The button that an event is for. Behind a modal dialog the bar gets no events, so the place decides too. */
export function buttonOf(event: Event): string | undefined {
  const isAt = (button: Element) => {
    const { left, top, right, bottom } = button.getBoundingClientRect();
    return event instanceof MouseEvent && event.target instanceof HTMLDialogElement && event.clientX >= left && event.clientX <= right && event.clientY >= top && event.clientY <= bottom;
  };
  return buttons().find((button) => event.composedPath().includes(button) || isAt(button))?.value;
}
