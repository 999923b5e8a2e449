// The fields for a workflow's variables, for a run or for a schedule.
import { useState } from 'preact/hooks';
import { useAttempt } from '../live';
import { Problem } from '../parts/basics';
import { Field, FileButton, Tick } from '../parts/forms';
import { keepSecret, pathOf, type Shown, type Values, type Variable } from './model';
import { labelOf } from './words';

interface Form {
  shown: Shown;
  site: string;
  /** A schedule has nobody to type a secret, so it keeps each. */
  unattended?: boolean;
}

export const isKept = ({ shown, site }: Form, { name }: Variable) => shown.secrets[name] === site;

export function useValues(form: Form, initial: Values = {}) {
  const [typed, setTyped] = useState(new Map(Object.entries(initial)));
  const [keep, setKeep] = useState(!!form.unattended);
  const valueOf = ({ name, default: usual }: Variable) => typed.get(name) ?? usual ?? '';
  return {
    ...form, keep, setKeep, valueOf,
    set: ({ name }: Variable, value: string) => setTyped((last) => new Map(last).set(name, value)),
    /** Keeps the secrets if that is wished, and gives the other values. */
    async take(): Promise<Values> {
      const values = new Map<string, string>();
      for (const variable of form.shown.variables) {
        const value = valueOf(variable);
        if (!variable.secret || (value && !keep)) values.set(variable.name, value);
        else if (value) await keepSecret(form.shown.name, variable.name, form.site, value);
      }
      return Object.fromEntries(values);
    },
    forgetSecrets: () => setTyped((last) => new Map([...last].filter(([name]) => form.shown.variables.some((one) => one.name === name && !one.secret)))),
  };
}

type Entered = ReturnType<typeof useValues>;

function ValueField({ variable, values }: { variable: Variable; values: Entered }) {
  const { run, error } = useAttempt();
  const [chosen, setChosen] = useState<{ path: string; name: string }>();
  const { secret, file, example = '' } = variable;
  const common = { label: labelOf(variable), value: values.valueOf(variable), onChange: (value: string) => values.set(variable, value) };
  const required = variable.default === undefined;
  if (secret) return <Field {...common} type="password" required={!isKept(values, variable)} placeholder={isKept(values, variable) ? 'Kept. Type to use another.' : ''} />;
  // A date picker takes nothing but a whole day.
  const isDay = variable.kind === 'date' && /^(\d{4}-\d\d-\d\d)?$/.test(common.value) && /^[^:]*\d{4}[^:]*$/.test(example) &&
    example.length > 7;
  if (isDay) return <Field {...common} type="date" required={required} />;
  const [type, placeholder] = [example.includes('\n') ? 'lines' : 'text', example && `Such as ${example}`] as const;
  if (!file) return <Field {...common} options={variable.options} type={type} required={required} placeholder={placeholder} />;
  const choose = async (picked: File) => {
    const path = await pathOf(picked);
    setChosen({ path, name: picked.name });
    common.onChange(path);
  };
  return (
    <>
      <Field {...common} required={required} placeholder="Where the file is" note={chosen?.path === common.value ? `A copy of ${chosen.name}, as it is now.` : undefined}>
        <FileButton label={`Choose a file for ${common.label}`} onFile={(picked) => run(() => choose(picked))}>Choose…</FileButton>
      </Field>
      <Problem error={error} />
    </>
  );
}

export function ValueFields({ values }: { values: Entered }) {
  const { shown, site, unattended } = values;
  const secrets = shown.variables.filter(({ secret }) => secret);
  const offer = `Keep ${secrets.length > 1 ? 'these secrets' : 'this secret'} on this computer, for ${site} only`;
  return (
    <>
      {shown.variables.map((variable) => <ValueField key={variable.name} variable={variable} values={values} />)}
      {secrets.length > 0 && site && (unattended ? <p class="note">A schedule has to {offer.replace('K', 'k')}.</p> : <Tick label={offer} on={values.keep} onChange={values.setKeep} />)}
    </>
  );
}
