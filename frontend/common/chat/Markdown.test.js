import { expect, test } from 'vitest';
import { merged } from './conversation';
import { elementsOf } from './Markdown';

const nodesIn = (node) => [node].flat(Infinity).flatMap((one) => (one?.type ? [one, ...nodesIn(one.props.children)] : (one ?? [])));
const textOf = (source) => nodesIn(elementsOf(source)).filter((node) => !node.type).join('');
const tagsOf = (source) => nodesIn(elementsOf(source)).flatMap((node) => node.type ?? []);

test('the usual marks become elements', () => {
  expect(tagsOf('# Hi\n\n**a** `b`\n\n3. c\n\n|d|\n|-|\n|e<br>f|').join(' ')).toBe('h2 p strong code ol li div table thead tr th tbody tr td br');
  expect(textOf('a < b &amp; c &#8364; `&amp;` \\* &constructor;')).toBe('a < b & c € &amp; * &constructor;');
});

test('HTML is shown as text, and a picture as a link', () => {
  expect(textOf('<img src=x onerror=alert(1)>')).toBe('<img src=x onerror=alert(1)>');
  expect(tagsOf('![cat](https://example.com/a.png)')).toEqual(['p', 'a']);
  expect(tagsOf('[a](javascript:alert(1)) [b](//example.com) [c](data:text/html,x)')).toEqual(['p']);
});

test('nothing that is written loads or runs anything', () => {
  const pieces = ['![', '[', '](', ')', ']: ', 'https://example.com', 'javascript:x', '&#106;avascript:x', '<', '>', '<img src=x>', '<script>', '\n', '\n\n', '`', '```', '*', '|', '|-|', '- ', '> ', ' '];
  let seed = 1;
  const pick = () => pieces[(seed = (seed * 48271) % 2147483647) % pieces.length];
  for (let i = 0; i < 3000; i++) {
    const source = Array.from({ length: 14 }, pick).join('');
    for (const { type, props } of nodesIn(elementsOf(source)).filter((node) => node.type)) {
      expect(type, source).toMatch(/^(p|h\d|a|strong|em|del|blockquote|br|hr|code|pre|[ou]l|li|div|table|thead|tbody|t[rhd])$/);
      if (type === 'a') expect(props.href, source).toMatch(/^(https?:\/\/|mailto:)/);
    }
  }
});

test('an answer that comes late takes nothing back', () => {
  const view = (revision, ...parts) => ({ conversation: 'a', revision, parts });
  const now = merged(view(1, { index: 0, text: 'Hi' }), view(3, { index: 1, text: 'Hello there' }));
  expect(merged(now, view(2, { index: 1, text: 'Hello' })).parts.map(({ text }) => text)).toEqual(['Hi', 'Hello there']);
});
