// Other values for the step at which a run has paused, such as a name that was mistyped.
import { useState } from 'preact/hooks';
import { Dialog } from '../parts/basics';
import { Field } from '../parts/forms';
import { stepsOf } from './edits';
import type { Shown, Values, Variable } from './model';
import { labelOf } from './words';

/** The variables of a step that nothing has gone on with. Only the fields of the form in hand can be filled in again. */
export function correctableAt({ workflow, variables }: Shown, index: number): Variable[] {
  const steps = stepsOf(workflow).slice(0, index + 1);
  const onlyFills = steps.map(({ action, params, outcomes }) => /^(type|select)$/.test(action ?? '') && !params?.submit && !outcomes);
  const past = steps.slice(0, onlyFills.slice(0, index).lastIndexOf(false) + 1);
  const uses = (some: typeof steps, name: string) =>
    some.some(({ params, target }) => JSON.stringify([params, target]).includes(`{{${name}}}`));
  return variables.filter(({ name, secret, file }) => !secret && !file && uses(steps.slice(index), name) && !uses(past, name));
}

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
