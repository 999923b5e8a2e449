// Other values for the step at which a run has paused, such as a name that was mistyped.
import { useState } from 'preact/hooks';
import { Dialog } from '../parts/basics';
import { Field } from '../parts/forms';
import type { Values, Variable } from './model';
import { labelOf } from './words';

export function Correction({ variables, correct }: { variables: Variable[]; correct(vars: Values): void }) {
  const [vars, setVars] = useState<Record<string, string>>();
  if (!variables.length) return null;
  const submit = (event: Event) => {
    event.preventDefault();
    correct(Object.fromEntries(Object.entries(vars ?? {}).filter(([, value]) => value)));
    setVars(undefined);
  };
  return (
    <>
      <button onClick={() => setVars({})}>Use another value</button>
      {vars && (
        <Dialog title="Use another value" onClose={() => setVars(undefined)}>
          <form class="stack" onSubmit={submit}>
            {variables.map((variable) => (
              <Field
                key={variable.name}
                label={labelOf(variable)}
                value={vars[variable.name] ?? ''}
                options={variable.options}
                onChange={(value) => setVars({ ...vars, [variable.name]: value })}
              />
            ))}
            <p class="note">This is for this run only. A field that you leave empty keeps its value.</p>
            <div class="bar end"><button class="primary">Go on with it</button></div>
          </form>
        </Dialog>
      )}
    </>
  );
}
