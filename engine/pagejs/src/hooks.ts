// The attributes by which an author names an element.
import { clip, queryAll, tidy } from './dom';

const TEST_IDS = ['data-testid', 'data-test', 'data-cy', 'data-qa'];
const HOLDERS = { id: '[id]', field: '[name]', test_id: TEST_IDS.map((name) => `[${name}]`).join(), href: 'a[href]' };
type Hook = keyof typeof HOLDERS;

const attributeOf = (element: Element, name: string) => clip(tidy(element.getAttribute(name)), 200);

/** A query that is more than plain words has a record's number or a token, and is not kept. */
function queryOf(address: string): string {
  const query = /\?([^#]*)/.exec(address)?.[1] ?? '';
  return /^([a-z_-]{1,20}(=[a-z_/-]{0,20})?(&|$)){0,5}$/.test(query) ? `?${query}` : '?0';
}

export function hooksOf(element: Element): Record<Hook | 'query', string> {
  const address = attributeOf(element, 'href');
  return {
    id: attributeOf(element, 'id'),
    field: attributeOf(element, 'name'),
    test_id: TEST_IDS.map((name) => attributeOf(element, name)).find(Boolean) ?? '',
    href: address.replace(/\?.*/, '').replace(location.origin, ''),
    query: address && queryOf(address),
  };
}

/** Those that no other element of the page has. */
export function uniqueHooksOf(element: Element): Hook[] {
  const own = hooksOf(element);
  const shares = (other: Element, hook: Hook) => {
    const theirs = hooksOf(other);
    return other !== element && theirs[hook] === own[hook] && (hook !== 'href' || theirs.query === own.query);
  };
  return (Object.keys(HOLDERS) as Hook[]).filter((hook) => own[hook] && !queryAll(HOLDERS[hook]).some((other) => shares(other, hook)));
}
