// ACF's boxes on a post's edit screen. They name every field's type, which the REST API does not,
// and hold the values of groups that it leaves out. The screen is fetched, and none of its scripts run.
import { request } from './request';

interface Shape {
  name: string;
  type: string;
  key: string;
  label: string;
  conditions?: unknown;
  choices?: Record<string, string>;
  fields?: Shape[];
  layouts?: Record<string, Shape[]>;
}

type Control = HTMLInputElement | HTMLSelectElement | HTMLTextAreaElement;

const WITHOUT_VALUE = ['tab', 'accordion', 'message', 'separator', 'output'];
const TEMPLATE = '.acf-clone';

/** What matches in an element, leaving out what belongs to a field inside it. */
function own<T extends HTMLElement>(within: Element, selector: string): T[] {
  const field = within.closest('.acf-field');
  return [...within.querySelectorAll<T>(selector)].filter((found) => found.parentElement?.closest('.acf-field') === field);
}

const fieldsIn = (within: Element) => own(within, '.acf-field[data-name]').filter((field) => !WITHOUT_VALUE.includes(field.dataset.type ?? ''));
const rowsOf = (field: Element) => own(field, 'tr.acf-row[data-id], .layout[data-layout]');

function labelOf(field: HTMLElement): string {
  // In a table the label heads the column.
  const heading = [...(field.closest('table')?.querySelectorAll<HTMLElement>('th.acf-th') ?? [])].find((th) => th.dataset.key === field.dataset.key);
  const label = field.querySelector(':scope > .acf-label label') ?? heading?.querySelector('label');
  return label?.textContent.replace(/\s*\*\s*$/, '').trim() ?? '';
}

function shapeOf(field: HTMLElement): Shape {
  const { name = '', type = '', key = '', conditions } = field.dataset;
  const shape: Shape = { name, type, key, label: labelOf(field), conditions: parsed(conditions) };
  const options = own<HTMLInputElement>(field, 'option, input[type=radio], input[type=checkbox]');
  if (['select', 'radio', 'checkbox', 'button_group'].includes(type)) {
    shape.choices = Object.fromEntries(options.map((option) => [option.value, (option.closest('option, label')?.textContent ?? '').trim()]));
  } else if (type === 'group' || type === 'clone') {
    shape.fields = fieldsIn(field).map(shapeOf);
  } else if (type === 'repeater') {
    shape.fields = rowsOf(field).slice(-1).flatMap(fieldsIn).map(shapeOf);
  } else if (type === 'flexible_content') {
    shape.layouts = Object.fromEntries(rowsOf(field).map((row) => [row.dataset.layout, fieldsIn(row).map(shapeOf)]));
  }
  return shape;
}

function parsed(json = ''): unknown {
  try {
    return JSON.parse(json);
  } catch {
    return undefined;
  }
}

/** What a control would send. A list in which nothing was chosen sends nothing, and not its first option. */
function sent(control: Control): string[] {
  if (control instanceof HTMLSelectElement) return [...control.querySelectorAll<HTMLOptionElement>('option[selected]')].map((option) => option.value);
  const isOff = control instanceof HTMLInputElement && ['radio', 'checkbox'].includes(control.type) && !control.hasAttribute('checked');
  // An input's own value is tidied by its type: a number that is none would be lost.
  return isOff ? [] : [control instanceof HTMLInputElement ? (control.getAttribute('value') ?? '') : control.value];
}

const CONTROLS = ':is(input, select, textarea)[name^="acf["]:not([type=file], .acf-disabled)';
const valuesIn = (within: Element) => Object.fromEntries(fieldsIn(within).map((field) => [field.dataset.name, valueOf(field)]));

/** A field's value, in the form that the REST API gives. */
function valueOf(field: HTMLElement): unknown {
  const controls = own<Control>(field, CONTROLS);
  const values = controls.flatMap(sent).filter((value) => value !== '');
  const part = (name: string) => controls.find((control) => control.name.endsWith(`[${name}]`))?.value ?? '';
  const rows = () => rowsOf(field).filter((row) => !row.matches(TEMPLATE));
  switch (field.dataset.type) {
    case 'group':
    case 'clone':
      return valuesIn(field);
    case 'repeater':
      return rows().map(valuesIn);
    case 'flexible_content':
      return rows().map((row) => ({ acf_fc_layout: row.dataset.layout, ...(row.dataset.enabled === '0' && { acf_fc_layout_disabled: true }), ...valuesIn(row) }));
    case 'link':
      return part('url') && { title: part('title'), url: part('url'), target: part('target') };
    case 'icon_picker':
      return part('value') && { type: part('type'), value: part('value') };
    case 'true_false':
      return values.includes('1');
    default:
      // Of several controls with one name, PHP takes the last.
      return controls.some((control) => control.name.endsWith('[]')) || new Set(controls.map((control) => control.name)).size > 1 ? values : (values.at(-1) ?? '');
  }
}

/** What the form would send for a field, which is how one that the REST API leaves out is put back. */
function entriesOf(field: HTMLElement): string[][] {
  const controls = [...field.querySelectorAll<Control>(CONTROLS)].filter((control) => !control.closest(TEMPLATE) && control.type !== 'password');
  return controls.flatMap((control) => (sent(control).length > 0 || !(control instanceof HTMLSelectElement) ? sent(control) : ['']).map((value) => [control.name, value]));
}

async function open(url: string) {
  const { status, body } = await request({ url });
  return { status, body, screen: new DOMParser().parseFromString(body, 'text/html') };
}

/** With blank, a new post's screen, it asks for the boxes as the block editor does after a save. */
export async function readEditScreen({ url, blank }: { url: string; blank?: string }) {
  const nonce = blank && /meta-box-loader-nonce=\w+/.exec((await request({ url: blank })).body)?.[0];
  const { status, body, screen } = await open(nonce ? `${url}&meta-box-loader=1&${nonce}` : url);
  // The boxes stand where the person dragged them. ACF lists them in their own order for its script.
  const listed = body.slice(Math.max(body.indexOf('"postboxes"'), 0));
  const rank = (box: Element) => listed.indexOf(`"${box.id}"`);
  const boxes = [...screen.querySelectorAll('.postbox[id^="acf-"], .acf-postbox')].sort((a, b) => rank(a) - rank(b));
  const isPartial = (field: HTMLElement) => own(field, '.acf-repeater[data-total_rows]').some((pages) => Number(pages.dataset.total_rows) > rowsOf(field).length - 1);
  return {
    status,
    type: screen.querySelector<HTMLInputElement>('input#post_type')?.value ?? '',
    classic: !nonce && screen.querySelector('form#post') !== null && !screen.body.classList.contains('block-editor-page'),
    fields: boxes.flatMap(fieldsIn).map((field) => ({ shape: shapeOf(field), value: valueOf(field), entries: entriesOf(field), partial: isPartial(field) })),
  };
}

/** Saves some fields through the form of either editor. Whether they were taken is for the caller to read back. */
export async function saveEditScreen({ url, entries }: { url: string; entries: string[][] }) {
  const { screen } = await open(url);
  const body = new URLSearchParams();
  const base = screen.querySelectorAll<HTMLInputElement>(':is(form.metabox-base-form, form#post) > input[type=hidden], #acf-form-data input');
  for (const [name, value] of [...[...base].map((input) => [input.name, input.value]), ...entries]) body.append(name, value);
  return (await request({ url, method: 'POST', body })).status;
}
