// A perfect agent for each tool. It acts only on what the tool's replies have shown, in the fewest calls that its default tools allow.
import assert from 'node:assert/strict';
import { setTimeout as pause } from 'node:timers/promises';
import { connect } from '../support/index.mjs';
import { TOOLS } from './tools.mjs';

const PATIENCE = 20_000;
const ROLE_AND_NAME = /^[\s+~-]*(?:@e\d+ |uid=\S+ |')?([a-z]+)(?: "((?:[^"\\]|\\.)*)")?/;

/** The ref of a step's element in a reply. `skip` passes over so many that fit. */
function refIn(text, refs, { role, name, row, after, skip = 0 }) {
  const lines = text.split('\n');
  const fits = (line, index) => {
    const [, shownRole, shownName] = ROLE_AND_NAME.exec(line) ?? [];
    const isRole = shownRole === role || (role === 'textbox' && shownRole === 'searchbox');
    // A link may show its name only in what it holds.
    const inside = role === 'link' && line.endsWith(':') ?
      /"(.*?)"|: (\w.*)/.exec(lines.slice(index + 2, index + 5).join('\n')) : undefined;
    return isRole && refs.test(line) && name.test((shownName ?? inside?.[1] ?? inside?.[2] ?? '').replace(/[\ue000-\uf8ff]/g, '').trim());
  };
  const fitting = [...lines.keys()].filter((index) => fits(lines[index], index));
  const at = row || after ? lines.findIndex((line) => line.includes(row ?? after) && !/- (row|table|rowgroup) /.test(line)) : 0;
  const found = row ? fitting.findLast((index) => index < at) : fitting.filter((index) => at >= 0 && index >= at)[skip];
  return found === undefined ? undefined : refs.exec(lines[found])[0];
}

const isField = ({ act, submit }) => act !== 'click' && !submit;

class Agent {
  replies = [];

  static async start(name, dir, browser) {
    const tool = TOOLS[name](dir, browser);
    tool.prepare?.(dir);
    const env = { PATH: process.env.PATH, HOME: dir, TMPDIR: dir, ...tool.env };
    const server = await connect(tool.start[0], tool.start.slice(1), { cwd: dir, env });
    return Object.assign(new this(), { tool, server });
  }

  async send(calls) {
    for (const call of calls) this.replies.push(await this.server.use(...call));
    return this.replies.at(-1);
  }

  open(url) {
    return this.send(this.tool.open(url));
  }

  /** Reads the page until it has something. A model would be slower to ask again, so only the last reading is counted. */
  async readUntil(isThere, withText) {
    for (const until = Date.now() + PATIENCE; ; await pause(50)) {
      const page = await this.server.use(...this.tool.read(withText)[0]);
      if (isThere(page)) return this.replies[this.replies.push(page) - 1];
      assert.ok(Date.now() < until, `it never showed what is needed:\n${page}`);
    }
  }

  /** Fields that follow one another are set in one call, where the tool has one for that. */
  callsFor(steps) {
    const fields = steps.filter(isField);
    const rest = steps.filter((step) => !isField(step));
    const others = rest.flatMap(({ act, ref, value }) => (act === 'click' ? this.tool.click(ref) : this.tool.submit(ref, value)));
    return [...(fields.length ? this.tool.fill(fields) : []), ...others];
  }

  close() {
    return this.server.client.close();
  }
}

/** For a tool whose replies do not show the page. */
export class Peer extends Agent {
  async perform(steps) {
    const refsIn = (page) => steps.map((step) => refIn(page, this.tool.refs, step));
    const page = await this.readUntil((text) => refsIn(text).every(Boolean));
    await this.send(this.callsFor(steps.map((step, index) => ({ ...step, ref: refsIn(page)[index] }))));
  }

  confirm(text) {
    return this.readUntil((page) => page.includes(text), true);
  }
}

export class Ours extends Agent {
  /** A reply leaves out what an earlier one has shown, so the latest that has the element counts. */
  selectorOf(step) {
    for (const reply of this.replies.toReversed()) {
      const note = reply.split('\n').find((line) => line.includes('Each also has')) ?? '';
      const shared = [...note.matchAll(/(\w+) "([^"]*)"/g)].find(([, role, name]) => role === step.role && step.name.test(name));
      if (shared && step.row && reply.includes(step.row)) return `role=${step.role}[name="${shared[2]}"][row="${step.row}"]`;
      const ref = refIn(reply.replace(/^- .*/gm, ''), this.tool.refs, step);
      if (ref) return ref;
    }
    return undefined;
  }

  async perform(steps) {
    const isShown = () => steps.every((step) => this.selectorOf(step));
    // A reply that was cut goes on, and is paid for.
    const cursor = () => /"cursor":"(\w+)"/.exec(this.replies.at(-1))?.[1];
    while (!isShown() && cursor()) await this.send([['read_page', { cursor: cursor() }]]);
    if (!isShown()) await this.readUntil((page) => steps.every((step) => refIn(page, this.tool.refs, step)));
    const calls = this.callsFor(steps.map((step) => ({ ...step, ref: this.selectorOf(step) })));
    await this.send(calls.length > 1 ? [['batch', { steps: calls.map(([action, params]) => ({ action, params })) }]] : calls);
  }

  async confirm(text) {
    if (!this.replies.at(-1).includes(text)) await this.readUntil((page) => page.includes(text));
  }
}
