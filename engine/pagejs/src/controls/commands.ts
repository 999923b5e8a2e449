// A select may be a menu of commands, which goes back to its prompt once it has added a part to the page.
import { fold, isVisible, queryAll } from '../dom';
import { isFilled } from '../filled';

/** The latest choice in a select that showed its prompt, and how many parts of that name there were. */
let command: { id: number; choice: string; parts: number } | undefined;

function countParts(choice: string): number {
  const isChoice = (text: string) => text.startsWith(choice) && !/\p{L}/u.test(text.slice(choice.length));
  const captionOf = (one: Element) => fold(one.ariaLabel ?? one.getAttribute('placeholder') ?? one.textContent);
  return queryAll('h1, h2, h3, h4, h5, h6, legend, label, [role=heading], input, textarea')
    .filter((one) => isChoice(captionOf(one)) && isVisible(one) && !one.closest('dialog, [role$=dialog], [role=alert]')).length;
}

export function noteChoice(id: number, select: Element, label: string): void {
  command = isFilled(select) ? undefined : { id, choice: fold(label), parts: countParts(fold(label)) };
}

export const hasObeyed = (id: number, select: Element) =>
  command?.id === id && !isFilled(select) && countParts(command.choice) > command.parts;
