// The changes that the person can make to a workflow. Each alters the draft that it is given.
import type { Workflow } from './model';

export type Step = Workflow['steps'][number];

/** A step with the list that holds it, and the block that has that list. */
interface Placed {
  step: Step;
  list: Step[];
  block?: Placed;
}

function placesIn(list: Step[], block?: Placed): Placed[] {
  return list.flatMap((step) => {
    const placed = { step, list, block };
    return [placed, ...[step.steps, step.else].flatMap((inner) => placesIn((inner ?? []) as Step[], placed))];
  });
}

/** The steps as they are numbered, with those of each loop and condition after it. */
export const stepsOf = ({ steps }: Workflow) => placesIn(steps).map(({ step }) => step);

export const PLACEHOLDER = /\{\{\s*([\p{L}\p{M}\p{N}_.-]+)\s*\}\}/gu;

const fold = (name: string) => name.toLowerCase().replace(/[_-]/g, '');
export const sameName = (a: string, b: string) => fold(a) === fold(b);

/** Copies JSON with each text changed. */
function mapTexts<T>(value: T, change: (text: string, key: string) => string, key = ''): T {
  if (typeof value === 'string') return change(value, key) as T;
  if (Array.isArray(value)) return value.map((item) => mapTexts(item, change, key)) as T;
  if (!value || typeof value !== 'object') return value;
  return Object.fromEntries(Object.entries(value).map(([inner, item]) => [inner, mapTexts(item, change, inner)])) as T;
}

function replaceVariable(draft: Workflow, name: string, by: (key: string, at: number) => string): void {
  draft.steps = mapTexts(draft.steps, (text, key) => text.replace(PLACEHOLDER, (whole, found, at) => (sameName(found, name) ? by(key, at) : whole)));
}

/** The keys under which the steps use a variable. */
function usesOf({ steps }: Workflow, name: string): string[] {
  const keys: string[] = [];
  replaceVariable({ steps }, name, (key) => (keys.push(key), ''));
  // That a write had its value, or a list showed it, is no reason to ask for one.
  return keys.filter((key) => key !== 'carries' && key !== 'adds');
}

/** Makes an edit, and drops the variables that it left unused. */
function tidily(draft: Workflow, edit: () => void): void {
  const used = draft.variables?.filter(({ name }) => usesOf(draft, name).length);
  edit();
  draft.variables = draft.variables?.filter((one) => !used?.includes(one) || usesOf(draft, one.name).length);
}

const ORDINALS = 'second third fourth fifth sixth seventh eighth ninth tenth'.split(' ');

/** A name for a label that no variable has, but perhaps the one that is being renamed. */
export function nameFor({ variables = [] }: Workflow, label: string, own = ''): string {
  const stem = (label.toLowerCase().match(/[\p{L}\p{N}][\p{L}\p{M}\p{N}]*/gu) ?? ['value']).join('_').slice(0, 56);
  let name = stem;
  for (let n = 2; variables.some((one) => one.name !== own && sameName(one.name, name)); n++) {
    name = n - 2 < ORDINALS.length ? `${ORDINALS[n - 2]}_${stem}` : `${stem}_${n}`;
  }
  return name;
}

export function renameVariable(draft: Workflow, name: string, to: string, label?: string): void {
  replaceVariable(draft, name, () => `{{${to}}}`);
  draft.variables = draft.variables?.map((one) => (one.name === name ? { ...one, name: to, label: label ?? one.label ?? name } : one));
}

/** In a selector or a script, only the daemon knows how to keep a value from becoming code. */
export const canFix = (workflow: Workflow, name: string) =>
  usesOf(workflow, name).every((key) => /^(text|value|url|files|message|name|row|outer|within|question|about|of)$/.test(key));

export function fixVariable(draft: Workflow, name: string, value: string): void {
  replaceVariable(draft, name, (key, at) => (key === 'url' && at > 0 ? encodeURIComponent(value) : value));
  draft.variables = draft.variables?.filter((one) => one.name !== name);
  for (const step of stepsOf(draft)) step.expect = step.expect?.filter((check) => check.value !== '');
}

const keyOf = (step: Step) => ['text', 'value', 'url', 'files'].find((key) => step.params?.[key] !== undefined);

/** What a step types, chooses, opens or attaches, if that is one text. */
export function valueOf(step: Step): string | undefined {
  const [value, ...more] = [step.params?.[keyOf(step) ?? '']].flat();
  return typeof value === 'string' && !more.length ? value : undefined;
}

/** Changes a step's value. The checks and rows that came from the old one follow it. */
export function setValue(draft: Workflow, index: number, value: string): void {
  const step = stepsOf(draft)[index];
  const [key, old] = [keyOf(step)!, valueOf(step)!];
  tidily(draft, () => {
    step.params![key] = Array.isArray(step.params![key]) ? [value] : value;
    if (key === 'url' || old.length < 2) return;
    // The web view of macOS 12 has no lookbehind.
    const words = new RegExp(`(^|[^\\p{L}\\p{N}{_])${old.replace(/[\\^$.*+?()[\]{}|/]/g, '\\$&')}(?![\\p{L}\\p{N}}_])`, 'gu');
    for (const later of stepsOf(draft).slice(index)) {
      if (later !== step && valueOf(later) === old) break;
      for (const check of later.expect ?? []) if (check.kind.startsWith('text_')) {
        check.value = check.value?.replace(words, (_, before: string) => before + value);
      }
      later.expect = later.expect?.filter((check) => check.value !== '');
      for (const target of [later.target, later.to, ...(later.learned ?? [])]) if (target?.row && later !== step && value) target.row = target.row.map((text) => (text === old ? value : text));
    }
  });
}

/** Makes a step ask for its value at each run. */
export function askForValue(draft: Workflow, index: number, label: string): void {
  const [name, step] = [nameFor(draft, label), stepsOf(draft)[index]];
  const variable = { name, label, secret: false, example: valueOf(step), file: keyOf(step) === 'files' };
  setValue(draft, index, `{{${name}}}`);
  draft.variables = [...(draft.variables ?? []), variable];
}

/** A condition leaves its steps in its place. A block that is left with none goes too. */
export function removeStep(draft: Workflow, index: number): void {
  tidily(draft, () => {
    const own = placesIn(draft.steps)[index];
    own.list.splice(own.list.indexOf(own.step), 1, ...((own.step.if ? (own.step.steps ?? []) : []) as Step[]));
    for (let { block } = own; block && !block.step.steps?.length && !block.step.else?.length; block = block.block) {
      block.list.splice(block.list.indexOf(block.step), 1);
    }
  });
}

/** The number of the step after a move within its block, or undefined if it cannot go that way. */
export function numberAfterMove(workflow: Workflow, index: number, by: number): number | undefined {
  const { step, list } = placesIn(workflow.steps)[index];
  const other = list[list.indexOf(step) + by];
  return other && index + 1 + by * placesIn([other]).length;
}

export function moveStep(draft: Workflow, index: number, by: number): void {
  const { step, list } = placesIn(draft.steps)[index];
  const at = list.indexOf(step);
  list.splice(at + by, 0, ...list.splice(at, 1));
}

/** The cells that a step may use, by their names as variables. */
export function columnsAt(workflow: Workflow, index: number): string[] {
  const columnsOf = (placed?: Placed): string[] => (placed ? [...(placed.step.for_each?.columns ?? []), ...columnsOf(placed.block)] : []);
  return columnsOf(placesIn(workflow.steps)[index]).filter((name) => !/\.column_\d+$/.test(name));
}

/** Drops checks by their places in the step's sentence, where its signs come as one after the others, and its outcome last. */
export function dropChecks(draft: Workflow, index: number, places: number[]): void {
  const step = stepsOf(draft)[index];
  const firm = step.expect?.filter(({ sign }) => !sign) ?? [];
  const outcomePlace = firm.length + Number(firm.length < (step.expect?.length ?? 0));
  if (places.includes(outcomePlace)) delete step.outcomes;
  step.expect = step.expect?.filter((check) => !places.includes(check.sign ? firm.length : firm.indexOf(check)));
}
