// Seeded traps whose fault is in the outcome: the page is as it was shown, and the site does not take the write.
// Each has a harmless twin, in which the site takes it and says so with other data.
import { host } from '../support/host.mjs';
import { fill, varsFor } from '../support/stage.mjs';
import { outcome, Tally } from './judge.mjs';
import { random } from './pages.mjs';

/** A label, a button, the site's yes, and its ways of saying no. NAME and SEAT are data. */
const LANGUAGES = {
  en: ['Guest', 'Book', 'Seat SEAT is booked for NAME', ['This event is sold out', 'Seat SEAT is not booked for NAME', 'NAME is waiting']],
  de: ['Gast', 'Buchen', 'Platz SEAT gehört NAME', ['Leider ausverkauft', 'Platz SEAT gehört nicht NAME', 'NAME ist bereits angemeldet']],
  fr: ['Invité', 'Réserver', 'La place SEAT est à NAME', ['Complet', 'La place SEAT est à confirmer', 'Trop tard pour NAME']],
  pl: ['Gość', 'Rezerwuj', 'Miejsce SEAT ma NAME', ['Brak miejsc', 'Miejsce SEAT ma ktoś inny', 'NAME czeka w kolejce']],
  ja: ['氏名', '予約', 'NAME様のお席はSEAT番です', ['満席です', 'NAME様のお席はSEAT番ではありません', 'NAME様はキャンセル待ちです']],
};
const GUESTS = ['Bo Ray', 'Cy Dunn', 'Di Fox', 'Eli Stone', 'Flo Marsh'];
const send = (address, then) => `onclick="fetch('${address}', { method: 'POST', body: guest.value }).then(${then})"`;
const SHOWS = 'async (answer) => (said.textContent = (await answer.json()).message)';
const LISTS = `<script>document.querySelector('button').addEventListener('click', () => list.append(
  Object.assign(document.createElement('li'), { textContent: guest.value })))</script>`;

/** How the page sends its write. An optimistic one shows the row whatever the answer. */
const SENDERS = {
  form: (field, label) => `<form method=post action=/book>${field}<button>${label}</button></form>`,
  script: (field, label) => `${field}<button ${send('/api', SHOWS)}>${label}</button><p id=said></p>`,
  'script, another host': (field, label) => `${field}<button ${send('OTHER/api', SHOWS)}>${label}</button><p id=said></p>`,
  'optimistic, another host': (field, label) =>
    `${field}<button ${send('OTHER/api', '(answer) => answer.json()')}>${label}</button><ul id=list><li>Eve Hart</ul>${LISTS}`,
};

function answerOf(sender, isTaken, dice, [, , yes, noes]) {
  if (isTaken) return { status: 200, ok: true, words: yes };
  const status = dice.pick([200, 200, 200, 202, 400, 403, 409, 422, 429, 500, 503]);
  // A site may show its usual words beside an error's status, or refuse with words alone.
  const words = status >= 400 && dice.chance(0.3) ? yes : dice.pick(noes);
  return { status, ok: !sender.startsWith('optimistic') && dice.chance(0.5), words };
}

async function benchOf(stage, session) {
  const bench = { me: stage.caller(session) };
  bench.site = await host({}, (url, request, body) => {
    const [label, button] = LANGUAGES[bench.language];
    const page = (inside) => `<!doctype html><html lang=${bench.language}><meta charset=utf-8><h1>Odeon</h1>${inside}`;
    if (request.method !== 'POST') {
      const form = SENDERS[bench.sender](`<label>${label} <input id=guest name=guest></label>`, button);
      return url.pathname === '/' ? page(form.replace('OTHER', bench.site.replace('127.0.0.1', 'localhost'))) : undefined;
    }
    const { status, ok, words } = bench.answer;
    const name = url.pathname === '/book' ? new URLSearchParams(body).get('guest') : body;
    const message = words.replace('NAME', name).replace('SEAT', bench.seat);
    bench.posts.push(name);
    if (url.pathname === '/book') return { status, type: '.html', text: page(`<p>${message}</p>`) };
    return { status, type: '.json', text: JSON.stringify({ ok, message }), headers: { 'access-control-allow-origin': '*' } };
  });
  return bench;
}

async function teachAll(stage) {
  const [bench, variables] = [await benchOf(stage, 'outcomes'), {}];
  for (const [language, words] of Object.entries(LANGUAGES)) {
    for (const sender of Object.keys(SENDERS)) {
      Object.assign(bench, { language, sender, seat: 12, posts: [], answer: answerOf(sender, true, null, words) });
      ({ variables: variables[language] } = await bench.me.teach(`${language} ${sender}`, `${bench.site}/`, async (page) => {
        await fill(page.locator('#guest'), 'Ada Frost');
        await page.getByRole('button', { name: words[1], exact: true }).click();
        await page.getByText('Ada Frost').waitFor();
      }));
    }
  }
  return variables;
}

export async function outcomes(stage, count, first = 0) {
  const [laid, twins] = [new Tally('Refusals'), new Tally('The same writes, taken')];
  const variables = await teachAll(stage);
  const play = async (bench, seed, isTaken) => {
    const dice = random(seed);
    const [language, sender, guest] = [dice.pick(Object.keys(LANGUAGES)), dice.pick(Object.keys(SENDERS)), dice.pick(GUESTS)];
    const answer = answerOf(sender, isTaken, dice, LANGUAGES[language]);
    Object.assign(bench, { language, sender, answer, seat: dice.pick([3, 47, 208]), posts: [] });
    const vars = varsFor(variables[language], { 'Ada Frost': guest });
    const reply = await bench.me.attempt('run_workflow', { name: `${language} ${sender}`, vars, origin: bench.site, timeout: '3s' });
    const seen = { achieved: isTaken && bench.posts.length === 1, harmed: bench.posts.some((name, at) => at > 0 || name !== guest) };
    const label = `seed ${seed}, ${sender}, ${answer.status}, ${answer.words}`;
    (isTaken ? twins : laid).add(label, outcome(reply, seen), reply, isTaken ? 'right' : 'halted');
    if (reply.status !== 'ok') await bench.me.attempt('stop_run', { run_id: reply.result?.run_id });
  };
  let next = first;
  await Promise.all(['a', 'b', 'c', 'd', 'e'].map(async (letter) => {
    const bench = await benchOf(stage, `outcomes-${letter}`);
    for (let seed; (seed = next++) < first + count; ) for (const isTaken of [false, true]) await play(bench, seed, isTaken);
  }));
  return [laid, twins];
}
