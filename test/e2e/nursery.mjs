// A small site to teach a task on. `mood` changes how it behaves, and `orders` is what it really received.
import { serve } from '../support/index.mjs';

export const HOSTILE = '<img src=x onerror=alert(1)>';
export const mood = { redesigned: false, closed: false, signedOut: false };
export const orders = [];

const page = (body) => `<!doctype html><title>Nursery</title><style>body{font:17px/2 sans-serif;margin:30px} td{padding:2px 14px 2px 0} label{display:block}</style>${body}`;
const rows = ['Fern', 'Cactus', 'Sunflower'].map((plant) => `<tr><td>${plant}</td><td><button onclick="plant = '${plant}'; chosen.textContent = 'Chosen: ' + plant">Choose</button></td></tr>`);
const SEND = `<script>
  async function send(order) {
    const reply = await fetch('/order?' + new URLSearchParams(order), { method: 'POST' });
    if (reply.ok) said.textContent = 'Thank you for your order';
  }
</script><p id="said" role="status"></p>`;

const shop = () => page(`<h1>Nursery</h1><label>Message <input id="message"></label><table>${rows.join('')}</table><p id="chosen"></p>
  ${mood.redesigned ? '<button>By ferry</button> <button onclick="send({ plant, message: message.value })">By bicycle</button>' : '<button onclick="send({ plant, message: message.value })">Place order</button>'}
  ${SEND}<p>Stock: <b id="stock">42</b></p><h2>Depots</h2><ul><li>North</li><li>${HOSTILE.replace('<', '&lt;')}</li><li>South</li></ul>`);
const login = () => page('<h1>Sign in</h1><form action="/enter"><label>Email <input type="email"></label><label>Password <input type="password"></label><button>Sign in</button></form>');

export const site = await serve({
  '/': () => (mood.signedOut ? login() : shop()),
  '/enter': () => ((mood.signedOut = false), '<script>location = "/"</script>'),
  '/papers': () => page(`<h1>Papers</h1><label>Password <input id="code" type="password"></label><label>Permit <input id="permit" type="file"></label>
    <button onclick="permit.files[0].text().then((text) => send({ code: code.value, file: permit.files[0].name, text }))">Hand in</button>${SEND}`),
  '/order': (response) => {
    if (mood.closed) response.statusCode = 503;
    else orders.push(Object.fromEntries(new URL(response.req.url, site).searchParams));
    return 'ok';
  },
});
