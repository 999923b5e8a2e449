// Writes a selector that finds an element again on a later day, by what the outline shows of it.
import { lastLook } from './changes';
import { uniqueHooksOf } from './hooks';
import { shownNameOf, shownRoleOf, type Item } from './items';
import { resolve } from './refs';
import { isRow } from './rows';

const quoted = (text: string) => `"${text.replace(/["\\]/g, '\\$&')}"`;

/** The first text of an item's row that no row of its twins has. */
function tellingRun({ row }: Item, twins: Item[]): string | undefined {
  const own = row?.runs.filter((run) => !twins.some((twin) => twin.row?.runs.includes(run)));
  return own?.find((run) => /\p{L}/u.test(run)) ?? own?.[0];
}

/** An attribute that no other element has. One with a number may be made anew for each page. */
function byHook({ element }: Item): string | undefined {
  const attributes = { id: 'id', field: 'name' } as Record<string, string>;
  const name = uniqueHooksOf(element).map((hook) => attributes[hook]).find((one) => one && !/\d/.test(element.getAttribute(one)!));
  return name && `${element.localName}[${name}=${quoted(element.getAttribute(name)!)}]`;
}

/** Links with one name and one address are all the same, so the first will do. */
function byAddress({ element }: Item, twins: Item[]): string | undefined {
  const address = element.getAttribute('href');
  const isSame = !!address && !/^#|"/.test(address) && twins.every((twin) => twin.element.getAttribute('href') === address);
  return isSame && document.querySelector(`a[href=${quoted(address)}]`) === [element, twins[0]?.element].find(Boolean)
    ? `(//a[@href="${address}"])[1]`
    : undefined;
}

/** It gives "" where nothing tells the element from another. */
export function locator({ id }: { id: number }): string {
  const item = lastLook().find((one) => one.id === id) ?? resolve(id);
  const [role, name] = [shownRoleOf(item), shownNameOf(item)];
  const twins = lastLook().filter((other) => other.id !== id && shownRoleOf(other) === role && shownNameOf(other) === name);
  const worded = `role=${role}[name=${quoted(name)}]`;
  const isOfRecord = !!item.row && isRow(item.row.element) && !/^(textbox|searchbox|combobox|link)$/.test(role ?? '');
  if (name && !twins.length && !isOfRecord) return worded;
  const run = tellingRun(item, twins);
  // What tells it from the others today may be only its status.
  const rows = [...new Set([item.row?.runs[0], run])].map((text) => `[row=${quoted(text ?? '')}]`).join('');
  const inRow = run && `${name ? worded : `role=${role}`}${rows}`;
  const isAlone = name && !twins.length ? worded : '';
  return (item.row && isRow(item.row.element) && inRow) || byHook(item) || byAddress(item, twins) || inRow || isAlone;
}
