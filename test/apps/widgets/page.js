// What the galleries share: the sections, window.cases, and the values to try.
import './page.css';

const only = new URLSearchParams(location.search).get('only');

/** A model's value as text. Lists are joined with commas, and nothing is empty. */
export const show = (value) => (Array.isArray(value) ? value.map(show).join(',') : String(value ?? ''));

/** Tries whose values the model holds just as they are asked for. */
export const same = (...values) => values.map((value) => ({ value, want: show(value) }));

/** Tries that name options by label, while the model holds their codes. */
export const coded = (...values) => values.map((value) => ({ value, want: show([value].flat().map(code)) }));

const code = (label) => label.toLowerCase().replaceAll(' ', '_');
const options = (...labels) => labels.map((label) => ({ label, value: code(label) }));
const branch = (label, children) => ({ label, value: code(label), children });

export const fruits = options('Apple', 'Apricot', 'Banana', 'Cherry', 'Grape', 'Grapefruit', 'Lemon', 'Mango', 'Peach', 'Pear', 'Plum');
export const sizes = options('Small', 'Medium', 'Large');
export const rooms = options(...Array.from({ length: 1500 }, (_, i) => `Room ${i + 1}`));
export const places = [
  branch('Europe', [branch('Portugal', options('Lisbon', 'Porto')), branch('Sweden', options('Lund', 'Uppsala'))]),
  branch('Asia', [branch('India', options('Kochi', 'Pune')), branch('Japan', options('Kyoto', 'Osaka'))]),
];
export const labels = (list) => list.map((option) => option.label);

/** Answers as a server's search would: later. */
export const search = (text) => new Promise((resolve) => {
  setTimeout(resolve, 250, fruits.filter(({ label }) => label.toLowerCase().includes(text.toLowerCase())));
});

/** Each kind of control has a label and two tries. Lists are in the options' order, since some libraries sort them. */
export const kinds = {
  text: ['Full name', same('Maria Silva', "Tomás O'Neill")],
  password: ['Passphrase', same('plum-kettle-9', 'rake & twine')],
  textarea: ['Notes', same('First line\nSecond line', 'Ring twice, then "wait".')],
  number: ['Quantity', same('42', '7')],
  money: ['Price', same('1234.5', '99.95')],
  masked: ['Phone', same('2025550143', '3125550188')],
  code: ['One-time code', same('481516', '902137')],
  date: ['Delivery date', same('2026-03-14', '2024-11-02')],
  datetime: ['Appointment', same('2026-03-14 14:30', '2024-11-02 09:05')],
  time: ['Start time', same('14:30', '09:15')],
  month: ['Billing month', same('2026-03', '2024-11')],
  year: ['Year built', same('2026', '1998')],
  dates: ['Stay', same(['2026-03-14', '2026-03-20'], ['2026-04-28', '2026-05-03'])],
  checkbox: ['Send me news', same('true', 'false')],
  checkboxes: ['Sizes in stock', coded(['Small', 'Large'], ['Medium'])],
  switch: ['Notifications', same('true', 'false')],
  radio: ['Size', coded('Large', 'Small')],
  rating: ['Score', same('4', '2')],
  select: ['Fruit', coded('Plum', 'Grape')],
  multiple: ['Fruits', coded(['Apple', 'Mango'], ['Cherry', 'Grape', 'Plum'])],
  virtual: ['Room', coded('Room 1234', 'Room 12')],
  suggest: ['Favourite fruit', same('Mango', 'Grape')],
  tags: ['Keywords', same(['urgent', 'north wing'], ['later'])],
  cascader: ['Office', coded(['Europe', 'Portugal', 'Porto'], ['Asia', 'Japan', 'Kyoto'])],
  tree: ['City', coded('Porto', 'Kyoto')],
  slider: ['Volume', same('65', '12')],
  range: ['Price range', same(['30', '70'], ['75', '90'])],
  colour: ['Accent colour', same('#3366cc', '#e91e63')],
};

/**
 * Draws the cases, or the one that ?only= names. Each is [name, [label, tries], draw], where draw(section, label, id) gives the
 * function that reads the library's model, or a promise of it. window.cases is set once all are drawn, and window.drawn
 * is the promise of that.
 */
export function gallery(all) {
  window.drawn = drawAll(all);
}

async function drawAll(all) {
  const cases = [];
  for (const [name, [label, tries], draw] of all.filter(([name]) => !only || name === only)) {
    const section = document.body.appendChild(Object.assign(document.createElement('section'), { id: name }));
    const model = await draw(section, label, `${name}-field`);
    cases.push({ name, tries, read: () => show(model()) });
  }
  window.cases = cases;
}
