// The site's own block editor writes the markup and judges it, since what is valid differs between versions.

interface Block {
  name: string;
  isValid?: boolean;
  attributes: { originalName?: string };
  innerBlocks: Block[];
}

interface Editor {
  autop: { autop(html: string): string };
  blocks: {
    createBlock(name: string, attributes: object, inner?: Block[]): Block;
    getBlockType(name: string): object | undefined;
    parse(markup: string): Block[];
    rawHandler(input: { HTML: string }): Block[];
    serialize(blocks: Block[]): string;
  };
}

/** A block to make, or rich text to convert, or markup to keep as it is. */
interface Planned {
  name?: string;
  attributes?: object;
  inner?: Planned[];
  html?: string;
  markup?: string;
}

const page = window as { wp?: Editor; _wpLoadBlockEditor?: Promise<unknown> };

export async function hasEditor() {
  await page._wpLoadBlockEditor;
  return Boolean(page.wp?.blocks?.getBlockType('core/paragraph'));
}

function editor(): Editor {
  if (!page.wp) throw new Error('The block editor has closed.');
  return page.wp;
}

/** The words, links and images of some markup, in order. */
function substance(html: string): string {
  const { body } = new DOMParser().parseFromString(html, 'text/html');
  for (const element of body.querySelectorAll('a[href], img')) element.before(element.getAttribute('href') ?? element.getAttribute('src') ?? '');
  return body.textContent.replace(/\[\/?caption[^\]]*\]|\s/g, '');
}

function flatten(blocks: Block[]): Block[] {
  return blocks.flatMap((block) => [block, ...flatten(block.innerBlocks)]);
}

/** The editor's conversion drops and moves some things, so its result is checked. */
function faithfully({ blocks }: Editor, html: string): Block[] | null {
  const converted = blocks.rawHandler({ HTML: html });
  const markup = blocks.serialize(converted);
  return substance(markup) === substance(html) && flatten(blocks.parse(markup)).every((block) => block.isValid) ? converted : null;
}

/** The outermost elements of some markup, mended as a browser mends them: the editor accepts no other. */
function partsOf(html: string): string[] {
  const { body } = new DOMParser().parseFromString(`<body>${html}`, 'text/html');
  const hasLooseText = [...body.childNodes].some((node) => node instanceof Text && node.data.trim() !== '');
  return hasLooseText ? [body.innerHTML] : [...body.children].map((part) => part.outerHTML);
}

/** What cannot be converted stays as it is, in an HTML block. */
function convert(wp: Editor, source: string): Block[] {
  const html = wp.autop.autop(source);
  return faithfully(wp, html) ?? partsOf(html).flatMap((part) => faithfully(wp, part) ?? [wp.blocks.createBlock('core/html', { content: part })]);
}

export function serialize({ planned }: { planned: Planned[] }) {
  const wp = editor();
  // The editor would rewrite markup that it was given, so a token holds its place.
  const token = `kept-${Math.random().toString(36).slice(2)}-`;
  const kept: string[] = [];
  // Newer editors also decode an escaped bracket, which would then begin a shortcode.
  const [bracket, shielded] = ['&#91;', `${token}bracket`];
  const shield = (attributes: object) => JSON.parse(JSON.stringify(attributes).replaceAll(bracket, shielded)) as object;
  const make = ({ name = '', attributes = {}, inner = [], html, markup }: Planned): Block[] => {
    if (markup) return [wp.blocks.createBlock('core/html', { content: token + (kept.push(markup) - 1) })];
    return html ? convert(wp, html) : [wp.blocks.createBlock(name, shield(attributes), inner.flatMap(make))];
  };
  const placeholder = new RegExp(`<!-- wp:html -->\\s*${token}(\\d+)\\s*<!-- /wp:html -->`, 'g');
  const markup = wp.blocks.serialize(planned.flatMap(make)).replaceAll(shielded, bracket);
  return markup.replace(placeholder, (_, index: string) => kept[Number(index)]);
}

export function judge({ markup }: { markup: string }) {
  return flatten(editor().blocks.parse(markup)).map(({ name, isValid, attributes }) => ({
    name: attributes.originalName ?? name,
    known: name !== 'core/missing',
    valid: isValid !== false,
  }));
}
