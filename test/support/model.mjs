// A model that speaks OpenAI's chat completions and says what a test has written for it.
import http from 'node:http';
import { json } from 'node:stream/consumers';

/** Why a real server would refuse a request, if it would. */
function refusalOf(model, request, body) {
  if (model.key && request.headers.authorization !== `Bearer ${model.key}`) return [401, 'Wrong key.'];
  if (JSON.stringify(body.messages).length > model.context) return [400, "This model's maximum context length is exceeded."];
  const lostItsThought = ({ tool_calls = [], reasoning_content }) =>
    tool_calls.some(({ id }) => model.thoughts.get(id) !== (reasoning_content || undefined));
  if (model.isStrict && body.messages.some(lostItsThought)) return [400, 'The `reasoning_content` must be passed back to the API.'];
}

/** OpenCode also asks for a title, and gives no tools then. Studio's test has one tool of its own. */
function nextStep(model, body) {
  if (!body.tools) return model.withoutTools ?? { say: 'A title' };
  if (body.tools[0].function.name !== 'read_sign') return model.requests.push(body), model.steps.shift();
  return body.messages.length > 1 ? { say: 'ready' } : (model.onTest ?? { think: 'The sign.', call: ['read_sign', { side: 'front' }] });
}

/**
 * Each step answers one request, and is `{think, say, call: [name, params], hang}`, `{refuse: [status, message, headers]}`, or a
 * function from that request to one. `hanging` counts the replies that are still being waited for. With `key` set, it refuses any
 * other. `context` is the most that it reads, in characters, and with `isStrict` it wants the thought of each call back.
 */
export async function scriptedModel() {
  const model = { steps: [], requests: [], hanging: 0, context: Infinity, thoughts: new Map() };
  const server = http.createServer(async (request, response) => {
    const body = await json(request);
    const fail = ([status, message, headers]) => response.writeHead(status, headers).end(JSON.stringify({ error: { message } }));
    if (refusalOf(model, request, body)) return fail(refusalOf(model, request, body));
    const send = (delta, finish_reason = null) => response.write(`data: ${JSON.stringify({ id: 'c', choices: [{ index: 0, delta, finish_reason }] })}\n\n`);
    const next = nextStep(model, body);
    const step = (typeof next === 'function' ? await next(body) : next) ?? { say: 'The script has run out.' };
    const { think, say = '', call, hang, refuse } = step;
    if (refuse) return fail(refuse);
    response.writeHead(200, { 'content-type': 'text/event-stream' });
    if (think) send({ reasoning_content: think });
    for (const content of say.match(/.{1,12}/gs) ?? []) send({ content });
    if (hang) return model.hanging++, response.on('close', () => model.hanging--);
    if (call) {
      const name = body.tools.map((tool) => tool.function.name).find((known) => known === `architect_${call[0]}`) ?? call[0];
      const id = `call${model.thoughts.size}`;
      model.thoughts.set(id, think);
      send({ tool_calls: [{ index: 0, id, type: 'function', function: { name, arguments: JSON.stringify(call[1] ?? {}) } }] });
    }
    send({}, call ? 'tool_calls' : 'stop');
    response.end('data: [DONE]\n\n');
  });
  server.on('connection', (socket) => socket.unref());
  await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve).unref());
  return Object.assign(model, { url: `http://127.0.0.1:${server.address().port}/v1` });
}

/** Works the chat on a page, as a person does. */
export function chatOn(page, model) {
  const button = (name) => page.getByRole('button', { name, exact: true });
  const ends = page.locator('[data-end]');
  let ended = 0;
  return {
    button,
    badge: (action) => page.locator(`[data-action=${action}]`).last(),
    async send(mode, message, steps) {
      [model.steps, model.requests, ended] = [steps, [], await ends.count()];
      await button(mode).click();
      await page.getByLabel('Message').fill(message);
      await button('Send').and(page.locator('[aria-disabled=false]')).waitFor();
      await page.keyboard.press('Enter');
    },
    /** Waits for the turn's end, and gives its status and words. */
    ending: () => ends.nth(ended).evaluate((end) => `${end.dataset.end}: ${end.textContent}`),
    /** The kinds of thing in the conversation, in order. */
    outline: () => page.locator('.transcript > *').evaluateAll((all) => all.map(({ dataset, className }) => dataset.action ?? dataset.end ?? className).join(' ')),
  };
}
