import {
  AutoComplete, Cascader, Checkbox, ColorPicker, DatePicker, Form, Input, InputNumber, Mentions, Radio, Rate, Segmented, Select, Slider,
  Switch, TimePicker, TreeSelect,
} from 'antd';
import { useState } from 'react';
import { flushSync } from 'react-dom';
import { createRoot } from 'react-dom/client';
import { fruits, gallery, kinds, labels, places, rooms, same, search, sizes } from './page.js';
import { as } from './react.jsx';

/** Draws a control in a Form, whose store is the model. */
const field = (control, { format = (value) => value, ...item } = {}) => (section, label, id) => {
  let form;
  function Case() {
    [form] = Form.useForm();
    return <Form form={form} layout="vertical"><Form.Item name={id} label={label} {...item}>{control}</Form.Item></Form>;
  }
  flushSync(() => createRoot(section).render(<Case />));
  return () => format(form.getFieldValue(id));
};

function Remote(props) {
  const [found, setFound] = useState([]);
  return <Select {...props} options={found} showSearch={{ filterOption: false, onSearch: (typed) => search(typed).then(setFound) }} />;
}

const byLabel = { optionFilterProp: 'label' };
const ticked = { valuePropName: 'checked', initialValue: false };
const day = { format: as('YYYY-MM-DD') };
const suggestions = labels(fruits).map((value) => ({ value }));
const dollars = { formatter: (value) => `$ ${value}`.replace(/\B(?=(\d{3})+\b)/g, ','), parser: (typed) => typed.replace(/[$, ]/g, '') };

gallery([
  ['text', kinds.text, field(<Input allowClear />)],
  ['password', kinds.password, field(<Input.Password />)],
  ['textarea', kinds.textarea, field(<Input.TextArea autoSize showCount />)],
  ['mentions', ['Comment', same('Ask @Mango today', 'Thanks @Plum')], field(<Mentions options={suggestions} />)],
  ['number', kinds.number, field(<InputNumber min={0} max={100} />)],
  ['number-formatted', kinds.money, field(<InputNumber {...dollars} />)],
  ['one-time-code', kinds.code, field(<Input.OTP />)],
  ['date', kinds.date, field(<DatePicker />, day)],
  ['date-formatted', kinds.date, field(<DatePicker format="DD/MM/YYYY" />, day)],
  ['date-time', kinds.datetime, field(<DatePicker showTime format="YYYY-MM-DD HH:mm" />, { format: as('YYYY-MM-DD HH:mm') })],
  ['date-range', kinds.dates, field(<DatePicker.RangePicker />, day)],
  ['time', kinds.time, field(<TimePicker format="HH:mm" />, { format: as('HH:mm') })],
  ['month', kinds.month, field(<DatePicker picker="month" />, { format: as('YYYY-MM') })],
  ['checkbox', kinds.checkbox, field(<Checkbox />, ticked)],
  ['checkbox-group', kinds.checkboxes, field(<Checkbox.Group options={sizes} />)],
  ['switch', kinds.switch, field(<Switch />, ticked)],
  ['radio', kinds.radio, field(<Radio.Group options={sizes} />)],
  ['radio-buttons', kinds.radio, field(<Radio.Group options={sizes} optionType="button" />)],
  ['segmented', kinds.radio, field(<Segmented options={sizes} />, { initialValue: 'medium' })],
  ['rating', kinds.rating, field(<Rate />)],
  ['select', kinds.select, field(<Select options={fruits} />)],
  ['select-search', kinds.select, field(<Select options={fruits} showSearch={byLabel} />)],
  ['select-multiple', kinds.multiple, field(<Select options={fruits} mode="multiple" showSearch={byLabel} />)],
  ['select-virtual', kinds.virtual, field(<Select options={rooms} showSearch={byLabel} />)],
  ['select-remote', kinds.select, field(<Remote />)],
  ['autocomplete', kinds.suggest, field(<AutoComplete options={suggestions} showSearch={{ filterOption: true }} />)],
  ['tags', kinds.tags, field(<Select mode="tags" />)],
  ['cascader', kinds.cascader, field(<Cascader options={places} />)],
  ['tree-select', kinds.tree, field(<TreeSelect treeData={places} showSearch={{ treeNodeFilterProp: 'label' }} />)],
  ['slider', kinds.slider, field(<Slider />, { initialValue: 20 })],
  ['slider-range', kinds.range, field(<Slider range />, { initialValue: [10, 50] })],
  ['colour', kinds.colour, field(<ColorPicker showText />, { format: (colour) => colour?.toHexString() })],
]);
