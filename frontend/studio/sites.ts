// Sites' names as people write and read them.
import { toUnicode } from 'punycode/punycode.es6.js';
import { Refusal } from '../common/api';

const LATIN = /^[a-z\dß-öø-įĳ-ž-]+$/;
/** Scripts with letters that can pass for Latin ones. */
const LOOKALIKE = /[\p{sc=Latin}\p{sc=Cyrillic}\p{sc=Greek}\p{sc=Armenian}\p{sc=Cherokee}]/u;
const CYRILLIC_OR_GREEK = /^([\p{sc=Cyrillic}\d-]+|[\p{sc=Greek}\d-]+)$/u;
const AT_HOME = /\.(xn--[\w-]+|ru|su|ua|by|bg|kz|rs|mk|gr)$/;

/** A name that could be made to look like another stays as the browser has it, since permissions are given by name. */
function readableSite(site: string): string {
  try {
    const name = toUnicode(site);
    const isPlain = (label: string) => LATIN.test(label) || !LOOKALIKE.test(label) || (CYRILLIC_OR_GREEK.test(label) && AT_HOME.test(site));
    return name.split('.').every(isPlain) && /^[\p{L}\p{M}\d.-]+$/u.test(name) ? name : site;
  } catch {
    return site;
  }
}

/** Writes xn--mnchen-3ya.de as münchen.de, wherever it is in a text. */
export const readableSites = (text: string) =>
  text.includes('xn--') ? text.replace(/[a-z\d-]+(\.[a-z\d-]+)+/g, readableSite) : text;

/** Refuses a bare word such as "amazon", which would match no site. A computer of that name is given as an address. */
export function wholeSite(typed: string): string {
  const site = typed.trim();
  const word = site.split(/\s*,\s*/).find((one) => /^(www\.)?[\p{L}\d-]+\.?$/u.test(one) && one.toLowerCase() !== 'localhost');
  if (!word || site.includes('/')) return site;
  const example = `${word.toLowerCase().replace(/\.$/, '')}.com`;
  throw new Refusal('BAD_REQUEST', `“${word}” is not the whole name of a site.`, `Write it as the browser does, such as ${example}.`);
}
