// What the workflow screens share: the daemon's types, and the calls that take more than one line.
import { call, Refusal, type Result } from '../../common/api';
import type { State } from '../live';
import { renameVariable } from './edits';

export type Listed = Result<'studio_workflows'>['workflows'][number];
export type Shown = Result<'studio_workflow'>;
export type Workflow = Shown['workflow'];
export type Variable = Shown['variables'][number];
export type Run = State['runs'][number];
export type Lesson = State['lessons'][number];
export type Schedule = NonNullable<Listed['schedule']>;
export type Values = Record<string, string>;

const OWN = 'studio: ';

/** Each workflow has a session, so that running one never takes the tab in which another is paused. */
export const sessionOf = (name: string) => OWN + [...name].slice(0, 45).join('');
export const workflowIn = (session: string) => /^(?:studio|schedule): (.+)/.exec(session)?.[1];
export const isOwn = (lesson: Lesson) => !!lesson.session?.startsWith(OWN);

/** A run that pauses or fails is no fault of the call: its card or its result says why. */
export function unlessHalted(refusal: Refusal): Run {
  if (refusal.result?.code !== refusal.code) throw refusal;
  return refusal.result as Run;
}

export function explain(refusal: Refusal): Run {
  if (refusal.code === 'CONFIRMATION_REQUIRED' && !refusal.result) throw new Refusal(refusal.code, 'This workflow needs your permission for the site.', 'Answer the card at the top, then press Run again.');
  return unlessHalted(refusal);
}

export async function save({ name, workflow }: Shown, edit: (draft: Workflow) => void): Promise<void> {
  const draft = structuredClone(workflow);
  edit(draft);
  await call('save_workflow', { name, workflow: draft });
}

/** Keeps a secret for the workflow's site. */
export async function keepSecret(name: string, variable: string, site: string, value: string): Promise<void> {
  const shown = await call('studio_workflow', { name });
  // Most sites call it "password", and the one that is kept for another must not be lost.
  const isFree = /^[\w-]+$/.test(variable) && (shown.secrets[variable] ?? site) === site;
  const kept = isFree ? variable : `${variable.slice(0, 20)}_${site}`.replace(/[^\w-]/g, '_').slice(0, 64);
  await call('secret_set', { name: kept, domain: site, value });
  if (!isFree) await save(shown, (draft) => renameVariable(draft, variable, kept));
}

// As base64 it has to fit the 8 MB of a request.
const MOST_MB = 5;

/** A web view is not told where a file is, so the daemon keeps a copy and gives the path of that. */
export async function pathOf(file: File): Promise<string> {
  if (file.size > MOST_MB << 20) throw new Refusal('TOO_LARGE', `A file of over ${MOST_MB} MB cannot be chosen this way.`, 'Type or paste its location instead.');
  const bytes = new Uint8Array(await file.arrayBuffer());
  return (await call('keep_attachment', { name: file.name, data: btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join('')) })).path;
}
