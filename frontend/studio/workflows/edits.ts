// The changes that the person can make to a workflow. Each alters the draft that it is given.
import type { Workflow } from './model';

type Step = Workflow['steps'][number];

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
  // That a write had its value is no reason to ask for one.
  return keys.filter((key) => key !== 'carries');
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
  usesOf(workflow, name).every((key) => /^(text|value|url|files|message|name|row|outer|within|question|about)$/.test(key));

export function fixVariable(draft: Workflow, name: string, value: string): void {
  replaceVariable(draft, name, (key, at) => (key === 'url' && at > 0 ? encodeURIComponent(value) : value));
  draft.variables = draft.variables?.filter((one) => one.name !== name);
  for (const step of draft.steps) step.expect = step.expect?.filter((check) => check.value !== '');
}

const keyOf = (step: Step) => ['text', 'value', 'url', 'files'].find((key) => step.params?.[key] !== undefined);

/** What a step types, chooses, opens or attaches, if that is one text. */
export function valueOf(step: Step): string | undefined {
  const [value, ...more] = [step.params?.[keyOf(step) ?? '']].flat();
  return typeof value === 'string' && !more.length ? value : undefined;
}

/** Changes a step's value. The checks and rows that came from the old one follow it. */
export function setValue(draft: Workflow, index: number, value: string): void {
  const step = draft.steps[index];
  const [key, old] = [keyOf(step)!, valueOf(step)!];
  tidily(draft, () => {
    step.params![key] = Array.isArray(step.params![key]) ? [value] : value;
    if (key === 'url' || old.length < 2) return;
    const words = new RegExp(`(?<![\\p{L}\\p{N}{_])${old.replace(/[\\^$.*+?()[\]{}|/]/g, '\\$&')}(?![\\p{L}\\p{N}}_])`, 'gu');
    for (const later of draft.steps.slice(index)) {
      if (later !== step && valueOf(later) === old) break;
      for (const check of later.expect ?? []) if (check.kind.startsWith('text_')) check.value = check.value?.replace(words, () => value);
      later.expect = later.expect?.filter((check) => check.value !== '');
      for (const target of [later.target, later.to, ...(later.learned ?? [])]) if (target?.row && later !== step && value) target.row = target.row.map((text) => (text === old ? value : text));
    }
  });
}

/** Makes a step ask for its value at each run. */
export function askForValue(draft: Workflow, index: number, label: string): void {
  const [name, step] = [nameFor(draft, label), draft.steps[index]];
  const variable = { name, label, secret: false, example: valueOf(step), file: keyOf(step) === 'files' };
  setValue(draft, index, `{{${name}}}`);
  draft.variables = [...(draft.variables ?? []), variable];
}

export function removeStep(draft: Workflow, index: number): void {
  tidily(draft, () => draft.steps.splice(index, 1));
}

export function moveStep(draft: Workflow, index: number, by: number): void {
  draft.steps.splice(index + by, 0, ...draft.steps.splice(index, 1));
}

/** Drops checks by their places in the step's sentence, where its signs come as one after the others, and its outcome last. */
export function dropChecks(draft: Workflow, index: number, places: number[]): void {
  const step = draft.steps[index];
  const firm = step.expect?.filter(({ sign }) => !sign) ?? [];
  const outcomePlace = firm.length + Number(firm.length < (step.expect?.length ?? 0));
  if (places.includes(outcomePlace)) delete step.outcomes;
  step.expect = step.expect?.filter((check) => !places.includes(check.sign ? firm.length : firm.indexOf(check)));
}
