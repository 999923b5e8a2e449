// Finds what leads to more of a list.
import { closest, contains, isVisible, parentOf, tidy } from '../dom';
import { nameOf } from '../names';
import { isDisabled } from '../roles';
import { stepOf } from './address';

const PRESSABLE = 'a, button, input[type=submit], input[type=button], [role=button], [role=link], [onclick]';
const MARKED_PAGER = ':is([class*=pagin i], [class*=pager i], [class*=paging i], [id*=pagin i], [id*=pager i])';
const PAGER = `nav, [role=navigation], ${MARKED_PAGER}, [class*=pages i], [class*=navigation i]`;
/** How far under a list its pager may stand, in pixels. */
const NEAR = 200;
const NEXT = 'next|older|weiter|nächste|suivante?|siguiente|próxima|seguinte|successiva|avanti|volgende|nästa|næste|neste|następna|dalej|' +
  'další|следующая|далее|sonraki|次へ|次のページ|次|下一页|下一頁|다음';
const PAGE = 'page|seite|pagina|página|results?|entries|posts|items|rows|\\d+';
const MORE = '(load|show|see|view) (\\d+ )?more( \\p{L}+)?|more( results)?|mehr( laden| anzeigen)?|(voir|afficher|charger) plus|' +
  '(ver|cargar|mostrar) más|carica altri|meer laden|もっと見る|加载更多|показать ещё';
const saysNext = new RegExp(`^(go to )?(the )?((${PAGE}) )?(${NEXT})( (${PAGE}))*$`, 'iu');
const mentionsNext = new RegExp(`(^| )(${NEXT})( |$)`, 'iu');
const saysMore = new RegExp(`^(${MORE})$`, 'iu');

const wordsOn = (control: Element) =>
  [nameOf(control), control.textContent, control.getAttribute('title')].map((text) => tidy(text?.replace(/\(.*\)|[^\p{L}\p{N}]+/gu, ' ')));
const marksOf = (control: Element) => [control, control.parentElement].map((one) => `${one?.id} ${one?.getAttribute('class')}`).join(' ');
const isInPager = (control: Element) => !!closest(control, (outer) => outer.matches(PAGER));
const numberOn = (element: Element) => Number(/^(?:\p{L}+ )?(\d{1,6})$/u.exec(tidy(element.textContent))?.[1]);

export const isOff = (control: Element) =>
  isDisabled(control) || /(^|[\s_-])disabled($|\s)/i.test(marksOf(control)) || getComputedStyle(control).pointerEvents === 'none';

/** In one bar of numbered pages, the numbers that are marked, or else are no link. */
function currentIn(bar: Element, numbered: Element[]): number[] {
  const parts = [...bar.querySelectorAll('*')].filter((part) => numberOn(part) > 0 && isVisible(part));
  const isMarked = (part: Element) =>
    part.matches('[aria-current]:not([aria-current=false])') || /(^|[\s_-])(active|current|selected)($|\s)/i.test(marksOf(part));
  const isPlain = (part: Element) => !numbered.some((one) => !isOff(one) && (contains(one, part) || contains(part, one)));
  return (parts.some(isMarked) ? parts.filter(isMarked) : parts.filter(isPlain)).map(numberOn);
}

/** The sizes of a page may be numbered links too, in a bar of their own. */
function otherPage(controls: Element[], isWanted: (page: number, current: number) => boolean): Element | undefined {
  const barOf = (control: Element) => closest(control, (outer) => tidy(outer.textContent) !== tidy(control.textContent)) ?? control;
  const bars = Map.groupBy(controls.filter((control) => numberOn(control) > 0), barOf);
  return [...bars].flatMap(([bar, numbered]) => {
    const current = currentIn(bar, numbered);
    return numbered.filter((control) => !current.includes(numberOn(control)) && current.some((at) => isWanted(numberOn(control), at)));
  })[0];
}

/** "Season 1" is another list. */
const pageOne = (controls: Element[]) =>
  otherPage(controls.filter((control) => new RegExp(`^((${PAGE}) )?\\d+$`, 'i').test(tidy(control.textContent))), (page) => page === 1);

/** Of the links to earlier pages, the one that goes furthest. */
function earliestByAddress(controls: Element[]): Element | undefined {
  const steps = controls.flatMap((control) => {
    const step = stepOf(control);
    return step?.counts && step.by < 0 && !isOff(control) ? [{ control, by: step.by }] : [];
  });
  return steps.toSorted((a, b) => a.by - b.by)[0]?.control;
}

/** Outside a pager, a start or an offset may be that of a week. */
export const firstAmong = (controls: Element[]) => pageOne(controls.filter(isInPager)) ??
  earliestByAddress(controls.filter((control) => isInPager(control) || stepOf(control)?.counts === 'pages'));

function isOnePageOn(control: Element, rows: number): boolean {
  const step = stepOf(control);
  return step?.counts === 'pages' ? step.by === 1 : step?.counts === 'rows' && step.by === rows && rows > 1;
}

/** For a page that says it is not the first. The surest way back comes first, and the longest. */
export function backAmong(controls: Element[]): Element | undefined {
  const saying = (signs: RegExp) => controls.find((control) => !isOff(control) &&
    [tidy(control.textContent), control.getAttribute('rel') ?? '', ...wordsOn(control)].some((text) => signs.test(text)));
  return pageOne(controls) ?? earliestByAddress(controls) ?? saying(/^(«|<<|\|<|⏮|(go to )?(first|begin)( page)?)$/i) ??
    saying(/^([‹<←❮◀]|(go to )?(prev|previous|newer)( page)?)$/i);
}

/** The surest signs come first. » is often the last page, so it counts only where there is no › and no number. */
export function nextAmong(controls: Element[], rows: number): Element | undefined {
  const bearing = (signs: RegExp) => controls.find((control) => signs.test(tidy(control.textContent)));
  const isNumbered = controls.some((control) => numberOn(control) > 0);
  return (
    controls.find((control) => control.matches('[rel~=next]')) ??
    controls.find((control) => wordsOn(control).some((text) => saysNext.test(text))) ??
    otherPage(controls, (page, current) => page === current + 1) ??
    controls.find((control) => isInPager(control) && /(^|[\s_-])next(page)?($|[\s_-])/i.test(marksOf(control))) ??
    controls.find((control) => isOnePageOn(control, rows)) ??
    bearing(/^[›>→❯▶]$/) ??
    controls.find((control) => !/\p{L}/u.test(control.textContent) &&
      wordsOn(control).some((text) => mentionsNext.test(text) && /\d/.test(text))) ??
    controls.find((control) => wordsOn(control).some((text) => saysMore.test(text))) ??
    (isNumbered ? undefined : bearing(/^(»|>>)$/))
  );
}

/** The Next of a form's own steps sends that form. */
const sendsForm = (control: Element) =>
  control.matches('form[method=post i] :is(button:not([type=button]), [type=submit])') && !isInPager(control);

/** The controls that may lead on, by their place alone, in whatever language. None is pressed unasked. */
export function doubtfulAmong(controls: Element[], rows: Element[]): Element[] {
  const [list, first, last] = [parentOf(rows[0])!, rows[0], rows.at(-1)!].map((one) => one.getBoundingClientRect());
  const within = (top: number, bottom: number) => controls.filter((control) => {
    const box = control.getBoundingClientRect();
    return box.top >= top && box.top < bottom && box.right > list.left && box.left < list.right && !isPinned(control);
  });
  const [over, under] = [within(first.top - NEAR, first.top), within(last.bottom - 1, last.bottom + NEAR)];
  const isInOwnBar = (control: Element) => closest(control, (outer) => outer.matches(MARKED_PAGER) && !contains(outer, rows[0]));
  // Nearly every list has a bar of commands over it.
  const suspects = [...under, ...over.filter((control, at) => isInOwnBar(control) || arePair(over[at - 1], control))];
  return suspects.filter((control) => !isOff(control) && !/^\d+$/.test(tidy(control.textContent)) && staysHere(control));
}

const isPinned = (control: Element) => getComputedStyle(control).position === 'fixed';

/** Two signs of which the first is switched off, as Back is on a first page. */
const arePair = (back: Element | undefined, on: Element) =>
  !!back && isOff(back) && back.localName === on.localName && !/\p{L}/u.test(`${back.textContent}${on.textContent}`);

/** Whether a control is for this list, and no link to another page or to a place on this one. */
function staysHere(control: Element): boolean {
  const href = control.getAttribute('href') ?? '#';
  if (href.startsWith('#')) return href !== '#top' && !document.getElementById(href.slice(1));
  return /^javascript:/i.test(href) || !!stepOf(control);
}

type Choice = (controls: Element[]) => Element | undefined;

/** The controls that could be a list's own, in ever wider circles around its rows. */
export function* controlsAround(rows: Element[], isOwn: (control: Element) => boolean): Generator<Element[]> {
  const inRow = new Set(rows);
  const isCandidate = (control: Element) => !closest(control, (outer) => inRow.has(outer)) && isOwn(control);
  const grid = rows[0]?.closest('table');
  const holdsOtherList = (scope: Element) => !!grid &&
    [...scope.querySelectorAll('table:has(th):has(td)')].some((one) => !one.contains(grid));
  for (let scope: Element | null = rows.length ? parentOf(rows[0]) : document.body; scope; scope = parentOf(scope)) {
    const controls = [...scope.querySelectorAll(PRESSABLE)].filter(isCandidate);
    yield holdsOtherList(scope) ? controls.filter((control) => followsOnly(grid!, control, scope!)) : controls;
  }
}

/** The control nearest to the rows that a choice takes, even if it is switched off. */
export function pagerOf(rows: Element[], isOwn: (control: Element) => boolean, choose: Choice): Element | undefined {
  for (const controls of controlsAround(rows, isOwn)) {
    const found = choose(controls.filter((control) => !sendsForm(control)));
    if (found) return found;
  }
  return undefined;
}

/** Whether the last table before a control is this one. */
function followsOnly(grid: Element, control: Element, scope: Element): boolean {
  const precedes = (table: Element) => table.compareDocumentPosition(control) === Node.DOCUMENT_POSITION_FOLLOWING;
  return [...scope.querySelectorAll('table:has(th):has(td)')].findLast(precedes) === grid;
}

/** The page's own words, such as "26–50 of 56", where they count just so many rows: of more after them or before, or of none. */
export function saysOfMore(rows: number, pageSize: number): { says: string; saysBefore: string; saysAll: boolean } {
  const said = { says: '', saysBefore: '', saysAll: false };
  for (const [words, ...parts] of document.body.innerText.matchAll(/(?<![\d.,/:-])(\d+) ?(?:[-–]|to) ?(\d+) ?[^\d\n]{1,12}?(\d[\d,.]*)/g)) {
    const [first, last, all] = parts.map((part) => Number(part.replace(/\D/g, '')));
    if (last - first + 1 !== rows || /\d[-–]\d+[-–]\d/.test(words)) continue;
    const countsFromZero = first % Math.max(rows, pageSize) === 0;
    if (rows > 1 && all > last + Number(countsFromZero)) said.says ||= tidy(words);
    if (first >= Math.max(rows, 2) && all >= last) said.saysBefore ||= tidy(words);
    said.saysAll ||= first === 1 && all === rows;
  }
  return said;
}
