// A WebSocket server for short texts, since the scenes install no package.
import crypto from 'node:crypto';
import http from 'node:http';

const HANDSHAKE = '258EAFA5-E914-47DA-95CA-C5AB0DC85B11';
const TEXT = 0x81;

/** Gives the address of one that calls `hear` with each message, and a way to reply. */
export async function hostSocket(hear) {
  const server = http.createServer().on('upgrade', (request, socket) => {
    const accept = crypto.createHash('sha1').update(request.headers['sec-websocket-key'] + HANDSHAKE).digest('base64');
    const reply = (text) => socket.write(Buffer.concat([Buffer.from([TEXT, Buffer.byteLength(text)]), Buffer.from(text)]));
    socket.write(`HTTP/1.1 101 OK\r\nUpgrade: websocket\r\nConnection: Upgrade\r\nSec-WebSocket-Accept: ${accept}\r\n\r\n`);
    socket.on('error', () => socket.destroy()).unref();
    socket.on('data', (frame) => {
      const [mask, masked] = [frame.subarray(2, 6), frame.subarray(6, 6 + (frame[1] & 0x7f))];
      if (frame[0] === TEXT) hear(masked.map((byte, at) => byte ^ mask[at % 4]).toString(), reply);
    });
  });
  await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve).unref());
  return `ws://127.0.0.1:${server.address().port}`;
}
