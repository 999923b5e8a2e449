// An agent's Markdown as elements. No HTML of its is ever parsed, and no picture is loaded.
import { Lexer, type MarkedToken, type Token, type Tokens } from 'marked';
import { h, type ComponentChildren } from 'preact';
import { useMemo } from 'preact/hooks';

/** Longer text is shown as it is, since it is parsed again with each piece that arrives. */
const MOST_PARSED = 100_000;

const ENTITIES: Record<string, string> = { amp: '&', lt: '<', gt: '>', quot: '"', apos: "'", nbsp: '\u00a0', mdash: '—', ndash: '–', hellip: '…' };

const decoded = (text: string) =>
  text.replace(/&(?:#(\d{1,6})|#x([\da-f]{1,5})|([a-z]+));/gi, (whole, decimal: string, hex: string, name: string) => {
    if (name) return Object.hasOwn(ENTITIES, name) ? ENTITIES[name] : whole;
    return String.fromCodePoint(decimal ? Number(decimal) : parseInt(hex, 16));
  });

function openOutside(event: MouseEvent, href: string): void {
  // The app's own window has no tabs.
  const { runtime } = window as { runtime?: { BrowserOpenURL(url: string): void } };
  if (!runtime) return;
  event.preventDefault();
  runtime.BrowserOpenURL(href);
}

function link(address: string, label: ComponentChildren): ComponentChildren {
  const href = decoded(address);
  if (!/^(https?:\/\/|mailto:)/i.test(href)) return label;
  return <a href={href} title={href} target="_blank" rel="noreferrer" onClick={(event) => openOutside(event, href)}>{label}</a>;
}

const row = (tag: 'th' | 'td', cells: Tokens.TableCell[]) => <tr>{cells.map(({ tokens, align }) => h(tag, { class: align ?? undefined }, all(tokens)))}</tr>;

const all = (tokens: Token[] = []) => (tokens as MarkedToken[]).map(one);

function one(token: MarkedToken): ComponentChildren {
  switch (token.type) {
    case 'space':
    case 'def':
      return null;
    case 'text':
      return token.tokens ? all(token.tokens) : decoded(token.text);
    case 'escape':
      return token.text;
    case 'paragraph':
      return <p>{all(token.tokens)}</p>;
    case 'heading':
      // An agent skips levels at will, which a screen reader would take for missing sections.
      return <h2 class={token.depth > 2 ? 'minor' : undefined}>{all(token.tokens)}</h2>;
    case 'strong':
    case 'em':
    case 'del':
    case 'blockquote':
      return h(token.type, {}, all(token.tokens));
    case 'br':
    case 'hr':
      return h(token.type, {});
    case 'codespan':
      return <code>{token.text}</code>;
    case 'code':
      return <pre><code>{token.text}</code></pre>;
    case 'link':
      return link(token.href, all(token.tokens));
    case 'image':
      return link(token.href, `[picture${token.text && ': '}${token.text}]`);
    case 'checkbox':
      return token.checked ? '☑ ' : '☐ ';
    case 'list':
      return token.ordered ? <ol start={Number(token.start)}>{all(token.items)}</ol> : <ul>{all(token.items)}</ul>;
    case 'list_item':
      return <li>{all(token.tokens)}</li>;
    case 'table':
      return (
        <div class="table" tabIndex={0}>
          <table>
            <thead>{row('th', token.header)}</thead>
            <tbody>{token.rows.map((cells) => row('td', cells))}</tbody>
          </table>
        </div>
      );
    default:
      return /^<br\s*\/?>$/i.test(token.raw) ? <br /> : token.raw;
  }
}

export function elementsOf(text: string): ComponentChildren {
  try {
    if (text.length <= MOST_PARSED) return all(new Lexer({ gfm: true, breaks: true }).lex(text));
  } catch {
    // Nested too deeply.
  }
  return <p class="verbatim">{text}</p>;
}

export const Markdown = ({ text }: { text: string }) => <div class="markdown">{useMemo(() => elementsOf(text), [text])}</div>;
