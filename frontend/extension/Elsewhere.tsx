// The popup's part for pairing this browser with a daemon on another computer.
import { useEffect, useState } from 'preact/hooks';
import { Refusal } from '../common/api';
import { useAttempt } from '../studio/live';
import { Problem, Row } from '../studio/parts/basics';
import { ask, type Link } from './messages';
import { keepPairing, keptPairing, pairingOf, type Pairing } from './pairing';

export function usePairing(): Pairing | undefined {
  const [pairing, setPairing] = useState<Pairing>();
  useEffect(() => {
    const read = () => keptPairing().then(setPairing);
    chrome.storage.local.onChanged.addListener(read);
    read();
    return () => chrome.storage.local.onChanged.removeListener(read);
  }, []);
  return pairing;
}

async function pairWith(pairing?: Pairing): Promise<void> {
  await keepPairing(pairing);
  await ask('connect');
}

function PairForm() {
  const { run, error } = useAttempt();
  const submit = (event: Event) => {
    event.preventDefault();
    const given = new FormData(event.currentTarget as HTMLFormElement);
    run(async () => pairWith(pairingOf(String(given.get('address')), String(given.get('token')))));
  };
  return (
    <details>
      <summary>Pair with another computer</summary>
      <form class="panel" onSubmit={submit}>
        <p class="note">That computer can then see and do everything in this browser, on every site that you are signed in to. Pair only with one of your own.</p>
        <input name="address" aria-label="Address" placeholder="Address" spellcheck={false} autocomplete="off" required />
        <input name="token" aria-label="Token" placeholder="Token" type="password" autocomplete="off" required />
        <button>Pair</button>
        <Problem error={error && new Refusal('BAD_REQUEST', error.message)} />
      </form>
    </details>
  );
}

export function Elsewhere({ pairing, link }: { pairing?: Pairing; link: Link }) {
  if (!pairing) return <PairForm />;
  return (
    <section class="panel" aria-label="Pairing">
      <Row title={`Paired with ${new URL(pairing.address).host}`} note="Its limits are set on that computer. Disconnect stops it at once.">
        <button onClick={() => pairWith()}>Unpair</button>
      </Row>
      <Problem error={link.reason ? new Refusal('BAD_REQUEST', link.reason) : undefined} />
    </section>
  );
}
