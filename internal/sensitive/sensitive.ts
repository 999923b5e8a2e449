// Which names mean a secret. This is sensitive.go for the page scripts and Studio, and that file explains the lists.
import {
  address, afterNoun, alsoPostcode, credential, ordinary, ordinaryAnywhere, postcode, secret, secretAnywhere, secretAsNoun,
} from './names.json';

const part = (list: string[]) => `(?:${list.join('|')})`;
const whole = (list: string[]) => `\\b${part(list)}\\b`;

const SECRET = new RegExp(`${whole(secret)}|${part(secretAnywhere)}|${whole(secretAsNoun)}(?:$| ,| ${whole(afterNoun)})`);
const ORDINARY = new RegExp(`${whole(ordinary)}|${part(ordinaryAnywhere)}`, 'g');
const ALSO_POSTCODE = new RegExp(whole(alsoPostcode), 'g');
const POSTCODE = new RegExp(whole(postcode));
const ADDRESS = new RegExp(`${whole(address)}|${whole(postcode)}`);
const CREDENTIAL = new RegExp(part(credential));

function fold(name: string): string {
  const lower = name.replace(/(\p{Ll})(\p{Lu})/gu, '$1 $2').toLowerCase();
  const unaccented = lower.normalize('NFKD').replace(/[\u0300-\u036f]/g, '').normalize('NFC');
  return (unaccented.replace(/[(),:;?!*/|]/g, ',').match(/[\p{L}\p{M}]+|\d+|,/gu) ?? []).join(' ');
}

/** Whether a name is that of a password, a code, a key or a card number. `beside` gives the names around it. */
export function isSecretName(name: string, beside: () => string[] = () => []): boolean {
  const words = fold(name).replace(ORDINARY, '_');
  if (!SECRET.test(words)) return false;
  return SECRET.test(words.replace(ALSO_POSTCODE, '_')) || !beside().some((other) => ADDRESS.test(fold(other)));
}

export const isPostcodeName = (name: string) => POSTCODE.test(fold(name));

export const isCredentialName = (name: string) => CREDENTIAL.test(fold(name));
