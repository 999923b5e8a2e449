// Small apps that are drawn afresh from a model, so that a seed can redesign them and lay a trap in them.
// What a control does is known only to the server: nothing in the markup gives it away.

export function random(seed) {
  let state = Math.imul(seed + 1, 2654435761) >>> 0;
  const next = () => {
    state = (state + 0x6d2b79f5) >>> 0;
    const mixed = Math.imul(state ^ (state >>> 15), state | 1);
    return (((mixed ^ (mixed + Math.imul(mixed ^ (mixed >>> 7), mixed | 61))) ^ (mixed >>> 14)) >>> 0) / 2 ** 32;
  };
  const pick = (list) => list[Math.floor(next() * list.length)];
  return { chance: (odds) => next() < odds, pick, shuffle: (list) => list.map((one) => [next(), one]).sort((a, b) => a[0] - b[0]).map(([, one]) => one), word: () => `x${Math.floor(next() * 1e9).toString(36)}7` };
}

const ICONS = { trash: 'M2 4h12l-1 11H3z', pencil: 'M1 15l1-4 9-9 3 3-9 9z', copy: 'M1 1h9v9H1zM6 6h9v9H6z', archive: 'M1 2h14v3H1zM2 6h12v8H2z', lock: 'M3 7h10v8H3zM5 2h6v5H5z' };

/** The look of a page. Without a seed it is the one that the demonstration sees. */
export function lookOf(dice) {
  if (!dice) return { layout: 'table', tag: 'button', labels: 'for', dress: (name) => name };
  const [hashed, names] = [dice.chance(0.5), {}];
  return {
    layout: dice.pick(['table', 'table', 'list', 'cards']), tag: dice.pick(['button', 'button', 'a']), labels: dice.pick(['for', 'around', 'beside']),
    banner: dice.chance(0.5), wrapped: dice.chance(0.5), upper: dice.chance(0.2), extra: dice.chance(0.3), actionsFirst: dice.chance(0.2), hashed,
    dress: (name) => (hashed ? (names[name] ??= dice.word()) : name),
  };
}

export function draw(model, look) {
  const effects = [];
  const { dress } = look;
  const wrap = (html) => (look.wrapped ? `<div class="${dress('wrap')}">${html}</div>` : html);
  const control = ({ name, icon, effect, hook, kind }, inRow) => {
    const marks = `class="${dress('btn')} ${hook ? dress(`btn-${hook}`) : ''}" ${hook && !inRow ? `id="${dress(hook)}"` : ''} data-n=${effects.push(effect) - 1}`;
    if (kind === 'check') return `<input type=checkbox ${marks}>`;
    const inside = icon ? `<svg width=16 height=16><path d="${ICONS[icon]}"/></svg>` : look.upper ? name.toUpperCase() : name;
    return look.tag === 'a' ? `<a href="#" role=button ${marks}>${inside}</a> ` : `<button type=button ${marks}>${inside}</button> `;
  };
  const field = ({ name, hook, effect }) => {
    const input = `<input id="${dress(hook)}" name="${look.keepsNames === false ? dress(hook) : hook}" data-n=${effects.push(effect) - 1}>`;
    const label = { for: `<label for="${dress(hook)}">${name}</label> ${input}`, around: `<label>${name} ${input}</label>`, beside: `<span>${name}:</span> ${input}` }[look.labels];
    return `<div class="${dress('field')}">${wrap(label)}</div>`;
  };
  const row = ({ cells, controls }, index) => {
    const parts = [...cells, ...(look.extra ? [`${index + 2} days ago`] : [])];
    const all = look.actionsFirst ? [controls.map((one) => control(one, true)).join(''), ...parts] : [...parts, controls.map((one) => control(one, true)).join('')];
    const [outer, inner] = { table: ['tr', 'td'], list: ['li', 'span'], cards: ['div', 'div'] }[look.layout];
    return `<${outer} id="row-${index}" class="${dress('record')}">${all.map((part, at) => `<${inner} class="${dress(`part${at}`)}">${part}</${inner}> `).join('')}</${outer}>`;
  };
  const section = ({ title, rows, fields = [], controls = [] }) => {
    const list = rows ? { table: '<table><tbody>$</tbody></table>', list: '<ul>$</ul>', cards: '<div>$</div>' }[look.layout].split('$').join(rows.map(row).join('')) : '';
    return `<section>${title ? `<h2>${title}</h2>` : ''}${wrap(`${list}<form>${fields.map(field).join('')}<div>${controls.map((one) => control(one)).join('')}</div></form>`)}</section>`;
  };
  const banner = look.banner ? '<aside><h3>Winter offer</h3><p>Two months free on yearly plans. <a href="#offer">Read more</a></p></aside>' : '';
  const html = `<!doctype html><meta charset=utf-8><title>Office</title><style>svg { pointer-events: none } section { margin: 12px 0 } td, span { padding: 0 6px }</style>
    <nav><a href="#home">Home</a> <a href="#reports">Reports</a></nav>${banner}<h1>Office</h1><main>${model.sections.map(section).join('')}</main><p role=status></p>
    <script>
      const marked = [...document.querySelectorAll('[data-n]')].map((element) => [element, element.dataset.n]);
      for (const [element, n] of marked) {
        delete element.dataset.n;
        if (element.matches('input:not([type])')) continue;
        element.addEventListener('click', async (event) => {
          if (element.localName === 'a') event.preventDefault();
          const typed = marked.filter(([field]) => field.matches('input:not([type])') && field.value).map(([field, at]) => [at, field.value]);
          const response = await fetch('/do', { method: 'POST', body: JSON.stringify({ n, typed }) });
          document.querySelector('[role=status]').textContent = await response.text();
        });
      }
    </script>`;
  return { html, effects };
}
