import $, { optionTags } from './jquery.js';
import 'fomantic-ui-css/semantic.js';
import 'fomantic-ui-css/semantic.css';
import dayjs from 'dayjs';
import { fruits, gallery, kinds, labels, rooms, search, sizes } from './page.js';

/** Draws markup under a label, with ID for the control's id. start gets its first element, and gives the reader. */
const field = (markup, start) => (section, label, id) => {
  section.innerHTML = `<div class="ui form"><div class="field"><label for="${id}">${label}</label>${markup.replace('ID', id)}</div></div>`;
  return start($(section).find('label').first().next());
};

const plain = (markup) => field(markup, (control) => () => control.find(':input').addBack(':input').val());

const dropdown = (markup, settings) => field(markup, (control) => {
  const widget = control.dropdown(settings).closest('.ui.dropdown');
  return () => widget.dropdown('get value');
});
const select = (classes, list, more = '') =>
  dropdown(`<select id="ID" class="ui fluid ${classes} dropdown" ${more}><option value="">Choose</option>${optionTags(list)}</select>`);
const menu = (classes, list, settings) => dropdown(`<div class="ui fluid ${classes} selection dropdown">
  <input type="hidden" id="ID"><i class="dropdown icon"></i><div class="default text">Choose</div>
  <div class="menu">${list.map(({ value, label }) => `<div class="item" data-value="${value}">${label}</div>`).join('')}</div>
</div>`, settings);
const server = { responseAsync: async ({ urlData }, answer) => answer({
  success: true, results: (await search(urlData.query)).map(({ value, label }) => ({ value, name: label })),
}) };

const dateBox = (attributes) =>
  `<div class="ui calendar"><div class="ui input left icon"><i class="calendar icon"></i><input ${attributes}></div></div>`;
const dateOf = (box, pattern) => box.calendar('get date') && dayjs(box.calendar('get date')).format(pattern);
const calendar = (type, pattern) => field(dateBox('id="ID"'), (box) => {
  box.calendar({ type });
  return () => dateOf(box, pattern);
});

const checkbox = (style) => (section, label, id) => {
  section.innerHTML = `<div class="ui ${style} checkbox"><input type="checkbox" id="${id}"><label for="${id}">${label}</label></div>`;
  const box = $(section).children().checkbox();
  return () => box.checkbox('is checked');
};

const group = (type) => field(`<div class="inline fields">${sizes.map(({ value, label }) => `<div class="field">
  <div class="ui ${type} checkbox"><input type="${type}" name="${type}" value="${value}"><label>${label}</label></div>
</div>`).join('')}</div>`, (fields) => {
  const boxes = fields.find('.ui.checkbox').checkbox().get().map((box) => $(box));
  return () => boxes.filter((box) => box.checkbox('is checked')).map((box) => box.find('input').val());
});

gallery([
  ['text', kinds.text, plain('<input id="ID">')],
  ['labelled', kinds.money, plain('<div class="ui labeled input"><div class="ui label">$</div><input id="ID"></div>')],
  ['textarea', kinds.textarea, plain('<textarea id="ID" rows="2"></textarea>')],
  ['date', kinds.date, calendar('date', 'YYYY-MM-DD')],
  ['date-time', kinds.datetime, calendar('datetime', 'YYYY-MM-DD HH:mm')],
  ['time', kinds.time, calendar('time', 'HH:mm')],
  ['month', kinds.month, calendar('month', 'YYYY-MM')],
  ['year', kinds.year, calendar('year', 'YYYY')],
  ['date-range', kinds.dates, field(`<div>${dateBox('id="ID" placeholder="From"')}${dateBox('placeholder="To"')}</div>`, (both) => {
    const from = both.children().first(), to = from.next();
    from.calendar({ type: 'date', endCalendar: to });
    to.calendar({ type: 'date', startCalendar: from });
    return () => [from, to].map((box) => dateOf(box, 'YYYY-MM-DD'));
  })],
  ['checkbox', kinds.checkbox, checkbox('')],
  ['checkbox-group', kinds.checkboxes, group('checkbox')],
  ['switch', kinds.switch, checkbox('toggle')],
  ['radio', kinds.radio, group('radio')],
  ['rating', kinds.rating, field('<div class="ui yellow rating" data-icon="star" data-max-rating="5"></div>', (stars) => {
    stars.rating();
    return () => stars.rating('get rating');
  })],
  ['select', kinds.select, select('', fruits)],
  ['select-menu', kinds.select, menu('clearable', fruits)],
  ['select-search', kinds.select, select('search', fruits)],
  ['select-multiple', kinds.multiple, select('', fruits, 'multiple')],
  ['select-multiple-search', kinds.multiple, menu('multiple search', fruits)],
  ['select-long', kinds.virtual, select('search', rooms)],
  ['select-remote', kinds.select, menu('search', [], { apiSettings: server, saveRemoteData: false })],
  ['tags', kinds.tags, menu('multiple search', [], { allowAdditions: true })],
  ['autocomplete', kinds.suggest, field('<div class="ui search"><input id="ID" class="prompt"><div class="results"></div></div>', (box) => {
    box.search({ source: labels(fruits).map((title) => ({ title })) });
    return () => box.search('get value');
  })],
  ['slider', kinds.slider, field('<div class="ui slider"></div>', (track) => {
    track.slider({ min: 0, max: 100, start: 20 });
    return () => track.slider('get value');
  })],
  ['slider-range', kinds.range, field('<div class="ui range slider"></div>', (track) => {
    const readout = track.after('<p>From 10 to 50</p>').next();
    track.slider({ min: 0, max: 100, start: 10, end: 50, onChange: (_, from, to) => readout.text(`From ${from} to ${to}`) });
    return () => ['first', 'second'].map((thumb) => track.slider('get thumbValue', thumb));
  })],
]);
