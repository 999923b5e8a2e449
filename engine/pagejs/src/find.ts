// Ranks the page's elements against a description such as "the search box".
import { clip, closest, parentOf, queryAll, quote, rootsIn, tidy } from './dom';
import { isActionable, type Item } from './items';
import { lineOf } from './lines';
import { revealAll } from './locate';
import { identified } from './refs';
import { CONTROLS, isControl, roleOf } from './roles';
import { isReachable } from './standins';
import type { Line } from './types';

const FIELD = 'textbox searchbox combobox spinbutton';
const KINDS = new Map(
  Object.entries({
    button: 'button clickable', btn: 'button', icon: 'button clickable img', link: 'link', box: FIELD + ' checkbox', field: FIELD, input: FIELD,
    bar: FIELD, textbox: FIELD, textarea: 'textbox', editor: 'textbox', checkbox: 'checkbox switch', toggle: 'switch checkbox button',
    switch: 'switch checkbox', radio: 'radio', dropdown: 'combobox listbox', select: 'combobox listbox', combobox: 'combobox', slider: 'slider',
    menu: 'menuitem combobox button', tab: 'tab', option: 'option radio combobox listbox', heading: 'heading', title: 'heading', image: 'img',
  }).map(([word, roles]) => [word, roles.split(' ')]),
);
const ATTRIBUTES = ['aria-label', 'title', 'alt', 'placeholder', 'name', 'type', 'id', 'data-testid'];
const MOST_CANDIDATES = 400;

const fold = (text: string) => text.normalize('NFKD').replace(/[\u0300-\u036f]/g, '').normalize('NFC').toLowerCase();
/** A letter that would make a longer word of its neighbour. Scripts without spaces have none. */
const JOINED = '[\\p{Script=Latin}\\p{Script=Cyrillic}\\p{Script=Greek}\\p{N}]';
const escaped = (text: string) => text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');
const anyWhole = (texts: string[]) =>
  new RegExp(`(?<!${JOINED})(?:${texts.map((text) => escaped(fold(text))).join('|')})(?!${JOINED})`, 'u');
const attributesOf = (element: Element) => fold(ATTRIBUTES.map((name) => element.getAttribute(name) ?? '').join(' '));

interface Term {
  word: string;
  /** Finds it as a whole word, and `meaning` any of its synonyms too. */
  whole: RegExp;
  meaning: RegExp;
}

interface Wish {
  phrase: string;
  terms: Term[];
  kinds: string[];
}

function understand(query: string, sought: string[][]): Wish {
  const terms = sought.map((term) => ({ word: term[0], whole: anyWhole([term[0]]), meaning: anyWhole(term) }));
  return { phrase: tidy(fold(query)), terms, kinds: terms.map(({ word }) => word).filter((word) => KINDS.has(word)) };
}

/** A quick pass over all text and fields, so that only likely elements are described in full. */
function candidates({ terms, kinds, phrase }: Wish): Element[] {
  const promise = new Map<Element, number>();
  const consider = (element: Element | null, text: string, base = 0) => {
    const hits = terms.filter(({ word, meaning }) => text.includes(word) || meaning.test(text)).length;
    if (!element || hits + base === 0 || /^(script|style|noscript|title)$/.test(element.localName)) return;
    const worth = base + hits + (text.includes(phrase) ? 1 : 0) + (hits ? 1 / (2 + text.length) : 0);
    promise.set(element, Math.max(worth, promise.get(element) ?? 0));
  };
  for (const root of rootsIn()) {
    const texts = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
    while (texts.nextNode()) consider(parentOf(texts.currentNode), fold(texts.currentNode.nodeValue ?? ''));
  }
  const roles = kinds.flatMap((kind) => KINDS.get(kind) ?? []);
  for (const element of queryAll('input, select, textarea, button, [role], [contenteditable], [aria-label], [title], [alt], h1, h2, h3')) {
    consider(element, attributesOf(element), roles.includes(roleOf(element)) || element.matches('input, textarea, [aria-labelledby]') ? 0.9 : 0);
  }
  if (roles.includes('link')) for (const link of queryAll('a[href]').slice(0, 50)) consider(link, '', 0.5);
  // What is hidden takes no place from what can be seen.
  const best: [Element, number][] = [];
  for (const entry of [...promise].sort((a, b) => b[1] - a[1])) {
    if (isReachable(standsFor(entry[0]))) best.push(entry);
    if (best.length >= MOST_CANDIDATES) break;
  }
  // The words may be in a row, and the control that is meant beside them.
  const beside = best.slice(0, 10).flatMap(([element]) => [...(element.closest('tr, li, [role=row]')?.querySelectorAll('a, button, input, select') ?? [])].slice(0, 6));
  return [...best.map(([element]) => element), ...beside];
}

function standsFor(element: Element): Element {
  if (element instanceof HTMLOptionElement) return element.closest('select') ?? element;
  const label = element.closest('label');
  return closest(element, isControl) ?? label?.control ?? element.closest('h1, h2, h3, h4, h5, h6') ?? element;
}

function score(item: Item, wish: Wish, text: string): number {
  const name = fold(text);
  const around = fold(item.row?.runs.join(' ') ?? '');
  const attributes = attributesOf(item.element) + (isActionable(item) ? ` ${item.role} ${fold(item.element.getAttribute('class') ?? '')}` : '');
  const strength = ({ word, whole, meaning }: Term): number => {
    if (KINDS.get(word)?.includes(item.role ?? '')) return 1;
    if (whole.test(name)) return KINDS.has(word) && !isActionable(item) ? 0.4 : 1;
    if (meaning.test(name) || item.role?.startsWith(word + 'box')) return 0.8;
    if (name.includes(word) && (word.length > 2 || /\P{ASCII}/u.test(word))) return 0.7;
    if (isActionable(item) && whole.test(around)) return 0.6;
    return word.length > 2 && (attributes.includes(word) || meaning.test(attributes)) ? 0.55 : 0;
  };
  const strengths = wish.terms.map(strength);
  const subjects = strengths.filter((_, index) => !KINDS.has(wish.terms[index].word));
  if (!(subjects.length ? subjects : strengths).some((one) => one > 0)) return 0;
  const covered = strengths.reduce((sum, one) => sum + one, 0) / strengths.length;
  const unexplained = wish.terms.reduce((rest, { meaning }) => rest.replace(meaning, ''), name).trim();
  const brevity = name ? 1 - unexplained.length / name.length : 0;
  return covered + 0.2 * brevity + (name === wish.phrase ? 0.3 : name.includes(wish.phrase) ? 0.1 : 0) + (CONTROLS.has(item.role ?? '') ? 0.1 : 0);
}

/** The part of a long text around the first word that is sought. */
function excerpt(text: string, wish: Wish): string {
  const at = Math.min(...wish.terms.map(({ word }) => text.toLowerCase().indexOf(word)).filter((index) => index >= 0), text.length);
  return clip(at > 60 && at < text.length ? '…' + text.slice(at - 40) : text, 160);
}

export function find({ query, terms, limit }: { query: string; terms: string[][]; limit: number }): Line[] {
  revealAll();
  const wish = understand(query, terms);
  const lines = new Map<Element, Line>();
  for (const candidate of candidates(wish)) {
    const element = standsFor(candidate);
    const isOption = candidate !== element && candidate instanceof HTMLOptionElement;
    if ((lines.has(element) && !isOption) || !isReachable(element)) continue;
    const item = identified(element);
    const line = lineOf(item);
    const text = isActionable(item) || item.role === 'img' ? item.name : tidy(element.textContent).slice(0, 5000) || item.name;
    line.score = score(item, wish, isOption ? candidate.label : text);
    if (isOption) line.state = `has option ${quote(tidy(candidate.label))}`;
    else if (!isActionable(item)) line.name = excerpt(text, wish);
    if (line.score > (lines.get(element)?.score ?? 0)) lines.set(element, line);
  }
  return [...lines.values()].sort((a, b) => b.score! - a.score!).slice(0, limit);
}
