// Reads a page as data, as an adapter describes it. The description is only ever used as selectors.
import { clip, isRendered, isVisible, queryAll, tidy } from './dom';
import { markdownOf } from './markdown';
import { isSensitive } from './sensitive';
import { valueOf } from './state';
import { Failure } from './types';

const MOST_TEXT = 2000;
const MOST_MARKDOWN = 300_000;
const MOST_MATCHES = 200;
const MOST_CHARACTERS = 2_000_000;

interface Field {
  name: string;
  selector?: string[];
  attribute?: string;
  as?: 'text' | 'markdown' | 'url';
  skip?: string;
  all?: boolean;
  required?: boolean;
}

interface Adapter {
  fields?: Field[];
  items?: string[];
  item_fields?: Field[];
  unique?: string;
}

type Values = Record<string, string | string[]>;

/** All matches of a selector from site data, which may be faulty. Within an element, that itself counts. */
export function matching(css: string, within?: Element): Element[] {
  try {
    return within?.matches(css) ? [within] : queryAll(css, within);
  } catch {
    throw new Failure('BAD_REQUEST', `The selector ${JSON.stringify(css)} is not valid CSS.`, 'Correct it in the site definition.');
  }
}

function wholeAddress(text: string): string {
  try {
    const address = new URL(text, document.baseURI);
    return /^https?:$/.test(address.protocol) ? address.href : '';
  } catch {
    return '';
  }
}

function valueIn(element: Element, { attribute, as, skip }: Field): string {
  if (isSensitive(element) || (skip && element.closest(skip))) return '';
  if (!attribute && !isRendered(element)) return '';
  if (!attribute && (as === 'markdown' || skip)) return clip(markdownOf(element, skip), MOST_MARKDOWN);
  const text = tidy(attribute ? element.getAttribute(attribute) : valueOf(element));
  return text && as === 'url' ? wholeAddress(text) : clip(text, MOST_TEXT);
}

function readField(field: Field, item?: Element): string | string[] | undefined {
  if (field.skip) matching(field.skip, item); // Only to have a faulty one named.
  for (const css of field.selector ?? ['*']) {
    const values: string[] = [];
    for (const element of matching(css, item)) {
      const value = valueIn(element, field);
      if (value && values.push(value) >= (field.all ? MOST_MATCHES : 1)) break;
    }
    if (values.length) return field.all ? values : values[0];
  }
}

const readFields = (fields: Field[], item?: Element): Values =>
  Object.fromEntries(fields.flatMap((field) => [readField(field, item)].flatMap((value) => (value ? [[field.name, value]] : []))));

function readItems({ items = [], item_fields: fields = [], unique }: Adapter, limit: number): { items: Values[]; more: boolean } {
  for (const css of items) {
    const found: Values[] = [];
    let size = 0;
    for (const element of matching(css).filter(isVisible)) {
      const item = readFields(fields, element);
      const isWhole = Object.keys(item).length > 0 && fields.every((field) => !field.required || Object.hasOwn(item, field.name));
      if (!isWhole || (unique && item[unique] && found.some((other) => other[unique] === item[unique]))) continue;
      if (found.length >= limit || size > MOST_CHARACTERS) return { items: found, more: true };
      found.push(item);
      size += JSON.stringify(item).length;
    }
    if (found.length) return { items: found, more: false };
  }
  return { items: [], more: false };
}

export function adapt({ adapter, limit }: { adapter: Adapter; limit: number }) {
  return { fields: readFields(adapter.fields ?? []), ...readItems(adapter, limit) };
}
