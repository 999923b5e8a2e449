// What the popup offers for the tab that the person has in front.
import { useState } from 'preact/hooks';
import { answerOf, call, type Result } from '../common/api';
import { useAttempt } from '../studio/live';
import { Problem, Row } from '../studio/parts/basics';
import { plainWords } from '../studio/trouble';
import { ask } from './messages';

type Tab = NonNullable<Result<'extension_state'>['tab']>;

function summaryOf(count: number): string {
  if (!count) return 'Nothing was filled. It fills empty fields from what you write down under Answers in Architect Tool.';
  return `Filled ${count === 1 ? '1 field' : `${count} fields`}. Check the form, and send it yourself.`;
}

function Filled({ filled, left }: Result<'autofill'>) {
  return (
    <div role="status">
      <p>{summaryOf(filled.length)}</p>
      {left.length > 0 && (
        <details>
          <summary>{`${left.length} left for you`}</summary>
          {left.map(({ ref, label, reason }) => <p key={ref} class="note">{`${label}: ${plainWords(reason)}`}</p>)}
          {filled.length > 0 && <p class="note">You can add to your answers under Answers in Architect Tool.</p>}
        </details>
      )}
    </div>
  );
}

export function ThisTab({ tab }: { tab: Tab }) {
  const { run, busy, error } = useAttempt();
  const [form, setForm] = useState<Result<'autofill'>>();
  const fill = async () => setForm((await answerOf<{ result: Result<'autofill'> }>(ask('fill', tab))).result);
  const shared = tab.offered || !!tab.user;
  const note = tab.user ? `${tab.user} has it.` : tab.offered ? 'Shared. Ask your AI app to use the tab that you shared.' : 'It is yours. No AI app can see it.';
  return (
    <section class="panel" aria-label="This tab">
      <Row title="This tab" note={busy ? 'Working…' : note} />
      <div class="bar">
        {tab.persons && <button disabled={busy} onClick={() => run(() => call(shared ? 'unshare_tab' : 'share_tab', { tab: tab.id }))}>{shared ? 'Stop sharing' : 'Share this tab'}</button>}
        <button disabled={busy} onClick={() => run(fill)}>Fill this form</button>
      </div>
      {form && <Filled {...form} />}
      <Problem error={error} />
    </section>
  );
}
