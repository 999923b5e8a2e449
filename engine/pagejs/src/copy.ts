// Copies the page as data, for a script that works on it elsewhere. HTML would not do: what scripts
// have built does not always parse back to the same tree.
import { shadowOf } from './dom';
import { isSensitive } from './sensitive';

export type Copied = string | CopiedElement;

export interface CopiedElement {
  tag: string;
  /** Absent for HTML. */
  namespace?: string;
  attributes?: [string, string][];
  /** What a field holds now, which its attributes do not say. */
  state?: { value?: string; checked?: boolean; selected?: boolean };
  children?: Copied[];
  shadow?: Copied[];
}

/** These would reach for the network, or change the rules, wherever they are put. */
const ACTIVE = 'meta[http-equiv], base, link[rel*=pre i], architect-banner';

function stateOf(element: Element): CopiedElement['state'] {
  if (element instanceof HTMLOptionElement) return { selected: element.selected };
  if (element instanceof HTMLTextAreaElement) return { value: element.value };
  if (!(element instanceof HTMLInputElement) || element.type === 'file') return undefined;
  return /^(checkbox|radio)$/.test(element.type) ? { checked: element.checked } : { value: element.value };
}

function copyChildren(parent: Node | null): Copied[] | undefined {
  const copies = [...(parent?.childNodes ?? [])].flatMap((node): Copied[] => {
    if (node instanceof Text) return [node.data];
    return node instanceof Element && !node.matches(ACTIVE) ? [copyElement(node)] : [];
  });
  return copies.length ? copies : undefined;
}

function copyElement(element: Element): CopiedElement {
  const secret = isSensitive(element);
  const attributes = [...element.attributes].filter(({ name }) => !(secret && name === 'value')).map(({ name, value }): [string, string] => [name, value]);
  return {
    tag: element.localName,
    namespace: element instanceof HTMLElement ? undefined : (element.namespaceURI ?? undefined),
    attributes: attributes.length ? attributes : undefined,
    state: secret ? undefined : stateOf(element),
    children: secret ? undefined : copyChildren(element),
    shadow: copyChildren(shadowOf(element)),
  };
}

export interface PageCopy {
  url: string;
  base: string;
  root: CopiedElement;
}

export const copy = (): string => JSON.stringify({ url: location.href, base: document.baseURI, root: copyElement(document.documentElement) } satisfies PageCopy);
