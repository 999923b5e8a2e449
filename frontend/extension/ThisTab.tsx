// What the popup offers for the tab that the person has in front.
import { call, type Result } from '../common/api';
import { useAttempt } from '../studio/live';
import { Problem, Row } from '../studio/parts/basics';

type Tab = NonNullable<Result<'extension_state'>['tab']>;

export function ThisTab({ tab }: { tab: Tab }) {
  const { run, error } = useAttempt();
  const shared = tab.offered || !!tab.user;
  const note = tab.user ? `${tab.user} has it.` : tab.offered ? 'Shared. Ask your AI app to use the tab that you shared.' : 'It is yours. No AI app can see it.';
  return (
    <section class="panel" aria-label="This tab">
      <Row title="This tab" note={note}>
        {tab.persons && <button onClick={() => run(() => call(shared ? 'unshare_tab' : 'share_tab', { tab: tab.id }))}>{shared ? 'Stop sharing' : 'Share this tab'}</button>}
      </Row>
      <Problem error={error} />
    </section>
  );
}
