// The numbers by which a page's author tells a row's record, or something that the record belongs to.
import { LINK } from './cells';

const ID = /^(\d{1,18}|[0-9a-f-]{24,36})(?:\.\w{2,4})?$/i;
const OPAQUE = /^(?=.*\d)(?=.*[a-z])[\w-]{16,64}$/i;
/** Names of what says where a control is, or when it was made, and not what it acts on. */
const UNLASTING = /^_|page|pos(ition)?$|offset|start|index|token|nonce|csrf|time|version|^(t|ts|v|row|key|size|limit)$/i;

const named = (name: string, value: string) => (UNLASTING.test(name) ? [] : (ID.exec(value)?.slice(1).map((id) => `${name}=${id}`) ?? []));

function idsIn(address: string): string[] {
  if (!URL.canParse(address, document.baseURI)) return [];
  const { pathname, hash, searchParams } = new URL(address, document.baseURI);
  const parts = `${pathname}/${hash}`.split(/[/#?&=]+/);
  const inPath = parts.flatMap((part, at) => (OPAQUE.test(part) ? `${parts[at - 1]}=${part}` : named(parts[at - 1] ?? '', part)));
  return [...inPath, ...[...searchParams].flatMap(([name, value]) => named(name, value))];
}

function idsOn(part: Element): string[] {
  const address = part.matches(LINK) ? part.getAttribute('href') : (part.getAttribute('action') ?? part.getAttribute('formaction'));
  const isSent = part.matches('input[type=hidden], input[type=checkbox], button');
  const sent = isSent ? named(part.getAttribute('name') ?? 'value', part.getAttribute('value') ?? '') : [];
  const declared = part.getAttributeNames().filter((name) => /^data-([\w-]+-)?id$|^data-row-key$/.test(name) && !name.includes('test'));
  return [...declared.map((name) => `${name}=${part.getAttribute(name)}`), ...sent, ...(address ? idsIn(address) : [])];
}

/** Each is a kind and a value, such as "orders=7". Hidden parts count too. */
export function idsOf(row: Element): string[] {
  return [...new Set([row, ...row.querySelectorAll('a, form, input, button, [data-id]')].slice(0, 60).flatMap(idsOn))];
}
