import { useState } from 'preact/hooks';

/** A choice that outlasts the window or, in sessionStorage, only a change of screen. */
export function useKept<T extends string>(name: string, usual: T, storage = localStorage): [T, (value: T) => void] {
  const key = `chat.v1.${name}`;
  const [value, setValue] = useState((storage.getItem(key) as T | null) ?? usual);
  return [value, (next) => (storage.setItem(key, next), setValue(next))];
}
