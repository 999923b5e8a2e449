// A daemon elsewhere that the person has paired this browser with.

export interface Pairing {
  /** The origin of its `mcp --http`. */
  address: string;
  token: string;
}

export const keptPairing = async () => (await chrome.storage.local.get<{ pairing?: Pairing }>('pairing')).pairing;

export const keepPairing = (pairing?: Pairing) => (pairing ? chrome.storage.local.set({ pairing }) : chrome.storage.local.remove('pairing'));

const isLoopback = (host: string) => /^(localhost|127(\.\d+){3}|\[::1\])$/.test(host);

/** Reads what the person entered. It throws what is wrong with it. */
export function pairingOf(address: string, token: string): Pairing {
  const given = address.trim().replace(/^ws(s?):\/\//i, 'http$1://');
  const hasScheme = given.includes('://');
  const full = hasScheme ? given : `https://${given}`;
  if (!URL.canParse(full) || !/^https?:/i.test(full)) throw new Error('That is not an address. Give one such as https://browser.example.com.');
  const { protocol, host, hostname } = new URL(full);
  if (protocol === 'http:' && !isLoopback(hostname)) throw new Error('The address must start with https, or all that this browser shows would travel unencrypted.');
  if (!/^atk_\w+$/.test(token.trim())) throw new Error('That is not a token. Copy all of it: it starts with “atk”.');
  return { address: `${!hasScheme && isLoopback(hostname) ? 'http:' : protocol}//${host}`, token: token.trim() };
}
