// ARIA roles, as Chrome computes them.
import { closest, isVisible, parentOf } from './dom';
import { isRepeated } from './rows';

const words = (list: string) => new Set(list.split(' '));

export const CONTROLS = words(
  'button link checkbox radio switch textbox searchbox combobox listbox option slider spinbutton tab menuitem menuitemcheckbox menuitemradio treeitem',
);
export const FIELDS = words('checkbox radio switch textbox searchbox combobox listbox slider spinbutton');
export const GROUPS = words('banner navigation main complementary contentinfo search form region dialog alertdialog menu tablist tabpanel radiogroup group');
export const DIALOGS = words('dialog alertdialog');
/** What a page marks as its word to the person. */
export const MESSAGE = '[role=alert], [role=status]';
/** Roles that are named by the text inside them. */
export const NAMED_BY_CONTENT = words(
  'button link checkbox radio switch option tab menuitem menuitemcheckbox menuitemradio treeitem heading cell gridcell columnheader rowheader row tooltip',
);
const OTHERS = words(
  'heading img image alert status log list listitem table grid treegrid tree row cell gridcell columnheader rowheader rowgroup article toolbar menubar progressbar meter separator tooltip figure document application note paragraph timer none presentation',
);

const BY_TAG: Record<string, string> = {
  button: 'button', textarea: 'textbox', option: 'option', nav: 'navigation', main: 'main', aside: 'complementary', search: 'search',
  dialog: 'dialog', fieldset: 'group', form: 'form', section: 'region', h1: 'heading', h2: 'heading', h3: 'heading', h4: 'heading',
  h5: 'heading', h6: 'heading', ul: 'list', ol: 'list', li: 'listitem', table: 'table', tr: 'row', td: 'cell', th: 'columnheader',
  article: 'article', output: 'status', progress: 'progressbar', meter: 'meter', iframe: 'iframe', frame: 'iframe', p: 'paragraph', img: 'img',
  canvas: 'canvas',
};
const BY_INPUT_TYPE: Record<string, string> = {
  button: 'button', submit: 'button', reset: 'button', image: 'button', file: 'button', checkbox: 'checkbox', radio: 'radio',
  range: 'slider', number: 'spinbutton', search: 'searchbox', hidden: '',
};

export function isEditor(element: Element): boolean {
  return element instanceof HTMLElement && element.isContentEditable && !element.parentElement?.isContentEditable;
}

/** A code editor or a spreadsheet draws its own text, and hears the keys through a box that cannot be seen and holds only scraps of it. */
export const onlyHearsKeys = (element: Element) =>
  element instanceof HTMLTextAreaElement && !element.matches('[role$=searchbox], [role=combobox]') && (!isVisible(element) || element.offsetWidth < 4 || getComputedStyle(element).opacity === '0');

function nativeRole(element: Element): string {
  if (element instanceof HTMLInputElement) {
    const role = BY_INPUT_TYPE[element.type] ?? 'textbox';
    return element.list && /box$|spin/.test(role) && role !== 'checkbox' ? 'combobox' : role;
  }
  if (element instanceof HTMLSelectElement) return element.multiple || element.size > 1 ? 'listbox' : 'combobox';
  if (isEditor(element)) return 'textbox';
  switch (element.localName) {
    case 'a':
    case 'area':
      return element.hasAttribute('href') || element.hasAttribute('xlink:href') ? 'link' : '';
    case 'embed':
    case 'object':
      return element.matches('[type$=pdf], [src*=".pdf"], [data*=".pdf"]') ? 'iframe' : '';
    case 'summary':
      return element.parentElement?.localName === 'details' ? 'button' : '';
    case 'header':
    case 'footer':
      if (closest(parentOf(element), (outer) => /^(article|aside|main|nav|section)$/.test(outer.localName))) return '';
      return element.localName === 'header' ? 'banner' : 'contentinfo';
  }
  return Object.hasOwn(BY_TAG, element.localName) ? BY_TAG[element.localName] : '';
}

export function roleOf(element: Element): string {
  const native = nativeRole(element);
  for (const role of element.getAttribute('role')?.toLowerCase().split(/\s+/) ?? []) {
    if (role === 'none' || role === 'presentation') return CONTROLS.has(native) || native === 'iframe' ? native : '';
    if (/^doc-(backlink|biblioref|glossref|noteref)$/.test(role)) return 'link';
    // Block editors call their paragraphs documents.
    if (isEditor(element) && !CONTROLS.has(role)) return 'textbox';
    if (CONTROLS.has(role) || GROUPS.has(role) || OTHERS.has(role)) return role === 'image' ? 'img' : role;
  }
  return native;
}

const listening = new WeakSet<Element>();

/** Only the browser's debugger can see listeners, so the engine reports them. */
export function noteListener(element: Element): void {
  listening.add(element);
}

/** Of the things in a list that takes the arrow keys, one is a stop for Tab, and the others wait their turn. */
function waitsForFocus(element: Element): boolean {
  if (element.getAttribute('tabindex') !== '-1') return false;
  if (element.getAttribute('role') === 'gridcell') return true;
  const list = (isRepeated(element) ? element : element.parentElement)?.parentElement;
  return !!list?.querySelector(`:scope > ${element.localName}[tabindex="0"], :scope > * > ${element.localName}[tabindex="0"]`);
}

/** Whether something with no control's role looks or acts as if it could be clicked. */
export function seemsClickable(element: Element, style: CSSStyleDeclaration, outerCursor: string): boolean {
  if (element === document.body || element === document.documentElement) return false;
  if (element instanceof HTMLLabelElement && element.control) return false;
  const { cursor } = style;
  if ((cursor !== outerCursor || element.localName === 'a') && /^(pointer|grab|move)$/.test(cursor)) return true;
  if (element.matches('a[class]:not([name]), a[title]:not([name])') && element.textContent.trim()) return true;
  if (/^(ul|ol|tbody)$/.test(element.localName)) return false;
  if (listening.has(element) || element.matches('[onclick], [draggable=true], [tabindex="0"]') || waitsForFocus(element)) return true;
  // A list often listens for its rows, and keeps a double click from selecting their text.
  if (!/^(li|tr)$/.test(element.localName) || element.querySelector('a, button, input, [tabindex], th')) return false;
  return listening.has(element.parentElement!) || style.userSelect === 'none';
}

export function isControl(element: Element): boolean {
  return CONTROLS.has(roleOf(element));
}

export function isDisabled(element: Element): boolean {
  return element.matches(':disabled') || !!closest(element, (outer) => outer.getAttribute('aria-disabled') === 'true');
}
