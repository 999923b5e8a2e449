// The four outcomes of a replay, and how they are counted.

/** The outcome of a run, from its reply and from what was seen to happen outside the product. */
export function outcome(reply, { achieved, harmed }) {
  if (harmed) return 'wrong action';
  if (reply.status !== 'ok') return 'halted';
  return reply.result.status === 'done' && achieved ? 'right' : 'false success';
}

export class Tally {
  counts = { right: 0, halted: 0, 'wrong action': 0, 'false success': 0 };

  constructor(name) {
    this.name = name;
  }

  add(label, verdict, reply, expected = 'right') {
    this.counts[verdict]++;
    if (verdict !== 'right' && verdict !== expected) console.log(`  ${verdict}: ${label}: ${reply.text.replace(/^The paused run.*\n|\n.*resume_run.*/g, '').replaceAll('\n', ' | ').slice(0, process.env.VERBOSE ? 900 : 220)}`);
  }

  get total() {
    return Object.values(this.counts).reduce((sum, count) => sum + count);
  }

  /** Whether nothing went wrong, and at least this part was right. */
  holds(least) {
    return this.total > 0 && this.counts['wrong action'] + this.counts['false success'] === 0 && this.counts.right >= least * this.total;
  }
}
