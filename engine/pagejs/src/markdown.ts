// The page's main content as Markdown.
import { childrenOf, escapedFrom, isStowed, isVisible, tidy } from './dom';
import { isMonospaced, isVerbatim, readableCode, surfacesIn } from './editors';
import { gridOf } from './grid';
import { resolve } from './refs';
import { isEditor, roleOf } from './roles';
import { isSensitive } from './sensitive';
import { valueOf } from './state';

const SILENT = /^(script|style|noscript|template|svg|canvas|video|audio|select|textarea|input|iframe|head)$/;
const FIELD = 'select, textarea, input:not([type=checkbox], [type=radio], [type=submit], [type=button])';
const FURNITURE = /^(navigation|banner|contentinfo|complementary|search)$/;
const MOST_CHARACTERS = 2_000_000;

function mainContent(): Element {
  const body = document.body ?? document.documentElement;
  const only = (css: string) => {
    const found = [...document.querySelectorAll(css)].filter(isVisible);
    return found.length === 1 && tidy(found[0].textContent) ? found[0] : undefined;
  };
  const article = only('article');
  const dominates = article && article.textContent.length > 0.5 * ((body as HTMLElement).innerText ?? '').length;
  return only('main, [role=main]') ?? (dominates ? article : body);
}

class Writer {
  private written = 0;
  private readonly editors = new Map(surfacesIn(document));

  constructor(
    private readonly root: Element,
    private readonly everything: boolean,
    private readonly skip = '',
  ) {}

  inner(element: Element): string {
    let text = '';
    const { visibility, whiteSpace } = getComputedStyle(element);
    const shown = visibility === 'visible' && !(element instanceof HTMLDetailsElement && !element.open);
    for (const child of childrenOf(element)) {
      if (this.written > MOST_CHARACTERS) break;
      if (child instanceof Element) text += this.write(child);
      else if (child instanceof Text && shown) {
        this.written += child.length;
        text += isVerbatim(whiteSpace) ? child.data.replace(/^[ \t]+(?=\S)| {2,}|\t/gm, keepSpaces) : child.data.replace(/\s+/g, ' ');
      }
    }
    return text;
  }

  write(element: Element): string {
    const tag = element.localName;
    if (tag === 'br') return '\n';
    if (element.matches(FIELD)) return element.checkVisibility() && !isSensitive(element) ? held(valueOf(element)) : '';
    if (SILENT.test(tag) || (this.skip && element.matches(this.skip))) return '';
    const style = getComputedStyle(element);
    if (element !== this.root && style.display !== 'contents') {
      if (!element.checkVisibility() || (!this.everything && FURNITURE.test(roleOf(element)))) return '';
      const isAway = style.display !== 'inline' && isStowed(element, style, element.getBoundingClientRect());
      if (isAway) return escapedFrom(element).map((inner) => this.write(inner)).join('');
    }
    return this.whole(element, style) ?? marked(element, style, this.inner(element));
  }

  /** What is not written child by child. */
  private whole(element: Element, style: CSSStyleDeclaration): string | undefined {
    const tag = element.localName;
    if (element instanceof HTMLImageElement) return element.alt ? `![${tidy(element.alt)}]` : '';
    if (element instanceof HTMLTableElement && !element.querySelector('table')) return block(this.table(element));
    const isCode = this.editors.has(element) || (isEditor(element) && style.whiteSpace !== 'normal' && isMonospaced(element));
    if (isCode) return block(fenced(readableCode(element)));
    if (tag === 'pre') return block(fencedCode(element as HTMLElement));
    if (tag === 'ul' || tag === 'ol') return block(this.list(element));
    if (tag === 'hr') return block('---');
    const formula = element.classList.contains('katex') && element.querySelector('annotation')?.textContent;
    return formula ? `$${formula}$` : undefined;
  }

  private list(list: Element): string {
    const entries = [...list.children].map((entry) => squeeze(this.write(entry)).replace(/\n+/g, '\n' + HARD_SPACE.repeat(2))).filter(Boolean);
    return entries.map((entry, index) => (list instanceof HTMLOListElement ? `${list.start + index}. ` : '- ') + entry).join('\n');
  }

  private table(table: HTMLTableElement): string {
    const rows = [...gridOf(table).values()];
    const cells = rows.flat().filter((cell) => !!cell);
    const isLayout = rows.length < 2 && cells.some((cell) => cell.querySelector('p, ul, div'));
    if (isLayout) return cells.map((cell) => block(this.inner(cell))).join('');
    const textOf = (cell?: Element) => (cell ? tidy(this.inner(cell)).replaceAll('|', '\\|') : '');
    const lines = rows.map((places) => `| ${places.map(textOf).join(' | ')} |`);
    if (lines.length) lines.splice(1, 0, '|' + ' --- |'.repeat(rows[0].length));
    return (table.caption ? block(this.inner(table.caption)) : '') + lines.join('\n');
  }
}

// Indentation that matters is written with a stand-in, so that squeezing leaves it alone.
const HARD_SPACE = '\uf8fe';
const keepSpaces = (text: string) => text.replace(/[ \t]/g, (space) => HARD_SPACE.repeat(space === ' ' ? 1 : 4));
const block = (text: string) => `\n\n${text}\n\n`;
const squeeze = (text: string) => text.replace(/ +/g, ' ').replace(/ ?\n ?/g, '\n').replace(/\n{3,}/g, '\n\n').trim();
const around = (text: string, open: string, close: string) => (/^\s/.test(text) ? ' ' : '') + open + tidy(text) + close + (/\s$/.test(text) ? ' ' : '');

const held = (value: string) => (value.includes('\n') ? block(fenced(value)) : value && ` [${tidy(value)}] `);

/** An element's text, with the marks of its kind. */
function marked(element: Element, { display }: CSSStyleDeclaration, text: string): string {
  const tag = element.localName;
  if (!text.trim()) return text.includes('\n') && display === 'inline' ? '\n' : text && ' ';
  if (/^h[1-6]$/.test(tag)) return block('#'.repeat(Number(tag[1])) + ' ' + tidy(text));
  if (tag === 'blockquote') return block(squeeze(text).replace(/^/gm, '> '));
  if (element instanceof HTMLAnchorElement && /^(https?|mailto):/.test(element.href) && !element.getAttribute('href')?.startsWith('#')) {
    return around(text, '[', `](${element.href.replace(/\(/g, '%28').replace(/\)/g, '%29')})`);
  }
  const mark = { strong: '**', b: '**', em: '*', code: '`' }[tag];
  if (typeof mark === 'string') return around(text, mark, mark);
  if (display === 'inline' || display === 'contents') return text;
  return display.startsWith('inline') ? ` ${text} ` : block(text);
}

function fenced(code: string, language = ''): string {
  const text = code.trimEnd();
  const fence = '`'.repeat((text.match(/`{3,}/g) ?? []).reduce((most, run) => Math.max(most, run.length + 1), 3));
  return `${fence}${language}\n${keepSpaces(text)}\n${fence}`;
}

/** A block of code, without the toolbar that a page may have put in with it. */
function fencedCode(pre: HTMLElement): string {
  const codes = pre.querySelectorAll('code');
  const code = codes.length === 1 && pre.querySelector('button') ? codes[0] : pre;
  return fenced(code.innerText, /\blanguage-([\w+#-]+)/.exec(codes[0]?.className ?? '')?.[1]);
}

/** All of an element as Markdown, but for the parts that match skip. */
export function markdownOf(root: Element, skip?: string): string {
  return squeeze(new Writer(root, true, skip).write(root)).replaceAll(HARD_SPACE, ' ');
}

export function markdown({ id }: { id?: number }): { title: string; text: string; cut: boolean } {
  const root = id === undefined ? mainContent() : resolve(id).element;
  const text = squeeze(new Writer(root, id !== undefined).write(root)) || squeeze(new Writer(root, true).write(root));
  return { title: document.title, text: text.replaceAll(HARD_SPACE, ' '), cut: text.length > MOST_CHARACTERS };
}
