// Accessible names, after the W3C's accname and Chrome's reading of it.
import { childrenOf, labelsOf, referenced, tidy } from './dom';
import { NAMED_BY_CONTENT, roleOf } from './roles';
import { isSensitive } from './sensitive';

interface Trail {
  seen: Set<Element>;
  /** aria-labelledby is followed once only. */
  labelling: boolean;
  /** A hidden element that is named outright lends its hidden text. */
  hiddenToo: boolean;
}

const UNSPOKEN = /^(script|style|noscript|template|title|desc)$/;
const LONGEST = 600;

export function nameOf(element: Element, role = roleOf(element)): string {
  const trail = { seen: new Set<Element>(), labelling: false, hiddenToo: !element.checkVisibility() };
  return tidy(alternative(element, trail, NAMED_BY_CONTENT.has(role), true));
}

/** The text inside an element, as a screen reader would speak it. */
export function spokenText(element: Element): string {
  return tidy(content(element, { seen: new Set([element]), labelling: false, hiddenToo: false }));
}

function alternative(element: Element, trail: Trail, fromContent: boolean, isTarget = false): string {
  if (!trail.labelling) {
    const parts = referenced(element, 'aria-labelledby').map((label) =>
      alternative(label, { seen: new Set(), labelling: true, hiddenToo: !label.checkVisibility({ visibilityProperty: true }) }, true, label === element),
    );
    if (tidy(parts.join(''))) return parts.join(' ');
  }
  trail.seen.add(element);
  const embedded = isTarget ? undefined : embeddedValue(element);
  if (embedded) return embedded;
  const given = tidy(element.getAttribute('aria-label')) || native(element, trail);
  if (given) return given;
  const inside = fromContent && embedded === undefined && element.localName !== 'input' ? content(element, trail) : '';
  if (inside.trim()) return inside;
  const titled = isTarget || trail.labelling || /^(img|svg|a|button|abbr)$/.test(element.localName);
  return (titled && element.getAttribute('title')) || element.getAttribute('placeholder') || element.getAttribute('aria-placeholder') || inside;
}

function embeddedValue(element: Element): string | undefined {
  if (element instanceof HTMLSelectElement) return [...element.selectedOptions].map((option) => option.label).join(' ');
  if (element instanceof HTMLTextAreaElement) return isSensitive(element) ? '' : element.value;
  if (!(element instanceof HTMLInputElement) || !/^(textbox|searchbox|combobox|spinbutton|slider)$/.test(roleOf(element))) return undefined;
  return isSensitive(element) ? '' : element.value;
}

function native(element: Element, trail: Trail): string {
  const labels = 'labels' in element ? labelsOf(element) : [];
  const labelled = tidy(labels.map((label) => (trail.seen.has(label) ? '' : alternative(label, trail, true))).join(' '));
  if (labelled) return labelled;
  if (element instanceof HTMLInputElement) {
    if (element.type === 'image') return element.alt || element.value || element.title || 'Submit';
    if (element.type === 'file') return element.title || (element.multiple ? 'Choose Files' : 'Choose File');
    if (!/^(submit|reset|button)$/.test(element.type)) return '';
    return element.getAttribute('value') ?? { submit: 'Submit', reset: 'Reset' }[element.type] ?? '';
  }
  if (element instanceof HTMLImageElement || element instanceof HTMLAreaElement) return element.alt;
  if (element instanceof HTMLOptionElement) return element.label;
  const caption = element instanceof SVGElement ? 'title' : { fieldset: 'legend', table: 'caption' }[element.localName];
  return typeof caption === 'string' ? tidy(element.querySelector(`:scope > ${caption}`)?.textContent) : '';
}

function generated(element: Element, pseudo: string): string {
  const style = getComputedStyle(element, pseudo);
  if (style.content[0] !== '"' && !style.content.includes('/ "')) return '';
  if (style.display === 'none') return '';
  const strings = style.content.replace(/^.*[")] \/ (?=")/, '').match(/"(?:[^"\\]|\\.)*"/g) ?? [];
  const text = strings.map((part) => part.slice(1, -1).replace(/\\a ?/g, ' ').replace(/\\(.)/g, '$1')).join('');
  // Icon fonts draw with private characters, which mean nothing to a reader.
  const spoken = text.replace(/\p{Co}/gu, '');
  return style.display === 'inline' ? spoken : ` ${spoken} `;
}

function content(element: Element, trail: Trail): string {
  let text = generated(element, '::before');
  for (const child of childrenOf(element)) {
    if (text.length > LONGEST) break;
    if (child instanceof Text) text += child.data;
    if (!(child instanceof Element) || trail.seen.has(child) || UNSPOKEN.test(child.localName)) continue;
    const { display, visibility } = getComputedStyle(child);
    if (!trail.hiddenToo && (display === 'none' || visibility !== 'visible' || child.getAttribute('aria-hidden') === 'true')) continue;
    if (/^(group|menu)$/.test(child.getAttribute('role') ?? '')) continue;
    const part = alternative(child, trail, true);
    const flows = (display === 'inline' || display === 'contents') && !/^(br|img|svg)$/.test(child.localName) && !child.hasAttribute('aria-label');
    text += flows ? part : ` ${part} `;
  }
  return text + generated(element, '::after');
}
