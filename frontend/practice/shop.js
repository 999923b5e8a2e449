// @ts-check

/** @param {ParentNode} parent @param {string} css */
const part = (parent, css) => /** @type {HTMLElement} */ (parent.querySelector(css));

for (const form of document.forms) {
  form.addEventListener('submit', (event) => {
    event.preventDefault();
    const note = new FormData(form).get('note');
    const basket = part(document, '#basket');
    const line = document.createElement('li');
    line.textContent = part(form, 'h2').textContent + (note ? `, with the note “${note}”` : '');
    basket.append(line);
    part(document, '#count').textContent = `It holds ${basket.childElementCount} ${basket.childElementCount > 1 ? 'plants' : 'plant'}.`;
    form.reset();
  });
}
