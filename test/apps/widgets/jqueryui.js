// jQuery UI, with two libraries that are often beside it: Select2 and flatpickr.
import $, { optionTags } from './jquery.js';
import 'jquery-ui/dist/jquery-ui.js';
import 'jquery-ui/dist/themes/base/jquery-ui.css';
import dayjs from 'dayjs';
import flatpickr from 'flatpickr';
import 'flatpickr/dist/flatpickr.css';
import addSelect2 from 'select2';
import 'select2/dist/css/select2.css';
import { fruits, gallery, kinds, labels, rooms, search, sizes } from './page.js';

addSelect2(window, $);

/** Draws one element under a label. start gets it, and gives the reader. */
const field = (markup, start) => (section, label, id) => {
  $(section).append(`<label class="caption" for="${id}">${label}</label>`);
  return start($(markup).attr('id', id).appendTo(section));
};

/** Starts a jQuery UI widget, and reads it with one of its methods. */
const widget = (markup, name, settings, method) => field(markup, (element) => {
  element[name](settings);
  return () => (method ? element[name](method) : element.val());
});

const text = (date, pattern = 'YYYY-MM-DD') => date && dayjs(date).format(pattern);
const datepicker = (markup, settings) => field(markup, (element) => {
  element.datepicker(settings);
  return () => text(element.datepicker('getDate'));
});

const group = (type, settings) => (section, label, id) => {
  const boxes = sizes.map((size) => `<label>${size.label}<input type="${type}" name="${id}" value="${size.value}"></label>`);
  const inputs = $(`<fieldset><legend>${label}</legend>${boxes.join('')}</fieldset>`).appendTo(section).find('input');
  inputs.checkboxradio(settings);
  return () => inputs.filter(':checked').get().map((input) => input.value);
};

const select2 = (list, settings = {}) => field(`<select>${optionTags(list)}</select>`, (box) => {
  if (!settings.multiple) box.prepend('<option></option>');
  box.prop('multiple', !!settings.multiple).val(null).select2({ width: '300px', placeholder: 'Choose', ...settings });
  return () => box.select2('data').map((option) => option.id);
});
const server = { delay: 200, transport({ data }, answer) {
  search(data.term ?? '').then((found) => answer({ results: found.map(({ value, label }) => ({ id: value, text: label })) }));
} };

const flat = (settings, pattern) => field('<input>', (input) => {
  const picker = flatpickr(input[0], settings);
  return () => picker.selectedDates.map((date) => text(date, pattern));
});

/** Prints a slider's values after it. The plain slider has no such line, so nobody can tell its value. */
function readOut() {
  const [from, to] = $(this).slider('values');
  $(this).next('p').remove().end().after(`<p>£${from} - £${to}</p>`);
}

gallery([
  ['spinner', kinds.number, widget('<input>', 'spinner', { min: 0, max: 100 }, 'value')],
  ['spinner-decimal', kinds.money, widget('<input>', 'spinner', { step: 0.05 }, 'value')],
  ['date', kinds.date, datepicker('<input>')],
  ['date-menus', kinds.date, datepicker('<input readonly>', { changeMonth: true, changeYear: true, yearRange: '2000:2050' })],
  ['date-inline', kinds.date, datepicker('<div></div>', { defaultDate: new Date(2026, 0, 5) })],
  ['checkbox', kinds.checkbox, field('<input type="checkbox">', (box) => {
    box.checkboxradio().checkboxradio('widget').removeClass('caption');
    return () => box.prop('checked');
  })],
  ['checkbox-group', kinds.checkboxes, group('checkbox')],
  ['radio', kinds.radio, group('radio')],
  ['radio-buttons', kinds.radio, group('radio', { icon: false })],
  ['select', kinds.select, widget(`<select>${optionTags(fruits)}</select>`, 'selectmenu')],
  ['autocomplete', kinds.suggest, widget('<input>', 'autocomplete', { source: labels(fruits) })],
  ['slider', kinds.slider, widget('<div></div>', 'slider', { value: 20 }, 'value')],
  ['slider-range', kinds.range, widget('<div></div>', 'slider', { range: true, values: [10, 50], create: readOut, change: readOut },
    'values')],
  ['select2', kinds.select, select2(fruits)],
  ['select2-multiple', kinds.multiple, select2(fruits, { multiple: true })],
  ['select2-long', kinds.virtual, select2(rooms)],
  ['select2-remote', kinds.select, select2([], { ajax: server, minimumInputLength: 2 })],
  ['select2-tags', kinds.tags, select2([], { multiple: true, tags: true })],
  ['flatpickr', kinds.date, flat({})],
  ['flatpickr-typed', kinds.date, flat({ allowInput: true, altInput: true, altFormat: 'F j, Y' })],
  ['flatpickr-date-time', kinds.datetime, flat({ enableTime: true }, 'YYYY-MM-DD HH:mm')],
  ['flatpickr-time', kinds.time, flat({ enableTime: true, noCalendar: true, time_24hr: true }, 'HH:mm')],
  ['flatpickr-date-range', kinds.dates, flat({ mode: 'range' })],
]);
