import { stemmer as russianStem } from '@orama/stemmers/russian';
import { stemmer as englishStem } from 'stemmer';

/** English verbs and nouns whose forms no suffix rule can join. Forms that are also everyday words are left out. */
const IRREGULAR = `
  begin began begun, break broke broken, bring brought, build built, buy bought, catch caught, child children,
  choose chose chosen, come came, draw drew drawn, drive drove driven, eat ate eaten, fall fell fallen, feel felt,
  find found, fly flew flown, forget forgot forgotten, freeze froze frozen, get got gotten, give gave given,
  go goes went gone, grow grew grown, hang hung, hear heard, hide hid hidden, hold held, index indices, keep kept,
  know knew known, lead led, lose lost, make made, mean meant, meet met, override overrode overridden,
  overwrite overwrote overwritten, pay paid, rebuild rebuilt, rerun reran, rewrite rewrote rewritten, run ran,
  say said, see saw seen, sell sold, send sent, show shown, sleep slept, speak spoke spoken, spend spent, stick stuck,
  take took taken, teach taught, tell told, think thought, throw threw thrown, understand understood, wake woke woken,
  win won, write wrote written`;

const BASE_FORMS = new Map(
  IRREGULAR.split(',').flatMap((family) => {
    const [base = '', ...forms] = family.trim().split(' ');
    return forms.map((form) => [form, base] as const);
  }),
);

export const IRREGULAR_FORMS: readonly string[] = [...BASE_FORMS.keys()];

/** The stem of a folded word. English and Russian are stemmed, and any other word is its own stem. */
export function stemOf(word: string): string {
  if (/^[a-z]+$/.test(word)) return englishStem(BASE_FORMS.get(word) ?? word);
  return /^[а-я]+$/.test(word) ? russianStem(word) : word;
}

/**
 * The stem of any word that starts with `prefix` starts with one of these. A stem can be shorter than the prefix, can
 * end in another letter, and for an irregular form can be another word.
 */
export function stemStarts(prefix: string): string[] {
  const english = /^[a-z]{5,}$/.test(prefix) ? prefix.slice(0, 3) : /^[a-z]{2}/.exec(prefix)?.[0];
  // The Russian stemmer leaves a word alone up to its first vowel.
  const front = english ?? /^[а-я]*?[аеиоуыэюя]/.exec(prefix)?.[0] ?? prefix;
  const irregular = IRREGULAR_FORMS.filter((form) => form.startsWith(prefix)).map(stemOf);
  return [...new Set([front, ...irregular.filter((stem) => !stem.startsWith(front))])];
}
