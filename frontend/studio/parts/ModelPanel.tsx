// Sets up the AI model that fills in forms and answers in the chat.
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import type { Actions } from '../../common/actions';
import { call, type Refusal, type Result } from '../../common/api';
import { useAttempt, useLive } from '../live';
import { Choice, Panel, Problem, Row } from './basics';
import { Field, FormDialog } from './forms';
import { Explanation } from './Problem';

type Provider = Exclude<Actions['set_model']['params']['provider'], 'none'>;

const PROVIDERS: Record<Provider, string> = {
  openai: 'OpenAI', anthropic: 'Anthropic', gemini: 'Google Gemini', deepseek: 'DeepSeek', openrouter: 'OpenRouter',
  ollama: 'Ollama, on this computer', lmstudio: 'LM Studio, on this computer', llamacpp: 'llama.cpp, on this computer', 'openai-compatible': 'Another service',
};
const isLocal = (provider: Provider) => PROVIDERS[provider].endsWith('this computer');

const WAITING = 'Waiting for the model…';

/** The daemon's advice sends the person to these very settings. */
function fromHere(error: Refusal): never {
  throw Object.assign(error, { hint: error.hint.replace(' under Settings in Studio', '') });
}

interface DialogProps {
  /** The model has answered. */
  onWorks?(verdict: string): void;
  onClose(): void;
}

/** It stays open until the model has answered, so that a wrong key is mended where it was typed. */
function ModelForm({ now, onWorks, onClose }: DialogProps & { now: Result<'get_model'> }) {
  const blank = { name: '', base_url: '', api_key: '' };
  const [draft, setDraft] = useState({ ...blank, provider: (now.provider === 'none' ? 'openai' : now.provider) as Provider, name: now.name, base_url: now.base_url });
  const [offered, setOffered] = useState<string[]>();
  const listing = useAttempt();
  const { provider, name, base_url, api_key } = draft;
  const edit = (changes: Partial<typeof draft>) => setDraft({ ...draft, ...changes });
  const address = <Field label="Address" value={base_url} placeholder="https://example.com/v1" required={provider === 'openai-compatible'} onChange={(base_url) => edit({ base_url })} />;
  const keyNote = now.key_from && provider === now.provider ? 'Leave it empty to go on with the one that is kept.' : 'You get one on the service’s website, under “API keys”. It is kept safely on this computer.';
  // The test goes on after Cancel, so saving is a step of its own.
  const isOpen = useRef(true);
  useLayoutEffect(() => () => void (isOpen.current = false), []);
  const testAndSave = async () => {
    const { message } = await call('test_model', draft).catch(fromHere);
    if (!isOpen.current) return;
    await call('set_model', draft);
    onWorks?.(message);
  };
  return (
    <FormDialog title="Set up an AI model" button="Test and save" waiting={WAITING} onSubmit={testAndSave} onClose={onClose}>
      {now.problem && <div class="note"><Explanation error={{ code: 'BAD_REQUEST', message: now.problem }} /></div>}
      <Row title="Service">
        <Choice<Provider> label="Service" value={provider} options={PROVIDERS} onChange={(provider) => (edit({ ...blank, provider }), setOffered(undefined))} />
      </Row>
      {provider === 'openai-compatible' && address}
      {!isLocal(provider) && <Field label="Key" type="password" value={api_key} note={keyNote} onChange={(api_key) => edit({ api_key })} />}
      <Field label="Model" value={name} required onChange={(name) => edit({ name })}>
        <button type="button" aria-disabled={listing.busy} onClick={() => listing.run(async () => setOffered((await call('list_models', { provider, base_url, api_key }).catch(fromHere)).models))}>Show the choices</button>
      </Field>
      {offered && <Choice label="Models on offer" value={offered.includes(name) ? name : ''} options={{ '': offered.length ? 'Choose a model' : 'It has no models yet', ...Object.fromEntries(offered.map((one) => [one, one])) }} onChange={(name) => edit({ name })} />}
      <Problem error={listing.error} />
      {provider !== 'openai-compatible' && <details open={!!now.base_url}><summary>Use another address</summary>{address}</details>}
      <p class="note">{isLocal(provider) && !base_url ? 'Nothing leaves this computer.' : 'Your messages, the pages that the assistant reads and the questions of forms are sent to this service.'}</p>
    </FormDialog>
  );
}

export function ModelDialog(props: DialogProps) {
  const { value: now, error } = useLive(() => call('get_model', {}));
  return now ? <ModelForm now={now} {...props} /> : <Problem error={error} />;
}

export function ModelPanel({ onChange }: { onChange?(): void }) {
  const { value: now, error, refresh } = useLive(() => call('get_model', {}), { every: 5000 });
  const [editing, setEditing] = useState(false);
  const [removing, setRemoving] = useState(false);
  const [verdict, setVerdict] = useState('');
  const attempt = useAttempt();
  const after = (work: () => Promise<string>) => (setVerdict(''), attempt.run(async () => setVerdict(await work())));
  const changed = () => refresh().then(onChange);
  const test = () => after(async () => (await call('test_model', {}).catch(fromHere)).message);
  const remove = () => call('set_model', { provider: 'none' }).then(changed).then(() => setVerdict(''));
  const edit = () => (after(async () => ''), setEditing(true)); // The last verdict is not about what is entered next.
  const none = now?.problem ? 'Not known, since its setting cannot be read' : 'None';
  const isSet = now && now.provider !== 'none';
  return (
    <Panel title="AI model" note="It answers in the chat, and helps with questions in forms. Nothing is sent to a model until you set one up.">
      {now && (
        <Row title={isSet ? now.name : none} note={isSet && PROVIDERS[now.provider as Provider]}>
          {isSet && <button aria-disabled={attempt.busy} onClick={test}>Test</button>}
          {isSet && <button onClick={() => setRemoving(true)}>Remove</button>}
          <button class={isSet ? '' : 'primary'} onClick={edit}>{isSet ? 'Change' : 'Set up a model'}</button>
        </Row>
      )}
      {(attempt.busy || verdict) && <p class="note" role="status">{verdict || WAITING}</p>}
      <Problem error={attempt.error ?? error ?? (now?.problem ? { code: 'BAD_REQUEST', message: now.problem } : undefined)} />
      {removing && (
        <FormDialog title={`Remove “${now?.name}”?`} button="Remove it" onSubmit={remove} onClose={() => setRemoving(false)}>
          <p>Its key is forgotten too, and the assistant has no model until you set one up again.</p>
        </FormDialog>
      )}
      {editing && <ModelDialog onWorks={setVerdict} onClose={() => (setEditing(false), changed())} />}
    </Panel>
  );
}
