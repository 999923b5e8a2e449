import ElementPlus from 'element-plus';
import 'element-plus/dist/index.css';
import { createApp, ref } from 'vue/dist/vue.esm-bundler.js';
import { fruits, gallery, kinds, places, rooms, same, search, sizes } from './page.js';

/** Draws a component in a form. Its v-model is the model. */
const field = (tag, attributes = '', initial = undefined, inside = '') => (section, label) => {
  const value = ref(initial), found = ref([]);
  const helpers = {
    remote: async (typed) => (found.value = await search(typed)),
    suggest: async (typed, answer) => answer(await search(typed)),
    dollars: (amount) => `$ ${amount}`.replace(/\B(?=(\d{3})+\b)/g, ','),
    amount: (typed) => typed.replace(/[$, ]/g, ''),
  };
  createApp({
    setup: () => ({ value, found, label, fruits, sizes, rooms, places, ...helpers }),
    template: `<el-form label-position="top" @submit.prevent>
      <el-form-item :label="label"><el-${tag} v-model="value" ${attributes}>${inside}</el-${tag}></el-form-item>
    </el-form>`,
  }).use(ElementPlus).mount(section);
  return () => value.value;
};

const each = (tag, list) => `<el-${tag} v-for="o in ${list}" :key="o.value" :value="o.value" :label="o.label" />`;
const date = (type, format, more = '') => field('date-picker', `type="${type}" value-format="${format}" ${more}`);

gallery([
  ['text', kinds.text, field('input', 'clearable', '')],
  ['password', kinds.password, field('input', 'type="password" show-password', '')],
  ['textarea', kinds.textarea, field('input', 'type="textarea" autosize', '')],
  ['mention', ['Comment', same('Ask @mango today', 'Thanks @plum')], field('mention', ':options="fruits"', '')],
  ['number', kinds.number, field('input-number', ':min="0" :max="100"', 1)],
  ['masked', kinds.money, field('input', ':formatter="dollars" :parser="amount"', '')],
  ['one-time-code', kinds.code, field('input-otp', '', '')],
  ['date', kinds.date, date('date', 'YYYY-MM-DD')],
  ['date-formatted', kinds.date, date('date', 'YYYY-MM-DD', 'format="DD/MM/YYYY" placeholder="DD/MM/YYYY"')],
  ['date-time', kinds.datetime, date('datetime', 'YYYY-MM-DD HH:mm', 'format="YYYY-MM-DD HH:mm"')],
  ['date-range', kinds.dates, date('daterange', 'YYYY-MM-DD', 'start-placeholder="From" end-placeholder="To"')],
  ['month', kinds.month, date('month', 'YYYY-MM')],
  ['time', kinds.time, field('time-picker', 'format="HH:mm" value-format="HH:mm"')],
  ['time-select', kinds.time, field('time-select', 'start="08:00" step="00:15" end="18:00"')],
  ['checkbox', kinds.checkbox, field('checkbox', '', false)],
  ['checkbox-group', kinds.checkboxes, field('checkbox-group', '', [], each('checkbox', 'sizes'))],
  ['switch', kinds.switch, field('switch', '', false)],
  ['radio', kinds.radio, field('radio-group', '', '', each('radio', 'sizes'))],
  ['radio-buttons', kinds.radio, field('radio-group', '', '', each('radio-button', 'sizes'))],
  ['segmented', kinds.radio, field('segmented', ':options="sizes"', 'medium')],
  ['rating', kinds.rating, field('rate', '', 0)],
  ['select', kinds.select, field('select', '', '', each('option', 'fruits'))],
  ['select-search', kinds.select, field('select', 'filterable', '', each('option', 'fruits'))],
  ['select-multiple', kinds.multiple, field('select', 'multiple', [], each('option', 'fruits'))],
  ['select-virtual', kinds.virtual, field('select-v2', 'filterable :options="rooms"')],
  ['select-remote', kinds.select, field('select', 'filterable remote :remote-method="remote"', '', each('option', 'found'))],
  ['autocomplete', kinds.suggest, field('autocomplete', 'value-key="label" :fetch-suggestions="suggest"', '')],
  ['tags', kinds.tags, field('input-tag', '', [])],
  ['cascader', kinds.cascader, field('cascader', ':options="places"')],
  ['tree-select', kinds.tree, field('tree-select', 'filterable :data="places"')],
  ['slider', kinds.slider, field('slider', '', 20)],
  ['slider-range', kinds.range, field('slider', 'range', [10, 50])],
  ['colour', kinds.colour, (section, label) => {
    const read = field('color-picker', '', '#000000')(section, label);
    return () => read()?.toLowerCase();
  }],
]);
