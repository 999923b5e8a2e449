// Turns entries of the action log into plain sentences.
import type { Entry } from './live';
import { readableSites } from './sites';
import { troubleOf } from './trouble';

/** What was done, and what was tried. `%` is the thing acted on, `#` a name, `@` the site, and `$` the daemon's own words. */
const VERBS: Record<string, [done: string, tried: string]> = {
  navigate: ['opened @', 'open @'],
  back: ['went back', 'go back'],
  forward: ['went forward', 'go forward'],
  reload: ['reloaded the page', 'reload the page'],
  read_page: ['read the page', 'read the page'],
  get_page_text: ['read the text', 'read the text'],
  find: ['looked for something', 'look for something'],
  wait_for: ['waited for the page', 'see what it waited for'],
  click: ['clicked %', 'click %'],
  double_click: ['double-clicked %', 'double-click %'],
  right_click: ['right-clicked %', 'right-click %'],
  dismiss: ['closed what was open', 'close what was open'],
  hover: ['pointed at %', 'point at %'],
  drag: ['dragged %', 'drag %'],
  scroll: ['scrolled', 'scroll'],
  type: ['typed in %', 'type in %'],
  select: ['chose an option in %', 'choose an option in %'],
  fill_form: ['filled in a form', 'fill in a form'],
  detect_forms: ['looked at a form', 'look at a form'],
  autofill: ['gave your answers to a form', 'give your answers to a form'],
  submit_form: ['sent a form', 'send a form'],
  set_answer: ['changed an answer', 'change an answer'],
  process_page: ['worked on a copy of the page', 'work on a copy of the page'],
  edit_page: ['changed the page', 'change the page'],
  create_doc: ['wrote the document #', 'write a document'],
  update_doc: ['rewrote the document #', 'rewrite a document'],
  delete_doc: ['deleted the document #', 'delete a document'],
  press_key: ['pressed a key', 'press a key'],
  set_files: ['attached a file', 'attach a file'],
  read_file: ['read a file', 'read a file'],
  handle_dialog: ['answered a question from the page', 'answer a question from the page'],
  screenshot: ['took a picture', 'take a picture'],
  pdf: ['saved the page as a PDF', 'save the page as a PDF'],
  evaluate: ['ran a script', 'run a script'],
  cookies: ['looked at the cookies', 'use the cookies'],
  network: ['looked at the traffic', 'look at the traffic'],
  emulate: ['changed how the page is shown', 'change how the page is shown'],
  start_recording: ['began to film the browser', 'film the browser'],
  stop_recording: ['saved a film of the browser', 'save a film of the browser'],
  intercept: ['intercepted traffic', 'intercept traffic'],
  tabs: ['managed tabs', 'manage tabs'],
  batch: ['ran several steps', 'finish several steps'],
  ask_human: ['asked for your help', 'get your help'],
  run_status: ['waited for a task', 'wait for a task'],
  resume_run: ['let the work go on', 'let the work go on'],
  stop_run: ['ended a task', 'end a task'],
  confirm_interaction_mode: ['checked what is allowed', 'act'],
  set_policy: ['changed the permissions', 'change the permissions'],
  get_policy: ['checked the permissions', 'check the permissions'],
  emergency_stop: ['stopped everything', 'stop everything'],
  clear_emergency_stop: ['resumed', 'resume'],
  capabilities: ['checked what it can do', 'check what it can do'],
  get_action_log: ['read the activity', 'read the activity'],
  connect_app: ['connected %', 'connect %'],
  disconnect_app: ['disconnected %', 'disconnect %'],
  self_test: ['ran a self-test', 'run a self-test'],
  install_extension: ['set up the browser extension', 'set up the browser extension'],
  open_browser: ['opened the browser', 'open the browser'],
  sign_in: ['opened the browser to sign in', 'open the browser to sign in'],
  set_settings: ['changed a setting', 'change a setting'],
  restore_settings: ['went back to the last good settings', 'go back to the last good settings'],
  take_over: ['took over a tab', 'take over a tab'],
  hand_back: ['handed a tab back', 'hand a tab back'],
  set_model: ['chose the AI model', 'set up the AI model'],
  test_model: ['tested the AI model', 'reach the AI model'],
  unshare_tab: ['took a tab back', 'take a tab back'],
  share_tab: ['shared a tab', 'share a tab'],
  cleanup_sessions: ['closed unused tabs', 'close unused tabs'],
  observe_start: ['opened the recorder for #', 'open the recorder for #'],
  observe_status: ['checked on a recording', 'check on a recording'],
  observe_stop: ['ended the recording of #', 'save the recording of #'],
  analyze_traces: ['compared recordings', 'compare recordings'],
  list_workflows: ['looked through the workflows', 'look through the workflows'],
  get_workflow: ['read the workflow #', 'read the workflow #'],
  save_workflow: ['saved the workflow #', 'save the workflow #'],
  make_variable: ['made # ask for a value', 'make # ask for a value'],
  make_loop: ['made # go through every row', 'make # go through every row'],
  point_loop: ['corrected the loop of #', 'correct the loop of #'],
  answer_question: ['answered a question about #', 'answer a question about #'],
  undo_workflow: ['undid a change to #', 'undo a change to #'],
  rename_workflow: ['renamed #', 'rename #'],
  delete_workflow: ['deleted the workflow #', 'delete the workflow #'],
  export_workflow: ['exported #', 'export #'],
  export_results: ['saved the results of #', 'save the results of #'],
  allow_model_repairs: ['set whether a model may repair #', 'set whether a model may repair #'],
  pin_workflow: ['set whether # is a tool', 'set whether # is a tool'],
  schedule_workflow: ['changed the schedule of #', 'change the schedule of #'],
  run_workflow: ['started #', 'run #'],
  list_runs: ['looked at past runs', 'look at past runs'],
  dispatch: ['started # for many rows', 'run # for many rows'],
  item: ['ran # for a row', 'finish # for a row'],
  script_run: ['started #', 'run #'],
  run_tasks: ['queued several jobs', 'queue several jobs'],
  replay: ['ran the steps of #', 'finish #'],
  show: ['brought up a tab that needs you', 'bring up a tab that needs you'],
  point: ['asked for the right thing to be pointed at', 'ask for the right thing to be pointed at'],
  check: ['set %', 'set %'],
  extract: ['read from the page', 'read from the page'],
  start_task: ['started a task', 'go on with a new task'],
  start_workflow: ['began to step through a workflow', 'step through a workflow'],
  observe_task: ["looked at a task's page", "look at a task's page"],
  run_task_step: ['took a step in a task', 'finish a step in a task'],
  run_planned_step: ['took a planned step', 'finish a planned step'],
  verify_task_step: ['confirmed a result', 'confirm a result'],
  set_task_plan: ['planned a task', 'plan a task'],
  get_task: ['checked on a task', 'check on a task'],
  get_task_log: ["read a task's record", "read a task's record"],
  list_tasks: ['looked through the tasks', 'look through the tasks'],
  cancel_task: ['gave up a task', 'give up a task'],
  resume_task: ['went on with a task', 'go on with a task'],
  create_task_checkpoint: ['noted a page to come back to', 'note a page to come back to'],
  restore_task_checkpoint: ['went back to a noted page', 'go back to a noted page'],
  save_task_as_workflow: ['saved a task as #', 'save a task as #'],
  get_selector_cache: ['checked which controls are remembered', 'check which controls are remembered'],
  forget_intent: ['had a control forgotten', 'have a control forgotten'],
  save_candidate: ['saved repeated steps as #', 'save repeated steps'],
  dismiss_candidate: ['declined to save repeated steps', 'decline to save repeated steps'],
  sessions: ['checked who is connected', 'check who is connected'],
  profile_create: ['added the profile #', 'add a profile'],
  profile_delete: ['deleted the profile #', 'delete a profile'],
  execute: ['asked for an action', 'ask for an action'],
  plan: ['planned how to fill in a form', 'plan how to fill in a form'],
  list_rules: ['read what is known about sites', 'read what is known about sites'],
  check_rule: ['checked what is known about a site', 'check what is known about a site'],
  list_webmcp_tools: ['checked what the page offers', 'check what the page offers'],
  execute_webmcp_tool: ["used one of the page's tools", "use one of the page's tools"],
  list_bridges: ['checked which services there are', 'check which services there are'],
  bridge_activity: ["read a service's activity", "read a service's activity"],
  stop_bridge: ['stopped the service #', 'stop a service'],
  remember: ['kept a note', 'keep a note'],
  recall: ['looked through the notes', 'look through the notes'],
  forget: ['deleted a note', 'delete a note'],
  ask_chatgpt: ['asked ChatGPT', 'ask ChatGPT'],
  ask_chat: ['asked a chat site', 'ask a chat site'],
  list_conversations: ['looked through the conversations', 'look through the conversations'],
  forget_conversation: ['took a conversation off the list', 'take a conversation off the list'],
  migrate: ['started a preview in blocks of %', 'make a preview in blocks of %'],
  migrate_verify: ['started the checks of %', 'check %'],
  migrate_publish: ['started to publish %', 'publish %'],
  migrate_rollback: ['started to put back %', 'put back %'],
  migrate_approve: ['answered a request about %', 'answer a request about %'],
  migration: ['finished the work on %', 'finish the work on %'],
  wordpress_write: ['saved %', 'save %'],
  secret_set: ['kept the secret #', 'keep the secret #'],
  secret_delete: ['removed the secret #', 'remove the secret #'],
  secret_list: ['checked which secrets are kept', 'check which secrets are kept'],
  tokens_issue: ['made a token for #', 'make a token'],
  tokens_revoke: ['revoked #', 'revoke a token'],
  tokens_approve: ['let # connect', 'let an app connect'],
  tokens_deny: ['refused #', 'refuse an app'],
  refused_connection: ['connected', 'connect'],
  possible_bypass: ['sent input by script', 'send input by script'],
};
const ALIKE: Record<string, string> = {
  click_at: 'click', click_and_wait: 'click', insert_text: 'type', get_html: 'read_page', query: 'find', probe_selector: 'find', inspect: 'read_page', console: 'read_page',
  recommend_workflows: 'list_workflows', list_presets: 'list_workflows', script_list: 'list_workflows', script_show: 'get_workflow', agent_status: 'run_status',
  show_rules: 'list_rules', get_rules_schema: 'list_rules', list_adapters: 'list_rules', get_adapter_health: 'check_rule',
  extract_with_adapter: 'extract', extract_with_best_adapter: 'extract', get_webmcp_health: 'list_webmcp_tools', probe_page_capabilities: 'list_webmcp_tools',
};
const MODES: Record<string, string> = { cdp_only: 'allowed clicking and typing', js_first: 'allowed scripts', denied: 'refused clicking and typing', unset: 'cleared the permission' };
/** An agent sets no mode: it asks, and is given one. */
const GIVEN_MODES: Record<string, string> = {
  cdp_only: 'was allowed to click and type', js_first: 'was allowed to run scripts', denied: 'was refused clicking and typing',
};
const THINGS: Record<string, string> = {
  button: 'a button', link: 'a link', checkbox: 'a checkbox', radio: 'an option', textbox: 'a field', searchbox: 'the search box', combobox: 'a list',
};
const OUTCOMES: Record<string, string> = {
  FORBIDDEN: 'Blocked', UNAUTHORIZED: 'Blocked', TOO_MANY_ATTEMPTS: 'Blocked', CONFIRMATION_REQUIRED: 'Asked you', NEEDS_HUMAN: 'Needs you', STOPPED: 'Stopped', OUTCOME_UNKNOWN: 'Unsure', TIMEOUT: 'Too slow', RUN_HALTED: 'Paused',
};

export function whoIs(client: string, role: string, names: Record<string, unknown>): string {
  if (client === 'schedule') return 'A schedule';
  if (role === 'owner' || client === 'studio') return 'You';
  if (client === 'remote') return 'Another computer';
  if (client === 'assistant') return 'The assistant';
  if (client === 'page') return 'The page';
  if (client === 'api' || client === 'json-lines') return 'A program';
  return Object.hasOwn(names, client) ? String(names[client]) : client;
}

/** The journal names an element as `button "Save"`. */
export function thingIn(target = ''): string {
  const [, role, name] = /^([a-z]+)(?: (".*"))?$/s.exec(target) ?? [];
  if (!role) return target || 'something';
  try {
    return name ? `“${JSON.parse(name)}”` : (THINGS[role] ?? 'something');
  } catch {
    return name;
  }
}

function verbsOf(action: string, target?: string): [done: string, tried: string] {
  if (target?.startsWith('form sent again: ')) return ['sent a form again', 'send a form again'];
  // The daemon says what was changed.
  if (target && (action === 'set_policy' || action === 'set_settings')) return ['$', VERBS[action][1]];
  const spoken = action.replaceAll('_', ' ');
  const name = action.startsWith('workflow_') ? 'run_workflow' : (ALIKE[action] ?? action);
  return Object.hasOwn(VERBS, name) ? VERBS[name] : [`used “${spoken}”`, `use “${spoken}”`];
}

const LEADS: Record<string, string> = { failed: 'Could not', unknown: 'Tried to', skipped: 'Did not', waiting: 'Wants to', running: 'Trying to' };

/** An action that was refused before it looked for its element has none to name. */
const withoutThing = (phrase: string) => phrase.replace(/( in| at| of| on| about)? %/, '');

/** What a badge in the chat says. The page follows it, so the site is left out. */
export function phraseOf(action: string, status: string, target?: string): string {
  const [done, tried] = verbsOf(action, target);
  const bare = (status === 'done' ? done : `${LEADS[status]} ${tried}`).replace('the document #', 'a document').replace(/( of| as| for)? #| @/, '');
  const phrase = target ? bare.replace('%', () => thingIn(target)) : withoutThing(bare);
  return phrase[0].toUpperCase() + phrase.slice(1);
}

/** Only what is known to have happened is told as done, and what waits for a yes has not failed. */
function leadOf({ status, code }: Entry, who: string): string {
  if (status === 'running') return `${who === 'You' ? 'are' : 'is'} trying to`;
  if (code === 'CONFIRMATION_REQUIRED') return 'asked for permission to';
  return code === 'OUTCOME_UNKNOWN' ? 'tried to' : 'could not';
}

export function sentenceOf(entry: Entry, names: Record<string, unknown>): string {
  const [done, tried] = verbsOf(entry.action, entry.target);
  const modes = entry.role === 'owner' ? MODES : GIVEN_MODES;
  const finished = entry.action === 'confirm_interaction_mode' ? (modes[entry.target ?? ''] ?? done) : done;
  const who = entry.parent && entry.client === 'studio' ? 'Your workflow' : whoIs(entry.client, entry.role, names);
  const phrase = entry.status === 'ok' ? finished : `${leadOf(entry, who)} ${entry.target ? tried : withoutThing(tried)}`;
  const where = entry.site && !phrase.includes('@') ? ` on ${entry.site}` : '';
  const { target = '', site, message = '' } = entry;
  const fills: Record<string, string> = { '%': thingIn(target), '#': target ? `“${target}”` : 'a task', '@': site || 'a page', $: target };
  const blocked = entry.status === 'ok' && entry.code ? `, but ${message.split(' ')[0]} was blocked` : '';
  return readableSites(`${who} ${phrase.replace(/[%#@$]/, (mark) => fills[mark])}${where}${blocked}`);
}

/** Why it did not go as it should, if it did not. The log has an ellipsis in the place of each value. */
export function whyOf({ code, message, action }: Entry): string {
  if (action === 'possible_bypass') return 'A script of the page acted as if it were you, outside any step of an AI app.';
  if (!code && !message) return '';
  const plain = message?.replace(/:? \(?…\)?(?=\.?$)/, '').replace(/^"?…"? /, 'It ');
  return troubleOf({ code: code ?? 'BAD_REQUEST', message: plain?.includes('…') ? '' : plain }).sentence;
}

export function outcomeOf(entry: Entry): { label: string; tone: 'good' | 'warn' | 'bad' | 'busy' } {
  if (entry.status === 'running') return { label: 'Working', tone: 'busy' };
  if (entry.action === 'possible_bypass') return { label: 'Notice', tone: 'warn' };
  if (entry.status === 'ok' && !entry.code) return { label: 'Done', tone: 'good' };
  const label = OUTCOMES[entry.code ?? ''];
  return label ? { label, tone: 'warn' } : { label: 'Failed', tone: 'bad' };
}

export function durationOf(ms: number): string {
  if (ms < 1000) return `${ms} ms`;
  return ms < 60_000 ? `${(ms / 1000).toFixed(1)} s` : `${Math.round(ms / 60_000)} min`;
}

const clock = new Intl.DateTimeFormat(undefined, { hour: '2-digit', minute: '2-digit', second: '2-digit', hourCycle: 'h23' });
const day = new Intl.DateTimeFormat(undefined, { day: 'numeric', month: 'short' });

export function timeOf(stamp: string, now = new Date()): string {
  const time = new Date(stamp);
  return (time.toDateString() === now.toDateString() ? clock : day).format(time);
}

export function siteOf(url = ''): string {
  try {
    return readableSites(new URL(url).hostname) || 'Empty tab';
  } catch {
    return 'Empty tab';
  }
}
