// A stand-in for a chat site, with a real ProseMirror composer and every trap that such pages set.
// The test bundles it, and keeps its conversations.
import { baseKeymap } from 'prosemirror-commands';
import { keymap } from 'prosemirror-keymap';
import { schema } from 'prosemirror-schema-basic';
import { EditorState } from 'prosemirror-state';
import { EditorView } from 'prosemirror-view';

interface Turn {
  key: string;
  prompt: string;
  /** Blocks of HTML, which arrive one by one. */
  answer: string[];
}
interface Conversation {
  id: string;
  title: string;
  turns: Turn[];
  /** Only the search lists it. */
  old: boolean;
}
interface State {
  skin: keyof typeof skins;
  signedIn: boolean;
  conversations: Conversation[];
}

/** In the markup, data-part names what this script fills in or listens to. */
interface Skin {
  path: string;
  form: string;
  editor?: Record<string, string>;
  send: string;
  stop?: string;
  turn(key: string): string;
  finished?: string;
  row?(id: string): string;
  rename?: string;
}

const skins = {
  new: {
    path: '/c/',
    form: '<form data-chatgpt-composer><div data-part=editor></div><span data-part=button></span></form>',
    editor: { 'data-composer-markdown': '' },
    send: '<button type=submit aria-label=Send>↑</button>',
    stop: '<button type=submit aria-label=Stop>■</button>',
    turn: (key) => `<div data-turn-key=${key}><div data-user-message-bubble data-part=prompt></div>
      <div data-chatgpt-search-unit-key=${key}:assistant><div data-markdown-text-style=assistant-message data-part=answer></div></div></div>`,
    finished: '<div class=turn-action-controls><button aria-label=Copy>⧉</button></div>',
    row: (id) => `<div data-sidebar-chatgpt-conversation-key=chatgpt:conversation:${id}><span data-part=title></span><button aria-label=More></button></div>`,
    rename: '<div role=dialog><input aria-label="Chat title"><button>Save</button></div>',
  },
  old: {
    path: '/c/',
    form: '<form><textarea hidden></textarea><div data-part=editor></div><span data-part=button></span></form>',
    editor: { id: 'prompt-textarea' },
    send: '<button data-testid=send-button>↑</button>',
    stop: '<button data-testid=stop-button>■</button>',
    turn: (key) => `<div><article data-testid=conversation-turn-a><div data-message-author-role=user data-message-id=${key} data-part=prompt></div>
      <button data-testid=copy-turn-action-button>⧉</button></article>
      <article data-testid=conversation-turn-b><div data-message-author-role=assistant><div class=markdown data-part=answer></div></div></article></div>`,
    finished: '<button data-testid=copy-turn-action-button>⧉</button>',
    row: (id) => `<a href=/c/${id}><span data-part=title></span><button aria-label=Options></button></a>`,
    rename: '<div><input name=title-editor></div>',
  },
  gemini: {
    path: '/app/',
    form: '<rich-textarea data-part=editor></rich-textarea><span data-part=button></span>',
    editor: { class: 'ql-editor' },
    send: '<button class=send-button>↑</button>',
    stop: '<button class="send-button stop">■</button>',
    turn: () => '<div><user-query data-part=prompt></user-query><model-response><message-content data-part=answer></message-content></model-response></div>',
    finished: '<div class="response-footer complete"></div>',
  },
  doubao: {
    path: '/chat/',
    form: '<div data-part=editor></div><span data-part=button></span>',
    editor: { class: 'tiptap' },
    send: '<div class=send-btn-wrapper>↑</div>',
    turn: () => '<div><div class=md-box-root data-part=prompt></div><div class=md-box-root data-part=answer></div></div>',
  },
  chatglm: {
    path: '/main/detail?cid=',
    form: '<div class=input-box-inner><textarea></textarea></div><span data-part=button></span>',
    send: '<div class=enter>↑</div>',
    stop: '<div class="enter searching">■</div>',
    turn: () => `<div><p data-part=prompt></p><div class=answer-content-wrap><div class=markdown-body data-part=answer></div>
      <div class=advance-thinking><div class=markdown-body>Thinking aloud</div></div></div></div>`,
  },
} satisfies Record<string, Skin>;

const sleep = (ms: number) => new Promise((resolve) => setTimeout(resolve, ms));
const part = (name: string, within: ParentNode = document) => within.querySelector<HTMLElement>(`[data-part=${name}]`)!;
const api = async <T>(path: string, body: object = {}) => (await (await fetch('/api/' + path, { method: 'POST', body: JSON.stringify(body) })).json()) as T;

function add(parent: Element, html: string): HTMLElement {
  parent.insertAdjacentHTML('beforeend', html);
  return parent.lastElementChild as HTMLElement;
}

let state = await api<State>('state');
const skin: Skin = skins[state.skin];
let current = state.conversations.find(({ id }) => location.href.endsWith(skin.path + id))?.id;

document.body.innerHTML = `<style>.ProseMirror { white-space: pre-wrap; border: 1px solid; min-height: 2em } main { max-height: 40vh; overflow: auto }
  nav > * { display: block } nav button { display: none; width: 2em; height: 1em } nav > :hover button { display: inline }</style>
  <nav id=history></nav><main></main>${skin.form}`;
const [sidebar, main] = [document.querySelector('nav')!, document.querySelector('main')!];
const editor = skin.editor && new EditorView(part('editor'), { attributes: skin.editor, state: EditorState.create({ schema, plugins: [keymap({ Enter: () => (void submit(), true) }), keymap(baseKeymap)] }) });
part('button').innerHTML = skin.send;

for (const type of ['click', 'keydown', 'beforeinput', 'input']) addEventListener(type, (event) => event.isTrusted || void api('synthetic'), true);
addEventListener('submit', (event) => event.preventDefault());
part('button').onclick = submit;

/** Old turns leave the page, so their number does not grow. */
function addTurn(key: string): HTMLElement {
  const turn = add(main, skin.turn(key));
  while (main.children.length > 2) main.firstElementChild!.remove();
  return turn;
}

/** The turns are there at once, and their text well after. */
async function open(id: string) {
  current = id;
  history.replaceState(null, '', skin.path + id);
  main.replaceChildren();
  const shown = state.conversations.find((one) => one.id === id)!.turns.map((turn) => ({ turn, element: addTurn(turn.key) }));
  await sleep(2200);
  for (const { turn, element } of shown) {
    part('prompt', element).textContent = turn.prompt;
    part('answer', element).innerHTML = turn.answer.join('');
    if (skin.finished) add(element, skin.finished);
  }
}

function takeDraft(): string {
  const area = document.querySelector('textarea')!;
  const text = editor ? editor.state.doc.content.content.map((line) => line.textContent).join('\n') : area.value;
  if (editor) editor.dispatch(editor.state.tr.delete(0, editor.state.doc.content.size));
  else area.value = '';
  return text;
}

async function submit() {
  const prompt = takeDraft();
  if (!prompt) return;
  const { id, turn, breaks } = await api<{ id: string; turn: Turn; breaks?: boolean }>('send', { id: current, prompt });
  // For a while the answer before is still the last, and nothing shows that another is coming.
  await sleep(1400);
  history.replaceState(null, '', skin.path + (current = id));
  part('button').innerHTML = skin.stop ?? skin.send;
  const element = addTurn(turn.key);
  part('prompt', element).textContent = turn.prompt;
  await sleep(500);
  // The test may hold the answer back, or put a challenge before it.
  if ((await api<{ challenge?: boolean }>('answer')).challenge) return location.reload();
  const [first, ...rest] = turn.answer;
  add(part('answer', element), first);
  await sleep(1600);
  part('button').innerHTML = skin.send;
  if (breaks) return void add(element, '<p role=alert>Something went wrong.</p>');
  // The last of the text comes after Stop has gone.
  await sleep(300);
  for (const block of rest) add(part('answer', element), block);
  if (skin.finished) add(element, skin.finished);
  await refresh();
}

function offerRename(id: string) {
  const menu = add(document.body, '<div role=menu><div role=menuitem>Rename</div><div role=menuitem>Delete</div></div>');
  menu.firstElementChild!.addEventListener('click', () => {
    menu.remove();
    const box = add(document.body, skin.rename!);
    const [field, button] = [box.querySelector('input')!, box.querySelector('button')];
    const save = () => void api('rename', { id, title: field.value }).then(() => box.remove()).then(refresh);
    if (button) button.onclick = save;
    else field.addEventListener('keydown', (event) => event.key === 'Enter' && save());
    field.addEventListener('keydown', (event) => event.key === 'Escape' && box.remove());
  });
}

async function refresh() {
  state = await api<State>('state');
  sidebar.replaceChildren();
  for (const { id, title } of skin.row ? state.conversations.filter((one) => !one.old) : []) {
    const row = add(sidebar, skin.row!(id));
    part('title', row).textContent = title;
    row.onclick = (event) => {
      event.preventDefault();
      if (event.target instanceof HTMLButtonElement) offerRename(id);
      else void open(id);
    };
  }
}

addEventListener('keydown', (event) => {
  if (event.key === 'Escape') document.querySelector('[role=dialog]')?.remove();
  if (event.key.toLowerCase() !== 'k' || !(event.ctrlKey || event.metaKey)) return;
  event.preventDefault();
  const dialog = add(document.body, '<div role=dialog><input aria-label="Search chats"><ol></ol></div>');
  const [field, list] = [dialog.querySelector('input')!, dialog.querySelector('ol')!];
  field.oninput = () => {
    list.replaceChildren();
    for (const { id, title } of state.conversations.filter((one) => JSON.stringify(one).includes(field.value))) {
      const entry = add(list, '<li></li>');
      entry.textContent = title;
      entry.onclick = () => (dialog.remove(), void open(id));
    }
  };
});

if (!state.signedIn) {
  // A visitor gets a composer too, so that proves nothing.
  add(document.body, '<button data-testid=login-button>Log in</button>');
  setInterval(() => void api<State>('state').then((now) => now.signedIn && location.reload()), 200);
}
if (current) void open(current);
else if (location.href.includes(skin.path)) history.replaceState(null, '', '/');
await refresh();
