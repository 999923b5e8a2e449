export type Callable = (this: unknown, ...args: unknown[]) => unknown;

/** Has a method of the page's go through `apply`. It keeps its name, and still looks native. */
export function wrap(owner: object, name: string, apply: (original: Callable, self: unknown, args: unknown[]) => unknown): void {
  const methods = owner as Record<string, Callable>;
  methods[name] = new Proxy(methods[name], { apply });
}
