// What a demonstration could not tell, for the person to settle.
import { call } from '../../common/api';
import { useAttempt } from '../live';
import { Problem } from '../parts/basics';
import { Icon } from '../parts/Icon';
import type { Shown } from './model';
import { Sentence } from './Sentence';

export function Questions({ shown: { name, sentences, variables } }: { shown: Shown }) {
  const { run, busy, error } = useAttempt();
  // One at a time, since an answer may settle others.
  const index = sentences.findIndex(({ question }) => question);
  if (index < 0) return null;
  const answer = (yes: boolean) => busy || run(() => call('answer_question', { name, step: index + 1, yes }));
  return (
    <div class="card" role="group" aria-label={`A question about step ${index + 1}`}>
      <Icon name="hand" />
      <div class="grow">
        <p>
          <strong>A question about step {index + 1}</strong>
          <span><Sentence text={sentences[index].question!} variables={variables} /></span>
        </p>
        <Problem error={error} />
      </div>
      <button aria-disabled={busy} onClick={({ detail }) => detail > 1 || answer(false)}>No</button>
      <button aria-disabled={busy} onClick={({ detail }) => detail > 1 || answer(true)}>Yes</button>
    </div>
  );
}
