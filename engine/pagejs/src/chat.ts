// How a chat's page stands: its message box, its last prompt, and what has come after that.
import { matching } from './adapter';
import { clip, isVisible, tidy } from './dom';
import { markdownOf } from './markdown';
import { identified } from './refs';
import { valueOf } from './state';

interface Layout {
  composer: string;
  stop?: string;
  prompt?: string;
  answer: string;
  skip?: string;
  finished?: string;
  key?: string;
}

const shown = (css?: string) => (css ? matching(css).filter(isVisible) : []);

/** Those that come after an element. With none to go by, that is all of them. */
const after = (start: Element | undefined, elements: Element[]) => elements.filter((element) => !start || start.compareDocumentPosition(element) & Node.DOCUMENT_POSITION_FOLLOWING);

export function chat({ layouts }: { layouts: Layout[] }) {
  const index = layouts.findIndex((layout) => shown(layout.composer).length);
  if (index < 0) return { layout: index };
  const layout = layouts[index];
  const prompt = shown(layout.prompt).at(-1);
  const skipped = layout.skip ? matching(layout.skip) : [];
  const written = after(prompt, matching(layout.answer)).filter((part) => !skipped.some((outer) => outer.contains(part)));
  // One answer may be in several parts. Without its prompt, only the last is surely its own.
  const parts = prompt ? written.filter((part) => !written.some((outer) => outer !== part && outer.contains(part))) : written.slice(-1);
  const last = parts.at(-1);
  const keyed = layout.key ? prompt?.closest(`[${CSS.escape(layout.key)}]`) : null;
  const alerts = after(prompt, shown('[role=alert]')).filter((alert) => !last?.contains(alert));
  return {
    layout: index,
    draft: valueOf(shown(layout.composer)[0]),
    writing: shown(layout.stop).length > 0,
    prompt: prompt ? { text: clip(tidy(prompt.textContent), 2000), key: keyed?.getAttribute(layout.key!) ?? '', element: identified(prompt).id } : null,
    answer: parts.filter(isVisible).map((part) => markdownOf(part, layout.skip)).filter(Boolean).join('\n\n'),
    finished: !!last && !!layout.finished && after(last, matching(layout.finished)).length > 0,
    alert: clip(tidy(alerts.map((alert) => alert.textContent).join(' ')), 200),
  };
}
