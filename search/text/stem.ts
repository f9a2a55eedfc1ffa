import { stemmer } from 'stemmer';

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

/** The stem of a folded word. Only English is stemmed. */
export function stemOf(word: string): string {
  return /^[a-z]+$/.test(word) ? stemmer(BASE_FORMS.get(word) ?? word) : word;
}

/** The stems of the irregular forms that start with `prefix`, which the index files under another spelling. */
export function irregularStems(prefix: string): string[] {
  return [...BASE_FORMS.keys()].filter((form) => form.startsWith(prefix)).map(stemOf);
}
