// A web server for made-up pages and for files.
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
      const { status = 200, type = '.html', text, headers } = typeof made === 'string' ? { text: made } : made;
      return response.writeHead(status, { 'content-type': TYPES[type], 'cache-control': 'no-store', ...headers }).end(text);
    }
    const [prefix, folder] = Object.entries(folders).find(([start]) => url.pathname.startsWith(start)) ?? ['', '/nowhere'];
    const file = path.join(folder, decodeURIComponent(url.pathname.slice(prefix.length)), url.pathname.endsWith('/') ? 'index.html' : '');
    fs.readFile(file, (error, data) => response.writeHead(error ? 404 : 200, { 'content-type': TYPES[path.extname(file)] ?? 'application/octet-stream' }).end(data));
  });
  server.on('connection', (socket) => socket.unref());
  await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve).unref());
  return `http://127.0.0.1:${server.address().port}`;
}
