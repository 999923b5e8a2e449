// V8 takes some plain reads for side effects. These give them back to a read-only script, in terms that it accepts.

export function mendReads({ Document, Element }: Window & typeof globalThis): void {
  Document.prototype.getElementById = function (id) {
    for (const element of this.querySelectorAll<HTMLElement>('[id]')) if (element.id === String(id)) return element;
    return null;
  };
  Object.assign(Element.prototype, {
    matches(this: Element, selector: string) {
      return [...(this.parentNode?.querySelectorAll(selector) ?? [])].includes(this);
    },
    closest(this: Element, selector: string): Element | null {
      return this.matches(selector) ? this : (this.parentElement?.closest(selector) ?? null);
    },
  });
}
