// What any page holds and offers, with no knowledge of its site.
import { clip, isVisible, queryAll, tidy } from './dom';
import { lineOf } from './lines';
import { refuseBlocked } from './locate';
import { markdown } from './markdown';
import { identified } from './refs';
import type { Line, Selector } from './types';

const MOST_GROUPS = 10;
const MOST_ROWS = 50;
const MOST_JSON = 100_000;
const FURNITURE = 'nav, header, footer, aside, [role=navigation], [role=banner], [role=contentinfo], [role=menu], [role=menubar]';

const shown = (css: string) => queryAll(css).filter(isVisible);
const textOf = (element: Element) => clip(tidy((element as HTMLElement).innerText), 300);

function linkedData(): unknown[] {
  return queryAll('script[type="application/ld+json" i]').slice(0, MOST_GROUPS).flatMap((script) => {
    try {
      return script.textContent.length > MOST_JSON ? [] : [JSON.parse(script.textContent) as unknown].flat();
    } catch {
      return []; // Pages get it wrong often, and the rest still counts.
    }
  });
}

export function summary() {
  const content = (css: string) => shown(css).filter((element) => !element.closest(FURNITURE) && tidy(element.textContent));
  const tables = content('table').filter((table) => !table.querySelector('table')).slice(0, MOST_GROUPS) as HTMLTableElement[];
  const lists = content('ul, ol').filter((list) => !list.parentElement?.closest('ul, ol')).slice(0, MOST_GROUPS);
  const group = <T>(all: Element[], read: (one: Element) => T) => ({ count: all.length, first: all.slice(0, MOST_ROWS).map(read) });
  return {
    description: clip(tidy(document.querySelector('meta[name=description i], meta[property="og:description"]')?.getAttribute('content')), 500),
    headings: shown('h1, h2, h3').map(textOf).filter(Boolean).slice(0, 30),
    text: clip(markdown({}).text, tables.length + lists.length ? 500 : 2000),
    tables: tables.map((table) => group([...table.rows].filter(isVisible), (row) => [...row.children].map(textOf))),
    lists: lists.map((list) => group([...list.children].filter(isVisible), textOf)),
    json_ld: linkedData(),
  };
}

const PATTERNS: Record<string, string> = {
  search: 'input:is([type=search], [name=q], [name=query], [placeholder*=search i], [aria-label*=search i]), [role=searchbox], :is(search, [role=search]) :is(input:not([type]), input[type=text], textarea)',
  login: 'input[type=password]:not([autocomplete=new-password]), input[autocomplete=one-time-code]',
  tables: 'table:has(th):not([role=presentation]), [role=table], [role=grid], [role=treegrid]',
  filters: ':is(input, select, button, form, fieldset, [role=group], [role=combobox]):is([name*=filter i], [id*=filter i], [class*=filter i], [class*=facet i], [aria-label*=filter i], [placeholder*=filter i], [name*=sort i]), :is([class*=filters i], [id*=filters i], [class*=facet i]) :is(input, select)',
  dialogs: 'dialog[open], [role=dialog], [role=alertdialog]',
  uploads: 'input[type=file]',
  editors: '[contenteditable]:not([contenteditable=false]), .monaco-editor, .CodeMirror, iframe.tox-edit-area__iframe, iframe.cke_wysiwyg_frame',
  maps: '.leaflet-container, .gm-style, .mapboxgl-map, .maplibregl-map, .ol-viewport, .amap-container, .BMap_mask, iframe:is([src*="google.com/maps"], [src*="openstreetmap.org"])',
};

interface LinkedAction {
  type: string;
  target: string;
}

function actionsIn(value: unknown, depth = 0): LinkedAction[] {
  if (!value || typeof value !== 'object' || depth > 8) return [];
  const node = value as Record<string, unknown>;
  const type = [node['@type']].flat().find((name) => typeof name === 'string' && name.endsWith('Action'));
  const target = [node.target].flat()[0] as string | { urlTemplate?: unknown; url?: unknown } | null | undefined;
  const address = typeof target === 'string' ? target : (target?.urlTemplate ?? target?.url);
  const own = type ? [{ type: clip(String(type), 80), target: typeof address === 'string' ? clip(address, 300) : '' }] : [];
  return [...own, ...Object.values(node).flatMap((inner) => actionsIn(inner, depth + 1))];
}

export function traits() {
  const patterns = Object.entries(PATTERNS).flatMap(([kind, css]): { kind: string; count: number; line: Line }[] => {
    // A file input is usually hidden behind a button.
    const found = kind === 'uploads' ? queryAll(css) : shown(css);
    return found.length ? [{ kind, count: found.length, line: lineOf(identified(found[0])) }] : [];
  });
  const forms = (queryAll('form[toolname]') as HTMLFormElement[]).slice(0, MOST_ROWS).map((form) => ({
    name: clip(form.getAttribute('toolname')!, 128),
    description: clip(tidy(form.getAttribute('tooldescription')), 300),
    submits: form.hasAttribute('toolautosubmit'),
    fields: [...new Set([...form.querySelectorAll('[name]')].map((field) => clip(field.getAttribute('name')!, 80)))].slice(0, MOST_ROWS),
  }));
  return { patterns, forms, actions: actionsIn(linkedData()).slice(0, MOST_ROWS) };
}

/** Whether a tool is a form that waits to be submitted. It refuses one that would work a blocked control. */
export function toolForm({ name, blocked }: { name: string; blocked: Selector[] | null }): boolean {
  const form = queryAll('form[toolname]').find((one) => one.getAttribute('toolname') === name);
  for (const control of form ? [form, ...form.querySelectorAll('input, select, textarea, button')] : []) refuseBlocked(control, blocked);
  return !!form && !form.hasAttribute('toolautosubmit');
}
