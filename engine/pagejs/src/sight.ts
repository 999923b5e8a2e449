// Describes an element by every signal that could find it again. The engine's Sight mirrors this.
import { columnOf } from './columns';
import { isShape } from './diagrams';
import { clip, closest, contains, focused, parentOf, tidy } from './dom';
import { dropdownAround } from './dropdowns';
import { hooksOf, uniqueHooksOf } from './hooks';
import { shownRow, type ShownRow } from './lists/reading';
import { nameOf, spokenText } from './names';
import { isControl, isEditor, roleOf, seemsClickable } from './roles';
import { isRow } from './rows';
import { isSensitive } from './sensitive';
import { isReachable } from './standins';
import {
  besideOf, captionsOf, cellsOf, dataColumnOf, fellowsOf, groupOf, isDialog, itemLabelOf, levelsOf, nearOf, pathOf, runsOf,
  type Level,
} from './surroundings';

/** What can be done with an element. A value and a list are only read. */
export type Kind = 'press' | 'text' | 'choice' | 'check' | 'radio' | 'file' | 'value' | 'list';

export interface Sight {
  kind: Kind;
  role: string;
  name: string;
  looks: Record<string, string | string[] | number[] | boolean>;
  levels: Level[];
  captions: string[];
  dialog: boolean;
  hidden: boolean;
  /** Its form asks for a password. */
  guarded: boolean;
  /** The label of the radio group or list in which it is an option. */
  group: string;
  /** A digest of the address that it leads to. */
  leads: string;
  /** The column of a table of which it shows a value. */
  column: string;
  /** What it shows, if it is itself a row. */
  itself?: Pick<Level, 'runs' | 'cells'>;
  /** What a dropdown shows just now. */
  shows?: string;
  options?: string[];
  row?: ShownRow;
}

const COMMON = /^(btn|button|icon|icons|ico|fa|fas|far|glyphicon|material|svg|img|png|gif|js|ui|is|has|ng|sm|md|lg|xs|small|large|primary|secondary|default|active|hover|focus|focused|selected|disabled|enabled|outline|outlined|assets|images|scope|binding|valid|pristine|dirty|touched|untouched|form|control|input)$/;

export function kindOf(element: Element): Kind {
  const role = roleOf(element);
  if (element instanceof HTMLSelectElement) return 'choice';
  if (element instanceof HTMLInputElement && element.type === 'file') return 'file';
  if (/^(checkbox|switch|menuitemcheckbox)$/.test(role)) return 'check';
  if (role === 'radio') return 'radio';
  const typed = element instanceof HTMLTextAreaElement || (element instanceof HTMLInputElement && role !== 'button');
  return (typed && !element.readOnly) || isEditor(element) || role === 'slider' ? 'text' : 'press';
}

/** The control that a button is only the inside of, as some toolkits build them. */
export function wrapperOf(control: Element): Element | undefined {
  const outer = parentOf(control);
  // What shows a dropdown's value may call itself a text box.
  const whole = /box$/.test(roleOf(control)) && kindOf(control) === 'press' ? dropdownAround(control) : undefined;
  if (whole?.sure && whole.surface !== control) return whole.surface;
  return control.localName === 'button' && outer?.matches('[role=button], [role^=menuitem], [role=tab]') && outer.querySelectorAll('button').length === 1 ? outer : undefined;
}

export function isClickable(element: Element): boolean {
  const parent = parentOf(element);
  return seemsClickable(element, getComputedStyle(element), parent ? getComputedStyle(parent).cursor : 'auto');
}

function digest(text: string): string {
  let hash = 0;
  for (let at = 0; at < text.length; at++) hash = (Math.imul(hash, 31) + text.charCodeAt(at)) | 0;
  return (hash >>> 0).toString(36);
}

const fileOf = (address: string) => (address.includes('data:') ? digest(address) : (/([^/"]+?)(\?[^"]*)?("\))?$/.exec(address)?.[1] ?? ''));
const partsOf = (element: Element) => [element, ...[...element.querySelectorAll('i, span, svg, use, img, div')].slice(0, 4)];

/** What is drawn on an element, as a string that is the same for the same picture. */
function iconOf(element: Element): string {
  const drawing = element.localName === 'svg' ? element : element.querySelector('svg');
  if (drawing) return drawing.querySelector('use')?.getAttribute('href') ?? drawing.querySelector('use')?.getAttribute('xlink:href') ?? digest(drawing.innerHTML.replace(/ (class|id|style|fill|stroke)="[^"]*"/g, ''));
  for (const part of partsOf(element)) {
    if (part instanceof HTMLImageElement) return fileOf(part.src);
    const glyph = ['::before', '::after'].map((pseudo) => getComputedStyle(part, pseudo).content).find((content) => /^"[^"\s]/.test(content));
    if (glyph) return glyph.slice(1, -1).slice(0, 20);
    const { backgroundImage, backgroundPosition } = getComputedStyle(part);
    if (backgroundImage.startsWith('url')) return `${fileOf(backgroundImage)} ${backgroundPosition}`;
  }
  return '';
}

/** The words in which the page's author named an element and its icon. */
function authorsWords(element: Element): string[] {
  const named = partsOf(element).flatMap((part) => [...part.attributes].filter(({ name }) => /^(class|id|name|data-(action|icon|command|cmd|event|test-?id))$/.test(name) || (part.localName === 'use' && name.endsWith('href')) || (part.localName === 'button' && name === 'value')));
  const pictures = partsOf(element).flatMap((part) => (part instanceof HTMLImageElement ? fileOf(part.src) : []));
  const words = [...named.map(({ value }) => value), ...pictures].join(' ').replace(/([a-z])([A-Z][a-z])/g, '$1 $2').toLowerCase().split(/[^a-z\d]+/);
  return [...new Set(words.filter((word) => /^[a-z]{2,}$/.test(word) && !COMMON.test(word)))];
}

function groupNameOf(element: Element, role: string): string {
  if (!/radio$|^option$/.test(role)) return '';
  const group = closest(element, (outer) => outer.matches('fieldset, [role=radiogroup], [role=listbox], [role=menu]'));
  return (group && (nameOf(group) || besideOf(group))) || (role === 'radio' && itemLabelOf(element)) || (element.getAttribute('name') ?? '');
}

/** What a value is called: the words before its colon, or the text beside it. */
function titleOf(element: Element): string {
  return /^([^:\d]{2,40}):\s*\S/.exec(tidy(element.textContent))?.[1] ?? besideOf(element);
}

/** What shows on an element with no words in its markup: a sign such as ×, or words that a style sheet adds. */
function signOn(element: Element): string {
  const shown = tidy(element instanceof HTMLElement ? element.innerText : element.textContent).replaceAll('\u200b', '');
  const spoken = shown ? '' : spokenText(element);
  return /\p{L}{2}/u.test(spoken) ? spoken : element.querySelector(':scope > svg text') && shown.length > 3 ? '' : shown.slice(0, 3);
}

/** What an element is called, given the `text` that it shows. */
function wordingOf(element: Element, role: string, text: string): string {
  const [name, content] = [nameOf(element, role), tidy(element.textContent)];
  if (!isControl(element)) return text || name || signOn(element);
  // A hint that a style sheet adds to an option is no part of its value.
  if (role === 'option' && content && name.startsWith(content) && !element.hasAttribute('aria-label')) return content;
  // Some icon fonts draw with plain letters. The words are then in a tooltip that is not showing.
  if (/^[a-z]$/i.test(name) && !text && !element.hasAttribute('aria-label') && kindOf(element) === 'press' && element.localName !== 'input') return content;
  return name || text;
}

/** Whether a switch that only its class calls one is on, as aria-pressed would say it. */
function switchStateOf(element: Element): string {
  const classes = element.getAttribute('class') ?? '';
  if (!/(^|[\s_-])(switch|toggle)($|[\s_-])/i.test(classes) || element.matches('[aria-haspopup], [aria-expanded], [class*=dropdown]')) return '';
  return String(/(^|[\s_-])(on|active|checked)($|\s)/i.test(`${classes} ${element.getAttribute('data-state')}`));
}

/** A fragment is one only as a route, or where it names what the link does. Any other may be a handle for a script. */
const isAddress = (href: string, name: string) =>
  /^(?!#|javascript:).|^#!?\/./.test(href) || (/\p{Lu}|\s/u.test(name) && href === `#${encodeURIComponent(name)}`);

const labelOf = (field: Element, kind: Kind) =>
  besideOf(field, kind === 'check' || kind === 'radio') || (kind === 'radio' ? '' : itemLabelOf(field));

const MOST_OPTIONS = 300;

function optionsOf(element: Element): string[] | undefined {
  const options = element instanceof HTMLSelectElement && !isSensitive(element) ? [...element.options] : [];
  return options.length > MOST_OPTIONS ? undefined : options.filter((one) => one.value && !one.disabled).map((one) => tidy(one.label));
}

export function sightOf(element: Element, kind: Kind = kindOf(element), withPeers = false): Sight {
  const attribute = (name: string) => clip(tidy(element.getAttribute(name)), 200);
  const read = kind === 'value' || kind === 'list';
  const dropdown = kind === 'press' || kind === 'text' ? dropdownAround(element) : undefined;
  const opens = kind === 'press' && dropdown?.surface === element;
  const role = opens ? 'combobox' : roleOf(element);
  // A dropdown that is named by its value would have another name after each choice, and so would its search box.
  const asks = dropdown && (opens || kind === 'text') ? dropdown.label : '';
  const shows = kind === 'press' && role !== 'combobox' && !(element instanceof HTMLInputElement);
  // Only a row's first words say which row it is.
  const isWholeRow = isRow(element) && !isControl(element);
  const text = shows ? clip(runsOf(element).slice(0, isWholeRow ? 1 : 8).join(' '), 300) : '';
  const name = read ? attribute('aria-label') || titleOf(element) : (opens && asks) || wordingOf(element, role, text);
  const fellows = read ? [] : fellowsOf(element);
  const theirs = fellows.filter((fellow) => fellow.getAttribute('class') !== element.getAttribute('class') || !element.getAttribute('class')).flatMap(authorsWords);
  const icon = kind === 'press' ? iconOf(element) : '';
  const isBlank = shows && !name && !icon && !isControl(element);
  const box = element.getBoundingClientRect();
  const group = groupOf(element);
  const levels = kind === 'list' ? [] : levelsOf(asks ? dropdown!.surface : element, withPeers);
  return {
    kind, name: clip(name, 300),
    role: isControl(element) || read || opens ? role : isClickable(element) || isShape(element) ? 'clickable' : 'generic',
    levels: levels.map((level) => ({ ...level, element: undefined })), row: withPeers ? shownRow(element, levels) : undefined,
    options: withPeers ? optionsOf(element) : undefined, captions: captionsOf(element), group: groupNameOf(element, role),
    itself: shows && isWholeRow ? { runs: runsOf(element), cells: cellsOf(element) } : undefined,
    shows: opens && withPeers ? runsOf(element)[0] : undefined,
    column: (kind === 'press' || kind === 'value') && !isControl(element) ? dataColumnOf(element) : '',
    leads: element instanceof HTMLAnchorElement && isAddress(attribute('href'), name) ? digest(element.href) : '',
    dialog: !!closest(element, isDialog), hidden: !isReachable(element), guarded: !!group?.querySelector('input[type=password]'),
    looks: {
      tag: element.localName, type: element instanceof HTMLInputElement ? element.type : '', text: text === name ? '' : text,
      label: isBlank ? columnOf(element) : shows || read ? '' : asks || labelOf(element, kind),
      placeholder: attribute('placeholder'), title: attribute('title') || attribute('data-original-title') || attribute('data-tooltip'),
      ...hooksOf(element), unique: withPeers ? uniqueHooksOf(element) : [],
      command: attribute('data-action') || attribute('data-command') || attribute('data-cmd'),
      icon,
      marks: (read ? authorsWords(element.cloneNode() as Element) : authorsWords(element)).filter((word) => !theirs.includes(word)).slice(0, 10),
      near: kind === 'list' ? [...element.querySelectorAll('th')].slice(0, 6).map((cell) => tidy(cell.textContent)) : nearOf(element).map((run) => clip(run, 120)),
      fellows: fellows.map((fellow) => clip(nameOf(fellow), 40)).filter(Boolean),
      path: pathOf(element), at: [Math.round(box.x + scrollX), Math.round(box.y + scrollY)],
      pressed: kind === 'press' && !/^(tab|option)$/.test(role) ? attribute('aria-pressed') || switchStateOf(element) : '',
      opens: role === 'combobox' || element.hasAttribute('aria-haspopup'), follows: !!group && contains(group, focused()),
    },
  };
}
