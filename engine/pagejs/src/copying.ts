// What a person copies is read from the page at each run, and is no value of theirs.
import { focused } from './dom';
import { wasEntered } from './entries';
import { isSensitive } from './sensitive';
import { valueOf } from './state';
import { noted, tellDeed } from './telling';

const LONGEST = 2000;

/** The smallest element that holds all of the selection, which for a whole line reaches to the start of the next. */
function holderOf(text: string): Element | undefined {
  const start = getSelection()?.rangeCount ? getSelection()!.getRangeAt(0).startContainer : null;
  let holder = start instanceof Element ? start : start?.parentElement;
  while (holder && !valueOf(holder).includes(text)) holder = holder.parentElement;
  return holder ?? undefined;
}

export function tellCopied(): void {
  const [field, text] = [focused(), String(getSelection()).trim()];
  const source = field?.matches('input, textarea') && valueOf(field).includes(text) ? field : holderOf(text);
  const whole = source ? valueOf(source).trim() : '';
  if (!source || !text || isSensitive(source) || wasEntered(source) || whole.length > LONGEST) return;
  const at = whole.indexOf(text);
  tellDeed({ type: 'copy', ...noted(source, 'value'), values: [text], around: [whole.slice(0, at), whole.slice(at + text.length)] });
}
