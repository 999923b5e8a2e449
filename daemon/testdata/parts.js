// A page made of real parts from npm. The test bundles it.
import '@shoelace-style/shoelace/dist/themes/light.css';
import '@shoelace-style/shoelace/dist/components/button/button.js';
import '@shoelace-style/shoelace/dist/components/checkbox/checkbox.js';
import '@shoelace-style/shoelace/dist/components/dialog/dialog.js';
import '@shoelace-style/shoelace/dist/components/input/input.js';
import '@shoelace-style/shoelace/dist/components/option/option.js';
import '@shoelace-style/shoelace/dist/components/select/select.js';
import { baseKeymap } from 'prosemirror-commands';
import { keymap } from 'prosemirror-keymap';
import { schema } from 'prosemirror-schema-basic';
import { EditorState } from 'prosemirror-state';
import { EditorView } from 'prosemirror-view';
import 'prosemirror-view/style/prosemirror.css';
import { createElement as h, useEffect, useState } from 'react';
import { createRoot } from 'react-dom/client';
import { createApp } from 'vue/dist/vue.esm-bundler.js';

const mount = () => document.body.appendChild(document.createElement('div'));

function ReactForm() {
  const [name, setName] = useState('');
  const [day, setDay] = useState('');
  const [sent, setSent] = useState('');
  const [hint, setHint] = useState('');
  const [ticks, setTicks] = useState(0);
  useEffect(() => void setInterval(() => setTicks((n) => n + 1), 40), []);
  useEffect(() => {
    // As on a busy machine, a tick and the hint fall due together, and React renders them as one.
    setTimeout(() => { for (const until = performance.now() + 60; performance.now() < until; ); }, 299);
    const timer = setTimeout(() => setHint(name && `Looked up ${name}`), 300);
    return () => clearTimeout(timer);
  }, [name]);
  const submit = (event) => {
    event.preventDefault();
    setSent(`React got ${name} ${day}`);
  };
  return h('form', { onSubmit: submit },
    h('input', { 'aria-label': 'React name', value: name, onChange: (event) => setName(event.target.value) }),
    h('input', { 'aria-label': 'React day', type: 'date', value: day, onChange: (event) => setDay(event.target.value) }),
    h('button', { disabled: !name }, 'React submit'),
    h('div', { onClick: () => setSent('React div') }, 'Plain div'),
    h('p', null, sent), h('p', null, hint), h('p', null, `Ticks ${ticks}`));
}
createRoot(mount()).render(h(ReactForm));

createApp({
  data: () => ({ name: '', size: 'S', gift: false }),
  template: `<label>Vue name <input v-model="name"></label><label>Vue size <select v-model="size"><option>S</option><option>L</option></select></label>
    <label><input type="checkbox" v-model="gift">Vue gift</label><p>Vue has {{ name }} {{ size }} {{ gift }}</p>`,
}).mount(mount());

window.editor = new EditorView(mount(), { attributes: { 'aria-label': 'Story' }, state: EditorState.create({ schema, plugins: [keymap(baseKeymap)] }) });

mount().innerHTML = `<sl-input label="Town"></sl-input><sl-checkbox>Remember</sl-checkbox>
  <sl-select label="Pet"><sl-option value="cat">Cat</sl-option><sl-option value="dog">Dog</sl-option></sl-select>
  <sl-button onclick="this.nextElementSibling.show()">Review</sl-button><sl-dialog label="Sure?"><sl-button onclick="this.parentElement.hide()">Confirm</sl-button></sl-dialog>`;
