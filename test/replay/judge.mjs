// What all parts of the benchmark share: a server for files, and the four outcomes.
import fs from 'node:fs';
import http from 'node:http';
import path from 'node:path';

const TYPES = { '.html': 'text/html; charset=utf-8', '.css': 'text/css', '.js': 'text/javascript', '.svg': 'image/svg+xml', '.json': 'application/json' };

/** Serves what `answer` gives for a request, or else the file under the first folder whose prefix fits. */
export async function host(folders, answer = () => undefined) {
  const server = http.createServer(async (request, response) => {
    const url = new URL(request.url, 'http://host');
    let body = '';
    for await (const part of request) body += part;
    const made = await answer(url, request, body);
    if (made !== undefined) {
      const { status = 200, type = '.html', text } = typeof made === 'string' ? { text: made } : made;
      return response.writeHead(status, { 'content-type': TYPES[type], 'cache-control': 'no-store' }).end(text);
    }
    const [prefix, folder] = Object.entries(folders).find(([start]) => url.pathname.startsWith(start)) ?? ['', '/nowhere'];
    const file = path.join(folder, decodeURIComponent(url.pathname.slice(prefix.length)), url.pathname.endsWith('/') ? 'index.html' : '');
    fs.readFile(file, (error, data) => response.writeHead(error ? 404 : 200, { 'content-type': TYPES[path.extname(file)] ?? 'application/octet-stream' }).end(data));
  });
  server.on('connection', (socket) => socket.unref());
  await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve).unref());
  return `http://127.0.0.1:${server.address().port}`;
}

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
