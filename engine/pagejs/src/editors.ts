// Code editors and terminals draw their own text, and hear the keys through an input that cannot be seen.
import { closest, contains, parentOf, queryMarked } from './dom';
import { isEditor, onlyHearsKeys } from './roles';

const MONOSPACE = /mono|courier|consol|menlo/i;
const MARGIN = '[class*=gutter i], [class*=line-number i], [class*=measure i]';
const DECORATION = 'style, script, [contenteditable=false]:is([aria-hidden=true], [class*=placeholder i], [data-slate-placeholder])';
const TERMINAL = /term(inal)?\b/i;
const SEEN = { visibilityProperty: true, opacityProperty: true };
const LEAST = { width: 60, height: 15 };

export const isMonospaced = (element: Element) => MONOSPACE.test(getComputedStyle(element).fontFamily);

export const keepsSpaces = (element: Element) => /^(pre|break)/.test(getComputedStyle(element).whiteSpace);

/** Whether a value of `white-space` keeps indentation, and not only line breaks. */
export const isVerbatim = (whiteSpace: string) => /^(pre|pre-wrap|break-spaces)$/.test(whiteSpace);

export const isTerminal = (input: Element) => TERMINAL.test(`${input.getAttribute('class')} ${input.getAttribute('aria-label')}`);

function hearsKeysUnseen(input: Element): boolean {
  if (!input.checkVisibility({ visibilityProperty: true }) || input.getAttribute('aria-hidden') === 'true') return false;
  if ((input as { editContext?: unknown }).editContext) return true;
  return onlyHearsKeys(input);
}

/** Where the text of an unseen input is drawn. A spreadsheet has such an input too, but no one text. */
export function surfaceOf(input: Element): Element | undefined {
  if (!hearsKeysUnseen(input)) return undefined;
  const surface = closest(parentOf(input), (outer) => outer.clientWidth > LEAST.width && outer.clientHeight > LEAST.height);
  if (!surface || surface === document.body || surface.querySelector('table, [role=grid]')) return undefined;
  return isTerminal(input) || isMonospaced(surface) || isMonospaced(input) ? surface : undefined;
}

/** The surfaces in a document or a shadow root, each with its input. */
export function surfacesIn(root: ParentNode): [surface: Element, input: Element][] {
  const INPUT = 'textarea, [role=textbox]';
  return (root === document ? queryMarked(INPUT) : [...root.querySelectorAll(INPUT)]).flatMap((input): [Element, Element][] => {
    const surface = surfaceOf(input);
    return surface ? [[surface, input]] : [];
  });
}

/** The input of the surface that an element is a part of. */
export function inputUnder(element: Element): Element | undefined {
  return surfacesIn(element.getRootNode() as ParentNode).find(([surface]) => contains(surface, element))?.[1];
}

function linesOn(surface: Element): Element[] {
  const lines = new Set<Element>();
  for (const texts = document.createTreeWalker(surface, NodeFilter.SHOW_TEXT); texts.nextNode(); ) {
    const line = closest(texts.currentNode.parentElement, (outer) => !getComputedStyle(outer).display.startsWith('inline'));
    // A caret may be a box with a space in it. Blank lines are told by the gaps that they leave.
    if (line && /[^\s\u200b]/.test(texts.currentNode.nodeValue!)) lines.add(line);
  }
  const isText = (line: Element) => !surface.contains(line.closest(`${MARGIN}, textarea, [aria-live]`));
  const isInnermost = (line: Element) => ![...line.querySelectorAll('*')].some((inner) => lines.has(inner));
  return [...lines].filter((line) => isText(line) && isInnermost(line) && line.checkVisibility(SEEN));
}

/** The lines that are drawn just now, which in a long text are only those in view. They may be in any order in the DOM. */
export function drawnText(surface: Element): string {
  const lines = linesOn(surface).map((line) => ({ text: line.textContent, box: line.getBoundingClientRect() }));
  const shown = lines.filter(({ box }) => box.height > 1).sort((a, b) => a.box.top - b.box.top);
  const texts = shown.map(({ text, box }, index) => {
    const blanks = index ? Math.round((box.top - shown[index - 1].box.bottom) / box.height) : 0;
    return '\n'.repeat(Math.min(Math.max(blanks, 0), 5)) + text.replaceAll('\u00a0', ' ').replaceAll('\u200b', '').trimEnd();
  });
  return texts.join('\n').trimEnd();
}

export const ONLY_IN_VIEW = '(only the lines in view; scroll it for more)';

/** Whether a code editor has room for more lines than it draws. */
export function isPartlyDrawn(editor: Element): boolean {
  const SLACK = 80;
  if (isEditor(editor)) return [...editor.children].some((gap) => !gap.firstChild && gap.clientHeight > SLACK);
  const boxes = linesOn(editor).map((line) => line.getBoundingClientRect());
  const drawn = Math.max(...boxes.map(({ bottom }) => bottom)) - Math.min(...boxes.map(({ top }) => top));
  const isFull = drawn > editor.clientHeight - 2 * boxes[0]?.height;
  return isFull && [...editor.querySelectorAll('div')].some((pane) => pane.scrollHeight > drawn + SLACK);
}

/** The text of a code editor for a reader, who must not take a part for the whole. */
export function readableCode(editor: Element): string {
  const text = isEditor(editor) ? editedText(editor) : drawnText(editor);
  return isPartlyDrawn(editor) ? `${text}\n${ONLY_IN_VIEW}` : text;
}

/** The text of a rich editor, a line for each of its blocks and breaks. */
export function editedText(editor: Element): string {
  const lines = [''];
  const startLine = () => lines.at(-1) && lines.push('');
  const visit = (node: Node): void => {
    if (node instanceof Text) lines[lines.length - 1] += keepsSpaces(parentOf(node)!) ? node.data : collapsed(node);
    if (!(node instanceof Element) || node.matches(DECORATION)) return;
    if (node.localName === 'br') return void lines.push('');
    const { display } = getComputedStyle(node);
    if (display === 'none') return;
    const isBlock = !/^(inline|contents)/.test(display);
    if (isBlock) startLine();
    node.childNodes.forEach(visit);
    if (isBlock) startLine();
  };
  editor.childNodes.forEach(visit);
  return lines.join('\n').replaceAll('\u00a0', ' ').replace(/[\u200b\ufeff]/g, '').replace(/\n+$/, '');
}

/** White space between blocks is only how the markup was laid out. */
const collapsed = ({ data }: Text) => (/^[ \t]*\n[ \t\n]*$/.test(data) ? '' : data.replace(/[ \t\n]+/g, ' '));
