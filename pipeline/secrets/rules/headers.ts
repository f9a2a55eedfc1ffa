// HTTP credentials, as they appear on the wire, in `curl -H`, in JSON and in code. Headers that are a name and a
// value, such as `X-Api-Key`, are assignments.
import { patternRule, type Rule } from './rule.js';
import { isLiteral, looksRandom, mixesLettersAndDigits } from './values.js';

const PROSE =
  /^(?:auth\w*|tokens?|credentials?|scheme|header|realm(?:=.*)?|oauth_\w+=?|jwt|and|with|for|used|[A-Z_]+|\w*[a-z_](?:token|key))$/;
const NAME = /^[a-z_.]*(?:Token|Key|Credentials)$/;

const isCredential = (value: string): boolean => isLiteral(value) && !PROSE.test(value) && !NAME.test(value);

function isUserAndPassword(encoded: string): boolean {
  return /^[ -~]*:[ -~]*\n?$/.test(Buffer.from(encoded, 'base64').toString('latin1'));
}

/** Whether a cookie line holds a value long enough to be a session, rather than `theme=dark` or `id=${id}`. */
function holdsSession(cookies: string): boolean {
  return cookies.split(';').some((cookie) => {
    const value = cookie.slice(cookie.indexOf('=') + 1).trim();
    return value.length >= 6 && isLiteral(value) && (mixesLettersAndDigits(value) || value.length >= 12);
  });
}

const withWordLists = (rule: Rule): Rule => ({ ...rule, definition: [...rule.definition, PROSE, NAME] });

export const headerRules: readonly Rule[] = [
  withWordLists(
    patternRule(
      'authorization',
      ['authorization'],
      /authorization[\\"'\]]{0,5} ?(?:=>|[:=, ])[ \t]{0,8}[\\"'`]{0,4}(?:Bearer|Basic|Token|Api-?Key|Bot|OAuth|Negotiate|NTLM|SSWS|Splunk|Key)[ \t]{1,4}(?<!authorization \w+ +)(?:token=)?([\w+/~-][\w+/=.~:|%-][\w+/=.~:|%-]*[\w+/=~-])(?![\w+/=~([-]|\.\.\.)/i,
      isCredential,
    ),
  ),
  patternRule(
    'authorization',
    ['authorization'],
    /authorization[\\"'\]]{0,5} ?[:=][ \t]{0,8}[\\"'`]{0,4}([\w+/=.~-]{16,4096})/i,
    looksRandom,
  ),
  patternRule(
    'bearer-token',
    ['bearer '],
    /bearer {1,4}([\w+/~-][\w+/=.~|%-]{6}[\w+/=.~|%-]*(?<!\.))/i,
    (value) => isLiteral(value) && (looksRandom(value, 8) || (value.length >= 16 && mixesLettersAndDigits(value))),
  ),
  patternRule('authorization', ['basic '], /Basic ([A-Za-z\d+/]{12,1024}={0,2})(?![\w+/=])/, isUserAndPassword),
  // Docker's `config.json` and `.npmrc` keep the same encoding under a bare `auth`.
  patternRule(
    'authorization',
    ['auth"', 'auth\\', 'auth=', 'auth ='],
    /auth[\\"]{0,4} ?[:=] ?[\\"]{0,4}([A-Za-z\d+/]{12,4096}={0,2})(?![\w+/=])/,
    isUserAndPassword,
  ),
  // The attributes after a new cookie are no secret, and explain many a failed login.
  patternRule(
    'cookie',
    ['cookie'],
    /(?<=set-)cookie[\\"']{0,4}[:,] ?[[\\"']{0,5}[\w.-]{1,64}=([^\s;"'`\\]{6,4096})/i,
    (value) => holdsSession(`=${value}`),
  ),
  patternRule(
    'cookie',
    ['cookie'],
    /(?<!set-|\w)cookie(?:[\\"']{0,4}[:,] ?|(?<=--cookie)[ =])[\\"']{0,4}([\w.-]{1,64}=[^\s;"'`\\]{0,4096}(?:; ?[\w.-]{1,64}=[^\s;"'`\\]{0,4096}){0,64})/i,
    holdsSession,
  ),
];
