// Passwords as people write them down: in a sentence, or under a name in their own language.
import { readAssignedValue } from './assigned-value.js';
import { type Finding, matchAt, patternRule, type Rule } from './rule.js';
import { isLiteral } from './values.js';

const NAMES = [
  ...['passwort', 'kennwort', 'wachtwoord', 'contraseña', 'contrasena', 'senha', 'parola', 'hasło', 'haslo', 'heslo'],
  ...['mot de passe', 'mot_de_passe', 'motdepasse', 'lösenord', 'losenord', 'passord', 'adgangskode', 'salasana'],
  ...['jelszó', 'jelszo', 'şifre', 'sifre', 'пароль', 'ПАРОЛЬ', 'パスワード', '비밀번호', '密码', '密碼'],
];

export const FOREIGN_PASSWORD = NAMES.join('|');

const PATTERNS = {
  foreign: new RegExp(
    `(${FOREIGN_PASSWORD})(?:["']|\\*\\*)?[ \\t]{0,8}(?:=>|:=|[:=：是])(?!=)(?:\\*\\*)?[ \\t]{0,8}`,
    'iy',
  ),
  variable: /(?<=(?:^|\n)[+ -]?(?:export )?[A-Z\d_]{0,60})[A-Z_]{1,20}=/y,
  /** What a sentence says of a password, by its ending or as a whole. */
  predicate:
    /(?:ed|ing|ly|[ai]ble|al|ive|ous|[ae]nt|ory|ary|less|ful|ic|text|where)$|^(?:in|un)?(?:correct|valid|secure|safe|known|set)$|^(?:weak|strong|long|short|right|fine|okay|good|bad|same|gone|there|here|below|above|lost|kept|shown|given|taken|chosen|written|forgotten|stolen|broken|reset|random|simple|private|secret|clear|stale|ready|unique|fake|real|enough|what|that|used|now|too|also|still|just|one|it|in|out|old|easy|hard|plain|fresh|mine|yours|different|longer|shorter|weaker|stronger|lowercase|uppercase|dummy)$/,
};

function findForeign(text: string, at: number): Finding[] | undefined {
  const [link, name = ''] = matchAt(PATTERNS.foreign, text, at) ?? [];
  if (link === undefined) return undefined;
  const place = matchAt(PATTERNS.variable, text, at) ? 'variable' : 'code';
  const secret = { kind: 'password', isCertain: true } as const;
  // Scripts without spaces go straight on after the value.
  return readAssignedValue(text, at + link.length, { name, secret, place, bare: /[!#-&(-_a-~]*/y });
}

/** A trigger takes three characters. */
const triggersOf = (name: string): string[] =>
  name.length > 2 ? [name] : [...':=：是"\'* '].map((next) => name + next);

export const proseRules: readonly Rule[] = [
  { triggers: NAMES.flatMap(triggersOf), definition: Object.values(PATTERNS), find: findForeign },
  // A word of letters alone counts only where it ends the sentence.
  patternRule(
    'password',
    ['password is'],
    /(?<=\b(?:[Tt]he|[Mm]y|[Oo]ur|[Ii]ts) (?:\w{1,20} )?)(?<!\b(?:if|when|whether|unless|that|until|once|where|what|ensure|sure) \w{2,3} (?:\w{1,20} )?)password is:? ["'`]?([A-Za-z]{4,64})["'`]?(?=[.,!]?(?:$|\r?\n(?! *(?:[*#/]+ *)?[a-z]))|[.!] )/,
    (word) => isLiteral(word) && !PATTERNS.predicate.test(word.toLowerCase()),
  ),
];
