// Runs in a sandboxed frame of a scratch tab: rebuilds a copy of a page, and runs a script on it.
import type { Copied, PageCopy } from './copy';

const AsyncFunction = (async () => {}).constructor as new (...parts: string[]) => (location: URL) => Promise<unknown>;

function build(copied: Copied): Node {
  if (typeof copied === 'string') return new Text(copied);
  const element = copied.namespace ? document.createElementNS(copied.namespace, copied.tag) : document.createElementNS(document.documentElement.namespaceURI, copied.tag.replace(/[^\w.-]/g, '-'));
  for (const [name, value] of copied.attributes ?? []) {
    try {
      element.setAttribute(name, value);
    } catch {
      // The parser takes names that this does not, such as @click.
    }
  }
  for (const child of copied.children ?? []) element.append(build(child));
  if (copied.shadow) element.attachShadow({ mode: 'open' }).append(...copied.shadow.map(build));
  return Object.assign(element, copied.state);
}

/** From here on no script element or handler runs: neither the page's, nor one in a new frame. */
function lockDown(): void {
  document.head.append(Object.assign(document.createElement('meta'), { httpEquiv: 'Content-Security-Policy', content: "script-src 'unsafe-eval'" }));
  // No content policy holds these back.
  for (const name of Object.getOwnPropertyNames(window)) if (/^(webkit)?RTC/.test(name)) Reflect.deleteProperty(window, name);
}

function show({ url, base, root }: PageCopy): void {
  document.documentElement.replaceWith(build(root));
  (document.head ?? document.documentElement).append(Object.assign(document.createElement('base'), { href: base }));
  Object.defineProperties(document, { URL: { value: url }, documentURI: { value: url } });
}

/** A function's body is what is asked for, but an expression or a whole function is taken too. */
function compile(code: string) {
  try {
    return new AsyncFunction('location', `return (\n${code.replace(/;\s*$/, '')}\n)`);
  } catch {
    return new AsyncFunction('location', `{\n${code}\n}`);
  }
}

function plain(_: string, value: unknown): unknown {
  if (value instanceof Element) return value.outerHTML;
  if (value instanceof Node) return value.textContent;
  if (value instanceof Map) return Object.fromEntries(value);
  if (typeof value === 'bigint' || value instanceof Error) return String(value);
  return value instanceof Object && Symbol.iterator in value && !Array.isArray(value) ? [...(value as Iterable<unknown>)] : value;
}

async function run(page: PageCopy, code: string): Promise<{ json?: string; thrown?: string }> {
  const { stringify } = JSON;
  try {
    lockDown();
    show(page);
    const result = await compile(code)(new URL(page.url));
    return { json: stringify(typeof result === 'function' ? await result(document) : result, plain) ?? 'null' };
  } catch (error) {
    return { thrown: String(error) };
  }
}

addEventListener('message', async ({ data, ports }) => ports[0].postMessage(await run(JSON.parse(data.copy), data.code)), { once: true });
