import { javascript } from '@codemirror/lang-javascript';
import { Editor } from '@tiptap/core';
import StarterKit from '@tiptap/starter-kit';
import { Terminal } from '@xterm/xterm';
import '@xterm/xterm/css/xterm.css';
import ace from 'ace-builds';
import 'ace-builds/src-noconflict/mode-javascript.js';
import { AllCommunityModule, createGrid } from 'ag-grid-community';
import { basicSetup, EditorView } from 'codemirror';
import CodeMirror from 'codemirror5';
import 'codemirror5/addon/edit/closebrackets.js';
import 'codemirror5/lib/codemirror.css';
import 'codemirror5/mode/javascript/javascript.js';
import Quill from 'quill';
import 'quill/dist/quill.snow.css';
import { gallery, kinds, same } from './page.js';

const code = ['Script', same(
  'function greet(names) {\n  for (const name of names) {\n    log("Hello, " + name, [1, 2]);\n  }\n}',
  "const limits = {\n    low: (1 + 2),\n    unit: 'kg',\n};",
)];
const prose = ['Message', same('Dear Maria,\nThe "blue" parts (all 12) are here.', 'Steps:\n1. Open [the box]\n  then don\'t shake it')];

/** Draws an editor under a caption. start gets its element and its label, and gives the reader. */
const editor = (start) => (section, label) => {
  section.innerHTML = `<span class="caption">${label}</span><div class="editor"></div>`;
  return start(section.lastElementChild, label);
};

/** For the editors that load their own parts, from where they are installed. */
const load = (path) => new Promise((onload, onerror) => {
  document.head.append(Object.assign(document.createElement('script'), { src: `/node_modules/${path}`, onload, onerror }));
});

// Rich editors keep a run of spaces by making some of them unbreakable.
const spaces = (text) => text.replaceAll('\u00a0', ' ');

/** The model is the line that a shell would have been sent so far. */
function terminal(box) {
  const screen = new Terminal({ rows: 7, cols: 58 });
  let line = '';
  screen.open(box);
  screen.write('$ ');
  screen.onData((keys) => {
    // eslint-disable-next-line no-control-regex -- Keys such as arrows come as escape sequences.
    for (const key of keys.replace(/\x1b\[[\d;]*./g, '')) {
      if (key === '\x7f') line = line.slice(0, -1);
      else if ('\x03\x15'.includes(key)) line = '';
      else if (key >= ' ') line += key;
    }
    screen.write(`\r\x1b[K$ ${line}`);
  });
  return () => line;
}

const grid = (value) => editor((box, label) => {
  const settings = { columnDefs: [{ field: 'value', headerName: label, editable: true, flex: 1 }], rowData: [{ value }] };
  const api = createGrid(box, settings, { modules: [AllCommunityModule] });
  return () => api.getDisplayedRowAtIndex(0).data.value;
});

// A section's id becomes a global, so none is that of an editor's own global.
gallery([
  ['codemirror5', code, editor((box, screenReaderLabel) => {
    const view = CodeMirror(box, { mode: 'javascript', lineNumbers: true, autoCloseBrackets: true, screenReaderLabel });
    view.setSize(null, '100%');
    return () => view.getValue();
  })],
  ['codemirror6', code, editor((parent, label) => {
    const named = EditorView.contentAttributes.of({ 'aria-label': label });
    const view = new EditorView({ parent, extensions: [basicSetup, javascript(), named] });
    return () => view.state.doc.toString();
  })],
  ['ace-editor', code, editor((box, textInputAriaLabel) => {
    const view = ace.edit(box, { mode: 'ace/mode/javascript', useWorker: false, textInputAriaLabel });
    return () => view.getValue();
  })],
  ['xterm', ['Terminal', same('ls -l "my files"', 'echo $(date) | wc')], editor(terminal)],
  ['quill', prose, editor((box) => {
    const view = new Quill(box, { theme: 'snow' });
    return () => spaces(view.getText()).replace(/\n$/, '');
  })],
  ['tiptap', prose, editor((element) => {
    const view = new Editor({ element, extensions: [StarterKit] });
    return () => spaces(view.getText({ blockSeparator: '\n' }));
  })],
  ['tinymce-editor', prose, editor(async (target) => {
    await load('tinymce/tinymce.min.js');
    const [view] = await window.tinymce.init({ target, license_key: 'gpl', promotion: false, branding: false, height: 260 });
    return () => spaces(view.getContent({ format: 'text' })).replaceAll('\n\n', '\n');
  })],
  ['grid-text', kinds.text, grid('Kenji Mori')],
  ['grid-number', kinds.number, grid(3)],
  ['monaco-editor', code, editor(async (box, ariaLabel) => {
    await load('monaco-editor/min/vs/loader.js');
    window.require.config({ paths: { vs: '/node_modules/monaco-editor/min/vs' } });
    await new Promise((resolve, reject) => window.require(['vs/editor/editor.main'], resolve, reject));
    const view = window.monaco.editor.create(box, { language: 'javascript', minimap: { enabled: false }, ariaLabel });
    return () => view.getValue();
  })],
]);
