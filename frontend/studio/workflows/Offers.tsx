// Offers to save what has been done three times as a workflow.
import { call, type Result } from '../../common/api';
import { useAttempt, useLive } from '../live';
import { Problem } from '../parts/basics';
import { Icon } from '../parts/Icon';
import { usePlace } from '../place';
import { Sentence } from './Sentence';
import { count } from './words';

type Candidate = Result<'script_candidates'>['candidates'][number];

const unsaved = async () => ({ candidates: (await call('script_candidates', {})).candidates.filter(({ saved_as }) => !saved_as) });

const MOST_OFFERS = 3;

function Offer({ candidate, refresh }: { candidate: Candidate; refresh(): Promise<void> }) {
  const { candidate_id, site, seen, sentences, variables } = candidate;
  const { go } = usePlace();
  const { run, busy, error } = useAttempt();
  const save = async () => go({ screen: 'workflows', workflow: (await call('save_candidate', { candidate_id })).name });
  const dismiss = () => call('dismiss_candidate', { candidate_id }).then(refresh);
  return (
    <div class="card calm" role="group" aria-label={`Repeated steps on ${site}`}>
      <Icon name="workflows" />
      <div class="grow">
        <p>The same steps were done {seen} times on {site}. Keep them as a workflow?</p>
        <details>
          <summary>Show {count(sentences.length, 'step')}</summary>
          <ol>{sentences.map((text, index) => <li key={index}><Sentence text={text} variables={variables} /></li>)}</ol>
        </details>
        <Problem error={error} />
      </div>
      <button onClick={() => busy || run(dismiss)}>No thanks</button>
      <button class="primary" onClick={() => busy || run(save)}>Save as workflow</button>
    </div>
  );
}

export function Offers() {
  const { value, refresh } = useLive(unsaved, { on: ['workflows'], every: 10_000 });
  return <>{value?.candidates.slice(0, MOST_OFFERS).map((candidate) => <Offer key={candidate.candidate_id} candidate={candidate} refresh={refresh} />)}</>;
}
