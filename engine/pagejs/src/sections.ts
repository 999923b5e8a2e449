// The headings and groups that each control comes under. They tell a person's own email from a referee's.
import { childrenOf, clip, isVisible, parentOf, queryAll } from './dom';
import { drawnBox } from './drawn';
import { givenName, GROUP, HEADING, HINT, textOf, withoutMarks } from './questions';

/** A caption ends those of its own rank and of higher ones. Real headings have their level, from 1 to 6. */
const RANK = { group: 0, styled: 7, plain: 8 };
const LONGEST = 160;
const NO_CAPTION = 'label[for], legend, nav, aside, footer, a, select, :is(button, [role=button]):not([aria-expanded=true]), [role=listbox], [role=alert], [role=tablist], [aria-hidden=true], [aria-live]';
const NAMED_AS_TITLE = /title|head|divider|legend|caption/i;
const EXAMPLE = /^(\(|for example|e\.g\.)/i;
const INTRODUCES = /[^.!。]$|[?？]|\b(details|information|contact|about)\b/i;

interface Caption {
  text: string;
  rank: number;
  /** It stays what it is when a box or a form changes its rank. */
  kind?: 'title' | 'note';
}

/** What stands over a control. */
export interface Place {
  section: string;
  /** The headings outside its form. */
  above: string[];
  /** The page's main heading, and the captions that are only running text. */
  title?: string;
  notes: string[];
}

const textsOf = (captions: Caption[]) => [...new Set(captions.map(({ text }) => clip(withoutMarks(text), LONGEST)))].filter(Boolean);

function placeOf(captions: Caption[], outside: Caption[]): Place {
  const ofKind = (wanted: Caption['kind']) => textsOf([...outside, ...captions].filter(({ kind }) => kind === wanted));
  return { section: textsOf(captions).join(' > '), above: textsOf(outside), title: ofKind('title').at(-1), notes: ofKind('note') };
}

function captionOf(heading: Element): Caption {
  const rank = Number(heading.getAttribute('aria-level') ?? heading.localName[1]) || 2;
  return { text: textOf(heading), rank, kind: rank === 1 ? 'title' : undefined };
}

function standsOut(block: Element): boolean {
  const usual = parseFloat(getComputedStyle(parentOf(block)!).fontSize);
  return [block, ...block.querySelectorAll('*')].slice(0, 6).some((part) => {
    const { fontWeight, fontSize } = getComputedStyle(part);
    return Number(fontWeight) >= 600 || parseFloat(fontSize) > usual || part.matches('summary, caption') || NAMED_AS_TITLE.test(part.getAttribute('class') ?? '');
  });
}

/** What something without controls says of those that follow it. Many pages only draw their headings. */
function captionsIn(node: Node, labels: Set<string>): Caption[] {
  const block = node instanceof Element ? node : undefined;
  if (block ? block.matches(NO_CAPTION) || !isVisible(block) : !(node instanceof Text)) return [];
  const headings = !block ? [] : block.matches(HEADING) ? [block] : queryAll(HEADING, block).slice(-10).filter(isVisible);
  if (headings.length) return headings.map(captionOf);

  const shown = block instanceof HTMLSlotElement ? block.assignedNodes({ flatten: true }).map(textOf).join(' ') : ((block as HTMLElement | undefined)?.innerText ?? node.textContent!);
  const text = withoutMarks(shown.trim().split(block ? '\n' : '\0', 1)[0]);
  if (!/\p{L}{2}/u.test(text) || text.length > LONGEST || labels.has(text) || EXAMPLE.test(text) || block?.querySelector('label')) return [];
  if (block && standsOut(block)) return [{ text, rank: RANK.styled }];
  const introduces = INTRODUCES.test(text) && !block?.matches(HINT) && !parentOf(node)?.querySelector('form');
  return introduces ? [{ text, rank: RANK.plain, kind: 'note' }] : [];
}

function after(captions: Caption[], next: Caption): Caption[] {
  // Plain text may be no more than a hint, so it does not end the plain text before it at once.
  const spared = next.rank === RANK.plain ? captions.filter(({ rank }) => rank === RANK.plain).slice(-2) : [];
  return [...captions.filter((caption) => caption.rank < next.rank || spared.includes(caption)), next];
}

/**
 * Names the sections of some controls, from the outermost. A caption reaches to the end of the box that it is in.
 * labels are the fields' own texts, and nothing inside one of `questions` is a caption.
 */
export function sectionsOf(controls: Element[], labels: Set<string>, questions: Set<Element | null | undefined>): Map<Element, Place> {
  const holders = new Set<Element | null>();
  for (const control of controls) for (let outer = parentOf(control); outer && !holders.has(outer); outer = parentOf(outer)) holders.add(outer);
  const drawings = new Set(controls.map(drawnBox));
  const sections = new Map(controls.map((control) => [control, placeOf([], [])]));
  const visit = (holder: Element, captions: Caption[], outside: Caption[], withinField: boolean): void => {
    const isQuiet = withinField || questions.has(holder) || drawings.has(holder) || holder.matches('label');
    // The title of a card lasts, whatever headings are inside the card.
    captions = captions.map((caption) => (caption.rank === RANK.styled ? { ...caption, rank: RANK.group } : caption));
    // Of what a page says before its form, only the last can be the form's title.
    if (holder instanceof HTMLFormElement) {
      outside = captions;
      captions = captions.slice(-1).map((caption) => ({ ...caption, rank: RANK.group }));
    }
    if (!isQuiet && holder.matches(`${GROUP}, section, [role=region], [role=tabpanel], dialog, [role=dialog]`)) captions = [...captions, { text: givenName(holder), rank: RANK.group }];
    for (const child of childrenOf(holder)) {
      if (child instanceof Element && sections.has(child)) sections.set(child, placeOf(captions, outside));
      else if (child instanceof Element && holders.has(child)) visit(child, captions, outside, isQuiet);
      else if (!isQuiet) captions = captionsIn(child, labels).reduce(after, captions);
    }
  };
  if (controls.length) visit(document.body, [], [], false);
  return sections;
}
