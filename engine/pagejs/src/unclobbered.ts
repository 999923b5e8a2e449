// The build passes whatever may be a form through `unclobbered` before one of its properties is used: see build/pagejs.mjs.

/** Named fields shadow a form's properties on the form itself, so its prototype has the real ones. */
const WITHOUT_FIELDS: ProxyHandler<HTMLFormElement> = {
  get(form, key) {
    const value: unknown = Reflect.get(Object.getPrototypeOf(form), key, form);
    return typeof value === 'function' ? value.bind(form) : value;
  },
  set: (form, key, value) => Reflect.set(Object.getPrototypeOf(form), key, value, form),
  has: (form, key) => key in Object.getPrototypeOf(form),
};

/** A view of a form that has only the DOM's properties. Any other value is returned as it is. */
export function unclobbered<T>(value: T): T {
  // Unlike instanceof, the tag also tells a form of another window.
  const isForm = (value as { [Symbol.toStringTag]?: string } | undefined)?.[Symbol.toStringTag] === 'HTMLFormElement';
  return isForm ? (new Proxy(value as HTMLFormElement, WITHOUT_FIELDS) as T) : value;
}
