import {
  Autocomplete, Checkbox, FormControl, FormControlLabel, FormGroup, FormLabel, InputAdornment, InputLabel, MenuItem, NativeSelect,
  Radio, RadioGroup, Rating, Select, Slider, Switch, TextField, ToggleButton, ToggleButtonGroup,
} from '@mui/material';
import { DateField, DatePicker, DateTimePicker, LocalizationProvider, TimePicker } from '@mui/x-date-pickers';
import { AdapterDayjs } from '@mui/x-date-pickers/AdapterDayjs';
import { useState } from 'react';
import { fruits, gallery, kinds, labels, rooms, search, sizes } from './page.js';
import { as, controlled } from './react.jsx';

const bind = ({ value, set }) => ({ value, onChange: (event) => set(event.target.value) });
const bindSecond = ({ value, set }) => ({ value, onChange: (_, next) => set(next) });
const codes = (chosen) => [chosen].flat().map((option) => option?.value);
const items = fruits.map(({ value, label }) => <MenuItem key={value} value={value}>{label}</MenuItem>);

const text = (props, format) => controlled('', (f) => <TextField fullWidth id={f.id} label={f.label} {...bind(f)} {...props} />, format);

const picker = (Picker, pattern, props) => controlled(null, (f) => (
  <LocalizationProvider dateAdapter={AdapterDayjs}>
    <Picker label={f.label} value={f.value} onChange={f.set} {...props} />
  </LocalizationProvider>
), as(pattern));

const toggle = (Control) => controlled(false, (f) => (
  <FormControlLabel label={f.label} control={<Control checked={f.value} onChange={(_, on) => f.set(on)} />} />
));

const captioned = (initial, render) => controlled(initial, (f) => (
  <FormControl fullWidth><FormLabel id={f.id}>{f.label}</FormLabel>{render(f, { 'aria-labelledby': f.id })}</FormControl>
));

const select = (initial, props) => controlled(initial, (f) => (
  <FormControl fullWidth>
    <InputLabel id={f.id}>{f.label}</InputLabel>
    <Select labelId={f.id} label={f.label} {...bind(f)} {...props}>{items}</Select>
  </FormControl>
));

const Complete = ({ f, ...props }) => (
  <Autocomplete {...bindSecond(f)} renderInput={(input) => <TextField {...input} label={f.label} />} {...props} />
);

function Remote({ f }) {
  const [found, setFound] = useState([]);
  return <Complete f={f} options={found} filterOptions={(all) => all} onInputChange={(_, typed) => search(typed).then(setFound)} />;
}

const digits = (typed) => typed.replace(/\D/g, '').slice(0, 10);
const phone = (typed) => digits(typed).replace(/^(\d{3})(\d{1,3})/, '($1) $2').replace(/( \d{3})(\d)/, '$1-$2');

gallery([
  ['text', kinds.text, text()],
  ['password', kinds.password, text({ type: 'password', variant: 'filled' })],
  ['textarea', kinds.textarea, text({ multiline: true, minRows: 2 })],
  ['number', kinds.number, text({ type: 'number' })],
  ['adorned', kinds.money, text({ slotProps: { input: { startAdornment: <InputAdornment position="start">$</InputAdornment> } } })],
  ['masked', kinds.masked, controlled('', (f) => (
    <TextField label={f.label} value={phone(f.value)} onChange={(event) => f.set(digits(event.target.value))} />
  ))],
  ['date', kinds.date, picker(DatePicker, 'YYYY-MM-DD')],
  ['date-field', kinds.date, picker(DateField, 'YYYY-MM-DD', { format: 'DD.MM.YYYY' })],
  ['date-time', kinds.datetime, picker(DateTimePicker, 'YYYY-MM-DD HH:mm')],
  ['time', kinds.time, picker(TimePicker, 'HH:mm')],
  ['month', kinds.month, picker(DatePicker, 'YYYY-MM', { views: ['year', 'month'] })],
  ['checkbox', kinds.checkbox, toggle(Checkbox)],
  ['checkbox-group', kinds.checkboxes, captioned([], (f, named) => (
    <FormGroup row role="group" {...named}>
      {sizes.map(({ value, label }) => <FormControlLabel key={value} label={label} checked={f.value.includes(value)} control={<Checkbox />}
        onChange={(_, on) => f.set(on ? [...f.value, value] : f.value.filter((other) => other !== value))} />)}
    </FormGroup>
  ))],
  ['switch', kinds.switch, toggle(Switch)],
  ['radio', kinds.radio, captioned('', (f, named) => (
    <RadioGroup row {...named} {...bind(f)}>
      {sizes.map((size) => <FormControlLabel key={size.value} {...size} control={<Radio />} />)}
    </RadioGroup>
  ))],
  ['toggle-buttons', kinds.radio, captioned(null, (f, named) => (
    <ToggleButtonGroup exclusive {...named} {...bindSecond(f)}>
      {sizes.map(({ value, label }) => <ToggleButton key={value} value={value}>{label}</ToggleButton>)}
    </ToggleButtonGroup>
  ))],
  ['rating', kinds.rating, captioned(null, (f) => <Rating sx={{ alignSelf: 'start' }} {...bindSecond(f)} />)],
  ['select', kinds.select, select('')],
  ['select-multiple', kinds.multiple, select([], { multiple: true })],
  ['select-native', kinds.select, controlled('apple', (f) => (
    <FormControl>
      <InputLabel variant="standard" htmlFor={f.id}>{f.label}</InputLabel>
      <NativeSelect id={f.id} {...bind(f)}>{fruits.map((o) => <option key={o.value} value={o.value}>{o.label}</option>)}</NativeSelect>
    </FormControl>
  ))],
  ['autocomplete', kinds.select, controlled(null, (f) => <Complete f={f} options={fruits} />, codes)],
  ['autocomplete-multiple', kinds.multiple, controlled([], (f) => <Complete f={f} multiple options={fruits} />, codes)],
  ['autocomplete-long', kinds.virtual, controlled(null, (f) => <Complete f={f} options={rooms} />, codes)],
  ['autocomplete-remote', kinds.select, controlled(null, (f) => <Remote f={f} />, codes)],
  ['tags', kinds.tags, controlled([], (f) => <Complete f={f} multiple freeSolo options={labels(sizes)} />)],
  ['slider', kinds.slider, captioned(20, (f, named) => <Slider {...named} {...bindSecond(f)} />)],
  ['slider-range', kinds.range, captioned([10, 50], (f, named) => <Slider {...named} {...bindSecond(f)} />)],
]);
