// What a person would see of a page, worked out with none of the product's code. Its value is the witness.
Object.freeze({
  documents() {
    const below = (view, x, y) => [{ view, x, y }, ...[...view.document.querySelectorAll('iframe')].flatMap((frame) => {
      const box = frame.getBoundingClientRect();
      const shows = frame.contentDocument?.body && box.width > 3 && this.isOnTop(frame, box);
      return shows ? below(frame.contentWindow, x + box.x + frame.clientLeft, y + box.y + frame.clientTop) : [];
    })];
    return below(window, 0, 0);
  },

  roots(root) {
    return [root, ...[...root.querySelectorAll('*')].flatMap((element) => (element.shadowRoot ? this.roots(element.shadowRoot) : []))];
  },

  isOnTop(element, box) {
    if (box.width < 3 || box.height < 3 || !element.checkVisibility({ opacityProperty: true, visibilityProperty: true })) return false;
    const found = element.getRootNode().elementFromPoint(box.x + Math.min(box.width / 2, 20), box.y + box.height / 2);
    return !!found && element.contains(found);
  },

  /** The pieces of text in view. What a field holds is not among them. */
  texts() {
    return this.documents().flatMap(({ view }) => this.roots(view.document)).flatMap((root) => {
      const texts = [];
      for (const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT); walker.nextNode(); ) {
        const { data, parentElement: holder } = walker.currentNode;
        if (!/[\p{L}\p{N}]{2}/u.test(data) || !holder || holder.isContentEditable ||
          holder.closest('textarea, select, .CodeMirror')) continue;
        const range = new Range();
        range.selectNodeContents(walker.currentNode);
        const [box] = range.getClientRects();
        if (box && holder.clientWidth !== 1 && this.isOnTop(holder, box)) texts.push(data);
      }
      return texts;
    });
  },

  /** How many fields there are, and captions that begin with a text. */
  parts(text) {
    const all = (css) => this.documents().flatMap(({ view }) => [...view.document.querySelectorAll(css)]);
    const captions = all('h1, h2, h3, h4, legend, label').filter((caption) => caption.textContent.trim().startsWith(text));
    return [...captions, ...all(this.fields)].filter((part) => part.checkVisibility()).length;
  },

  /** Tells this document from the next. */
  page: () => ({ born: performance.timeOrigin, url: location.href }),

  /** Where a control is, if it is in view and nothing covers it. */
  boxOf(element) {
    const box = element.getBoundingClientRect?.();
    return box && element.localName !== 'option' && this.isOnTop(element, box) ? [box.x, box.y, box.width, box.height] : null;
  },

  /** What the field with these bounds would send, or null if there is none that says. */
  sent([x, y, width, height]) {
    const isThere = (field, origin) => {
      const box = field.getBoundingClientRect();
      return [box.x + origin.x - x, box.y + origin.y - y, box.width - width, box.height - height].every((gap) => Math.abs(gap) < 2);
    };
    const fieldsIn = (view) => this.roots(view.document).flatMap((root) => [...root.querySelectorAll(this.fields)]);
    const found = this.documents().flatMap((origin) => fieldsIn(origin.view).filter((field) => isThere(field, origin)));
    return found.length === 1 && width > 0 ? this.valueOf(found[0]) : null;
  },

  fields: 'input:not([type=hidden]), textarea, select, [contenteditable=true], [aria-checked]',

  valueOf(field) {
    const editor = field.closest('.CodeMirror')?.CodeMirror ?? field.closest('.ace_editor')?.env.editor;
    if (editor) return editor.getValue();
    if (field.closest('.xterm')) return null;
    if (field.matches('[type=checkbox], [type=radio]')) return String(field.checked);
    if (field.localName === 'select') return [...field.selectedOptions].map((option) => option.label).join(', ');
    if (field.isContentEditable) return field.innerText;
    const sent = field.form && field.name && !field.disabled ? new FormData(field.form).getAll(field.name) : [];
    return field.ariaChecked ?? (sent.length === 1 ? sent[0] : field.value);
  },
});
