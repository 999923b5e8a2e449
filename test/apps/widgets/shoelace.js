import '@shoelace-style/shoelace/dist/shoelace.js';
import '@shoelace-style/shoelace/dist/themes/light.css';
import { fruits, gallery, kinds, rooms, same, sizes } from './page.js';

/** Draws markup, with LABEL for the label. The model is a property of its last element, unless read finds it. */
const field = (markup, read = (element) => element.value) => async (section, label) => {
  section.innerHTML = markup.replaceAll('LABEL', label);
  await section.lastElementChild.updateComplete;
  return () => read(section.lastElementChild);
};

const each = (tag, list) => list.map(({ value, label }) => `<sl-${tag} value="${value}">${label}</sl-${tag}>`).join(' ');
const input = (attributes, read) => field(`<sl-input label="LABEL" ${attributes}></sl-input>`, read);
const select = (attributes, list) => field(`<sl-select label="LABEL" ${attributes}>${each('option', list)}</sl-select>`);
const radios = (tag) => field(`<sl-radio-group label="LABEL">${each(tag, sizes)}</sl-radio-group>`);
const toggle = (tag) => field(`<sl-${tag}>LABEL</sl-${tag}>`, (element) => element.checked);
const captioned = (tag, attributes = '') => field(`<span class="caption">LABEL</span><sl-${tag} label="LABEL" ${attributes}></sl-${tag}>`);

gallery([
  ['text', kinds.text, input('clearable')],
  ['password', kinds.password, input('type="password" password-toggle')],
  ['textarea', kinds.textarea, field('<sl-textarea label="LABEL" resize="auto" rows="2"></sl-textarea>')],
  ['number', kinds.number, input('type="number" min="0" max="100"')],
  ['date', kinds.date, input('type="date"')],
  ['date-time', kinds.datetime, input('type="datetime-local"', (element) => element.value.replace('T', ' '))],
  ['time', kinds.time, input('type="time"')],
  ['checkbox', kinds.checkbox, toggle('checkbox')],
  ['checkbox-group', kinds.checkboxes, field(`<fieldset><legend>LABEL</legend>${each('checkbox', sizes)}</fieldset>`,
    (group) => [...group.children].filter((box) => box.checked).map((box) => box.value))],
  ['switch', kinds.switch, toggle('switch')],
  ['radio', kinds.radio, radios('radio')],
  ['radio-buttons', kinds.radio, radios('radio-button')],
  ['rating', kinds.rating, captioned('rating')],
  ['rating-halves', ['Score', same('3.5', '1.5')], captioned('rating', 'precision="0.5"')],
  ['select', kinds.select, select('clearable', fruits)],
  ['select-multiple', kinds.multiple, select('multiple', fruits)],
  ['select-long', kinds.virtual, select('', rooms)],
  ['slider', kinds.slider, field('<sl-range label="LABEL" value="20"></sl-range>')],
  ['colour', kinds.colour, captioned('color-picker', 'value="#000000"')],
  ['colour-inline', kinds.colour, captioned('color-picker', 'value="#000000" inline')],
]);
