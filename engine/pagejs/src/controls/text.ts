// Puts text into editors, and takes it out, as the clipboard would. The person's own clipboard is left alone.
import { since } from '../activity';
import { contains, focused, isVisible, nextFrame, queryAll } from '../dom';
import { editedText, isMonospaced, surfaceOf } from '../editors';
import { nodeOf } from '../refs';
import { isEditor } from '../roles';
import { valueOf } from '../state';
import { Failure } from '../types';

function clipboardEvent(id: number, type: string, data: DataTransfer): { target: Element; handled: boolean } {
  const [field, target] = [nodeOf(id), focused()];
  if (!field || !target || !contains(field, target)) {
    throw new Failure('NOT_INTERACTABLE', '{target} has lost the focus.', 'Wait for the page to stop changing, then try again.');
  }
  const event = new ClipboardEvent(type, { clipboardData: data, bubbles: true, cancelable: true, composed: true });
  return { target, handled: !target.dispatchEvent(event) };
}

/** Pastes over the selection, which no editor answers with brackets or indentation of its own. */
export async function paste({ id, text, html }: { id: number; text: string; html?: string }): Promise<void> {
  await nextFrame(); // Editors follow the selection by events.
  const data = new DataTransfer();
  data.setData('text/plain', text);
  if (html) data.setData('text/html', html);
  const { target, handled } = clipboardEvent(id, 'paste', data);
  // Where the page leaves it to the browser, that does nothing for a paste that is not the person's.
  if (!handled) document.execCommand(html && isEditor(target) ? 'insertHTML' : 'insertText', false, (isEditor(target) && html) || text);
  await nextFrame();
}

/** The selection of a code editor, which has more than the lines that it draws. */
export async function copied({ id }: { id: number }): Promise<string> {
  await nextFrame();
  const data = new DataTransfer();
  const { target } = clipboardEvent(id, 'copy', data);
  if (data.types.includes('text/plain')) return data.getData('text/plain').replaceAll('\r\n', '\n');
  if (target instanceof HTMLTextAreaElement) return target.value.slice(target.selectionStart, target.selectionEnd);
  return surfaceOf(target) ? '' : editedText(target);
}

/** Whether a screen of fixed-width text has just come to show what was typed, as a terminal's does. */
export function echoes({ id, text }: { id: number; text: string }): boolean {
  const isScreen = (element: Element) => element !== nodeOf(id) && isVisible(element) && isMonospaced(element) && element.clientHeight > 0;
  const endsSo = (screen: Element) => screen.textContent.replaceAll('\u00a0', ' ').trimEnd().endsWith(text.trimEnd());
  return [...since.added].filter(isScreen).some(endsSo);
}

/** Whether the page's editors hold a text between them, as the blocks of one do. */
export function editorsHold({ text }: { text: string }): boolean {
  const letters = (words: string) => words.replace(/[^\p{L}\p{N}]/gu, '');
  return letters(queryAll('[contenteditable]').filter(isEditor).map(editedText).join('')).includes(letters(text));
}

const atPrompt = new WeakMap<Element, string>();

const forgetEntered = (event: Event) => (event as KeyboardEvent).key === 'Enter' && atPrompt.delete(event.currentTarget as Element);

/** Notes what is about to be typed at a terminal's prompt. It gives what was typed there before, and has not been entered. */
export function prompt({ id, text }: { id: number; text: string }): string {
  const terminal = nodeOf(id)!;
  const earlier = atPrompt.get(terminal) ?? '';
  atPrompt.set(terminal, text);
  terminal.addEventListener('keydown', forgetEntered, true);
  return earlier.trim() && valueOf(terminal).endsWith(earlier.trimEnd()) ? earlier : '';
}
