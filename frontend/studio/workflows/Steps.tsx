// A workflow as sentences, and its editing. Each change is saved at once, and can be undone.
import type { ComponentChildren } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import { useAttempt } from '../live';
import { Panel, Problem, Row } from '../parts/basics';
import { Icon, type IconName } from '../parts/Icon';
import { StepDialog, VariableDialog, type Change } from './EditDialogs';
import { moveStep, numberAfterMove, removeStep, stepsOf, valueOf } from './edits';
import { ConditionDialog, LoopDialog } from './LoopDialogs';
import type { Shown, Variable, Workflow } from './model';
import { Sentence } from './Sentence';
import { labelOf } from './words';

const kindOf = ({ secret, file, kind, example }: Variable) =>
  secret ? 'A secret' : file ? 'A file' : example && `${kind ? `A ${kind}, such` : 'Such'} as “${example}”`;

export function Steps({ shown, change, children }: { shown: Shown; change: Change; children: ComponentChildren }) {
  const { sentences, variables, workflow } = shown;
  const steps = stepsOf(workflow);
  const [editing, setEditing] = useState(false);
  const [opened, setOpened] = useState<number | Variable>();
  const { run, busy, error } = useAttempt();
  const list = useRef<HTMLOListElement>(null);
  const focusNext = useRef('');

  // The keyboard follows a step that has moved.
  useLayoutEffect(() => {
    if (!busy) list.current?.querySelector<HTMLElement>(`[aria-label="${focusNext.current}"]`)?.focus();
  }, [busy]);
  const edit = (then: string, work: (draft: Workflow) => void) => ((focusNext.current = then), run(() => change(work)));
  const tool = (icon: IconName, label: string, able: boolean, press: () => void) => (
    <button class="plain" aria-label={label} title={label} aria-disabled={!able} onClick={() => able && !busy && press()}><Icon name={icon} /></button>
  );
  const close = () => setOpened(undefined);
  const mover = (index: number, way: 'up' | 'down') => {
    const by = way === 'up' ? -1 : 1;
    const to = numberAfterMove(workflow, index, by);
    return tool(way, `Move step ${index + 1} ${way}`, !!to, () => edit(`Move step ${to} ${way}`, (draft) => moveStep(draft, index, by)));
  };
  const inHand = typeof opened === 'number' ? steps[opened] : undefined;
  const Editor = inHand?.for_each ? LoopDialog : inHand?.if ? ConditionDialog : StepDialog;

  return (
    <Panel title="Steps" action={<button class="plain" onClick={() => setEditing(!editing)}><Icon name={editing ? 'check' : 'edit'} />{editing ? 'Done editing' : 'Edit'}</button>}>
      <Problem error={error} />
      <ol ref={list} class="steps">
        {sentences.map(({ text, checks = [], picked, depth = 0, otherwise }, index) => {
          const [step, last, own] = [index + 1, sentences.length, steps[index]];
          const remove = () => edit(`Remove step ${Math.min(step, last - 1)}`, (draft) => removeStep(draft, index));
          const canChange = !!(picked || checks.length || own.for_each || own.if?.of || own.if?.value || own.download) ||
            valueOf(own) !== undefined;
          return (
            <li key={index} class={depth ? 'inner' : ''} style={{ '--depth': depth }}>
              <p class="grow">
                {otherwise && <strong>Otherwise: </strong>}
                <Sentence text={text} variables={variables} />
                {checks.length > 0 && <span class="note">Checks that <Sentence text={checks.join(', and ')} variables={variables} /></span>}
                {!!own.learned?.length && <span class="note">Also knows what was pointed out to it</span>}
              </p>
              {editing && (
                <div class="tools">
                  {tool('edit', `Change step ${step}`, canChange, () => setOpened(index))}
                  {mover(index, 'up')}
                  {mover(index, 'down')}
                  {tool('remove', `Remove step ${step}`, last > 1 && !own.else, remove)}
                </div>
              )}
            </li>
          );
        })}
      </ol>
      {children}
      {editing && variables.length > 0 && <h3>What it asks for</h3>}
      {editing &&
        variables.map((variable, index) => (
          <Row key={index} title={labelOf(variable)} note={kindOf(variable)}>
            {tool('edit', `Change “${labelOf(variable)}”`, true, () => setOpened(variable))}
          </Row>
        ))}
      {typeof opened === 'number' && inHand && <Editor shown={shown} index={opened} change={change} onClose={close} />}
      {typeof opened === 'object' && <VariableDialog shown={shown} variable={opened} change={change} onClose={close} />}
    </Panel>
  );
}
