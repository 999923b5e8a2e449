// The entry point in the isolated world: `architect(method, argument)`.
import { beginAction, endAction, settle, since, startWatching } from './activity';
import { adapt } from './adapter';
import { bareSpot } from './background';
import { changes, earlierChanges, shownFrames } from './changes';
import { chat } from './chat';
import { calendarStep } from './controls/dates';
import {
  conceal, field, findPopup, focus, focusedField, leave, notePopups, overlaps, pickerParts, readBack, setPicker, showsColour, showsPopup,
  twin,
} from './controls/fields';
import { kindOf } from './controls/kinds';
import { beginList, hidesOption, listState, option, selectNative, showsChoice, stray } from './controls/lists';
import { copied, echoes, editorsHold, paste, prompt } from './controls/text';
import { copy } from './copy';
import { dataIn, isPaged } from './data';
import { adoptRoot, rootsIn, tidy } from './dom';
import { edit } from './edit';
import { find } from './find';
import { forms } from './forms';
import { disarm, startGuarding } from './guard';
import { endRounds, outdateLook, takeSuspects } from './hosts';
import { lineOf } from './lines';
import { list, markList, matchInRow, pager, pagerBack } from './lists/reading';
import { describe, match, query, revealAll, visibleFrames } from './locate';
import { locator } from './locator';
import { markdown } from './markdown';
import { html, inspect, outline } from './outline';
import { clippedPanes, mask, printedTexts, unmask } from './picture';
import { aim, at, corners, hoverSpot, throughFrame } from './pointer';
import { forgetRows } from './recall';
import { arrive, flush, intercept, record, watchPicker } from './recorder';
import { identified, nodeOf, resolve } from './refs';
import { noteListener } from './roles';
import { scroll } from './scroll';
import { select } from './searches';
import { holdingSecrets, isSensitive, TEXT_FIELDS } from './sensitive';
import type { Kind } from './sight';
import { requestSubmit, sendable, sender } from './submit';
import { encounter, extract, survey, visibleText } from './survey';
import { summary, toolForm, traits } from './traits';
import { Failure } from './types';
import { followEntries, hasPersonsInput } from './unsaved';

interface Reader {
  /** Nobody reads what has changed. */
  unread?: boolean;
}

/** Catches up with the page, so that refs follow a re-render. */
function refresh({ unread }: Reader) {
  return { changes: earlierChanges(unread), frames: shownFrames() };
}

function rest(): void {
  disarm();
  endAction();
}

const methods = {
  adapt, chat, summary, traits, toolForm, copy, edit, forms, sendable, sender, requestSubmit,
  printedTexts, mask, unmask, clippedPanes, hasPersonsInput,
  outline, inspect, html, markdown, find, locator, match, query, settle, scroll, survey, extract, visibleFrames,
  list, markList, matchInRow, pager, pagerBack,
  aim, at, corners, hoverSpot, throughFrame, bareSpot,
  field, focus, focusedField, leave, conceal, readBack, setPicker, notePopups, findPopup, showsPopup, overlaps, twin,
  paste, copied, echoes, editorsHold, prompt, pickerParts, showsColour, calendarStep,
  selectNative, hidesOption, beginList, listState, option, showsChoice, stray,

  /** Reports what happened since the last look, and starts to follow an action. */
  begin(reader: Reader) {
    const earlier = refresh(reader);
    beginAction();
    return earlier;
  },
  /** Reports what the action changed. */
  end({ target, scrolled }: { target?: number; scrolled?: boolean }) {
    const found = changes({ target: nodeOf(target ?? 0) }, scrolled);
    rest();
    return { changes: found, frames: shownFrames() };
  },
  rest, refresh,
  verdict() {
    const guard = disarm();
    // The page replaced the element under the press, unprompted, so no click came of it.
    const lost = guard?.kind === 'pointer' && guard.verdict === 'hit' && !guard.clicked && !guard.target?.isConnected && !since.caused;
    return lost ? 'missed' : (guard?.verdict ?? 'unseen');
  },
  data: () => dataIn(visibleText()),
  isPaged,
  pixelRatio: () => devicePixelRatio,
  line: ({ id }: { id: number }) => lineOf(resolve(id)),
  describe: ({ id }: { id: number }) => describe(resolve(id).element),
  encounter: ({ id, kind }: { id: number; kind: Kind | '' }) => encounter(resolve(id).element, kind || undefined),
  showsText({ text }: { text: string }) {
    revealAll();
    const texts = rootsIn().flatMap((root) => (root === document ? [document.body] : [...root.children].filter((child) => child.checkVisibility())));
    return texts.some((element) => tidy((element as HTMLElement | null)?.innerText).toLowerCase().includes(tidy(text).toLowerCase()));
  },
};

/** These give or take DOM nodes, so the engine calls them by reference. */
const nodes = {
  suspects: takeSuspects,
  watchPicker,
  node: (id: number) => resolve(id).element,
  idOf: (element: Element) => identified(element).id,
  adopt(...roots: ShadowRoot[]) {
    roots.forEach(adoptRoot);
    outdateLook();
    forgetRows();
  },
  listen(...elements: Node[]) {
    elements.filter((node) => node instanceof Element).forEach(noteListener);
    forgetRows();
  },
};

const secrets = () => holdingSecrets(select(TEXT_FIELDS)).flatMap((field) => field.value || []);

/** Judging the first field takes milliseconds of compiling, which are better spent while a page waits for its scripts. */
function rehearse(): void {
  const field = Object.assign(document.createElement('input'), { name: 'first', placeholder: 'Second' });
  if (!isSensitive(field)) kindOf(field);
}

let listeningTo: Element | undefined;

async function architect(method: keyof typeof methods, argument: never): Promise<string> {
  if (listeningTo !== document.documentElement) {
    listeningTo = document.documentElement;
    since.dirty = true;
    startWatching();
    startGuarding();
    followEntries();
  }
  try {
    const value = await methods[method](argument);
    endRounds();
    return JSON.stringify({ value, secrets: secrets(), title: document.title.slice(0, 300) });
  } catch (error) {
    if (error instanceof Failure) return JSON.stringify({ failure: error, secrets: secrets() });
    throw error;
  }
}

if (!Object.hasOwn(globalThis, 'architect')) Object.assign(globalThis, { architect: Object.assign(architect, nodes, { arrive, record, flush, intercept }) });
if (document.readyState === 'loading') rehearse();
