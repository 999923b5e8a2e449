// The one place where an error becomes a sentence and a button. The daemon words its errors for agents and terminals too.
import { readableSites } from './sites';

export interface Failure {
  code?: string;
  message?: string;
  hint?: string;
}

/** What the button does. */
export type Mend = 'retry' | 'dismiss' | 'resume' | 'browser' | 'file' | 'health' | 'sites' | 'settings';

export const SETTINGS_FILES = { 'config.jsonc': 'your settings', 'answers.jsonc': 'your answers', '.env': 'your keys' };

export interface Trouble {
  sentence: string;
  mend: Mend;
  /** The error as it came, if the sentence leaves some of it out. */
  details?: string;
  /** The file that has a mistake in it. */
  file?: keyof typeof SETTINGS_FILES;
}

/** What each code means, for an error that has nothing plainer to say. */
export const MEANINGS: Record<string, [sentence: string, mend: Mend]> = {
  BAD_REQUEST: ['That could not be used as it was given.', 'dismiss'],
  UNKNOWN_ACTION: ['This version of Architect Tool cannot do that.', 'dismiss'],
  TOO_LARGE: ['That is more than can be handled at once.', 'dismiss'],
  UNAUTHORIZED: ['This window is no longer connected. Close it, and open Architect Tool again.', 'dismiss'],
  TOO_MANY_ATTEMPTS: ['There have been too many tries. Wait a minute.', 'retry'],
  FORBIDDEN: ['That is not allowed.', 'dismiss'],
  CONFIRMATION_REQUIRED: ['That needs your permission first.', 'sites'],
  STOPPED: ['It was stopped before it had finished.', 'retry'],
  NOT_FOUND: ['What it looked for was not there.', 'retry'],
  AMBIGUOUS: ['More than one thing on the page could have been meant.', 'browser'],
  REF_STALE: ['The page has changed, and what was meant is no longer on it.', 'retry'],
  NOT_INTERACTABLE: ['What was meant is hidden, covered or switched off.', 'browser'],
  VALUE_REJECTED: ['The page did not take what was entered.', 'browser'],
  DIALOG_OPEN: ['The page is asking a question, and waits for an answer.', 'browser'],
  TAB_CLOSED: ['That tab has been closed.', 'dismiss'],
  TIMEOUT: ['It took too long.', 'retry'],
  NEEDS_HUMAN: ['It needs you, to sign in or the like.', 'browser'],
  OUTCOME_UNKNOWN: ['It is not known whether that worked. Look at the page before you repeat it.', 'browser'],
  RUN_HALTED: ['A step did not go as expected.', 'dismiss'],
  BROWSER_UNAVAILABLE: ['The browser could not be used.', 'health'],
  INTERNAL: ['Something went wrong inside Architect Tool.', 'health'],
  UNREACHABLE: ['Architect Tool is not running. Open it again.', 'retry'],
};

/** What an error is about says more than its code does. */
const MENDS: [RegExp, Mend][] = [
  [/emergency stop is on|Everything is stopped/, 'resume'],
  [/\bmodel\b|\bthe key\b|needs a key|out of credit/, 'settings'],
  [/among the (allowed )?sites|refused input|browser (is )?read-only|js_first/, 'sites'],
];

// No pattern here looks behind, which the web view of macOS 12 cannot.
type Rewrite = [RegExp, string];

const ADDRESSED: Rewrite[] = [
  [/\bAsk (them|the person) to\b/, 'Please'],
  [/^(The person has refused input on .+?) It can still be read\./, '$1 You can change that under Sites in Studio.'],
  [/(refused|allowed) input on/, '$1 clicking and typing on'],
  [/\bThe person has\b/, 'You have'],
  [/\bThe person is\b/, 'You are'],
  [/\bThe person's/, 'Your'],
  [/\bThe person\b/, 'You'],
  [/\bthe person allows\b/, 'you allow'],
  [/\bthe person's(?=[,.]| to )/, 'yours'],
  [/\bthe person's/, 'your'],
  [/\bthe person\b/, 'you'],
  [/\b([Oo]nly) they\b/, '$1 you'],
  [/^The emergency stop is on/, 'Stop has been pressed'],
];

const TERMS: Rewrite[] = [
  [/\b[A-Z]+(_[A-Z]+)*: (?=[A-Z@\uE000])/g, ''],
  [/@e\d+(?= [a-z]+ \uE000)/g, 'the'],
  [/@e\d+/g, 'the element'],
  [/\b[Tt]ab (t\d+|p[\da-f]{8})\b/g, 'the tab'],
  [/\b(the )?js_first( mode)?/g, 'permission to run scripts'],
  [/\b(the )?cdp_only( mode)?/g, 'permission to click and type'],
  [/(^|\s)(the daemon|architect-tool)\b(?![/\\-]|\.\w)/gi, '$1Architect Tool'],
  [/(^|\s)([a-z]+)_([a-z]+)(?:_([a-z]+))?(?=[.,:;]?(\s|$))/g, '$1$2 $3 $4'],
  [/ +(?=[ .,:;](?!\w)|$)| (?= )/g, ''],
];

/** What a Go library, the system or a parser says. */
const RAW = new RegExp([
  /context (canceled|deadline)|\bEOF\b|i\/o timeout|dial tcp|connection (refused|reset)|broken pipe|no such (file|host)|\bx509\b|\btls: /,
  /permission denied|no space left|read-only file|(is|not) a directory|exit status|signal: |executable file not found|file exists/,
  /invalid character|unmarshal|\b(hu)?json: |[Vv]alid JSON|[Uu]nexpected (token|end|char)|error parsing/,
  /\bsql(ite)?\b|database is|goroutine/,
  /\bnet::|\b[A-Z]{2,}(_[A-Z]+)+\b|\b(Type|Syntax|Reference)Error\b|\bwebsocket\b|\bcdp: |\{"/,
].map(({ source }) => source).join('|'));

const CAUSES: Rewrite[] = [
  [/no space left|disk is full/, 'The disk is full.'],
  [/permission denied|read-only file/, 'This computer does not allow it there.'],
  [/no such file/, 'The file or its folder is not there.'],
];

/** Advice that only an agent or a terminal can follow. */
const NOT_FOR_PEOPLE = /--|`|\w_\w|[{}]|@e\d|config\.jsonc|^[a-z]|\bUse (navigate|reload|tabs)\b|\bselector\b/;
const QUOTED = /"(?:\\.|[^"\\])*"|“[^”]*”|\{\{.*?\}\}/g;
const FILE_FAULT = /(config\.jsonc|answers\.jsonc|\.env)(?:, line (\d+))?: /;
const SPAN = /(^|[\s(])(?:(\d+)h)?(?:(\d+)m)?(\d+(?:\.\d+)?)(m?s)\b/g;

const rewritten = (text: string, rules: Rewrite[]) => rules.reduce((now, [theirs, ours]) => now.replace(theirs, ours), text);
const sentencesIn = (text: string) => text.replace(/([.?!])\s+/g, '$1\n').split('\n').filter(Boolean);
const hasSite = (sentence: string) => /^(localhost|\S*\w[.:/]\w)/.test(sentence);

function spanInWords(_: string, before: string, hours = '0', minutes = '0', rest: string, unit: string): string {
  const seconds = Math.max(1, Math.round(Number(hours) * 3600 + Number(minutes) * 60 + Number(rest) / (unit === 'ms' ? 1000 : 1)));
  return before + (seconds < 120 ? `${seconds} second${seconds > 1 ? 's' : ''}` : `${Math.round(seconds / 60)} minutes`);
}

/** A sentence up to the colon at which a library's words begin, or nothing. */
function withoutRaw(sentence: string): string {
  if (!RAW.test(sentence)) return sentence;
  const [lead] = sentence.split(': ');
  return lead !== sentence && !RAW.test(lead) && /^[A-Z]\S* \S+ \S/.test(lead) ? `${lead}.` : '';
}

/** Rewords a text around what it quotes, which is a page's or the person's own. */
function aroundQuotes(text: string, reword: (text: string) => string): string {
  const quotes: string[] = [];
  const masked = text.replace(QUOTED, (quote) => `\uE000${quotes.push(quote) - 1}\uE001`);
  return reword(masked).replace(/\uE000(\d+)\uE001/g, (_, at: string) => quotes[Number(at)]);
}

/** A refusal is written for an agent, and speaks of "the person". This is how they read it themselves. */
export const toThePerson = (message: string) => aroundQuotes(message, (text) => rewritten(text, ADDRESSED));

/** A message as a person reads it. It is empty if there is nothing in it for them. */
export function plainWords(message = ''): string {
  const ownWords = message.replace(/ It says: “[^]*”/, (said) => (RAW.test(said) || /\w_\w|[{}`]/.test(said) ? '' : said));
  const plain = aroundQuotes(ownWords.replace(/"@e\d+"/g, 'what was meant').replace(/\s*\n\s*/g, ' '), (text) => {
    const bare = rewritten(text, ADDRESSED).replace(/ \([^()]*\)/g, (aside) => (RAW.test(aside) || /\w_\w/.test(aside) ? '' : aside));
    const kept = sentencesIn(rewritten(bare, TERMS).replace(SPAN, spanInWords)).map(withoutRaw).filter(Boolean);
    return kept.map((sentence) => (hasSite(sentence) ? sentence : sentence[0].toUpperCase() + sentence.slice(1))).join(' ');
  });
  return readableSites(plain);
}

function adviceIn(hint = ''): string {
  const usable = (text: string) => sentencesIn(text).filter((sentence) => !NOT_FOR_PEOPLE.test(sentence)).join(' ');
  return plainWords(aroundQuotes(hint.replace(/, or (run: |with `|`).*$/, '.'), usable));
}

export function troubleOf({ code, message = '', hint = '' }: Failure): Trouble {
  const raw = [code && `${code}:`, message, hint].filter(Boolean).join(' ');
  const [meaning, usual] = MEANINGS[code ?? ''] ?? MEANINGS.INTERNAL;
  const [, file, line] = (FILE_FAULT.exec(message) ?? []) as [string?, Trouble['file']?, string?];
  if (file) {
    const sentence = `The file of ${SETTINGS_FILES[file]} has a mistake in it${line ? `, on line ${line}` : ''}.`;
    return { sentence, mend: 'file', details: raw, file };
  }
  // An error without a code is the script's own, and an internal one in lower case is a library's.
  const said = code && !(code === 'INTERNAL' && /^[a-z]/.test(message)) ? plainWords(message) : '';
  const cause = CAUSES.find(([sign]) => sign.test(message))?.[1];
  const advice = adviceIn(hint);
  const sentence = [said || meaning, cause, !(said || meaning).includes(advice) && advice].filter(Boolean).join(' ');
  const mend = MENDS.find(([sign]) => sign.test(message))?.[1] ?? usual;
  const isWhole = said.toLowerCase() === readableSites(toThePerson(message.trim())).toLowerCase();
  return { sentence, mend, details: isWhole ? undefined : raw };
}
